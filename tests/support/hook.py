"""Helpers for the tests of the OpenOCD hook."""

import json
import re
from pathlib import Path

from support.board import OpenOcdBoard, quote
from support.firmware import symbol_address
from support.program import DATA, Trc
from support.service import wait_until

CAPTURE = "psf/psf-v14.psf"
JSON_TO_FILE = "-command {events --json} -output events.jsonl"
FIRST_LINE, LAST_LINE = "Hello from the board\n", "That was all\n"


def hooked(elf, *commands, **options):
    """A board whose OpenOCD has the hook, and the firmware's path in $ELF."""
    return OpenOcdBoard(elf, f"set ELF {quote(elf)}", *commands, hook=True, **options)


def output_of(board, script):
    """What a Tcl script shows, as the telnet prompt or `monitor` would."""
    return board.tcl(f"capture {quote(script)}")


def break_at(board, function):
    board.tcl(f"bp {symbol_address(board.elf, function)} 2 hw")


def wait_for_halt(board):
    wait_until(
        lambda: board.tcl("[target current] curstate") == "halted", lambda: board.openocd.log
    )


def run_to_end(board, command="resume"):
    board.tcl("rbp all")
    break_at(board, "finished")
    board.tcl(command)
    wait_for_halt(board)


def decoded(board):
    return list(map(json.loads, (board.folder / "events.jsonl").read_text().splitlines()))


def recorder_events(events):
    return [event for event in events if event.get("source") == "recorder"]


def expected_events(times=1):
    """What the capture decodes to when it comes straight from its file."""
    return Trc().lines("events", "-", input=(DATA / CAPTURE).read_bytes() * times)


def decoder_pid(board):
    return int(re.search(r"\(pid (\d+)\)", board.tcl("trc status"))[1])


def is_alive(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(") ")[2][0] != "Z"
    except (FileNotFoundError, ProcessLookupError):
        return False
