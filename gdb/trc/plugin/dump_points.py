"""`trc break`: an ordinary breakpoint whose condition ends in a call that dumps.

GDB goes on without a stop, so a `next` that passes it is not cut short, and front ends see nothing.
`save breakpoints` keeps it.
"""

from __future__ import annotations

import gdb

from trc.plugin import autodump, stops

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


def on_hit(number: int | None) -> bool:
    """The value of the condition. Ctrl-C in the middle of a dump makes it stop the target."""
    point = _being_tested(number)
    if point and point.ignore_count:
        return True
    try:
        with _warnings.instead_of_failure():
            autodump.save(f"breakpoint {number}" if point else "condition")
    except KeyboardInterrupt:
        return True
    if point:
        point.ignore_count = (
            1  # a hit that is ignored is counted, unlike one with a false condition
        )
    return bool(point)


def _call(point: gdb.Breakpoint) -> str:
    return f"$_trc_dump({point.number})"


def _being_tested(number: int | None) -> gdb.Breakpoint | None:
    """None if the number may be stale, as in a breakpoint that was saved in another session."""
    callers = [p for p in gdb.breakpoints() if f"$_trc_dump({number})" in str(p.condition)]
    is_sure = len(callers) == 1 and callers[0].condition.endswith(_call(callers[0]))
    return callers[0] if is_sure else None


def _keep_dumping(point: gdb.Breakpoint) -> None:
    """Also after the user has given it another `condition`."""
    if point.is_valid() and point.number in _ours and "$_trc_dump" not in str(point.condition):
        point.condition = (
            f"({point.condition}) && {_call(point)}" if point.condition else _call(point)
        )


gdb.events.breakpoint_modified.connect(_keep_dumping)
