"""The warning that reads bypass a Cortex-M7's data cache."""

import pytest
from support import firmware
from support.gdb import run_gdb
from support.hook import CAPTURE, hooked, output_of, run_to_end

M7 = ["--device", "constant", "0xE000ED00", "0x411FC272"]
CACHE_ON, CACHE_OFF = "mww 0xE000ED14 0x10000", "mww 0xE000ED14 0"
REMEDY = "virt.dap apcsw 0x08000000 0x08000000"
DTCM_OF_256K = "mww 0xE000EF94 0x49"
WARNING = "bypass this Cortex-M7's data cache"
AS_AT_FIRST = f"{CACHE_ON}; mww 0xE000EF94 0; virt.dap apcsw default"


def filled(probe_options):
    with hooked(firmware.replay("classic/basic.bin"), probe_options=probe_options) as board:
        run_to_end(board)
        yield board


@pytest.fixture(scope="module")
def m7():
    yield from filled(M7)


@pytest.fixture(scope="module")
def m3():
    yield from filled([])


@pytest.mark.parametrize(
    ("core", "change", "count"),
    [
        ("m7", "", 1),
        ("m7", CACHE_OFF, 0),
        ("m7", REMEDY, 0),
        ("m7", DTCM_OF_256K, 0),
        ("m3", "", 0),
    ],
)
def test_each_command_warns_only_if_what_it_reads_may_be_cached(request, core, change, count):
    board = request.getfixturevalue(core)
    board.tcl(f"{AS_AT_FIRST}; {change}")
    for _ in range(2):
        output = output_of(board, "trc info -elf $ELF")
        assert output.count(WARNING) == output.count(REMEDY) == count


def test_gdb_warns_until_the_advice_is_followed(m7):
    m7.tcl(AS_AT_FIRST)
    commands = ["trc snapshot", "trc stats", f"monitor {REMEDY}", r"echo \f", "trc snapshot"]
    before, after = run_gdb(*commands, board=m7).split("\f")
    assert before.count(WARNING) == 2
    assert "task_switch" in after and WARNING not in after


def test_rtt_warns_when_the_firmware_switches_the_cache_on():
    elf = firmware.stream(CAPTURE, "rtt", BOOT_MS=50)
    with hooked(elf, "trc rtt -elf $ELF", probe_options=M7) as board:
        assert WARNING not in board.openocd.log
        board.tcl(CACHE_ON)
        board.openocd.wait_for(WARNING)
