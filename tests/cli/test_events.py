"""`trc events`: its filters and its three forms."""

import csv
import io

import pytest
from support.program import DATA

DUMP = DATA / "classic/basic.bin"


@pytest.fixture(scope="module")
def events(trc):
    return trc.lines("events", DUMP)


def some(events, wanted):
    chosen = [event for event in events if wanted(event)]
    assert 0 < len(chosen) < len(events)
    return chosen


def test_names_match_lists_and_wildcards_in_any_case(trc, events):
    chosen = some(events, lambda e: e["kind"].startswith("mutex_") or e["kind"] in ("log", "free"))
    assert trc.lines("events", DUMP, "--kind", "MUTEX_*,log", "--kind=free") == chosen


def test_an_event_must_pass_every_filter(trc, events):
    sample = next(event for event in events if event["kind"] == "queue_send")
    task, queue = sample["context"], sample["object"]
    chosen = some(events, lambda e: (e.get("context"), e.get("object")) == (task, queue))
    assert trc.lines("events", "--context", task, DUMP, "--object", queue) == chosen


def test_grep_looks_in_messages_and_results(trc, events):
    message = next(event["message"] for event in events if event["kind"] == "log")
    chosen = some(events, lambda e: message.lower() in e.get("message", "").lower())
    assert trc.lines("events", DUMP, "--grep", message.upper()) == chosen
    blocked = some(events, lambda e: e["args"].get("result") == "blocked")
    assert trc.lines("events", DUMP, "--grep", "blocked") == blocked


def test_times_count_from_the_first_event_or_from_the_last(trc, events):
    first, last = events[0]["ns"], events[-1]["ns"]
    chosen = some(events, lambda e: first + 1_500_000 <= e["ns"] <= last - 2_000_000)
    assert trc.lines("events", DUMP, "--since", "1.5ms", "--until", "-2ms") == chosen
    assert trc.lines("events", DUMP, "--until", "-2ms", "--last", 7) == chosen[-7:]
    recent = some(events, lambda e: e["ns"] >= last - 3_000_000)
    assert trc.lines("events", DUMP, "--since", "-3ms") == recent


def test_a_bound_includes_an_event_that_is_on_it(trc, events):
    span = f"{events[50]['ticks'] - events[0]['ticks']}ticks"
    chosen = some(events, lambda e: e["ticks"] == events[50]["ticks"])
    assert trc.lines("events", DUMP, "--since", span, "--until", span) == chosen


def test_last_comes_after_the_other_filters(trc, events):
    logs = some(events, lambda e: e["kind"] == "log")
    assert trc.lines("events", DUMP, "--last", 3, "--kind", "log") == logs[-3:]
    assert trc.lines("events", DUMP, "--last", 0) == []
    assert trc.lines("events", DUMP, "--last", "1_000_000") == events


def test_a_name_that_matches_nothing_is_pointed_out(trc):
    done = trc.run("events", DUMP, "--context", "Nobody")
    assert (done.stdout, b"no event has the context 'Nobody'" in done.stderr) == (b"", True)


def test_an_unknown_clock_rate_is_never_made_up(trc):
    dump = DATA / "classic/frequency_zero.bin"
    assert {event["ns"] for event in trc.lines("events", dump)} == {None}
    assert "--frequency" in trc.error("events", dump, "--since", "1ms")
    event = trc.lines("events", dump, "--frequency", "2MHz")[-1]
    assert event["ns"] == event["ticks"] * 500


def test_csv_has_the_same_events(trc, events):
    rows = list(csv.DictReader(io.StringIO(trc.text("events", DUMP, "--csv"))))
    # A quote keeps a spreadsheet from taking a message such as "-8,15" for a formula.
    assert [(int(r["ticks"]), r["kind"], r["result"], r["message"].lstrip("'")) for r in rows] == [
        (e["ticks"], e["kind"], e["args"].get("result", ""), e.get("message", "")) for e in events
    ]


def test_text_has_a_heading_and_aligned_lines(trc):
    heading, *lines = trc.text("events", DUMP, "--kind", "task_switch", "--since", "-5ms").split(
        "\n"
    )
    assert heading.split() == ["time", "running", "event", "object"]
    assert {line.index("task_switch") for line in lines[:-1]} == {heading.index("event")}
    assert lines[0].lstrip().startswith("-")


@pytest.mark.parametrize(
    ("name", "form", "shown"),
    [
        (b"\x1b[2J", [], "\\x1b[2J"),
        (b"=1+1", ["--csv"], ",'=1+1,"),
        (b'\xff"\x1b\\', ["--json"], '"\\ufffd\\"\\u001b\\\\"'),
    ],
)
def test_a_name_from_the_trace_stays_text(trc, name, form, shown):
    dump = DUMP.read_bytes().replace(b"IDLE", name)
    assert shown in trc.text("events", "-", *form, input=dump)
    assert "\x1b" not in trc.text("info", "-", input=dump)
