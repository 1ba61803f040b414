"""The call stacks of tasks: the same in GDB and in the shell, and cheap through a probe."""

import json

import pytest
from support.halt import Halt
from support.packets import on_a_probe


def stacks(tasks):
    return {task["name"]: task["backtrace"] for task in tasks}


@pytest.mark.parametrize("name", ["threadx64_m4f_abba", "zephyr34_healthy", "late_hard_fault"])
def test_both_unwinders_give_the_true_frames(trc, name, tmp_path):
    halt = Halt(name, tmp_path)
    in_shell = stacks(trc.lines("tasks", *halt.words, "--backtrace"))
    said = halt.gdb("trc tasks --backtrace --json").splitlines()
    in_gdb = stacks(json.loads(line) for line in said if line.startswith("{"))
    # A core that GDB has open shows no psp, so this also finds the frame by searching for it.
    assert in_gdb == in_shell
    for task in halt.truth["tasks"]:
        names = task["name"] if isinstance(task["name"], list) else [task["name"]]
        (frames,) = [in_shell[name] for name in names if name in in_shell]
        wanted = [frame["line"] for frame in task.get("backtrace") or [] if frame.get("line")]
        assert [frame["line"] for frame in frames if frame["line"] in wanted] == wanted


def test_why_takes_at_most_100_packets_and_writes_nothing(tmp_path):
    halt = Halt("late_abba", tmp_path)
    assert len(halt.truth["tasks"]) >= 8
    said, packets = on_a_probe(halt, "trc why")
    assert said.startswith("deadlock") and "app.c:" in said
    assert 0 < len(packets) <= 100
    assert {packet[0] for packet in packets} <= set("mxpg")
