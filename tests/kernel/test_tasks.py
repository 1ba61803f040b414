"""`trc tasks` on halts of real kernels, against what each kernel's own API said."""

import struct

import pytest
from support.halt import HALTS, Halt

NAMES = sorted(path.name for path in HALTS.iterdir() if not path.name.startswith("late_"))
FIELDS = ("state", "priority", "base_priority", "wait", "waits_for", "timeout", "least_free_stack")


def choices(answer):
    return answer if isinstance(answer, list) else [answer]


@pytest.mark.parametrize("name", [*NAMES, "late_abba"])
def test_every_task_is_as_the_kernel_says(trc, halt, name):
    case = halt(name)
    tasks = {task["address"]: task for task in trc.lines("tasks", *case.words, "--backtrace")}
    assert set(tasks) == {int(task["address"], 16) for task in case.truth["tasks"]}
    for truth in case.truth["tasks"]:
        task = tasks[int(truth["address"], 16)]
        for field in {"name", *FIELDS} & set(truth):
            assert task[field] in choices(truth[field]), (task["name"], field)
        shown = [(frame["function"], frame["line"]) for frame in task["backtrace"]]
        for frame in truth.get("backtrace") or []:
            if frame["function"] and frame.get("line"):
                assert (frame["function"].partition(".")[0], frame["line"]) in shown


@pytest.mark.parametrize("name", NAMES)
def test_only_the_broken_list_is_called_corrupt(trc, halt, name):
    case = halt(name)
    for core in (case.core, case.core_with(plain=True)):
        text = trc.text("tasks", core, "--elf", case.elf)
        assert ("Corrupt: xSuspendedTaskList loops" in text) == ("cyclic" in name)
        assert text.count("Corrupt") == ("cyclic" in name)
        assert text.count("overflowed") == ("stack_overflow" in name)


@pytest.mark.parametrize(
    "name", ["late_abba", "freertos9_m3_abba", "threadx64_m3_healthy", "zephyr34_healthy"]
)
def test_gdb_prints_what_the_shell_does(trc, halt, name):
    case = halt(name)
    assert case.gdb("trc tasks --backtrace") == trc.text("tasks", *case.words, "--backtrace")


def test_the_table_shows_the_applications_line_and_the_owner(trc, halt):
    rows = trc.text("tasks", *halt("late_abba").words, "stor*").splitlines()
    assert rows[0].startswith("FreeRTOS has 10 tasks at tick 6001. The heap has 36688 bytes free")
    assert [" ".join(row.split()) for row in rows[3:]] == [
        "Storage blocked 4 (own 3) mutex SpiLock, held by Radio none 892 storage at app.c:57"
    ]


def test_the_heap_is_as_the_kernel_says(trc, halt):
    case = halt("freertos106_m3_deleted_owner")
    heap = case.truth["heap"]
    expected = f"has {heap['free']} bytes free, and has had as few as {heap['least_free']}."
    assert expected in trc.text("tasks", *case.words)


@pytest.mark.parametrize(
    ("name", "row"),
    [
        ("freertos106_m3_deleted_owner", "mutex Eeprom, held by Calibrate (ended)"),
        ("zephyr34_ended_owner", "mutex eeprom_lock, held by calibrate (ended)"),
        ("freertos103_m4f_healthy_unpainted", "build with INCLUDE_uxTaskGetStackHighWaterMark"),
        ("freertos11_m3_not_started", "its scheduler has not started"),
        ("zephyr36_healthy_cooperative_default", "some tasks may be missing"),
    ],
)
def test_the_table_says_what_is_unusual(trc, halt, name, row):
    assert row in trc.text("tasks", *halt(name).words)


def test_an_unknown_name_is_an_error(trc, halt):
    assert "no task is called Nobody" in trc.error("tasks", *halt("late_abba").words, "Nobody")


def test_a_core_alone_asks_for_the_elf_file(trc, halt):
    assert "add --elf" in trc.error("tasks", halt("late_abba").core)


