"""Several dumps, or their folder, as one SOURCE."""

import gzip
import shutil

import pytest
from support.program import DATA

FORMATS = ["classic", "ringbuffer"]


def dumps(series, *numbers):
    return [DATA / "series" / series / f"{number:02}.bin" for number in numbers]


def of_kind(events, kind):
    return [event for event in events if event["kind"] == kind]


@pytest.mark.parametrize("series", FORMATS)
def test_a_folder_is_read_in_numeric_order_and_its_other_files_are_passed_over(
    trc, tmp_path, series
):
    files = dumps(series, *range(1, 9))
    for number, file in enumerate(files, start=7):
        (tmp_path / f"stop-{number}.bin.gz").write_bytes(gzip.compress(file.read_bytes()))
    (tmp_path / "index.csv").write_text("file,time\n")
    (tmp_path / "empty").touch()
    (tmp_path / "older").mkdir()

    done = trc.run("events", tmp_path, "--json", "--strict")
    assert done.stdout == trc.run("events", *files, "--json").stdout
    assert not done.stderr
    assert trc.record("info", tmp_path)["dumps"] == 8


@pytest.mark.parametrize("series", FORMATS)
def test_the_file_that_others_were_renamed_to_make_way_for_is_the_newest(trc, tmp_path, series):
    files = dumps(series, 1, 2, 3, 4)
    names = ["dump.bin.1", "dump.bin.2", "dump.bin.10", "dump.bin"]
    for name, file in zip(names, files, strict=True):
        shutil.copy(file, tmp_path / name)
    assert trc.lines("events", tmp_path) == trc.lines("events", *files)


@pytest.mark.parametrize("series", FORMATS)
def test_a_dump_that_is_given_twice_adds_nothing(trc, series):
    assert trc.lines("events", *dumps(series, 4, 4)) == trc.lines("events", *dumps(series, 4))


@pytest.mark.parametrize("series", FORMATS)
def test_dumps_that_do_not_overlap_have_one_lost_event_between_them(trc, series):
    first, last = (trc.lines("events", file) for file in dumps(series, 1, 8))
    joined = trc.lines("events", *dumps(series, 1, 8))
    assert joined.pop(len(first))["kind"] == "lost"
    assert joined == first + last


@pytest.mark.parametrize("series", FORMATS)
def test_a_reboot_is_a_restart_after_which_time_still_rises(trc, series):
    before = trc.lines("events", *dumps(series, 7, 8))
    after = trc.lines("events", *dumps(series, 1, 2))
    joined = trc.lines("events", *dumps(series, 7, 8, 1, 2))
    assert [event["kind"] for event in joined] == [
        *(event["kind"] for event in before),
        "restart",
        *(event["kind"] for event in after),
    ]
    ticks = [event["ticks"] for event in joined]
    assert ticks == sorted(ticks)
    assert ticks[-1] - ticks[len(before)] == after[-1]["ticks"] - after[0]["ticks"]


def test_a_run_at_another_clock_rate_keeps_its_durations(trc):
    files = DATA / "classic" / "basic.bin", DATA / "classic" / "systick.bin"
    alone = trc.lines("events", files[1])
    joined = trc.lines("events", *files)
    (restart,) = of_kind(joined, "restart")
    assert joined[-1]["ns"] - restart["ns"] == alone[-1]["ns"] - alone[0]["ns"]


def test_a_dump_that_is_cut_short_is_left_out_and_reported(trc, tmp_path):
    whole, cut = dumps("classic", 1, 2)
    shutil.copy(whole, tmp_path)
    (tmp_path / cut.name).write_bytes(cut.read_bytes()[:3000])
    *events, damage = trc.lines("events", tmp_path)
    assert events == trc.lines("events", whole)
    assert "02.bin is cut short" in damage["message"]


def test_what_cannot_be_joined_is_named(trc, tmp_path):
    assert "holds no whole dump" in trc.error("events", tmp_path)
    notes = tmp_path / "notes.txt"
    notes.write_text("not a dump\n")
    assert "notes.txt holds no recorder" in trc.error("events", *dumps("classic", 1), notes)
    assert "missing.bin" in trc.error("events", *dumps("classic", 1), tmp_path / "missing.bin")


@pytest.mark.parametrize("series", FORMATS)
def test_dumps_of_different_sessions_are_different_runs(trc, tmp_path, series):
    rows = ["dump,time,reason,pc,function,file,line,session"]
    for number, file in enumerate(dumps(series, 1, 2, 7, 8), start=1):
        shutil.copy(file, tmp_path / f"{number:06}.bin")
        rows.append(f'{number:06}.bin,,"a, b",,,,{number}' + ["", "", ",3", ",3"][number - 1])
    assert not of_kind(trc.lines("events", tmp_path), "restart")
    (tmp_path / "index.csv").write_text("\n".join(rows))
    (restart,) = of_kind(trc.lines("events", tmp_path), "restart")
    assert "session" in restart["message"]


def test_a_newest_dump_that_holds_no_recorder_does_not_pass(trc, tmp_path):
    shutil.copy(DATA / "classic" / "healthy.bin", tmp_path / "000001.bin")
    (tmp_path / "firmware.bin").write_bytes(bytes(5000))
    trc.run("check", tmp_path)
    (tmp_path / "000002.bin").write_bytes(bytes(5000))
    assert b"000002.bin holds no recorder" in trc.run("check", tmp_path, status=2).stderr
