"""`trc autodump` and `trc break`: a series of dumps of one run, replayed through breakpoints."""

import csv
import re

import pytest
from support import firmware
from support.board import OpenOcdBoard, QemuBoard
from support.gdb import run_gdb
from support.program import DATA

SERIES = "series/classic"
EIGHT_STOPS = ["break checkpoint", *["continue"] * 8]
EVENT_LINE = re.compile(r"^ *-?[\d.]+ (?:[mnuµ]?s|ticks) ", re.MULTILINE)


@pytest.fixture
def run(tmp_path):
    def run_on_qemu(*commands, **options):
        with QemuBoard(firmware.replay(SERIES)) as board:
            return run_gdb(*commands, board=board, cwd=tmp_path, **options)

    return run_on_qemu


def dumps(folder):
    return [path.read_bytes() for path in sorted(folder.glob("*.bin"))]


def index(folder):
    return list(csv.DictReader((folder / "index.csv").read_text().splitlines()))


def new_event_bytes(before, after, ring):
    """The length of the shortest stretch of the ring that holds every byte that changed."""
    changed = [at for at in ring[32:-32] if before[at] != after[at]]
    gaps = [b - a for a, b in zip(changed, [*changed[1:], changed[0] + len(ring)], strict=True)]
    return len(ring) - max(gaps)


def script(folder, *lines):
    (folder / "script.gdb").write_text("\n".join([*lines, ""]))
    return "source script.gdb"


@pytest.mark.parametrize("series", ["series/classic", "series/ringbuffer"])
def test_a_series_is_saved_whole_and_shown_once(trc, any_board, series, tmp_path):
    with any_board(firmware.replay(series)) as board:
        commands = ["trc autodump on 'my dumps'", *EIGHT_STOPS, "trace events --all --json"]
        commands.insert(0, "set trc last unlimited")
        output = run_gdb(*commands, board=board, cwd=tmp_path)
    folder = tmp_path / "my dumps"
    expected = trc.text("events", DATA / series, "--json")
    assert dumps(folder) == dumps(DATA / series)
    assert trc.text("events", folder, "--json") == expected
    assert expected in output
    assert len(EVENT_LINE.findall(output)) == expected.count("\n")


@pytest.mark.parametrize("series", ["series/classic", "series/ringbuffer"])
def test_later_stops_read_only_what_changed(trc, series, tmp_path):
    with OpenOcdBoard(firmware.replay(series)) as board:
        stops = [board.mark, "continue"] * 8
        commands = ["set trc read changes", "trc autodump on --quiet", "break checkpoint"]
        run_gdb(*commands, *stops, board=board, cwd=tmp_path)
        stretches = board.reads()[1:]
    images = dumps(DATA / series)
    assert dumps(tmp_path / "trc-dumps") == images
    start, size = firmware.recorder_address(series), len(images[0])
    ring = range(size - 16 - trc.record("info", DATA / series / "01.bin")["buffer_size"], size - 16)
    read = [
        sum(r.length for r in reads if start <= r.address < start + size) for reads in stretches
    ]
    assert size <= read[0] <= size + 512
    for before, after, length in zip(images[:-1], images[1:], read[1:], strict=True):
        assert length <= new_event_bytes(before, after, ring) + (size - len(ring)) + 512 < size


