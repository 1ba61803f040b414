"""The commands that exist only in GDB: their help, and the function that does each one's work."""

from __future__ import annotations

import gdb

from trc.plugin.commands import Command, load

_AUTODUMP = """\
Save the recorder at each stop, and show what is new.
Usage: trc autodump on [FOLDER] [--keep N] [--core] [--quiet]
       trc autodump off

With no argument, say whether it is on."""

_AUTODUMP_ON = """\
Save the recorder at each breakpoint, watchpoint, fault or Ctrl-C.
Usage: trc autodump on [FOLDER] [--keep N] [--core] [--quiet]

Each stop adds a numbered dump to FOLDER (by default, see "show trc folder") and a line to its
index.csv, and shows the events that are new since the last one. Stepping saves nothing.
"trc events FOLDER" joins the dumps into one history. At a fault, and when there is no recorder,
a core file is saved too.

  --keep N  Keep only the newest N dumps of this run. An earlier run's are never touched.
  --core    Save a core file at every stop.
  --quiet   Show nothing.

The filters of "trc events", such as --kind and --last, choose what is shown."""

_BREAK = """\
Set a breakpoint that saves the recorder and goes on.
Usage: trc break LOCATION [if CONDITION]

LOCATION and CONDITION are those of "break". The dumps go where "trc autodump on" last put them,
or else to the folder of "show trc folder". See also "help function _trc_dump"."""

_CATCH_FAULT = """\
Stop on a Cortex-M fault, an assertion, a stack overflow or a failed malloc, and explain it.
Usage: trc catch fault

Sets a breakpoint on each fault handler and on each function that reports a failure, such as
vAssertCalled, __assert_func or the kernel's hooks. Delete them to stop.

To spare hardware breakpoints, disable those on the handlers and let the probe catch the faults:
  monitor cortex_m vector_catch hard_err mm_err bus_err chk_err state_err nocp_err int_err"""

_CAPTURE_OPTIONS = """

  -command COMMAND  What to show, as in -command "events --json". The default is "console".
  -save FILE        Keep the raw bytes.

Other options go to the OpenOCD hook. Afterwards "trace events" lists what was captured, and
--captured makes any command read it. "trc stop" ends the capture."""

_SWO = """\
Show SWO trace while the target runs, through OpenOCD.
Usage: trc swo -clock HZ [-baud HZ] [OPTION]...

HZ is a rate such as 168MHz, or an expression such as SystemCoreClock."""

_RTT = """\
Show an RTT channel while the target runs, through OpenOCD.
Usage: trc rtt [-channel N] [-range "ADDRESS SIZE"] [OPTION]...

The control block is found by the symbol _SEGGER_RTT."""

_CAPTURE = ("-command", "-save")

# The name, the help, the function, its options, and how GDB completes its other arguments.
_COMMANDS = (
    ("autodump", _AUTODUMP, "autodump.show_state", (), gdb.COMPLETE_NONE),
    (
        "autodump on",
        _AUTODUMP_ON,
        "autodump.turn_on",
        ("--core", "--keep", "--quiet"),
        gdb.COMPLETE_FILENAME,
    ),
    ("autodump off", "Stop saving at each stop.", "autodump.turn_off", (), gdb.COMPLETE_NONE),
    ("break", _BREAK, "dump_points.add", (), gdb.COMPLETE_LOCATION),
    ("catch", "Stop on an event, and explain it.", "faults.ask_what", (), gdb.COMPLETE_NONE),
    ("catch fault", _CATCH_FAULT, "faults.catch", (), gdb.COMPLETE_NONE),
    (
        "swo",
        _SWO + _CAPTURE_OPTIONS,
        "live.swo",
        (*_CAPTURE, "-baud", "-clock"),
        gdb.COMPLETE_SYMBOL,
    ),
    (
        "rtt",
        _RTT + _CAPTURE_OPTIONS,
        "live.rtt",
        (*_CAPTURE, "-channel", "-range"),
        gdb.COMPLETE_SYMBOL,
    ),
    ("stop", 'End the capture of "trc swo" or "trc rtt".', "live.stop", (), gdb.COMPLETE_NONE),
)
_PREFIXES = ("autodump", "catch")


class _OwnCommand(Command):
    def __init__(
        self, name: str, help_text: str, function: str, options: tuple[str, ...], completer: int
    ) -> None:
        super().__init__(f"trc {name}", help_text, prefix=name in _PREFIXES)
        self._module, self._function = function.split(".")
        self._options, self._completer = options, completer

    def run(self, argument: str) -> None:
        if argument.strip() in ("--help", "-h"):
            gdb.execute(f"help {self.name}")
        else:
            getattr(load(self._module), self._function)(argument)

    def complete(self, text: str, word: str | None) -> object:
        return load("completion").among(self._options, self._completer, text, word)


class _DumpFunction(gdb.Function):  # type: ignore[misc]  # GDB has no stubs
    """Save the recorder in the condition of a breakpoint, as "trc break" does.
    Usage: $_trc_dump ()

    As the condition of any breakpoint or watchpoint, it makes that one dump and go on."""

    def invoke(self, number: gdb.Value | None = None) -> int:
        return int(load("dump_points").on_hit(None if number is None else int(number)))


def register() -> None:
    for row in _COMMANDS:
        _OwnCommand(*row)
    _DumpFunction("_trc_dump")
