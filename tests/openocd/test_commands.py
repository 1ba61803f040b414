"""The program's own commands, such as `trc why`, through the hook."""

import json
import os
import shutil
import signal
from pathlib import Path

import pytest
from support import firmware
from support.board import TclError, quote
from support.gdb import run_gdb
from support.hook import break_at, hooked, is_alive, output_of, run_to_end, wait_for_halt
from support.program import DATA
from support.service import wait_until

DEADLOCK = "classic/deadlock.bin"


@pytest.fixture(scope="module")
def board():
    with hooked(firmware.replay(DEADLOCK)) as board:
        run_to_end(board)
        board.tcl("trc info -elf $ELF")
        yield board


@pytest.mark.parametrize(
    "command", ["events --json", "stats --json", "why --json", "events --last 3"]
)
def test_a_command_prints_for_the_target_what_it_prints_for_its_dump(trc, board, command):
    assert output_of(board, f"trc {command}") == trc.text(*command.split(), DATA / DEADLOCK)


def test_every_command_that_the_program_offers_is_reached(trc, board):
    listing = board.tcl("trc help").partition("Commands:\n")[2]
    names = [line.split()[0] for line in listing.splitlines() if line.startswith("  ")]
    assert {"why", "export", "etb", "snapshot"} <= set(names)
    for name in set(names) - {"help"}:
        assert output_of(board, f"trc {name} --help").strip() == board.tcl(f"trc help {name}")
        assert f"Usage: trc {name}" in board.tcl(f"trc help {name}")


def test_monitor_shows_the_answer_or_the_error(board):
    output = run_gdb("monitor trc why", "monitor trc stats --colour", board=board, plugin=False)
    board.tcl("halt")
    assert "deadlock" in output.lower()
    assert "trc: unknown option --colour" in output


@pytest.mark.parametrize("name", ["a b", "100%20", "[exit] $x {", "line\nend", "é", "> x"])
def test_an_export_gets_the_name_that_it_was_given(trc, board, name):
    board.tcl(f"trc export -o {quote(name + '.jsonl')}")
    lines = (board.folder / f"{name}.jsonl").read_text().splitlines()
    assert list(map(json.loads, lines)) == trc.lines("events", DATA / DEADLOCK)


def test_neither_a_range_nor_a_mistyped_file_makes_the_hook_forget_the_firmware(board):
    with pytest.raises(TclError, match=r"no file missing\.elf"):
        board.tcl("trc info -elf missing.elf")
    assert "task_switch" in output_of(board, "trc events -range {0x20030000 1K}")


def test_a_check_that_fails_is_an_error_and_one_that_passes_is_not(board):
    with pytest.raises(TclError, match=r"^trc: check failed"):
        board.tcl("trc check")
    board.tcl(f"trc check {quote(DATA / 'classic/basic.bin')}")


def test_a_snapshot_takes_the_programs_options_and_renames_the_old_file(board):
    (board.folder / "5").write_text("old")
    assert len(output_of(board, "trc snapshot --last 5 5").splitlines()) < 20
    assert (board.folder / "5.1").read_text() == "old"
    assert (board.folder / "5").read_bytes() in (DATA / DEADLOCK).read_bytes()


@pytest.mark.parametrize(
    "source", ["--follow file", "pipe", "/dev/null", "tcp:127.0.0.1:$PROBE_PORT"]
)
def test_a_source_that_would_hold_openocd_up_is_refused(board, source):
    if source == "pipe":
        os.mkfifo(board.folder / source)
    with pytest.raises(TclError, match="live source"):
        board.tcl(f"trc events {source}")


def test_a_file_is_read_while_the_target_runs_and_from_the_current_folder(trc, tmp_path):
    shutil.copy(DATA / DEADLOCK, tmp_path / "dump.bin")
    with hooked(firmware.without_recorder(), f"trc info {quote(DATA / DEADLOCK)}") as board:
        board.tcl(f"resume; cd {quote(tmp_path)}")
        output = output_of(board, "trc events dump.bin -range {0x20000000 1K}")
        assert output == trc.text("events", DATA / DEADLOCK)
        with pytest.raises(TclError, match="'halt' first"):
            board.tcl("trc events")


def test_all_joins_what_earlier_commands_saw(trc):
    dumps = firmware.capture_files("series/classic")[:3]
    with hooked(firmware.replay("series/classic")) as board:
        break_at(board, "checkpoint")
        for _ in dumps:
            board.tcl("resume")
            wait_for_halt(board)
            board.tcl("trc info -elf $ELF")
        assert output_of(board, "trc events --all --json") == trc.text("events", *dumps, "--json")


def test_the_program_is_started_again_if_it_was_killed(board):
    openocd = board.openocd.process.pid
    (bridge,) = Path(f"/proc/{openocd}/task/{openocd}/children").read_text().split()
    os.kill(int(bridge), signal.SIGKILL)
    wait_until(lambda: not is_alive(bridge))
    assert "task_switch" in output_of(board, "trc events")
