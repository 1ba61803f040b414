"""FXT and Perfetto traces that are too large to keep, or that unpack to be."""

import json
import subprocess
import sys
import zlib

import pytest
from support.program import ROOT


@pytest.mark.parametrize("form", ["fxt", "perfetto"])
def test_benchmark_inputs_hold_what_they_should_and_sort_on_disk(trc, tmp_path, form):
    trace = tmp_path / "trace"
    generator = ROOT / "scripts" / "benchmarks" / "interchange_inputs.py"
    kinds = json.loads(subprocess.check_output([sys.executable, "-B", generator, form, trace, "8"]))
    assert trc.record("stats", trace, "--strict")["kinds"] == kinds

    times = [
        int(line.split(b",")[0])
        for line in trc.run("events", trace, "--csv").stdout.split(b"\n")[1:-1]
    ]
    assert len(times) == sum(kinds.values())
    assert times == sorted(times)


def field(tag, body):
    return tag + bytes(len(body) >> shift & 127 | 128 for shift in (0, 7, 14, 21)) + b"\0" + body


def packet(body):
    return field(b"\x0a", body)


def compressed(packets):
    return packet(field(b"\x92\x03", zlib.compress(packets)))


def bundle(tag, body):
    return packet(field(b"\x0a", field(tag, body)))


def test_a_small_file_may_not_unpack_without_bound(trc):
    assert "100 times their size" in trc.error("info", "-", input=compressed(bytes(20 << 20)) * 50)


def test_sequences_may_not_intern_without_bound(trc):
    interned = field(b"\x62", field(b"\x12", b"\x08\x01\x12\x01a"))
    trace = b"".join(
        packet(bytes([0x50, number & 127 | 128, number >> 7 & 127 | 128, number >> 14]) + interned)
        for number in range(140_000)
    )
    assert "intern takes more than 256 MiB" in trc.error("stats", "-", input=trace)


def test_a_bundle_may_not_hold_names_or_events_without_bound(trc):
    too_many = (1 << 20) + 1
    names = b"\x2a\0" * too_many
    tags = [b"\x0a", b"\x12", b"\x1a", b"\x22", b"\x32"]
    switches = b"\x2a\0" + b"".join(field(tag, bytes(too_many)) for tag in tags)
    for compact in (names, switches):
        trace = compressed(bundle(b"\x22", compact))
        assert "more than 1048576 events or names" in trc.error("stats", "-", input=trace)


@pytest.mark.parametrize("tag", [b"\xa2\x02", b"\x62"])
def test_a_track_event_may_not_list_flows_or_values_without_bound(trc, tag):
    trace = packet(b"\x40\x01" + field(b"\x5a", b"\x48\x03" + field(tag, b"\x01" * 4097)))
    assert "more than 4096 flows or counter values" in trc.error("stats", "-", input=trace)


@pytest.mark.parametrize(
    ("text", "value"), [(b"-7", -7), (b"-12.25", -12.25), (b"0.1", 0.1), (b"1.2.3", None)]
)
def test_an_atrace_counter_may_have_a_fraction(trc, text, value):
    event = b"\x08\x01\x10\x02" + field(b"\x1a", field(b"\x12", b"C|2|load|" + text))
    read = trc.record("events", "-", input=bundle(b"\x12", event))
    assert read["kind"] == ("log" if value is None else "counter")
    assert read.get("args", {}).get("value") == value


@pytest.mark.parametrize("suffix", ["pftrace", "fxt"])
def test_an_export_holds_only_valid_text(trc, tmp_path, suffix):
    text = b"caf\xc3\xa9\xff\xe2\x82!"
    annotation = field(b"\x22", field(b"\x52", b"note") + field(b"\x32", b"a " + text))
    trace = packet(
        b"\x40\x01" + field(b"\x5a", b"\x48\x03" + field(b"\xba\x01", text) + annotation)
    )
    export = tmp_path / f"export.{suffix}"
    trc.run("export", "-", "-o", export, input=trace)
    read = trc.record("events", export)
    assert (read["object"], read["args"]["note"]) == ("café???!", "a café???!")
