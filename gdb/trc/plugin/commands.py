"""A GDB command for each of the library's, and what all our commands have in common."""

from __future__ import annotations

import sys

import gdb

from trc.plugin import catalogue
from trc.session import Error

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import ModuleType


def load(module: str) -> ModuleType:
    """A module of the plugin. Most load at first use, to keep GDB's start-up short."""
    name = f"trc.plugin.{module}"
    __import__(name)
    return sys.modules[name]


def one_line(failure: Exception) -> str:
    expected = isinstance(failure, (Error, gdb.error, gdb.GdbError, OSError))
    text = str(failure) if expected else f"internal error: {failure!r}"
    return " ".join(text.split("\n"))


class Command(gdb.Command):  # type: ignore[misc]  # GDB has no stubs
    """A command whose every failure is one line, and which an empty line does not repeat."""

    def __init__(
        self, name: str, help_text: str, kind: int = gdb.COMMAND_DATA, prefix: bool = False
    ) -> None:
        self.__doc__ = help_text
        self.name = name
        super().__init__(name, kind, prefix=prefix)

    def invoke(self, argument: str, _from_tty: bool) -> None:
        self.dont_repeat()
        try:
            self.run(argument)
        except gdb.GdbError:
            raise
        except Exception as failure:
            raise gdb.GdbError(f"trc: {one_line(failure)}") from None

    def run(self, argument: str) -> None:
        raise NotImplementedError


class LibraryCommand(Command):
    def __init__(self, name: str, help_text: str, library_name: str) -> None:
        kind = gdb.COMMAND_STATUS if name.startswith("info ") else gdb.COMMAND_DATA
        super().__init__(name, help_text, kind)
        self._library_name = library_name

    def run(self, argument: str) -> None:
        load("runner").run_typed(self._library_name, argument)

    def complete(self, text: str, word: str | None) -> object:
        return load("completion").for_library(self._library_name, text, word)


class _Trc(Command):
    def run(self, argument: str) -> None:
        if argument in ("", "--help", "-h"):
            catalogue.ask()  # it says so if the library is missing
            gdb.execute("help trc")
        else:
            name, _, rest = argument.partition(" ")
            load("runner").run_typed(name, rest)


_TRC_HELP = """\
Read the firmware's trace: what the RTOS was doing, and why.
Start with "trc snapshot". With no SOURCE, a command reads the recorder in the halted target.
For the parameters, see "help set trc"."""

_INFO_HELP = """\
Describe the trace recorder: its format, clock and fill, and the kernel's objects.
This is "trc info" by another name."""


def register() -> None:
    _Trc("trc", _TRC_HELP, prefix=True)
    LibraryCommand("info recorder", _INFO_HELP, "info")
    try:
        pages = catalogue.commands()
    except Error:
        return  # the first command that is used will say why
    for name, page in pages.items():
        LibraryCommand(f"trc {name}", page, name)
