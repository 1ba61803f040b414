"""Whatever becomes of the decoder, OpenOCD goes on; and the decoder never outlives OpenOCD."""

import os
import re
import resource
import signal
from pathlib import Path

import pytest
from support import firmware
from support.hook import (
    CAPTURE,
    FIRST_LINE,
    JSON_TO_FILE,
    LAST_LINE,
    decoded,
    decoder_pid,
    expected_events,
    hooked,
    is_alive,
    recorder_events,
    run_to_end,
)
from support.program import DATA
from support.service import wait_until

SWO = "trc swo -clock 8000000"


@pytest.fixture
def start(tmp_path):
    def board(command, link="swo", **options):
        elf = firmware.stream(CAPTURE, link, **options)
        return hooked(elf, command, env={**os.environ, "TMPDIR": str(tmp_path)})

    return board


def await_last_byte(board, link="swo"):
    """Some are still on their way at the halt. On SWO a word takes five, and a letter two."""
    size = (DATA / CAPTURE).stat().st_size
    sent = size // 4 * 5 + 2 * len(FIRST_LINE + LAST_LINE) if link == "swo" else size
    wait_until(lambda: int(re.search(r"(\d+) bytes received", board.tcl("trc status"))[1]) >= sent)


def test_a_stopped_decoder_is_reported_and_later_catches_up(start):
    with start(f"{SWO} {JSON_TO_FILE}") as board:
        pid = decoder_pid(board)
        os.kill(pid, signal.SIGSTOP)
        run_to_end(board)
        board.openocd.wait_for("has stopped reading")
        assert "has stopped reading" in board.tcl("trc status")
        os.kill(pid, signal.SIGCONT)
        board.openocd.wait_for("reads again")
        board.tcl("trc stop")
        assert recorder_events(decoded(board)) == expected_events()


@pytest.mark.parametrize(
    ("link", "command"), [("swo", SWO), ("rtt", "trc rtt -elf $ELF -channel 1")]
)
def test_a_decoder_that_is_stopped_then_killed_spoils_neither_openocd_nor_the_saved_bytes(
    trc, start, link, command
):
    with start(f"{command} -save raw", link) as board:
        pid = decoder_pid(board)
        os.kill(pid, signal.SIGSTOP)
        run_to_end(board)
        os.kill(pid, signal.SIGKILL)
        board.openocd.wait_for("the decoder was killed by SIGKILL")
        run_to_end(board, "reset run")
        assert "killed by SIGKILL" in board.tcl("trc status")
        board.tcl("trc stop")
        events = trc.lines("events", board.folder / "raw")
        assert recorder_events(events) == expected_events(times=2)


def test_bytes_beyond_the_spool_are_dropped_and_reported_as_lost(start, tmp_path):
    with start(f"{SWO} -spool 8K {JSON_TO_FILE}") as board:
        pid = decoder_pid(board)
        os.kill(pid, signal.SIGSTOP)
        run_to_end(board, "resume")
        board.openocd.wait_for("the spool is full")
        await_last_byte(board)
        assert sum(part.stat().st_size for part in tmp_path.glob("*/[0-9]*.part")) <= 8192
        assert re.search(r"\d{5} bytes lost", board.tcl("trc status"))
        os.kill(pid, signal.SIGCONT)
        wait_until(lambda: '"lost"' in (board.folder / "events.jsonl").read_text())
        board.tcl("trc stop")
        events = [event for event in recorder_events(decoded(board)) if event["kind"] != "lost"]
        assert len(events) > 100
        assert events == expected_events()[: len(events)]


def test_only_its_owner_can_enter_the_spool(start, tmp_path):
    with start(SWO):
        (spool,) = tmp_path.iterdir()
        assert spool.stat().st_mode & 0o777 == 0o700


def test_the_decoder_holds_none_of_openocds_sockets(start):
    with start("init") as board:
        board.tcl(SWO)
        files = map(os.readlink, Path(f"/proc/{decoder_pid(board)}/fd").iterdir())
        assert [file for file in files if file.startswith("socket:")] == []


@pytest.mark.parametrize("ending", [signal.SIGTERM, signal.SIGKILL])
@pytest.mark.parametrize("is_stopped", [False, True])
def test_decoder_and_spool_end_with_openocd(start, tmp_path, ending, is_stopped):
    with start(f"{SWO} {JSON_TO_FILE}") as board:
        pid = decoder_pid(board)
        if is_stopped:
            os.kill(pid, signal.SIGSTOP)
        run_to_end(board)
        await_last_byte(board)
        board.openocd.process.send_signal(ending)
        wait_until(lambda: not is_alive(pid))
        assert recorder_events(decoded(board)) == expected_events()
        assert list(tmp_path.iterdir()) == []


def test_a_decoder_that_is_terminated_along_with_openocd_still_answers(start):
    with start(f"{SWO} -command {{stats --json}} -output events.jsonl") as board:
        pid = decoder_pid(board)
        run_to_end(board)
        os.kill(pid, signal.SIGTERM)
        board.openocd.process.terminate()
        wait_until(lambda: not is_alive(pid))
        (stats,) = decoded(board)
        assert stats["events"] > len(expected_events())


def test_a_decoder_that_is_terminated_alone_ends(start):
    with start(SWO) as board:
        os.kill(decoder_pid(board), signal.SIGTERM)
        board.openocd.wait_for("the decoder was killed by SIGTERM")


@pytest.mark.parametrize("ending", [signal.SIGTERM, signal.SIGKILL])
def test_a_decoder_whose_output_is_blocked_ends_too(start, tmp_path, tmp_path_factory, ending):
    pipe = tmp_path_factory.mktemp("output") / "pipe"
    os.mkfifo(pipe)
    with (
        open(os.open(pipe, os.O_RDONLY | os.O_NONBLOCK)),
        start(f"{SWO} -command {{events --json}} -output {pipe}") as board,
    ):
        pid = decoder_pid(board)
        run_to_end(board)
        board.openocd.process.send_signal(ending)
        board.openocd.process.wait()
        wait_until(lambda: not is_alive(pid))
        assert list(tmp_path.iterdir()) == []


def test_output_to_a_full_disk_is_reported(start):
    with start(f"{SWO} -output /dev/full") as board:
        run_to_end(board)
        board.openocd.wait_for("(?s)trc: .*write.*the decoder ended with status 2")


def test_a_save_file_that_cannot_grow_is_reported_and_kept(start):
    limit = 64 * 1024
    with start(f"signal ignore SIGXFSZ; {SWO} -command {{}} -save raw", REPEAT=4) as board:
        resource.prlimit(board.openocd.process.pid, resource.RLIMIT_FSIZE, (limit, limit))
        board.tcl("resume")
        board.openocd.wait_for("no longer saving to raw")
        assert (board.folder / "raw").stat().st_size == limit


@pytest.mark.parametrize(
    ("link", "command"), [("swo", SWO), ("rtt", "trc rtt -elf $ELF -channel 1")]
)
def test_what_was_captured_is_kept_when_the_probe_goes_away(start, link, command):
    with start(f"{command} {JSON_TO_FILE}", link) as board:
        run_to_end(board)
        await_last_byte(board, link)
        board.probe.stop()
        board.openocd.wait_for(f"trc: {link}.*: the target does not answer")
        board.tcl("trc stop")
        assert recorder_events(decoded(board)) == expected_events()
