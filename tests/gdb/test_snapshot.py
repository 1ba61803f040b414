"""`trc snapshot`, `info recorder` and `trace events`, on OpenOCD, QEMU's stub and core files."""

import json

import pytest
from support import firmware
from support.board import OpenOcdBoard, QemuBoard
from support.gdb import run_gdb
from support.program import DATA

CAPTURE = "series/classic/03.bin"
RUN = ["tbreak finished", "continue", r"echo \f"]


def after_run(board, *commands, **options):
    """What the commands print once the firmware has filled the recorder."""
    output = run_gdb(*RUN, *commands, r"echo \f", board=board, **options)
    return output.split("\f")[1]


@pytest.mark.parametrize("debug", [True, False])
@pytest.mark.parametrize("capture", [CAPTURE, "series/ringbuffer/03.bin"])
def test_the_target_reads_as_its_dump_does(trc, any_board, capture, debug, tmp_path):
    commands = ["trc snapshot 'a dump.bin'", "info recorder", "trace events --json"]
    with any_board(firmware.replay(capture, debug=debug)) as board:
        output = after_run(board, *commands, cwd=tmp_path)
    assert (tmp_path / "a dump.bin").read_bytes() == (DATA / capture).read_bytes()
    assert output.count(f" at {firmware.recorder_address(capture):#010x}, FreeRTOS") == 2
    assert output.endswith(trc.text("events", DATA / capture, "--json"))


def test_a_snapshot_reads_the_recorder_once_in_a_few_reads():
    start, size = firmware.recorder_address(CAPTURE), (DATA / CAPTURE).stat().st_size
    log = ["set debug remote 1", "trc snapshot", "set debug remote 0"]
    with OpenOcdBoard(firmware.replay(CAPTURE)) as board:
        output = after_run(board, board.mark, *log, board.mark)
        reads = board.reads()[1]
    assert sum(read.length for read in reads if start <= read.address < start + size) == size
    packets = [line.partition("Sending packet: $")[2] for line in output.splitlines()]
    assert 0 < len([packet for packet in packets if packet]) <= 6
    assert all(packet[0] in "mx" for packet in packets if packet)


@pytest.mark.parametrize(
    ("way", "wanted"),
    [
        ("HOOK", "has called Error_Handler"),
        ("INLINED_HOOK", "has called Error_Handler"),
        ("SPIN", "branches to itself with interrupts masked"),
    ],
)
def test_a_snapshot_with_no_kernel_still_sees_a_failed_thread(way, wanted):
    into_blink = ["tbreak blink", "continue"] if way == "HOOK" else []
    with QemuBoard(firmware.build("no_kernel.c", **{way: 1})) as board:
        healthy = ["tbreak blink", "continue", "trc snapshot", r"echo \f"]
        output = run_gdb(*healthy, "stepi 30", *into_blink, "trc snapshot", board=board)
    before, after = output.split("\f")
    assert wanted in after and "ssertion" not in before


def test_a_snapshot_with_no_kernel_still_sees_a_tick_that_is_kept_waiting():
    masking = ["set $primask = 1", "set *(int *)0xE000ED04 = 1 << 26"]
    with OpenOcdBoard(firmware.replay(CAPTURE)) as board:
        output = after_run(board, *masking, "trc snapshot")
    assert "has interrupts masked, and the tick is kept waiting" in output


def test_set_trc_last():
    with QemuBoard(firmware.replay(CAPTURE)) as board:
        commands = ["set trc last 2", "trc snapshot", r"echo \v", "set trc last 5", "trc snapshot"]
        few, more = after_run(board, *commands).split("\v")
    assert more.count("\n") == few.count("\n") + 3


@pytest.mark.parametrize(
    "commands",
    [
        ["trc info --json --range recorder"],
        ["trc info --json --range=&recorder,sizeof(recorder)"],
        ["set $end = &recorder + 1", "trc info --json --range '&recorder .. $end'"],
        ["symbol-file", "exec-file", "set trc range 0x2000_0000,224K", "trc info --json"],
    ],
)
def test_a_range_may_be_an_expression(commands):
    with QemuBoard(firmware.replay(CAPTURE, NO_POINTER=1)) as board:
        info = json.loads(after_run(board, *commands).splitlines()[-1])
    assert info["address"] == firmware.recorder_address(CAPTURE)


def test_after_a_watchdog_reset_the_old_ring_is_found(any_board):
    with any_board(firmware.replay(CAPTURE, NULL_POINTER=1)) as board:
        assert "possibly from an earlier run" in after_run(board, "trc snapshot")


@pytest.mark.parametrize(
    ("build", "before", "cause"),
    [
        (firmware.without_recorder, [], "no recorder"),
        (lambda: firmware.stream("psf/psf-v14.psf", "swo"), [], "stream"),
        (
            lambda: firmware.replay(CAPTURE),
            ["set var recorder.words[0] = 0", "set var RecorderDataPtr = 0"],
            "not yet initialised",
        ),
        (
            lambda: firmware.replay(CAPTURE),
            ["set var recorder.words[0] = 0", "set var RecorderDataPtr = 0x30000000"],
            "0x30000000",
        ),
    ],
    ids=["none", "streaming", "uninitialised", "unreadable"],
)
def test_a_missing_recorder_is_one_line(any_board, build, before, cause):
    with any_board(build()) as board:
        output = run_gdb(*before, r"echo \f", "trc snapshot", r"echo \f", board=board)
    (line,) = output.split("\f")[1].splitlines()
    assert line.startswith("trc: ") and cause in line


@pytest.mark.parametrize("victim", ["openocd", "probe"])
def test_a_server_that_goes_away_in_mid_read(victim, tmp_path):
    with OpenOcdBoard(firmware.replay(CAPTURE)) as board:
        (tmp_path / "unplug.py").write_text(f"""
import os, signal
from trc.plugin import target
real_read, reads = target.read, []
def read(address, length):
    reads.append(address)
    if len(reads) == 3:
        os.kill({getattr(board, victim).process.pid}, signal.SIGKILL)
    return real_read(address, length)
target.read = read
""")
        output = after_run(board, "source unplug.py", "trc snapshot dump.bin", cwd=tmp_path)
    assert output.splitlines()[-1].startswith("trc: ")
    assert [path.name for path in tmp_path.iterdir()] == ["unplug.py"]


def test_a_core_file(trc, tmp_path):
    elf = firmware.replay(CAPTURE)
    with OpenOcdBoard(elf) as board:
        after_run(board, "gcore core", cwd=tmp_path)
    output = run_gdb("core-file core", "trc snapshot dump.bin", elf=elf, cwd=tmp_path)
    assert "task_switch" in output
    assert (tmp_path / "dump.bin").read_bytes() == (DATA / CAPTURE).read_bytes()


@pytest.mark.parametrize("debug", [True, False])
def test_a_64_bit_program_that_is_loaded_anywhere(trc, host_program, debug):
    capture = DATA / "ringbuffer" / "rb-64bit.bin"
    commands = ["break loaded", f"run {capture}", "trace events --json"]
    assert run_gdb(*commands, elf=host_program(debug)).endswith(
        trc.text("events", capture, "--json")
    )
