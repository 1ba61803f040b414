#!/usr/bin/python3
"""What trc costs in GDB: at start-up, and for a snapshot through OpenOCD on the virtual probe.

Prints a line a row: the job, trc's time over GDB's own, the limit, and the two times, with tabs
between. Exits with 1 if a row is over its limit.
"""

import os
import re
import resource
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

sys.path.insert(0, str(Path(__file__).resolve().parents[2] / "tests"))

from support import firmware
from support.board import OpenOcdBoard
from support.gdb import gdb_command, run_gdb
from support.program import DATA

ROUNDS = 9
CAPTURE = "series/ringbuffer/08.bin"


class Row(NamedTuple):
    job: str
    limit: float
    ours: float
    bare: float


def cpu_seconds(command: Sequence[str]) -> float:
    def used() -> float:
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return usage.ru_utime + usage.ru_stime

    before = used()
    subprocess.run(command, check=True)
    return used() - before


def start_up() -> Row:
    ours, bare = gdb_command(), gdb_command(plugin=False)
    times = [(cpu_seconds(ours), cpu_seconds(bare)) for _ in range(2 * ROUNDS)]
    return Row("GDB's start-up", 1.25, *map(min, zip(*times, strict=True)))


def first_use_seconds(board: OpenOcdBoard, command: str) -> float:
    """How long a command takes in a new GDB, which has cached nothing."""
    timed = ["python import time; began = time.perf_counter()", command]
    timed.append("python print('took', time.perf_counter() - began)")
    output = run_gdb(*timed, board=board)
    assert "trc: " not in output, output
    return float(re.findall(r"took (\S+)", output)[0])


def snapshot(folder: Path) -> Row:
    start, expected = firmware.recorder_address(CAPTURE), (DATA / CAPTURE).read_bytes()
    saved = folder / "saved.bin"
    commands = [
        f"trc snapshot {saved}",
        f"dump binary memory {saved} {start} {start + len(expected)}",
    ]
    times: dict[str, list[float]] = {command: [] for command in commands}
    with OpenOcdBoard(firmware.replay(CAPTURE), "virt.cpu configure -event gdb-detach {}") as board:
        run_gdb("tbreak finished", "continue", board=board)
        for command in commands * ROUNDS:
            times[command].append(first_use_seconds(board, command))
            assert saved.read_bytes() == expected, f"{command} saved other bytes"
            os.remove(saved)
    return Row("trc snapshot against dump", 1.5, *map(min, times.values()))


def main() -> int:
    with tempfile.TemporaryDirectory() as folder:
        rows = [start_up(), snapshot(Path(folder))]
    for job, limit, ours, bare in rows:
        print(f"{job}\t{ours / bare:.2f}\t{limit}\t{ours * 1000:.1f} ms\t{bare * 1000:.1f} ms")
    return int(any(row.ours > row.limit * row.bare for row in rows))


if __name__ == "__main__":
    sys.exit(main())
