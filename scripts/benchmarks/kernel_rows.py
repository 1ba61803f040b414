#!/usr/bin/python3
"""What reading a kernel costs: in packets through OpenOCD, and in time as its tasks grow in number.

Prints a table, and exits with 1 if a row is over its limit.
"""
# mypy: allow-untyped-calls

import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[2] / "tests"))

from markdown_table import against, print_headings, print_row
from measure import least_cpu
from support.halt import Halt
from support.program import Trc

MOST_PACKETS = 100
FEW_TASKS, MANY_TASKS = 50, 500
ROUNDS = 9

Row = tuple[str, float, float, str]


def packets(folder: Path) -> Iterator[Row]:
    halt = Halt("late_abba", folder)
    for command in ("trc why", "trc tasks --backtrace"):
        output, sent = halt.through_openocd(command)
        assert "FlashLock" in output and "app.c:44" in output, output
        job = f"Packets for `{command}`, 10 tasks and a ring"
        yield job, len(sent), MOST_PACKETS, f"{sum(p.startswith(('m', 'x')) for p in sent)} reads"


def growth(folder: Path) -> Iterator[Row]:
    halt = Halt("freertos11_m3_healthy", folder)
    own = len(halt.truth["tasks"])
    cores = [halt.core_with_copies("Update", count - own) for count in (FEW_TASKS, MANY_TASKS)]
    assert len(Trc().lines("tasks", cores[1], "--elf", halt.elf)) == MANY_TASKS
    for command in ("why", "tasks --backtrace"):
        runs = [[Trc().program, *command.split(), core, "--elf", halt.elf] for core in cores]
        few, many = least_cpu(runs, ROUNDS)
        job = f"Time for `trc {command}`, {MANY_TASKS} tasks over {FEW_TASKS}"
        yield (
            job,
            many / few,
            MANY_TASKS // FEW_TASKS,
            f"{many * 1000:.1f} over {few * 1000:.1f} ms",
        )


def main() -> int:
    with tempfile.TemporaryDirectory() as folder:
        rows = [*packets(Path(folder, "live")), *growth(Path(folder, "cores"))]
    print_headings("A kernel's state", "Measured", "Limit", "Of which")
    for job, figure, limit, detail in rows:
        print_row(job, against(figure, limit, 0 if isinstance(figure, int) else 2), limit, detail)
    return int(any(figure > limit for _, figure, limit, _ in rows))


if __name__ == "__main__":
    sys.exit(main())
