"""The call history of a program whose path is known, from each protocol."""

import json

import pytest
from support import firmware
from support import traced_program as program
from support.gdb import run_gdb
from support.instruction_trace import A_SYNC, OVERFLOW, encode_ptm, in_frames, ptm_sync
from support.traced_program import SOURCES, history_in, source_line

PTM = SOURCES["ptm"]
SYNC_SIZE = len(ptm_sync(0, OVERFLOW))


def calls(trc, source, trace, *words):
    return trc.lines("calls", "-", "--elf", program.elf(), *source.options, *words, input=trace)


def events(trc, source, trace):
    return trc.lines("events", "-", "--elf", program.elf(), *source.options, input=trace)


def first_step_of(function):
    address = firmware.symbol_address(program.elf(), function)
    return [step.address for step in program.path()].index(address)


@pytest.mark.parametrize("name", SOURCES)
def test_the_history_is_that_of_the_source(trc, name):
    source = SOURCES[name]
    assert history_in(calls(trc, source, source.encode(program.path()))) == source.history()


@pytest.mark.parametrize("name", SOURCES)
def test_the_ranges_are_the_instructions_that_ran(trc, name):
    source, path = SOURCES[name], list(program.path())
    for event in events(trc, source, source.encode(path)):
        if event["kind"] == "instructions":
            ran, path = path[: event["args"]["count"]], path[event["args"]["count"] :]
            assert (event["args"]["start"], event["args"]["end"]) == (ran[0].address, ran[-1].end)
    assert not path


@pytest.mark.parametrize("name", ["ptm", "ptm_return_stack", "etm3"])
def test_frames_and_periodic_syncs_change_nothing(trc, name):
    source = SOURCES[name]
    trace = in_frames((program.TRACE_ID, source.encode(program.path(), period=7)))
    assert history_in(calls(trc, source, trace)) == source.history()


def test_a_call_has_its_own_line_and_that_of_its_caller(trc):
    (call,) = [c for c in calls(trc, PTM, encode_ptm(program.path())) if c.get("caller") == "apply"]
    assert call["function"] == "add"
    assert call["file"].endswith("calls.c")
    assert call["line"] in (source_line("total += value") - 1, source_line("total += value"))
    assert call["call_line"] == source_line("action(value)")
    assert call["instruction"] == first_step_of("add")


def test_text_is_indented_and_counts_repeats(trc):
    words = ["calls", "-", "--elf", program.elf(), *PTM.options]
    lines = trc.text(*words, input=encode_ptm(program.path())).splitlines()
    assert [line[13:53].rstrip() for line in lines[1:7]] == [
        "Reset_Handler (running)",
        "  main",
        "    square x40",
        "    factorial",
        "      factorial",
        "        factorial",
    ]
    assert lines[3].endswith(f"main at calls.c:{source_line('square(i)')}")
    assert "-- halted in finished at startup.c:" in lines[-1]

    last = trc.text(*words, "--last", 4, input=encode_ptm(program.path())).splitlines()
    assert [line[13:53].rstrip() for line in last[1:4]] == ["        add", "    add", "finished"]
    assert len(last) == 5


def test_a_trace_that_starts_deep_inside_returns_to_its_callers(trc):
    history = history_in(calls(trc, PTM, encode_ptm(program.path()[first_step_of("add") :])))
    assert history[:4] == [
        (0, "add", "unseen"),
        (0, "apply", "return"),
        (0, "main", "return"),
        (1, "add_seven", "call"),
    ]


def test_with_last_the_earlier_lines_move_under_the_callers_that_turn_up(trc):
    trace = encode_ptm(program.path()[first_step_of("add") :])
    text = trc.text("calls", "-", "--elf", program.elf(), *PTM.options, "--last", 99, input=trace)
    assert [line[13:53].rstrip() for line in text.splitlines()[1:5]] == [
        "      add (running)",
        "    apply (returned to)",
        "  main (returned to)",
        "    add_seven",
    ]


