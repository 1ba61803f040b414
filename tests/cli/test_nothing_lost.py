"""No output replaces a source or exposes a file, and no live capture is thrown away."""

import os
import resource
import shutil
import struct
import subprocess

import pytest
from support.program import DATA
from support.service import PATIENCE, wait_until

DUMP = DATA / "classic" / "healthy.bin"
STREAM = DATA / "psf" / "psf-v14.psf"


@pytest.fixture
def home(tmp_path, trc):
    """A folder of things to read, each of which can be reached in more than one way."""
    shutil.copy(DUMP, tmp_path / "d.bin")
    shutil.copy(trc.program, tmp_path / "fw.elf")
    shutil.copytree(DATA / "series" / "classic", tmp_path / "dumps")
    (tmp_path / "dumps" / "index.csv").write_text("file\n")
    (tmp_path / "soft.csv").symlink_to("d.bin")
    (tmp_path / "inner.csv").symlink_to("dumps/01.bin")
    os.link(tmp_path / "d.bin", tmp_path / "hard.csv")
    return tmp_path


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.mark.parametrize(
    "command",
    [
        "check d.bin --junit d.bin",
        "check d.bin --junit soft.csv",
        "check soft.csv --junit d.bin",
        "check - --junit d.bin",
        "check d.bin --elf fw.elf --junit fw.elf",
        "check dumps --junit dumps/01.bin",
        "export d.bin -o hard.csv",
        "export dumps -o dumps/index.csv",
        "export dumps -o inner.csv",
        "snapshot --from d.bin d.bin",
        "snapshot --from d.bin --elf fw.elf fw.elf",
    ],
)
def test_no_output_replaces_a_source(trc, home, command):
    before = contents(home)
    with (home / "d.bin").open("rb") as dump:
        assert "is being read" in trc.error(*command.split(), "--force", cwd=home, stdin=dump)
    assert contents(home) == before


def test_no_output_replaces_a_file_that_a_source_refers_to(trc, tmp_path):
    metadata = next((DATA / "ctf").rglob("metadata"))
    shutil.copytree(metadata.parent, tmp_path, dirs_exist_ok=True)
    before = contents(tmp_path)
    said = trc.error("check", "channel0_0", "--junit", "metadata", "--force", cwd=tmp_path)
    assert "is being read" in said
    assert contents(tmp_path) == before


@pytest.mark.parametrize("mode", [0o600, 0o664, 0o400])
def test_force_keeps_the_mode_and_replaces_the_target_of_a_link(trc, tmp_path, mode):
    target, link = tmp_path / "far" / "events.csv", tmp_path / "link.csv"
    target.parent.mkdir()
    target.write_text("old")
    target.chmod(mode)
    link.symlink_to("far/events.csv")
    trc.run("export", DUMP, "-o", link, "--force")
    assert link.is_symlink()
    assert target.read_text() == trc.text("events", DUMP, "--csv")
    assert target.stat().st_mode & 0o777 == mode


def test_a_link_to_nothing_gets_its_target_and_a_loop_is_refused(trc, tmp_path):
    (tmp_path / "link.csv").symlink_to("new.csv")
    trc.run("export", DUMP, "-o", tmp_path / "link.csv")
    assert (tmp_path / "new.csv").read_text() == trc.text("events", DUMP, "--csv")
    (tmp_path / "loop.csv").symlink_to("loop.csv")
    assert "links" in trc.error("export", DUMP, "-o", tmp_path / "loop.csv", "--force")


@pytest.mark.parametrize("closed", [[2], [1, 2], [0, 1, 2]])
def test_no_warning_lands_in_a_file_when_streams_are_closed(trc, tmp_path, closed):
    cut, export = tmp_path / "cut.bin", tmp_path / "a.jsonl"
    cut.write_bytes(DUMP.read_bytes()[:-500])
    expected = trc.run("events", cut, "--json")
    assert b"warning" in expected.stderr
    trc.run("export", cut, "-o", export, preexec_fn=lambda: list(map(os.close, closed)))
    assert export.read_bytes() == expected.stdout


def test_results_for_a_closed_output_are_an_error_and_land_in_no_file(trc, tmp_path):
    junit = tmp_path / "a.xml"
    said = trc.error("check", DUMP, "--junit", junit, preexec_fn=lambda: os.close(1))
    assert "cannot write the output" in said
    assert junit.read_text().startswith("<?xml")


def test_a_file_over_a_limit_is_refused_unread(trc, tmp_path):
    huge = tmp_path / "fw.elf"
    with huge.open("wb") as file:
        file.truncate(2**30 + 1)
    command = [trc.program, "info", DUMP, "--elf", huge]
    with subprocess.Popen(command, stderr=subprocess.PIPE) as process:
        assert b"limit of 1024 MiB" in process.stderr.read()
        assert os.wait4(process.pid, 0)[2].ru_maxrss < 512 * 1024


def test_a_piped_export_whose_name_is_taken_at_the_end_gets_another(trc, tmp_path):
    export = tmp_path / "a.csv"
    command = [trc.program, "export", "-", "-o", export]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        wait_until(lambda: list(tmp_path.iterdir()))
        export.write_text("another's")
        said = process.communicate(STREAM.read_bytes(), PATIENCE)[1].decode()
    assert process.returncode == 2
    assert "a-1.csv" in said
    assert export.read_text() == "another's"
    assert (tmp_path / "a-1.csv").read_text() == trc.text("events", STREAM, "--csv")


def test_a_piped_timeline_with_no_clock_keeps_the_bytes(trc, tmp_path):
    capture = (DATA / "itm" / "printf_bytes.swo").read_bytes()
    said = trc.error("export", "-", "-o", tmp_path / "a.pftrace", input=capture)
    assert "no timestamps" in said
    assert "a.pftrace.bin" in said
    assert contents(tmp_path) == {tmp_path / "a.pftrace.bin": capture}


def test_a_piped_export_that_fills_the_disk_keeps_the_bytes(trc, tmp_path):
    def allow_little_room():
        resource.setrlimit(resource.RLIMIT_FSIZE, (len(capture), len(capture)))

    capture = STREAM.read_bytes()
    trc.error(
        "export", "-", "-o", tmp_path / "a.jsonl", input=capture, preexec_fn=allow_little_room
    )
    (kept,) = contents(tmp_path).values()
    assert kept and capture.startswith(kept)


def test_a_piped_timeline_that_meets_a_limit_is_whole_up_to_there(trc, tmp_path):
    def switch_to(task):
        return struct.pack("<HHIII", 0x2037, task & 0xFFFF, 100 * task, 0x2100_0000 + 8 * task, 1)

    capture = STREAM.read_bytes() + b"".join(map(switch_to, range(530_000)))
    export = tmp_path / "a.pftrace"
    export.write_text("whole")
    said = trc.error("export", "-", "-o", export, "--force", input=capture)
    assert "more than 524288" in said
    assert export.read_text() == "whole"
    kept = tmp_path / "a-1.pftrace"
    assert str(kept) in said
    assert kept.stat().st_size > 524_288
