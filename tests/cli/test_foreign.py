"""What trc does not read is called by its name, and no baud rate is blamed for it."""

import bz2
import gzip
import io
import lzma
import random
import zipfile

import pytest
from support.packing import intel_hex
from support.program import DATA

DUMP = (DATA / "classic" / "healthy.bin").read_bytes()
NOISE = random.Random(1).randbytes(9000)


def zipped(data):
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("dump.bin", data)
    return file.getvalue()


INPUTS = {
    "unzip FILE": zipped(DUMP),
    "xz -dk FILE": lzma.compress(DUMP),
    "bzip2 -dk FILE": bz2.compress(DUMP),
    "zstd -d FILE": b"\x28\xb5\x2f\xfd" + NOISE,
    "7z x FILE": b"7z\xbc\xaf\x27\x1c" + NOISE,
    "UTF-16": DUMP.decode("cp437").encode("utf-16"),
    "saved as UTF-8 text": DUMP.decode(errors="replace").encode(),
    "saved as UTF-8": DUMP.decode("latin-1").encode(),
    "text mode": DUMP.replace(b"\n", b"\r\n"),
    "PNG": b"\x89PNG\r\n\x1a\n" + NOISE,
    "PDF": b"%PDF-1.7\n" + NOISE,
    "pcap capture": b"\xd4\xc3\xb2\xa1\2\0\4\0" + NOISE,
    "pcapng": b"\n\r\r\n\x1c\0\0\0\x4d\x3c\x2b\x1a" + NOISE,
    "LTTng": b"\xc1\x1f\xfc\xc1" + NOISE,
    "JSON trace": b'{"traceEvents": [{"name": "a", "ph": "B", "ts": 1}]}',
    "ftrace": b"# tracer: nop\n#\n",
    "hold no recorder": intel_hex(NOISE),
}


@pytest.mark.parametrize("name", INPUTS)
def test_it_is_named(trc, tmp_path, name):
    (tmp_path / "input").write_bytes(INPUTS[name])
    for said in trc.error("why", tmp_path / "input"), trc.error("why", "-", input=INPUTS[name]):
        assert name in said
        assert "baud" not in said


def test_firmware_is_sent_to_the_elf_option(trc):
    assert "--elf" in trc.error("events", trc.program)


def test_anything_else_is_unknown_and_only_perhaps_swo(trc):
    *warnings, error = trc.error("events", "-", input=NOISE).splitlines()
    assert "unknown format" in error
    assert "if it is SWO, the baud rate" in error
    assert "baud" not in "".join(warnings)


@pytest.mark.parametrize(
    ("content", "said"),
    [
        (bytes(70_000) + DUMP, "is a dump of a recorder (classic)"),
        (intel_hex(DUMP), "is a dump of a recorder (classic)"),
        (gzip.compress((DATA / "psf" / "psf-v14.psf").read_bytes()), "cannot be followed"),
    ],
    ids=["raw", "HEX", "gzip"],
)
def test_following_what_cannot_grow_says_what_it_is(trc, tmp_path, content, said):
    (tmp_path / "input").write_bytes(content)
    assert said in trc.error("events", tmp_path / "input", "--follow")
