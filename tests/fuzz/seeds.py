"""Writes the first inputs of a fuzz target, from the project's own captures.

    seeds.py TARGET FOLDER

tests/fuzz/inputs/TARGET adds hand-picked seeds, and the inputs that once found a fault.
"""

from __future__ import annotations

import gzip
import struct
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

TESTS = Path(__file__).resolve().parents[1]
sys.path.insert(0, str(TESTS))

from support.halt import Halt  # noqa: E402
from support.packing import intel_hex, s_records  # noqa: E402

STREAM_SEED_SIZE = 6000
CAPTURES = {
    "classic": ["classic/*.bin"],
    "ringbuffer": ["ringbuffer/*.bin"],
    "psf": ["psf/*.psf", "older-psf/*.psf", "core-files/*.psf"],
    "systemview": ["systemview/*.bin"],
    "ctf": ["ctf/*/channel0_0"],
    "tracex": ["tracex/*.trx", "tracex/*.bin"],
    "itm": ["itm/*.swo", "swo/*.swo"],
    "tpiu": ["itm/tpiu_*.swo"],
}
DUMP_TARGETS = ("classic", "ringbuffer", "tracex")
# A kernel's reader needs the firmware too, which goes beside the folder as FOLDER.elf.
HALTS = {
    "freertos": "freertos11_m3_healthy",
    "threadx": "threadx64_m3_healthy",
    "zephyr": "zephyr34_healthy",
}
SMALL_DUMPS = ["classic/wrapped_cut_xps.bin", "ringbuffer/rb-head-at-end.bin"]


def read(*patterns: str) -> list[bytes]:
    return [path.read_bytes() for p in patterns for path in sorted((TESTS / "data").glob(p))]


def as_core_file(memory: bytes) -> bytes:
    header = (
        b"\x7fELF\1\1\1"
        + bytes(9)
        + struct.pack("<HH5I6H", 4, 40, 1, 0, 52, 0, 0, 52, 32, 1, 0, 0, 0)
    )
    return (
        header + struct.pack("<8I", 1, 84, 0x20000000, 0, len(memory), len(memory), 6, 1) + memory
    )


def neighbours() -> Iterator[tuple[bytes, bytes]]:
    for kind in ("classic", "ringbuffer"):
        dumps = read(f"series/{kind}/*.bin")
        for first, second in ((0, 1), (3, 4), (1, 7), (5, 0), (2, 2)):
            yield dumps[first], dumps[second]
    (threadx,) = read("tracex/inversion.trx")
    yield threadx, threadx


def as_rtt_ram(stream: bytes, size: int = 1024) -> bytes:
    """RAM whose post-mortem ring the stream has gone through."""
    at = len(stream) % size
    last = stream[-size:].ljust(size, b"\0")
    ring = last[size - at :] + last[: size - at] if len(stream) >= size else last
    up = struct.pack("<6I", 1, 0x20000100, size, at, (at + 1) * (len(stream) >= size), 0)
    block = b"SEGGER RTT".ljust(16, b"\0") + struct.pack("<2I", 2, 0) + bytes(24) + up
    return block.ljust(256, b"\0") + ring


def systemview_seeds(target: str) -> Iterator[bytes]:
    (stream,) = read("systemview/zephyr_deadlock.bin")
    young, old = as_rtt_ram(stream, 2048), as_rtt_ram(stream)
    if target == "systemview":
        header = b";\n; Version SEGGER SystemView\n; Offset Core0 0\n; Offset Core1 %d\n;\n"
        yield from (header % len(stream) + stream * 2, stream[501:])
    if target in ("file", "target"):
        yield from (young, old)
    if target == "series":
        yield b"\n=== 1.bin\n" + young + b"\n=== 2.bin\n" + as_rtt_ram(stream * 2, 2048)


def seeds(target: str) -> Iterator[bytes]:
    for capture in read(*CAPTURES.get(target, [])):
        yield capture if target in DUMP_TARGETS else capture[:STREAM_SEED_SIZE]
    if target == "ctf_metadata":
        for metadata, stream in zip(read("ctf/*/metadata"), read("ctf/*/channel0_0"), strict=True):
            yield b"\n=== metadata\n" + metadata + b"\n=== channel0_0\n" + stream[:1500]
    for dump in read(*SMALL_DUMPS):
        if target == "packed":
            yield from (gzip.compress(dump), intel_hex(dump), s_records(dump))
        if target == "file":
            yield from (dump, gzip.compress(dump), as_core_file(dump))
    yield from systemview_seeds(target)
    for first, second in neighbours():
        if target == "series":
            yield b"\n=== 1.bin\n" + first + b"\n=== 2.bin\n" + second
        if target == "target":
            yield first + second


def main() -> None:
    target, folder = sys.argv[1], Path(sys.argv[2])
    folder.mkdir(parents=True, exist_ok=True)
    for number, seed in enumerate(seeds(target)):
        (folder / f"seed-{number}").write_bytes(seed)
    if target in HALTS:
        with tempfile.TemporaryDirectory() as scratch:
            halt = Halt(HALTS[target], Path(scratch))
            folder.with_suffix(".elf").write_bytes(halt.elf.read_bytes())
        (folder / "seed-halt").write_bytes(2 * halt.ram)


if __name__ == "__main__":
    main()
