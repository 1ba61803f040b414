"""Letting the target run between two looks."""

import subprocess

from support import firmware
from support.board import QemuBoard
from support.gdb import gdb_command, run_gdb
from support.service import PATIENCE
from support.stuck import choose
from support.terminal import PROMPT, Terminal


def run_for(milliseconds):
    call = f"looks.run_for({milliseconds})"
    return f"python from trc.plugin import looks; print('in full:', {call}[1])"


def test_it_runs_and_halts_again_without_a_dump(any_board, tmp_path):
    with any_board(firmware.build("stuck.c")) as board:
        commands = [*choose("count_for_ever"), "tbreak count_for_ever", "continue"]
        commands += ["trc autodump on dumps", "trc why --looks 1", "print counter > 0"]
        output = run_gdb(*commands, board=board, cwd=tmp_path)
    assert "= 1" in output and "early" not in output
    assert not list((tmp_path / "dumps").iterdir())


def test_a_breakpoint_ends_the_looks():
    with QemuBoard(firmware.build("stuck.c")) as board:
        output = run_gdb(*choose("idle"), "break idle", "trc why --looks", "frame", board=board)
    assert "only 2 looks" in output and "#0  idle" in output


def test_ctrl_c_ends_it():
    with (
        QemuBoard(firmware.without_recorder()) as board,
        Terminal(gdb_command(board=board, options=())) as terminal,
    ):
        terminal.expect(PROMPT)
        terminal.type(run_for(3_600_000) + "\n")
        board.wait_until_running()
        terminal.type("\x03")
        assert "in full: False" in terminal.expect(PROMPT)
        assert terminal.quit() == 0


def test_a_front_end_is_told_of_the_run_and_the_halt():
    with QemuBoard(firmware.without_recorder()) as board:
        typed = f"-gdb-set mi-async on\ntarget extended-remote 127.0.0.1:{board.gdb_port}\n"
        typed += f'-interpreter-exec console "{run_for(50)}"\n'
        command = gdb_command(elf=board.elf, options=["-i=mi"])
        done = subprocess.run(
            command, input=typed, capture_output=True, text=True, timeout=PATIENCE
        )
    assert "in full: True" in done.stdout.partition("*running")[2].partition("*stopped")[2]
