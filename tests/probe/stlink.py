"""The debug probe: its commands, and its buffer of SWO bytes."""

import struct
import sys
from typing import ClassVar, TextIO

from .board import Board, BusError
from .registers import PPB_BASE, WORD


class Probe:
    """The USB command set of an STLINK-V3, as far as SWD access through one MEM-AP goes."""

    VENDOR, PRODUCT = 0x0483, 0x374F
    OK, AP_FAULT, FAILED = 0x80, 0x11, 0x81
    DPIDR, DEBUG_PORT = 0x2BA0_1477, 0xFFFF
    SPEEDS_KHZ = (24000, 8000, 3300, 1000, 200, 50)
    READ_WIDTHS: ClassVar = {0x0C: 1, 0x47: 2, 0x07: 4, 0x54: 4}
    WRITE_WIDTHS: ClassVar = {0x0D: 1, 0x48: 2, 0x08: 4, 0x50: 4}
    FIXED_ADDRESS = (0x54, 0x50)  # word transfers that do not increment the address

    def __init__(self, board: Board, lossy: bool, read_log: TextIO | None) -> None:
        self.board = board
        self._read_log = read_log
        self.dropped = 0
        self._lossy = lossy
        self._in_reset = False
        self._swo = bytearray()
        self._swo_capacity = 0  # zero while capture is off
        self._transfer_status = self.OK
        self._dap: dict[tuple[int, int], int] = {}
        board.trace.pin = self._capture

    @property
    def stalled(self) -> bool:
        """Whether the core must wait for the host to drain captured trace."""
        return not self._lossy and 0 < self._swo_capacity <= len(self._swo)

    def _capture(self, packet: bytes) -> None:
        if self._swo_capacity:
            room = self._swo_capacity - len(self._swo) if self._lossy else len(packet)
            self._swo += packet[:room]
            self.dropped += len(packet[room:])

    def read_swo(self, length: int) -> bytes:
        data = bytes(self._swo[:length])
        del self._swo[:length]
        return data

    def stop_capture(self) -> None:
        self._swo_capacity = 0
        self._swo.clear()

    def command(self, block: bytes, data: bytes) -> bytes:
        """Run one 16-byte command. The caller pads the reply with zeros."""
        match block[0]:
            case 0xF1:  # version: a V3 refers to the extended query
                return struct.pack(">H", 3 << 12) + struct.pack("<HH", self.VENDOR, self.PRODUCT)
            case 0xFB:  # extended version: V3J7
                return struct.pack("<BBB5xHH", 3, 0, 7, self.VENDOR, self.PRODUCT)
            case 0xF5:  # current mode: debug
                return b"\x02"
            case 0xF7:  # two ADC readings that work out to 3.3 V
                return struct.pack("<II", 1200, 1650)
            case 0xF2:
                return self._debug_command(block[1], block[2:], data)
        return bytes([self.FAILED])

    def _debug_command(self, opcode: int, args: bytes, data: bytes) -> bytes:
        if opcode in self.READ_WIDTHS or opcode in self.WRITE_WIDTHS:
            return self._transfer(opcode, args, data)
        match opcode:
            case 0x3B | 0x3E:  # status of the last memory transfer
                return bytes([self._transfer_status])
            case 0x31:  # read ID codes
                return struct.pack("<II", self.OK, self.DPIDR)
            case 0x45:  # read a DP or AP register
                return struct.pack("<II", self.OK, self._read_dap(*struct.unpack_from("<HH", args)))
            case 0x46:  # write a DP or AP register
                port, address, value = struct.unpack_from("<HHI", args)
                self._dap[port, address] = value
            case 0x3C:  # drive the reset line: the core restarts on release
                if self._in_reset and args[0] != 0:
                    self.board.reset()
                self._in_reset = args[0] == 0
            case 0x40:  # start SWO capture
                (self._swo_capacity,) = struct.unpack_from("<H", args)
            case 0x41:
                self.stop_capture()
            case 0x42:  # number of captured bytes
                return struct.pack("<H", min(len(self._swo), self._swo_capacity))
            case 0x62:  # list SWD speeds
                count = len(self.SPEEDS_KHZ)
                return struct.pack(f"<III{count}I", self.OK, 0, count, *self.SPEEDS_KHZ)
            case 0x21 | 0x30 | 0x4B | 0x4C | 0x61:  # leave/enter SWD, open/close an AP, set speed
                pass
            case _:
                print(f"unsupported debug command {opcode:#04x}", file=sys.stderr)
                return bytes([self.FAILED])
        return bytes([self.OK])

    def _read_dap(self, port: int, address: int) -> int:
        stored = self._dap.get((port, address), 0)
        if port == self.DEBUG_PORT:  # CTRL/STAT acknowledges each power-up request
            return {0x0: self.DPIDR, 0x4: (stored & 0x5000_0000) * 3}.get(address, 0)
        if port == 0:  # an AHB-AP without a ROM table
            return {0xF8: WORD, 0xFC: 0x2477_0011}.get(address, stored)
        return 0

    def _transfer(self, opcode: int, args: bytes, data: bytes) -> bytes:
        address, length = struct.unpack_from("<IH", args)
        step = 4 if opcode in self.FIXED_ADDRESS else max(length, 1)
        pieces = range(0, length, step)
        self._transfer_status = self.OK
        try:
            if opcode in self.READ_WIDTHS:
                self._log_read(address, length)
                return b"".join(
                    self.board.read(address, step, self.READ_WIDTHS[opcode]) for _ in pieces
                )
            for start in pieces:
                self.board.write(address, data[start : start + step], self.WRITE_WIDTHS[opcode])
        except BusError:
            self._transfer_status = self.AP_FAULT
        return b""

    def _log_read(self, address: int, length: int) -> None:
        if self._read_log and address < PPB_BASE:  # not the debugger's constant polling
            print(address, length, file=self._read_log, flush=True)
