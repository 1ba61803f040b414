"""With no GDB, the hook gives the answers about a halted processor that GDB gives."""

import re

import pytest
from support import firmware
from support.board import quote
from support.firmware import symbol_address
from support.gdb import run_gdb
from support.halt import Halt
from support.hook import break_at, hooked, output_of, wait_for_halt
from support.program import DATA


def without_folders(text):
    """GDB and libdw give a source file's folder differently."""
    return re.sub(r"\S*/", "", text)


def run_to(board, function):
    board.tcl("rbp all")
    break_at(board, function)
    board.tcl("resume")
    wait_for_halt(board)


@pytest.mark.parametrize("stack", ["main", "process"])
def test_fault_finds_the_exceptions_frame_from_a_function_that_the_handler_called(stack):
    elf = firmware.build("faults.c", "recorder.c", capture="series/classic/03.bin")
    mistake = symbol_address(elf, "divide_in_handler") | 1
    with hooked(elf) as board:
        run_to(board, "choose")
        for name, value in {"mistake": mistake, "on_process_stack": stack == "process"}.items():
            board.tcl(f"mww {symbol_address(elf, name)} {value:d}")
        run_to(board, "divide")
        output = output_of(board, "trc fault -elf $ELF")
        in_gdb = run_gdb("trc fault", board=board)
    assert "divide_in_handler at " in output and f"on the {stack} stack" in output
    assert without_folders(output).partition("Running task")[0] in without_folders(in_gdb)


def test_tasks_and_why_read_a_kernel_as_they_do_in_its_core_file(trc, tmp_path):
    halt = Halt("freertos9_m3_abba", tmp_path)
    (tmp_path / "ram.bin").write_bytes(halt.ram)
    registers = halt.case["registers"]
    with hooked(firmware.without_recorder()) as board:
        board.tcl(f"load_image {quote(tmp_path / 'ram.bin')} {halt.case['ram']['address']} bin")
        for name, value in registers.items():
            board.tcl(f"reg {name.replace('xpsr', 'xPSR')} {value}")
        tasks = output_of(board, f"trc tasks --backtrace --json -elf {quote(halt.elf)}")
        why = output_of(board, "trc why --json")
        stop = output_of(board, "trc dump . --session 1")
    assert "deadlock: Radio holds spi_lock" in stop
    assert tasks == trc.text("tasks", *halt.words, "--backtrace", "--json")
    assert '"deadlock"' in why and trc.text("why", *halt.words, "--json") in why


def test_another_recorder_is_found_from_the_elf_file_alone(trc):
    capture = "tracex/deadlock.trx"
    with hooked(firmware.build("replay.c", "other_recorders.c", capture=capture)) as board:
        run_to(board, "finished")
        output = output_of(board, "trc events --json -elf $ELF")
    assert trc.text("events", DATA / capture, "--json") in output


def test_looks_run_the_target_and_halt_it_with_no_autodump():
    count_halts = "set halts 0; virt.cpu configure -event halted {incr halts}"
    elf = firmware.replay("classic/deadlock.bin")
    with hooked(elf, count_halts, "trc autodump dumps -elf $ELF -quiet") as board:
        run_to(board, "finished")
        board.tcl("rbp all; set halts 0")
        assert "deadlock" in output_of(board, "trc why --looks 2")
        assert board.tcl("list $halts [virt.cpu curstate]") == "2 halted"
        assert "1 halts so far" in board.tcl("trc status")


def test_looks_end_at_a_breakpoint():
    with hooked(firmware.replay("classic/deadlock.bin")) as board:
        run_to(board, "checkpoint")
        break_at(board, "finished")
        assert "stopped early" in output_of(board, "trc why --looks 3 -elf $ELF")
        assert f"{symbol_address(board.elf, 'finished'):#010x}" in board.tcl("reg pc")


def test_a_core_file_by_command_or_by_autodump_answers_as_the_target_did(trc):
    elf = firmware.replay("classic/deadlock.bin")
    with hooked(elf, "trc autodump dumps -elf $ELF -core -quiet") as board:
        run_to(board, "finished")
        why = output_of(board, "trc why --json")
        board.tcl("trc core typed.core")
        (dumped,) = board.folder.glob("dumps/*.core")
        assert '"deadlock"' in why
        for core in (board.folder / "typed.core", dumped):
            assert trc.text("why", core, "--elf", elf, "--json") == why
