"""`trc timeline`, in a pipe and in a real terminal."""

from collections import Counter

import pytest
from support.program import DATA
from support.scenario import Scenario, periodic
from support.tmux import Tmux

INVERSION = DATA / "classic/inversion_semaphore.bin"


def quarters(folder, length=10_000):
    """Four stretches: Low runs, High runs, High waits and Low runs, nothing runs."""
    s = Scenario(Low=1, High=2).create("queue", "Q").switch("Low").after(length).wake("High")
    s.after(length).block("Q", then="Low").after(length).sleep().after(length)
    return s.tick().save(folder)


def test_rows_show_running_ready_and_blocked_by_priority(trc, tmp_path):
    lines = trc.text("timeline", quarters(tmp_path, 8192), "--ascii", "--width", 54).splitlines()
    assert lines[:5] == [
        "       0           10 ms       20 ms       30 ms",
        "       +-----------+-----------+-----------+---",
        "High             ##########....................  25.0%",
        "Low    ##########----------##########            50.0%",
        "IDLE                                 ##########  25.0%",
    ]


@pytest.mark.parametrize(
    "window", [("12ms", "22ms"), ("-28ms", "22ms"), ("12ms", "-18ms"), ("-28ms", "-18ms")]
)
def test_a_window_knows_the_state_that_came_before_it(trc, tmp_path, window):
    spans = trc.lines("timeline", quarters(tmp_path), "--since", window[0], "--until", window[1])
    assert {(s["context"], s["state"], s["ticks"], s["end_ticks"], s["object"]) for s in spans} == {
        ("High", "running", 12_000, 20_000, None),
        ("Low", "ready", 12_000, 20_000, None),
        ("Low", "running", 20_000, 22_000, None),
        ("High", "blocked", 20_000, 22_000, "Q"),
    }


def test_running_spans_add_up_to_the_time_in_stats(trc):
    path = DATA / "classic/basic.bin"
    ticks = Counter()
    for span in trc.lines("timeline", path):
        ticks[span["context"]] += (span["end_ticks"] - span["ticks"]) * (span["state"] == "running")
    stats = trc.record("stats", path)
    assert ticks == Counter({a["name"]: a["cpu_ticks"] for a in stats["tasks"] + stats["isrs"]})


def test_a_long_trace_shows_each_columns_load(trc, tmp_path):
    s = periodic(Scenario(Control=1).switch("IDLE"), 2000, work=100)
    path = periodic(s, 2000, work=900).save(tmp_path)
    row = trc.text("timeline", path, "--ascii", "--context", "con*").splitlines()[2].split()
    assert set(row[1][:40]) == {"|"}
    assert set(row[1][-40:]) == {"#"}
    assert row[2] == "50.0%"


def test_a_gap_is_drawn_as_one(trc):
    assert "?" in trc.text("timeline", DATA / "psf/psf-dropped.psf").split("(gaps)")[1]


def test_an_empty_window_says_what_the_trace_covers(trc, tmp_path):
    done = trc.run("timeline", quarters(tmp_path), "--since", "1s")
    assert (done.stdout, b"covers 40.0 ms" in done.stderr) == (b"", True)


@pytest.mark.parametrize(("columns", "locale", "mark"), [(132, "C.UTF-8", "█"), (60, "C", "#")])
def test_it_is_as_wide_as_the_terminal_and_keeps_to_its_characters(
    trc, tmp_path, columns, locale, mark
):
    with Tmux(tmp_path, columns, locale=locale) as terminal:
        terminal.type(f"clear; '{trc.program}' timeline '{INVERSION}'")
        screen = terminal.wait_for("a column is")
        assert "\x1b[" in terminal.screen(colours=True)
    rows = [line for line in screen.splitlines() if line.endswith("%")]
    assert [row.split()[0] for row in rows] == [
        "BusManager",
        "Comms",
        "Weather",
        "IDLE",
        "(startup)",
    ]
    assert {len(row) for row in rows} == {columns}
    assert mark in rows[1]
    assert screen.isascii() == (locale == "C")
