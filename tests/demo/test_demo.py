"""scripts/demo, on the build under test."""

import subprocess

from support.program import BUILD, DATA, ROOT
from support.terminal import PROMPT, Terminal

DEMO = ["env", f"TRC_BUILD={BUILD}", ROOT / "scripts" / "demo"]


def run_demo(*words, status=0):
    done = subprocess.run(
        [*DEMO, *words], stdin=subprocess.DEVNULL, capture_output=True, text=True, timeout=300
    )
    assert done.returncode == status, done.stdout + done.stderr
    return done.stdout + done.stderr


def test_the_default_demo_names_a_deadlock_and_its_lines_with_no_recorder():
    why, tasks = run_demo().partition("(gdb) trc why\n")[2].split("(gdb) trc tasks\n")
    assert why.startswith("deadlock\n")
    assert "waits for flash_lock  in send_packet at main.c:44" in why
    assert "Blink" in tasks and "trc:" not in why + tasks


def test_the_snapshot_demo_shows_the_history_and_names_the_deadlock():
    snapshot, why = (
        run_demo("snapshot").partition("(gdb) trc snapshot\n")[2].split("(gdb) trc why\n")
    )
    assert snapshot.startswith("TraceRecorder RingBuffer")
    assert why.startswith("deadlock")
    assert "holds BusMutex" in why
    assert "warning" not in snapshot + why


def test_the_swo_demo_shows_text_and_events():
    stream = run_demo("swo").partition("Hello from the board\n")[2].partition("That was all\n")
    # The last record waits for the next one, so the closing text may overtake it.
    assert "".join(stream).count("task_switch") == 195
    assert "IDLE" in stream[2]


def test_the_autodump_demo_joins_its_dumps(trc):
    one, joined = run_demo("autodump").split("(gdb) pipe trc info")[1:]
    assert "overwritten" in one
    assert trc.text("info", DATA / "series" / "classic").splitlines()[1] in joined


def test_on_a_terminal_the_user_is_left_at_the_prompt():
    with Terminal(DEMO, rows=100) as terminal:
        terminal.expect("Over to you")
        terminal.expect(PROMPT)
        assert "radio_task" in terminal.command("trc tasks --backtrace")
        assert terminal.quit() == 0


def test_an_unknown_mode_gets_the_usage():
    assert run_demo("juggle", status=2).startswith("usage: scripts/demo")
