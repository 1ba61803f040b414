"""One input that holds several dumps, and a dump that was saved as text."""

import gzip
import io
import tarfile

import pytest
from support.program import DATA

HEALTHY, DEADLOCKED = (DATA / "classic" / f"{name}.bin" for name in ("healthy", "deadlock"))


def as_tar(dumps):
    archive = io.BytesIO()
    with tarfile.open(fileobj=archive, mode="w") as tar:
        for dump in dumps:
            tar.add(dump, dump.name)
    return archive.getvalue()


def appended(dumps):
    return b"".join(dump.read_bytes() for dump in dumps)


@pytest.mark.parametrize("kind", ["classic", "ringbuffer"])
@pytest.mark.parametrize("pack", [appended, as_tar, lambda dumps: gzip.compress(as_tar(dumps))])
def test_dumps_in_one_input_join_as_their_folder_does(trc, tmp_path, kind, pack):
    folder = DATA / "series" / kind
    packed = tmp_path / "all"
    packed.write_bytes(pack(sorted(folder.glob("*.bin"))))
    joined = trc.lines("events", folder)
    assert trc.lines("events", packed) == joined
    assert trc.lines("events", "-", input=packed.read_bytes()) == joined


def test_a_wrong_rate_is_corrected_once_across_dumps(trc):
    folder = DATA / "series" / "ringbuffer"
    stated, wrong = ((hertz).to_bytes(4, "little") for hertz in (25_000_000, 100_000_000))
    dumps = b"".join(d.read_bytes().replace(stated, wrong, 1) for d in sorted(folder.glob("*.bin")))
    info = trc.record("info", "-", input=dumps)
    assert "not at 100 MHz" in info["clock_fault"]
    assert info["duration_ticks"] == trc.record("info", folder)["duration_ticks"]


def test_a_fault_in_the_second_dump_fails_the_check(trc):
    assert "deadlock" in trc.text("check", "-", input=appended([HEALTHY, DEADLOCKED]), status=1)


@pytest.mark.parametrize("kept", [40, 3000])
def test_a_last_dump_that_is_cut_short_is_not_passed_over(trc, kept):
    last = DEADLOCKED.read_bytes()
    cut = HEALTHY.read_bytes() + last[: last.index(b"\1\2\3\4\x71") + kept]
    assert b"left out" in trc.run("check", "-", input=cut, status=2).stderr


def test_a_first_dump_that_is_cut_short_is_not_passed_over(trc):
    cut = DEADLOCKED.read_bytes()[:3000] + HEALTHY.read_bytes()
    assert b"left out" in trc.run("why", "-", input=cut).stderr


def test_among_other_files_it_is_refused(trc, tmp_path):
    (tmp_path / "two.bin").write_bytes(appended([HEALTHY, DEADLOCKED]))
    assert "holds several dumps" in trc.error("events", HEALTHY, tmp_path / "two.bin")


@pytest.mark.parametrize("dump", ["classic/deadlock.bin", "ringbuffer/rb-deadlock.bin"])
def test_a_dump_saved_in_text_mode_is_named(trc, tmp_path, dump):
    mangled = tmp_path / "dump.bin"
    mangled.write_bytes((DATA / dump).read_bytes().replace(b"\n", b"\r\n"))
    assert "text mode" in trc.error("why", mangled)
    assert "text mode" in trc.error("why", "-", input=mangled.read_bytes())
