"""Halting debug: the halt state, access to core registers, and hardware breakpoints."""

from collections.abc import Callable

import unicorn

from .registers import (
    BREAKPOINTS,
    C_HALT,
    DEBUG_REGISTERS,
    MEMORY_SIZE,
    PC,
    S_HALT,
    S_LOCKUP,
    S_REGRDY,
    SPECIAL_REGISTERS,
    SPECIAL_SELECTOR,
    Reg,
)


class DebugUnit:
    def __init__(
        self, cpu: unicorn.Uc, regs: dict[int, int], on_breakpoint: Callable[[], None]
    ) -> None:
        self.halted = self.locked_up = False
        self.sticky_status = 0
        self._cpu = cpu
        self._regs = regs
        self._on_breakpoint = on_breakpoint
        self._breakpoint_hooks: dict[int, int] = {}

    def halt(self, reason: int) -> None:
        self.halted, self.locked_up = True, False
        self._regs[Reg.DHCSR] |= C_HALT
        self._regs[Reg.DFSR] |= reason

    def read_status(self) -> int:
        sticky, self.sticky_status = self.sticky_status, 0
        state = S_REGRDY | S_HALT * self.halted | S_LOCKUP * self.locked_up
        return self._regs[Reg.DHCSR] | sticky | state

    def transfer_core_register(self, selector: int, to_core: bool) -> None:
        cpu, value = self._cpu, self._regs[Reg.DCRDR]
        if selector == SPECIAL_SELECTOR and to_core:
            for register, byte in zip(SPECIAL_REGISTERS, value.to_bytes(4, "little"), strict=True):
                cpu.reg_write(register, byte)
        elif selector == SPECIAL_SELECTOR:
            self._regs[Reg.DCRDR] = int.from_bytes(
                bytes(map(cpu.reg_read, SPECIAL_REGISTERS)), "little"
            )
        elif selector >= len(DEBUG_REGISTERS):
            self._regs[Reg.DCRDR] = 0
        elif to_core:
            register = DEBUG_REGISTERS[selector]
            cpu.reg_write(register, value | 1 if register == PC else value)
        else:
            self._regs[Reg.DCRDR] = cpu.reg_read(DEBUG_REGISTERS[selector])

    def update_breakpoints(self) -> None:
        comparators = [self._regs[Reg.FP_COMP0 + 4 * n] for n in range(BREAKPOINTS)]
        wanted = {
            (comparator & 0x1FFF_FFFC) + offset
            for comparator in comparators
            for offset, halfword in ((0, 1 << 30), (2, 1 << 31))
            if self._regs[Reg.FP_CTRL] & comparator & 1 and comparator & halfword
        }
        for address in wanted ^ self._breakpoint_hooks.keys():
            if address in wanted:
                self._breakpoint_hooks[address] = self._cpu.hook_add(
                    unicorn.UC_HOOK_CODE, lambda *_: self._on_breakpoint(), None, address, address
                )
            else:
                self._cpu.hook_del(self._breakpoint_hooks.pop(address))
            if address < MEMORY_SIZE:
                self._cpu.ctl_remove_cache(address, address + 2)
