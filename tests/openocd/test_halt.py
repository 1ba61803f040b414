"""With no GDB, the hook gives the answers about a halted processor that GDB gives."""

import re

import pytest
from support import firmware
from support.firmware import symbol_address
from support.gdb import run_gdb
from support.hook import break_at, hooked, output_of, wait_for_halt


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
