"""SystemView's stream through a real OpenOCD, on the virtual probe."""

import pytest
from support import firmware
from support.hook import JSON_TO_FILE, hooked, run_to_end
from support.program import DATA

CAPTURE = "systemview/deadlock.bin"


@pytest.mark.parametrize("channel", ["", "-channel SysView", "-channel 2"])
def test_the_channel_is_found_and_started(trc, channel):
    elf = firmware.build("systemview.c", capture=CAPTURE)
    with hooked(elf, f"trc rtt -elf $ELF {channel} -start {JSON_TO_FILE} -save raw") as board:
        run_to_end(board)
        board.tcl("trc stop")
        assert (board.folder / "raw").read_bytes() == (DATA / CAPTURE).read_bytes()
        events = (board.folder / "events.jsonl").read_text()
        assert events == trc.text("events", DATA / CAPTURE, "--json")
