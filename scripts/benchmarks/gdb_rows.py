#!/usr/bin/python3
"""What trc costs in GDB: at start-up, and for a snapshot through OpenOCD on the virtual probe.

Prints a table, and exits with 1 if a row is over its limit.
"""
# mypy: allow-untyped-calls

import re
import resource
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

sys.path.insert(0, str(Path(__file__).resolve().parents[2] / "tests"))

from markdown_table import against, print_headings, print_row
from support import firmware
from support.board import OpenOcdBoard
from support.gdb import gdb_command, run_gdb
from support.program import DATA, Trc

ROUNDS = 15
CAPTURES = ("ringbuffer/rb-4.11-basic.bin", "ringbuffer/rb-4.11-wrapped.bin")
# CPU time, since the three take turns and a busy machine would make them wait.
CLOCK = (
    "python import time; now = lambda: time.thread_time() + "
    "sum(int(open(f'/proc/{{pid}}/schedstat').read().split()[0]) for pid in {}) / 1e9"
)


class Row(NamedTuple):
    job: str
    limit: float
    ours: float
    bare: float


def cpu_seconds(command: list[str]) -> float:
    def used() -> float:
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return usage.ru_utime + usage.ru_stime

    before = used()
    subprocess.run(command, check=True)
    return used() - before


def start_up() -> Row:
    ours, bare = gdb_command(), gdb_command(plugin=False)
    times = [(cpu_seconds(ours), cpu_seconds(bare)) for _ in range(ROUNDS)]
    return Row("GDB's start-up", 1.25, min(t[0] for t in times), min(t[1] for t in times))


def first_use_seconds(board: OpenOcdBoard, command: str, must_print: str = "") -> float:
    """What a command costs OpenOCD, the probe and a new GDB that has read nothing yet."""
    servers = (board.openocd.process.pid, board.probe.process.pid)
    timed = [CLOCK.format(servers), "python began = now()", command]
    timed.append("python print('took', now() - began)")
    output = run_gdb(*timed, "disconnect", board=board)
    assert must_print in output and "trc: " not in output, output
    return float(re.findall(r"took (\S+)", output)[0])


def snapshot(capture: str, folder: Path) -> Row:
    recorder, dump = folder / "recorder.bin", folder / "dump.bin"
    summary = Trc().text("snapshot", "--from", DATA / capture, recorder, "--force").splitlines()[1]
    start, size = firmware.recorder_address(recorder), recorder.stat().st_size
    bare_command = f"dump binary memory {dump} {start} {start + size}"
    ours, bare = [], []
    with OpenOcdBoard(firmware.replay(recorder)) as board:
        run_gdb("tbreak finished", "continue", "disconnect", board=board)
        for _ in range(ROUNDS):
            ours.append(first_use_seconds(board, "trc snapshot", must_print=summary))
            bare.append(first_use_seconds(board, bare_command))
    assert dump.read_bytes() == recorder.read_bytes(), "GDB dumped other bytes"
    return Row(f"trc snapshot of {size // 1024} KiB", 1.5, min(ours), min(bare))


def main() -> int:
    with tempfile.TemporaryDirectory() as folder:
        rows = [start_up(), *(snapshot(capture, Path(folder)) for capture in CAPTURES)]
    print_headings("In GDB", "Over GDB alone", "Limit", "With trc", "Without")
    for job, limit, ours, bare in rows:
        print_row(
            job,
            against(ours / bare, limit),
            limit,
            f"{ours * 1000:.1f} ms",
            f"{bare * 1000:.1f} ms",
        )
    return int(any(row.ours > row.limit * row.bare for row in rows))


if __name__ == "__main__":
    sys.exit(main())
