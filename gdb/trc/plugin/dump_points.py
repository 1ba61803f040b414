"""`trc break`: an ordinary breakpoint whose condition ends in `$_trc_dump()`, which is false.

GDB thus goes on without a stop, so a `next` that passes it is not cut short, and front ends see
nothing. `save breakpoints` keeps it.
"""

from __future__ import annotations

import gdb

from trc.plugin import autodump, stops

_CALL = "$_trc_dump()"

_ours: set[int] = set()
_warnings = stops.Warnings("cannot save a dump")


def add(argument: str) -> None:
    autodump.prepare()
    before = {point.number for point in gdb.breakpoints()}
    try:
        gdb.execute(f"break {argument}")
    except gdb.error as error:
        raise gdb.GdbError(str(error)) from None
    for point in gdb.breakpoints():
        if point.number not in before:
            _ours.add(point.number)
            _keep_dumping(point)


def on_hit() -> bool:
    """Returns whether to stop, which is what Ctrl-C in the middle of a dump asks for."""
    try:
        with _warnings.instead_of_failure():
            autodump.save("trc break")
    except KeyboardInterrupt:
        return True
    return False


def _keep_dumping(point: gdb.Breakpoint) -> None:
    """Also after the user has given it another `condition`."""
    if point.is_valid() and point.number in _ours and _CALL not in (point.condition or ""):
        point.condition = f"({point.condition}) && {_CALL}" if point.condition else _CALL


gdb.events.breakpoint_modified.connect(_keep_dumping)
