"""trc export, as a user runs it."""

import csv
import gzip
import json
import signal
import socket
import subprocess
from collections import Counter

import pytest
from support.program import DATA

BASIC = DATA / "classic" / "basic.bin"
TIMELINES = [".pftrace", ".fxt"]


def slices_of(events):
    """(track's name, name, nanoseconds) of each slice, all of which must end."""
    begun = {}
    for event in events:
        stack = begun.setdefault(event.get("args", {}).get("track"), [])
        if event["kind"] == "slice_begin":
            stack.append(event)
        elif event["kind"] == "slice_end":
            begin = stack.pop()
            yield begin["context"], begin["object"], event["ns"] - begin["ns"]
    assert not any(begun.values())


@pytest.mark.parametrize("suffix", TIMELINES)
@pytest.mark.parametrize(
    "capture",
    ["classic/basic.bin", "classic/handle_reuse.bin", "psf/psf-dropped.psf", "swo/swo-v14.swo"],
)
def test_each_task_runs_as_long_as_stats_says(trc, tmp_path, capture, suffix):
    export = tmp_path / f"out{suffix}"
    trc.run("export", DATA / capture, "-o", export)
    running = Counter()
    for track, name, length in slices_of(trc.lines("events", export, "--strict")):
        running[track] += length if name == "Running" else 0
    tick_ns = 10**9 // trc.record("info", DATA / capture)["frequency"]
    expected = Counter()
    for task in trc.record("stats", DATA / capture)["tasks"]:
        expected[task["name"]] += task["cpu_ticks"] * tick_ns
    assert +running == +expected != Counter()


def test_arrows_start_at_the_calls_that_wake_tasks(trc, tmp_path):
    trc.run("export", BASIC, "-o", tmp_path / "a.pftrace")
    starts = {e["object"] for e in trc.lines("events", tmp_path / "a.pftrace", "--kind=flow_step")}
    assert {"queue_send SensorQ", "mutex_give BusLock", "event_group_set Flags"} <= starts


def test_an_export_can_be_gzipped_and_exported_again(trc, tmp_path):
    first, packed, second = (tmp_path / name for name in ("a.pftrace", "a.gz", "b.fxt"))
    trc.run("export", BASIC, "-o", first)
    packed.write_bytes(gzip.compress(first.read_bytes()))
    trc.run("export", packed, "-o", second)
    slices = [
        Counter(s for s in slices_of(trc.lines("events", f)) if s[2]) for f in (first, second)
    ]
    assert slices[0] == slices[1] != Counter()


def test_lists_are_what_events_prints_and_take_every_filter(trc, tmp_path):
    for name, flag in (("a.jsonl", "--json"), ("a.CSV", "--csv")):
        trc.run("export", BASIC, "--kind", "log", "--output", tmp_path / name)
        assert (tmp_path / name).read_bytes() == trc.run("events", BASIC, "--kind=log", flag).stdout
    with (tmp_path / "a.CSV").open(newline="") as file:
        assert {row["kind"] for row in csv.DictReader(file)} == {"log"}


def test_a_report_is_titled_after_its_source(trc, tmp_path):
    trc.run("export", BASIC, "-o", tmp_path / "a.html")
    assert "basic.bin" in (tmp_path / "a.html").read_text()


def test_a_timeline_takes_a_window_but_no_other_filter(trc, tmp_path):
    export = tmp_path / "a.pftrace"
    assert "--since" in trc.error("export", BASIC, "-o", export, "--context", "Logger")
    trc.run("export", BASIC, "-o", export, "--since", "10ms", "--until", "20ms")
    times = [event["ns"] for event in trc.lines("events", export)]
    assert 9_000_000 < times[-1] - times[0] <= 10_000_000


def test_says_what_it_can_write(trc, tmp_path):
    assert "-o FILE" in trc.error("export", BASIC)
    assert ".pftrace, .fxt" in trc.error("export", BASIC, "-o", tmp_path / "a.txt")
    assert not list(tmp_path.iterdir())


def test_a_file_is_replaced_only_by_force_and_only_by_a_whole_one(trc, tmp_path):
    export = tmp_path / "a.fxt"
    export.write_text("precious")
    assert "--force" in trc.error("export", BASIC, "-o", export)
    trc.error("export", tmp_path / "missing.bin", "-o", export, "--force")
    assert export.read_text() == "precious"
    trc.run("export", BASIC, "-o", export, "--force")
    assert trc.record("info", export)["format"] == "fxt"
    assert "being read" in trc.error("export", export, "-o", f"{tmp_path}/./a.fxt", "--force")
    assert list(tmp_path.iterdir()) == [export]


