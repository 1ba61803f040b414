"""`trc snapshot` of a dump, in the shell."""

import pytest
from support.program import DATA

DEADLOCK = DATA / "classic" / "deadlock.bin"


@pytest.mark.parametrize("dump", ["series/classic/08.bin", "series/ringbuffer/08.bin"])
def test_the_recorder_is_cut_out_of_an_image_of_ram(trc, tmp_path, dump):
    recorder = (DATA / dump).read_bytes()
    ram, saved = tmp_path / "ram.bin", tmp_path / "saved.bin"
    ram.write_bytes(bytes(0x1234) + recorder + bytes(500))
    text = trc.text("snapshot", "--from", ram, "--address", "0x2000_0000", saved)
    assert " at 0x20001234, FreeRTOS, 25 MHz\n" in text
    assert f"Saved {len(recorder)} bytes to {saved}\n" in text
    assert saved.read_bytes() == recorder


def test_a_file_is_replaced_only_with_force(trc, tmp_path):
    saved = tmp_path / "saved.bin"
    saved.write_bytes(b"precious")
    assert "--force" in trc.error("snapshot", "--from", DEADLOCK, saved)
    assert saved.read_bytes() == b"precious"
    trc.run("snapshot", "--from", DEADLOCK, saved, "--force")
    assert len(saved.read_bytes()) == trc.record("info", DEADLOCK)["size"]


def test_the_summary_is_of_all_events_whatever_the_filters(trc):
    summary, listing = trc.text(
        "snapshot", "--from", DEADLOCK, "--kind", "mutex_take", "--last", 2
    ).split("\n\n")[:2]
    assert f"\n{len(trc.lines('events', DEADLOCK))} events over " in summary
    _heading, *rows = listing.splitlines()
    assert len(rows) == 2
    assert all(row.lstrip().startswith("-") and "mutex_take" in row for row in rows)


@pytest.mark.parametrize(
    ("case", "words"),
    [
        ("wrapped", "; older ones were overwritten\n"),
        ("stop_when_full", "; the buffer then filled"),
        ("frequency_zero", " ticks\n"),
        ("no_events", "\n0 events\n"),
    ],
)
def test_the_summary_says_what_the_events_lack(trc, case, words):
    assert words in trc.text("snapshot", "--from", DATA / "classic" / f"{case}.bin")


def test_a_problem_is_named_after_the_events(trc):
    assert "deadlock" in trc.text("snapshot", "--from", DEADLOCK).split("\n\n")[2].lower()


def test_with_no_target_the_error_says_what_to_do(trc):
    assert "--from DUMP" in trc.error("snapshot")
    assert "no recorder in" in trc.error("snapshot", "--from", __file__)
    assert "one FILE" in trc.error("snapshot", "--from", DEADLOCK, "a", "b")
