"""`trc why`, `check` and `snapshot` on halts of real kernels: at one halt, and over five looks."""

import pytest
from support.findings import alarms
from support.halt import why


@pytest.mark.parametrize(
    ("name", "kind", "tasks", "objects", "function"),
    [
        ("late_abba", "deadlock", ["Radio", "Storage"], ["FlashLock", "SpiLock"], "radio"),
        ("freertos11_m0_self_deadlock", "deadlock", ["App"], ["log_lock"], None),
        ("threadx64_m4f_abba", "deadlock", ["Radio", "Storage"], ["FlashLock", "SpiLock"], None),
        (
            "freertos106_m3_deleted_owner",
            "abandoned_lock",
            ["Calibrate", "Settings"],
            ["Eeprom"],
            None,
        ),
        (
            "zephyr34_ended_owner",
            "abandoned_lock",
            ["calibrate", "settings"],
            ["eeprom_lock"],
            None,
        ),
        ("freertos11_m4f_stack_overflow", "stack_overflow", ["Parser"], [], None),
        ("zephyr34_stack_overflow", "stack_overflow", ["parser"], [], None),
        ("freertos106_m3_cyclic_list", "kernel_corrupt", [], ["xSuspendedTaskList"], None),
        ("late_hard_fault", "fault", ["Radio"], [], "radio"),
        ("late_assertion", "assertion", ["Shell"], [], "xQueueGenericSend"),
        ("late_heap_exhausted", "malloc_failed", ["Radio"], [], "radio"),
        ("late_stack_overflow_hook", "stack_overflow", ["Shell"], [], "parse"),
        ("late_spin_suspended", "scheduler_suspended", ["Radio"], [], "work"),
        ("late_timer_blocked", "timer_blocked", ["Tmr Svc"], ["CmdQ"], "heartbeat"),
    ],
)
def test_one_halt_proves_it(trc, halt, name, kind, tasks, objects, function):
    case = halt(name)
    first, *rest = why(trc, case)
    assert (first["kind"], first["severity"]) == (kind, "problem")
    assert (sorted(first["tasks"]), sorted(first["objects"])) == (tasks, objects)
    assert not function or first["function"] == function
    assert all("follows_from" in other for other in rest if other["severity"] != "note")
    assert trc.run("check", *case.words, status=1)


@pytest.mark.parametrize(
    ("name", "kind", "culprit"),
    [
        ("late_abba_retries", "deadlock", "Radio"),
        ("late_busy_loop", "busy_loop", "Sensor"),
        ("late_dead_consumer_blocking", "queue_full", "Filter"),
        ("late_mutex_kept", "held_lock", "Shell"),
        ("late_spin_critical", "interrupts_masked", "Radio"),
        ("late_storm_untraced", "interrupt_storm", "UART_IRQHandler"),
    ],
)
def test_one_halt_suspects_it_and_five_prove_it(trc, halt, name, kind, culprit):
    case = halt(name)
    for cores, severity in (
        (case.looks[:1], "suspect"),
        (case.looks[:2], "suspect"),
        (case.looks, "problem"),
    ):
        first = why(trc, case, *cores)[0]
        assert (first["kind"], first["severity"]) == (kind, severity)
        assert culprit in first["tasks"] + first["objects"]
        assert ("--looks" in (first["to_settle"] or "")) == (severity == "suspect")
    assert "cannot tell" in trc.error("check", *case.words)


def test_objects_that_have_no_name_go_by_their_variables(trc, halt):
    case = halt("late_abba")
    registry = case.symbol("xQueueRegistry")
    names = [registry + 8 * slot for slot in range(8)]
    names += [case.find(name) for name in (b"SpiLock", b"FlashLock", b"LogQ")]
    findings = why(trc, case, case.core_with(dict.fromkeys(names, 0)))
    assert [finding["objects"] for finding in findings] == [["spi", "flash"], ["logq"]]


def test_a_slow_leak_shows_only_over_several_looks(trc, halt):
    case = halt("late_leak_slow")
    assert alarms(why(trc, case)) == []
    assert alarms(why(trc, case, *case.looks)) == [("heap_leak", "problem")]


