"""`trc catch fault`: breakpoints on the fault handlers, and the report when one is hit."""

from __future__ import annotations

import gdb

from trc.plugin import cortex_m, runner, sections, stops, symbols, target
from trc.session import Error

# FreeRTOS's hooks, and what a call of each means.
_HOOKS = {
    "vApplicationStackOverflowHook": "stack overflow",
    "vApplicationMallocFailedHook": "malloc failed",
}
_FEW_BREAKPOINTS = 4  # a Cortex-M3 or M4 has six in all

_breakpoints: list[gdb.Breakpoint] = []
_warnings = stops.Warnings("the fault report is incomplete")


def ask_what(_argument: str) -> None:
    raise Error("usage: trc catch fault")


def catch(argument: str) -> None:
    if argument:
        ask_what(argument)
    sections.refresh()
    can_ask = target.is_connected() and not target.is_running()
    is_cortex_m = can_ask and cortex_m.active_exception() is not None
    handlers = runner.ask("fault-handlers", *["--halted"] * is_cortex_m)
    addresses = [int(line, 0) for line in handlers.split()]
    if not addresses:
        raise Error('no fault handler found: load the firmware\'s symbols with "file", or connect')
    _breakpoints[:] = [point for point in _breakpoints if point.is_valid()]
    caught = {point.location: point for point in _breakpoints}
    for location in dict.fromkeys(map(_location, addresses)):
        if location in caught:
            caught[location].enabled = True
        else:
            _breakpoints.append(gdb.Breakpoint(location))
    if len(_breakpoints) > _FEW_BREAKPOINTS:
        gdb.write('If the probe runs out of hardware breakpoints, see "help trc catch fault".\n')


def _location(address: int) -> str:
    """The very first instruction, by name where there is one, so that it follows a rebuild."""
    place = symbols.at(address)
    if place and place.name.isidentifier():
        namesake = symbols.named(place.name)
        if namesake and namesake.address == address:
            return f"*{place.name}"
    return f"*{address:#x}"


def _explain_stop(event: gdb.StopEvent, is_new_fault: bool) -> str | None:
    is_ours = any(point in _breakpoints for point in getattr(event, "breakpoints", ()))
    # With the breakpoints disabled, a probe's vector catch can make the stop instead.
    if not is_ours and not (is_new_fault and any(point.is_valid() for point in _breakpoints)):
        return None
    with _warnings.instead_of_failure(), runner.at_a_stop():
        runner.run("fault")
    return _HOOKS.get(gdb.newest_frame().name(), "fault")


stops.explainers.append(_explain_stop)
