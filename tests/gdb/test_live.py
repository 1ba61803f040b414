"""`trc swo` and `trc rtt` in GDB, through the real OpenOCD."""

import json
import os
import subprocess

import pytest
from support import firmware
from support.board import OpenOcdBoard, QemuBoard
from support.gdb import gdb_command, run_gdb
from support.program import DATA
from support.terminal import PROMPT, Terminal

STREAM = "psf/psf-v14.psf"
STARTS = {"swo": "trc swo -clock 8MHz", "rtt": "trc rtt -channel 1"}
RUN = ["break finished", "continue"]


def recorder_lines(text):
    return [line for line in text.splitlines() if '"source":"recorder"' in line]


@pytest.fixture
def events(trc):
    return recorder_lines(trc.text("events", DATA / STREAM, "--json"))


def test_swo_shows_text_and_events_before_gdb_goes_on():
    with OpenOcdBoard(firmware.stream(STREAM, "swo")) as board:
        output = run_gdb("trc swo -clock 8*1000*1000", *RUN, "echo afterwards", board=board)
    shown = output.partition("afterwards")[0]
    assert "Hello from the board" in shown and "task_switch" in shown and "That was all" in shown


@pytest.mark.parametrize("link", STARTS)
def test_a_stream_is_shown_and_then_listed_event_for_event(link, events):
    commands = [STARTS[link] + " -command {events --json}", *RUN, "trc stop", r"echo \f"]
    with OpenOcdBoard(firmware.stream(STREAM, link)) as board:
        live, listed = run_gdb(*commands, "trace events --json", board=board).split("\f")
    assert recorder_lines(live) == events
    assert recorder_lines(listed) == events


def test_rtt_is_searched_for_if_its_control_block_has_another_name(events, tmp_path):
    elf = tmp_path / "renamed.elf"
    rename = ["arm-none-eabi-objcopy", "-g", "--redefine-sym", "_SEGGER_RTT=console"]
    subprocess.run([*rename, firmware.stream(STREAM, "rtt"), elf], check=True)
    with OpenOcdBoard(elf) as board:
        output = run_gdb(STARTS["rtt"] + " -command {events --json}", *RUN, board=board)
    assert recorder_lines(output) == events and "polling" not in output


def test_timestamps_count_in_the_trace_clock():
    start = STARTS["swo"] + " -timestamps -command {events --json --format itm}"
    listing = "trace events --json --format itm"
    with OpenOcdBoard(firmware.stream(STREAM, "swo")) as board:
        output = run_gdb(start, *RUN, r"echo \f", listing, board=board)
    for part in output.split("\f"):
        writes = [json.loads(line) for line in part.splitlines() if line.startswith("{")]
        timed = [write for write in writes if write["ticks"]]
        assert timed and all(write["ns"] == 125 * write["ticks"] for write in timed)


def test_gdbs_symbols_name_things_while_the_target_runs():
    start = STARTS["swo"] + " -exceptions -pc-sampling -command {events --kind 'pc_*,exc*'}"
    with OpenOcdBoard(firmware.stream(STREAM, "swo", PAUSE_MS=10)) as board:
        output = run_gdb(start, *RUN, "show trust-readonly-sections", board=board)
    running, stop, stopped = output.partition("Breakpoint 1, finished")
    assert stop and "SysTick_Handler" in running and ".c line=" in running
    assert "trc: " not in output and "readonly sections is off" in stopped


def test_the_recorder_in_ram_comes_first(trc):
    capture = "series/classic/03.bin"
    commands = [STARTS["swo"], *RUN, r"echo \f", "trace events --json", r"echo \f"]
    with OpenOcdBoard(firmware.replay(capture)) as board:
        output = run_gdb(*commands, "trace events --json --captured", board=board)
    _, from_ram, captured = output.split("\f")
    assert from_ram == trc.text("events", DATA / capture, "--json")
    assert not recorder_lines(captured) and "nothing" in captured


def test_start_and_save(tmp_path):
    with OpenOcdBoard(firmware.stream(STREAM, "rtt", AWAIT_START=1)) as board:
        run_gdb("trc rtt -start -command stats -save 'a [$b].psf'", *RUN, board=board, cwd=tmp_path)
    assert (tmp_path / "a [$b].psf").read_bytes() == (DATA / STREAM).read_bytes()


def test_leaving_gdb_ends_the_capture_and_keeps_its_exit_status(tmp_path):
    environment = {**os.environ, "TMPDIR": str(tmp_path)}
    with OpenOcdBoard(firmware.stream(STREAM, "swo", REPEAT=1000)) as board:
        # GDB never gets to run the event that the reader posts during the sleep.
        commands = [STARTS["swo"], "monitor resume", "shell sleep 0.3", "quit 1"]
        run_gdb(*commands, board=board, env=environment)
        assert "nothing is running" in board.tcl("trc status")
    assert list(tmp_path.iterdir()) == []


def test_a_flood_is_shown_live_and_ctrl_c_stops_the_target():
    with OpenOcdBoard(firmware.stream(STREAM, "swo", REPEAT=100_000)) as board:
        command = gdb_command(STARTS["swo"], board=board, options=())
        with Terminal(command) as gdb:
            gdb.expect(PROMPT)
            for _ in range(3):
                gdb.type("continue\n")
                gdb.expect("Continuing")
                gdb.expect("task_switch")
                gdb.type("\x03")
                assert "--Type" not in gdb.expect("SIGINT")
                gdb.expect(PROMPT)
            assert gdb.quit() == 0


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("trc swo -clock 8M -no-such-option", "-no-such-option"),
        ("trc swo -clock 8M -command no-such-command", "no-such-command"),
        ("trc swo -clock no_such_symbol", "no_such_symbol"),
        ("trc rtt -range nonsense", "nonsense"),
    ],
)
def test_a_failure_is_one_line(command, cause):
    with OpenOcdBoard(firmware.without_recorder()) as board:
        output = run_gdb(r"echo \f", command, r"echo \f", board=board)
    (line,) = output.split("\f")[1].splitlines()
    assert line.startswith("trc: ") and cause in line


def test_other_servers_are_told_what_to_use():
    with QemuBoard(firmware.without_recorder()) as board:
        assert "trc: this needs OpenOCD" in run_gdb(STARTS["swo"], board=board)
