"""Running a real GDB with the plugin loaded."""

import os
import subprocess

from support.program import Trc
from support.service import PATIENCE

GDB = os.environ.get("GDB", "gdb-multiarch")


def gdb_command(*commands, board=None, elf=None, plugin=True, options=("-batch",)):
    """The command line of a GDB that connects to `board`, if given, and then runs `commands`."""
    words = [GDB, "-nx", "-q", *options, "-iex", "set debuginfod enabled off"]
    if plugin:
        words += ["-iex", f"source {Trc().path('gdb')}"]
    if board:
        words += ["-iex", f"set remotetimeout {PATIENCE}"]
        commands = (f"target extended-remote 127.0.0.1:{board.gdb_port}", *commands)
    for command in commands:
        words += ["-ex", str(command)]
    program = elf or (board and board.elf)
    return [*words, str(program)] if program else words


def run_gdb(*commands, board=None, elf=None, plugin=True, options=("-batch",), **process_options):
    """All that GDB prints, errors included. A failing command does not stop the later ones.

    A crash or a Python traceback fails the test.
    """
    done = subprocess.run(
        gdb_command(*commands, board=board, elf=elf, plugin=plugin, options=options),
        **{"input": b"", "timeout": 2 * PATIENCE, **process_options},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        check=False,
    )
    output = done.stdout.decode(errors="replace")
    assert done.returncode in (0, 1), output
    assert "Traceback" not in output and "Python Exception" not in output, output
    return output
