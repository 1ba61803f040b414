"""Measures trc beside md5sum and its peers, in one run, and checks what each job counted."""

import argparse
import json
import os
import shlex
import subprocess
import sys
import tempfile
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from inputs import Input, InputMaker
from markdown_table import against, print_headings, print_row
from measure import Command, cost_of, least_cpu, lines_and_bytes

HERE = Path(__file__).resolve().parent
TRC = Path(os.environ.get("TRC_BUILD", "build")) / "bin" / "trc"
GROWTH_SIZES_MIB = (64, 640)
MEMORY_LIMIT_MIB = 64


class Row(NamedTuple):
    name: str
    input: str
    words: str
    most_md5sums: float


ROWS = [
    Row("itm-stats", "itm", "stats", 2.3),
    Row("itm-text", "itm", "text", 2.0),
    Row("itm-packets", "itm", "packets", 6.7),
    Row("psf-stats", "psf", "stats", 1.13),
    Row("psf-json", "psf", "events --json", 5),
    Row("systemview-stats", "systemview", "stats", 4),
    Row("ctf-stats", "ctf", "stats", 2.7),
    Row("tracex-stats", "tracex", "stats", 2.7),
    Row("ptm-stats", "ptm", "stats", 3.4),
    Row("fxt-stats", "fxt", "stats", 1.5),
    Row("perfetto-stats", "perfetto", "stats", 3),
    Row("find-recorder", "dump", "info", 1),
]
GROWTH_JOBS = {
    "psf": ["stats", "why", "export --force -o {folder}/out.pftrace"],
    "itm": ["stats", "why", "text", "export --frequency 168M --force -o {folder}/out.pftrace"],
    "systemview": ["stats", "why"],
    "ctf": ["stats", "why"],
    "fxt": ["stats"],
    "perfetto": ["stats"],
}


def trc(words: str, source: Input) -> Command:
    words = words.format(folder=shlex.quote(str(source.path.parent)))
    return [TRC, *shlex.split(words), source.path, *source.options]


def require_equal(what: str, found: object, expected: object) -> None:
    if found != expected:
        raise SystemExit(f"{what} gave {found}, and not {expected}")


def check_counts(row: Row, source: Input) -> None:
    stats = json.loads(
        subprocess.check_output(trc("stats --json", source), stderr=subprocess.DEVNULL)
    )
    kinds = {kind: stats["kinds"].get(kind, 0) for kind in source.kinds}
    require_equal(row.name, kinds, source.kinds)
    if row.words == "text":
        require_equal(row.name, lines_and_bytes(trc(row.words, source))[1], source.text_bytes)
    elif row.words == "packets":
        require_equal(row.name, lines_and_bytes(trc(row.words, source))[0], source.packets)
    elif row.words == "events --json":
        require_equal(row.name, lines_and_bytes(trc(row.words, source))[0], stats["events"])


def measure_row(row: Row, source: Input, peers: list[str], runs: int) -> bool:
    check_counts(row, source)
    peer_commands = [
        [word.format(source.path, folder=source.path.parent) for word in shlex.split(peer)]
        for peer in peers
    ]
    md5sum, ours, *theirs = least_cpu(
        [["md5sum", source.path], trc(row.words, source), *peer_commands], runs
    )
    compared = [
        f"`{Path(command[0]).name}` {time / md5sum:.1f}, {time / ours:.1f} times ours"
        for command, time in zip(peer_commands, theirs, strict=True)
    ]
    holds = ours / md5sum <= row.most_md5sums
    speed = source.path.stat().st_size / ours / 1e6
    figure = against(ours / md5sum, row.most_md5sums)
    print_row(
        row.name,
        f"`trc {row.words}`",
        source.origin,
        f"{speed:.0f}",
        figure,
        row.most_md5sums,
        "; ".join(compared),
    )
    return holds


def measure_speed(options: argparse.Namespace, folder: Path) -> bool:
    maker = InputMaker(TRC, options.captures, folder, options.size << 20)
    rows = [row for row in ROWS if not options.only or row.name in options.only]
    holds = True
    print_headings("Row", "Job", "Input", "MB/s", "md5sums", "Limit", "Peer, in md5sums")
    for name, its_rows in groupby(rows, lambda row: row.input):
        source = maker.make(name)
        for row in its_rows:
            peers = [command for wanted, command in options.peer if wanted == row.name]
            holds &= measure_row(row, source, peers, options.runs)
        source.path.unlink()
    return holds


def measure_growth(options: argparse.Namespace, folder: Path) -> bool:
    small, large = GROWTH_SIZES_MIB
    holds = True
    print_headings("Input", "Job", f"Time, {large} over {small} MiB", "Peak memory, MiB")
    for name, jobs in GROWTH_JOBS.items():
        costs = []
        for size in GROWTH_SIZES_MIB:
            source = InputMaker(TRC, options.captures, folder, size << 20).make(name)
            costs.append([cost_of(trc(job, source)) for job in jobs])
        source.path.unlink()
        for job, first, second in zip(jobs, *costs, strict=True):
            ratio = f"{second.cpu_seconds / first.cpu_seconds:.1f}"
            peaks = f"{first.peak_mib:.1f}, then {second.peak_mib:.1f}"
            print_row(name, f"`trc {job.split()[0]}`", ratio, peaks)
            holds &= second.peak_mib < MEMORY_LIMIT_MIB
    return holds


def parse_peer(text: str) -> tuple[str, str]:
    name, _, command = text.partition("=")
    if name not in [row.name for row in ROWS] or not ("{}" in command or "{folder}" in command):
        raise argparse.ArgumentTypeError("give a row's name, =, and a command with {} for the file")
    return name, command


def main() -> int:
    parser = argparse.ArgumentParser(prog="scripts/bench", description=__doc__)
    parser.add_argument("--size", type=int, default=128, help="of each input, in MiB")
    parser.add_argument("--runs", type=int, default=5, help="of each job; the best one counts")
    parser.add_argument("--only", action="append", choices=[row.name for row in ROWS])
    parser.add_argument(
        "--peer",
        action="append",
        default=[],
        type=parse_peer,
        metavar="ROW=COMMAND",
        help="{} is the file, and {folder} its folder",
    )
    parser.add_argument(
        "--captures",
        type=Path,
        default=HERE.parents[2] / "shared" / "corpus",
        help="a corpus of real captures to repeat; without it, inputs are generated",
    )
    parser.add_argument("--growth", action="store_true", help="measure growth, and not speed")
    options = parser.parse_args()

    with tempfile.TemporaryDirectory(prefix="trc-bench-") as folder:
        holds = (measure_growth if options.growth else measure_speed)(options, Path(folder))
    if not options.growth and not options.only:
        print(flush=True)
        holds &= subprocess.call([sys.executable, "-B", HERE / "gdb_rows.py"]) == 0
        print(flush=True)
        holds &= subprocess.call([sys.executable, "-B", HERE / "kernel_rows.py"]) == 0
    return 0 if holds else 1


if __name__ == "__main__":
    sys.exit(main())
