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

from builds import Build
from inputs import Input, InputMaker
from markdown_table import against, print_headings, print_row
from measure import Command, cost_of, least_cpu, lines_and_bytes

HERE = Path(__file__).resolve().parent
OWN_BUILD = Path(os.environ.get("TRC_BUILD", "build"))
GROWTH_SIZES_MIB = (64, 640)
MEMORY_LIMIT_MIB = 64
# The job of the rows that take every event through the library, in read_events.c.
READ = "trc_read"


class Row(NamedTuple):
    name: str
    input: str
    words: str
    most_md5sums: float


ROWS = [
    Row("itm-stats", "itm", "stats", 2.3),
    Row("itm-text", "itm", "text", 2.0),
    Row("itm-packets", "itm", "packets", 6.7),
    Row("itm-read", "itm", READ, 3),
    Row("psf-stats", "psf", "stats", 1.13),
    Row("psf-json", "psf", "events --json", 5),
    Row("psf-read", "psf", READ, 1.2),
    Row("systemview-stats", "systemview", "stats", 4),
    Row("systemview-read", "systemview", READ, 3.5),
    Row("ctf-stats", "ctf", "stats", 2.7),
    Row("ctf-read", "ctf", READ, 1.2),
    Row("tracex-stats", "tracex", "stats", 2.7),
    Row("ptm-stats", "ptm", "stats", 3.4),
    Row("ptm-read", "ptm", READ, 11),
    Row("fxt-stats", "fxt", "stats", 1.5),
    Row("fxt-read", "fxt", READ, 8),
    Row("perfetto-stats", "perfetto", "stats", 3),
    Row("perfetto-read", "perfetto", READ, 9),
    Row("find-recorder", "classic", "info", 1),
]
GROWTH_JOBS = {
    "psf": ["stats", "why", "export --force -o {folder}/out.pftrace"],
    "itm": ["stats", "why", "text", "export --frequency 168M --force -o {folder}/out.pftrace"],
    "systemview": ["stats", "why"],
    "ctf": ["stats", "why"],
    "fxt": ["stats"],
    "perfetto": ["stats"],
}


def require_equal(what: str, found: object, expected: object) -> None:
    if found != expected:
        raise SystemExit(f"{what} gave {found}, and not {expected}")


def require_kinds(what: str, found: dict[str, int], source: Input) -> None:
    require_equal(what, {kind: found.get(kind, 0) for kind in source.kinds}, source.kinds)