@pytest.mark.parametrize("name", ["late_healthy_burst", "late_healthy_long_hold_no_recorder"])
def test_more_looks_clear_healthy_firmware_that_was_halted_at_its_worst(trc, halt, name):
    case = halt(name)
    assert {severity for _, severity in alarms(why(trc, case))} == {"suspect"}
    assert alarms(why(trc, case, *case.looks)) == []
    assert trc.text("check", *case.looks, "--elf", case.elf).startswith(
        "Looked at the state at each halt"
    )


def test_looks_from_before_a_restart_prove_nothing(trc, halt):
    case = halt("late_dead_consumer_blocking")
    assert why(trc, case, *reversed(case.looks))[0]["severity"] == "suspect"


def test_waiting_for_ever_is_no_finding(trc, halt):
    case = halt("freertos11_m3_healthy")
    assert alarms(why(trc, case)) == []
    all_clear = trc.text("why", *case.words)
    assert all_clear.startswith("No problem found in the state at the halt.\nNot checked: ")
    assert "busy loop, held lock" in all_clear and "--looks" in all_clear


@pytest.mark.parametrize(
    "name",
    [
        "freertos9_m3_healthy_critical",
        "threadx64_m3_healthy",
        "zephyr34_healthy",
        "zephyr36_healthy_cooperative_default",
    ],
)
def test_healthy_firmware_never_has_a_problem(trc, halt, name):
    case = halt(name)
    for core in (case.core, case.core_with(plain=True)):
        assert "problem" not in {severity for _, severity in alarms(why(trc, case, core))}


@pytest.mark.parametrize("exception", [0, 15])
def test_a_tick_that_is_pending_in_the_kernels_own_code_is_no_finding(trc, halt, exception):
    case = halt("late_spin_critical")
    idle = {"pc": case.symbol("prvIdleTask"), "xpsr": 0x0100_0000 | exception}
    kinds = [finding["kind"] for finding in why(trc, case, case.core_with(registers=idle))]
    assert "interrupts_masked" not in kinds and "interrupt_storm" not in kinds


def test_a_suspended_owner_may_yet_be_resumed(trc, halt):
    (finding,) = why(trc, halt("threadx64_m33_suspended_owner"))
    assert (finding["kind"], finding["severity"]) == ("abandoned_lock", "suspect")
    assert (finding["tasks"], finding["function"]) == (["Settings", "Calibrate"], "calibrate_entry")


def test_a_fault_gets_the_report_of_trc_fault(trc, halt):
    case = halt("late_hard_fault")
    details = trc.text("fault", *case.words).partition("  cause")[2].splitlines()[:6]
    assert "PRECISERR" in details[0]
    assert "\n".join(details) in trc.text("why", *case.words)


def test_a_place_comes_with_its_callers(trc, halt):
    first = why(trc, halt("late_spin_suspended"))[0]
    assert [(caller["function"], caller["line"]) for caller in first["callers"]] == [("radio", 49)]


def test_with_no_symbols_there_is_no_all_clear(trc, halt):
    core = halt("freertos9_m3_abba").core
    assert trc.text("why", core).startswith("Cannot tell: there are no symbols")
    assert "give the firmware's ELF file" in trc.error("check", core)


def test_with_no_recorder_a_snapshot_shows_the_state(trc, halt):
    case = halt("freertos9_m3_abba")
    text = trc.text("snapshot", *case.words)
    assert text.startswith(trc.text("tasks", *case.words))
    assert "There is no history" in text and "\ndeadlock: Radio holds spi_lock" in text


@pytest.mark.parametrize("name", ["late_abba", "late_hard_fault", "zephyr34_ended_owner"])
def test_gdb_says_what_the_shell_does(trc, halt, name):
    case = halt(name)
    assert case.gdb("trc why").splitlines()[:3] == trc.text("why", *case.words).splitlines()[:3]


def test_looks_need_a_live_target(trc, halt):
    assert "several of its core files" in trc.error("why", *halt("late_abba").words, "--looks")
