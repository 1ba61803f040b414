"""With --elf, sampled PCs get their function and line, and exceptions their handler."""

import struct
import subprocess

import pytest
from support.firmware import symbol_address

SOURCE = """\
void Reset_Handler(void) {}
void Default_Handler(void) {}
void SysTick_Handler(void) {}
void UART_IRQHandler(void) {}
__attribute__((section(".vectors"))) void (*const TABLE[])(void) = {
    [0] = (void *)0x20001000, [1] = Reset_Handler, [14] = Default_Handler, [15] = SysTick_Handler,
    [16] = Default_Handler, [17] = UART_IRQHandler};
"""


@pytest.fixture(params=["__Vectors", "a_name_of_its_own"])
def elf(request, tmp_path):
    (tmp_path / "board.c").write_text(SOURCE)
    command = ["arm-none-eabi-gcc", "-mcpu=cortex-m3", "-g", "-nostdlib", "-eReset_Handler"]
    command += [f"-DTABLE={request.param}", "board.c", "-o", "board.elf"]
    subprocess.run(command, cwd=tmp_path, check=True)
    return tmp_path / "board.elf"


def test_an_exception_is_named_by_its_handler_unless_it_shares_one(trc, elf):
    stream = b"".join(struct.pack("<BH", 0x0E, 0x1000 | number) for number in (14, 15, 16, 17, 18))
    events = trc.lines("events", "-", "--elf", elf, input=stream)
    names = [event["object"] for event in events]
    assert names == ["PendSV", "SysTick_Handler", "IRQ 0", "UART_IRQHandler", "IRQ 2"]


def test_a_pc_has_its_function_and_line(trc, elf):
    pc = symbol_address(elf, "SysTick_Handler") & ~1
    stream = struct.pack("<BIBIBI", 0x17, pc + 2, 0x47, pc, 0x17, 0x70000000)
    sample, watch, stray = (e["args"] for e in trc.lines("events", "-", "--elf", elf, input=stream))
    for args in (sample, watch):
        assert (args["function"], args["line"]) == ("SysTick_Handler", 3)
        assert args["file"].endswith("board.c")
    assert stray == {"pc": 0x70000000}
