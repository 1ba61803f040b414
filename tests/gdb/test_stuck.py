"""Why the processor is stuck, by GDB's unwinder on QEMU and by libdw's on the core file."""

import re

import pytest
from support import firmware
from support.board import OpenOcdBoard
from support.gdb import run_gdb
from support.stuck import choose, place, run_into

COUNTING = place("counting")
IN_WORK = f"work at {place('work')}"
NO_FAILURE = "is in no fault handler"


def report(output):
    """The report of `trc fault`, with no folders, addresses or padding."""
    text = re.search(r"^\S.*\n(  \S.*\n)(  .*\n)*", output, re.MULTILINE)[0]
    text = re.sub(r" \(0x\w+\)|\S*/(?=\w+\.c:)", "", text)
    return [" ".join(line.split()) for line in text.splitlines()]


@pytest.mark.parametrize(
    ("mistake", "stop", "wanted"),
    [
        (
            "assert_by_name",
            COUNTING,
            [
                "Assertion failed: the firmware has called vAssertCalled",
                f"at check at {place('in check')}",
                f"called by assert_by_name at {place('assert_by_name')}",
                IN_WORK,
            ],
        ),
        (
            "assert_in_place",
            place("assert_in_place"),
            [
                "Assertion failed: the code branches to itself with interrupts masked",
                f"at assert_in_place at {place('assert_in_place')}",
                f"called by {IN_WORK}",
            ],
        ),
        (
            "assert_and_trap",
            COUNTING,
            [
                "Assertion failed: the firmware has called Error_Handler",
                f"at assert_and_trap at {place('assert_and_trap')}",
            ],
        ),
        ("raise_stray_interrupt", "Default_Handler", ["NMI came, and has no handler of its own"]),
        (
            "overflow",
            COUNTING,
            [
                "FreeRTOS: stack overflow in task Radio",
                f"noticed in switch_tasks at {place('switch_tasks')}",
                f"task at overflow at {place('overflow')}",
                f"called by {IN_WORK}",
            ],
        ),
        (
            "trap_with_floats",
            COUNTING,
            [
                "HardFault: undefined instruction",
                f"at trap_with_floats at {place('trap_with_floats')}",
                f"called by {IN_WORK}",
            ],
        ),
    ],
)
def test_gdb_and_the_core_file_give_the_same_cause(trc, mistake, stop, wanted, tmp_path):
    output = run_into(mistake, stop, "echo ---\\n", "trc fault", "trc core core", cwd=tmp_path)
    in_gdb = report(output.partition("---\n")[2])
    assert in_gdb[: len(wanted)] == wanted
    assert (
        report(trc.text("fault", tmp_path / "core", "--elf", firmware.build("stuck.c"))) == in_gdb
    )


def test_a_fatal_error_has_its_reason_and_place(trc, tmp_path):
    elf = firmware.build("stuck.c", ZEPHYR=1)
    after = ["echo ---\\n", "trc fault", "trc core core"]
    output = run_into("panic_in_kernel", COUNTING, *after, elf=elf, cwd=tmp_path)
    wanted = [
        "Zephyr: fatal error: a kernel panic",
        f"at panic_in_kernel at {place('panic_in_kernel')}",
        f"called by {IN_WORK}",
    ]
    assert report(output.partition("---\n")[2]) == wanted
    assert report(trc.text("fault", tmp_path / "core", "--elf", elf)) == wanted


@pytest.mark.parametrize("mistake", ["idle", "sleep_masked"])
def test_idling_is_no_failure(mistake):
    assert NO_FAILURE in run_into(mistake, place(mistake), "trc fault")


def test_a_probe_shows_the_masks_and_they_decide():
    with OpenOcdBoard(firmware.build("stuck.c")) as board:
        commands = [*choose("idle"), f"tbreak {place('idle')}", "continue", "trc fault"]
        output = run_gdb(*commands, "set $primask = 1", "trc fault", board=board)
    assert "branches to itself with interrupts masked" in output.partition(NO_FAILURE)[2]


def test_nothing_is_written_and_gdb_is_left_as_it_was():
    names = [
        "dcache line-size",
        "trust-readonly-sections",
        "backtrace past-main",
        "backtrace limit",
    ]
    look = ["echo state:", "frame", "backtrace", *(f"show {name}" for name in names), "echo end"]
    asked = ["set debug remote on", "trc fault", "set debug remote off"]
    output = run_into("overflow", COUNTING, "set backtrace limit 3", "up", *look, *asked, *look)
    before, after = re.findall(r"state:(.*?)end\b", output, re.DOTALL)
    assert before == after and before.startswith("#1")
    assert IN_WORK.split()[-1] in output
    assert set(re.findall(r"Sending packet: \$(.)", output)) <= set("mpgqH")


def test_the_fault_registers_are_read_outside_the_servers_memory_map():
    memory_map = ["mem 0 0x40000 rw", "mem 0x20000000 0x20040000 rw", "trc catch fault"]
    output = run_into("trap_with_floats", None, "x/wx 0xe000ed28", before=memory_map)
    assert "HardFault: undefined instruction" in output
    assert "Cannot access memory at address 0xe000ed28" in output


@pytest.mark.parametrize(
    ("mistake", "headline", "reason"),
    [
        ("assert_by_name", "Assertion failed: the firmware has called vAssertCalled", "assertion"),
        ("overflow", "FreeRTOS: stack overflow in task Radio", "stack overflow"),
    ],
)
def test_catch_fault_stops_at_a_hook_that_begins_with_inlined_code(
    mistake, headline, reason, tmp_path
):
    output = run_into(mistake, None, before=["trc catch fault", "trc autodump on"], cwd=tmp_path)
    assert f"\n{headline}\n" in output
    last = (tmp_path / "trc-dumps/index.csv").read_text().splitlines()[-1]
    assert last.startswith("000001.core,") and f",{reason}," in last