def test_an_overflow_is_shown_and_no_call_is_assumed_across_it(trc):
    path, resume = program.path(), first_step_of("add_seven")
    before = encode_ptm(path[: first_step_of("square")], halts=False)
    after = encode_ptm(path[resume:])[SYNC_SIZE:]
    lines = calls(trc, PTM, before + ptm_sync(path[resume].address, OVERFLOW) + after)
    shown = [line.get("remark") or line["function"] for line in lines[:5]]
    assert shown == ["Reset_Handler", "main", "trace lost", "add_seven", "add"]
    assert lines[3]["depth"] == 0


@pytest.mark.parametrize("name", ["ptm", "etm3"])
def test_damage_loses_only_the_calls_up_to_the_next_sync(trc, name):
    source = SOURCES[name]
    trace = bytearray(source.encode(program.path(), period=10))
    offset = trace.index(A_SYNC, 100) + SYNC_SIZE
    trace[offset] = 0x10
    (damage,) = [e for e in events(trc, source, bytes(trace)) if e["kind"] == "damage"]
    assert damage["args"]["offset"] == offset
    history = history_in(calls(trc, source, bytes(trace)))
    names = [function for _, function, entry in history if entry != "return"]
    assert 35 <= names.count("square") < 40
    assert names[-10:] == [function for _, function, _ in source.history()[-10:]]


def test_etm_and_itm_in_one_stream_both_decode(trc):
    source = SOURCES["etm3"]
    trace = source.encode(program.path())
    text = b"the ITM has its own trace id, and needs no sync packet to be found\n"
    writes = b"".join(bytes([1, byte]) for byte in text)
    stream = in_frames((2, trace[:300]), (1, writes[:41]), (2, trace[300:]), (1, writes[41:]))
    assert history_in(calls(trc, source, stream)) == source.history()
    assert trc.run("text", "-", *source.options, input=stream).stdout == text
    assert {event["source"] for event in events(trc, source, stream)} == {"etm", "itm"}


def test_two_cores_have_a_history_each(trc):
    whole, part = encode_ptm(program.path()), encode_ptm(program.path()[first_step_of("apply") :])
    stream = in_frames((16, whole[:100]), (17, part), (16, whole[100:]))
    words = ["calls", "-", "--format", "ptm", "--etmcr", 0, "--elf", program.elf()]
    lines = trc.lines(*words, input=stream)
    assert history_in(line for line in lines if line["trace_id"] == 16) == PTM.history()
    assert history_in(line for line in lines if line["trace_id"] == 17)[0] == (0, "apply", "unseen")
    text = trc.text(*words, "--last", 2, input=stream).splitlines()
    assert (text[1], text[4]) == ("trace id 16", "trace id 17")


def test_without_an_image_events_give_what_packets_tell_and_calls_ask_for_one(trc):
    trace = encode_ptm(program.path())
    done = trc.run("events", "-", *PTM.options, "--kind", "exception,halt,branch", input=trace)
    assert b"--elf" in done.stderr
    assert done.stdout.count(b" branch ") == sum(s.is_indirect or s.is_svc for s in program.path())
    assert b"SVC" in done.stdout and b"halt" in done.stdout
    assert "--elf FILE" in trc.error("calls", "-", *PTM.options, input=trace)


def test_an_export_has_nested_slices_that_say_they_count_instructions(trc, tmp_path):
    file = tmp_path / "calls.pftrace"
    words = ["export", "-", "-o", file, "--elf", program.elf(), *PTM.options]
    done = trc.run(*words, input=encode_ptm(program.path()))
    assert b"1 ns stands for 1 instruction" in done.stderr
    assert b"1 ns is 1 instruction" in file.read_bytes()

    depth, history, starts = 0, [], {}
    for event in trc.lines("events", file, "--kind", "slice_begin,slice_end"):
        if event["kind"] == "slice_begin":
            history.append((depth, event["object"]))
            starts[event["object"]] = event["ns"]
        depth += 1 if event["kind"] == "slice_begin" else -1
    assert history == [(depth, function) for depth, function, _ in PTM.history()]
    assert starts["apply"] - starts["Reset_Handler"] == first_step_of("apply")


def test_in_gdb_the_code_and_its_names_come_from_the_debugger(tmp_path):
    file = tmp_path / "trace.bin"
    file.write_bytes(encode_ptm(program.path()))
    output = run_gdb(f"trc calls {file} --format ptm --etmcr 0 --json", elf=program.elf())
    assert history_in(map(json.loads, output.splitlines())) == PTM.history()
