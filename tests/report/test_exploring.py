"""Links, picking, measuring, filters, copying and sorting: by mouse, finger and keyboard."""

from support.browser import SHIFT
from support.program import DATA
from support.report import CHOSEN
from support.scenario import Scenario, periodic

DEADLOCK = DATA / "classic/deadlock.bin"


def waiting():
    """Slow waits for Lock from 1 ms to 9 ms, while Busy has an event every 100 us."""
    s = Scenario(Slow=2, Busy=1).create("mutex", "Lock").switch("Busy").take("Lock")
    s.after(900).wake("Slow").after(100).take("Lock", "blocked").after(50).switch("Busy")
    for _ in range(79):
        s.after(100).tick()
    return s.give("Lock").wake("Slow").after(50).take("Lock").after(1000).tick()


def test_a_link_shows_its_lane_and_event_and_parts_close_proofs(show):
    page = show(DEADLOCK)
    page.search("Heartbeat", "#lane-search")
    page.click(".finding .title")
    assert page.chosen() == ["-81.012 ms", "Radio", "mutex_take", "FlashLock", "blocked"]
    assert page.is_on_screen(CHOSEN)
    assert page.chosen_lane() == "Radio"

    page = show(DEADLOCK)
    page.tab_to(".proofs tr:nth-child(3) .link")
    page.press("Enter")
    assert page.chosen() == ["-81.954 ms", "Storage", "mutex_take", "SpiLock", "blocked"]
    assert page.is_on_screen(CHOSEN)
    assert page.chosen_lane() == "Storage"
    places = page.value(
        "explorer.timeline.proofs.map((p) => explorer.timeline.pointOf(p.lane, p.time).x)"
    )
    assert 25 < places[2] - places[1] < page.width / 4


def test_a_worst_case_in_a_table_is_a_link(show):
    page = show(waiting())
    page.click("#tables section:has(.link):nth-last-child(2) .link")
    assert page.chosen()[:4] == ["1.000 ms", "Slow", "mutex_take", "Lock"]
    assert page.is_on_screen(CHOSEN)
    assert page.chosen_lane() == "Slow"


def test_a_click_on_a_bar_picks_that_task_and_keeps_the_search(show):
    page = show(waiting())
    matches = page.search("os_tick")
    page.click(page.point("Slow", 3000))
    assert page.chosen()[:4] == ["1.000 ms", "Slow", "mutex_take", "Lock"]
    assert page.value("byId('search').value") == "os_tick"
    assert page.text("#matches") == matches
    assert page.text("#tooltip") == (
        "Slow: blocked on Lock\n7.90 ms, from 1.050 ms\nthe call waited 8.00 ms until it returned"
    )


def test_a_tooltip_follows_the_view_and_a_tap_shows_one(show):
    page = show(waiting())
    point = page.point("Slow", 9500)
    page.hover(point)
    assert page.text("#tooltip").startswith("Slow: running")
    page.value("explorer.timeline.show(2000, 4000)")
    page.settle()
    assert page.text("#tooltip").startswith("Slow: blocked on Lock")
    page.hover({"x": 2, "y": 2})
    assert not page.texts("#tooltip")

    page.tap(page.point("Busy", 3000))
    assert page.text("#tooltip").startswith("Busy: running")
    assert page.is_on_screen("#zoom-all")
    box = page.box("#tooltip")
    assert 0 < box["left"] < box["right"] < page.width
    page.tap(page.middle_of("#events-section h2"))
    assert not page.texts("#tooltip")


def test_the_wheel_and_the_keys_zoom_and_a_drag_moves(show):
    page = show(waiting())
    whole = page.text("#window")
    page.turn_wheel(page.point("Busy", 5000), -300)
    assert page.value("Math.round((explorer.timeline.end - explorer.timeline.start) / 100)") == 37
    before = page.value("explorer.timeline.start")
    page.drag(page.point("Busy", 5000), page.point("Busy", 4000))
    assert round(page.value("explorer.timeline.start") - before, -2) == 1000
    page.press("Home")
    assert page.text("#window") == whole == "0.000 ms to 10.000 ms"
    page.press("+", "ArrowRight")
    assert page.text("#window") == "3.500 ms to 8.500 ms"


