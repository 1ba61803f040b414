"""Snapshot folders, in the spellings that tools and editors give them."""

import struct

import pytest
from support import firmware
from support import traced_program as program
from support.instruction_trace import (
    A_SYNC,
    TRACE_ON,
    etm4_address,
    flash_image,
    in_frames,
    ptm_sync,
    thumb_address,
)
from support.traced_program import SOURCES

INDEX = """[snapshot]
version=1.0

[device_list]
device0=cpu.ini
device1=source.ini

[trace]
metadata=trace.ini
"""
CORE = """[device]
name=cpu
class=core
type={type}

[regs]
PC=0

[dump]
file=code.bin
address=0x0
"""
METADATA = """[trace_buffers]
buffers=buffer0

[buffer0]
name=ETB
file=trace.bin
format=coresight

[source_buffers]
source=ETB

[core_trace_sources]
cpu=source
"""


def device(name, kind, registers):
    lines = "".join(f"{key}(0x000)={value:#010x}\n" for key, value in registers.items())
    return f"[device]\nname={name}\nclass=trace_source\ntype={kind}\n\n[regs]\n{lines}"


def files_for(source):
    return {
        "snapshot.ini": INDEX,
        "cpu.ini": CORE.format(type="Cortex-A9" if source.format == "ptm" else "Cortex-M7"),
        "source.ini": device("source", source.type, source.registers),
        "trace.ini": METADATA,
        "trace.bin": in_frames((program.TRACE_ID, source.encode(program.path()))),
        "code.bin": flash_image(program.elf()),
    }


def write(folder, files, encode=str.encode):
    for name, content in files.items():
        (folder / name).write_bytes(encode(content) if isinstance(content, str) else content)
    return folder


def edited(files, name, old, new):
    assert old in files[name]
    return {**files, name: files[name].replace(old, new)}


def instruction_count(trc, *words):
    return sum(e["args"]["count"] for e in trc.lines("events", *words, "--kind", "instructions"))


@pytest.fixture
def files():
    return files_for(SOURCES["ptm"])


@pytest.mark.parametrize("name", SOURCES)
def test_a_folder_or_its_index_gives_the_history(trc, tmp_path, name):
    write(tmp_path, files_for(SOURCES[name]))
    assert instruction_count(trc, tmp_path) == len(program.path())
    lines = trc.lines("calls", tmp_path / "snapshot.ini", "--elf", program.elf())
    assert program.history_in(lines) == SOURCES[name].history()
    assert trc.record("info", tmp_path)["format"] == SOURCES[name].format


def replacing(old, new):
    return lambda text: text.replace(old, new).encode()


SPELLINGS = {
    "crlf": replacing("\n", "\r\n"),
    "cr": replacing("\n", "\r"),
    "utf-8 with a mark": lambda text: text.encode("utf-8-sig"),
    "utf-16": lambda text: ("\ufeff; \u00e9\u20ac\U0001f600\n" + text).encode("utf-16-le"),
    "utf-16 big-endian": lambda text: ("\ufeff" + text).encode("utf-16-be"),
    "no last line end": lambda text: text.rstrip().encode(),
    "spaces": replacing("=", " =\t"),
    "no-break spaces": replacing("\n", "\u00a0\n  "),
    "comments": replacing("\n", " ; [x] y=z\n# a=b\n"),
    "quotes": replacing("=code.bin", '="code.bin"'),
    "capitals": replacing("[device]\nname", "[Device]\nNAME"),
    "register ids": replacing("(0x000)", "(id:0x0,size:32)"),
    "bare registers": replacing("(0x000)", ""),
    "named dump": replacing("[dump]", "[dump.text]\nspace=S"),
    "last comma": replacing("=buffer0", "=buffer0,"),
    "stream note": replacing("source=ETB", "source(stream:0)=ETB, other"),
    "only buffer": replacing("[source_buffers]\nsource=ETB", ""),
    "backslash": replacing("=code.bin", "=.\\code.bin"),
}


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_every_spelling_reads_the_same(trc, tmp_path, files, spelling):
    done = trc.run("stats", write(tmp_path, files, SPELLINGS[spelling]), "--strict")
    assert done.stderr == b""
    assert instruction_count(trc, tmp_path) == len(program.path())


