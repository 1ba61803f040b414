"""GDB's own `trace LOCATION`, through MI: the only other way to make a tracepoint."""

from __future__ import annotations

import re

import gdb

from trc.plugin import mi

_CONDITION = re.compile(r"(?:^|\s)if(?=[\s(])(.*)", re.DOTALL)
_THREAD = re.compile(r"(?:^|\s)thread\s+(\S+)")
_FORCE = re.compile(r"(?:^|\s)-force-condition\b")
_QUALIFIED = re.compile(r"(?:^|\s)-q\w*")
_NOT_FOUND = re.compile(r"not defined|No source file named|No symbol table|No line \d")
_EXPLICIT = ("source", "function", "label", "line")


def add(argument: str) -> None:
    try:
        made = _insert(_mi_words(argument))
    except gdb.error as error:
        if gdb.parameter("breakpoint pending") is not None or not _NOT_FOUND.search(str(error)):
            raise gdb.GdbError(str(error)) from None
        # GDB would ask here, and go on without an error.
        gdb.write(
            f'{error}\nTo make a pending tracepoint, "set breakpoint pending on".\n', gdb.STDERR
        )
        return
    if "number" in made:
        gdb.write(_announcement(made))


def _insert(words: list[str]) -> dict[str, list[str]]:
    """With `print address` off, MI would leave out the addresses, and that it is pending."""
    was_on = gdb.parameter("print address")
    if not was_on:
        gdb.execute("set print address on")
    try:
        return mi.execute("-break-insert", "-a", *words)
    finally:
        if not was_on:
            gdb.execute("set print address off")


def _mi_words(argument: str) -> list[str]:
    words = ["-f"] if gdb.parameter("breakpoint pending") else []
    for pattern, option in (
        (_FORCE, "--force-condition"),
        (_THREAD, "-p"),
        (_CONDITION, "-c"),
        (_QUALIFIED, "--qualified"),
    ):
        match = pattern.search(argument)
        if match:
            words += [option, *(value.strip() for value in match.groups())]
            argument = argument[: match.start()] + argument[match.end() :]
    return words + _location_words(argument.strip())


def _location_words(location: str) -> list[str]:
    if not re.match(r"-[sfl]", location):
        return ["--", location]
    words = []
    for given, value in re.findall(r"-([a-z]+)\s+(.*?)(?=\s+-[a-z]|$)", location):
        names = [name for name in _EXPLICIT if name.startswith(given)]
        if not names:
            raise gdb.GdbError(f'invalid explicit location argument, "-{given}"')
        words += [f"--{names[-1]}", value.strip("\"' ")]
    return words


def _announcement(made: dict[str, list[str]]) -> str:
    (number, *locations), (address, *addresses) = made["number"], made["addr"]
    wanted = made.get("original-location", [""])[0]
    if address == "<PENDING>":
        return f"Tracepoint {number} ({wanted}) pending.\n"
    first = int(addresses[0] if addresses else address, 16)
    place = f" at {first:#x}" if gdb.parameter("print address") or "line" not in made else ""
    if len(locations) > 1:
        return f"Tracepoint {number}{place}: {wanted}. ({len(locations)} locations)\n"
    source = f": file {made['file'][0]}, line {made['line'][0]}." if "line" in made else ""
    return f"Tracepoint {number}{place}{source}\n"
