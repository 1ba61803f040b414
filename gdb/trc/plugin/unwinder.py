"""GDB's unwinder, for registers that are not the processor's. Nothing is written to the target.

While it is armed, a Python unwinder claims the innermost frame, and offers the given registers as
its caller's. GDB unwinds that frame by its own means. The frame after it is claimed too, only to
read its registers.
"""

from __future__ import annotations

import contextlib
import itertools
from typing import Iterator

import gdb
import gdb.unwinder

from trc.plugin import symbols

_LR, _SP = 14, 13
_NAMES = (*(f"r{number}" for number in range(13)), "sp", "lr")
_OF_A_CALLER = (*range(4, 12), _SP, _LR)
_OTHER_STACK_POINTERS = ("msp", "psp", "msp_s", "psp_s", "msp_ns", "psp_ns")
_THUMB_STATE = 1 << 24
# GDB reads each line of its stack cache in one packet, and code from the program's file.
SETTINGS = {
    "dcache line-size": "512",
    "stack-cache": "on",
    "trust-readonly-sections": "on",
    "backtrace past-main": "on",
    "backtrace past-entry": "on",
    "backtrace limit": "unlimited",
}
_MOST_FRAMES = 128  # inlined ones, and those that GDB infers for tail calls


class _FrameId:
    def __init__(self, sp: int) -> None:
        self.sp = self.pc = gdb.Value(sp).cast(gdb.Value(0).type.pointer())


class _Unwinder(gdb.unwinder.Unwinder):  # type: ignore[misc]  # GDB has no stubs
    def __init__(self) -> None:
        super().__init__("trc")
        self.enabled = False
        self.offered: dict[str, int] = {}
        self.frames_seen = 0
        self.caller: dict[int, int] | None = None

    def __call__(self, pending: gdb.PendingFrame) -> gdb.UnwindInfo | None:
        self.frames_seen += 1
        if self.frames_seen == 1:
            return self._offer(pending)
        if self.frames_seen == 2:
            return None
        if self.caller is None:
            self.caller = dict(_read_registers(pending))
        return pending.create_unwind_info(_FrameId(0xFFFFFFF0 + self.frames_seen % 8))

    def _offer(self, pending: gdb.PendingFrame) -> gdb.UnwindInfo:
        word = pending.read_register("pc").type
        info = pending.create_unwind_info(_FrameId(4))
        for name, value in self.offered.items():
            with contextlib.suppress(ValueError):  # the target has no such register
                info.add_saved_register(name, gdb.Value(value).cast(word))
        return info


def _read_registers(pending: gdb.PendingFrame) -> Iterator[tuple[int, int]]:
    for number in _OF_A_CALLER:
        with contextlib.suppress(gdb.error, ValueError):
            yield number, int(pending.read_register(_NAMES[number])) & 0xFFFFFFFF


_unwinder = _Unwinder()
gdb.unwinder.register_unwinder(None, _unwinder, replace=True)


@contextlib.contextmanager
def _offering(address: int, registers: dict[int, int]) -> Iterator[None]:
    _unwinder.offered = {
        **dict.fromkeys(_OTHER_STACK_POINTERS, registers[_SP]),
        **dict.fromkeys(("xpsr", "xPSR"), _THUMB_STATE),
        **{_NAMES[number]: value for number, value in registers.items()},
        "pc": (address + 2) & ~1,  # GDB looks up the address before a caller's pc
    }
    _unwinder.frames_seen, _unwinder.caller, _unwinder.enabled = 0, None, True
    try:
        gdb.invalidate_cached_frames()
        yield
    finally:
        _unwinder.enabled = False
        gdb.invalidate_cached_frames()


def _frames() -> Iterator[gdb.Frame]:
    frame = gdb.newest_frame()
    for _ in range(_MOST_FRAMES):
        yield frame
        frame = frame.older()
        if frame is None:
            return


def caller_of(address: int, registers: dict[int, int]) -> dict[int, int] | None:
    """The registers of the caller, by their DWARF numbers, with the return address for lr."""
    with _offering(address, registers), contextlib.suppress(gdb.error):
        for _ in _frames():
            if _unwinder.caller is not None:
                break
    return _unwinder.caller


def argument(address: int, registers: dict[int, int], index: int) -> int | None:
    with _offering(address, registers), contextlib.suppress(gdb.error, RuntimeError, IndexError):
        real = (frame for frame in _frames() if frame.type() != gdb.INLINE_FRAME)
        frame = next(itertools.islice(real, 1, None), None)
        if frame:
            block = symbols.function_blocks(address)[-1]
            parameter = [symbol for symbol in block if symbol.is_argument][index]
            return symbols.address_of(parameter.value(frame))
    return None
