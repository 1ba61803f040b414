"""`trc catch fault`: breakpoints on the fault handlers, and the report when one is hit."""

from __future__ import annotations

import gdb

from trc.plugin import cortex_m, runner, sections, stops, symbols, target
from trc.session import Error

_FEW_BREAKPOINTS = 4  # a Cortex-M3 or M4 has six in all

_breakpoints: list[gdb.Breakpoint] = []
_reasons: dict[str, str] = {}  # for a stop at each location
_warnings = stops.Warnings("the fault report is incomplete")


def ask_what(_argument: str) -> None:
    raise Error("usage: trc catch fault")


def catch(argument: str) -> None:
    if argument:
        ask_what(argument)
    sections.refresh()
    can_ask = target.is_connected() and not target.is_running()
    is_cortex_m = can_ask and cortex_m.active_exception() is not None
    wanted = _find_locations(is_cortex_m)
    if not wanted:
        raise Error('no fault handler found: load the firmware\'s symbols with "file", or connect')
    _reasons.update(wanted)
    _breakpoints[:] = [point for point in _breakpoints if point.is_valid()]
    caught = {point.location: point for point in _breakpoints}
    room = (cortex_m.hardware_breakpoints() if is_cortex_m else 0) or len(wanted)
    for index, location in enumerate(wanted):
        if location not in caught:
            caught[location] = gdb.Breakpoint(location)
            _breakpoints.append(caught[location])
        caught[location].enabled = index < room
    if len(wanted) > room:
        names = ", ".join(location.lstrip("*") for location in list(wanted)[room:])
        gdb.write(f"The core has {room} hardware breakpoints, so these are disabled: {names}.\n")
    if len(_breakpoints) > _FEW_BREAKPOINTS:
        gdb.write('If the probe runs out of hardware breakpoints, see "help trc catch fault".\n')


def _find_locations(can_ask_target: bool) -> dict[str, str]:
    """Each with the reason for a stop there, the most needed first."""
    wanted: dict[str, str] = {}
    for line in runner.ask("fault-handlers", *["--halted"] * can_ask_target).splitlines():
        place, _, reason = line.partition(" ")
        if place.startswith("0x"):
            wanted.setdefault(_location(int(place, 16)), reason)
        elif _is_inlined_somewhere(place):
            wanted[place] = reason
    return wanted


def _is_inlined_somewhere(function: str) -> bool:
    try:
        places = gdb.decode_line(function)[1] or ()
    except gdb.error:
        return False
    blocks = (block for place in places for block in symbols.function_blocks(place.pc or 0))
    return any(block.function.name == function for block in blocks)


def _location(address: int) -> str:
    """The very first instruction, by name where there is one, so that it follows a rebuild."""
    place = symbols.at(address)
    if place and place.address == address and place.name.isidentifier():
        namesake = symbols.named(place.name)
        if namesake and namesake.address == address:
            return f"*{place.name}"
    return f"*{address:#x}"


def _explain_stop(event: gdb.StopEvent, is_new_fault: bool) -> str | None:
    ours = [point for point in getattr(event, "breakpoints", ()) if point in _breakpoints]
    # With the breakpoints disabled, a probe's vector catch can make the stop instead.
    if not ours and not (is_new_fault and any(point.is_valid() for point in _breakpoints)):
        return None
    with _warnings.instead_of_failure(), runner.at_a_stop():
        runner.run("fault")
    return _reasons[ours[0].location] if ours else "fault"


stops.explainers.append(_explain_stop)
