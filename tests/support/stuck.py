"""Driving tests/firmware/stuck.c into one of its mistakes."""

from support import firmware
from support.board import QemuBoard
from support.gdb import run_gdb

LINES = (firmware.SOURCES / "stuck.c").read_text().splitlines()


def place(mark):
    """The file and line that end in this comment."""
    (number,) = [n for n, line in enumerate(LINES, 1) if line.endswith(f"/* {mark} */")]
    return f"stuck.c:{number}"


def choose(mistake):
    return ["tbreak choose", "continue", f"set var *(int *)&mistake = (int)&{mistake} | 1"]


def run_into(mistake, stop, *after, elf=None, before=(), **options):
    """All that GDB prints after the firmware has come to `stop`, or to another breakpoint."""
    with QemuBoard(elf or firmware.build("stuck.c"), has_fpu=True) as board:
        commands = [*choose(mistake), *before, *[f"tbreak {stop}"] * bool(stop), "echo ===\\n"]
        output = run_gdb(*commands, "continue", *after, board=board, **options)
    return output.partition("===\n")[2]
