"""Taking and returning from exceptions, which Unicorn leaves to its user."""

import struct

import unicorn
from unicorn import arm_const as arm

from .registers import (
    BASEPRI,
    CONTROL,
    ENTERED,
    EXC_RETURN_BASE,
    EXITED,
    FAULTMASK,
    IRQ0,
    LR,
    PC,
    PRIMASK,
    RESUMED,
    SP,
    SPSEL,
    STACKED_REGISTERS,
    XPSR,
    XPSR_EXCEPTION,
    XPSR_REALIGNED,
    XPSR_THUMB,
    Reg,
)
from .trace_unit import TraceUnit


class Exceptions:
    """Raises unicorn.UcError when a stack frame or a vector lies outside memory."""

    def __init__(self, cpu: unicorn.Uc, regs: dict[int, int], trace: TraceUnit) -> None:
        self.pending: set[int] = set()
        self.active: list[int] = []
        self._cpu = cpu
        self._regs = regs
        self._trace = trace

    def reset(self) -> None:
        self.pending.clear()
        self.active.clear()
        self._set_xpsr(XPSR_THUMB)

    def _priority(self, number: int) -> int:
        address = Reg.SHPR1 + number - 4 if number < IRQ0 else Reg.NVIC_IPR + number - IRQ0
        return self._regs[address & ~3] >> 8 * (address & 3) & 0xFF

    def take_pending(self) -> None:
        if self._cpu.reg_read(PRIMASK) or self._cpu.reg_read(FAULTMASK):
            return
        ceiling = min([self._cpu.reg_read(BASEPRI) or 256, *map(self._priority, self.active)])
        priority, number = min((self._priority(n), n) for n in self.pending)
        if priority < ceiling:
            self.pending.remove(number)
            self.enter(number)

    def enter(self, number: int) -> None:
        cpu = self._cpu
        frame = [cpu.reg_read(register) for register in STACKED_REGISTERS]
        sp, control = cpu.reg_read(SP), cpu.reg_read(CONTROL)
        if sp & 4:
            frame[-1] |= XPSR_REALIGNED
        sp = (sp & ~7) - 32
        cpu.mem_write(sp, struct.pack("<8I", *frame))
        (handler,) = struct.unpack("<I", cpu.mem_read(self._regs[Reg.VTOR] + 4 * number, 4))
        cpu.reg_write(SP, sp)
        cpu.reg_write(
            LR, EXC_RETURN_BASE | (0x1 if self.active else 0xD if control & SPSEL else 0x9)
        )
        cpu.reg_write(CONTROL, control & ~SPSEL)  # only writable while still in thread mode
        self._set_xpsr(XPSR_THUMB | number)
        cpu.reg_write(PC, handler | 1)
        self.active.append(number)
        self._trace.exception(number, ENTERED)

    def leave(self, exc_return: int) -> None:
        cpu = self._cpu
        self._trace.exception(self.active.pop(), EXITED)
        if exc_return & 4:
            self._set_xpsr(XPSR_THUMB)
            cpu.reg_write(CONTROL, cpu.reg_read(CONTROL) | SPSEL)
        sp = cpu.reg_read(SP)
        *values, pc, xpsr = struct.unpack("<8I", cpu.mem_read(sp, 32))
        for register, value in zip(STACKED_REGISTERS, values, strict=False):
            cpu.reg_write(register, value)
        cpu.reg_write(SP, sp + (36 if xpsr & XPSR_REALIGNED else 32))
        self._set_xpsr(xpsr & ~XPSR_REALIGNED)
        cpu.reg_write(PC, pc | 1)
        self._trace.exception(xpsr & XPSR_EXCEPTION, RESUMED)

    def _set_xpsr(self, value: int) -> None:
        self._cpu.reg_write(XPSR, value)
        self._cpu.reg_write(arm.UC_ARM_REG_IPSR, value & XPSR_EXCEPTION)
