"""The registers of a Cortex-M that tell of an exception, as GDB's various stubs offer them."""

from __future__ import annotations

import gdb

from trc.plugin import symbols, target

_FAULTS = range(3, 8)  # HardFault, MemManage, BusFault, UsageFault and SecureFault
_EXCEPTION_NUMBER = 0x1FF
_EXC_RETURN_PREFIX = 0xFF
_MAX_HANDLER_DEPTH = 64
_OTHER_SPELLINGS = {"xpsr": ("xPSR",), "r1": ("a1",)}
_MRS_R0_PSP = bytes.fromhex("eff30980")


def register(*names: str) -> int | None:
    """The first of these registers that the target has."""
    for name in names:
        try:
            return int(gdb.newest_frame().read_register(name)) & 0xFFFFFFFF
        except (ValueError, gdb.error):
            continue
    return None


def for_library(name: str) -> int | None:
    """A register by the name that trc/host.h gives it."""
    if name == "psp":
        return process_stack()
    if name in ("entry_lr", "entry_sp"):
        entry = handler_entry()
        return entry[name == "entry_sp"] if entry else None
    if name == "caller_pc":
        caller = gdb.newest_frame().older()
        return int(caller.pc()) if caller else None
    return register(name, *_OTHER_SPELLINGS.get(name, ()))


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


def handler_entry() -> tuple[int, int] | None:
    """The link register and stack pointer as they were when the running handler was entered."""
    frame = gdb.newest_frame()
    try:
        for _ in range(_MAX_HANDLER_DEPTH):
            frame = frame.older()
            if frame is None:
                break
            if frame.pc() >> 24 == _EXC_RETURN_PREFIX:
                return frame.pc(), int(frame.read_register("sp"))
    except gdb.error:
        pass
    return None


def process_stack() -> int | None:
    stack = register("psp")
    return stack if stack is not None or not _is_qemu() else _process_stack_of_qemu()


def _is_qemu() -> bool:
    connection = getattr(gdb.selected_inferior(), "connection", None)
    return hasattr(connection, "send_packet") and _send("qqemu.sstepbits").startswith("ENABLE")


def _send(packet: str) -> str:
    return str((gdb.selected_inferior().connection.send_packet(packet) or b"").decode())


def _process_stack_of_qemu() -> int | None:
    """QEMU before 8.0 hides the PSP. The emulated core reads it, and is then put back as it was.

    This goes below GDB, in packets, so that it makes no stop and leaves GDB's caches true.
    """
    r0, pc = _send("p0"), _send("pf")
    address = int.from_bytes(bytes.fromhex(pc), "little")
    code = target.read(address, len(_MRS_R0_PSP))
    if code is None or _send(f"M{address:x},4:{_MRS_R0_PSP.hex()}") != "OK":
        return None
    try:
        _send("s")
        return int.from_bytes(bytes.fromhex(_send("p0")), "little")
    finally:
        for packet in (f"M{address:x},4:{code.hex()}", f"P0={r0}", f"Pf={pc}"):
            _send(packet)
