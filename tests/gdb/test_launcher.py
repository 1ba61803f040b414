"""`trc gdb`, and the plain script that it gives to a GDB without Python."""

import os
import shutil
import subprocess

import pytest
from support import firmware
from support.gdb import GDB, run_gdb
from support.program import BUILD, DATA, ROOT, Trc

CAPTURE = DATA / "series" / "classic" / "03.bin"
BATCH = ["-nx", "-batch"]


@pytest.fixture(scope="session")
def plain_gdb():
    return subprocess.check_output([ROOT / "scripts" / "fetch-plain-gdb", BUILD], text=True).strip()


def only_on_path(folder, **programs):
    """An environment in which these are the only programs. Each says its name as it starts."""
    for name, program in programs.items():
        wrapper = folder / name.replace("_", "-")
        wrapper.write_text(f'#!/bin/sh\necho "This is {wrapper.name}"\nexec {program} "$@"\n')
        wrapper.chmod(0o755)
    return {**os.environ, "PATH": str(folder)}


def in_plain_gdb(trc, plain_gdb, program, *commands, **options):
    words = [word for command in commands for word in ("-ex", command)]
    done = trc.run("gdb", "--gdb", plain_gdb, program, *BATCH, *words, **options)
    return done.stdout.decode() + done.stderr.decode()


def test_the_plugin_is_loaded_before_the_users_commands(trc):
    command = f"trc info {CAPTURE}"
    output = trc.text("gdb", firmware.without_recorder(), *BATCH, "-ex", command)
    assert output == trc.text("info", CAPTURE)


def test_a_gdb_for_another_processor_is_passed_over(trc, plain_gdb, tmp_path):
    path = only_on_path(tmp_path, arm_none_eabi_gdb=plain_gdb, gdb=shutil.which(GDB))
    assert trc.text("gdb", firmware.without_recorder(), *BATCH, env=path) == "This is gdb\n"


def test_one_with_python_is_preferred(trc, plain_gdb, host_program, tmp_path):
    path = only_on_path(tmp_path, gdb_multiarch=plain_gdb, gdb=shutil.which(GDB))
    assert trc.text("gdb", host_program(), *BATCH, env=path) == "This is gdb\n"


def test_what_is_missing_is_named(trc, plain_gdb, tmp_path):
    path = only_on_path(tmp_path, gdb=plain_gdb)
    assert "install gdb-multiarch" in trc.error("gdb", firmware.without_recorder(), env=path)
    assert "no-such.elf does not exist" in trc.error("gdb", "no-such.elf")
    assert "cannot run no-such-gdb" in trc.error("gdb", "--gdb=no-such-gdb")


def test_the_plain_script_is_picked_when_there_is_no_python(trc, plain_gdb, host_program, tmp_path):
    commands = ["-ex", "break loaded", "-ex", f"run {CAPTURE}", "-ex", "trc snapshot"]
    path = only_on_path(tmp_path, gdb=plain_gdb)
    output = trc.text("gdb", host_program(), *BATCH, *commands, env=path, cwd=tmp_path)
    assert output.endswith(trc.text("snapshot", "--from", CAPTURE).partition("\n")[2])


@pytest.mark.parametrize("debug", [True, False])
@pytest.mark.parametrize("capture", [CAPTURE, DATA / "series" / "ringbuffer" / "03.bin"])
def test_the_plain_script_saves_and_reads(trc, plain_gdb, host_program, capture, debug, tmp_path):
    commands = ["break loaded", f"run {capture}", "trc snapshot 'a $$.bin'"]
    commands += ["info recorder", "trc events --kind 'mutex_*' --json"]
    output = in_plain_gdb(trc, plain_gdb, host_program(debug), *commands, cwd=tmp_path)
    assert [path.name for path in tmp_path.iterdir()] == ["a $$.bin"]
    assert (tmp_path / "a $$.bin").read_bytes() == capture.read_bytes()
    assert trc.text("info", capture) in output
    assert trc.text("events", capture, "--kind", "mutex_*", "--json") in output


def test_a_python_without_ctypes_falls_back_to_it(trc, host_program, tmp_path):
    commands = ["python sys.modules['ctypes'] = None", f"source {trc.path('gdb')}"]
    commands += ["break loaded", f"run {CAPTURE}", "trc info"]
    output = run_gdb(*commands, elf=host_program(), plugin=False, cwd=tmp_path)
    assert "using the plain script" in output and trc.text("info", CAPTURE) in output


def test_the_plain_script_says_what_is_wrong(trc, plain_gdb, host_program, tmp_path):
    commands = ["trc snapshot", "break main", "run", "trc snapshot"]
    commands += ["set var RecorderDataPtr = memory", "trc snapshot"]
    output = in_plain_gdb(trc, plain_gdb, host_program(), *commands, cwd=tmp_path)
    for cause in ("no target", "not yet initialised", "leads to no recorder"):
        assert output.count(cause) == 1
    assert list(tmp_path.iterdir()) == []


def test_the_plain_script_finds_a_program_in_an_odd_place(plain_gdb, host_program, tmp_path):
    prefix = tmp_path / 'Ann\'s "tools" $HOME'
    for part in ("bin", "share"):
        shutil.copytree(BUILD / part, prefix / part)
    commands = ["break loaded", f"run {CAPTURE}", "trc info"]
    moved = Trc(prefix / "bin" / "trc")
    assert "FreeRTOS" in in_plain_gdb(moved, plain_gdb, host_program(), *commands, cwd=tmp_path)
