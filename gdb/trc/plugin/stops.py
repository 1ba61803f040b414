"""What happens when the target stops: a fault is explained first, and then the stop is saved.

No GDB command may run from here. GDB follows each with the pending breakpoint `commands`, which
may well resume the target.
"""

from __future__ import annotations

import contextlib
import signal
from typing import Callable, Iterator

import gdb

from trc.plugin import cortex_m
from trc.plugin.commands import one_line

# Each is told whether a fault has just begun. It may explain the stop, and then returns its reason.
explainers: list[Callable[[gdb.StopEvent, bool], str | None]] = []
# Each is given the reason, and whether the stop's events have been shown already.
savers: list[Callable[[str, bool], None]] = []
# Set while the halt that is coming is trc's own, between two looks.
is_own_halt = False

_WATCHPOINTS = (
    gdb.BP_WATCHPOINT,
    gdb.BP_HARDWARE_WATCHPOINT,
    gdb.BP_READ_WATCHPOINT,
    gdb.BP_ACCESS_WATCHPOINT,
)
_TRAP_INSTRUCTIONS = ("bkpt", "ebreak", "c.ebreak", "break", "brk")

_was_in_fault = False


class Warnings:
    """Failures that must not disturb a stop. Each is told once, until the work succeeds again."""

    def __init__(self, lead: str) -> None:
        self._lead = lead
        self._told: set[str] = set()

    @contextlib.contextmanager
    def instead_of_failure(self) -> Iterator[None]:
        try:
            yield
        except Exception as failure:
            cause = one_line(failure)
            if cause not in self._told:
                self._told.add(cause)
                gdb.flush()
                gdb.write(f"trc: warning: {self._lead}: {cause}\n", gdb.STDERR)
        else:
            self._told.clear()


def is_step(event: gdb.StopEvent) -> bool:
    return not isinstance(event, (gdb.BreakpointEvent, gdb.SignalEvent))


def is_interrupt(event: gdb.StopEvent) -> bool:
    """Servers tell of a halt that GDB asked for by SIGINT, and some by SIGTRAP or no signal."""
    return isinstance(event, gdb.SignalEvent) and event.stop_signal in ("SIGINT", "SIGTRAP", "0")


def _is_new_fault() -> bool:
    global _was_in_fault
    was_in_fault, _was_in_fault = _was_in_fault, cortex_m.is_in_fault()
    return _was_in_fault and (not was_in_fault or cortex_m.is_at_handler_start())


def _reason(event: gdb.StopEvent, is_new_fault: bool) -> str | None:
    """Why the target stopped, or None after a step or the like."""
    if isinstance(event, gdb.BreakpointEvent):
        return _breakpoint_name(event.breakpoints)
    if isinstance(event, gdb.SignalEvent):
        return "interrupt" if event.stop_signal == signal.SIGINT.name else str(event.stop_signal)
    # GDB reports a probe's vector catch, and a trap in the code, just as it does a step.
    if is_new_fault:
        return "fault"
    return "trap instruction" if _is_at_trap() else None


def _breakpoint_name(breakpoints: list[gdb.Breakpoint]) -> str:
    for point in breakpoints:
        if point.is_valid() and point.visible:
            return f"{'watchpoint' if point.type in _WATCHPOINTS else 'breakpoint'} {point.number}"
    return "breakpoint"


def _is_at_trap() -> bool:
    try:
        frame = gdb.newest_frame()
        (instruction,) = frame.architecture().disassemble(frame.pc())
    except gdb.error:
        return False
    return instruction["asm"].split()[0] in _TRAP_INSTRUCTIONS


def _on_stop(event: gdb.StopEvent) -> None:
    if not (explainers or savers) or (is_own_halt and is_interrupt(event)):
        return
    try:
        is_new_fault = _is_new_fault()
        explained = next(filter(None, (ask(event, is_new_fault) for ask in explainers)), None)
        reason = explained or _reason(event, is_new_fault)
        if reason:
            for save in savers:
                save(reason, bool(explained))
    except gdb.error:
        pass  # the target is gone, and GDB says so
    except KeyboardInterrupt:
        gdb.write("Quit\n", gdb.STDERR)


gdb.events.stop.connect(_on_stop)