def test_a_buffer_may_be_bare(trc, tmp_path, files):
    files["trace.bin"] = SOURCES["ptm"].encode(program.path())
    write(tmp_path, edited(files, "trace.ini", "=coresight", "=source_data"))
    assert {packet["trace_id"] for packet in trc.lines("packets", tmp_path)} == {program.TRACE_ID}
    assert instruction_count(trc, tmp_path) == len(program.path())


def test_a_buffer_may_be_in_dstream_blocks(trc, tmp_path, files):
    stream = b"\xff\xff\xff\x7f" * 40 + files["trace.bin"]
    files["trace.bin"] = b"trailer!".join(
        stream[at : at + 504] for at in range(0, len(stream), 504)
    )
    write(tmp_path, edited(files, "trace.ini", "=coresight", "=dstream_coresight"))
    assert instruction_count(trc, tmp_path) == len(program.path())


def with_hole(files, function, next_function):
    start, end = (firmware.symbol_address(program.elf(), f) for f in (function, next_function))
    dumps = f"address=0x0\nlength={start}\n[dump2]\nfile=code.bin\naddress={end}\noffset={end}\n"
    return edited(files, "cpu.ini", "address=0x0\n", dumps), range(start, end)


@pytest.mark.parametrize("name", ["ptm", "etm3", "etm4"])
def test_a_missing_part_of_the_image_is_a_marked_gap(trc, tmp_path, name):
    files, hole = with_hole(files_for(SOURCES[name]), "square", "add")
    gaps = trc.lines("events", write(tmp_path, files), "--kind", "image_gap")
    assert [gap["args"]["address"] for gap in gaps] == [hole.start] * 40
    assert instruction_count(trc, tmp_path) == sum(s.address not in hole for s in program.path())
    depths = [depth for depth, _, _ in program.history_in(trc.lines("calls", tmp_path))]
    assert depths[:46] == [depth for depth, _, _ in SOURCES[name].history()[:46]]


def test_after_a_gap_the_return_stack_invents_no_path(trc, tmp_path):
    """The core returns from the gap unseen, so the address that OpenCSD pushed must go."""
    files, _ = with_hole(files_for(SOURCES["ptm_return_stack"]), "apply", "add_seven")
    ranges = trc.lines("events", write(tmp_path, files), "--kind", "instructions")
    steps = iter(program.path())
    assert all(any(step.address == r["args"]["start"] for step in steps) for r in ranges)
    assert trc.lines("events", tmp_path, "--kind", "lost")


def test_a_dump_of_another_address_space_is_not_used(trc, tmp_path, files):
    write(tmp_path, edited(files, "cpu.ini", "[dump]", "[dump]\nspace=N"))
    assert instruction_count(trc, tmp_path) == 0


def test_zeroed_memory_is_not_walked_for_ever(trc, tmp_path, files):
    files["trace.bin"] = in_frames(
        (program.TRACE_ID, ptm_sync(0, TRACE_ON) + thumb_address(0) * 20)
    )
    with (write(tmp_path, files) / "code.bin").open("wb") as dump:
        dump.truncate(1 << 31)
    assert instruction_count(trc, tmp_path) <= 20 * 40_000


def test_a_missing_dump_or_decoder_still_leaves_the_packets(trc, tmp_path, files):
    del files["code.bin"]
    files = edited(files, "snapshot.ini", "device0", "a=stm.ini\nb=absent.ini\ndevice0")
    files = edited(files, "trace.ini", "source=ETB", "source=ETB\nstm=ETB")
    write(tmp_path, {**files, "stm.ini": device("stm", "STM", {})})
    said = trc.run("events", tmp_path).stderr.decode()
    assert "code.bin" in said and "absent.ini" in said and "does not decode STM" in said
    assert trc.record("stats", tmp_path)["kinds"]["ISYNC"] == 1