def test_a_measurement_stays_until_the_next(show):
    page = show(waiting())
    page.drag(page.point("Busy", 2000), page.point("Busy", 6050), SHIFT)
    measured = page.text("#measurement")
    assert measured.startswith("4.0")
    page.click(page.point("Slow", 3000))
    page.press("+", "Home")
    assert page.text("#measurement") == measured

    page.press("m", "n", "n", "m", "n")
    assert page.text("#measurement").startswith("8.00 ms from 1.000 ms to 9.000 ms")


def test_the_keyboard_picks_events_in_the_timeline_and_in_the_list(show):
    page = show(waiting())
    page.tab_to("#timeline")
    page.press("ArrowDown", "Enter", "p", "p", "p", "p", "n")
    assert page.chosen()[:3] == ["1.000 ms", "Slow", "mutex_take"]
    page.tab_to("#events")
    page.press("m", "ArrowDown")
    assert page.chosen()[:3] == ["1.050 ms", "Busy", "task_switch"]
    assert page.text("#measurement").startswith("50.0 us ")
    page.press("End")
    assert page.chosen()[:3] == ["10.000 ms", "Slow", "os_tick"]
    assert page.is_on_screen(CHOSEN)


def test_filters_are_exact(show, trc):
    def count(*options):
        return f"{len(trc.lines('events', DEADLOCK, *options))} of 537 events"

    page = show(DEADLOCK)
    page.tab_to("#filter-task")
    page.press(*"Led")
    assert page.text("#matches") == count("--context", "Led") != count("--grep", "Led")
    page.press("Tab", *"LedQ")
    assert page.text("#matches") == count("--context", "Led", "--object", "LedQ")
    page.press("Home", "Tab", *"task_s")
    assert page.text("#matches") == count("--context", "Led", "--kind", "task_switch")


def test_the_scrolled_list_shows_every_part_of_its_events(show):
    page = show(periodic(Scenario(Control=1).switch("IDLE"), 500))
    middle = page.middle_of("#events")
    page.turn_wheel(middle, 9000)
    page.click(middle)
    time, *_, details = page.chosen()
    assert float(time.split()[0]) > 50
    for part in range(1, 6):
        assert page.is_on_screen(f"{CHOSEN} :nth-child({part})")
    assert page.text("#chosen-event").startswith(time)
    assert page.text("#chosen-event").endswith(details)
    assert page.value("document.documentElement.scrollWidth") <= page.width


def test_text_in_the_list_can_be_selected_and_copied(show):
    page = show(DEADLOCK)
    page.middle_of("#events")
    page.drag(page.middle_of("#event-0 :first-child"), page.middle_of("#event-2 :last-child"))
    page.turn_wheel(page.middle_of("#events"), 2000)
    lines = page.copy().splitlines()
    assert [line.split("\t")[2] for line in lines] == ["task_switch", "malloc", "malloc"]

    page = show(DEADLOCK)
    page.tab_to("#events")
    page.press("ArrowDown")
    assert page.copy() == "-120.139 ms\t(startup)\ttask_switch\t(startup)\tpriority=0\n"


def test_sorting_shows_its_column_and_reverses(show):
    page = show(DEADLOCK)
    table = "#tables section:first-child"
    page.click(f"{table} th:nth-child(4)")
    runs = [int(text) for text in page.column(table, 4)]
    assert runs == sorted(runs, reverse=True) != runs[::-1]
    assert page.texts("th[aria-sort=descending]") == ["runs"]
    page.press("Enter")
    assert [int(text) for text in page.column(table, 4)] == runs[::-1]
    assert page.texts("th[aria-sort=ascending]") == ["runs"]
    page.tab_to(f"{table} th:nth-child(5) button")
    page.press("Enter")
    assert page.texts("th[aria-sort]") == ["priority"]
    assert "▼" in page.value(
        "getComputedStyle(document.activeElement.parentNode, '::after').content"
    )
