"""ETM packets, and the damage that must not reach OpenCSD's follower."""

import random

import pytest
from support import traced_program as program
from support.instruction_trace import A_SYNC, encode_etm4, etm4_address, in_frames, thumb_address
from support.traced_program import SOURCES

ETM3, ETM4 = SOURCES["etm3"], SOURCES["etm4"]
ETM4_SYNC = bytes(11) + b"\x80\x01\x00"
SPECULATIVE = ["--register", "TRCIDR8=16"]
ETE = [
    "--register",
    "TRCIDR0=0x2801CEA1",
    "--register",
    "TRCIDR1=0x4100FFF0",
    "--register",
    "TRCIDR2=0xD0001088",
]


def packets(trc, source, trace, *words):
    lines = trc.lines("packets", "-", *source.options, *words, input=trace)
    return [{key: value for key, value in line.items() if key != "trace_id"} for line in lines]


def test_etm3_packets_have_their_fields_and_offsets(trc):
    i_sync = b"\x70\x05\x07\x29\x01\x02\0\0"
    trace = (
        b"\x99" + A_SYNC + i_sync + b"\xc4" + thumb_address(0x80, 14) + b"\x42\x09\x6e\x03\x3c\x04"
    )
    state = {"address_bits": 32, "isa": "thumb", "hyp": False}
    assert packets(trc, ETM3, trace, "--etmcr", 0x1000_5000, "--etmccer", 1 << 28) == [
        {"offset": 0, "type": "NOTSYNC", "size": 1},
        {"offset": 1, "type": "A_SYNC"},
        {"offset": 7, "type": "I_SYNC_CYCLE", "reason": "enabled", "address": 0x200, **state}
        | {"non_secure": True, "context_id": 7, "cycles": 5},
        {"offset": 15, "type": "P_HDR", "atoms": "EN", "cycles": 2},
        {"offset": 16, "type": "BRANCH_ADDRESS", "address": 0x80, **state}
        | {"non_secure": False, "exception": 14, "exception_name": "PendSV"},
        {"offset": 22, "type": "TIMESTAMP", "timestamp": 9, "timestamp_bits": 7},
        {"offset": 24, "type": "CONTEXT_ID", "context_id": 3},
        {"offset": 26, "type": "VMID", "vmid": 4},
    ]


@pytest.mark.parametrize("registers", [[], ETE])
def test_etm4_packets_have_their_fields_and_offsets(trc, registers):
    trace = ETM4_SYNC + etm4_address(0x1234, 0x83) + b"\x11\xf9\x02\x21\x2d\x03\x9b\x00"
    listed = packets(trc, ETM4, trace, *registers)
    assert [(packet["offset"], packet["type"]) for packet in listed] == [
        (0, "I_ASYNC"),
        (12, "I_TRACE_INFO"),
        (14, "I_ADDR_CTXT_L_32IS1"),
        (20, "I_ATOM_F3"),
        (21, "I_TIMESTAMP"),
        (23, "I_COMMIT"),
        (25, "I_INCOMPLETE_EOT"),
        (25, "damage"),
    ]
    assert (listed[2]["address"], listed[2]["level"], listed[2]["isa"]) == (0x1234, 1, "thumb")
    assert (listed[3]["atoms"], listed[4]["timestamp"]) == ("ENN", 0x21)
    assert "Commit(3)" in listed[5]["message"]


def test_a_packet_that_never_ends_is_damage(trc):
    listed = packets(trc, ETM3, A_SYNC + b"\x42" + b"\xff" * 5000 + A_SYNC + b"\x0c")
    types = [packet["type"] for packet in listed]
    assert types == ["A_SYNC", "BAD_SEQUENCE", "damage", "NOTSYNC", "A_SYNC", "TRIGGER"]


def test_an_etm_that_traces_data_gives_what_its_packets_tell(trc):
    words = ["events", "-", *ETM3.options, "--etmcr", 4, "--elf", program.elf()]
    done = trc.run(*words, input=ETM3.encode(program.path()))
    assert b"traces data" in done.stderr
    assert b"SVCall" in done.stdout and b"instructions" not in done.stdout


def test_ids_that_do_not_fit_the_registers_are_left_out(trc):
    stream = in_frames((3, (A_SYNC + b"\x14" * 30) * 3), (4, ETM3.encode(program.path())))
    done = trc.run("packets", "-", "--format", "etm3", "--etmcr", 0, input=stream)
    assert b"trace id 3 is left out" in done.stderr
    assert b"trace_id=3" not in done.stdout and b"trace_id=4" in done.stdout


@pytest.mark.parametrize(
    ("registers", "packets_at_fault"),
    [
        ([], etm4_address(0x40) + b"\x30"),  # a misprediction of no branch
        (SPECULATIVE, b"\x06\x17\x2d\x01"),  # an exception that is committed without its address
        ([], b"\x71" * 70_000),
        ([], b"\x01\x04\xff\xff\xff\xff\x07"),  # two billion uncommitted branches
    ],
    ids=["misprediction", "exception", "endless", "depth"],
)
def test_an_impossible_order_of_packets_loses_only_its_own_stretch(
    trc, registers, packets_at_fault
):
    whole = encode_etm4(program.path())
    words = ["events", "-", *ETM4.options, *registers, "--elf", program.elf()]
    kinds = [e["kind"] for e in trc.lines(*words, input=whole[:21] + packets_at_fault + whole)]
    assert kinds.count("lost") == 1
    assert kinds[kinds.index("lost") :].count("instructions") > 100


@pytest.mark.parametrize("registers", [[], SPECULATIVE, [*ETE, *SPECULATIVE]])
def test_seeded_damage_never_crashes_opencsd(trc, registers):
    generator, whole, trace = random.Random(6), encode_etm4(program.path()), bytearray()
    headers = [0x04, 0x06, 0x07, 0x2D, 0x2E, 0x30, 0x34, 0x38, 0x81, 0x90, 0xA0, 0xAC, 0xB0, 0xF7]
    for _ in range(3000):
        stretch = bytearray(whole[:60])
        for _ in range(6):
            stretch.insert(generator.randrange(14, len(stretch)), generator.choice(headers))
        trace += stretch
    words = ["stats", "-", *ETM4.options, *registers, "--elf", program.elf()]
    assert trc.record(*words, input=bytes(trace))["kinds"]["instructions"] > 0


@pytest.mark.parametrize("command", ["events", "calls", "info", "stats"])
@pytest.mark.parametrize(
    ("registers", "rest", "reason"),
    [(ETE, b"\x2d\x01", "--register TRCIDR8"), ([*ETE, *SPECULATIVE], b"", "is committed")],
)
def test_a_speculative_trace_with_no_flow_says_why(trc, command, registers, rest, reason):
    trace = ETM4_SYNC + b"\x04" + etm4_address(0x40, 0x83) + b"\0" + rest + b"\xf7"
    words = [command, "-", *ETM4.options, *registers, "--elf", program.elf()]
    done = trc.run(*words, input=trace, status=2 if command == "calls" else 0)
    assert "no instruction of the ETE could be followed" in done.stderr.decode()
    assert reason in done.stderr.decode()
