#!/usr/bin/env python3
"""Writes a PTM stream of about a given size, and prints its packet counts as JSON.

The mix is that of ordinary code with the return stack on: three atom packets to two branches,
most of them near. Decode it with --format ptm --etmcr 0x20000000.
"""

import argparse
import json
import random
from collections import Counter
from pathlib import Path

ETMCR = 0x2000_0000
SYNC_PERIOD = 1024
BLOCK_SIZE = 1 << 20
A_SYNC = bytes(5) + b"\x80"
BRANCH_SIZES = {1: 35, 2: 45, 3: 10, 5: 10}  # bytes, and how many in a hundred
LOOP_LENGTHS = range(4, 40)


def i_sync(generator: random.Random) -> bytes:
    address = 0x8000_0001 + 2 * generator.randrange(1 << 16)
    return b"\x08" + address.to_bytes(4, "little") + b"\x01"


def atoms(generator: random.Random) -> bytes:
    count = generator.randint(1, 5)
    return bytes([0x80 | 2 << count | generator.getrandbits(count) << 1])


def branch(generator: random.Random) -> bytes:
    (size,) = generator.choices(list(BRANCH_SIZES), list(BRANCH_SIZES.values()))
    packet = bytearray(0x80 | generator.getrandbits(7) for _ in range(size))
    packet[0] |= 1
    packet[-1] = 0x18 if size == 5 else packet[-1] & (0x7F if size == 1 else 0x3F)
    return bytes(packet)


def loop(generator: random.Random) -> list[tuple[str, bytes]]:
    """Programs repeat themselves, which a decoder's branch predictor notices."""
    body = [
        ("ATOM", atoms(generator))
        if generator.random() < 0.6
        else ("BRANCH_ADDRESS", branch(generator))
        for _ in range(generator.choice(LOOP_LENGTHS))
    ]
    return body * generator.randint(1, 20)


def block(size: int, seed: int) -> tuple[bytes, Counter[str]]:
    generator = random.Random(seed)
    stream = bytearray()
    counts: Counter[str] = Counter()
    next_sync = 0
    while len(stream) < size:
        for name, packet in loop(generator):
            if len(stream) >= next_sync:
                stream += A_SYNC + i_sync(generator)
                counts.update(["ASYNC", "ISYNC"])
                next_sync += SYNC_PERIOD
            stream += packet
            counts[name] += 1
    return bytes(stream), counts


def write_stream(path: Path, size: int, seed: int = 1) -> dict[str, int]:
    """Returns the number of packets of each type."""
    stream, counts = block(min(size, BLOCK_SIZE), seed)
    repeats = max(1, round(size / len(stream)))
    with path.open("wb") as file:
        for _ in range(repeats):
            file.write(stream)
    return {name: count * repeats for name, count in sorted(counts.items())}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path)
    parser.add_argument("size", type=int, help="in bytes")
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    print(json.dumps(write_stream(arguments.file, arguments.size, arguments.seed)))


if __name__ == "__main__":
    main()
