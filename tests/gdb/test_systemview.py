"""SystemView's post-mortem ring in real GDB, and names from the ELF file."""

import json

import pytest
from support import firmware
from support.board import QemuBoard
from support.gdb import run_gdb
from support.program import DATA

RING_SIZE = 4096


@pytest.fixture
def stream(trc, tmp_path):
    """A real ring from its oldest sync on, with the offsets of its packets."""
    trc.run("snapshot", "--from", DATA / "systemview/postmortem.hex", tmp_path / "ring.bin")
    ring = (tmp_path / "ring.bin").read_bytes()
    path = tmp_path / "stream.bin"
    path.write_bytes(ring[ring.index(bytes(10) + b"\n") : -1])
    return path, [packet["offset"] for packet in trc.lines("packets", path)]


def post_mortem(stream, *shares):
    path, offsets = stream
    stops = [offsets[int(share * (len(offsets) - 1))] for share in shares]
    path.write_bytes(path.read_bytes()[: stops[-1]])
    stops = ",".join(map(str, stops))
    return firmware.build("systemview.c", capture=path, POST_MORTEM=RING_SIZE, STOPS=stops)


def what_happened(events):
    return [(e["ticks"] - events[0]["ticks"], e["kind"], e.get("object")) for e in events]


def test_the_ring_is_found_with_no_options(trc, any_board, stream, tmp_path):
    commands = ["break checkpoint", "continue", "trc snapshot saved.bin"]
    commands += ["info recorder", "trace events --json", "gcore core"]
    elf = post_mortem(stream, 1)
    with any_board(elf) as board:
        output = run_gdb(*commands, board=board, cwd=tmp_path)
    assert (
        output.count(f"SystemView buffer at {firmware.symbol_address(elf, '_SEGGER_RTT'):#x}") == 2
    )
    saved = trc.text("events", tmp_path / "saved.bin", "--json")
    assert saved in output
    assert trc.text("events", tmp_path / "core", "--elf", elf, "--json") == saved
    assert trc.record("info", tmp_path / "saved.bin")["wrapped"]
    events = [json.loads(line) for line in saved.splitlines()][-100:]
    assert what_happened(events) == what_happened(trc.lines("events", stream[0])[-100:])


def test_dumps_of_the_ring_join_into_the_whole_stream(trc, stream, tmp_path):
    with QemuBoard(post_mortem(stream, 0.2, 0.5, 0.51, 0.8, 1)) as board:
        commands = ["trc autodump on", "break checkpoint", *["continue"] * 5]
        output = run_gdb(*commands, board=board, cwd=tmp_path)
    assert output.count("new event") == 5
    joined = trc.lines("events", tmp_path / "trc-dumps")
    assert what_happened(joined) == what_happened(trc.lines("events", stream[0]))


def test_objects_are_named_after_their_variables(trc):
    elf = firmware.build("systemview.c", capture="systemview/zephyr_deadlock.bin")
    finding = trc.lines("why", DATA / "systemview/zephyr_deadlock.bin", "--elf", elf)[0]
    assert (finding["kind"], sorted(finding["objects"])) == ("deadlock", ["AxisLock", "locks"])


def test_texts_that_are_sent_as_addresses_are_read_from_the_elf_file(trc, tmp_path):
    elf = firmware.build("systemview.c", capture="systemview/zephyr_deadlock.bin")
    address = firmware.symbol_address(elf, "queue_name")
    text = bytes([address & 0x7F | 0x80, address >> 7])
    start = bytes(10) + b"\x0a\x01" + b"\x18\x04\x7f\x7f\x00\x00\x01" + b"\x0e\x0aO=FreeRTOS\x01"
    register, send = b"\x71\x03\x40" + text + b"\x01", b"\x5a\x04\x40\x00\x00\x00\x01"
    log = b"\x1a\x07\x02%s\x00\x01" + text + b"\x01"
    (tmp_path / "stream").write_bytes(start + register + send + log)
    _, sent, logged = trc.lines("events", tmp_path / "stream", "--elf", elf)
    assert (sent["object"], logged["message"]) == ("Commands", "Commands")
