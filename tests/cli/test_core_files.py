"""Core files, read with no GDB."""

import struct

import pytest
from support.program import DATA

RECORDER = DATA / "series" / "classic" / "01.bin"
CORE, PROGRAM = 4, 2
READ_ONLY, WRITABLE = 4, 6


def elf_file(segments, bits=32, order="<", kind=CORE):
    """An ELF file with these (address, flags, bytes) segments, a few bytes apart."""
    word, header_size, entry_size = ("I", 52, 32) if bits == 32 else ("Q", 64, 56)
    identity = b"\x7fELF" + bytes([bits // 32, 1 if order == "<" else 2, 1])
    fields = (kind, 40, 1, 0, header_size, 0, 0, header_size, entry_size, len(segments), 0, 0, 0)
    header = struct.pack(f"{order}16sHHI3{word}I6H", identity, *fields)
    contents = b""
    for address, flags, data in segments:
        offset = header_size + entry_size * len(segments) + len(contents)
        place = (offset, address, 0, len(data), len(data))
        entry = (1, *place, flags, 1) if bits == 32 else (1, flags, *place, 1)
        header += struct.pack(order + ("8I" if bits == 32 else "2I6Q"), *entry)
        contents += data + b"gap"
    return header + contents


@pytest.mark.parametrize(("bits", "order"), [(32, "<"), (32, ">"), (64, "<"), (64, ">")])
def test_a_recorder_is_put_together_from_the_writable_segments(trc, tmp_path, bits, order):
    recorder = RECORDER.read_bytes()
    segments = [
        (0x0800_0000, READ_ONLY, (DATA / "classic" / "deadlock.bin").read_bytes()),
        (0x2000_1000, WRITABLE, recorder[0xF00:] + bytes(100)),
        (0x2000_0000, WRITABLE, bytes(0x100) + recorder[:0xF00]),
    ]
    core = tmp_path / "core"
    core.write_bytes(elf_file(segments, bits, order))
    assert trc.lines("events", core, "--strict") == trc.lines("events", RECORDER)
    assert trc.record("info", core)["address"] == 0x2000_0100


def test_a_core_file_that_is_cut_short_gives_what_it_holds(trc, tmp_path):
    core = tmp_path / "core"
    core.write_bytes(elf_file([(0x2000_0000, WRITABLE, RECORDER.read_bytes())])[:3000])
    done = trc.run("events", core)
    assert b"task_create" in done.stdout
    assert str(RECORDER.stat().st_size).encode() in done.stderr


@pytest.mark.parametrize(
    ("contents", "words"),
    [
        (elf_file([(0x2000_0000, WRITABLE, bytes(64))], kind=PROGRAM), "is a program"),
        (elf_file([(0x2000_0000, WRITABLE, bytes(64))]), "no recorder in"),
        (elf_file([(0, READ_ONLY, bytes(64))]), "holds no writable memory"),
        (elf_file([])[:20], "ends within its ELF header"),
        (elf_file([(0, WRITABLE, b"")] * 9000), "has 9000 segments"),
    ],
    ids=["program", "no recorder", "no RAM", "no header", "too many segments"],
)
def test_an_elf_file_with_no_recorder_says_why(trc, tmp_path, contents, words):
    file = tmp_path / "file"
    file.write_bytes(contents)
    assert words in trc.error("events", file)
