"""The board: a Cortex-M3, its memory, and the system registers that Unicorn leaves out."""

import struct
import sys
from collections import defaultdict
from collections.abc import Sequence

import unicorn
from unicorn import arm_const as arm

from . import registers as r
from .debug_unit import DebugUnit
from .devices import Device
from .exceptions import Exceptions
from .registers import PC, Reg
from .timers import Timers
from .trace_unit import TraceUnit

SLICE = 500  # instructions run between two looks at timers and interrupts
TRAP_SVC, TRAP_BKPT = 2, 7  # Unicorn's interrupt hook numbers
WFI = b"\x30\xbf"
SPINNING_IMAGE = struct.pack("<IIH", r.RAM_BASE + r.MEMORY_SIZE, r.CODE_BASE + 9, 0xE7FE)  # b .


class BusError(Exception):
    """The debugger touched an address where the board has nothing."""


def is_memory(address: int, length: int) -> bool:
    bases = (r.CODE_BASE, r.RAM_BASE)
    return any(base <= address < address + length <= base + r.MEMORY_SIZE for base in bases)


class Board:
    def __init__(self, image: bytes, devices: Sequence[Device], reset_clears_trace: bool) -> None:
        self._devices = devices
        self._reset_clears_trace = reset_clears_trace
        self._reset_requested = self._interrupted = False
        self._slice_length = self._slice_progress = 0
        self._trap: int | None = None

        cpu = self._cpu = unicorn.Uc(unicorn.UC_ARCH_ARM, unicorn.UC_MODE_THUMB)
        cpu.ctl_set_cpu_model(arm.UC_CPU_ARM_CORTEX_M3)
        cpu.mem_map(r.CODE_BASE, r.MEMORY_SIZE)
        cpu.mem_map(r.RAM_BASE, r.MEMORY_SIZE)
        cpu.mmio_map(r.PPB_BASE, r.PPB_SIZE, self._on_ppb_read, None, self._on_ppb_write, None)
        cpu.hook_add(unicorn.UC_HOOK_INTR, lambda cpu, number, _: self._stop_at_trap(number))

        self._regs: dict[int, int] = defaultdict(int)
        self.trace = TraceUnit(self._regs, lambda: self.cycles + self._slice_progress)
        self._exceptions = Exceptions(cpu, self._regs, self.trace)
        self._timers = Timers(self._regs, self._exceptions, self.trace)
        self._debug = DebugUnit(cpu, self._regs, lambda: self._stop_at_trap(TRAP_BKPT))
        self.write(r.CODE_BASE, image or SPINNING_IMAGE)
        self.reset()

    @property
    def cycles(self) -> int:
        return self._timers.cycles

    @property
    def running(self) -> bool:
        return not (self._debug.halted or self._debug.locked_up)

    def read(self, address: int, length: int, width: int = 4) -> bytes:
        """Read as the debugger does."""
        if is_memory(address, length):
            return bytes(self._cpu.mem_read(address, length))
        addresses = range(address, address + length, width)
        return b"".join(self._read_bus(at, width).to_bytes(width, "little") for at in addresses)

    def write(self, address: int, data: bytes, width: int = 4) -> None:
        """Write as the debugger does."""
        if is_memory(address, len(data)):
            self._cpu.mem_write(address, data)
            self._cpu.ctl_remove_cache(address, address + len(data))  # it may be code
            return
        for start in range(0, len(data), width):
            self._write_bus(
                address + start, width, int.from_bytes(data[start : start + width], "little")
            )
        if self._reset_requested:
            self.reset()

    def halt(self) -> None:
        self._control_debug(r.C_DEBUGEN | r.C_HALT)

    def reset(self) -> None:
        """Reset the core. Memory and the debug registers are kept."""
        for address in [a for a in self._regs if Reg.SYST_CSR <= a < Reg.DFSR]:
            del self._regs[address]
        if self._reset_clears_trace:
            self.trace.lose_setup()
        self._exceptions.reset()
        self._debug.halted = self._debug.locked_up = self._reset_requested = False
        self._debug.sticky_status |= r.S_RESET_ST
        for register in r.SPECIAL_REGISTERS:
            self._cpu.reg_write(register, 0)
        stack, entry = struct.unpack("<II", self.read(r.CODE_BASE, 8))
        self._cpu.reg_write(r.SP, stack)
        self._cpu.reg_write(PC, entry | 1)
        if self._regs[Reg.DEMCR] & r.VC_CORERESET:
            self._debug.halt(r.DFSR_VCATCH)

    def run_slice(self) -> None:
        count = SLICE
        if self._exceptions.pending and not self._regs[Reg.DHCSR] & r.C_MASKINTS:
            try:
                self._exceptions.take_pending()
            except unicorn.UcError:
                self._lock_up()
                return
            if self._exceptions.pending:
                count = 1  # creep while an exception is masked, to take it the moment it is not
        self._execute(count)
        if self._interrupted and self.running:
            # Stopping Unicorn from a store may leave the PC on that store. Finish it now,
            # or it would pend its exception again when the handler returns.
            self._execute(1)

    def _execute(self, count: int) -> None:
        self._slice_length, self._trap, self._interrupted = count, None, False
        start, faulted = self._cpu.reg_read(PC), False
        try:
            self._cpu.emu_start(start | 1, r.WORD, count=count)
        except unicorn.UcError:
            faulted = True
        pc = self._cpu.reg_read(PC)
        self._slice_progress = 0
        self._timers.advance(count, pc if pc < r.EXC_RETURN_BASE else start)
        self._debug.sticky_status |= r.S_RETIRE_ST
        try:
            self._finish_slice(pc, faulted)
        except unicorn.UcError:
            self._lock_up()

    def _finish_slice(self, pc: int, faulted: bool) -> None:
        if self._reset_requested:
            self.reset()
        elif pc >= r.EXC_RETURN_BASE and self._exceptions.active:
            self._exceptions.leave(pc)
        elif self._trap == TRAP_SVC:
            self._exceptions.enter(r.SVCALL)
        elif self._trap == TRAP_BKPT and self._regs[Reg.DHCSR] & r.C_DEBUGEN:
            self._debug.halt(r.DFSR_BKPT)
        elif faulted or self._trap is not None:
            self._lock_up()
        elif self._cpu.mem_read(pc - len(WFI), len(WFI)) == WFI:
            self._timers.sleep()

    def _stop_at_trap(self, number: int) -> None:
        self._trap = number
        self._cpu.emu_stop()

    def _lock_up(self) -> None:
        print(f"core locked up near {self._cpu.reg_read(PC):#010x}", file=sys.stderr)
        self._debug.locked_up = True

    def _pend(self, numbers: set[int]) -> None:
        self._exceptions.pending |= numbers
        if numbers:
            self._end_slice()

    def _end_slice(self) -> None:
        if self._slice_length > 1:
            self._interrupted = True
            self._cpu.emu_stop()

    def _on_ppb_read(self, cpu: unicorn.Uc, offset: int, width: int, _: None) -> int:
        self._slice_progress = min(self._slice_progress + 4, self._slice_length)
        return self._read_bus(r.PPB_BASE + offset, width)

    def _on_ppb_write(self, cpu: unicorn.Uc, offset: int, width: int, value: int, _: None) -> None:
        self._write_bus(r.PPB_BASE + offset, width, value & (1 << 8 * width) - 1)

    def _device_at(self, address: int) -> Device | None:
        """The plugged-in device at an address, or None for the core's own registers."""
        for device in self._devices:
            if device.base <= address < device.base + device.size:
                return device
        if not r.PPB_BASE <= address < r.PPB_BASE + r.PPB_SIZE:
            raise BusError(hex(address))
        return None

    def _read_bus(self, address: int, width: int) -> int:
        word = address & ~3
        device = self._device_at(word)
        value = device.read(word - device.base) if device else self._read_register(word)
        return value >> 8 * (address & 3) & (1 << 8 * width) - 1

    def _write_bus(self, address: int, width: int, value: int) -> None:
        word, shift = address & ~3, 8 * (address & 3)
        if device := self._device_at(word):
            device.write(word - device.base, value << shift)
        elif address < r.STIMULUS_END:
            self.trace.stimulus((address - Reg.ITM_STIM0) // 4, width, value)
        else:
            kept = self._regs[word] & ~((1 << 8 * width) - 1 << shift)
            self._write_register(word, kept | value << shift)

    def _read_register(self, address: int) -> int:
        if address < r.STIMULUS_END:
            return 1  # the FIFO is always ready
        stored = self._regs[address]
        match address:
            case Reg.DHCSR:
                return self._debug.read_status()
            case Reg.DWT_CYCCNT if self._regs[Reg.DWT_CTRL] & r.CYCCNTENA:
                return stored + self._slice_progress & r.WORD
            case Reg.DWT_CTRL:
                return stored & 0x00FF_FFFF  # no comparators
            case Reg.DWT_PCSR:
                return int(self._cpu.reg_read(PC)) if self.running else r.WORD
            case Reg.FP_CTRL:
                return stored & 1 | r.BREAKPOINTS << 4
            case Reg.ICSR:
                active, pending = self._exceptions.active, self._exceptions.pending
                return (
                    (active[-1] if active else 0)
                    | r.PENDSVSET * (r.PENDSV in pending)
                    | r.PENDSTSET * (r.SYSTICK in pending)
                )
        return r.CONSTANTS.get(address, stored)

    def _write_register(self, address: int, value: int) -> None:
        match address:
            case Reg.DHCSR:
                if value >> 16 == 0xA05F:
                    self._control_debug(value & 0xF)
            case Reg.DCRSR:
                self._debug.transfer_core_register(value & 0x7F, to_core=bool(value >> 16 & 1))
            case Reg.DFSR:
                self._regs[address] &= ~value
            case Reg.AIRCR:
                if value >> 16 == 0x05FA and value & 0b101:  # SYSRESETREQ or VECTRESET
                    self._reset_requested = True
                    self._end_slice()
            case Reg.ICSR:
                self._pend(
                    {
                        n
                        for n, bit in ((r.PENDSV, r.PENDSVSET), (r.SYSTICK, r.PENDSTSET))
                        if value & bit
                    }
                )
            case Reg.NVIC_ISER:
                self._regs[address] |= value
            case Reg.NVIC_ICER:
                self._regs[Reg.NVIC_ISER] &= ~value
            case Reg.NVIC_ISPR:
                self._pend(
                    {r.IRQ0 + n for n in range(32) if (value & self._regs[Reg.NVIC_ISER]) >> n & 1}
                )
            case Reg.SYST_CVR:
                self._regs[address] = self._regs[Reg.SYST_RVR]
            case _:
                self._regs[address] = value
                if Reg.FP_CTRL <= address < Reg.FP_COMP0 + 4 * r.BREAKPOINTS:
                    self._debug.update_breakpoints()

    def _control_debug(self, control: int) -> None:
        self._regs[Reg.DHCSR] = control
        if control & r.C_DEBUGEN and control & r.C_HALT:
            if not self._debug.halted:
                self._debug.halt(r.DFSR_HALTED)
        elif self._debug.halted:
            self._debug.halted = False
            if control & r.C_DEBUGEN and control & r.C_STEP:
                self._execute(1)
                if not self._debug.halted:
                    self._debug.halt(r.DFSR_HALTED)
