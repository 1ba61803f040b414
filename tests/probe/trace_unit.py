"""The ITM and DWT as a source of packets."""

import struct
from collections.abc import Callable

from .registers import EXCTRCENA, ITMENA, TRCENA, TSENA, TXENA, Reg


class TraceUnit:
    """Encodes ITM and DWT packets and hands them to whatever is on the SWO pin."""

    def __init__(self, regs: dict[int, int], now: Callable[[], int]) -> None:
        self.pin: Callable[[bytes], None] = lambda packet: None
        self._regs = regs
        self._now = now
        self._last_timestamp = 0

    def stimulus(self, port: int, size: int, value: int) -> None:
        if self._regs[Reg.ITM_TER] >> port & 1:
            self._send(port << 3, value.to_bytes(size, "little"))

    def exception(self, number: int, event: int) -> None:
        if self._regs[Reg.DWT_CTRL] & EXCTRCENA:
            self._hardware(1, struct.pack("<H", event << 12 | number))

    def pc_sample(self, pc: int) -> None:
        self._hardware(2, struct.pack("<I", pc))

    def sleep_sample(self) -> None:
        self._hardware(2, b"\0")

    def lose_setup(self) -> None:
        """Forget what the debugger set up, as chips do whose reset reaches the trace logic."""
        for register in (Reg.ITM_TER, Reg.ITM_TCR, Reg.DWT_CTRL, Reg.TPIU_ACPR, Reg.TPIU_SPPR):
            self._regs[register] = 0

    def _hardware(self, source: int, payload: bytes) -> None:
        if self._regs[Reg.ITM_TCR] & TXENA:
            self._send(source << 3 | 4, payload)

    def _send(self, header: int, payload: bytes) -> None:
        control = self._regs[Reg.ITM_TCR]
        if not (control & ITMENA and self._regs[Reg.DEMCR] & TRCENA):
            return
        packet = bytes([header | min(len(payload), 3)]) + payload
        if control & TSENA:
            packet += self._timestamp()
        if self._regs[Reg.TPIU_SPPR] == 2:  # UART encoding
            self.pin(packet)

    def _timestamp(self) -> bytes:
        now = self._now()
        delta, self._last_timestamp = min(now - self._last_timestamp, 2**28 - 1), now
        if delta < 7:
            return bytes([delta << 4]) if delta else b""
        packet = [0xC0]
        while delta > 0x7F:
            packet.append(delta & 0x7F | 0x80)
            delta >>= 7
        return bytes([*packet, delta])
