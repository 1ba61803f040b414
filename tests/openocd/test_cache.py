"""The warning that reads bypass a Cortex-M7's data cache."""

import pytest
from support import firmware
from support.hook import CAPTURE, hooked, output_of, run_to_end

M7 = ["--device", "constant", "0xE000ED00", "0x411FC272"]
CACHE_ON, CACHE_OFF = "mww 0xE000ED14 0x10000", "mww 0xE000ED14 0"
REMEDY = "virt.dap apcsw 0x08000000 0x08000000"
DTCM_OF_256K = "mww 0xE000EF94 0x49"
WARNING = "bypass this Cortex-M7's data cache"
ELF = "classic/basic.bin"


@pytest.mark.parametrize(
    ("core", "setup", "count"),
    [
        (M7, CACHE_ON, 1),
        (M7, CACHE_OFF, 0),
        (M7, f"{CACHE_ON}; {REMEDY}", 0),
        (M7, f"{CACHE_ON}; {DTCM_OF_256K}", 0),
        ([], CACHE_ON, 0),
    ],
)
def test_each_command_warns_only_if_what_it_reads_may_be_cached(core, setup, count):
    with hooked(firmware.replay(ELF), probe_options=core) as board:
        run_to_end(board)
        board.tcl(setup)
        for _ in range(2):
            output = output_of(board, "trc info -elf $ELF")
            assert output.count(WARNING) == output.count(REMEDY) == count


def test_rtt_warns_when_the_firmware_switches_the_cache_on():
    elf = firmware.stream(CAPTURE, "rtt", BOOT_MS=50)
    with hooked(elf, "trc rtt -elf $ELF", probe_options=M7) as board:
        assert WARNING not in board.openocd.log
        board.tcl(CACHE_ON)
        board.openocd.wait_for(WARNING)
