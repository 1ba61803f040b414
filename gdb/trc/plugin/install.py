"""Registers everything with GDB, once, when it is imported."""

import gdb

from trc.plugin import commands, own_commands, settings, trace_command


def _get_ready(_event: object) -> None:
    """What a snapshot needs is loaded once there is a target: neither at start-up, nor by it."""
    commands.load("runner")


settings.register()
commands.register()
own_commands.register()
trace_command.register()
gdb.events.stop.connect(_get_ready)
