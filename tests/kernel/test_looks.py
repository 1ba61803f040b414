"""What only shows from look to look, on real halts with a few of the kernel's variables set."""

import pytest
from support.findings import alarms, problems
from support.halt import Halt, why

HEALTHY = "freertos11_m3_healthy"
FIVE_SECONDS = range(10_000, 15_000, 1000)
TX_BLOCK_MEMORY = 8  # the state of a ThreadX thread that waits for a block


def kinds(findings):
    return [finding["kind"] for finding in findings]


def ticks_from(case, step):
    now = case.word(case.symbol("xTickCount"))
    return range(now, now + 5 * step, step)


def test_a_scheduler_that_has_not_started_clears_nothing(trc, halt):
    case = halt("freertos11_m3_not_started")
    (note,) = why(trc, case)
    assert (note["kind"], note["severity"], note["function"]) == ("not_started", "note", "main")
    assert "the scheduler has not been started" in trc.error("check", *case.words)
    assert alarms(why(trc, case, *case.looks_with(xTickCount=[0] * 5))) == [
        ("not_started", "suspect")
    ]


def test_a_tick_count_that_falls_is_a_restart(trc, halt):
    case = halt(HEALTHY)
    looks = case.looks_with(xTickCount=[900, 1900, 300, 1300, 200])
    (restart,) = [finding for finding in why(trc, case, *looks) if finding["severity"] != "note"]
    assert (restart["kind"], restart["severity"], restart["count"]) == ("restart", "suspect", 2)
    assert "from 1300 to 200" in restart["summary"]


def test_a_tick_count_that_goes_round_is_no_restart(trc, halt):
    case = halt(HEALTHY)
    looks = case.looks_with(xTickCount=[2**32 - 1500, 2**32 - 500, 500])
    assert "restart" not in kinds(why(trc, case, *looks))


def test_a_deadlock_before_a_restart_is_still_a_problem(trc, halt):
    case = halt("freertos9_m3_abba")
    holder = case.offset("Queue_t", "pcTail")
    freed = {case.word(case.symbol(lock)) + holder: 0 for lock in ("spi_lock", "flash_lock")}
    after = case.core_with({**freed, case.symbol("xTickCount"): 1}, ran_ms=1000)
    assert "deadlock" not in kinds(why(trc, case, after))
    (deadlock,) = [f for f in why(trc, case, case.core, after) if f["severity"] == "problem"]
    assert (deadlock["kind"], deadlock["before_restart"]) == ("deadlock", True)
    assert sorted(deadlock["tasks"]) == ["Radio", "Storage"]


@pytest.mark.parametrize(
    ("free", "least", "wanted"),
    [
        ([3000, 2900, 2800, 2700, 2600], [3000, 2900, 2800, 2700, 2600], "problem"),
        ([3000, 3200, 2800, 3100, 2600], [2900, 2800, 2700, 2600, 2500], "problem"),
        ([3000, 2900, 2800, 2700, 2600], [2000] * 5, "suspect"),
        ([3000, 2900, 2800, 2800, 2800], [3000, 2900, 2800, 2800, 2800], None),
        ([3000, 2600, 3000, 2900, 3000], [2000] * 5, None),
    ],
    ids=["steady", "among blocks that come and go", "lower before", "filled", "busy"],
)
def test_a_leak_is_a_heap_that_keeps_reaching_new_lows(trc, halt, free, least, wanted):
    case = halt(HEALTHY)
    looks = case.looks_with(
        xTickCount=FIVE_SECONDS, xFreeBytesRemaining=free, xMinimumEverFreeBytesRemaining=least
    )
    leaks = [f["severity"] for f in why(trc, case, *looks) if f["kind"] == "heap_leak"]
    assert leaks == [wanted] * bool(wanted)


def test_a_heap_that_is_nearly_used_up_gets_a_note(trc, halt):
    case = halt(HEALTHY)
    assert "low_heap" not in kinds(why(trc, case))
    looks = case.looks_with(xFreeBytesRemaining=[40], xMinimumEverFreeBytesRemaining=[40])
    (note,) = [finding for finding in why(trc, case, *looks) if finding["kind"] == "low_heap"]
    assert (note["severity"], note["bytes"]) == ("note", 40)


