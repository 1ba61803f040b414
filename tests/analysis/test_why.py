"""Each rule of `trc why`: a case that it must find, and the sound ones that look like it."""

import csv

import pytest
from support.findings import problems, suspects
from support.program import DATA
from support.scenario import FOREVER, Scenario


def notes(findings, kind):
    return [f for f in findings if f["severity"] == "note" and f["kind"] == kind]


def ring_of_locks(length, kind="mutex", timeout=FOREVER):
    """Task i holds lock i, and all but the last already wait for the next lock."""
    s = Scenario(**{f"T{i:03}": 2 for i in range(length)}, Other=1).switch("IDLE")
    s.create(kind, *(f"L{i}" for i in range(length)))
    for i in range(length):
        s.after(10).wake(f"T{i:03}").take(f"L{i}").sleep()
    for i in range(length - 1):
        s.after(10).wake(f"T{i:03}").block(f"L{i + 1}", timeout=timeout)
    return s.after(10).wake(f"T{length - 1:03}")


def test_a_deadlock_reads_as_who_holds_and_who_waits(trc):
    assert trc.text("why", DATA / "classic/deadlock.bin").splitlines()[:7] == [
        "deadlock since -81.012 ms",
        "  Radio        holds SpiLock,   waits for FlashLock",
        "  Storage      holds FlashLock, waits for SpiLock",
        "    -84.010 ms  Radio    mutex_take  SpiLock    ok",
        "    -82.003 ms  Storage  mutex_take  FlashLock  ok",
        "    -81.954 ms  Storage  mutex_take  SpiLock    blocked",
        "    -81.012 ms  Radio    mutex_take  FlashLock  blocked",
    ]


@pytest.mark.parametrize(
    "name", ["deadlock", "inversion_semaphore", "starvation", "heap_exhausted"]
)
def test_every_proof_is_an_event_of_the_trace(trc, name):
    path = DATA / f"classic/{name}.bin"
    keys = ("ticks", "kind", "context", "object")
    events = {tuple(event.get(key) for key in keys) for event in trc.lines("events", path)}
    proofs = [proof for finding in trc.lines("why", path) for proof in finding["events"]]
    assert len(proofs) >= 2
    assert {tuple(proof[key] for key in keys) for proof in proofs} <= events


@pytest.mark.parametrize("length", [1, 3, 300])
def test_a_cycle_of_any_length_is_a_deadlock(why, length):
    tasks, locks = [f"T{i:03}" for i in range(length)], [f"L{i}" for i in range(length)]
    assert problems(why(ring_of_locks(length).block("L0"))) == [("deadlock", tasks, locks)]


def test_a_cycle_of_semaphores_is_a_suspect_since_anybody_may_give_one(why):
    s = ring_of_locks(2, "semaphore").block("L0").after(3_000_000).tick()
    assert suspects(why(s)) == [("deadlock", ["T000", "T001"], ["L0", "L1"])]


def test_a_task_behind_a_deadlock_is_named_with_it(why):
    s = ring_of_locks(2).block("L0").after(10).wake("Other").block("L1").after(50_000).tick()
    (finding,) = why(s)
    assert finding["tasks"] == ["T000", "T001", "Other"]
    assert "Other is stuck behind them, waiting for L1" in finding["summary"]


def test_a_chain_of_waits_that_ends_is_no_deadlock(why):
    findings = why(ring_of_locks(3).sleep().after(50_000).tick())
    assert not problems(findings)
    assert "for L2; its holder T002 sleeps" in notes(findings, "long_wait")[1]["summary"]


def test_no_deadlock_is_concluded_across_a_gap(why):
    findings = why(ring_of_locks(2).lose(3).switch("T001").block("L0"))
    assert [(f["kind"], f["severity"], f["count"]) for f in findings] == [
        ("lost_events", "note", 3)
    ]


