"""Registers everything with GDB, once, when it is imported."""

from trc.plugin import commands, own_commands, settings, trace_command

settings.register()
commands.register()
own_commands.register()
trace_command.register()
