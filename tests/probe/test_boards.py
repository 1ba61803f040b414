"""The emulated boards and the replay firmware, on which the GDB and OpenOCD tests rest."""

import pytest
from support import firmware
from support.board import OpenOcdBoard, QemuBoard
from support.gdb import run_gdb

DUMP = "dump binary value {} *RecorderDataPtr"


@pytest.mark.parametrize("board_type", [OpenOcdBoard, QemuBoard])
def test_each_dump_of_a_series_is_in_ram_at_its_checkpoint(board_type, tmp_path):
    dumps = firmware.capture_files("series/ringbuffer")
    steps = [step for dump in dumps for step in ("continue", DUMP.format(tmp_path / dump.name))]
    with board_type(firmware.replay("series/ringbuffer")) as board:
        run_gdb("break checkpoint", *steps, board=board, plugin=False)
    assert [(tmp_path / dump.name).read_bytes() for dump in dumps] == [
        dump.read_bytes() for dump in dumps
    ]


def test_the_probe_counts_what_the_debugger_reads():
    start = firmware.recorder_address("classic/basic.bin")
    with OpenOcdBoard(firmware.replay("classic/basic.bin")) as board:
        read = f"dump binary memory /dev/null {start} {start + 5000}"
        run_gdb(board.mark, read, board.mark, board=board, plugin=False)
        reads = board.reads()[1]
    assert reads[0].address == start
    assert sum(read.length for read in reads) == 5000