@pytest.mark.parametrize(("timeout", "severity"), [(FOREVER, "problem"), (50, "note")])
def test_a_deadlock_before_a_gap_stands_only_if_nothing_could_end_it(why, timeout, severity):
    findings = why(ring_of_locks(2).block("L0", timeout=timeout).lose(3).after(10).tick())
    assert [f["severity"] for f in findings if f["kind"] == "deadlock"] == [severity]


def test_a_deadlock_is_told_once_though_its_locks_get_their_names_after_a_gap(why):
    s = Scenario(A=2, B=2).switch("IDLE")
    for lock in "XY":
        s.create_nameless("mutex", lock)

    def deadlock():
        s.after(10).wake("A").take("X").sleep().wake("B").take("Y").block("X")
        s.after(10).wake("A").block("Y").after(10).tick()

    deadlock()
    s.skip(1000).name("X").name("Y")
    deadlock()
    assert problems(why(s)) == [("deadlock", ["A", "B"], ["X", "Y"])]


def test_a_stream_that_ends_inside_a_record_is_judged_as_it_stood(why):
    s = ring_of_locks(2).block("L0", timeout=50).tick()
    del s.data[-3:]
    assert suspects(why(s)) == [("deadlock", ["T000", "T001"], ["L0", "L1"])]


def test_a_deadlock_that_a_timeout_broke_is_a_note(why):
    s = ring_of_locks(2).block("L0", timeout=5).after(5000).wake("T001").take("L0", "failed")
    findings = why(s.give("L1").ready("T000").sleep("T000").take("L1"))
    assert not problems(findings)
    assert notes(findings, "deadlock")[0]["tasks"] == ["T001", "T000"]


def test_tasks_that_signal_each_other_are_no_deadlock(why):
    s = Scenario(A=2, B=2).create("semaphore", "Ping", "Pong").switch("A")
    for _ in range(3):
        s.after(10).give("Ping").ready("B").block("Pong", then="B").take("Ping")
        s.after(10).give("Pong").ready("A").block("Ping", then="A").take("Pong")
    assert why(s.block("Pong").after(50_000).tick()) == []


def test_a_nested_take_holds_the_lock_until_the_last_give(why):
    s = Scenario(A=2, B=2).create("mutex", "X", "Y").switch("A").take("X").take("X").give("X")
    s.sleep("B").take("Y").block("X").wake("A").block("Y")
    assert problems(why(s)) == [("deadlock", ["A", "B"], ["X", "Y"])]


def test_a_lock_whose_holder_is_deleted_is_abandoned_not_passed_to_the_next_at_its_address(why):
    s = Scenario(Worker=1, Main=2).create("mutex", "X", "Y").switch("Worker").take("X")
    s.wake("Main").take("Y").delete("Worker").task("Worker", 1).ready("Worker")
    s.block("X", then="Worker").block("Y")
    assert problems(why(s)) == [("abandoned_lock", ["Main", "Worker"], ["X"])]


def test_owners_older_than_the_ring_are_reported_as_all_that_is_known(trc):
    path = DATA / "classic/deadlock_overwritten.bin"
    (finding,) = trc.lines("why", path)
    assert (finding["kind"], finding["severity"]) == ("held_lock", "suspect")
    assert "Radio holds SpiLock, Storage holds FlashLock" in finding["summary"]
    assert "what they wait for is unknown" in finding["summary"]
    assert trc.text("why", path).count("never ran in it: Radio, Storage")


def contention(kind="semaphore", middle=2):
    """High waits for a lock that Low holds, and Low is running."""
    s = Scenario(Low=1, Middle=middle, High=3).create(kind, "Bus").give("Bus").switch("Low")
    return s.take("Bus").after(100).wake("High").block("Bus", then="Low").after(100)


def hand_over(s):
    return s.after(100).give("Bus").wake("High").take("Bus").give("Bus").sleep("Low")


