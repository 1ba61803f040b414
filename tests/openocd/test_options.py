"""The hook's options, file names and errors."""

import re
import subprocess

import pytest
from support import firmware
from support.board import HOOK, OPENOCD, TclError, quote
from support.hook import (
    CAPTURE,
    FIRST_LINE,
    LAST_LINE,
    hooked,
    run_to_end,
)

SWO = "trc swo -clock 8000000"


@pytest.fixture(scope="module")
def board():
    with hooked(firmware.stream(CAPTURE, "swo", REPEAT=0)) as board:
        yield board


@pytest.mark.parametrize("name", ["a b", "[exit]", "$ELF", "{", "> x", "|cat", "<x", "-x", "é&;"])
def test_file_names_stay_names(board, name):
    run_to_end(board, f"{SWO} -command text -output {quote(name)} -save {quote(name + '2')}; reset")
    board.tcl("trc stop")
    assert (board.folder / name).read_text() == FIRST_LINE + LAST_LINE
    assert (board.folder / f"{name}2").stat().st_size == 2 * len(FIRST_LINE + LAST_LINE)


def test_existing_files_are_renamed(board):
    for run in ("first", "second"):
        for name in ("raw", "out"):
            (board.folder / name).write_text(run)
        board.tcl(f"{SWO} -save raw -output out; trc stop")
    for name in ("raw", "out"):
        assert [(board.folder / f"{name}.{n}").read_text() for n in (1, 2)] == ["first", "second"]


def test_a_renamed_file_gets_a_number_above_those_that_are_left(board):
    for name in ("kept", "kept.2", "kept.10"):
        (board.folder / name).write_text(name)
    board.tcl(f"{SWO} -save kept; trc stop")
    assert (board.folder / "kept.11").read_text() == "kept"


@pytest.mark.parametrize(
    ("command", "error"),
    [
        ("trc frobnicate", "unknown command 'frobnicate'"),
        ("trc swo", "needs -clock"),
        ("trc swo -clock", "-clock needs a value"),
        ("trc swo -clock fast", "-clock needs a whole rate"),
        ("trc swo -clock 0", "-clock needs a whole rate"),
        ("trc swo -clock 168.000", "-clock needs a whole rate in Hz, .* not '168.000'"),
        ("trc swo -clock 5GHz", "-clock is at most 4294967295"),
        ("trc rtt -elf $ELF -channel 1.0", "-channel needs a whole number"),
        ("trc rtt -range {0x20000000 1.000}", "-range needs a size"),
        ("trc rtt -range {0xFFFFFFFFFFFFFFFF 1K}", "-range is at most"),
        ("trc swo -clock {[exit]}", "-clock needs a whole rate"),
        (f"{SWO} -colour", "does not take '-colour'"),
        (f"{SWO} -command {{events --colour}}", "--colour"),
        (f"{SWO} -save missing/raw", "there is no folder missing"),
        (f"{SWO} -save /dev/null", "needs an ordinary file"),
        (f"{SWO} -save same -output same", "same is in use"),
        (f"{SWO} -spool 10", "at least 1K"),
        (f"{SWO} -tpiu other", "there is no TPIU 'other'"),
        (f"{SWO} -start", "-start needs -elf"),
        ("trc rtt", "needs -elf FILE or -range"),
        ("trc rtt -range 0x20000000", "needs an address and a size"),
        ("trc rtt -elf missing.elf", "missing.elf"),
        ("trc stop everything", "stop takes swo, rtt or autodump"),
    ],
)
def test_a_mistake_is_named_and_leaves_nothing_running(board, command, error):
    with pytest.raises(TclError, match=f"^trc: .*{error}"):
        board.tcl(command)
    assert board.tcl("trc status") == "trc: nothing is running"


@pytest.mark.parametrize(
    ("example", "status"),
    [
        ("stm32f4", "stm32f4x.tpiu"),
        ("stm32h7", "stm32h7x.swo"),
        ("nrf52", "nrf52.tpiu"),
    ],
)
def test_an_example_configuration_loads_and_picks_the_right_tpiu(example, status):
    script = HOOK.parent / "examples" / f"{example}.cfg"
    command = [OPENOCD, "-f", script, "-c", "echo [trc status]; shutdown"]
    done = subprocess.run(command, capture_output=True, text=True, timeout=60, check=False)
    assert done.returncode == 0, done.stderr
    assert f"swo: waiting to enable {status}" in done.stderr


def test_an_stm32h7_under_the_hla_driver_is_told_which_driver_to_use():
    command = [OPENOCD, "-f", "interface/stlink.cfg", "-f", "target/stm32h7x.cfg", "-f", HOOK]
    command += ["-c", f'catch {{{SWO}}} problem; echo "$problem <[tpiu names]>"; shutdown']
    done = subprocess.run(command, capture_output=True, text=True, timeout=60, check=False)
    assert re.search("trc: the hla driver .* interface/stlink-dap.cfg .* <>", done.stderr)
