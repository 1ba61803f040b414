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
    said = trc.error("events", "-", input=BOOT_LOG + header + BOOT_LOG)
    assert "no recorder and no trace" in said


@pytest.mark.parametrize("capture", sorted((DATA / "psf").glob("psf-*.psf")), ids=lambda p: p.stem)
def test_packets_cover_every_byte_of_the_stream(trc, capture):
    word_size = trc.record("info", capture)["word_bits"] // 8
    packets = trc.lines("packets", capture)
    end = 0
    for packet in packets:
        assert packet["offset"] == end
        words = sum(key.startswith("word") for key in packet)
        end += packet["size"] if packet["type"] == "header" else 8 + words * word_size
    assert end == capture.stat().st_size
    lost = sum(event["args"]["count"] for event in trc.lines("events", capture, "--kind", "lost"))
    assert sum(packet.get("lost_before", 0) for packet in packets) == lost


def test_damage_is_a_packet_and_the_records_go_on_after_it(trc):
    sound, whole = trc.lines("packets", STREAM), STREAM.read_bytes()
    at = sound[500]["offset"]
    packets = trc.lines("packets", "-", input=whole[:at] + b"\xff" * 64 + whole[at + 64 :])
    (damage,) = [packet for packet in packets if packet["type"] == "damage"]
    assert sound[499]["offset"] <= damage["offset"] <= at
    assert packets[:499] == sound[:499] and packets[-500:] == sound[-500:]