def test_an_inversion_names_the_three_tasks_and_the_time_lost(why):
    (finding,) = why(hand_over(contention().wake("Middle").after(9000).sleep("Low")))
    assert problems([finding]) == [("priority_inversion", ["High", "Low", "Middle"], ["Bus"])]
    assert (finding["wait_ticks"], finding["inverted_ticks"]) == (9200, 9000)


def test_an_inversion_counts_up_to_a_timeout_or_the_halt(why):
    s = contention().wake("Middle").after(4000)
    assert why(s.tick())[0]["inverted_ticks"] == 4000
    assert why(s.after(500).wake("High").take("Bus", "failed"))[0]["inverted_ticks"] == 4500


def test_a_brief_inversion_is_a_note(why):
    findings = why(hand_over(contention().wake("Middle").after(5).sleep("Low")))
    assert [(f["kind"], f["severity"]) for f in findings] == [("priority_inversion", "note")]


@pytest.mark.parametrize("middle", [1, 3, 4])
def test_only_a_priority_strictly_between_inverts(why, middle):
    assert why(hand_over(contention(middle=middle).wake("Middle").after(9000).sleep("Low"))) == []


def test_a_holder_that_sleeps_is_not_kept_from_running(why):
    assert why(hand_over(contention().sleep().wake("Middle").after(9000).sleep().wake("Low"))) == []


def test_a_semaphore_that_an_interrupt_gives_is_no_lock(why):
    s = contention().wake("Middle").after(9000).isr("Rx").give("Bus", "ok in isr")
    assert why(s.wake("High").take("Bus")) == []


def test_inheritance_that_worked_is_a_note(why):
    s = Scenario(Low=1, Middle=2, High=3).create("mutex", "Bus").switch("Low").take("Bus")
    s.wake("High").take("Bus", "blocked").inherit("Low", 3).switch("Low").ready("Middle")
    (finding,) = why(s.after(700).give("Bus").wake("High").take("Bus"))
    assert (finding["kind"], finding["severity"]) == ("priority_inheritance", "note")
    assert (finding["waiter"], finding["holder"], finding["wait_ticks"]) == ("High", "Low", 700)


def hogged(priority=1, before=10_000, length=90_000):
    s = Scenario(Victim=priority, Hog=5).switch("IDLE").after(before)
    return s.ready("Victim").wake("Hog").after(length).tick()


def test_starvation_names_who_ran_instead(why):
    (finding,) = why(hogged())
    assert suspects([finding]) == [("starvation", ["Victim", "Hog"], [])]
    assert finding["ready_ticks"] == 90_000


def test_five_seconds_without_running_is_starvation_in_a_trace_of_any_length(why):
    assert problems(why(hogged(before=1_000_000_000, length=6_000_000)))


@pytest.mark.parametrize(
    "sound", [{"priority": 0}, {"before": 900_000}, {"before": 0, "length": 5000}]
)
def test_a_short_wait_or_the_idle_priority_is_no_starvation(why, sound):
    assert why(hogged(**sound)) == []


def test_a_wait_like_those_before_is_no_starvation(why):
    s = hogged().sleep("Victim").sleep().ready("Victim").wake("Hog").after(90_000).tick()
    assert why(s) == []


def test_a_task_that_is_passed_over_for_a_lesser_one_was_not_ready(why):
    s = Scenario(Quiet=2, High=3).switch("Quiet").after(10).wake("High").after(10).sleep()
    assert why(s.after(90_000).tick()) == []


def test_a_task_that_is_switched_out_starves_only_if_blocking_would_show(why):
    s = Scenario(Main=1, Hog=2, High=3).switch("Main").after(10).wake("Hog").after(90_000).tick()
    assert why(s) == []
    s.wake("High").sleep("Hog")
    assert [finding["kind"] for finding in why(s)] == ["starvation"]


def test_starvation_that_ended_is_a_note(why):
    (finding,) = why(hogged(length=2_000_000).sleep("Victim"))
    assert (finding["kind"], finding["severity"]) == ("starvation", "note")