def test_the_index_says_when_where_and_why(run, tmp_path):
    commands = ["break checkpoint", "continue", "delete", "watch *((int *)RecorderDataPtr + 5)"]
    run("trc autodump on --quiet", *commands, "continue")
    first, second = index(tmp_path / "trc-dumps")
    assert re.fullmatch(r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\dZ", first["time"])
    assert (first["dump"], first["reason"]) == ("000001.bin", "breakpoint 1")
    assert (first["function"], first["file"][-8:]) == ("checkpoint", "replay.c")
    assert int(first["pc"], 16) == firmware.symbol_address(firmware.replay(SERIES), "checkpoint")
    assert (second["reason"], second["function"]) == ("watchpoint 2", "load_capture")


def test_steps_save_nothing_and_off_is_off(run, tmp_path):
    steps = ["finish", "next", "step", "stepi"]
    off = ["trc autodump off", "continue"]
    output = run("trc autodump on --quiet", "break checkpoint", "continue", *steps, *off)
    assert len(dumps(tmp_path / "trc-dumps")) == 1
    assert not EVENT_LINE.search(output)


def test_keep_spares_an_earlier_run(run, tmp_path):
    run("trc autodump on --quiet", "break checkpoint", "continue", "continue")
    run("trc autodump on --quiet --keep 3", *EIGHT_STOPS)
    folder, images = tmp_path / "trc-dumps", dumps(DATA / SERIES)
    names = [f"{number:06}.bin" for number in (1, 2, 8, 9, 10)]
    assert sorted(path.name for path in folder.iterdir()) == [*names, "index.csv"]
    assert [row["dump"] for row in index(folder)] == names
    assert dumps(folder) == images[:2] + images[5:]


def test_each_session_is_a_run_of_its_own_also_in_an_older_folder(trc, run, tmp_path):
    folder = tmp_path / "trc-dumps"
    folder.mkdir()
    (folder / "index.csv").write_text("dump,time,reason,pc,function,file,line\n")
    for _ in range(2):
        run("trc autodump on --quiet", "break checkpoint", "continue", "continue")
    first, second, third, fourth = (row["session"] for row in index(folder))
    assert first == second != third == fourth
    (restart,) = trc.lines("events", folder, "--kind", "restart")
    assert "session" in restart["message"]


def test_keeping_one_still_shows_only_what_is_new(trc, run):
    output = run("set trc last unlimited", "trc autodump on --keep 1", *EIGHT_STOPS)
    assert len(EVENT_LINE.findall(output)) == len(trc.lines("events", DATA / SERIES))


def test_a_stop_shows_a_screenful(run):
    output = run("trc autodump on", "break checkpoint", "continue")
    assert len(EVENT_LINE.findall(output)) == 20 < int(re.search(r"(\d+) new events", output)[1])


def test_a_stop_with_no_new_events_still_shows_the_problems(tmp_path):
    with QemuBoard(firmware.replay("classic/deadlock.bin")) as board:
        commands = ["trc autodump on", "break checkpoint", "break finished", *["continue"] * 2]
        output = run_gdb(*commands, board=board, cwd=tmp_path)
    assert "deadlock since -81.012 ms: Radio" in output.partition("no new events")[2]


def test_a_restored_run_is_read_and_saved_afresh(run, tmp_path):
    first = (DATA / SERIES / "01.bin").read_bytes()
    # One old event becomes another; the tables, the clock and the newest events stay the same.
    at = len(first) - 4016 + 400
    second = first[:at] + b"\x89" + first[at + 1 :]
    (tmp_path / "second.bin").write_bytes(second)
    restore = f"restore second.bin binary {firmware.recorder_address(SERIES):#x}"
    run("break checkpoint", "continue", "trc snapshot", restore, "trc snapshot saved.bin")
    assert (tmp_path / "saved.bin").read_bytes() == second != first


def test_the_users_own_commands_run_after_the_dump(run, tmp_path):
    lines = ["break checkpoint", "commands", 'printf "mine %d\\n", number', "continue", "end"]
    output = run("trc autodump on --quiet", script(tmp_path, *lines, "break finished", "continue"))
    assert re.findall(r"^mine (\d)", output, re.MULTILINE) == list("12345678")
    assert dumps(tmp_path / "trc-dumps")[:8] == dumps(DATA / SERIES)


def test_a_full_disk_warns_once_and_leaves_no_half_file(run, tmp_path):
    small_disk = "python import resource as r; r.setrlimit(r.RLIMIT_FSIZE, (1000, 1000))"
    no_signal = "python import signal as s; s.signal(s.SIGXFSZ, s.SIG_IGN)"
    lines = ["trc autodump on", no_signal, small_disk, *EIGHT_STOPS, "echo the script went on"]
    output = run(script(tmp_path, *lines))
    assert output.count("trc: warning") == 1 and output.count("Breakpoint 1, checkpoint") == 8
    assert "the script went on" in output
    assert list((tmp_path / "trc-dumps").iterdir()) == []


def test_a_stop_before_the_recorder_starts_only_warns(run, tmp_path):
    output = run("trc autodump on --quiet", "break main", "continue", *EIGHT_STOPS)
    assert output.count("trc: warning") == 1 and "initialised" in output
    assert dumps(tmp_path / "trc-dumps") == dumps(DATA / SERIES)


def test_trc_break_dumps_and_goes_on(any_board, tmp_path):
    commands = ["trc break checkpoint if number % 2 == 0", "break finished", "continue"]
    with any_board(firmware.replay(SERIES)) as board:
        output = run_gdb(*commands, "info breakpoints", board=board, cwd=tmp_path)
    assert "Breakpoint 1 at" in output and "Breakpoint 1," not in output
    assert "Breakpoint 2, finished" in output and "number % 2 == 0" in output
    assert dumps(tmp_path / "trc-dumps") == dumps(DATA / SERIES)[1::2]


def test_trc_break_obeys_gdbs_own_commands(run, tmp_path):
    commands = [
        "trc break checkpoint",
        "condition 1 number > 2",
        "tbreak checkpoint if number == 5",
    ]
    run(*commands, "continue", "disable 1", "break finished", "continue")
    assert dumps(tmp_path / "trc-dumps") == dumps(DATA / SERIES)[2:5]


def test_trc_break_counts_and_ignores_hits(run, tmp_path):
    output = run("trc break checkpoint", "ignore 1 6", "break finished", "continue", "info break 1")
    assert "already hit 8 times" in output and "ignore next" not in output
    assert dumps(tmp_path / "trc-dumps") == dumps(DATA / SERIES)[6:]


def test_any_breakpoint_can_dump_by_its_condition(run, tmp_path):
    run("set trc folder mine", "break checkpoint if $_trc_dump()", "break finished", "continue")
    assert dumps(tmp_path / "mine") == dumps(DATA / SERIES)


def test_under_mi_a_front_end_sees_only_its_own_stops(run, tmp_path):
    console = ["trc autodump on", "trc catch fault", "trc break checkpoint if number < 3"]
    requests = [f'-interpreter-exec console "{line}"' for line in console]
    requests += [
        "-break-insert finished",
        "-exec-continue",
        '-interpreter-exec console "trc snapshot"',
    ]
    output = run(options=["--interpreter=mi2"], input="\n".join([*requests, ""]).encode())
    records = output.partition("^running")[2].splitlines()
    assert all(re.match(r'[~&@]"|[=*^]\w|\(gdb\)|$', record) for record in records)
    assert sum(record.startswith("*stopped") for record in records) == 1
    assert "^error" not in output and "task_switch" in output
    assert [row["reason"] for row in index(tmp_path / "trc-dumps")] == [
        "breakpoint 2",
        "breakpoint 2",
        "breakpoint 3",
    ]
