"""`trc catch fault` and `trc fault`: breakpoints, and the registers for the library's report."""

from __future__ import annotations

from typing import Iterator

import gdb

from trc.plugin import cortex_m, runner, sections, stops, symbols, target
from trc.session import Error

# FreeRTOS's hooks, and what a call of each means.
_HOOKS = {
    "vApplicationStackOverflowHook": "stack overflow",
    "vApplicationMallocFailedHook": "malloc failed",
}
_TASK_NAMES = ("pxCurrentTCB->pcTaskName", "_tx_thread_current_ptr->tx_thread_name")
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
    handlers = runner.ask("fault-report", "--handlers", *["--halted"] * is_cortex_m)
    addresses = [int(line, 0) for line in handlers.split()]
    addresses += [hook.address for hook in map(symbols.named, _HOOKS) if hook]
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


def explain(argument: str) -> None:
    target.require_halted()
    sections.refresh()
    runner.run("fault-report", *_facts(), *runner.split(argument))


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
        runner.run("fault-report", *_facts())
    return _HOOKS.get(gdb.newest_frame().name(), "fault")


def _facts() -> Iterator[str]:
    frame = gdb.newest_frame()
    facts = _hook_facts(frame) if frame.name() in _HOOKS else _exception_facts()
    facts["task"] = _running_task()
    return (f"--{name}={value}" for name, value in facts.items() if value is not None)


def _hook_facts(frame: gdb.Frame) -> dict[str, object]:
    facts: dict[str, object] = {"hook": _HOOKS[frame.name()]}
    caller = frame.older()
    facts["caller"] = caller.pc() if caller else None
    # Only at the hook's first instruction is its second parameter sure to be in its register.
    hook = symbols.named(frame.name())
    if facts["hook"] == "stack overflow" and hook and hook.address == frame.pc():
        facts["culprit"] = cortex_m.register("r1", "a1")
    return facts


def _exception_facts() -> dict[str, object]:
    exception = cortex_m.active_exception()
    if exception is None:
        raise Error("the target is not a Cortex-M, or its stub does not show xPSR")
    exc_return, main_stack = cortex_m.handler_entry() or (None, None)
    return {
        "exception": exception,
        "exc-return": exc_return,
        "msp": main_stack,
        "psp": cortex_m.process_stack() if exception else None,
    }


def _running_task() -> int | None:
    """The address of its name, by the kernel's own word. It takes debug info."""
    for expression in _TASK_NAMES:
        try:
            return symbols.address_of(gdb.parse_and_eval(expression))
        except gdb.error:
            continue
    return None


stops.explainers.append(_explain_stop)