def test_without_types_it_names_the_flag(trc, tmp_path):
    case = Halt("freertos9_m3_abba", tmp_path, flags=["-g1"])
    assert "with -g (not -g1)" in trc.error("tasks", *case.words)
    assert "with -g (not -g1)" in case.gdb("trc tasks")


@pytest.mark.parametrize(
    "flags", ["-gdwarf-2 -gstrict-dwarf", "-gdwarf-4", "-fdebug-types-section"]
)
def test_other_forms_of_debug_info_give_the_same(trc, halt, tmp_path, flags):
    name = "zephyr34_healthy"
    case = Halt(name, tmp_path, flags=flags.split())
    assert trc.text("tasks", *case.words) == trc.text("tasks", *halt(name).words)


def test_a_static_variable_of_the_applications_is_not_taken_for_the_kernels(trc, halt, tmp_path):
    def rename(case):
        next(s for s in case["symbols"] if s["name"] == "beats").update(
            name="xTickCount", static=True
        )

    case = Halt("late_abba", tmp_path, rename)
    expected = trc.text("tasks", *halt("late_abba").words)
    assert trc.text("tasks", *case.words) == case.gdb("trc tasks") == expected


@pytest.mark.parametrize("flag", ["-gdwarf-4", "-gdwarf-5"])
def test_a_signed_bit_field_is_read(trc, tmp_path, flag):
    def narrow(case):
        union = next(m for m in case["types"]["struct _thread_base"]["members"] if "prio" in str(m))
        union["anonymous"]["members"][0]["anonymous"]["members"][0]["bits"] = 4

    case = Halt("zephyr34_healthy", tmp_path, narrow, [flag])
    # Its priority is 12, of which four signed bits make -4.
    assert trc.record("tasks", *case.words, "update")["priority"] == -4
    assert '"priority":-4' in case.gdb("trc tasks --json update")


def test_a_live_target_takes_few_packets_and_no_write(trc, halt):
    case = halt("late_abba")
    output, packets = case.through_openocd("trc tasks --backtrace")
    assert output == trc.text("tasks", *case.words, "--backtrace")
    assert 0 < len(packets) <= 100
    assert {packet[0] for packet in packets} <= set("mxpgqH")


def test_info_adds_state_waiters_and_stack_to_the_recorders_table(trc, halt):
    case = halt("late_abba")
    text = trc.text("info", *case.words)
    rows = [" ".join(row.split()) for row in text.splitlines()]
    assert "task Radio priority 4, blocked 836" in rows
    assert [row for row in rows if "mutex SpiLock" in row] == [
        "mutex SpiLock held by Radio Storage"
    ]
    assert case.gdb("info recorder") == text


@pytest.mark.parametrize("name", NAMES)
def test_info_lists_the_objects_with_no_recorder(trc, halt, name):
    case = halt(name)
    objects = {item["handle"]: item for item in trc.record("info", *case.words)["objects"]}
    for truth in case.truth["objects"]:
        if truth["kind"] not in ("mutex", "queue", "semaphore"):
            continue
        found = objects[truth["address"]]
        assert found["type"] == truth["kind"]
        assert found["name"] in choices(truth["name"])
        if truth["kind"] == "mutex":
            assert (found["owner"] is None) == (truth["holder_address"] is None)
        elif "count" in truth:
            assert found["count"] == truth["count"]


def test_a_symbol_with_no_type_is_still_a_variable(trc, halt, tmp_path):
    case, elf = halt("late_abba"), tmp_path / "untyped.elf"
    entry = struct.pack("<II", case.symbol("pxReadyTasksLists"), 8 * 20)
    assert case.elf.read_bytes().count(entry + b"\1") == 1
    elf.write_bytes(case.elf.read_bytes().replace(entry + b"\1", entry + b"\0"))
    assert trc.text("tasks", case.core, "--elf", elf) == trc.text("tasks", *case.words)
