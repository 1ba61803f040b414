"""`trc autodump`: which stops are saved, and where. The library's `dump` does the saving."""

from __future__ import annotations

import os

import gdb

from trc.plugin import runner, sections, settings, stops
from trc.session import Error

_USAGE = "usage: trc autodump on [FOLDER] [--keep N] [--core] [--quiet], or trc autodump off"
_FLAGS = ("--core", "--quiet", "--strict")


class _Run:
    """The dumps that this GDB puts into one folder."""

    def __init__(self, folder: str, options: list[str]) -> None:
        self.folder = os.path.abspath(folder)
        self.options = options
        self.session = runner.ask("dump", self.folder, "--start", *options).split()
        self.warnings = stops.Warnings("cannot save a dump")
        sections.refresh()


_run: _Run | None = None
_is_on = False


def turn_on(argument: str) -> None:
    global _run, _is_on
    folder, options = _parse(runner.split(argument))
    before, _run = _run, _Run(folder, options)
    if before and before.folder == _run.folder:
        _run.session = before.session
    _is_on = True
    show_state("")


def turn_off(argument: str) -> None:
    global _is_on
    if argument:
        raise Error(_USAGE)
    _is_on = False
    show_state("")


def show_state(argument: str) -> None:
    if argument:
        raise Error(_USAGE)
    if _run and _is_on:
        gdb.write(f"Autodump is on: each stop is saved in {_run.folder}.\n")
    else:
        gdb.write("Autodump is off.\n")


def prepare() -> _Run:
    """The run that dumps go to, which starts in the default folder if there is none yet."""
    global _run
    _run = _run or _Run(settings.get("folder"), [])
    return _run


def on_stop(reason: str, quiet: bool) -> None:
    if _is_on:
        save(reason, quiet)


def save(reason: str, quiet: bool = False) -> None:
    """Takes a dump. Only Ctrl-C gets out of it as an exception."""
    run = prepare()
    with run.warnings.instead_of_failure(), runner.at_a_stop():
        place = ["--reason", reason, "--pc", str(gdb.newest_frame().pc())]
        options = [*run.options, *["--quiet"] * quiet]
        runner.run("dump", run.folder, *run.session, *place, *options)


def _parse(words: list[str]) -> tuple[str, list[str]]:
    folders: list[str] = []
    options = []
    for previous, word in zip(["", *words], words):
        is_value = previous.startswith("--") and "=" not in previous and previous not in _FLAGS
        if is_value or word.startswith("-"):
            options.append(word)
        elif folders:
            raise Error(_USAGE)
        else:
            folders.append(word)
    return folders[0] if folders else settings.get("folder"), options


stops.savers.append(on_stop)