def allocating(rounds, kept_for=None, start=0):
    """Net allocates a block every 5 ms, and App frees it `kept_for` rounds later, if ever."""
    s = Scenario(Net=2, App=1).switch("IDLE").after(start)
    for turn in range(rounds):
        s.after(5000).wake("Net").malloc(0x1000 + 64 * turn, 48).sleep()
        if kept_for is not None and turn >= kept_for:
            s.wake("App").free(0x1000 + 64 * (turn - kept_for), 48).sleep()
    return s


def test_a_leak_names_who_allocates(why):
    (finding,) = why(allocating(12))
    assert suspects([finding]) == [("heap_leak", ["Net"], [])]
    assert (finding["blocks"], finding["bytes"], finding["address"]) == (12, 576, 0x1000)


def test_a_leak_that_begins_late_is_found(why):
    assert problems(why(allocating(500, start=100_000_000))) == [("heap_leak", ["Net"], [])]


@pytest.mark.parametrize("kept_for", [0, 6, 16])
def test_blocks_that_another_task_frees_later_are_no_leak(why, kept_for):
    assert why(allocating(20, kept_for)) == []


@pytest.mark.parametrize("asker", ["Net", "App"])
def test_a_leak_that_exhausts_the_heap_early_is_found(why, asker):
    s = allocating(8)
    for _ in range(60):
        s.after(5000).wake(asker).malloc(0, 48).sleep()
    s.wake("Net").malloc(0x9000, 8)
    assert sorted(problems(why(s))) == [("heap_leak", ["Net"], []), ("malloc_failed", [asker], [])]


def test_a_failure_long_after_setting_up_makes_no_leak_of_it(why):
    s = allocating(6).after(500_000).wake("Net").malloc(0, 99_999)
    assert problems(why(s)) == [("malloc_failed", ["Net"], [])]


def test_setting_up_is_no_leak(why):
    s = Scenario(Init=2).switch("Init")
    for turn in range(20):
        s.after(5000).malloc(0x1000 + 64 * turn, 48)
    assert why(s) == []
    assert why(allocating(12).after(500_000).tick()) == []


def test_blocks_from_before_a_gap_are_no_leak(why):
    assert not problems(why(allocating(12).lose(30).switch("IDLE")))


def test_failed_allocations_name_the_task(why):
    (finding,) = why(Scenario(Net=2).switch("Net").malloc(0, 900).after(5).malloc(0, 10))
    assert problems([finding]) == [("malloc_failed", ["Net"], [])]
    assert (finding["count"], finding["size"]) == (2, 900)


@pytest.mark.parametrize(("drained", "severity"), [(False, "suspect"), (True, "note")])
def test_a_full_queue_is_a_suspect_once_nobody_empties_it(why, drained, severity):
    s = Scenario(Sensor=2, Reader=1).create("queue", "Q").switch("Reader").take("Q").sleep()
    for _ in range(10):
        s.after(5000).wake("Sensor").give("Q", "failed", 4).sleep()
        if drained:
            s.wake("Reader").take("Q", waiting=3).sleep()
    (finding,) = why(s)
    assert (finding["kind"], finding["severity"], finding["count"]) == ("queue_full", severity, 10)
    assert finding["tasks"] == (["Sensor"] if drained else ["Sensor", "Reader"])


def test_a_timeout_is_a_note_and_a_poll_is_nothing(why):
    s = Scenario(A=1).create("queue", "Q").switch("A").take("Q", "failed", 0)
    (finding,) = why(s.block("Q", timeout=3).after(3000).wake("A").take("Q", "failed"))
    assert (finding["kind"], finding["severity"]) == ("timeout", "note")
    assert (finding["count"], finding["wait_ticks"]) == (1, 3000)


@pytest.mark.parametrize(
    ("entries", "pause", "is_storm"), [(640, 10, True), (640, 200, False), (128, 10, False)]
)
def test_a_storm_takes_most_of_the_processor_for_long(why, entries, pause, is_storm):
    s = Scenario().switch("IDLE").after(500_000)
    for _ in range(entries):
        s.isr("Uart").after(40).switch("IDLE").after(pause)
    assert suspects(why(s)) == ([("interrupt_storm", ["Uart"], [])] if is_storm else [])


