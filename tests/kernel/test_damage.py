"""The readers on RAM that is broken, or caught halfway through a change, and on rarer options."""

import random

import pytest
from support.halt import Halt

FREERTOS, THREADX, ZEPHYR = "freertos11_m3_healthy", "threadx64_m3_healthy", "zephyr34_healthy"


def table(trc, case, words=None, registers=None, plain=False):
    return trc.text("tasks", case.core_with(words, registers, plain), "--elf", case.elf)


def task(trc, case, name, words=None, registers=None):
    return trc.record("tasks", case.core_with(words, registers), "--elf", case.elf, name)


def member(case, name, path):
    kind = {"free": "TCB_t", "thre": "TX_THREAD", "zeph": "struct k_thread"}
    return case.task(name) + case.offset(kind[case.case["kernel"].lower()[:4]], path)


@pytest.mark.parametrize("link", [0, 0xA5A5A5A5, 0x2000, 0x40004000, 0x20000100])
@pytest.mark.parametrize(
    ("name", "victim", "path", "broken"),
    [
        (FREERTOS, "Logger", "xStateListItem.pxNext", "xSuspendedTaskList"),
        (THREADX, "Logger", "tx_thread_created_next", "_tx_thread_created_ptr"),
        (ZEPHYR, "blink", "base.timeout.node.prev", "timeout_list"),
    ],
)
def test_a_broken_list_is_reported_and_no_task_is_lost(trc, halt, name, victim, path, broken, link):
    case = halt(name)
    text = table(trc, case, {member(case, victim, path): link})
    assert f"Corrupt: {broken} has " in text
    assert f" has {len(case.truth['tasks'])} tasks" in text


def test_zephyrs_variables_stand_in_for_a_list_that_loops(trc, halt):
    case = halt(ZEPHYR)
    text = table(trc, case, {member(case, "blink", "next_thread"): case.task("blink")})
    assert "Corrupt: _kernel.threads loops" in text
    assert "has 11 tasks" in text


@pytest.mark.parametrize(
    ("variable", "registers", "plain"),
    [
        (None, {"basepri": 0x50}, False),
        (None, {"xpsr": 0x0100000F}, True),
        ("uxSchedulerSuspended", {}, False),
        ("uxCriticalNesting", {}, True),
    ],
)
def test_a_list_may_be_in_any_state_within_a_critical_section(
    trc, halt, variable, registers, plain
):
    case = halt(FREERTOS)
    words = {member(case, "Logger", "xStateListItem.pxNext"): 0}
    assert "Corrupt" in table(trc, case, words, plain=plain)
    words.update({case.symbol(variable): 1} if variable else {})
    assert "Corrupt" not in table(trc, case, words, registers, plain)


def test_ram_that_the_core_lacks_is_not_corrupt(trc, halt):
    case = halt(FREERTOS)
    end = case.symbol("xSuspendedTaskList") + case.offset("List_t", "xListEnd")
    links = (end + case.offset("ListItem_t", link) for link in ("pxNext", "pxPrevious"))
    text = table(trc, case, dict.fromkeys(links, 0xC0000100))
    assert "Corrupt" not in text
    assert "some tasks may be missing" in text


def test_a_new_task_is_not_blamed_for_the_mutex_of_a_deleted_one(trc, halt):
    case = halt("freertos9_m3_abba")
    assert task(trc, case, "Radio")["held_by"] == "Storage"
    text = table(trc, case, {member(case, "Storage", "uxMutexesHeld"): 0})
    assert "mutex flash_lock, held by a task (ended)" in text


def test_a_saved_pointer_below_whole_paint_is_an_overflow(trc, halt):
    case = halt(FREERTOS)
    low = case.word(member(case, "Net", "pxStack"))
    found = task(trc, case, "Net", {member(case, "Net", "pxTopOfStack"): low - 64})
    assert (found["stack_overflow"], found["least_free_stack"]) == (True, 0)


def test_a_name_stays_text(trc, halt):
    case = halt(FREERTOS)
    text = table(
        trc, case, {member(case, "Net", "pcTaskName"): int.from_bytes(b"\33[2J", "little")}
    )
    assert "\\x1b[2J" in text


def test_a_cmsis_handle_with_its_recursive_mark_names_its_mutex(trc, tmp_path):
    def retype(case):
        case["types"]["osMutexId_t"] = {"kind": "typedef", "type": "void *"}
        next(s for s in case["symbols"] if s["name"] == "flash_lock")["type"] = "osMutexId_t"

    case = Halt("freertos9_m3_abba", tmp_path, retype)
    handle = case.symbol("flash_lock")
    assert task(trc, case, "Radio", {handle: case.word(handle) | 1})["waits_for"] == "flash_lock"


