"""`trc snapshot` and `trc autodump` in a real OpenOCD, with no GDB."""

import pytest
from support import firmware
from support.board import TclError
from support.hook import break_at, hooked, run_to_end, wait_for_halt
from support.program import DATA


@pytest.mark.parametrize("capture", ["classic/deadlock.bin", "ringbuffer/rb-deadlock.bin"])
@pytest.mark.parametrize("where", ["-elf $ELF", "-range {0x20000000 256K}"])
def test_a_snapshot_shows_the_deadlock_and_saves_the_recorder(trc, capture, where):
    with hooked(firmware.replay(capture)) as board:
        run_to_end(board)
        board.tcl(f"trc snapshot {where} {{a [b] $c.bin}}")
        assert "deadlock" in board.openocd.log
        assert "earlier run" not in board.openocd.log
        saved = board.folder / "a [b] $c.bin"
        assert saved.read_bytes() in (DATA / capture).read_bytes()
        assert trc.lines("events", saved) == trc.lines("events", DATA / capture)


def test_what_prevents_a_snapshot_is_named():
    with hooked(firmware.without_recorder()) as board:
        with pytest.raises(TclError, match="give it with -elf FILE"):
            board.tcl("trc snapshot")
        with pytest.raises(TclError, match=r"(?i)no .*recorder"):
            board.tcl("trc snapshot -elf $ELF")
        with pytest.raises(TclError, match="unreadable"):
            board.tcl("trc snapshot -range {0x60000000 1K}")
        with pytest.raises(TclError, match="'halt' first"):
            board.tcl("resume; trc snapshot -elf $ELF")


@pytest.mark.parametrize("series", ["series/classic", "series/ringbuffer"])
def test_autodump_saves_each_halt_but_no_step_and_keeps_the_users_handler(series):
    dumps = firmware.capture_files(series)
    handler = "set halts 0; virt.cpu configure -event halted {incr halts; return}"
    with hooked(firmware.replay(series), handler, "trc autodump dumps -elf $ELF -quiet") as board:
        break_at(board, "checkpoint")
        for _ in dumps:
            board.tcl("resume")
            wait_for_halt(board)
        assert board.tcl("set halts") == str(len(dumps))
        assert "arp_examine" not in board.openocd.log, "OpenOCD listed its commands"
        board.tcl("step; reset halt; trc autodump off")
        run_to_end(board)
        saved = sorted((board.folder / "dumps").glob("*.bin"))
        assert [dump.read_bytes() for dump in saved] == [dump.read_bytes() for dump in dumps]


def test_autodump_shows_a_screenful_and_the_problems():
    with hooked(firmware.replay("classic/deadlock.bin"), "trc autodump dumps -elf $ELF") as board:
        run_to_end(board)
        board.openocd.wait_for("deadlock since -81.012 ms")
        shown = board.openocd.log.partition("537 new events")[2].partition("deadlock since")[0]
    assert 20 <= shown.count("\n") <= 26


def test_a_failing_autodump_warns_once_and_does_not_disturb_the_halt():
    with hooked(firmware.without_recorder(), "trc autodump dumps -range {0x20000000 256}") as board:
        run_to_end(board)
        board.tcl("resume; halt; resume; halt")
        assert board.openocd.log.count("trc: autodump:") == 1


def test_a_dump_is_taken_before_a_handler_that_shuts_openocd_down():
    handler = "virt.cpu configure -event halted shutdown"
    elf = firmware.replay("classic/basic.bin")
    with hooked(elf, handler, "trc autodump dumps -elf $ELF") as board:
        break_at(board, "finished")
        board.tcl("after 1 resume")
        board.openocd.wait_for("shutdown command invoked")
        assert len(list((board.folder / "dumps").glob("*.bin"))) == 1
