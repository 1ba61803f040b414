"""`trc catch fault` and `trc fault`, on firmware that really faults on QEMU."""

import re
import subprocess

import pytest
from support import firmware
from support.board import QemuBoard
from support.gdb import gdb_command, run_gdb
from support.program import ROOT

SOURCE = (firmware.SOURCES / "faults.c").read_text().splitlines()


def line_of(mistake):
    (number,) = [n for n, line in enumerate(SOURCE, 1) if line.endswith(f"/* {mistake} */")]
    return number


def go_wrong(mistake, *after, flags=(), catch="trc catch fault", debug=True, **options):
    elf = firmware.build("faults.c", "recorder.c", capture="series/classic/03.bin", debug=debug)
    settings = [f"set var *(int *)&{flag} = 1" for flag in flags]
    settings.append(f"set var *(int *)&mistake = (int)&{mistake} | 1")
    with QemuBoard(elf) as board:
        commands = [catch, "tbreak choose", "continue", *settings, "continue", *after]
        return run_gdb(*commands, board=board, **options)


def row(label, output):
    return re.search(rf"^ +{label} +(.*)", output, re.MULTILINE)[1]


def assert_place(text, function, mistake=None):
    assert re.match(rf"{function} at \S*faults\.c:{line_of(mistake or function)} ", text), text


@pytest.mark.parametrize("stack", ["main", "process"])
@pytest.mark.parametrize(
    ("mistake", "headline", "bit"),
    [
        ("divide", "HardFault: division by zero", "DIVBYZERO"),
        ("undefined", "HardFault: undefined instruction", "UNDEFINSTR"),
        (
            "read_nowhere",
            "HardFault: precise bus error on a data access at 0x70000000",
            "PRECISERR",
        ),
    ],
)
def test_the_function_line_and_cause(mistake, headline, bit, stack):
    output = go_wrong(mistake, flags=["on_process_stack"] * (stack == "process"))
    assert f"\n{headline}\n" in output
    assert_place(row("at", output), mistake)
    assert row("cause", output).startswith(bit) and "FORCED" in output
    assert row("frame", output).startswith(f"on the {stack} stack")


def test_the_running_task_and_the_events_before(trc):
    events = trc.lines("events", firmware.capture_files("series/classic/03.bin")[0])
    output = go_wrong("divide")
    assert f"Running task: {events[-1]['context']}\n" in output
    assert events[-1]["kind"] in output.splitlines()[-3]


def test_reading_the_hidden_stack_pointer_leaves_no_mark():
    look = ["maintenance flush register-cache", "echo state:", "info registers", "x/2wx $pc"]
    plain = go_wrong("divide", *look, flags=["on_process_stack"], catch="break *HardFault_Handler")
    caught = go_wrong("divide", *look, flags=["on_process_stack"])
    assert "on the process stack" in caught and "xpsr" in plain
    assert caught.partition("state:")[2] == plain.partition("state:")[2]


def test_a_fault_with_its_own_handler():
    output = go_wrong("divide", flags=["with_own_handlers"])
    assert "UsageFault: division by zero" in output and "FORCED" not in output


def test_a_null_call_is_traced_to_its_caller():
    output = go_wrong("call_null")
    assert "INVSTATE" in output
    assert_place(row("last call", output), "call_null")


def test_a_fault_in_a_handler_names_that_handler():
    output = go_wrong("divide_in_handler", flags=["on_process_stack"])
    assert_place(row("at", output), "divide")
    assert row("handling", output) == "SVCall"


def test_no_place_is_made_up_when_stacking_failed():
    output = go_wrong("lose_stack", flags=["on_process_stack"])
    assert "STKERR" in output and row("at", output).startswith("unknown")


def test_without_debug_info():
    assert row("at", go_wrong("divide", debug=False)).startswith("divide+")


def test_freertos_hooks():
    output = go_wrong("overflow_stack")
    assert "FreeRTOS: stack overflow in task Radio" in output
    assert_place(row("noticed in", output), "overflow_stack")
    output = go_wrong("exhaust_heap")
    assert "FreeRTOS: malloc failed" in output
    assert_place(row("noticed in", output), "exhaust_heap")


@pytest.mark.parametrize("flags", [[], ["on_process_stack"]])
def test_trc_fault_explains_a_handler_that_has_run_on(flags):
    output = go_wrong("divide", "trc fault --last 1", flags=flags, catch="break give_up")
    assert_place(row("at", output), "divide")


def test_a_fault_that_something_else_stops_at_is_explained_once():
    catch = (
        'python gdb.execute("trc catch fault"); gdb.execute("disable"); gdb.execute("b give_up")'
    )
    output = go_wrong("divide", "stepi", catch=catch)
    assert output.count("HardFault: division by zero") == 1


def test_trc_fault_outside_any_handler():
    with QemuBoard(firmware.without_recorder()) as board:
        assert "trc: the target is in no fault handler" in run_gdb("trc fault", board=board)


def test_catching_works_before_connecting_and_only_once():
    output = run_gdb("trc catch fault", "trc catch fault", elf=firmware.without_recorder())
    assert output.count("Breakpoint") == 1


def test_a_caught_fault_is_saved_and_shown_once(tmp_path):
    catch = 'python gdb.execute("trc autodump on"); gdb.execute("trc catch fault")'
    output = go_wrong("divide", catch=catch, cwd=tmp_path)
    assert ",fault," in (tmp_path / "trc-dumps" / "index.csv").read_text().splitlines()[-1]
    assert "000002.bin" not in output.partition("HardFault: ")[2]


@pytest.mark.parametrize(("mistake", "status"), [("choose", 0), ("divide", 1)])
def test_the_manuals_recipe_for_ci(trc, mistake, status, tmp_path):
    page = (ROOT / "docs" / "flight-recorder.md").read_text()
    recipe = page.partition("monitor reset halt\n")[2].partition("```")[0]
    (tmp_path / "ci.gdb").write_text(recipe.replace("tests_done", "finished"))
    elf = firmware.build("faults.c", "recorder.c", capture="series/classic/01.bin")
    with QemuBoard(elf) as board:
        commands = ["tbreak choose", "continue", f"set var mistake = (int){mistake} | 1"]
        command = gdb_command(*commands, "source ci.gdb", board=board)
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=60)
    assert done.returncode == status, done.stdout + done.stderr
    assert trc.lines("events", tmp_path / "dumps")
