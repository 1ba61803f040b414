"""Tab completes the names in a trace: by `trc complete`, and in bash, zsh and GDB."""

import json
import os

import pytest
from support.gdb import gdb_command
from support.program import DATA, ROOT
from support.scenario import Scenario
from support.terminal import PROMPT, Terminal

DEADLOCK = DATA / "classic/deadlock.bin"
AWKWARD = """Odd $(touch x) `id`;'"\\:!*"""


@pytest.mark.parametrize(
    ("words", "candidates"),
    [
        (["why", DEADLOCK, "--task", "L"], ["Led"]),
        (["events", DEADLOCK, "--object", "L"], ["Led", "LedQ"]),
        (["events", DEADLOCK, "--json", "--context=Radio,S"], ["--context=Radio,Storage"]),
        (["why", DATA / "classic/deadlock_overwritten.bin", "--task", "Ra"], ["Radio"]),
        (["why", "missing.bin", "--task", ""], []),
    ],
)
def test_names_come_from_the_source_on_the_line(trc, words, candidates):
    done = trc.run("complete", *words)
    assert (done.stdout.decode().splitlines(), done.stderr) == (candidates, b"")


def test_the_tasks_of_a_core_file(trc, halt):
    words = halt("freertos9_m3_abba").words
    assert trc.text("complete", "tasks", *words, "").split() == [
        "Blink",
        "IDLE",
        "Radio",
        "Storage",
    ]
    assert trc.text("complete", "why", *words, "--task", "S") == "Storage\n"
    assert trc.text("complete", "tasks", *words[1:], "") == ":files\n"


def test_a_tab_waits_for_no_pipe_and_offers_no_control_code(trc, tmp_path):
    os.mkfifo(tmp_path / "pipe")
    assert trc.text("complete", "why", tmp_path / "pipe", "--task", "") == ""
    source = Scenario(**{"A\x1b[2J": 1, "A\nB": 2, "Al": 3}).save(tmp_path)
    assert trc.text("complete", "why", source, "--follow", "--task", "A") == "Al\n"


SHELLS = {
    "bash": (["bash", "--norc"], f"source {ROOT}/packaging/trc.bash"),
    "zsh": (
        ["zsh", "-f"],
        "autoload -U compinit; compinit -uD; "
        f"_trc() {{ source {ROOT}/packaging/trc.zsh }}; compdef _trc trc; bindkey -e",
    ),
}


@pytest.fixture
def awkward_trace(tmp_path):
    Scenario(**{AWKWARD: 1}).switch(AWKWARD).tick().save(tmp_path).rename(tmp_path / "my trace")


def context_shown(terminal):
    line = terminal.expect(r'\{"ticks".*\n')
    return json.loads(line[line.index('{"ticks"') :])["context"]


@pytest.mark.usefixtures("awkward_trace")
@pytest.mark.parametrize("shell", SHELLS)
def test_a_name_stays_text_in_a_shell(trc, tmp_path, shell):
    command, setup = SHELLS[shell]
    start = "trc events --json --last 1"
    with Terminal(command, cwd=tmp_path) as terminal:
        terminal.type(f"HISTFILE=; PATH={trc.program.parent}:$PATH; {setup}; echo $((6 * 7))th\n")
        terminal.expect("42th")
        for typed in ["--context O", "--context=Odd\\ ", "--context 'Odd ", '--context "O']:
            terminal.type(f"{start} 'my trace' {typed}\t\n")
            assert context_shown(terminal) == AWKWARD
        back = "\x02" * len(" my\\ trace")
        terminal.type(f"{start} --context O my\\ trace{back}\t\n")
        assert context_shown(terminal) == AWKWARD
    assert not (tmp_path / "x").exists()


@pytest.mark.usefixtures("awkward_trace")
def test_a_name_stays_text_in_gdb(tmp_path):
    with Terminal(gdb_command(options=()), cwd=tmp_path) as gdb:
        gdb.expect(PROMPT)
        for typed in ["O", "Odd\\ "]:
            gdb.type(f"trc events --json --last 1 'my trace' --context {typed}\t\n")
            assert context_shown(gdb) == AWKWARD
