"""The manual's GDB transcripts are real.

A block with a line that starts "(gdb) " is typed into GDB, and each command must print the lines
below it, where "..." stands for any lines. The line before the block names one of BOARDS with its
arguments, and then any commands that lead up to the transcript:

    <!-- gdb: replay classic/deadlock.bin; break checkpoint; continue -->

GDB's working folder is shown as /project.
"""

import re

import pytest
from support import firmware, traced_program
from support.board import QemuBoard
from support.gdb import run_gdb
from support.halt import Halt
from support.manual import PAGES, matches, steps_of

PROMPT = "(gdb) "


def built_from(_folder, *words):
    """Sources in tests/firmware, and NAME=VALUE for the options of firmware.build()."""
    options = dict(word.split("=", 1) for word in words if "=" in word)
    return QemuBoard(firmware.build(*(word for word in words if "=" not in word), **options))


def with_wrapped_etb(folder, source):
    return traced_program.board_with(folder, traced_program.SOURCES[source], "etb", 256, period=10)


BOARDS = {
    "replay": lambda _folder, capture: QemuBoard(firmware.replay(capture)),
    "firmware": built_from,
    "halt": lambda folder, name: Halt(name, folder).board(),
    "etb": with_wrapped_etb,
}


def transcripts():
    for page in PAGES:
        text = page.read_text()
        for block in re.finditer(r"^(?:<!-- gdb: (.*) -->\n)?```.*\n((?:.*\n)*?)```", text, re.M):
            if steps := steps_of(block[2], PROMPT):
                line = text.count("\n", 0, block.start()) + 1
                yield pytest.param(block[1], steps, id=f"{page.name}:{line}")


@pytest.mark.parametrize(("scene", "steps"), list(transcripts()))
def test_a_transcript_is_what_gdb_prints(scene, steps, tmp_path):
    assert scene, "say what it runs on, in a line <!-- gdb: ... --> just before the block"
    board_words, *commands = scene.split("; ")
    name, *arguments = board_words.split()
    for command, _ in steps:
        commands += [r"echo \f", command]
    # Unlike -batch, this keeps the remarks that GDB makes to a person.
    settings = ["confirm off", "width unlimited", "filename-display basename"]
    options = [word for setting in settings for word in ("-iex", f"set {setting}")]
    with BOARDS[name](tmp_path, *arguments) as board:
        output = run_gdb(*commands, r"echo \f", board=board, options=options, cwd=tmp_path)
    answers = output.replace(str(tmp_path), "/project").split("\f")[1:-1]
    for (command, shown), printed in zip(steps, answers, strict=True):
        assert matches(shown, printed.expandtabs()), f"{PROMPT}{command}\n{printed}"


def test_the_readme_has_one():
    assert next(transcripts()).id.startswith("README.md")
