"""A PSF stream is found behind other bytes, and its records can be listed."""

import pytest
from support.program import DATA

STREAM = DATA / "psf" / "psf-v14.psf"
BOOT_LOG = b"".join(b"boot step %d\n" % step for step in range(1000))


@pytest.mark.parametrize("name", ["psf-v8", "psf-v14", "psf-big-endian", "psf-64bit"])
@pytest.mark.parametrize("lead", [BOOT_LOG, bytes(10_000)], ids=["boot log", "zeros"])
def test_a_recording_is_found_after_a_long_lead(trc, tmp_path, name, lead):
    capture, led = DATA / "psf" / f"{name}.psf", tmp_path / "uart.bin"
    led.write_bytes(lead + capture.read_bytes())
    damage, *events = trc.lines("events", led)
    assert damage["args"]["offset"] == len(lead) and events == trc.lines("events", capture)
    assert b"no header" not in trc.run("events", led).stderr


def test_a_header_with_no_recording_after_it_is_no_stream(trc):
    header = STREAM.read_bytes()[:72]
    assert "found no recorder" in trc.error("events", "-", input=BOOT_LOG + header + BOOT_LOG)
