"""tests/firmware/calls.c: its path, its traces, and the calls that its source implies."""

import functools
from dataclasses import dataclass

from support import firmware
from support.board import OpenOcdBoard
from support.instruction_trace import encode_etm3, encode_etm4, encode_ptm, in_frames, run_path

OFFSETS = {"ETMCR": 0x000, "ETMIDR": 0x1E4, "ETMCCER": 0x1E8, "ETMTRACEIDR": 0x200}
OFFSETS |= {
    "TRCCONFIGR": 0x010,
    "TRCTRACEIDR": 0x040,
    "TRCIDR0": 0x1E0,
    "TRCIDR1": 0x1E4,
    "TRCIDR2": 0x1E8,
}
TRACE_ID = 2


@dataclass
class Source:
    format: str
    type: str
    registers: dict
    encode: object
    exception: str = "SVCall"
    ends_in_halt: bool = True

    @property
    def options(self):
        pairs = (("--register", f"{name}={value:#x}") for name, value in self.registers.items())
        return ["--format", self.format, *(word for pair in pairs for word in pair)]

    def history(self):
        """(depth, function, entry) of every call."""
        return [
            (0, "Reset_Handler", "unseen"),
            (1, "main", "call"),
            *[(2, "square", "call")] * 40,
            (2, "factorial", "call"),
            (3, "factorial", "call"),
            (4, "factorial", "call"),
            (2, "apply", "call"),
            (3, "add", "call"),
            (2, "add_seven", "call"),
            (2, "add", "tail_call"),
            (2, "call_supervisor", "call"),
            (3, self.exception, "exception"),
            (4, "SVC_Handler", "handler"),
            (5, "add", "call"),
            (3, "add", "call"),
            *[(1, "finished", "call")] * self.ends_in_halt,
        ]


CORTEX_A9 = {"ETMIDR": 0x411CF301, "ETMCCER": 0x008000EA, "ETMTRACEIDR": TRACE_ID}
CORTEX_M3 = {"ETMIDR": 0x4114F242, "ETMCCER": 0x00018800, "ETMTRACEIDR": TRACE_ID}
CORTEX_M7 = {"TRCIDR0": 0x280006E1, "TRCIDR1": 0x4100F401, "TRCIDR2": 4, "TRCTRACEIDR": TRACE_ID}
SOURCES = {
    "ptm": Source("ptm", "PTM1.0", {"ETMCR": 0, **CORTEX_A9}, encode_ptm, "SVC"),
    "ptm_return_stack": Source(
        "ptm",
        "PFT1.0",
        {"ETMCR": 1 << 29, **CORTEX_A9},
        functools.partial(encode_ptm, return_stack=True),
        "SVC",
    ),
    "etm3": Source(
        "etm3", "ETM3.4", {"ETMCR": 0x880, **CORTEX_M3}, encode_etm3, ends_in_halt=False
    ),
    "etm4": Source("etm4", "ETM4.0", {"TRCCONFIGR": 1, **CORTEX_M7}, encode_etm4),
}


def elf():
    return firmware.build("calls.c")


@functools.cache
def path():
    return run_path(elf())


def history_in(lines):
    return [
        (line["depth"], line["function"], line["entry"]) for line in lines if line["kind"] == "call"
    ]


def source_line(text):
    lines = (firmware.SOURCES / "calls.c").read_text().splitlines()
    (number,) = [number for number, line in enumerate(lines, 1) if text in line]
    return number


BUFFER, SOURCE = 0xE0042000, 0xE0041000


def board_with(folder, source, kind, size, *quirks, **encoding):
    """A board whose on-chip buffer holds the trace of this program."""
    trace = source.encode(path(), **encoding)
    file = folder / "captured.bin"
    file.write_bytes(trace if "bypass" in quirks else in_frames((TRACE_ID, trace)))
    settings = [f"{OFFSETS[name]}={value}" for name, value in source.registers.items()]
    devices = ["--device", "trace_buffer", kind, BUFFER, size, file, *quirks]
    devices += ["--device", "trace_source", SOURCE, *settings]
    return OpenOcdBoard(elf(), probe_options=list(map(str, devices)))
