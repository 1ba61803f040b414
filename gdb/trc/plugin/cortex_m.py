"""The registers of a Cortex-M that tell of an exception, as GDB's various stubs offer them."""

from __future__ import annotations

import contextlib

import gdb

from trc.plugin import symbols, target

_FAULTS = range(3, 8)  # HardFault, MemManage, BusFault, UsageFault and SecureFault
_EXCEPTION_NUMBER = 0x1FF
_EXC_RETURN_PREFIX = 0xFF
_FP_CTRL = 0xE000_2000
_OTHER_SPELLINGS = {"xpsr": ("xPSR",), "r1": ("a1",)}


def register(*names: str) -> int | None:
    """The first of these registers that the target has."""
    for name in names:
        try:
            return int(gdb.newest_frame().read_register(name)) & 0xFFFFFFFF
        except (ValueError, gdb.error):
            continue
    return None


def _in_selected_frame(*names: str) -> int | None:
    for name in names:
        with contextlib.suppress(gdb.error):
            # `$name` is a variable where the target has no such register.
            if gdb.convenience_variable(name) is None:
                return int(gdb.parse_and_eval(f"${name}")) & 0xFFFFFFFF
    return None


def is_present() -> bool:
    """By the register's type, since an outer frame may not know its value."""
    with contextlib.suppress(gdb.error):
        types = (gdb.parse_and_eval(name).type for name in ("$xpsr", "$xPSR"))
        return any(found.code != gdb.TYPE_CODE_VOID for found in types)
    return False


def for_library(name: str, is_newest_selected: bool) -> int | None:
    """A register by the name that trc/host.h gives it."""
    read = _in_selected_frame if is_newest_selected else register
    return read(name, *_OTHER_SPELLINGS.get(name, ()))


def active_exception() -> int | None:
    """0 in thread mode, and None on any other processor."""
    status = register("xpsr", "xPSR")
    return None if status is None else status & _EXCEPTION_NUMBER


def is_in_fault() -> bool:
    return active_exception() in _FAULTS


def is_at_handler_start() -> bool:
    pc = register("pc") or 0
    place = symbols.at(pc)
    return bool(place and place.address == pc) and (register("lr") or 0) >> 24 == _EXC_RETURN_PREFIX


def hardware_breakpoints() -> int:
    """How many the core has; 0 for an emulator, which needs none."""
    control = int.from_bytes(target.read(_FP_CTRL, 4) or b"", "little")
    return (control >> 4 & 0xF) | (control >> 8 & 0x70)
