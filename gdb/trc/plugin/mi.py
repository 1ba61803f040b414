"""Running an MI command in silence, which GDB has a function for only since version 14."""

from __future__ import annotations

import ctypes
import os

import gdb

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import IO

# Front ends ask for "mi" or "mi2", so this is an interpreter of our own.
_INTERPRETER = "mi3"


def prepare() -> None:
    """Starts the interpreter while GDB's output is not redirected.

    It keeps the stream that it finds at its first use. Were that the passing one of a `pipe`, its
    second use would crash GDB.
    """
    if not hasattr(gdb, "execute_mi") and os.name == "posix":
        _interpret('-gdb-show "confirm"')


def execute(*words: str) -> dict[str, list[str]]:
    """Every text in the result, in order, under its key at whatever depth. Raises gdb.error."""
    found: dict[str, list[str]] = {}
    if hasattr(gdb, "execute_mi"):
        _gather(found, "", gdb.execute_mi(*words))
        return found

    import re

    reply = _interpret(" ".join([words[0], *map(_quote, words[1:])]))
    if '~"^' in reply:  # under a front end, our interpreter writes to that one's console
        reply = "".join(map(_unquote, re.findall(r'^~"(.*)"', reply, re.MULTILINE)))
    for key, text in re.findall(r'([\w-]+)="((?:[^"\\]|\\.)*)"', reply):
        found.setdefault(key, []).append(_unquote(text))
    if "^error" in reply:
        raise gdb.error(found["msg"][-1])
    return found


def _flush_output() -> None:
    """All the way to the file descriptor, which GDB's own flush does not always reach."""
    gdb.flush()
    if os.name == "posix":
        ctypes.CDLL(None).fflush(None)


def _gather(found: dict[str, list[str]], key: str, value: object) -> None:
    if isinstance(value, dict):
        for inner_key, inner in value.items():
            _gather(found, inner_key, inner)
    elif isinstance(value, list):
        for inner in value:
            _gather(found, key, inner)
    else:
        found.setdefault(key, []).append(str(value))


def _interpret(line: str) -> str:
    """The interpreter writes past all of GDB's redirections, so its reply is caught below them."""
    _flush_output()
    with _scratch_file() as reply:
        standard_output = os.dup(1)
        os.dup2(reply.fileno(), 1)
        try:
            gdb.execute(f"interpreter-exec {_INTERPRETER} {_quote(line)}")
            _flush_output()
        finally:
            os.dup2(standard_output, 1)
            os.close(standard_output)
        reply.seek(0)
        return reply.read().decode(errors="replace")


def _scratch_file() -> IO[bytes]:
    if hasattr(os, "memfd_create"):  # importing tempfile would slow GDB's start-up
        return open(os.memfd_create("trc"), "w+b")
    import tempfile

    return tempfile.TemporaryFile()


def _quote(word: str) -> str:
    return '"' + word.replace("\\", "\\\\").replace('"', '\\"') + '"'


def _unquote(text: str) -> str:
    return text.encode().decode("unicode_escape").encode("latin-1").decode(errors="replace")