def test_cores_are_merged_by_their_timestamps_and_an_itm_has_its_own_events(trc, tmp_path, files):
    def triggers_at(*times):
        return A_SYNC + b"\x0c" + b"".join(bytes([0x42, time, 0x0C]) for time in times)

    timed = {"ETMCR": 1 << 28, "ETMIDR": 0x411CF312, "ETMCCER": 0x34C01AC2}
    del files["code.bin"]
    files = edited(files, "snapshot.ini", "device0", "a=second.ini\nb=itm.ini\ndevice0")
    files = edited(files, "trace.ini", "source=ETB", "source=ETB\nsecond=ETB\nitm=ETB")
    files["trace.ini"] += "[timestamp]\nfrequency=1000000000\n"
    files["source.ini"] = device("source", "PTM1.1", {**timed, "ETMTRACEIDR": 2})
    files["second.ini"] = device("second", "PTM1.1", {**timed, "ETMTRACEIDR": 3})
    files["itm.ini"] = device("itm", "ITM", {"ITMTCR": 1 << 16})
    files["trace.bin"] = in_frames((2, triggers_at(10, 30)), (3, triggers_at(20, 40)), (1, b"\1A"))
    events = trc.lines("events", write(tmp_path, files), "--kind", "trigger")
    order = [(event.get("ns"), event["args"]["trace_id"]) for event in events]
    assert order == [(None, 2), (None, 3), (10, 2), (20, 3), (30, 2), (40, 3)]
    assert trc.text("text", tmp_path) == "A"
    assert len(trc.lines("events", tmp_path, "--trace-id", 3)) == 3


@pytest.mark.parametrize(
    ("name", "old", "new", "said"),
    [
        ("source.ini", "ETMCR(", "OTHER(", "pass --etmcr"),
        ("source.ini", "ETMTRACEIDR", "OTHER", "pass --trace-id"),
        ("source.ini", "=0x00000000", "=zero", "source.ini:7: ETMCR(0x000) is 'zero'"),
        ("source.ini", "[regs]", "[regs]\nETMCR=0x1000", "source.ini:8: ETMCR already has"),
        ("source.ini", "name=source", "", "no [device] section with a name="),
        ("source.ini", "name=source", "name=other", "trace.ini:10: no device file has name=source"),
        ("source.ini", "PTM1.0", "STM", "no PTM, ETM or ITM"),
        ("source.ini", "class", "\0", "is not text"),
        ("source.ini", "[regs]", ";" * 300_000, "source.ini"),
        ("cpu.ini", "address=0x0", "", "cpu.ini:9: a dump needs an address="),
        ("cpu.ini", "address=0x0", "address=0\naddress=4", "another value on line 11"),
        ("cpu.ini", "[dump]", "[dump]\nfile=a\naddress=0\n" * 5000 + "[dump]", "than 4096 dumps"),
        ("trace.ini", "trace.bin", "other.bin", "lacks the file"),
        ("trace.ini", "trace.bin", ".", "lacks the file"),
        ("trace.ini", "=coresight", "=zip", "the format 'zip'"),
        ("trace.ini", "=buffer0", "=buffer1", "no [buffer1] section"),
        ("trace.ini", "=buffer0", "=" + "buffer0," * 300, "more than 256 buffers"),
        ("trace.ini", "[trace_buffers]", "[other]", "no [trace_buffers] section"),
        ("snapshot.ini", "metadata", "other", "names no trace"),
        ("snapshot.ini", "device0", "a=cpu.ini\n" * 300 + "b", "more than 256 devices"),
    ],
    ids=lambda value: ascii(value[:20]),
)
def test_a_faulty_file_is_refused_with_its_cause(trc, tmp_path, files, name, old, new, said):
    assert said in trc.error("events", write(tmp_path, edited(files, name, old, new)))


def test_an_option_supplies_a_register_that_the_snapshot_lacks(trc, tmp_path, files):
    write(tmp_path, edited(files, "source.ini", "ETMCR(", "OTHER("))
    assert instruction_count(trc, tmp_path, "--etmcr", 0) == len(program.path())


def test_a_short_instruction_at_the_very_end_of_a_dump_is_followed(trc, tmp_path, files):
    files, hole = with_hole(files, "add", "factorial")
    assert instruction_count(trc, write(tmp_path, files)) == sum(
        s.address not in hole for s in program.path()
    )


