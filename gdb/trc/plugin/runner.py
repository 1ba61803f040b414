"""Running the library's commands on the target, in the one session that remembers it."""

from __future__ import annotations

import contextlib
import functools
import os

import gdb

from trc import library
from trc.plugin import catalogue, sections, settings, symbols
from trc.plugin.host import GdbHost
from trc.session import Error, Session

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Callable, Iterator, Sequence

_SHOWS_LAST_EVENTS = ("snapshot", "fault", "dump")
_ALL_EVENTS = 2**64 - 1

host = GdbHost()
# Once a stream has been captured, this gives its file so far, and the options to read it with.
captured_source: Callable[[], list[str]] | None = None


@functools.lru_cache(maxsize=None)
def _session() -> Session:
    session = Session(host)

    def forget_target(_event: object) -> None:
        """Another run may look the same at its newest bytes, so the next snapshot reads it all."""
        with contextlib.suppress(Error):
            session.run(["reloaded"])

    for name in ("new_objfile", "exited", "connection_removed"):
        if hasattr(gdb.events, name):
            getattr(gdb.events, name).connect(forget_target)
    return session


def split(argument: str) -> list[str]:
    """The words of a typed line, with quotes and "~" as in GDB's own commands."""
    words = gdb.string_to_argv(argument) if argument.strip() else []
    return [os.path.expanduser(word) for word in words]


def run_typed(command: str, argument: str) -> None:
    words = split(argument)
    sections.refresh()
    gdb.set_convenience_variable("_trc_status", library.EXIT_ERROR)
    gdb.set_convenience_variable("_trc_status", _run_on_either_source(command, words))


def _run_on_either_source(command: str, words: list[str]) -> int:
    """With no SOURCE, the recorder in RAM comes first, and a captured stream second."""
    if "--captured" in words:
        if not captured_source:
            raise Error('nothing was captured: start with "trc swo" or "trc rtt"')
        return run(command, *captured_source(), *(word for word in words if word != "--captured"))
    host.has_seen_target = host.has_written = False
    try:
        return run(command, *words)
    except Error:
        found_no_recorder = host.has_seen_target and not host.has_written
        if not (
            captured_source and found_no_recorder and catalogue.takes_option(command, "--follow")
        ):
            raise
    return run(command, *captured_source(), *words)


def run(command: str, *words: str) -> int:
    """Runs a command with the user's parameters for defaults."""
    try:
        return _session().run([command, *_with_addresses([*defaults(command, words), *words])])
    finally:
        host.until_command_ends.close()


def ask(command: str, *words: str) -> str:
    """What a command prints."""
    host.captured = bytearray()
    try:
        run(command, *words)
        return host.captured.decode(errors="replace")
    finally:
        host.captured = None


@contextlib.contextmanager
def at_a_stop() -> Iterator[None]:
    """For commands that a stop sets off."""
    before = host.paged, host.known_halted
    host.paged, host.known_halted = False, True
    try:
        yield
    finally:
        host.paged, host.known_halted = before


def defaults(command: str, words: Sequence[str]) -> Iterator[str]:
    """The library does not warn when one of these does not apply."""
    given = {word.partition("=")[0] for word in words}
    for name in ("frequency", "metadata", "range"):
        value, option = settings.get(name), f"--{name}"
        if value and option not in given and catalogue.takes_option(command, option):
            yield from ("--default", option, value)
    wants_changes = settings.get("read") == "changes" and "--read" not in given
    if wants_changes and catalogue.takes_option(command, "--read"):
        yield from ("--default", "--read=changes")
    last = settings.get("last")
    if command in _SHOWS_LAST_EVENTS and "--last" not in given and last != settings.USUAL_LAST:
        yield from ("--default", "--last", str(_ALL_EVENTS if last in (None, -1) else last))


def _with_addresses(words: list[str]) -> Iterator[str]:
    for previous, word in zip(["", *words], words):
        if previous == "--range":
            yield _evaluate_range(word)
        elif word.startswith("--range="):
            yield "--range=" + _evaluate_range(word.partition("=")[2])
        else:
            yield word


def _evaluate_range(text: str) -> str:
    """ADDRESS,SIZE or START..END, of expressions; or else an array or a structure."""
    for separator in (",", ".."):
        if separator in text:
            return separator.join(evaluate(part.lstrip(" +")) for part in text.split(separator, 1))
    if text[:1].isdigit():
        return text
    value = gdb.parse_and_eval(text)
    if not symbols.is_aggregate(value):
        raise Error(f"--range {text} is no array or structure: give ADDRESS,SIZE or START..END")
    return f"{symbols.address_of(value):#x},{value.type.sizeof}"


def evaluate(text: str) -> str:
    """An expression's value. A number such as 64K or 0x2000_0000 is left for the library."""
    text = text.strip()
    if text[:1].isdigit() and text.replace("_", "").replace(".", "").isalnum():
        return text
    return hex(symbols.address_of(gdb.parse_and_eval(text)))
