"""The `set trc ...` parameters."""

from __future__ import annotations

import gdb

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

USUAL_LAST = 20  # the library's own

# The name, type or choices, first value, what it is, and more help.
_SETTINGS = (
    (
        "last",
        gdb.PARAM_ZUINTEGER_UNLIMITED,
        USUAL_LAST,
        "how many events a snapshot, a fault report or an autodump shows",
        "The option --last overrides it for one command.",
    ),
    (
        "frequency",
        gdb.PARAM_STRING_NOESCAPE,
        "",
        "the rate of the trace's clock",
        "For a trace that does not record its own, as in 168MHz. It is the default of --frequency.",
    ),
    (
        "metadata",
        gdb.PARAM_OPTIONAL_FILENAME,
        "",
        "the file that describes Zephyr's CTF trace",
        "It is subsys/tracing/ctf/tsdl/metadata in the firmware's Zephyr tree, and the default of\n"
        "--metadata.",
    ),
    (
        "range",
        gdb.PARAM_STRING_NOESCAPE,
        "",
        "where to search for the recorder",
        "For firmware without symbols, as in 0x20000000,64K. It is the default of --range.",
    ),
    (
        "read",
        ("all", "changes"),
        "all",
        "how much of the recorder each command reads",
        'With "changes", only what is new is read, which helps with a large ring on a slow probe.\n'
        "That can miss a second run with the very same timing; --reread reads it all once.",
    ),
    (
        "folder",
        gdb.PARAM_FILENAME,
        "trc-dumps",
        "the folder for dumps",
        '"trc autodump on" and "trc break" use it when they are given no other.',
    ),
    (
        "color",
        gdb.PARAM_AUTO_BOOLEAN,
        None,
        "whether trc styles its output",
        'With "auto" it does so on a terminal, by the colours of "set style".',
    ),
)


class _Setting(gdb.Parameter):  # type: ignore[misc]  # GDB has no stubs
    def __init__(self, name: str, kind: Any, value: object, subject: str, more: str) -> None:
        self.__doc__ = more
        self.set_doc = f"Set {subject}."
        self.show_doc = f"Show {subject}."
        self._subject = subject
        how = (gdb.PARAM_ENUM, kind) if isinstance(kind, tuple) else (kind,)
        super().__init__(f"trc {name}", gdb.COMMAND_DATA, *how)
        self.value = value

    def get_set_string(self) -> str:
        return ""

    def get_show_string(self, shown: str) -> str:
        return f"{self._subject[0].upper()}{self._subject[1:]}: {shown or 'not set'}."


class _Prefix(gdb.Command):  # type: ignore[misc]  # GDB has no stubs
    def __init__(self, verb: str) -> None:
        self.__doc__ = f"{verb.title()} trc's parameters."
        self._verb = verb
        super().__init__(f"{verb} trc", gdb.COMMAND_DATA, gdb.COMPLETE_NONE, True)

    def invoke(self, argument: str, _from_tty: bool) -> None:
        if argument:
            verb = self._verb
            raise gdb.GdbError(
                f'Undefined {verb} trc command: "{argument}".  Try "help {verb} trc".'
            )
        if self._verb == "set":
            gdb.execute("help set trc")
            return
        for name, *_ in sorted(_SETTINGS):
            gdb.write(f"trc {name}:  ")
            gdb.execute(f"show trc {name}")


def register() -> None:
    _Prefix("set")
    _Prefix("show")
    for setting in _SETTINGS:
        _Setting(*setting)


def get(name: str) -> Any:
    return gdb.parameter(f"trc {name}")
