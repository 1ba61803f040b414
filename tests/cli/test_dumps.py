"""A dump gives the same events however it was saved, and says so when it is not whole."""

import codecs
import gzip
import random
import subprocess
import time

import pytest
from support.packing import intel_hex, s_records
from support.program import DATA

# Each is a wrapped recorder, with nothing around it.
DUMPS = [DATA / "series/classic/08.bin", DATA / "series/ringbuffer/08.bin"]


def shuffled(text):
    lines = text.splitlines(keepends=True)
    random.Random(1).shuffle(lines)
    return b"".join(lines)


WAYS_TO_SAVE = {
    "whole RAM": lambda raw: random.Random(2).randbytes(300_001) + raw + bytes(70_000),
    "RAM filled as stacks are": lambda raw: b"\xa5" * 20_000 + raw + b"\xa5" * 999,
    "far into filled RAM": lambda raw: b"\x5a" * 3_000_000 + raw,
    "marker across two reads": lambda raw: bytes(65536 - 9) + raw,
    "after a decoy that is cut short": lambda raw: raw[:700] + raw,
    "gzip": gzip.compress,
    "gzip in two members": lambda raw: gzip.compress(raw[:999]) + gzip.compress(raw[999:]),
    "HEX": intel_hex,
    "HEX across a 64 KiB boundary": lambda raw: intel_hex(raw, 0x2000_FF00, 32),
    "HEX from Windows": lambda raw: codecs.BOM_UTF8 + intel_hex(raw).replace(b"\n", b"\r\n"),
    "HEX from PowerShell": lambda raw: intel_hex(raw).decode().encode("utf-16"),
    "HEX in lower case with CR": lambda raw: intel_hex(raw).lower().replace(b"\n", b"\r"),
    "HEX with a title and blanks": lambda raw: b"RAM\n\n" + intel_hex(raw).replace(b"\n", b" \n\n"),
    "HEX in gzip": lambda raw: gzip.compress(intel_hex(raw)),
    "HEX with no last line end": lambda raw: intel_hex(raw).rstrip(),
    "S-records": s_records,
    "S-records in lower case": lambda raw: s_records(raw).lower(),
    "S-records out of order": lambda raw: shuffled(s_records(raw)),
}


@pytest.mark.parametrize("dump", DUMPS, ids=lambda path: path.parent.name)
@pytest.mark.parametrize("way", WAYS_TO_SAVE)
def test_the_events_do_not_depend_on_how_a_dump_was_saved(trc, tmp_path, dump, way):
    expected = trc.lines("events", dump)
    saved = tmp_path / "dump"
    saved.write_bytes(WAYS_TO_SAVE[way](dump.read_bytes()))
    assert trc.lines("events", saved, "--strict") == expected
    with saved.open("rb") as file:
        assert trc.lines("events", "-", "--strict", stdin=file) == expected


def test_a_hex_file_tells_the_address(trc):
    ram = intel_hex(bytes(0x100) + DUMPS[0].read_bytes())
    assert trc.record("info", "-", input=ram)["address"] == 0x2000_0100


@pytest.mark.parametrize("dump", DUMPS, ids=lambda path: path.parent.name)
def test_a_dump_that_is_cut_short_gives_what_it_holds(trc, dump):
    whole = dump.read_bytes()
    done = trc.run("events", "-", "--kind", "task_switch", input=whole[:-600])
    assert done.stdout.count(b"task_switch") > 5
    assert f"should have had {len(whole)}" in done.stderr.decode()
    assert "--strict" in trc.error("events", "-", "--strict", input=whole[:-600])


def test_a_bad_line_of_a_hex_file_is_named(trc):
    lines = intel_hex(DUMPS[0].read_bytes()).splitlines(keepends=True)
    lines[400] = lines[400][:12] + b"FFFF" + lines[400][16:]
    done = trc.run("events", "-", input=b"".join(lines))
    assert b"line 401 has a wrong checksum" in done.stderr
    assert b"task_switch" in done.stdout


def test_damaged_gzip_is_reported_though_the_recorder_unpacked(trc):
    packed = bytearray(gzip.compress(DUMPS[0].read_bytes()))
    assert b"cut short" in trc.run("info", "-", input=packed[:-3]).stderr
    packed[-6] ^= 1
    assert b"gzip data is damaged" in trc.run("info", "-", input=packed).stderr


def test_gzip_that_unpacks_without_end_is_refused(trc, tmp_path):
    (tmp_path / "zeros.gz").write_bytes(gzip.compress(bytes(1 << 24)) * 64)
    assert "limit" in trc.error("info", tmp_path / "zeros.gz")


def test_an_overwritten_end_marker_is_reported(trc):
    done = trc.run("events", "-", input=DUMPS[0].read_bytes()[:-4] + bytes(4))
    assert b"end marker is overwritten" in done.stderr
    assert b"task_switch" in done.stdout


def test_a_recorder_that_claims_gigabytes_is_refused(trc, tmp_path):
    dump = bytearray(DUMPS[0].read_bytes())
    dump[19] = 0x7F
    (tmp_path / "dump").write_bytes(dump)
    assert "limit of 64 MiB" in trc.error("events", tmp_path / "dump")
    assert "limit of 64 MiB" in trc.error("events", "-", input=dump)


def test_a_forced_format_that_is_not_there_is_an_error(trc):
    assert "no ringbuffer recorder" in trc.error("events", DUMPS[0], "--format", "ringbuffer")


def test_the_recorders_own_error_comes_first(trc):
    dump = DATA / "classic/error_task_handles.bin"
    assert trc.text("info", dump).startswith("The recorder reports an error: Not enough TASK")
    assert b"Not enough TASK" in trc.run("events", dump).stderr


@pytest.mark.parametrize(("pack", "first"), [(bytes, 9), (gzip.compress, 2), (intel_hex, 9)])
def test_a_pipe_may_pause_within_the_first_bytes_of_a_dump(trc, pack, first):
    dump = pack(DUMPS[0].read_bytes())
    command = [trc.program, "info", "-"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        process.stdin.write(dump[:first])
        process.stdin.flush()
        time.sleep(0.4)
        assert b"classic snapshot" in process.communicate(dump[first:])[0]
