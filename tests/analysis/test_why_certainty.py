"""What is proved, what is only suspected, what follows from what, and what was not seen."""

import pytest
from support.findings import alarms, problems, suspects
from support.program import DATA
from support.scenario import Scenario


def system():
    s = Scenario(Hog=5, Sender=4, Reader=3, Low=2)
    return s.create("queue", "Q").create("mutex", "X", "Y").switch("IDLE")


# Each of these is 200 ms of one ring. `turn` counts the rings.


def calm(s, turn):
    s.switch("IDLE").after(10).wake("Hog").take("X").give("X").sleep("Sender").give("Q")
    return s.sleep("Reader").take("Q").sleep("Low").after(10).sleep().after(200_000).tick()


def spinning(s, turn):
    return s.switch("Hog").after(200_000).tick()


def leaking(s, turn):
    for i in range(8):
        s.after(25_000).wake("Low").malloc(0x1000 + 0x400 * turn + 64 * i, 48).sleep()
    return s


def retrying(s, turn):
    for _ in range(4):
        s.wake("Reader").take("X", "failed").block("X", timeout=50).after(50_000)
    return s.tick()


def storming(s, turn):
    """Entry and exit take twice as long as the handler, and nothing else happens."""
    for _ in range(200):
        s.isr("Uart").after(4).switch("IDLE").after(8)
    return s


def dropping(s, turn):
    for _ in range(8):
        s.after(25_000).wake("Sender").give("Q", "failed", 4).sleep()
    return s


def rings(*parts):
    s = system()
    for turn, part in enumerate(parts):
        part(s.skip(900_000), turn)
    return s


SIGNS = [
    (spinning, "busy_loop"),
    (leaking, "heap_leak"),
    (retrying, "held_lock"),
    (storming, "interrupt_storm"),
]


@pytest.mark.parametrize(("sign", "kind"), SIGNS)
def test_one_ring_makes_a_suspect_and_five_a_problem(why, sign, kind):
    finding = why(rings(sign))[0]
    assert (finding["kind"], finding["severity"]) == (kind, "suspect")
    assert "record for longer" in finding["to_settle"]
    assert alarms(why(rings(*[sign] * 5))) == [(kind, "problem")]


@pytest.mark.parametrize("sign", [sign for sign, _ in SIGNS] + [dropping])
def test_a_later_ring_refutes_a_suspect(why, sign):
    assert alarms(why(rings(sign, sign, calm))) == []


@pytest.mark.parametrize("sign", [spinning, retrying, dropping])
def test_a_burst_like_one_that_ended_is_no_suspect(why, sign):
    assert alarms(why(rings(sign, calm, calm, calm, sign))) == []


def test_blocks_whose_addresses_come_round_again_are_no_leak(why):
    assert alarms(why(rings(*[lambda s, turn: leaking(s, turn % 2)] * 5))) == []


def test_a_block_a_ring_is_a_leak_only_over_several(why):
    def slowly(s, turn):
        return s.wake("Low").malloc(0x1000 + 0x400 * turn, 48).sleep().after(200_000).tick()

    assert alarms(why(rings(slowly, slowly))) == []
    assert problems(why(rings(*[slowly] * 5))) == [("heap_leak", ["Low"], [])]


def test_a_wait_with_no_timeout_that_begins_anew_was_served_in_the_gap(why):
    def waiting(s, turn):
        return s.wake("Reader").block("X").after(200_000).tick()

    assert alarms(why(rings(*[waiting] * 5))) == []


def test_a_queue_with_no_reader_may_be_best_effort_however_long(why):
    assert alarms(why(rings(*[dropping] * 5))) == [("queue_full", "suspect")]
    assert alarms(why(rings(calm, *[dropping] * 5))) == [("queue_full", "problem")]


@pytest.mark.parametrize(
    ("wait", "found"), [(50_000, []), (200_000, ["suspect"]), (3_000_000, ["problem"])]
)
def test_a_sender_that_waits_for_room(why, wait, found):
    s = system().wake("Sender").give("Q", "blocked", 4).switch("IDLE").after(wait).tick()
    assert alarms(why(s)) == [("queue_full", severity) for severity in found]


def test_a_fast_handler_that_lets_the_tick_in_is_no_storm(why):
    s = system()
    for i in range(800):
        s.isr("Adc").after(4).switch("IDLE").after(8)
        if i % 80 == 0:
            s.tick()
    assert why(s) == []


def test_a_storm_that_stops_the_clock_is_found(why):
    s = system()
    for _ in range(200):
        s.isr("Uart").switch("IDLE")
    assert suspects(why(s)) == [("interrupt_storm", ["Uart"], []), ("clock", [], [])]


