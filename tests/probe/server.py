"""The TCP server through which OpenOCD reaches the probe."""

import select
import socket
import struct
import time

from .registers import CORE_HZ
from .stlink import Probe


class Client:
    """One connection speaking the stlink-server protocol, which wraps USB commands."""

    SUCCESS = struct.pack("<I", 1)
    TO_PROBE, FROM_SWO = 0, 3

    def __init__(self, connection: socket.socket, probe: Probe) -> None:
        connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self.connection = connection
        self._probe = probe

    def serve_request(self) -> None:
        self.connection.sendall(self._answer(self._receive(1)[0]))

    def _answer(self, request: int) -> bytes:
        match request:
            case 0:  # refresh the device list
                self._receive(1)
                return self.SUCCESS
            case 1:  # count devices
                return struct.pack("<I", 1)
            case 2:  # describe a device: id, serial number, USB ids, in use
                self._receive(7)
                return self.SUCCESS + struct.pack(
                    "<I32sHH?", 1, b"VIRTUAL", Probe.VENDOR, Probe.PRODUCT, False
                )
            case 3:  # open it, giving a connection id
                self._receive(7)
                return self.SUCCESS + struct.pack("<I", 1)
            case 4:  # close it
                self._receive(7)
                return self.SUCCESS
            case 5:
                return self.SUCCESS + self._usb_exchange()
            case 6:  # server version: API 2 allows large transfers but no batched ones
                self._receive(3)
                return struct.pack("<4I", 2, 2, 0, 0)
        raise ConnectionError(f"unknown request {request}")

    def _usb_exchange(self) -> bytes:
        block, direction, length = struct.unpack("<7x16sB3xI", self._receive(31))
        if length > 0xFFFF:
            raise ConnectionError(f"transfer of {length} bytes")
        if direction == self.TO_PROBE:
            self._probe.command(block, self._receive(length))
            return b""
        reply = (
            self._probe.read_swo(length)
            if direction == self.FROM_SWO
            else self._probe.command(block, b"")
        )
        return reply[:length].ljust(length, b"\0")

    def _receive(self, length: int) -> bytes:
        data = b""
        while len(data) < length:
            more = self.connection.recv(length - len(data))
            if not more:
                raise ConnectionError("closed by the client")
            data += more
        return data


def serve(listener: socket.socket, probe: Probe, once: bool) -> None:
    """Interleave the core with one client at a time, all on one thread."""
    board = probe.board
    client: Client | None = None
    due = time.monotonic()  # when the wall clock catches up with the core
    while True:
        runnable = board.running and not probe.stalled
        timeout = max(due - time.monotonic(), 0) if runnable else None
        if select.select([client.connection if client else listener], [], [], timeout)[0]:
            if client is None:
                client = Client(listener.accept()[0], probe)
                continue
            try:
                client.serve_request()
            except ConnectionError:
                client.connection.close()
                client = None
                probe.stop_capture()
                if once:
                    return
        now = time.monotonic()
        if board.running and not probe.stalled and now >= due:
            before = board.cycles
            board.run_slice()
            # Lost time is made up for, but only the last few milliseconds of it.
            due = max(due, now - 0.005) + (board.cycles - before) / CORE_HZ
