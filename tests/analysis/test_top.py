"""`trc top` on a live stream, in a real terminal."""

import os
import re

import pytest
from support.program import DATA
from support.scenario import Scenario, periodic
from support.tmux import Tmux


@pytest.fixture
def live(trc, tmp_path):
    """A terminal in which `trc top` is running, and the pipe that feeds it."""
    os.mkfifo(tmp_path / "feed")
    with Tmux(tmp_path, 120) as terminal:
        terminal.type(
            f"modes=$(stty -g); '{trc.program}' top feed --interval 100ms; "
            'echo "status $? $([ "$modes" = "$(stty -g)" ] && echo same-modes)"'
        )
        with open(tmp_path / "feed", "r+b", buffering=0) as feed:
            terminal.wait_for("waiting for events")
            yield terminal, feed


def row_matches(pattern):
    return lambda screen: re.search(pattern, screen, re.MULTILINE)


def test_figures_follow_the_stream_and_the_size_of_the_window(live):
    terminal, feed = live
    s = Scenario(Control=1).create("queue", "Orders").switch("IDLE")
    feed.write(periodic(s, 10, work=200).tick().take_bytes())
    terminal.wait_for(
        row_matches(r"^Control +20\.0% █+ +20\.0% +10 +1 +10\.0 us +200 us .* sleeps$")
    )
    feed.write(periodic(s, 10, work=800).wake("Control").block("Orders").take_bytes())
    terminal.wait_for(row_matches(r"^Control +80\.0% █+ +50\.0% .* waits for an item"))

    terminal.resize(40, 4)
    screen = terminal.wait_for(row_matches(r"^Control +80\.0% +50\.0%$"))
    assert [line.split()[:1] for line in screen.splitlines()][1:] == [[], ["task"], ["Control"]]
    terminal.resize(3, 1)
    terminal.resize(130, 30)
    terminal.wait_for(row_matches(r"^IDLE .* running$"))


@pytest.mark.parametrize("ending", ["q", "C-c", "end of stream"])
def test_the_terminal_is_restored_and_the_last_figures_stay(live, ending):
    terminal, feed = live
    feed.write(periodic(Scenario(Control=1).switch("IDLE"), 10).tick().take_bytes())
    terminal.wait_for("Control")
    assert not terminal.is_restored()
    if ending == "end of stream":
        feed.close()
    else:
        terminal.press(ending)
    screen = terminal.wait_for(row_matches("^status 0 same-modes"))
    assert terminal.is_restored()
    assert re.search(r"^Control +20\.0%", screen, re.MULTILINE)


def test_without_a_terminal_it_prints_plain_text_or_what_stats_gives(trc):
    path = DATA / "classic/deadlock.bin"
    assert "\x1b" not in trc.text("top", path)
    assert trc.record("top", path)["tasks"] == trc.record("stats", path)["tasks"]


def test_too_short_an_interval_is_refused(trc):
    assert "100ms or more" in trc.error("top", DATA / "classic/basic.bin", "--interval", "1ms")
