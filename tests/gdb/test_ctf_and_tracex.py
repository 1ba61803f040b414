"""Zephyr's RAM backend and ThreadX's buffer are found in a target and in its core file."""

import struct

import pytest
from support import firmware
from support.board import OpenOcdBoard, QemuBoard
from support.gdb import run_gdb
from support.program import DATA

ZEPHYR = DATA / "ctf/uart_deadlock"
THREADX = DATA / "tracex/deadlock.trx"
THREE_STOPS = ["break checkpoint", *["continue"] * 3]


def zephyr_dumps(trc):
    """The array of the RAM backend at three moments of the recorded stream."""
    stream = (ZEPHYR / "channel0_0").read_bytes()
    offsets = [packet["offset"] for packet in trc.lines("packets", ZEPHYR)]
    return [stream[:end].ljust(5000, b"\0") for end in (offsets[40], offsets[150], len(stream))]


def threadx_dumps(_trc):
    """The recorded records at three moments in a ring of 80, which wraps twice."""
    recorded = THREADX.read_bytes()
    base, start, _, current = struct.unpack_from("<8xI12x3I", recorded)
    head, ring = bytearray(recorded[: start - base]), bytearray(80 * 32)
    dumps = []
    for count, at in enumerate(range(start - base, current - base, 32), 1):
        slot = (count - 1) % 80 * 32
        ring[slot : slot + 32] = recorded[at : at + 32]
        struct.pack_into("<2I", head, 28, start + len(ring), start + count % 80 * 32)
        dumps.append(bytes(head + ring))
    return [dumps[49], dumps[119], dumps[-1]]


def build(folder, dumps, **defines):
    folder.mkdir()
    for number, dump in enumerate(dumps):
        (folder / f"{number}.bin").write_bytes(dump)
    return firmware.build("replay.c", "other_recorders.c", capture=folder, **defines)


@pytest.fixture
def zephyr(trc, tmp_path):
    return build(tmp_path / "recorded", zephyr_dumps(trc), ZEPHYR=1)


@pytest.fixture
def threadx(trc, tmp_path):
    return build(tmp_path / "recorded", threadx_dumps(trc))


def saved(folder):
    return [path.read_bytes() for path in sorted(folder.glob("*.bin"))]


def test_threadx_needs_no_options_and_its_dumps_join(trc, threadx, tmp_path):
    commands = ["trc snapshot", "trc autodump on", *THREE_STOPS, "trc snapshot", "info recorder"]
    with OpenOcdBoard(threadx) as board:
        output = run_gdb(*commands, "trace events --all --json", board=board, cwd=tmp_path)
    whole = trc.text("events", THREADX, "--json")
    assert "let the firmware run past tx_trace_enable()" in output
    assert "TraceX at 0x20000000, ThreadX, clock rate unknown (--frequency" in output
    assert "Motor holds AxisLock and waits for PathLock" in output
    assert "held by Planner" in output
    assert whole in output
    assert saved(tmp_path / "trc-dumps") == threadx_dumps(trc)
    assert trc.text("events", tmp_path / "trc-dumps", "--json") == whole


def test_zephyr_needs_only_its_metadata_and_its_dumps_join(trc, zephyr, tmp_path):
    metadata = ZEPHYR / "metadata"
    commands = ["trc snapshot", f"set trc metadata {metadata}", "trc snapshot", "trc autodump on"]
    commands += [*THREE_STOPS, "trc snapshot", "info recorder", "trace events --json"]
    with OpenOcdBoard(zephyr) as board:
        output = run_gdb(*commands, board=board, cwd=tmp_path)
    whole = trc.text("events", ZEPHYR, "--json", "--elf", zephyr)
    assert "`set trc metadata FILE`" in output
    assert "the trace has no records yet" in output
    assert "Motor holds machine+0x524 and waits for machine+0x564" in output
    assert "88% full, 4415 of 5000 bytes" in output
    assert whole in output
    assert saved(tmp_path / "trc-dumps") == zephyr_dumps(trc)
    options = ["--json", "--elf", zephyr, "--metadata", metadata]
    assert trc.text("events", tmp_path / "trc-dumps", *options) == whole


@pytest.mark.parametrize("kernel", ["zephyr", "threadx"])
def test_a_core_file_has_the_recorder(trc, kernel, request, tmp_path):
    elf = request.getfixturevalue(kernel)
    with QemuBoard(elf) as board:
        run_gdb(*THREE_STOPS, "gcore core", board=board, cwd=tmp_path)
    options = ["--metadata", ZEPHYR / "metadata"] * (kernel == "zephyr")
    first, *_ = trc.lines("why", tmp_path / "core", "--elf", elf, *options)
    assert (first["kind"], sorted(first["tasks"])) == ("deadlock", ["Motor", "Planner"])


def test_a_fault_report_does_without_the_metadata(zephyr):
    with QemuBoard(zephyr) as board:
        output = run_gdb(
            "trc catch fault", "tbreak main", "continue", "jump *0xF0000000", board=board
        )
    assert "no events are shown: Zephyr's CTF needs" in output
