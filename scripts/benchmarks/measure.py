"""What a whole process costs."""

import os
import subprocess
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

Command = Sequence[str | Path]


class Cost(NamedTuple):
    cpu_seconds: float
    peak_mib: float


def cost_of(command: Command) -> Cost:
    """Runs the command with its output discarded."""
    # GNU time starts it, because a child of this process would inherit this one's peak memory.
    timed = subprocess.Popen(
        ["/usr/bin/time", "--format", "%M", *command],
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
    )
    assert timed.stderr
    said = timed.stderr.read().decode(errors="replace")
    _, status, usage = os.wait4(timed.pid, 0)
    timed.returncode = os.waitstatus_to_exitcode(status)
    if timed.returncode:
        raise SystemExit(f"{' '.join(map(str, command))} failed:\n{said[-2000:]}")
    return Cost(usage.ru_utime + usage.ru_stime, int(said.split()[-1]) / 1024)


def least_cpu(commands: Sequence[Command], runs: int) -> list[float]:
    """The best time of each. They take turns, so that a busy spell slows them all alike."""
    rounds = [[cost_of(command).cpu_seconds for command in commands] for _ in range(runs)]
    return [min(times) for times in zip(*rounds, strict=True)]


def lines_and_bytes(command: Command) -> tuple[int, int]:
    """How much the command prints."""
    lines = size = 0
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as process:
        assert process.stdout
        while piece := process.stdout.read(1 << 20):
            lines += piece.count(b"\n")
            size += len(piece)
    return lines, size
