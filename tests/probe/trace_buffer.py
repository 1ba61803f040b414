"""An ETB, or a TMC built as an ETF, that has captured a file.

    --device trace_buffer etb|etf BASE SIZE FILE [stopped] [bypass] [fifo] [stuck]

Modelled from Arm's manuals (DDI 0314 and DDI 0461), not from a chip. It is locked and capturing,
and the file's last bytes are still on their way, so only a flush brings them in.
"""

import struct
from pathlib import Path

from .board import BusError

DEPTH, STATUS, READ_DATA, READ_POINTER, WRITE_POINTER = 0x004, 0x00C, 0x010, 0x014, 0x018
CONTROL, MODE, FORMATTER_STATUS, FORMATTER_CONTROL = 0x020, 0x028, 0x300, 0x304
LOCK_ACCESS, LOCK_STATUS, DEVICE_ID, DEVICE_TYPE = 0xFB0, 0xFB4, 0xFC8, 0xFCC
PERIPHERAL_ID = 0xFE0
FRAMES, FLUSH, STOP_ON_FLUSH = 1 << 0, 1 << 6, 1 << 12
UNLOCK_KEY = 0xC5ACCE55
ON_THE_WAY = 16  # bytes
NO_DATA = 0xFFFF_FFFF


class TraceBuffer:
    size = 0x1000

    def __init__(
        self, is_tmc: bool, base: int, capacity: int, trace: bytes, quirks: set[str]
    ) -> None:
        self.base = base
        self._is_tmc = is_tmc
        self._unit = 1 if is_tmc else 4  # what the pointers count, in bytes
        self._quirks = quirks
        self._memory = bytearray(b"\xde" * capacity)
        self._read_at = self._write_at = 0
        self._is_full = self._is_stopped = False
        self._is_enabled = self._is_locked = True
        self._formatter = 0 if "bypass" in quirks else FRAMES
        self._store(trace[:-ON_THE_WAY])
        self._on_the_way = trace[-ON_THE_WAY:]
        if "stopped" in quirks:
            self._flush_and_stop()

    def _store(self, trace: bytes) -> None:
        for byte in trace:
            self._memory[self._write_at] = byte
            self._write_at = (self._write_at + 1) % len(self._memory)
            self._is_full |= self._write_at == 0
        if self._is_tmc and self._is_full:
            self._read_at = self._write_at

    def _flush_and_stop(self) -> None:
        self._store(self._on_the_way)
        self._on_the_way = b""
        if not self._formatter & FRAMES:
            self._store(b"\x01" + bytes(-(self._write_at + 1) % 4 + 4))
        self._is_stopped = True

    def _read_data(self) -> int:
        if not self._is_stopped:
            return NO_DATA
        word: int = struct.unpack_from("<I", self._memory, self._read_at)[0]
        self._read_at = (self._read_at + 4) % len(self._memory)
        return word

    def read(self, offset: int) -> int:
        if offset == READ_DATA:
            return self._read_data()
        part = 0x961 if self._is_tmc else 0x907
        return {
            DEPTH: len(self._memory) // 4,
            STATUS: self._is_full | self._is_stopped * (0b1100 if self._is_tmc else 0b1000),
            READ_POINTER: self._read_at // self._unit,
            WRITE_POINTER: self._write_at // self._unit,
            CONTROL: int(self._is_enabled),
            MODE: 2 if "fifo" in self._quirks else 0,
            FORMATTER_STATUS: self._is_stopped << 1,
            FORMATTER_CONTROL: self._formatter,
            LOCK_STATUS: 1 | self._is_locked << 1,
            DEVICE_ID: 0x280 if self._is_tmc else 0,
            DEVICE_TYPE: 0x32 if self._is_tmc else 0x21,
            PERIPHERAL_ID: part & 0xFF,
            PERIPHERAL_ID + 4: 0xB0 | part >> 8,
            PERIPHERAL_ID + 8: 0x1B,
        }.get(offset, 0)

    def write(self, offset: int, value: int) -> None:
        if offset == LOCK_ACCESS:
            self._is_locked = value != UNLOCK_KEY
        elif self._is_locked:
            return
        elif offset == READ_POINTER and self._is_tmc and self._is_enabled:
            raise BusError  # a real one is unpredictable then, even if it has stopped
        elif offset == READ_POINTER and self._is_stopped:
            self._read_at = value * self._unit % len(self._memory) & ~3
        elif offset == FORMATTER_CONTROL:
            self._formatter = value & ~FLUSH
            if value & FLUSH and value & STOP_ON_FLUSH and "stuck" not in self._quirks:
                self._flush_and_stop()
        elif offset == CONTROL and bool(value & 1) != self._is_enabled:
            self._is_enabled = bool(value & 1)
            self._is_stopped = not self._is_enabled
            self._is_full &= not self._is_enabled


def create(kind: str, base: str, capacity: str, file: str, *quirks: str) -> TraceBuffer:
    trace = Path(file).read_bytes()
    return TraceBuffer(kind == "etf", int(base, 0), int(capacity, 0), trace, set(quirks))
