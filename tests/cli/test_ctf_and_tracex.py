"""The ways in which a CTF trace is named, and every command on CTF and on TraceX."""

import gzip
import shutil

import pytest
from support.program import DATA

FOLDER = DATA / "ctf/uart_deadlock"
STREAM, METADATA = FOLDER / "channel0_0", FOLDER / "metadata"
THREADX = [DATA / "tracex/deadlock.trx", "--frequency", "25M"]


@pytest.fixture
def folder(tmp_path):
    shutil.copy(METADATA, tmp_path)
    return tmp_path


def test_each_way_to_name_a_trace_gives_the_same_events(trc, folder):
    wanted = trc.text("events", FOLDER)
    (folder / "capture.gz").write_bytes(gzip.compress(STREAM.read_bytes()))
    for source in ([STREAM], [METADATA], [folder], [folder / "capture.gz", "--metadata", METADATA]):
        done = trc.run("events", *source)
        assert (done.stdout.decode(), done.stderr) == (wanted, b"")
    assert trc.text("events", "-", "--metadata", METADATA, input=STREAM.read_bytes()) == wanted


def test_metadata_saved_on_windows_gives_the_same_events(trc, tmp_path):
    saved = tmp_path / "metadata.txt"
    saved.write_bytes(b"\xef\xbb\xbf" + METADATA.read_bytes().replace(b"\n", b"\r\n"))
    assert trc.text("events", STREAM, "--metadata", saved) == trc.text("events", FOLDER)


def test_a_folder_must_show_which_file_is_the_stream(trc, folder):
    assert "and no stream" in trc.error("events", folder)
    shutil.copy(STREAM, folder / "capture")
    (folder / "notes.txt").write_text("Monday's run")
    assert "several files that could be the stream" in trc.error("events", folder)
    (folder / "capture").rename(folder / "channel0_0")
    assert trc.text("events", folder) == trc.text("events", FOLDER)


def test_a_stream_by_itself_asks_for_its_metadata(trc, tmp_path):
    assert "Give --metadata FILE" in trc.error("events", shutil.copy(STREAM, tmp_path))


def test_a_capture_that_stops_inside_a_record_still_shows_its_deadlock(trc, folder):
    (folder / "channel0_0").write_bytes(STREAM.read_bytes()[:-2])
    first, *_ = trc.lines("why", folder)
    assert (first["kind"], first["severity"]) == ("deadlock", "problem")


def test_an_array_that_has_filled_says_that_it_lacks_the_end(trc, folder):
    (folder / "channel0_0").write_bytes(STREAM.read_bytes() + bytes(9))
    assert "the buffer then filled" in trc.text("info", folder)
    assert "filled" not in trc.text("info", DATA / "ctf/ram_healthy")


def test_why_names_the_rules_that_ctf_gives_it_no_means_for(trc):
    said = trc.text("why", DATA / "ctf/ram_inversion")
    assert "priority inversion" in said.partition("Not checked:")[2]


@pytest.mark.parametrize("source", [[FOLDER], THREADX], ids=["ctf", "tracex"])
def test_every_command_works(trc, source, tmp_path):
    assert "deadlock" in trc.text("check", *source, status=1)
    for command in ("stats", "timeline"):
        assert "Planner" in trc.text(command, *source)
    assert len(trc.lines("packets", *source)) > 150
    trc.run("export", *source, "-o", tmp_path / "out.html")
    assert "Planner" in (tmp_path / "out.html").read_text()
    for name in ("out.pftrace", "out.fxt"):
        trc.run("export", *source, "-o", tmp_path / name)
        assert "Planner" in trc.text("events", tmp_path / name)


def test_tracex_asks_for_its_clock_rate_where_one_is_needed(trc, tmp_path):
    assert "--frequency" in trc.error("export", THREADX[0], "-o", tmp_path / "out.pftrace")
