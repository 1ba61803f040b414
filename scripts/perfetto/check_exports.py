"""Loads trc's exports into trace_processor, and compares what its SQL says with the truth files.

check_exports.py TRC ENGINE_FOLDER
"""

import gzip
import json
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

HERE = Path(__file__).resolve().parent
DATA = HERE.parents[1] / "tests" / "data"
CAPTURES = ["classic/basic", "ringbuffer/rb-two-cores", "swo/swo-v14"]
SUFFIXES = [".pftrace", ".fxt"]

Json = dict[str, Any]

COMPLAINTS = """
    select json_group_object(name, value) from stats
    where value > 0 and (severity != 'info' or name glob 'flow_*' or name glob 'misplaced_*')"""
SLICES = """
    select json_group_array(json_array(thread.name, slice.name, ts, dur)) from slice
    join thread_track on track_id = thread_track.id join thread using (utid)"""
ARROWS = """
    select json_group_array(json_array(cause.name, effect.name)) from flow
    join slice cause on cause.id = slice_out join slice effect on effect.id = slice_in"""


@dataclass
class Slice:
    track: str
    name: str
    start: int
    length: int


def query(engine: Path, trace: Path, *statements: str) -> list[Any]:
    command = ["node", str(HERE / "query.js"), str(engine), str(trace), *statements]
    output = subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout
    return [json.loads(line) for line in output.splitlines()]


def true_running_ticks(truth: Json) -> tuple[Counter[str], Counter[str]]:
    """Each task's ticks up to the last listed event, and those of the interrupts."""
    if "cpu_ticks" in truth:
        return Counter(truth["cpu_ticks"]), Counter(truth["isr_ticks"])
    tasks: Counter[str] = Counter()
    running: dict[int, str] = {}
    before = 0
    for event in truth["events"]:
        for task in running.values():
            tasks[task] += event["ticks"] - before
        before = event["ticks"]
        if event["kind"] == "task_switch":
            running[event.get("core", 0)] = event["object"]
        elif event["kind"] == "isr_begin":
            running.pop(event.get("core", 0), None)
    return tasks, Counter()


def faults_of(truth: Json, slices: list[Slice]) -> Iterator[str]:
    tick_ns, remainder = divmod(10**9, truth["info"]["frequency"])
    assert not remainder, "these captures are chosen to need no rounding"
    tasks, interrupts = true_running_ticks(truth)
    assert tasks, "the truth file has no task"

    # The trace goes on a little after the last event that the truth file lists.
    first_switch = next(event for event in truth["events"] if event["kind"] == "task_switch")
    start = min(s.start for s in slices if s.name == "Running")
    end = start + (truth["events"][-1]["ticks"] - first_switch["ticks"]) * tick_ns
    on_own_track: Counter[str] = Counter()
    on_cores: Counter[str] = Counter()
    for s in slices:
        length = max(0, min(s.start + s.length, end) - s.start)
        if s.name == "Running":
            on_own_track[s.track] += length
        elif s.track.rstrip("0123456789") == "CPU":
            on_cores[s.name] += length

    for name, ticks in (tasks + interrupts).items():
        if on_cores[name] != ticks * tick_ns:
            yield f"the cores run {name} for {on_cores[name]} ns, not {ticks * tick_ns}"
    for name in tasks | on_own_track:
        if on_own_track[name] != tasks[name] * tick_ns:
            yield f"{name} is Running for {on_own_track[name]} ns, not {tasks[name] * tick_ns}"

    logged = Counter(s.name for s in slices if s.track.startswith("Log"))
    lines = [e["message"] for e in truth["events"] if e["kind"] == "log"]
    for line in Counter(lines + truth.get("text", {}).get("0", "").splitlines()) - logged:
        yield f"no log track says {line!r}"


def check(trc: str, engine: Path, capture: str, export: Path) -> list[str]:
    truth_file = DATA / f"{capture}.truth.json.gz"
    truth = json.loads(gzip.decompress(truth_file.read_bytes()))
    source = truth_file.with_name(truth["file"])
    subprocess.run([trc, "export", source, "-o", export, "--force"], check=True)

    complaints, rows, arrows = query(engine, export, COMPLAINTS, SLICES, ARROWS)
    faults = [f"trace_processor counts {count} {name}" for name, count in complaints.items()]
    if "queue_send" in truth["kinds"] and not any(
        cause.startswith("queue_send") and effect == "Ready to run" for cause, effect in arrows
    ):
        faults.append("no arrow leads from a send to the task that it woke")
    return faults + list(faults_of(truth, [Slice(*row) for row in rows]))


def main(trc: str, engine: str) -> int:
    failed = False
    with tempfile.TemporaryDirectory() as folder:
        for capture in CAPTURES:
            for suffix in SUFFIXES:
                faults = check(trc, Path(engine), capture, Path(folder) / f"export{suffix}")
                print(f"{capture} as {suffix}:", "; ".join(faults) or "ok", flush=True)
                failed |= bool(faults)
    return int(failed)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
