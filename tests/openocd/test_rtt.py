"""`trc rtt` in a real OpenOCD, on the virtual probe."""

import pytest
from support import firmware
from support.hook import (
    CAPTURE,
    FIRST_LINE,
    JSON_TO_FILE,
    LAST_LINE,
    decoded,
    expected_events,
    hooked,
    run_to_end,
)
from support.program import DATA
from support.service import wait_until

STREAM = (DATA / CAPTURE).read_bytes()


@pytest.fixture(scope="module")
def elf():
    return firmware.stream(CAPTURE, "rtt", BOOT_MS=50)


def saved(board):
    return (board.folder / "raw").read_bytes()


def test_a_capture_comes_out_event_for_event_once_the_block_appears(elf):
    with hooked(elf, f"trc rtt -elf $ELF -channel 1 {JSON_TO_FILE} -save raw") as board:
        assert "waiting for the control block" in board.tcl("trc status")
        run_to_end(board)
        board.tcl("trc stop")
        assert saved(board) == STREAM
        assert decoded(board) == expected_events()


def test_the_block_is_found_in_a_range(elf):
    with hooked(elf, "trc rtt -range {0x2003_0002 60K} -channel 1 -command {} -save raw") as board:
        run_to_end(board)
        assert f"at {firmware.symbol_address(elf, '_SEGGER_RTT'):#x}" in board.tcl("trc status")
        board.tcl("trc stop")
        assert saved(board) == STREAM


def test_text_and_events_come_from_two_channels_at_once(elf):
    with hooked(elf, "trc rtt -elf $ELF", f"trc rtt -elf $ELF -channel 1 {JSON_TO_FILE}") as board:
        run_to_end(board)
        board.openocd.wait_for(f"(?s){FIRST_LINE}.*{LAST_LINE}")
        board.tcl("trc stop")
        assert decoded(board) == expected_events()


def test_the_start_command_is_sent_again_after_each_kind_of_reset():
    elf = firmware.stream(CAPTURE, "rtt", AWAIT_START=1)
    resets = ["resume", "reset run", "mww 0xE000ED0C 0x05FA0004"]
    with hooked(elf, "trc rtt -elf $ELF -start -command {} -save raw") as board:
        for runs, reset in enumerate(resets, 1):
            board.tcl(reset)
            wait_until(lambda runs=runs: len(saved(board)) >= runs * len(STREAM))
        board.tcl("trc stop")
        assert saved(board) == STREAM * len(resets)


def test_a_corrupt_channel_is_not_read(elf):
    write_offset = firmware.symbol_address(elf, "_SEGGER_RTT") + 24 + 12
    with hooked(elf) as board:
        run_to_end(board, "trc rtt -elf $ELF -channel 1 -command {}; resume")
        board.tcl(f"trc stop; mww {write_offset} 0x70000000")
        board.tcl("trc rtt -elf $ELF -save raw; sleep 20; trc stop")
        assert saved(board) == b""
        assert "has not set up this channel" in board.openocd.log


def test_unreadable_memory_is_reported_once(elf):
    with hooked(elf, "trc rtt -range {0x60000000 1K}") as board:
        board.tcl("sleep 1200")
        assert "cannot read the target's memory at 0x60000000" in board.tcl("trc status")
        assert board.openocd.log.count("trc: rtt 0: cannot read") == 1
