"""The rules under each kernel's priorities, and with the order in which its port records calls."""

import pytest
from support.findings import alarms, problems, suspects
from support.program import DATA
from support.reversed_kernels import ThreadX, Zephyr
from support.scenario import FOREVER, Scenario

each_kernel = pytest.mark.parametrize("kernel", [Scenario, Zephyr, ThreadX])


@each_kernel
def test_a_deadlock(why, kernel):
    s = kernel(A=2, B=3).create("mutex", "X", "Y").switch("A").take("X")
    s.after(10).wake("B").take("Y").block("X", then="A").after(10).block("Y")
    assert problems(why(s)) == [("deadlock", ["A", "B"], ["X", "Y"])]


@each_kernel
@pytest.mark.parametrize(("middle", "inverts"), [(2, True), (4, False)])
def test_an_inversion_needs_a_task_between(why, kernel, middle, inverts):
    s = kernel(Low=1, Middle=middle, High=3).create("mutex", "Bus").switch("Low").take("Bus")
    s.after(100).wake("High").block("Bus", then="Low").after(100).wake("Middle").after(9000)
    s.sleep("Low").after(100).give("Bus").wake("High").take("Bus")
    found = [("priority_inversion", ["High", "Low", "Middle"], ["Bus"])]
    assert problems(why(s)) == (found if inverts else [])


@each_kernel
@pytest.mark.parametrize(("runner", "starves"), [(5, True), (1, False)])
def test_only_a_more_urgent_task_starves_another(why, kernel, runner, starves):
    s = kernel(Victim=2, Runner=runner).switch("IDLE").after(10).ready("Victim")
    s.after(10).wake("Runner").after(3_000_000).tick()
    assert problems(why(s)) == ([("starvation", ["Victim", "Runner"], [])] if starves else [])


@each_kernel
@pytest.mark.parametrize(("other", "suffers"), [(2, True), (6, False)])
def test_a_busy_loop_needs_a_task_below_it(why, kernel, other, suffers):
    s = kernel(Hog=5, Other=other).switch("IDLE").skip(10).switch("Hog").after(200_000).tick()
    assert suspects(why(s)) == ([("busy_loop", ["Hog", "Other"], [])] if suffers else [])


def test_a_task_starves_on_its_core_while_another_idles(why):
    s = Scenario(cores=2, Hog=9, Sensor=5, Timer=12, IDLE1=0).switch("Sensor").sleep("Hog")
    s.after(10).ready("Sensor").on_core(1)
    for _ in range(3):
        s.after(10).wake("Timer").after(10).sleep("IDLE1").after(1_000_000)
    s.on_core(0).tick()
    assert problems(why(s)) == [("starvation", ["Sensor", "Hog"], [])]


@pytest.mark.parametrize("kernel", [Scenario, Zephyr])
@pytest.mark.parametrize("timeout", [FOREVER, 20])
def test_to_wait_for_a_semaphore_that_one_took_last_is_no_deadlock(why, kernel, timeout):
    s = kernel(Tx=2).create("semaphore", "Idle").switch("Tx")
    for _ in range(5):
        s.after(100).take("Idle").give("Idle")
    assert why(s.take("Idle").block("Idle", timeout=timeout).after(3_000_000).tick()) == []


@pytest.mark.parametrize("first_take_is_seen", [True, False])
def test_a_late_unlock_leaves_the_next_owner_its_lock(why, first_take_is_seen):
    s = Zephyr(Low=1, High=3).create("mutex", "A", "B").switch("Low").take("B")
    if first_take_is_seen:
        s.take("A")
    s.after(10).wake("High").block("A", then="Low").after(10).wake("High").take("A")
    s.block("B", then="Low").give("A").after(10).block("A")
    assert problems(why(s)) == [("deadlock", ["High", "Low"], ["A", "B"])]


def test_a_late_unlock_after_the_next_owner_is_done_leaves_the_lock_free(why):
    s = Zephyr(Low=1, High=3).create("mutex", "A").switch("Low").take("A")
    s.wake("High").block("A", then="Low").after(10).wake("High").take("A").give("A")
    s.sleep("Low").give("A").take("A").give("A").sleep().wake("High").take("A").sleep()
    (state,) = why(s, "--task", "Low")
    assert (state["objects"], alarms(why(s))) == ([], [])


def test_a_plain_change_of_priority_by_a_waiter_is_inheritance(why):
    s = Zephyr(Low=1, High=3).create("mutex", "Bus").switch("Low").wake("High")
    s.take("Bus", "blocked").set_priority("Low", 3).switch("Low").after(700)
    (state,) = [f for f in why(s.tick(), "--task", "High") if f["kind"] == "task_state"]
    assert state["holder"] == "Low"
    (finding,) = why(s.set_priority("Low", 1).wake("High").take("Bus").set_priority("Low", 2))
    assert (finding["kind"], finding["count"]) == ("priority_inheritance", 1)
    assert (finding["waiter"], finding["holder"], finding["wait_ticks"]) == ("High", "Low", 700)


def test_the_unlock_inside_a_condition_variable_does_not_end_its_wait(why):
    s = Zephyr(Waiter=2).create("mutex", "Lock").switch("Waiter").take("Lock")
    (state,) = why(s.wait_on_condition("Cond").give("Lock").switch("IDLE"), "--task", "Waiter")
    assert (state["waits_for"], state["objects"]) == ("Cond", ["Cond"])


def test_a_stream_buffer_is_the_wait_and_not_the_notification_inside_it(why):
    receive_blocks, receive_fails, notify_blocks, notify_fails = 0xD7, 0xD8, 0xCE, 0xCF
    s = Scenario(Reader=2).switch("Reader")
    buffer, reader = s.handle("Bytes"), s.handle("Reader")
    s.record(0x03, buffer, text="Bytes").record(receive_blocks, buffer)
    s.record(notify_blocks, reader, 5).switch("IDLE")
    assert why(s, "--task", "Reader")[0]["waits_for"] == "Bytes"
    s.after(5000).wake("Reader").record(notify_fails, reader, 5).record(receive_fails, buffer)
    assert [(f["kind"], f["objects"]) for f in why(s)] == [("timeout", ["Bytes"])]


def test_locks_are_not_cleared_where_a_port_records_no_results(trc):
    path = DATA / "systemview/starvation_v10.bin"
    assert "locks cannot be followed" in trc.text("why", path)
    checks = [verdict["check"] for verdict in trc.lines("check", path, "--allow", "suspect")]
    assert "starvation" in checks
    assert "deadlock" not in checks