class Benchmark:
    def __init__(self, options: argparse.Namespace, folder: Path) -> None:
        self.options, self.folder = options, folder
        self.build = Build(options.build)
        self.reader = self.build.compile_reader(folder)

    def inputs(self, mib: int) -> InputMaker:
        folder = self.options.inputs / f"{mib}-MiB" if self.options.inputs else self.folder
        return InputMaker(Build(OWN_BUILD).trc, self.options.captures, folder, mib << 20)

    def command(self, words: str, source: Input) -> Command:
        arguments = shlex.split(words.format(folder=shlex.quote(str(self.folder))))
        program: Command = [self.reader] if words == READ else [self.build.trc, *arguments]
        return [*program, source.path, *source.options]

    def output(self, words: str, source: Input) -> str:
        command = self.command(words, source)
        return subprocess.check_output(command, stderr=subprocess.DEVNULL, text=True)

    def check_reader(self, row: Row, source: Input, events: int) -> None:
        lines = map(str.split, self.output(READ, source).splitlines())
        kinds = {kind: int(count) for count, kind in lines}
        if row.input == "ptm":
            # `stats` counts its packets, and most of those are no events.
            events, _ = lines_and_bytes(self.command("events --json", source))
        else:
            require_kinds(row.name, kinds, source)
        require_equal(row.name, sum(kinds.values()), events)

    def check_counts(self, rows: list[Row], source: Input) -> None:
        stats = json.loads(self.output("stats --json", source))
        require_kinds(f"trc stats {source.path}", stats["kinds"], source)
        for row in rows:
            command = self.command(row.words, source)
            if row.words == "text":
                require_equal(row.name, lines_and_bytes(command)[1], source.text_bytes)
            elif row.words == "packets":
                require_equal(row.name, lines_and_bytes(command)[0], source.packets)
            elif row.words == "events --json":
                require_equal(row.name, lines_and_bytes(command)[0], stats["events"])
            elif row.words == READ:
                self.check_reader(row, source, stats["events"])

    def measure_rows(self, rows: list[Row], source: Input) -> bool:
        """Measures the rows of one input."""
        self.check_counts(rows, source)
        peers = [
            (name, [word.format(source.path, folder=source.path.parent) for word in words])
            for name, words in self.options.peer
            if name in [row.name for row in rows] and not self.options.no_peers
        ]
        ours = [self.command(row.words, source) for row in rows]
        md5sum, *times = least_cpu(
            [["md5sum", source.path], *ours, *(peer for _, peer in peers)], self.options.runs
        )
        holds = True
        for row, time in zip(rows, times[: len(rows)], strict=True):
            compared = [
                f"`{Path(peer[0]).name}` {theirs / md5sum:.1f}, {theirs / time:.1f} times ours"
                for (name, peer), theirs in zip(peers, times[len(rows) :], strict=True)
                if name == row.name
            ]
            print_row(
                row.name,
                f"`{READ}`" if row.words == READ else f"`trc {row.words}`",
                source.origin,
                f"{source.path.stat().st_size / time / 1e6:.0f}",
                against(time / md5sum, row.most_md5sums),
                row.most_md5sums,
                "; ".join(compared),
            )
            holds &= time / md5sum <= row.most_md5sums
        return holds

    def measure_speed(self) -> bool:
        rows = [row for row in ROWS if not self.options.only or row.name in self.options.only]
        holds = True
        print_headings("Row", "Job", "Input", "MB/s", "md5sums", "Limit", "Peer, in md5sums")
        for name, its_rows in groupby(rows, lambda row: row.input):
            if self.build.has_format(name):
                source = self.inputs(self.options.size).get(name)
                holds &= self.measure_rows(list(its_rows), source)
                self.discard(source)
        return holds

    def measure_growth(self) -> bool:
        small, large = GROWTH_SIZES_MIB
        holds = True
        print_headings("Input", "Job", f"Time, {large} over {small} MiB", "Peak memory, MiB")
        for name, jobs in GROWTH_JOBS.items():
            if not self.build.has_format(name):
                continue
            costs = []
            for size in GROWTH_SIZES_MIB:
                source = self.inputs(size).get(name)
                costs.append([cost_of(self.command(job, source)) for job in jobs])
                self.discard(source)
            for job, first, second in zip(jobs, *costs, strict=True):
                ratio = f"{second.cpu_seconds / first.cpu_seconds:.1f}"
                peaks = f"{first.peak_mib:.1f}, then {second.peak_mib:.1f}"
                print_row(name, f"`trc {job.split()[0]}`", ratio, peaks)
                holds &= second.peak_mib < MEMORY_LIMIT_MIB
        return holds

    def measure_targets(self) -> bool:
        """These use the tests' support code, which takes its build from the environment."""
        scripts = ["gdb_rows.py"] + ["kernel_rows.py"] * self.build.has_command("tasks")
        environment = {**os.environ, "TRC_BUILD": str(self.build.folder)}
        return not sum(
            subprocess.call([sys.executable, "-B", HERE / script], env=environment) != 0
            for script in scripts
        )

    def discard(self, source: Input) -> None:
        if not self.options.inputs:
            source.path.unlink()


def parse_peer(text: str) -> tuple[str, list[str]]:
    name, _, command = text.partition("=")
    if name not in [row.name for row in ROWS] or not ("{}" in command or "{folder}" in command):
        raise argparse.ArgumentTypeError("give a row's name, =, and a command with {} for the file")
    return name, shlex.split(command)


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
    parser.add_argument("--no-peers", action="store_true", help="measure trc alone")
    parser.add_argument(
        "--build", type=Path, default=OWN_BUILD, help="measure another build, on the rows it has"
    )
    parser.add_argument(
        "--inputs", type=Path, help="keep the inputs in this folder, and reuse those that it has"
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
        benchmark = Benchmark(options, Path(folder))
        holds = benchmark.measure_growth() if options.growth else benchmark.measure_speed()
        if not options.growth and not options.only:
            holds &= benchmark.measure_targets()
    return 0 if holds else 1


if __name__ == "__main__":
    sys.exit(main())
