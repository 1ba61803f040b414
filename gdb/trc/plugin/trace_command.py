"""`trace events`. GDB's own `trace` takes no subcommand, so this one takes its place."""

from __future__ import annotations

import gdb

from trc.plugin import mi
from trc.plugin.commands import Command, load

_HELP = """\
Set a tracepoint at specified location, or list the firmware's trace events.
Usage: trace [PROBE_MODIFIER] [LOCATION] [thread THREADNUM] [-force-condition] [if CONDITION]
       trace events [SOURCE] [OPTION]...

The first form is GDB's own: see "help break" for its arguments, and "help tracepoints".
For a function that is called "events", write "trace -function events".

The second form is "trc events" by another name: see "help trc events"."""


def _events_arguments(argument: str) -> str | None:
    """What follows "events", or None if this is a tracepoint."""
    first, second, *_ = [*argument.split(), "", ""]
    if first != "events" or second in ("if", "thread", "-force-condition"):
        return None
    return argument.lstrip()[len(first) :]


class _Trace(Command):
    def run(self, argument: str) -> None:
        arguments = _events_arguments(argument)
        if arguments is None:
            load("tracepoints").add(argument)
        else:
            load("runner").run_typed("events", arguments)

    def complete(self, text: str, word: str | None) -> object:
        arguments = _events_arguments(text)
        if arguments:
            return load("completion").for_library("events", arguments, word)
        if text and "events".startswith(text):
            locations = gdb.execute(f"complete break {text}", to_string=True).splitlines()
            return ["events", *(line[len("break ") :] for line in locations if "***" not in line)]
        return gdb.COMPLETE_LOCATION


def register() -> None:
    mi.prepare()
    _Trace("trace", _HELP, kind=gdb.COMMAND_TRACEPOINTS)
