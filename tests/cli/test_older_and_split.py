"""Streams of releases before 4.5, old snapshots, and a stream in a file for each core."""

import gzip
import struct

import pytest
from support.program import DATA

CORE_FILES = DATA / "core-files"
FIRST, SECOND = CORE_FILES / "trace0.psf", CORE_FILES / "trace1.psf"


def test_release_4_1_gives_names_and_times(trc):
    stream = DATA / "older-psf" / "stream_v4.psf"
    ticks = trc.lines("events", stream, "--kind", "os_tick")
    assert [tick["args"]["count"] for tick in ticks] == list(range(1, 101))
    assert round((ticks[-1]["ns"] - ticks[0]["ns"]) / 1e6) == 99
    assert {"Hog", "Ctl"} <= {task["name"] for task in trc.record("stats", stream)["tasks"]}
    assert {e["context"] for e in trc.lines("events", stream, "--kind", "malloc")} == {"(startup)"}


def test_release_4_4_shows_its_deadlock(trc):
    (finding,) = trc.lines("why", DATA / "older-psf" / "stream_v6.psf")
    assert (finding["kind"], finding["tasks"], finding["objects"]) == ("deadlock", ["App"], ["Log"])


@pytest.mark.parametrize("version", [2, 3])
def test_an_old_snapshot_is_refused_by_its_version(trc, version):
    dump = bytearray((DATA / "classic" / "release_302_v4.bin").read_bytes())
    dump[dump.index(b"\1\2\3\4\x71\x72\x73\x74") + 14] = version
    said = trc.error("events", "-", input=bytes(dump))
    assert f"format {version} of" in said and "damaged" not in said


def test_the_files_of_the_cores_merge_in_any_order_or_as_a_folder(trc, tmp_path):
    events = trc.lines("events", FIRST, SECOND)
    assert len(events) == 130 and {event["core"] for event in events} == {0, 1}
    assert [event["ticks"] for event in events] == sorted(event["ticks"] for event in events)
    (tmp_path / "a.psf.gz").write_bytes(gzip.compress(SECOND.read_bytes()))
    (tmp_path / "b.psf").write_bytes(FIRST.read_bytes())
    (tmp_path / "notes.txt").write_text("not a trace")
    for source in ([SECOND, FIRST], [CORE_FILES], [tmp_path]):
        assert trc.lines("events", *source) == events


def test_one_file_alone_says_what_is_missing(trc):
    assert b"core 1 is missing" in trc.run("events", FIRST).stderr
    trc.run("check", FIRST, status=2)
    assert b"holds only core 1" in trc.run("events", SECOND).stderr
    assert b"missing" not in trc.run("events", CORE_FILES).stderr


@pytest.mark.parametrize("stray", [FIRST, SECOND, DATA / "psf" / "psf-v14.psf"])
def test_a_file_that_is_no_further_core_is_refused(trc, stray):
    assert "not the file of another core" in trc.error("events", FIRST, SECOND, stray)


def test_large_files_merge_by_time_over_many_laps(trc, tmp_path):
    """One core writes 12 MB, more than may wait, and the other a record in each half of a lap."""
    first = FIRST.read_bytes()
    start = next(p["offset"] for p in trc.lines("packets", FIRST) if p["type"] == "record")
    steps, counts = (60_000, 2_000_000_000), (800_000, 24)
    for core, lead in enumerate((first[: start + 24], b"")):
        counter = 7 if core == 0 else 1
        records = (
            struct.pack(
                "<HHIQ", 0x1020, core << 12 | (counter + i) % 4096, time % 2**32, 0x100 + core
            )
            for i, time in enumerate(range(1, counts[core] * steps[core], steps[core]))
        )
        (tmp_path / f"trace{core}.psf").write_bytes(lead + b"".join(records))
    sparse = trc.lines("events", tmp_path, "--object", "0x00000101")
    assert [event["ticks"] for event in sparse] == [1 + i * steps[1] for i in range(counts[1])]
    info = trc.record("info", tmp_path)
    assert info["events"] == 1 + sum(counts) and info["duration_ticks"] == 1 + 799_999 * steps[0]
