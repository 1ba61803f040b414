"""What `trc info` says of a recorder's settings."""

import struct

from support.program import DATA
from support.scenario import Scenario

RING = DATA / "ringbuffer" / "rb-healthy.bin"


def hints(trc, scenario):
    return " ".join(trc.record("info", "-", input=scenario.take_bytes())["setup"])


def test_an_interrupt_that_calls_the_kernel_unannounced(trc):
    for is_traced in (False, True):
        s = Scenario(Reader=2).create("queue", "Q").switch("IDLE").after(10)
        (s.isr("Uart") if is_traced else s).give("Q", "ok in isr")
        assert ("xTraceISRBegin" in hints(trc, s)) != is_traced


def test_a_recorder_that_reports_no_stacks(trc):
    for reports in (False, True):
        s = Scenario(TzCtrl=1)
        for _ in range(10):
            s.after(1000).wake("TzCtrl")
            (s.unused_stack("IDLE", 100) if reports else s).sleep()
        assert ("TRC_CFG_ENABLE_STACK_MONITOR" in hints(trc, s)) != reports


def test_a_task_that_a_stream_never_names(trc):
    assert hints(trc, Scenario().switch("IDLE")) == ""
    assert "TRC_CFG_ENTRY_SLOTS" in hints(trc, Scenario().record(0x37, 0x20009000, 3))


def ring_and_its_entries():
    ring = bytearray(RING.read_bytes())
    table = ring.index(b"\0FSP") + 60
    slots, text_size, states = struct.unpack_from("<3I", ring, table)
    size = 8 + 4 * states + text_size
    return ring, range(table + 12, table + 12 + slots * size, size)


def test_a_ring_whose_table_is_full(trc):
    ring, entries = ring_and_its_entries()
    assert "TRC_CFG_ENTRY_SLOTS" not in trc.text("info", RING)
    for at in entries:
        if not any(ring[at : at + 4]):
            struct.pack_into("<I", ring, at, 0x30000000 + at)
    assert "TRC_CFG_ENTRY_SLOTS" in trc.text("info", "-", input=bytes(ring))


def test_a_count_of_the_heap_that_has_been_below_zero_is_not_shown(trc):
    ring, entries = ring_and_its_entries()
    (heap,) = (at for at in entries if ring[at + 20 :].startswith(b"System Heap"))
    assert "bytes in use" in trc.text("info", RING)
    struct.pack_into("<2i", ring, heap + 4, 40, -16)
    said = trc.text("info", "-", input=bytes(ring))
    assert "below zero" in said and "bytes in use" not in said
