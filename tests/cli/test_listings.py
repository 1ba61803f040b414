"""A dump that was printed as hexadecimal text gives what the dump itself does."""

import gzip
import subprocess

import pytest
from support import listings
from support.listings import ADDRESS, characters, serial_log, values
from support.program import DATA
from support.service import PATIENCE, wait_until

CLASSIC = DATA / "series/classic/08.bin"
RING = DATA / "series/ringbuffer/08.bin"


def bare(raw):
    return serial_log(raw, lambda at, row: values(row, 1))


WITH_ADDRESSES = {
    "x/b": lambda raw: listings.gdb_x(raw, 1),
    "x/h": lambda raw: listings.gdb_x(raw, 2),
    "x/w": lambda raw: listings.gdb_x(raw, 4),
    "x/g": lambda raw: listings.gdb_x(raw, 8),
    "x/w on a big-endian target": lambda raw: listings.gdb_x(raw, 4, "big"),
    "mdw": lambda raw: listings.openocd(raw, 4),
    "mdb": lambda raw: listings.openocd(raw, 1),
    "mem": listings.jlink_mem,
    "mem32": listings.jlink_mem32,
    "from PowerShell": lambda raw: listings.jlink_mem32(raw).decode().encode("utf-16"),
    "in gzip": lambda raw: gzip.compress(listings.jlink_mem(raw)),
    "after a long log": lambda raw: b"tick 12 of 34\n" * 20_000 + listings.jlink_mem(raw),
    "no colon": lambda raw: serial_log(raw, lambda at, row: f"{at:08x} {values(row, 4)}"),
    "a word a line": lambda raw: serial_log(raw, lambda at, row: f"[{at:x}] {values(row, 4)}", 4),
    "in colour": lambda raw: serial_log(
        raw,
        lambda at, row: (
            f"\033[0;31mE ({at % 9999}) dump: {at:#x}   {values(row, 1):47}  "
            f"|{characters(row)}|\033[0m\r"
        ),
    ),
    "among other lines": lambda raw: serial_log(
        raw, lambda at, row: f"{at:08x}: {values(row, 1)}" + "\nadc: 12 34" * (at % 48 == 0)
    ),
}
WITHOUT_ADDRESSES = {
    "xxd": listings.xxd,
    "hexdump -C": listings.hexdump,
    "bytes": bare,
    "after noise": lambda raw: b"\xff\x00\xf8\x80" + bare(raw),
    "words": lambda raw: serial_log(raw, lambda at, row: values(row, 4), 32),
    "a C array": lambda raw: serial_log(raw, lambda at, row: values(row, 1, form="0x{},"), 12),
    "digits": lambda raw: serial_log(raw, lambda at, row: f"#TRC:{row.hex()}", 32),
    "one line": lambda raw: serial_log(raw, lambda at, row: row.hex(), len(raw)),
    "a clock": lambda raw: serial_log(raw, lambda at, row: f"12:07:{at % 59:02} {values(row, 1)}"),
    "a count of ms": lambda raw: serial_log(raw, lambda at, row: f"{at // 99} {values(row, 1)}"),
    "Zephyr's log": lambda raw: serial_log(
        raw, lambda at, row: f"[00:00:01.{at % 999:03},000] <err> os: {values(row, 1)}"
    ),
}
WAYS = WITH_ADDRESSES | WITHOUT_ADDRESSES


@pytest.mark.parametrize("way", WAYS)
def test_a_listing_gives_the_events_of_its_dump(trc, tmp_path, way):
    path = tmp_path / "log.txt"
    for dump in CLASSIC, RING:
        path.write_bytes(WAYS[way](dump.read_bytes()))
        done = trc.run("events", path, "--json", "--strict")
        assert (done.stdout, done.stderr) == (trc.run("events", dump, "--json").stdout, b"")
    address = trc.record("info", "-", input=WAYS[way](CLASSIC.read_bytes()))["address"]
    assert address == (ADDRESS if way in WITH_ADDRESSES else None)


@pytest.mark.parametrize("way", ["xxd", "hexdump -C", "bytes", "digits", "mem"])
@pytest.mark.parametrize("end", [b"", b"1", b"123", b"12345678", bytes(63)])
def test_a_listed_stream_has_every_byte_of_its_last_line(trc, way, end):
    stream = b"".join(bytes([1, letter]) for letter in b"0123456789abcdef" * 8) + b"\x70" + end
    expected = trc.lines("packets", "-", "--format", "itm", input=stream)
    assert trc.lines("packets", "-", "--format", "itm", input=WAYS[way](stream)) == expected


@pytest.mark.parametrize(
    ("way", "spoil"),
    [
        ("mdw", lambda line: b""),
        ("mdw", lambda line: line[:30] + line[39:]),
        ("x/w", lambda line: line[:-20] + b"\n"),
        ("bytes", lambda line: line[:10] + line[11:]),
    ],
)
def test_a_missing_or_garbled_line_is_damage_and_shifts_nothing(trc, way, spoil):
    lines = WAYS[way](CLASSIC.read_bytes()).splitlines(keepends=True)
    lines[-60] = spoil(lines[-60])
    events = trc.lines("events", "-", input=b"".join(lines))
    assert "no line gives the" in events[-1]["message"]
    assert len(events) > len(trc.lines("events", CLASSIC)) - 12
    trc.error("check", "-", "--strict", input=b"".join(lines))


@pytest.mark.parametrize("dump", [CLASSIC, RING], ids=["classic", "ring"])
def test_a_missing_line_with_no_address_is_damage(trc, dump):
    lines = bare(dump.read_bytes()).splitlines(keepends=True)
    del lines[-60]
    assert "damaged" in trc.error("events", "-", "--strict", input=b"".join(lines))


def test_two_listings_in_one_log_are_two_dumps(trc):
    first = CLASSIC.with_name("07.bin")
    log = listings.jlink_mem32(first.read_bytes()) + listings.jlink_mem32(CLASSIC.read_bytes())
    assert trc.lines("events", "-", input=log) == trc.lines("events", first, CLASSIC)


def test_says_when_the_order_of_words_is_a_guess(trc):
    stream = DATA / "psf" / "psf-v14.psf"
    done = trc.run("events", "-", "--json", input=listings.openocd(stream.read_bytes(), 4))
    assert done.stdout == trc.run("events", stream, "--json").stdout
    assert b"taken for little-endian" in done.stderr


def test_a_listing_of_something_else_says_so_and_can_be_shown_as_text(trc, tmp_path):
    path = tmp_path / "log.txt"
    path.write_bytes(listings.openocd(bytes(range(0x80, 0x100)) * 9, 1))
    assert "lists hold no recorder" in trc.error("events", path)
    assert trc.run("text", path).stdout == path.read_bytes()


def test_a_listing_may_come_long_after_the_start_of_a_pipe(trc, tmp_path):
    command = [trc.program, "info", "-", "--json"]
    with (tmp_path / "said").open("w+") as said:
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": said}
        with subprocess.Popen(command, bufsize=0, **pipes) as process:
            process.stdin.write(b"GNU gdb 13.1\nReading symbols from firmware.elf...\n")
            wait_until((tmp_path / "said").read_text)
            shown = process.communicate(WAYS["x/w"](CLASSIC.read_bytes()), PATIENCE)[0]
    assert f'"address":{ADDRESS}' in shown.decode()
