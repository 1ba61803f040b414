"""Output through GDB, with its pager and its styles."""

from __future__ import annotations

import codecs
import os

import gdb

from trc import library
from trc.plugin import settings

# GDB's style for each of enum trc_style. It has none for a notice.
_STYLES = ("title", "metadata", "function", "variable", "address", "filename", None, "highlight")
_COLOURS = ("black", "red", "green", "yellow", "blue", "magenta", "cyan", "white")
_INTENSITIES = {"bold": "\x1b[1m", "dim": "\x1b[2m"}

# The library holds on to the sequences of the styles, so they must outlive the callback.
_kept: dict[bytes, bytes] = {}


class Output:
    """Turns the library's bytes, which may be cut inside a character, into text for GDB."""

    def __init__(self) -> None:
        decoder = codecs.getincrementaldecoder("utf-8")
        self._decoders = [decoder("backslashreplace"), decoder("backslashreplace")]

    def write(self, channel: int, data: bytes, paged: bool) -> None:
        text = self._decoders[channel].decode(data).replace("\0", "\\x00")
        if channel == library.MESSAGES:
            gdb.flush()
            gdb.write(text, gdb.STDERR)
        elif paged:
            gdb.write(text)
        else:
            write_unpaged(text)


def write_unpaged(text: str) -> None:
    """For output that nobody asked for just now: a pager's prompt would hold the target up."""
    # The pager works only on a terminal, which the log stream reaches without it.
    pager_is_on = gdb.parameter("pagination") and gdb.parameter("height")
    stream = gdb.STDLOG if pager_is_on else gdb.STDOUT
    gdb.flush()
    gdb.write(text, stream)
    gdb.flush(stream)


def describe(display: library.Display) -> None:
    columns, rows = gdb.parameter("width"), gdb.parameter("height")
    # `pipe`, batch mode and scripts that capture output show only in that both are unlimited.
    on_screen = os.isatty(1) and bool(columns or rows)
    colour = settings.get("color")
    if colour is None:
        colour = on_screen and gdb.parameter("style enabled") and not os.environ.get("NO_COLOR")
    # Whatever GDB's output is sent to, control codes from a trace must not reach it.
    display.results_on_terminal = True
    display.colour = bool(colour)
    display.unicode = on_screen and hasattr(gdb, "host_charset") and gdb.host_charset() == "UTF-8"
    display.columns, display.rows = columns or 0, rows or 0
    for index, style in enumerate(_STYLES):
        if colour and style:
            sequence = _sequence(style)
            display.styles[index] = _kept.setdefault(sequence, sequence)


def _sequence(style: str) -> bytes:
    sequence = _INTENSITIES.get(gdb.parameter(f"style {style} intensity"), "")
    for layer, first_code in (("foreground", 30), ("background", 40)):
        colour = gdb.parameter(f"style {style} {layer}")
        if str(colour) in _COLOURS:
            sequence += f"\x1b[{first_code + _COLOURS.index(str(colour))}m"
        elif str(colour) != "none":  # a gdb.Color, from GDB 17 on
            sequence += colour.escape_sequence(layer == "foreground")
    return sequence.encode()