def a64_files():
    """An ETE's trace of `bl 8; eret; ret`, and of the `ret` that the second returns to."""
    registers = {"TRCCONFIGR": 1, "TRCIDR0": 0x2801CEA1, "TRCIDR2": 0xD0001088, "TRCTRACEIDR": 2}
    start = bytes(11) + b"\x80\x01\x00\x04\x85" + bytes(8) + b"\x91\x07\0\0\0"
    return {
        **edited(files_for(SOURCES["etm4"]), "cpu.ini", "Cortex-M7", "ARM-AA64"),
        "source.ini": device("source", "ETE", registers),
        "code.bin": struct.pack("<3I", 0x94000002, 0xD69F03E0, 0xD65F03C0),
        "trace.bin": in_frames((2, start + b"\xf7\xf7\x95\x01\xf7\x95\x02\xf7\x00\x05")),
    }


def test_an_ete_is_followed_through_64_bit_code(trc, tmp_path):
    events = trc.lines("events", write(tmp_path, a64_files()))
    ranges = [
        (e["args"]["start"], e["args"]["branch"]) for e in events if e["kind"] == "instructions"
    ]
    assert ranges == [(0, "call"), (8, "return"), (4, "exception_return"), (8, "return")]
    assert [event["kind"] for event in events].count("lost") == 1
    assert events[-1]["context"] == "0x7"


def with_second_buffer(files, trace):
    """Another core's source, with the same trace id, in a buffer of its own."""
    files = edited(
        files, "snapshot.ini", "\n\n[trace]", "\ndevice2=2.ini\ndevice3=cpu2.ini\n[trace]"
    )
    files = edited(files, "trace.ini", "=buffer0", "=buffer0,buffer1")
    files = edited(files, "trace.ini", "source=ETB", "source=ETB\nsecond=ETB2")
    files["trace.ini"] += "cpu2=second\n[buffer1]\nname=ETB2\nfile=2.bin\nformat=coresight\n"
    files["2.ini"] = files["source.ini"].replace("name=source", "name=second")
    files["cpu2.ini"] = files["cpu.ini"].replace("name=cpu", "name=cpu2")
    return {**files, "2.bin": trace}


@pytest.mark.parametrize("copies", [0, 1])
def test_two_buffers_with_one_trace_id_are_both_counted(trc, tmp_path, files, copies):
    alone = trc.record("info", write(tmp_path, files))["trace_id_2"]
    size = int(alone.split()[1])
    write(tmp_path, with_second_buffer(files, files["trace.bin"] * copies))
    info = trc.record("info", tmp_path)
    assert info["trace_id_2"] == f"PTM, {size * (1 + copies)} bytes"
    assert not info["diagnosis"]
    assert ("another core" in trc.text("calls", tmp_path, "--last", 0)) == bool(copies)


# Each pair of LOOP_START and LOOP_END is as the assembler encodes it at its place here:
#   0: movs r0, #3   2: LOOP_START to 12   6: nop   8: LOOP_END to 6   12: nop   14: b .
@pytest.mark.parametrize(
    ("start", "end"),
    [("40f003c8", "0ff003c8"), ("20f003c8", "1ff003c8"), ("41f003c8", "2ff003c8")],
    ids=["wls and le", "wlstp and letp", "le with no count"],
)
@pytest.mark.parametrize(
    ("atoms", "ranges"),
    [("NEENE", [(0, 6), (6, 12), (6, 12), (6, 12), (12, 16)]), ("EE", [(0, 6), (12, 16)])],
)
def test_the_loops_of_a_cortex_m55_are_followed(trc, tmp_path, start, end, atoms, ranges):
    trace = bytes(11) + b"\x80\x01\x00\x04" + etm4_address(0, 0x83) + b"\0"
    trace += bytes(0xF6 + (atom == "E") for atom in atoms)
    files = files_for(SOURCES["etm4"])
    files["code.bin"] = bytes.fromhex(f"0320 {start} 00bf {end} 00bf fee7")
    files["trace.bin"] = in_frames((program.TRACE_ID, trace))
    events = trc.lines("events", write(tmp_path, files), "--kind", "instructions,lost")
    assert [(event["args"]["start"], event["args"]["end"]) for event in events] == ranges
