"""Help, mistakes, completion, and output that cannot be written."""

import os
import pty
import resource
import subprocess

import pytest
from support.program import DATA

DUMP = DATA / "classic/basic.bin"


def test_every_command_explains_itself(trc):
    overview = trc.text("--help")
    commands = [line.split("\t")[0] for line in trc.text("complete", "--commands").splitlines()]
    assert {"info", "events", "path", "doctor"} <= set(commands)
    for command in commands:
        assert f"\n  {command} " in overview
        assert f"trc {command}" in trc.text(command, "--help") == trc.text("help", command)


def test_commands_are_grouped_by_question_and_sources_have_one_topic(trc):
    groups = [
        group.splitlines() for group in trc.text("--help").split("Commands:\n\n")[1].split("\n\n")
    ]
    assert all(question.endswith("?") for question, *_ in groups)
    assert groups[0][1].split()[0] == "why"
    assert [line.split()[0] for line in groups[-1][1:]] == ["help", "path", "doctor", "gdb"]
    assert "--etmccer" in trc.text("help", "sources")
    assert "--etmccer" not in trc.text("why", "--help")
    assert "`trc help sources`" in trc.text("why", "--help")


def test_the_version_is_three_numbers(trc):
    name, version = trc.text("--version").split()
    assert (name, [part.isdigit() for part in version.split(".")]) == ("trc", [True] * 3)


@pytest.mark.parametrize(
    ("words", "advice"),
    [
        (["evnets"], "did you mean 'events'?"),
        (["events"], "name one trace"),
        (["events", DUMP, "--jsno"], "did you mean --json?"),
        (["events", DUMP, "--last"], "--last needs a value"),
        (["events", DUMP, "--json=1"], "takes no value"),
        (["events", DUMP, "--last", "ten"], "a whole number"),
        (["events", DUMP, "--since", "5"], "with its unit"),
        (["events", DUMP, "--json", "--csv"], "either"),
        (["events", DUMP, "--format", "pcap"], "classic"),
        (["events", DUMP, "--baud", "2M"], "serial port"),
        (["events", DUMP, "--elf", DUMP], "not an ELF file"),
        (["events", "no\x1bsuch.bin"], "cannot open no\\x1bsuch.bin: No such file"),
        (["events", "tcp:127.0.0.1"], "needs a port"),
        (["packets", DUMP], "has no packets"),
        (["path", "emacs"], "gdb, gdb-script, openocd"),
    ],
)
def test_a_mistake_gets_one_line_with_the_next_step(trc, words, advice):
    done = trc.run(*words, status=2)
    assert (done.stdout, done.stderr.count(b"\n")) == (b"", 1)
    assert advice in done.stderr.decode()


def test_a_file_name_may_start_with_a_dash(trc, tmp_path):
    (tmp_path / "--help").write_bytes(DUMP.read_bytes())
    assert "FreeRTOS" in trc.text("info", "--", "--help", cwd=tmp_path)


@pytest.mark.parametrize(
    ("words", "candidates"),
    [
        (["eve"], ["events"]),
        (["events", "--fr"], ["--frequency"]),
        (["events", "--format", "r"], ["ringbuffer"]),
        (["events", "--kind", "mutex_t"], ["mutex_take"]),
        (["events", "--json", ""], [":files"]),
        (["path", "op"], ["openocd"]),
    ],
)
def test_completion(trc, words, candidates):
    assert trc.text("complete", *words).split() == candidates


def run_into(trc, output, *words, **options):
    command = [trc.program, *words]
    return subprocess.run(command, stdout=output, stderr=subprocess.PIPE, timeout=60, **options)


def test_a_full_disk_is_an_error(trc):
    with open("/dev/full", "wb") as full:
        done = run_into(trc, full, "info", DUMP)
    assert (done.returncode, b"disk full" in done.stderr) == (2, True)


def test_a_file_that_does_not_fit_leaves_the_old_one(trc, tmp_path):
    def allow_only_small_files():
        resource.setrlimit(resource.RLIMIT_FSIZE, (4096, 4096))

    (tmp_path / "out.jsonl").write_text("old")
    words = ["export", DUMP, "-o", tmp_path / "out.jsonl", "--force"]
    assert "cannot write" in trc.error(*words, preexec_fn=allow_only_small_files)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


def test_a_closed_pipe_ends_the_command_quietly(trc):
    reading_end, writing_end = os.pipe()
    os.close(reading_end)
    done = run_into(trc, writing_end, "events", DUMP)
    os.close(writing_end)
    assert (done.returncode, done.stderr) == (0, b"")


@pytest.mark.parametrize(("no_color", "coloured"), [("", True), ("1", False)])
def test_colour_is_for_terminals_that_want_it(trc, no_color, coloured):
    screen, terminal = pty.openpty()
    environment = {"TERM": "xterm", "NO_COLOR": no_color}
    run_into(trc, terminal, "events", DUMP, "--last", "2", env=environment)
    assert (b"\x1b[" in os.read(screen, 4096)) == coloured
    os.close(screen)
    os.close(terminal)
