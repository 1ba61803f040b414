"""At a terminal: the pager, styles, Tab and Ctrl-C."""

import pytest
from support import firmware
from support.board import QemuBoard
from support.gdb import gdb_command
from support.program import DATA
from support.terminal import PROMPT, Terminal

CAPTURE = DATA / "classic" / "healthy.bin"
PAGER = "--Type <RET> for more"


@pytest.fixture
def gdb():
    with Terminal(gdb_command(options=())) as terminal:
        terminal.expect(PROMPT)
        yield terminal


def test_q_ends_a_paged_listing(gdb):
    gdb.type(f"trc events {CAPTURE}\n")
    assert gdb.expect(PAGER).count("\n") < 30
    gdb.type("q\n")
    rest = gdb.expect(PROMPT)
    assert "Quit" in rest and rest.count("\n") <= 3
    assert "classic" in gdb.command(f"trc info {CAPTURE} --json")
    assert gdb.quit() == 0


def test_ctrl_c_ends_a_long_listing(gdb, tmp_path):
    stream = tmp_path / "long.psf"
    stream.write_bytes((DATA / "psf" / "psf-v14.psf").read_bytes() * 500)
    gdb.command("set pagination off")
    gdb.type(f"trc events {stream}\n")
    gdb.expect("task_switch")
    gdb.type("\x03")
    rest = gdb.expect(PROMPT)
    assert "Quit" in rest and len(rest) < stream.stat().st_size / 10
    assert "psf" in gdb.command(f"trc info {DATA / 'psf' / 'psf-v14.psf'} --json")


def test_styles_are_for_the_screen_alone(gdb):
    events = f"trc events {CAPTURE} --last 3"
    assert "\x1b[33m" in gdb.command(events)
    assert "\x1b" not in gdb.command(f"pipe {events} | cat")
    gdb.command("set style enabled off")
    assert "\x1b" not in gdb.command(events)


def test_tab_completes_commands_options_and_files(gdb):
    gdb.type(f"trace eve\t--las\t1 --js\t{CAPTURE.parent}/healthy.b\t\n")
    assert '"kind":' in gdb.expect(PROMPT)


def test_tab_completes_a_name_with_a_space_from_the_target():
    with QemuBoard(firmware.replay("classic/basic.bin")) as board:
        command = gdb_command("break checkpoint", "continue", board=board, options=())
        with Terminal(command) as gdb:
            gdb.expect(PROMPT)
            gdb.type("trace events --json --last 1 --context Tm\t\n")
            assert '"context":"Tmr Svc"' in gdb.expect(PROMPT)


def test_an_unattended_run_never_waits_at_the_pager(tmp_path):
    with QemuBoard(firmware.replay("series/classic")) as board:
        commands = ["set trc last unlimited", "trc break checkpoint", "break finished"]
        command = gdb_command(*commands, board=board, options=())
        with Terminal(command, cwd=tmp_path) as gdb:
            gdb.expect(PROMPT)
            output = gdb.command("continue")
    assert output.count("\n") > 2000 and PAGER not in output


def test_ctrl_c_is_a_stop_that_is_saved(tmp_path):
    with QemuBoard(firmware.replay(CAPTURE)) as board:
        commands = ["tbreak finished", "continue", "trc autodump on --quiet"]
        with Terminal(gdb_command(*commands, board=board, options=()), cwd=tmp_path) as gdb:
            gdb.expect(PROMPT)
            gdb.type("continue\n")
            board.wait_until_running()
            gdb.type("\x03")
            assert "SIGINT" in gdb.expect(PROMPT)
    assert ",interrupt," in (tmp_path / "trc-dumps" / "index.csv").read_text()
