"""Tab completion of a command's arguments."""

from __future__ import annotations

import os
import re
from typing import Sequence

import gdb

from trc.plugin import catalogue
from trc.plugin.commands import load
from trc.session import Error

_SPECIAL = re.compile(r"""[\s\\'"]""")  # to gdb.string_to_argv()


def for_library(command: str, text: str, word: str | None) -> object:
    words = _words(text)
    if words[-2:-1] == ["--range"]:
        return gdb.COMPLETE_EXPRESSION
    found = _candidates(command, words)
    if catalogue.FILES_FIT in found:
        return _files(text, word)
    rests = (candidate[len(words[-1]) :] for candidate in found)
    return [(word or "") + _SPECIAL.sub(r"\\\g<0>", rest) for rest in rests]


def _candidates(command: str, words: list[str]) -> list[str]:
    """Names come from the target or from a file on the line. A Tab never shows an error."""
    runner = load("runner")
    earlier = [os.path.expanduser(word) for word in words[:-1]]
    try:
        load("sections").refresh()
        defaults = [word for word in runner.defaults(command, words) if word != "--default"]
        return list(
            runner.ask("complete", command, *defaults, *earlier, words[-1]).split("\n")[:-1]
        )
    except (Error, gdb.error):
        return catalogue.candidates([command, *words])


def among(options: Sequence[str], otherwise: int, text: str, word: str | None) -> object:
    """One of `options` after a dash, and else whatever GDB's completer `otherwise` gives."""
    partial = _words(text)[-1]
    if options and partial.startswith("-"):
        return _fit([option for option in options if option.startswith(partial)], partial, word)
    return _files(text, word) if otherwise == gdb.COMPLETE_FILENAME else otherwise


def _files(text: str, word: str | None) -> object:
    """GDB's own completer takes all of a command's arguments for one file name."""
    partial = _words(text)[-1]
    if text == partial:
        return gdb.COMPLETE_FILENAME
    found = _paths_from(partial)
    if len(found) == 1 and found[0].endswith("/"):
        found += _paths_from(found[0])  # or GDB would end the word with a space
    return _fit(found, partial, word)


def _paths_from(partial: str) -> list[str]:
    folder, start = os.path.split(partial)
    try:
        with os.scandir(os.path.expanduser(folder) or ".") as entries:
            names = [entry.name + "/" * entry.is_dir() for entry in entries]
    except OSError:
        return []
    rests = (name[len(start) :] for name in names if name.startswith(start))
    return [partial + rest.replace(" ", "\\ ") for rest in rests if start or rest[0] != "."]


def _words(text: str) -> list[str]:
    """The words so far. The last is the one being typed, and may be empty."""
    *words, last = gdb.string_to_argv(text + "?")
    return [*words, last[:-1]]


def _fit(found: list[str], partial: str, word: str | None) -> list[str]:
    """GDB also breaks words at "-", "=" and ",", and wants only what follows the last break."""
    kept = len(partial) - len(word or "")
    return [candidate[kept:] for candidate in found if candidate.startswith(partial)]
