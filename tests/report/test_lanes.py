"""What the timeline draws: values, cores, gaps, twins, and many lanes."""

import struct
from itertools import pairwise

import pytest
from support.program import DATA
from support.scenario import Scenario, periodic

BLUE, GREEN = [0x2F, 0x6F, 0xDE, 0xFF], [0x12, 0x87, 0x5A, 0xFF]


def test_the_heap_and_queues_are_curves_and_kept_blocks_stand_out(show):
    s = Scenario(Net=1).create("queue", "Packets").switch("Net")
    s.after(1000).malloc(0x100, 64).after(1000).malloc(0x200, 1000).give("Packets", waiting=1)
    s.after(1000).give("Packets", waiting=2).after(1000).free(0x200, 1000)
    page = show(s.after(1000).tick())
    assert page.lanes() == ["Net", "Heap growth", "Heap not freed", "Packets depth"]
    assert page.tooltip_at("Heap growth", 2600).startswith("Heap growth: 1,064 bytes\n2.00 ms")
    assert page.tooltip_at("Heap not freed", 2600).startswith("Heap not freed: 64 bytes\n")
    assert page.tooltip_at("Packets depth", 3600).startswith("Packets depth: 2\n")
    low, high = (page.pixel(page.point("Heap growth", ticks)) for ticks in (1600, 2600))
    assert high[2] - high[0] > 30 > low[2] - low[0]
    page.search("malloc")
    assert page.texts("#events .event :last-child") == [
        "ok address=0x00000100 size=64 (not freed)",
        "ok address=0x00000200 size=1000",
    ]


def test_a_value_and_a_block_are_unknown_after_a_gap(browser, export):
    s = Scenario(Net=1).switch("Net").malloc(0x100, 64).after(1000).tick()
    page = browser.open(export(s.skip(1000).switch("Net").after(1000).tick()))
    assert page.tooltip_at("Heap growth", 2500) == "Heap growth: no data at 2.500 ms"
    page.search("malloc")
    assert page.text("#events .event :last-child").endswith("(not freed before a gap)")


def test_a_counter_is_a_lane(show, trc):
    source = DATA / "psf/psf-two-cores.psf"
    events = trc.lines("events", source)
    counters = [event for event in events if event["kind"] == "counter"]
    one, following = max(pairwise(counters), key=lambda p: p[1]["ticks"] - p[0]["ticks"])
    between = (one["ticks"] + following["ticks"]) // 2 - events[0]["ticks"]
    text = show(source).tooltip_at("Position", between)
    assert text.startswith(f"Position: {one['args']['value']}\n")


def test_each_core_has_a_lane_a_colour_and_a_filter(show):
    s = Scenario(cores=2, Left=1, Right=2).switch("Left").after(4000)
    s.on_core(1).switch("Right").after(4000).tick().on_core(0).after(1).tick()
    page = show(s)
    assert page.lanes() == ["Core 0", "Core 1", "Right", "Left"]
    assert page.pixel(page.point("Left", 7300)) == BLUE
    assert page.pixel(page.point("Right", 7300)) == GREEN
    assert page.tooltip_at("Core 1", 2000).startswith("Core 1: no data\n4.00 ms")
    assert page.tooltip_at("Core 1", 6000).startswith("Core 1: Right\n")
    assert page.texts("#key span")[:2] == ["on core 0", "on core 1"]
    page.tab_to("#filter-core")
    page.press("End")
    assert page.texts("#events .event :nth-child(2)") == ["[1] Right"] * 2
    page.press("Home")
    assert page.search("[1]").startswith("2 of ")


def test_a_gap_says_what_was_lost_and_a_restart_that_it_is_one(show):
    s = periodic(Scenario(Control=1).switch("IDLE"), 5).lose(12).after(3000)
    page = show(periodic(s, 5))
    assert page.tooltip_at("Gaps", 6000) == "Gaps: 12 events lost\n3.79 ms, from 4.210 ms"
    assert page.tooltip_at("Control", 6000).startswith("Gaps: 12 events lost\n")

    page = show(DATA / "psf/psf-restart.psf")
    page.tab_to("#timeline")
    page.press("ArrowDown", "Enter")
    assert page.chosen()[2] == "restart"
    assert page.text("#tooltip").startswith("Gaps: restart")
    assert "restart" in page.texts("#key span")


def test_twins_are_told_apart_and_a_link_goes_to_the_right_one(show):
    s = Scenario(**{f"Task{n}": 9 for n in range(200)}, Worker=1, Twin=1)
    s.record(0x03, s.handle("Twin"), text="Worker")
    for name in s.priorities:
        s.switch(name).after(10)
    page = show(s.wake("Twin").after(10).malloc(0, 8).after(10).tick())
    first, second = (f"Worker (0x{s.handle(name):08x})" for name in ("Worker", "Twin"))
    assert {first, second} < set(page.lanes())
    page.click(".finding .title")
    assert page.chosen_lane() == second
    assert page.chosen()[1:3] == [second, "malloc"]


def fxt_record(kind, fields, *words):
    return struct.pack(f"<{len(words) + 1}Q", kind | len(words) + 1 << 4 | fields, *words)


def test_a_threads_slices_lie_under_it_and_a_click_picks_the_slice(show, tmp_path):
    data = struct.pack("<Q", 0x0016547846040010) + fxt_record(1, 0, 1_000_000)
    for start, previous, thread, name in [(0, 9, 7, b"parse"), (1000, 7, 8, b"draw!")]:
        data += fxt_record(8, 1 << 60 | 3 << 36, start, previous, thread)
        text = int.from_bytes(name, "little")
        data += fxt_record(4, 4 << 16 | 0x8005 << 48, start + 100, 1, thread, text, start + 900)
    (tmp_path / "t.fxt").write_bytes(data + fxt_record(8, 1 << 60 | 3 << 36, 2000, 8, 9))
    page = show(tmp_path / "t.fxt")
    assert page.lanes()[:4] == ["thread 7", "thread 7 · slices", "thread 8", "thread 8 · slices"]
    page.click(page.point("thread 8 · slices", 1800))
    assert page.chosen()[2:4] == ["slice", "draw!"]


def test_hundreds_of_lanes_can_be_scrolled_and_searched(show):
    s = Scenario(**{f"Task{n}": 300 - n for n in range(300)})
    for n in range(300):
        s.switch(f"Task{n}").after(10)
    page = show(s.tick())
    start = page.point("Task0", 1500)
    page.drag({**start, "y": start["y"] + 110}, start)
    page.hover(start)
    assert page.text("#tooltip").startswith("Task5: ")
    page.turn_wheel({**start, "x": page.box("#canvas")["left"] + 20}, 220)
    assert page.text("#tooltip") == "Task15"

    page.tab_to("#timeline")
    page.press("ArrowDown", *["PageDown"] * 4)
    assert page.chosen_lane() == "Task40"
    page.search("task299, TASK150", "#lane-search")
    assert page.lanes() == ["Task150", "Task299"]
    assert page.text("#lane-count") == "2 of 300 lanes"


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_a_running_task_is_drawn_in_the_colour_of_the_scheme(browser, export, scheme):
    page = browser.open(export(Scenario(Main=1).switch("Main").after(1000).tick()), scheme=scheme)
    colour = {"light": BLUE, "dark": [0x5B, 0x96, 0xF7, 0xFF]}[scheme]
    assert page.pixel(page.point("Main", 530)) == colour
