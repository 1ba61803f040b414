"""`trc etb` in a real GDB, over a real OpenOCD, on a model of the trace buffer."""

import json
import re
import subprocess

import pytest
from support import traced_program as program
from support.board import HOOK, quote
from support.gdb import run_gdb
from support.hook import output_of
from support.traced_program import BUFFER, SOURCE, SOURCES, board_with, history_in

ETB = f"trc etb {BUFFER:#x} --source {SOURCE:#x}"
# The read pointer, control, the formatter's status and control, and the lock.
REGISTERS = [f"x/wx {BUFFER + offset:#x}" for offset in (0x14, 0x20, 0x300, 0x304, 0xFB4)]


def lines_in(output):
    return [json.loads(line) for line in output.splitlines() if line.startswith("{")]


def assert_registers_are_restored(output):
    values = re.findall(r"^0xe00\w+:\s+(\w+)", output, re.MULTILINE)
    assert len(values) == 2 * len(REGISTERS)
    assert values[: len(REGISTERS)] == values[len(REGISTERS) :]


@pytest.mark.parametrize(
    ("name", "kind", "quirks"),
    [
        ("ptm_return_stack", "etb", []),
        ("etm3", "etb", ["bypass"]),
        ("etm4", "etf", []),
        ("ptm", "etb", ["stopped"]),
    ],
)
def test_the_whole_history_is_read_and_the_registers_are_restored(tmp_path, name, kind, quirks):
    with board_with(tmp_path, SOURCES[name], kind, 2048, *quirks) as board:
        output = run_gdb(*REGISTERS, f"{ETB} --last 0 --json", *REGISTERS, board=board)
    assert history_in(lines_in(output)) == SOURCES[name].history(), output
    assert_registers_are_restored(output)


def test_the_hook_reads_a_buffer_with_no_gdb(tmp_path):
    with board_with(tmp_path, SOURCES["ptm"], "etf", 2048) as board:
        board.tcl(f"source {quote(HOOK)}")
        output = output_of(board, f"{ETB} -elf {quote(board.elf)} --last 0 --json")
    assert history_in(lines_in(output)) == SOURCES["ptm"].history(), output


def test_a_tmc_that_had_stopped_keeps_its_history_for_a_second_read(tmp_path):
    with board_with(tmp_path, SOURCES["ptm"], "etf", 2048, "stopped") as board:
        outputs = run_gdb(*[f"{ETB} --last 0 --json", r"echo \f"] * 2, board=board).split("\f")
    for output in outputs[:2]:
        assert history_in(lines_in(output)) == SOURCES["ptm"].history(), output


@pytest.mark.parametrize("kind", ["etb", "etf"])
def test_a_wrapped_buffer_gives_the_last_calls_and_a_snapshot_for_opencsd(trc, tmp_path, kind):
    source, folder = SOURCES["ptm"], tmp_path / "saved"
    save = f"{ETB} --last 0 --json --save {folder}"
    with board_with(tmp_path, source, kind, 256, period=10) as board:
        output = run_gdb(save, save, board=board)
    assert "it has wrapped" in output
    assert "is not empty" in output
    history = history_in(lines_in(output))
    assert 15 < len(history) < 40
    assert [call[1:] for call in history[-13:-2]] == [call[1:] for call in source.history()[-12:-1]]
    assert history_in(trc.lines("calls", folder, "--elf", program.elf())) == history

    command = ["trc_pkt_lister", "-ss_dir", folder, "-decode_only", "-logstdout"]
    listing = subprocess.check_output(command, text=True, cwd=tmp_path)
    theirs = [int(start, 16) for start in re.findall(r"exec range=(\w+):", listing)]
    ours = [e["args"]["start"] for e in trc.lines("events", folder, "--kind", "instructions")]
    assert ours and theirs == ours


def test_text_ends_where_the_target_stopped_and_mistakes_are_named(tmp_path):
    mistakes = {
        f"trc etb {BUFFER:#x}": "pass --source ADDRESS",
        f"trc etb {SOURCE:#x} --source {SOURCE:#x}": "there is no ETB or TMC at 0xe0041000",
        f"trc etb {BUFFER:#x} --source {BUFFER:#x}": "there is no PTM or ETM at 0xe0042000",
        f"trc etb 0x50000000 --source {SOURCE:#x}": "no ETB or TMC at 0x50000000",
        f"trc etb 12 --source {SOURCE:#x}": "'12' is not the address of a CoreSight device",
        f"{ETB} --source {SOURCE:#x}": "both have trace id 2",
    }
    with board_with(tmp_path, SOURCES["ptm"], "etb", 2048) as board:
        output = run_gdb(*mistakes, f"{ETB} --last 3", board=board)
    for said in mistakes.values():
        assert said in output
    add, finished, halted = output[output.index("instruction  function") :].splitlines()[1:4]
    assert re.search(r" add +calls.c:\d+ +call_supervisor at calls.c:\d+$", add)
    assert " finished " in finished
    assert "-- halted in finished" in halted


@pytest.mark.parametrize(("quirk", "said"), [("fifo", "is a FIFO"), ("stuck", "did not finish")])
def test_a_buffer_that_cannot_give_everything_says_so(tmp_path, quirk, said):
    with board_with(tmp_path, SOURCES["ptm"], "etf", 2048, quirk) as board:
        assert said in run_gdb(ETB, board=board)


INTERRUPT_THE_TENTH_WORD = f"""
import itertools, os, signal
from trc.plugin import target
plain_read, words = target.read, itertools.count(1)
def read(address, length):
    if address == {BUFFER + 0x10} and next(words) == 10:
        os.kill(os.getpid(), signal.SIGINT)
    return plain_read(address, length)
target.read = read
"""


def test_ctrl_c_in_the_middle_leaves_the_registers_as_they_were(tmp_path):
    script = tmp_path / "interrupt.py"
    script.write_text(INTERRUPT_THE_TENTH_WORD)
    with board_with(tmp_path, SOURCES["ptm"], "etb", 2048) as board:
        output = run_gdb(f"source {script}", *REGISTERS, ETB, *REGISTERS, board=board)
    assert "Quit" in output and "halted in" not in output
    assert_registers_are_restored(output)
