"""Building the firmware of tests/firmware, which runs on the virtual probe and on QEMU."""

import gzip
import hashlib
import json
import os
import subprocess
import tempfile
from pathlib import Path

from support.program import BUILD, DATA, ROOT

SOURCES = ROOT / "tests" / "firmware"
RECORDER_MEMORY = range(0x2000_0000, 0x2003_8000)
CLASSIC_MARK = bytes.fromhex("01020304 71727374 f1f2f3f4")
RING_MARK = bytes.fromhex("05060708 75767778 f5f6f7f8")
END_MARK = bytes.fromhex("0a0b0c0d 71727374 f1f2f3f4")
FLAGS = [
    *["-mcpu=cortex-m3", "-mthumb", "-Og", "-Wall", "-Wextra", "-Werror"],
    *["-ffreestanding", "-nostdlib", f"-I{SOURCES}", f"-T{SOURCES / 'board.ld'}"],
]


def replay(capture, **options):
    """Firmware that puts a dump, or each of a folder of dumps, behind RecorderDataPtr.

    It calls checkpoint(number) after each. Options: NULL_POINTER=1, NO_POINTER=1, debug=False.
    """
    return build("replay.c", "recorder.c", capture=capture, **options)


def stream(capture, link, **options):
    """Firmware that plays a PSF stream over "swo" or "rtt". stream.c lists the options."""
    return build("stream.c", f"link_{link}.c", capture=capture, **options)


def without_recorder():
    return build("empty.c")


def build(*sources, capture=None, debug=True, **defines):
    """The ELF file made of these sources, built at most once.

    Sources count from tests/firmware, and the capture from tests/data.
    """
    sources = [SOURCES / name for name in (*sources, "startup.c", "captures.S")]
    files = capture_files(capture) if capture else []
    flags = [*FLAGS, "-g" if debug else "-g0", *(f"-D{k}={v}" for k, v in defines.items())]
    if files:
        flags.append("-DCAPTURE_FILES=" + ",".join(f'"{file}"' for file in files))
        flags.append(f"-DLARGEST_CAPTURE={max(file.stat().st_size for file in files)}")
        offset, size = recorder_extent(files[0].read_bytes())
        flags += [f"-DRECORDER_OFFSET={offset}", f"-DRECORDER_SIZE={size}"]
        flags.insert(0, f"-Wl,--defsym=recorder_address={recorder_address(capture)}")

    digest = hashlib.sha256(repr((flags, sources)).encode())
    for file in [*sources, *files, *sorted(SOURCES.glob("*.h")), SOURCES / "board.ld"]:
        digest.update(file.read_bytes())
    elf = BUILD / "firmware" / digest.hexdigest()[:12] / f"{sources[0].stem}.elf"
    if not elf.exists():
        elf.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=elf.parent) as folder:  # tests may run side by side
            draft = Path(folder) / elf.name
            subprocess.run(["arm-none-eabi-gcc", *flags, *sources, "-o", draft], check=True)
            os.replace(draft, elf)
    return elf


def capture_files(capture):
    path = DATA / capture
    return sorted(path.glob("*.bin")) if path.is_dir() else [path]


def recorder_address(capture):
    """Where replay() puts a dump: where it was recorded, if the board has RAM there."""
    path = DATA / capture
    truth = path.with_name((path.name if path.is_dir() else path.stem) + ".truth.json.gz")
    facts = json.loads(gzip.decompress(truth.read_bytes())) if truth.exists() else {}
    address = int(str(facts.get("address") or 0), 0)
    return address if address in RECORDER_MEMORY else RECORDER_MEMORY.start


def recorder_extent(dump):
    """The offset and size of the recorder's structure in a dump; all of it if it has no marks."""
    end = dump.rfind(END_MARK)
    start = max(dump.rfind(mark, 0, end) for mark in (CLASSIC_MARK, RING_MARK))
    if end < 0 or start < 0:
        return 0, len(dump)
    version = max(dump[start + 16 : start + 18])  # in either byte order
    padding = min(4, start) if dump.startswith(RING_MARK, start) and version >= 13 else 0
    return start - padding, end + len(END_MARK) - start + 2 * padding


def symbol_address(elf, name):
    listing = subprocess.check_output(["arm-none-eabi-nm", elf], text=True)
    (address,) = [line.split()[0] for line in listing.splitlines() if line.split()[-1] == name]
    return int(address, 16)