def test_with_no_suspended_list_the_longest_timeout_is_for_ever(trc, tmp_path):
    def drop(case):
        case["symbols"] = [s for s in case["symbols"] if s["name"] != "xSuspendedTaskList"]

    case = Halt("freertos103_m4f_healthy_unpainted", tmp_path, drop)
    assert task(trc, case, "Producer")["timeout"] is True
    wake = {member(case, "Producer", "xStateListItem.xItemValue"): case.truth["ticks"] - 5}
    assert task(trc, case, "Producer", wake)["timeout"] is False


def test_each_core_has_a_running_task(trc, tmp_path):
    def second_core(case):
        current = next(s for s in case["symbols"] if s["name"] == "pxCurrentTCB")
        end = int(case["ram"]["address"], 16) + case["ram"]["size"]
        current.update(name="pxCurrentTCBs", type="TCB_t *[2]", size=8, address=hex(end - 8))

    case = Halt(FREERTOS, tmp_path, second_core)
    current = case.symbol("pxCurrentTCBs")
    core = case.core_with({current: case.task("IDLE"), current + 4: case.task("Sensor")})
    tasks = trc.lines("tasks", core, "--elf", case.elf)
    assert {t["name"]: t["core"] for t in tasks if t["state"] == "running"} == {
        "IDLE": 0,
        "Sensor": 1,
    }


@pytest.mark.parametrize(
    ("name", "bits", "expected"),
    [
        ("blink", 0x04, ("blocked", "delay")),
        ("blink", 0x14, ("suspended", None)),
        ("button", 0x12, ("suspended", None)),
    ],
)
def test_the_state_bits_of_zephyr_4(trc, halt, name, bits, expected):
    case = halt(ZEPHYR)
    at = member(case, name, "base.thread_state")
    shift = 8 * (at % 4)
    word = case.word(at - at % 4) & ~(0xFF << shift) | bits << shift
    found = task(trc, case, name, {at - at % 4: word})
    assert (found["state"], found["wait"]) == expected


def test_a_zephyr_object_in_no_variable_is_known_by_its_owner_or_the_call(trc, tmp_path):
    def drop(case):
        case["symbols"] = [s for s in case["symbols"] if s["name"] not in ("bus_lock", "kick_sem")]

    case = Halt(ZEPHYR, tmp_path, drop)
    assert task(trc, case, "watchdog")["wait"] == "semaphore"
    found = task(trc, case, "display")
    assert (found["wait"], found["held_by"]) == ("mutex", "sensor")


def test_five_hundred_tasks_are_all_listed(trc, halt):
    case = halt(FREERTOS)
    tasks = trc.lines("tasks", case.core_with_copies("Update", 491), "--elf", case.elf)
    copies = [task for task in tasks if task["name"].startswith("Copy")]
    assert (len(tasks), len(copies)) == (500, 491)
    assert {(t["function"], t["least_free_stack"]) for t in copies} == {("update_task", 544)}


@pytest.mark.parametrize("name", [FREERTOS, THREADX, ZEPHYR])
def test_ram_full_of_stray_pointers_still_gives_a_table(trc, halt, name):
    case, dice = halt(name), random.Random(1)
    start = int(case.case["ram"]["address"], 16)
    places = range(start, start + len(case.ram), 4)
    for count in (30, 100, 300, 1000, 2000):
        words = {place: dice.choice(places) for place in dice.sample(places, count)}
        assert table(trc, case, words).startswith(("FreeRTOS has", "ThreadX has", "Zephyr has"))


def test_a_pointer_to_a_peripheral_is_not_followed(tmp_path):
    case = Halt(FREERTOS, tmp_path)
    ram = bytearray(case.ram)
    for path in ("xStateListItem.pxNext", "xEventListItem.pvContainer", "pxStack", "pxTopOfStack"):
        at = member(case, "Logger", path) - int(case.case["ram"]["address"], 16)
        ram[at : at + 4] = (0x40004000).to_bytes(4, "little")
    case.ram = bytes(ram)
    output, packets = case.through_openocd("trc tasks --backtrace")
    assert "Corrupt: xSuspendedTaskList has a link to 0x40004000" in output
    assert [packet for packet in packets if packet.startswith(("m4000", "m3fff"))] == []


def test_a_thread_that_has_just_been_handed_a_mutex_is_ready(trc, halt):
    case = halt(THREADX)
    owner = case.symbol("flash_mutex") + case.offset("TX_MUTEX", "tx_mutex_owner")
    cleanup = member(case, "Config", "tx_thread_suspend_cleanup")
    for words in ({owner: case.task("Config")}, {cleanup: 0}):
        assert task(trc, case, "Config", words)["state"] == "ready"
