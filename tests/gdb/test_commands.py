"""The commands feel like GDB's own: help, completion, parameters, quoting and errors."""

import json
import shutil

import pytest
from support import firmware
from support.board import QemuBoard
from support.gdb import run_gdb
from support.program import BUILD, DATA

CAPTURE = DATA / "classic" / "deadlock.bin"
OWN_COMMANDS = ["autodump", "autodump on", "break", "catch fault", "fault", "swo", "rtt", "stop"]


def completions(text, **options):
    return run_gdb(f"complete {text}", **options).splitlines()


def test_loading_is_silent_and_may_be_repeated(trc):
    assert run_gdb(f"source {trc.path('gdb')}") == ""


def test_every_command_has_help():
    names = [line.removeprefix("trc ") for line in completions("trc ")]
    assert {"snapshot", "events", "info", "autodump"} <= set(names)
    names += OWN_COMMANDS
    pages = run_gdb(*(c for name in names for c in (f"help trc {name}", r"echo \f"))).split("\f")
    for name, page in zip(names, pages[:-1], strict=True):
        assert page.splitlines()[0].endswith("."), name
        assert f"trc {name}" in page or name in ("stop", "catch"), name
    assert "trc snapshot -- " in run_gdb("trc")
    assert "--keep" in run_gdb("trc autodump on --help")
    assert "--kind" in run_gdb("trc events --help")


@pytest.mark.parametrize(
    ("typed", "completed"),
    [
        ("trc snap", "trc snapshot"),
        ("info recorde", "info recorder"),
        ("trace eve", "trace events"),
        ("trace checkp", "trace checkpoint"),
        ("trace events --kin", "trace events --kind"),
        ("trc events --json --format cl", "trc events --json --format classic"),
        ("trc break checkp", "trc break checkpoint"),
        ("trc autodump on --qu", "trc autodump on --quiet"),
        ("trc catch f", "trc catch fault"),
        ("trc swo -cl", "trc swo -clock"),
        ("set trc fre", "set trc frequency"),
        ("trc info deadlock.b", "trc info deadlock.bin"),
        ("trace events --json ../psf/psf-v14.p", "trace events --json ../psf/psf-v14.psf"),
        ("trc autodump on --quiet deadlock.b", "trc autodump on --quiet deadlock.bin"),
    ],
)
def test_completion(typed, completed):
    assert completions(typed, elf=firmware.replay(CAPTURE), cwd=CAPTURE.parent) == [completed]


def test_file_names_may_be_quoted_or_start_with_a_tilde(trc, tmp_path, monkeypatch):
    shutil.copy(CAPTURE, tmp_path / "my $dump; [1] é.bin")
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("LC_ALL", "C.UTF-8")
    commands = ['trc events "my $dump; [1] é.bin"', r"trc events ~/my\ $dump;\ [1]\ é.bin"]
    assert run_gdb(*commands, cwd=tmp_path) == 2 * trc.text("events", CAPTURE)


def test_pipe_gets_plain_output(trc):
    output = run_gdb(f"pipe trace events {CAPTURE} --json | wc -l")
    assert int(output) == len(trc.lines("events", CAPTURE))


def test_parameters_are_defaults_that_options_override():
    info = f"trc info {DATA / 'classic' / 'frequency_zero.bin'} --json"
    output = run_gdb("set trc frequency 168MHz", info, f"{info} --frequency 1kHz")
    assert [json.loads(line)["frequency"] for line in output.splitlines()] == [168_000_000, 1000]
    assert (
        "trc last:  How many events a snapshot, a fault report or an autodump shows: 20."
        in run_gdb("show trc")
    )


def test_colours_are_those_of_set_style():
    events = f"trc events {CAPTURE} --last 3"
    assert "\x1b" not in run_gdb(events)
    assert "\x1b[35m" in run_gdb(
        "set trc color on", "set style function foreground magenta", events
    )


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("trc snapshot", "no target"),
        ("info recorder", "no target"),
        ("trace events", "no target"),
        ("trc fault", "no target"),
        ("trc swo -clock 8M", "no target"),
        ("trc swo", "-clock"),
        ("trc stop", "nothing is being captured"),
        ("trace events --captured", "nothing was captured"),
        ("trc events no-such-file", "no-such-file"),
        ("trc events --no-such-option", "--no-such-option"),
        ("trc no-such-command", "no-such-command"),
        ("trc snapshot --range no_such_symbol", "no_such_symbol"),
        ("trc autodump perhaps", "usage"),
        ("trc autodump on --keep many", "many"),
        ("trc catch", "usage"),
    ],
)
def test_a_failure_is_one_line(command, cause, tmp_path):
    (line,) = run_gdb(command, elf=firmware.replay(CAPTURE), cwd=tmp_path).splitlines()
    assert line.startswith("trc: ") and cause in line


def test_a_running_target_is_left_alone():
    with QemuBoard(firmware.replay(CAPTURE)) as board:
        output = run_gdb("continue &", "trc snapshot", board=board)
    assert "trc: the target is running" in output


def test_a_missing_library_is_named_when_it_is_needed(tmp_path):
    shutil.copytree(BUILD / "share", tmp_path / "share")
    source = f"source {tmp_path}/share/trc/gdb/trc-gdb.py"
    assert run_gdb(source, plugin=False) == ""
    commands = ["trc", "trc snapshot", "info recorder", "trace events", "trc autodump on"]
    lines = run_gdb(source, *commands, plugin=False, cwd=tmp_path).splitlines()
    assert len(lines) == len(commands)
    assert all(f"{tmp_path}/lib/libtrc.so.0 is missing" in line for line in lines)


def test_scripts_can_read_the_exit_status():
    deadlock, healthy = (DATA / "classic" / name for name in ("deadlock.bin", "healthy.bin"))
    commands = [f"trc check {healthy}", f"trc check {deadlock}", "trc check no-such-file"]
    output = run_gdb(*(c for command in commands for c in (command, "print $_trc_status")))
    assert [line for line in output.splitlines() if line[:1] == "$"] == [
        "$1 = 0",
        "$2 = 1",
        "$3 = 2",
    ]


def test_a_parameter_that_does_not_apply_is_not_warned_of():
    info = f"trc info {DATA / 'classic/deadlock.bin'}"
    output = run_gdb("set trc range 0,64K", "set trc read changes", info, f"{info} --all")
    assert [line.split()[2] for line in output.splitlines() if "ignored" in line] == ["--all"]