@pytest.mark.parametrize(("sleep_ticks", "wanted"), [(20_000, "suspect"), (2**31, "problem")])
def test_a_lock_held_across_one_sleep_may_yet_be_given_back(trc, halt, sleep_ticks, wanted):
    case = halt("late_healthy_long_hold_no_recorder")
    ticks = ticks_from(case, 1000)
    wake = case.task("Crunch") + case.offset("TCB_t", "xStateListItem.xItemValue")
    looks = [
        case.core_with({case.symbol("xTickCount"): now, wake: ticks[0] + sleep_ticks}, ran_ms=1000)
        for now in ticks
    ]
    assert ("held_lock", wanted) in alarms(why(trc, case, *looks))


def test_a_ring_that_the_kernel_has_outrun_ends_before_the_halt(trc, halt):
    case = halt("late_abba")
    assert "recorder_stopped" not in kinds(why(trc, case))
    (later,) = case.looks_with(xTickCount=ticks_from(case, 1000)[1:2])
    deadlock, *rest = why(trc, case, later)
    assert (deadlock["kind"], deadlock.get("ticks")) == ("deadlock", None)
    assert "recorder_stopped" in kinds(rest)


@pytest.mark.parametrize(
    ("clock", "is_proved"),
    [(2_500_000, True), (25_000_000, False), (2_400_000, False)],
    ids=["100 Hz", "1 kHz", "no usual rate"],
)
def test_systick_and_the_core_clock_give_the_rate_of_ticks(trc, tmp_path, clock, is_proved):
    def add_clock(case):
        (symbol,) = [symbol for symbol in case["symbols"] if symbol["name"] == "beats"]
        symbol["name"] = "SystemCoreClock"

    case = Halt("late_healthy_long_hold_no_recorder", tmp_path, add_clock)
    words = {case.symbol("SystemCoreClock"): clock}
    wake = case.task("Crunch") + case.offset("TCB_t", "xStateListItem.xItemValue")
    looks = [
        case.core_with({**words, wake: 2**31, case.symbol("xTickCount"): now})
        for now in ticks_from(case, 100)
    ]
    assert (("held_lock", "problem") in alarms(why(trc, case, *looks))) == is_proved


@pytest.mark.parametrize(
    ("waiter", "wanted"), [("xTaskWaitingToSend", [("queue_full", "problem")]), (None, [])]
)
def test_a_stream_buffer_that_nobody_reads_is_full(trc, halt, waiter, wanted):
    case = halt(HEALTHY)
    buffer = case.word(case.symbol("uart_rx"))
    words = {}
    if waiter:
        words[buffer + case.offset("StreamBuffer_t", "xTaskWaitingToReceive")] = 0
        words[buffer + case.offset("StreamBuffer_t", waiter)] = case.task("Uart")
    tick_count = case.symbol("xTickCount")
    looks = [case.core_with({**words, tick_count: now}, ran_ms=1000) for now in FIVE_SECONDS]
    assert [alarm for alarm in alarms(why(trc, case, *looks)) if alarm[0] == "queue_full"] == wanted


@pytest.mark.parametrize(
    ("running", "wanted"), [("Tmr Svc", [("timer_blocked", "problem")]), ("Logger", [])]
)
def test_a_timer_task_that_never_stops_running_fires_no_timer(trc, halt, running, wanted):
    case = halt(HEALTHY)
    looks = case.looks_with(
        xTickCount=ticks_from(case, 1000), pxCurrentTCB=[case.task(running)] * 5
    )
    assert alarms(why(trc, case, *looks)) == wanted


@pytest.mark.parametrize(("waiter", "wanted"), [("Button", [["Button"]]), ("Net", [])])
def test_a_pool_has_run_out_only_for_a_task_with_no_timeout(trc, halt, waiter, wanted):
    case = halt("threadx64_m3_healthy")
    pool, thread = (case.find(bytes(256)) + 3) & ~3, case.task(waiter)
    words = {
        case.symbol("_tx_block_pool_created_ptr"): pool,
        case.symbol("_tx_block_pool_created_count"): 1,
        pool: int.from_bytes(b"BLOC", "big"),
        pool + case.offset("TX_BLOCK_POOL", "tx_block_pool_created_next"): pool,
        pool + case.offset("TX_BLOCK_POOL", "tx_block_pool_created_previous"): pool,
        thread + case.offset("TX_THREAD", "tx_thread_state"): TX_BLOCK_MEMORY,
        thread + case.offset("TX_THREAD", "tx_thread_suspend_control_block"): pool,
    }
    clock = case.symbol("_tx_timer_system_clock")
    looks = [case.core_with({**words, clock: now}, ran_ms=1000) for now in FIVE_SECONDS]
    failed = [
        tasks for kind, tasks, _ in problems(why(trc, case, *looks)) if kind == "malloc_failed"
    ]
    assert failed == wanted
