"""Tab completion of a command's arguments."""

from __future__ import annotations

import os
from typing import Sequence

import gdb

from trc.plugin import catalogue


def for_library(command: str, text: str, word: str | None) -> object:
    words = _words(text)
    if words[-2:-1] == ["--range"]:
        return gdb.COMPLETE_EXPRESSION
    found = catalogue.candidates([command, *words])
    if catalogue.FILES_FIT in found:
        return _files(text, word)
    return _fit(found, words[-1], word)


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
    words: list[str] = gdb.string_to_argv(text) if text.strip() else []
    return words if text[-1:].strip() else [*words, ""]


def _fit(found: list[str], partial: str, word: str | None) -> list[str]:
    """GDB also breaks words at "-", "=" and ",", and wants only what follows the last break."""
    kept = len(partial) - len(word or "")
    return [candidate[kept:] for candidate in found if candidate.startswith(partial)]
