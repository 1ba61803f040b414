"""Generates FXT and Perfetto traces of any size, shaped like real ones, with known event counts.

interchange_inputs.py fxt|perfetto FILE MIB
"""

import json
import random
import struct
import sys
from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path

CALLS_IN_BLOCK = 12_000
NAMES = 800
THREADS = 12

# A whole trace, and how many events of each kind it holds.
Block = tuple[bytes, Counter[str]]


def call_tree(rng: random.Random, calls: int) -> Iterator[int]:
    """The number of the name of each call as it begins, and 0 for each return."""
    depth = 0
    while calls or depth:
        begins = calls > 0 and (depth == 0 or (depth < 40 and rng.random() < 0.5))
        calls -= begins
        depth += 1 if begins else -1
        yield 1 + int(NAMES * rng.random() ** 3) if begins else 0


def name_text(number: int) -> bytes:
    return f"subsystem{number % 37}::Worker::step_{number}".encode()


def fxt_record(header: int, *words: int, text: bytes = b"") -> bytes:
    text += bytes(-len(text) % 8)
    size = 1 + len(words) + len(text) // 8
    return struct.pack(f"<{1 + len(words)}Q", header | size << 4, *words) + text


def fxt_block(rng: random.Random) -> Block:
    """A function-call trace: each call has an address and a symbol for its arguments."""
    address_key, symbol_key = NAMES + 1, NAMES + 2
    texts = [*map(name_text, range(1, NAMES + 1)), b"address", b"symbol"]
    records = [
        struct.pack("<Q", 0x0016547846040010),
        fxt_record(1 << 16 | 1 << 20 | 5 << 52, text=b"calls"),
        fxt_record(1, 1_000_000_000),
        fxt_record(3 | 1 << 16, 4100, 4101),
        *(fxt_record(2 | i << 16 | len(text) << 32, text=text) for i, text in enumerate(texts, 1)),
    ]
    ticks = 0
    for name in call_tree(rng, CALLS_IN_BLOCK):
        ticks += rng.choice((0, 0, 1, 17, 140))
        if name:
            address = (7 | 2 << 4 | address_key << 16, 0x400000 + name * 64)
            symbol = 6 | 1 << 4 | symbol_key << 16 | name << 32
            header = 4 | 2 << 16 | 2 << 20 | 1 << 24 | name << 48
            records.append(fxt_record(header, ticks, *address, symbol))
        else:
            records.append(fxt_record(4 | 3 << 16 | 1 << 24, ticks))
    return b"".join(records), Counter(slice_begin=CALLS_IN_BLOCK, slice_end=CALLS_IN_BLOCK)


def varint(value: int) -> bytes:
    return bytes([value]) if value < 128 else bytes([value & 127 | 128]) + varint(value >> 7)


def field(number: int, *parts: int | bytes) -> bytes:
    """A number, or the text or the message that the parts make up."""
    if isinstance(parts[0], int):
        return varint(number << 3) + varint(parts[0])
    body = b"".join(part for part in parts if isinstance(part, bytes))
    return varint(number << 3 | 2) + varint(len(body)) + body


def perfetto_sequence(rng: random.Random, thread: int, counts: Counter[str]) -> Iterator[bytes]:
    """One thread of a browser: interned names, an incremental clock, annotations and flows."""
    trusted = field(3, 1000) + field(10, thread) + field(79, 52_000)
    uuid = rng.getrandbits(63)
    start_us = 687_000_000_000 + thread
    boot_clock = field(1, field(1, 6), field(2, start_us * 1000))
    own_clock = field(1, field(1, 64), field(2, start_us), field(3, 1), field(4, 1000))
    defaults = field(59, field(58, 64), field(11, field(11, uuid)))
    yield field(1, field(13, 1), defaults, field(6, boot_clock, own_clock), trusted)
    described = field(
        4, field(1, 52_000), field(2, 52_000 + thread), field(5, b"Thread%d" % thread)
    )
    labels = field(
        12, field(1, field(1, 1), field(2, b"toplevel")), field(3, field(1, 1), field(2, b"data"))
    )
    yield field(1, field(8, 0), field(60, field(1, uuid), described), labels, trusted)

    interned = {0}
    for name in call_tree(rng, CALLS_IN_BLOCK // THREADS):
        event = field(3, 1) + (field(10, name) + field(9, 1) if name else field(9, 2))
        counts["slice_begin" if name else "slice_end"] += 1
        if name and rng.random() < 0.35:
            event += field(4, field(1, 1), field(6, rng.randbytes(32).hex().encode()))
        if name and rng.random() < 0.35:
            event += field(6, field(8, rng.getrandbits(48)), field(13, 2))
            counts["flow_begin"] += 1
        new = (
            b""
            if name in interned
            else field(12, field(2, field(1, name), field(2, name_text(name))))
        )
        interned.add(name)
        yield field(1, field(8, rng.randrange(300)), field(13, 2), field(11, event), new, trusted)


def perfetto_block(rng: random.Random) -> Block:
    counts: Counter[str] = Counter()
    threads = [list(perfetto_sequence(rng, n, counts)) for n in range(1, THREADS + 1)]
    # Each thread fills a chunk of its own, so the file is far from being in order of time.
    chunk = 80
    starts = range(0, len(threads[0]), chunk)
    return b"".join(b"".join(t[at : at + chunk]) for at in starts for t in threads), counts


def write_repeats(path: Path, size: int, make: Callable[[random.Random], Block]) -> dict[str, int]:
    block, counts = make(random.Random(1))
    repeats = max(1, -(-size // len(block)))
    with path.open("wb") as file:
        for _ in range(repeats):
            file.write(block)
    return {kind: count * repeats for kind, count in counts.items()}


def write_fxt(path: Path, size: int) -> dict[str, int]:
    """Writes `size` bytes or a little more. Returns what `trc stats` must give as its `kinds`."""
    return write_repeats(path, size, fxt_block)


def write_perfetto(path: Path, size: int) -> dict[str, int]:
    """The same as write_fxt()."""
    return write_repeats(path, size, perfetto_block)


if __name__ == "__main__":
    writers = {"fxt": write_fxt, "perfetto": write_perfetto}
    if len(sys.argv) != 4 or sys.argv[1] not in writers:
        sys.exit(__doc__)
    print(json.dumps(writers[sys.argv[1]](Path(sys.argv[2]), int(sys.argv[3]) << 20)))
