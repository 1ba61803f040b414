"""The top of the report: the banner, the findings and the state at the halt."""

import re

from support.program import DATA
from support.scenario import Scenario, periodic

GREEN = "rgb(31, 135, 72)"


def banner_colour(page):
    return page.value("getComputedStyle(byId('verdict')).borderLeftColor")


def test_the_banner_gives_the_reach_and_is_not_green_over_lost_events(show):
    page = show(periodic(Scenario(Control=1).switch("IDLE"), 100))
    assert page.text("#verdict strong") == "No problem found in 99.2 ms of trace."
    assert "Not checked: " in page.text("#verdict")
    assert banner_colour(page) == GREEN
    assert page.text("#origin") == "Times count from the first event, which is at 0."

    page = show(periodic(periodic(Scenario(Control=1).switch("IDLE"), 100).lose(7), 100))
    assert "with 1 gap" in page.text("#verdict")
    assert "7 events were lost" in page.text("#verdict")
    assert banner_colour(page) != GREEN


def test_a_leak_is_a_suspect_whose_proofs_have_size_and_address(show):
    page = show(DATA / "classic/heap_leak.bin")
    assert page.texts(".suspect .title") == ["suspect: heap leak since -127.990 ms"]
    assert page.texts(".proofs td:last-child")[0] == "ok address=0x200054b0 size=128 (not freed)"
    assert "A cache that is warming up" in page.text(".suspect")
    assert banner_colour(page) != GREEN
    assert page.text("#origin") == "Times count back from the last event, which is at 0."


def test_a_consequence_stands_under_its_cause(show, trc):
    source = DATA / "classic/heap_exhausted.bin"
    cause, effect = trc.lines("why", source)[:2]
    page = show(source)
    assert page.texts("#findings summary")[:2] == [
        cause["summary"],
        f"as a result, {effect['summary']}",
    ]
    assert page.box(".follows")["left"] > page.box("#findings .problem")["left"]
    assert re.match(r"\d problems? found\. Looked at ", page.text("#verdict"))


def test_a_core_with_no_recorder_has_the_findings_and_the_state(show, halt, trc):
    words = halt("freertos9_m3_abba").words
    tasks = trc.lines("tasks", *words, "--backtrace")
    page = show(*words)
    assert page.texts("h2") == ["State at the halt"]
    assert page.text("#verdict strong") == "1 problem found. Looked at the state at the halt."
    assert "send_packet at main.c:44" in page.text(".finding .rows")
    assert page.column("#halt", 1) == ["Radio", "Storage", "Blink", "IDLE"]
    assert page.column("#halt", 4)[0] == "mutex flash_lock, held by Storage"
    assert page.column("#halt", 6) == [str(task["least_free_stack"]) for task in tasks]
    assert page.value("document.documentElement.scrollWidth") <= page.width

    page.tab_to("#halt summary")
    page.press("Enter")
    frames = page.texts("#halt details[open] td:last-child")
    assert [frame.split()[0] for frame in frames] == [f["function"] for f in tasks[0]["backtrace"]]


def test_a_finding_has_its_place_and_callers(show, halt):
    page = show(*halt("late_assertion").words)
    assert page.texts(".places td")[:2] == [
        "in xQueueGenericSend at queue.c:960",
        "called from shell at app.c:71",
    ]


def test_a_fault_has_its_registers(browser, export, halt):
    page = browser.open(export(*halt("late_hard_fault").words))
    assert "precise bus error" in page.text(".problem summary")
    assert "CFSR" in page.text("#halt pre")


def test_times_are_written_as_the_program_writes_them(browser, export, trc):
    source = DATA / "classic/inversion_semaphore.bin"
    page = browser.open(export(source))
    times = r"-?\d+(?:\.\d+)? (?:[mun]?s)\b"
    tables = trc.text("stats", source).partition("\n")[2].partition("\nheap\n")[0]
    shown = " | ".join(page.texts("#tables section:nth-child(-n + 5) td"))
    assert sorted(re.findall(times, shown)) == sorted(re.findall(times, tables))
    assert len(re.findall(times, shown)) > 50
    assert page.text(".title") == "priority inversion at -88.998 ms"
    assert "-88.998 ms" in page.texts(".proofs .link")