@pytest.mark.parametrize(("words", "found"), [(15, ["problem"]), (16, ["note"]), (32, [])])
def test_low_stack_goes_by_the_least_that_was_measured(why, words, found):
    findings = why(Scenario(A=1).switch("IDLE").unused_stack("A", 90).unused_stack("A", words))
    assert [f["severity"] for f in findings if f["kind"] == "low_stack"] == found


def test_a_recorder_error_is_a_problem(trc):
    finding = trc.lines("why", DATA / "classic/error_task_handles.bin")[0]
    assert (finding["kind"], finding["severity"]) == ("recorder_error", "problem")
    assert "Not enough TASK handles" in finding["summary"]


def test_task_says_what_it_waits_for_and_since_when(why):
    s = ring_of_locks(3).sleep()
    began = s.now - 20
    (state,) = why(s.after(100).tick(), "--task", "T000")
    assert (state["state"], state["waits_for"], state["holder"]) == ("blocked", "L1", "T001")
    assert (state["ticks"], state["for_ticks"]) == (began, 120)
    assert "held by T001, which waits for L2, held by T002, which sleeps" in state["summary"]


def test_task_admits_what_a_gap_hides(why):
    (state,) = why(ring_of_locks(3).lose(1).after(5).switch("IDLE"), "--task", "T000")
    assert state["state"] == "unknown"
    assert "since the last gap" in state["summary"]


def test_task_that_is_not_there_is_an_error_that_lists_the_others(trc):
    error = trc.error("why", DATA / "classic/deadlock.bin", "--task", "Nobody")
    assert "no task called Nobody" in error
    assert "Radio" in error


def test_names_stay_text(trc, tmp_path):
    name = "\x1b[2Jx"
    path = Scenario(**{name: 1}).switch(name).malloc(0, 8).save(tmp_path)
    for command in ["why", "stats", "top"]:
        text = trc.text(command, path)
        assert "\\x1b[2Jx" in text
        assert "\x1b" not in text
    assert trc.record("why", path)["tasks"] == [name]


def test_a_flood_of_findings_is_cut_and_counted(trc, tmp_path):
    s = Scenario(**{f"T{i}": 1 for i in range(40)})
    for i in range(40):
        s.after(1).switch(f"T{i}").malloc(0, 8)
    done = trc.run("why", s.save(tmp_path), "--json")
    assert len(done.stdout.splitlines()) == 32
    assert b"8 more findings" in done.stderr


def test_damage_before_the_first_timestamp_is_placed_at_the_start(trc):
    undefined, timed_write = b"\x04", b"\x01a\xc0\xe8\x07"
    sync = bytes(5) + b"\x80"
    (finding,) = trc.lines("why", "-", "--format", "itm", input=undefined + sync + timed_write * 9)
    assert finding["summary"].startswith("damaged input at 0 ticks")


def test_csv_has_a_row_a_finding(trc):
    dump = DATA / "classic/deadlock.bin"
    (row,) = csv.DictReader(trc.text("why", dump, "--csv").splitlines())
    assert row == {key: str(trc.record("why", dump)[key]) for key in row}
    assert row["kind"] == "deadlock"


@pytest.mark.parametrize(
    ("name", "owners"),
    [
        ("rb-deadlock", {"BusMutex": "Radio", "FlashMutex": "FlashWriter"}),
        ("rb-head-at-end", {"ConfigLock": None, "SpiMutex": "Consumer"}),
        ("rb-4.11-stop-when-full", {}),
    ],
)
def test_info_has_the_owners_that_the_events_leave(trc, name, owners):
    objects = trc.record("info", DATA / f"ringbuffer/{name}.bin")["objects"]
    assert {row["name"]: row["owner"] for row in objects if "owner" in row} == owners
