"""The OpenOCD hook, through `monitor`."""

from __future__ import annotations

import os
import re

import gdb

from trc import library
from trc.plugin import target
from trc.session import Error

_HOOK = os.path.join(library.PREFIX, "share", "trc", "openocd", "trc.tcl")
_FAILED = "trc failed:"


def load_hook() -> None:
    target.require_halted()
    source_hook()


def source_hook() -> None:
    try:
        version = gdb.execute("monitor version", to_string=True)
    except gdb.error:
        version = ""
    if "Open On-Chip Debugger" not in version:
        raise Error(
            'this needs OpenOCD; for another server\'s port, use "trc console tcp:HOST:PORT"'
        )
    call("source", _HOOK)


def call(*words: str) -> str:
    """Runs a Tcl command, and returns what it said."""
    # GDB would drop the text of a Tcl error, and report a protocol error.
    command = " ".join(map(_quote, words))
    script = (
        f'if {{[catch {{{command}}} trc_said]}} {{echo "{_FAILED} $trc_said"}} {{set trc_said}}'
    )
    output, failed, cause = gdb.execute(f"monitor {script}", to_string=True).partition(_FAILED)
    if failed:
        told = re.findall(r"^trc: (.*)", f"{output}\n{cause.strip()}", re.MULTILINE)
        raise Error(told[-1] if told else (cause.strip() or output.strip()))
    return str(output)


def _quote(word: str) -> str:
    """One Tcl word that means exactly this text."""
    return '"' + re.sub(r'[\\"$\[\]{}]', r"\\\g<0>", word).replace("\n", "\\n") + '"'
