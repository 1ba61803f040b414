"""Time on the board: SysTick, the cycle counter and PC sampling."""

from .exceptions import Exceptions
from .registers import CORE_HZ, CYCCNTENA, PCSAMPLENA, SYSTICK, WORD, Reg
from .trace_unit import TraceUnit

SYSTICK_ENABLE, SYSTICK_INTERRUPT = 1, 2
LONGEST_SLEEP = CORE_HZ // 200


class Timers:
    def __init__(self, regs: dict[int, int], exceptions: Exceptions, trace: TraceUnit) -> None:
        self.cycles = 0
        self._regs = regs
        self._exceptions = exceptions
        self._trace = trace
        self._since_sample = 0

    def advance(self, elapsed: int, pc: int | None) -> None:
        """Let time pass. `pc` is None while the core sleeps."""
        regs = self._regs
        self.cycles += elapsed
        if regs[Reg.SYST_CSR] & SYSTICK_ENABLE:
            regs[Reg.SYST_CVR] -= elapsed
            if regs[Reg.SYST_CVR] < 0:
                regs[Reg.SYST_CVR] %= regs[Reg.SYST_RVR] + 1
                if regs[Reg.SYST_CSR] & SYSTICK_INTERRUPT:
                    self._exceptions.pending.add(SYSTICK)
        if regs[Reg.DWT_CTRL] & CYCCNTENA:
            regs[Reg.DWT_CYCCNT] = regs[Reg.DWT_CYCCNT] + elapsed & WORD
            if regs[Reg.DWT_CTRL] & PCSAMPLENA:
                self._sample(elapsed, pc)

    def sleep(self) -> None:
        """Skip towards the next interrupt, so that an idle board costs the host little."""
        if self._exceptions.pending:
            return
        ticking = self._regs[Reg.SYST_CSR] & SYSTICK_ENABLE
        self.advance(min(self._regs[Reg.SYST_CVR] + 1 if ticking else WORD, LONGEST_SLEEP), None)

    def _sample(self, elapsed: int, pc: int | None) -> None:
        control = self._regs[Reg.DWT_CTRL]
        period = (1024 if control & 1 << 9 else 64) * ((control >> 1 & 15) + 1)
        samples, self._since_sample = divmod(self._since_sample + elapsed, period)
        for _ in range(samples):
            if pc is None:
                self._trace.sleep_sample()
            else:
                self._trace.pc_sample(pc)