def test_a_poll_that_leaves_no_switch_in_sight_is_a_busy_loop(why):
    s = system().skip(10)
    for _ in range(100):
        s.after(10).take("Q", "failed", 0)
    assert suspects(why(s)) == [("busy_loop", [], ["Q"])]


def deadlocked(timeout=0xFFFFFFFF):
    s = system().wake("Reader").take("Q").take("X").sleep("Low").take("Y").block("X")
    return s.after(10).wake("Reader").block("Y", timeout=timeout)


def test_a_cycle_whose_timeout_is_retried_is_proved_by_time(why):
    s = deadlocked(timeout=100)
    for tries in range(1, 25):
        s.after(100_000).wake("Reader").take("Y", "failed").block("Y", timeout=100)
        if tries == 2:
            assert alarms(why(s)) == [("deadlock", "suspect")]
    assert alarms(why(s)) == [("deadlock", "problem")]


def test_the_cause_comes_first_and_the_rest_follows_from_it(trc, why, tmp_path):
    s = dropping(deadlocked(), 0)
    cause, effect = why(s)
    assert (cause["kind"], effect["kind"]) == ("deadlock", "queue_full")
    assert (effect["follows_from"], effect["link_proved"]) == (cause["id"], True)
    assert "\n  as a result, full queue: 8 of 8 sends" in trc.text("why", s.save(tmp_path))
    assert [f["kind"] for f in why(s, "--task", "Sender")] == [
        "task_state",
        "deadlock",
        "queue_full",
    ]


def test_a_queue_with_another_reader_does_not_follow_from_a_deadlock(why):
    findings = why(dropping(deadlocked().wake("Hog").take("Q").sleep(), 0))
    assert [f.get("follows_from") for f in findings] == [None, None]


def test_a_suspected_cause_still_leads_the_problem_that_may_follow(why):
    s = system().wake("Reader").take("Q").sleep()
    for _ in range(12):
        dropping(s, 0)
    s.wake("Low").take("Y").block("X")
    s.wake("Hog").take("X").sleep("Reader").block("X").after(10).wake("Hog").block("Y", timeout=9)
    assert alarms(why(s)) == [("deadlock", "suspect"), ("queue_full", "problem")]


def test_a_failure_proves_a_leak_and_follows_from_it(why):
    leak, failure = why(leaking(system(), 0).wake("Low").malloc(0, 48))
    assert (leak["severity"], failure["follows_from"]) == ("problem", leak["id"])


def test_a_problem_before_a_restart_stands(trc):
    dumps = [DATA / "classic/deadlock.bin", DATA / "classic/inversion_mutex.bin"]
    findings = trc.lines("why", *dumps)
    assert (alarms(findings), findings[0]["before_restart"]) == ([("deadlock", "problem")], True)
    assert "restart" in [f["kind"] for f in findings]


def test_a_lock_that_was_just_given_is_not_held(why):
    s = system().wake("Hog").take("X").sleep("Low").block("X").after(500_000).wake("Hog")
    assert why(s.give("X")) == []


def test_an_all_clear_states_its_reach(trc, tmp_path):
    path = calm(system().task("Server", 1), 0).skip(1_000_000).tick().save(tmp_path)
    assert trc.text("why", path).splitlines()[:3] == [
        "No problem found in 200 ms of trace, with 1 gap, out of 1.20 s.",
        "Tasks that never ran in it: Server.",
        "Not checked: interrupt storm (no interrupt in the trace); heap leak, failed allocation "
        "(no allocation in the trace); low stack (no stack report in the trace).",
    ]
    reach = trc.record("why", path, "--reach")
    assert (reach["seen_ticks"], reach["silent_tasks"]) == (200_020, ["Server"])
    assert "deadlock" in reach["checked"]
    assert "heap_leak" in reach["unchecked"]


def test_a_counter_or_an_interval_with_events_is_not_called_silent(trc):
    path = DATA / "ringbuffer/rb-two-cores.bin"
    assert {"Position", "Filter", "DoorState"} <= {
        e.get("object") for e in trc.lines("events", path)
    }
    assert trc.record("why", path, "--reach")["silent_names"] == []


def test_a_task_that_ran_as_the_trace_began_has_run(trc):
    path = DATA / "psf/psf-two-cores.psf"
    assert "main" not in [e["object"] for e in trc.lines("events", path, "--kind", "task_switch")]
    assert trc.record("why", path, "--reach")["silent_tasks"] == []
    assert "did not run" not in trc.text("why", path, "--task", "main")


def test_events_of_equal_time_keep_their_order_in_a_proof(why):
    s = Scenario(A=2, B=3).create("mutex", "X", "Y").switch("A").take("X").wake("B").take("Y")
    proof = why(s.block("X", then="A").block("Y"))[0]["events"]
    assert [event["context"] + event["object"] for event in proof] == ["AX", "BY", "BX", "AY"]
