"""Counting the packets that a command sends to OpenOCD."""

import re

from support import stand_in
from support.board import OpenOcdBoard
from support.gdb import run_gdb


def on_a_probe(halt, command):
    """What the command prints, and its packets, with the halt put back on the virtual probe."""
    ram = halt.folder / "ram.bin"
    ram.write_bytes(halt.ram)
    names = {"xpsr": "xPSR"}
    registers = halt.case["registers"]
    setting = [f"reg {names.get(name, name)} {registers[name]}" for name in sorted(registers)]
    with OpenOcdBoard(halt.elf) as board:
        board.tcl(f"load_image {{{ram}}} {stand_in.address(halt.case['ram'])} bin")
        board.tcl("; ".join(setting))
        logged = ["echo ===\\n", "set debug remote on", command, "set debug remote off"]
        output = run_gdb(*logged, "disconnect", board=board).partition("===\n")[2]
    return re.sub(r"\[remote\] .*\n", "", output), re.findall(r"Sending packet: \$(.*)#", output)
