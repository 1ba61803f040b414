"""`trace LOCATION` is as it is in a GDB without trc."""

import pytest
from support import firmware
from support.board import QemuBoard
from support.gdb import run_gdb
from support.program import DATA

CAPTURE = "classic/deadlock.bin"

TRACEPOINTS = [
    "trace checkpoint",
    "trace checkpoint if number > 1",
    'trace checkpoint if ($_streq("a \\"b", "c"))',
    "trace replay.c:14",
    "trace *checkpoint",
    "trace *main + 4 if capture_count == 8",
    "trace -function checkpoint",
    "trace -source replay.c -line 14 if capture_count",
    "trace -qualified main",
    "trace checkpoint -force-condition if no_such_variable",
    "tp load_capture",
    "tr finished",
    "trace checkpoint if no_such_variable",
    "trace",
    "set breakpoint pending off",
    "trace no_such_function",
    "trace events if 1",
    "set print address off",
    "trace main",
    "print $tpnum",
    "info tracepoints",
]


def without_warnings(output):
    return [line for line in output.splitlines() if not line.startswith(("warning:", "  No sym"))]


def test_tracepoints_print_and_do_the_same():
    elf = firmware.replay(CAPTURE)
    before = run_gdb(*TRACEPOINTS, elf=elf, plugin=False)
    assert "Tracepoint 12 at" in before
    assert without_warnings(run_gdb(*TRACEPOINTS, elf=elf)) == without_warnings(before)


@pytest.mark.parametrize("debug", [True, False])
def test_tracepoints_of_a_live_target(debug):
    commands = ["tbreak checkpoint", "continue", "trace", "trace main thread 1", "info tracepoints"]
    outputs = []
    for plugin in (False, True):
        with QemuBoard(firmware.replay(CAPTURE, debug=debug)) as board:
            outputs.append(run_gdb(*commands, board=board, plugin=plugin))
    assert "Tracepoint 3 at" in outputs[0]
    assert outputs[1] == outputs[0]


def test_a_pending_tracepoint():
    output = run_gdb("set breakpoint pending on", "trace later", elf=firmware.replay(CAPTURE))
    assert "Tracepoint 1 (later) pending." in output


def test_tracepoints_survive_redirected_output():
    capture = 'python print(repr(gdb.execute("trace main", to_string=True)))'
    commands = ["pipe trace main | tr a-z A-Z", capture, "trace main"]
    lines = run_gdb(*commands, elf=firmware.replay(CAPTURE)).splitlines()
    assert sorted(line[:13] for line in lines) == [
        "'Tracepoint 2",
        "TRACEPOINT 1 ",
        "Tracepoint 3 ",
    ]


@pytest.mark.parametrize("interpreter", ["mi", "mi2", "mi3"])
def test_a_front_end_gets_one_answer_for_one_command(interpreter):
    requests = b'7-interpreter-exec console "trace main"\n8-break-list\n'
    options = [f"--interpreter={interpreter}"]
    output = run_gdb(elf=firmware.replay(CAPTURE), options=options, input=requests)
    assert [line[:6] for line in output.splitlines() if "^" in line] == ["7^done", "8^done"]
    assert '~"Tracepoint 1 at' in output and 'type="tracepoint"' in output


def test_trace_events_is_trc_events(trc):
    capture = DATA / CAPTURE
    expected = trc.text("events", capture, "--last", 5)
    assert run_gdb(f"trace events {capture} --last 5") == expected