def test_no_time_is_invented(trc, tmp_path):
    export = tmp_path / "a.pftrace"
    no_rate = DATA / "classic" / "frequency_zero.bin"
    assert "--frequency" in trc.error("export", no_rate, "-o", export)
    assert "no timestamps" in trc.error("export", DATA / "itm" / "printf_bytes.swo", "-o", export)
    assert not list(tmp_path.iterdir())
    trc.run("export", no_rate, "-o", export, "--frequency", "25MHz")
    assert "Running" in {name for _, name, _ in slices_of(trc.lines("events", export))}


@pytest.mark.parametrize("suffix", TIMELINES)
def test_ctrl_c_leaves_a_whole_file_of_a_live_source(trc, tmp_path, suffix):
    capture, export = DATA / "psf" / "psf-v14.psf", tmp_path / f"live{suffix}"
    with socket.create_server(("127.0.0.1", 0)) as server:
        server.settimeout(60)
        command = [trc.program, "export", f"tcp:127.0.0.1:{server.getsockname()[1]}", "-o", export]
        with subprocess.Popen(command, stderr=subprocess.PIPE) as process:
            try:
                with server.accept()[0] as connection:
                    connection.sendall(capture.read_bytes())
                # It connects again only when it has read all that the first connection held.
                with server.accept()[0]:
                    process.send_signal(signal.SIGINT)
                    assert process.wait(60) == 0
            finally:
                process.kill()
    switches = trc.record("stats", capture)["kinds"]["task_switch"]
    slices = list(slices_of(trc.lines("events", export, "--strict")))
    assert sum(track == "CPU" for track, _, _ in slices) >= switches - 1


def test_json_of_a_perfetto_trace_names_its_source(trc, tmp_path):
    trc.run("export", BASIC, "-o", tmp_path / "a.pftrace")
    trc.run("export", tmp_path / "a.pftrace", "-o", tmp_path / "a.jsonl")
    events = [json.loads(line) for line in (tmp_path / "a.jsonl").read_text().splitlines()]
    assert {event["source"] for event in events} == {"perfetto"}
    assert [event["ns"] for event in events] == sorted(event["ticks"] for event in events)


def port_writes(port, data, size=1):
    """ITM writes, each with a timestamp of one tick."""
    chunks = [data[at : at + size].ljust(size, b"\0") for at in range(0, len(data), size)]
    return b"".join(bytes([port << 3 | min(size, 3)]) + chunk + b"\x10" for chunk in chunks)


@pytest.mark.parametrize("size", [1, 4])
@pytest.mark.parametrize("port", [0, 5])
@pytest.mark.parametrize(
    ("written", "lines"),
    [
        (b"\x1b[1;32mready\x1b[0m\r\nnext\n", ["ready", "next"]),
        ("温度 25°C\n".encode(), ["温度 25°C"]),
        (b"\r\nat 25\xb0C\n", ["at 25\\xb0C"]),
    ],
)
def test_an_export_has_the_lines_of_the_console(trc, tmp_path, port, size, written, lines):
    source = [tmp_path / "swo", "--format=itm", "--itm-clock=1M"]
    source[0].write_bytes(port_writes(port, written, size))
    trc.run("export", *source, "-o", tmp_path / "a.pftrace")
    events = trc.lines("events", tmp_path / "a.pftrace")
    assert [(e["kind"], e["object"]) for e in events] == [("instant", line) for line in lines]
    shown = [line.removeprefix("port 5: ") for line in trc.text("console", *source).splitlines()]
    assert [line for line in shown if line] == lines


@pytest.mark.parametrize("values", [[200, 150, 180, 10, 90], [72, 73] * 200, [10, 65, 10, 66]])
def test_bytes_that_make_no_line_are_numbers(trc, tmp_path, values):
    source = [tmp_path / "swo", "--format=itm", "--itm-clock=1M"]
    source[0].write_bytes(port_writes(5, bytes(values)))
    trc.run("export", *source, "-o", tmp_path / "a.pftrace")
    assert [e["args"]["value"] for e in trc.lines("events", tmp_path / "a.pftrace")] == values
    assert trc.text("console", *source).count("itm_write") == len(values)
