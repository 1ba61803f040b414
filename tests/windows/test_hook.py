"""The OpenOCD hook in a Windows build of Jim Tcl, with a stand-in for OpenOCD."""

import struct
from pathlib import Path

import pytest
from support.board import HOOK, quote
from support.program import DATA, ROOT
from support.service import PATIENCE, Service

STAND_IN = Path(__file__).with_name("openocd_stand_in.tcl")
RAM = 0x2000_0000
# Text mode would change or end at each of these.
AWKWARD = b"a\r\nb\n\x1a\r\n\x1a\n"
TEXT_TO_FILE = "-command {text --format itm} -output {out\\a b.txt} -save {out\\raw.bin}"


def windows_path(path):
    return "Z:" + str(path).replace("/", "\\")


def in_itm(text):
    return b"".join(bytes([0x01, byte]) for byte in text)


@pytest.fixture(params=["bookworm", "trixie"])
def run(request, tmp_path):
    """Runs Tcl after the hook, on a target with this RAM, and returns what it printed."""

    def run(script, ram=b""):
        (tmp_path / "ram.bin").write_bytes(ram)
        for name in ("out", "the spool"):
            (tmp_path / name).mkdir()
        sources = [f"source {quote(windows_path(file))}" for file in (STAND_IN, HOOK)]
        (tmp_path / "script.tcl").write_text("\n".join([*sources, script, "trc stop"]))
        jim = ROOT / "build-checks/windows-jim" / request.param / "jimsh.exe"
        # Wine sets TEMP itself, whatever it is started with.
        batch = f"set TEMP={windows_path(tmp_path / 'the spool')}\n{windows_path(jim)} script.tcl\n"
        (tmp_path / "run.bat").write_text("@echo off\nset TMPDIR=\n" + batch)
        with Service(["wine", "cmd", "/c", "run.bat"], tmp_path / "log", cwd=tmp_path) as shell:
            assert shell.process.wait(PATIENCE) == 0, shell.log
        output = shell.log
        assert "the decoder" not in output
        assert list((tmp_path / "the spool").iterdir()) == []
        return output

    return run


def test_swo_is_decoded_and_saved_byte_for_byte(run, tmp_path):
    (tmp_path / "swo.bin").write_bytes(in_itm(AWKWARD))
    arrive = "capture_swo [read_whole swo.bin]; sleep 60"
    run(f"trc swo -clock 8M {TEXT_TO_FILE}; {arrive}; {arrive}")
    assert (tmp_path / "out/a b.txt").read_bytes() == AWKWARD * 2
    assert (tmp_path / "out/raw.bin").read_bytes() == in_itm(AWKWARD) * 2


def test_rtt_is_decoded_and_saved_byte_for_byte(run, tmp_path):
    sent = in_itm(AWKWARD)
    block = struct.pack("<16s8I", b"SEGGER RTT", 1, 0, 0, RAM + 48, 64, len(sent), 0, 0)
    run(f"trc rtt -range {{{RAM} 128}} {TEXT_TO_FILE}", (block + sent).ljust(128))
    assert (tmp_path / "out/a b.txt").read_bytes() == AWKWARD
    assert (tmp_path / "out/raw.bin").read_bytes() == sent


def test_a_snapshot_is_saved_byte_for_byte_and_a_command_answers(run, tmp_path):
    dump = (DATA / "classic/deadlock.bin").read_bytes()
    assert b"\x1a" in dump and b"\n" in dump
    save = "trc snapshot {out\\a b.bin}"
    output = run(f"trc why -range {{{RAM} {len(dump)}}}; {save}; {save}", dump)
    assert "deadlock" in output.lower()
    for name in ("a b.bin", "a b.bin.1"):
        saved = (tmp_path / "out" / name).read_bytes()
        assert len(saved) > len(dump) / 2 and saved in dump
