"""The probe's command line."""

import argparse
import contextlib
import socket
import sys
from pathlib import Path

from .board import Board
from .devices import create_device
from .registers import MEMORY_SIZE
from .server import serve
from .stlink import Probe


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser("probe", description="A virtual ST-Link and its Cortex-M3.")
    add = parser.add_argument
    add("--port", type=int, default=0, help="loopback TCP port (default: any free one)")
    add("--image", type=Path, help="raw binary to boot from address 0")
    add("--halted", action="store_true", help="wait at the reset vector for the debugger")
    add("--once", action="store_true", help="exit when the first client leaves")
    add("--lossy", action="store_true", help="drop SWO bytes that do not fit; else the core waits")
    add("--reset-clears-trace", action="store_true", help="a reset turns the ITM and TPIU off")
    add("--read-log", type=argparse.FileType("a"), help="gets 'ADDRESS LENGTH' for each read")
    add("--device", nargs="+", action="append", default=[], help="a device and its arguments")
    options = parser.parse_args()
    if options.image and options.image.stat().st_size > MEMORY_SIZE:
        parser.error("the image is larger than code memory")
    return options


def main() -> None:
    options = parse_options()
    image = options.image.read_bytes() if options.image else b""
    devices = [create_device(*words) for words in options.device]
    board = Board(image, devices, options.reset_clears_trace)
    if options.halted:
        board.halt()
    probe = Probe(board, options.lossy, options.read_log)
    with socket.create_server(("127.0.0.1", options.port)) as listener:
        print(f"listening on port {listener.getsockname()[1]}", flush=True)
        with contextlib.suppress(KeyboardInterrupt):
            serve(listener, probe, options.once)
    if probe.dropped:
        print(f"dropped {probe.dropped} SWO bytes", file=sys.stderr)


main()
