"""The path that a firmware takes on an emulator, and that path as PTM, ETMv3 and ETMv4 trace."""

import re
import struct
import subprocess
from dataclasses import dataclass

import unicorn
from support.firmware import symbol_address
from unicorn import arm_const as arm

MEMORY_SIZE = 0x40000
RAM = 0x2000_0000
HANDLER_RETURN = 0x3FFF0  # where no code is
SAVED_REGISTERS = [getattr(arm, f"UC_ARM_REG_{n}") for n in ("R0", "R1", "R2", "R3", "R12", "LR")]
DIRECT = r"(bl?|b(eq|ne|cs|cc|mi|pl|hi|ls|ge|lt|gt|le)|cbn?z)(\.[nw])?\s.*"
INDIRECT = r"bl?x\s.*|(pop|ldm\w*)(\.w)?\s.*pc}.*|ldr(\.w)?\spc,.*"


@dataclass
class Step:
    """An instruction that ran."""

    address: int
    size: int
    text: str
    next: int = 0
    ends_handler: bool = False

    def __post_init__(self):
        self.is_direct = bool(re.fullmatch(DIRECT, self.text))
        self.is_indirect = bool(re.fullmatch(INDIRECT, self.text))
        self.is_call = bool(re.match(r"blx?\s", self.text))
        self.is_svc = self.text.startswith("svc")
        self.end = self.address + self.size

    @property
    def is_taken(self):
        return self.is_indirect or self.next != self.end


def run_path(elf):
    """Every instruction from reset until finished() is reached."""
    listing = subprocess.check_output(
        ["arm-none-eabi-objdump", "-d", "--no-show-raw-insn", elf], text=True
    )
    texts = {int(a, 16): text for a, text in re.findall(r"^ +(\w+):\t(.*)$", listing, re.MULTILINE)}
    cpu = unicorn.Uc(unicorn.UC_ARCH_ARM, unicorn.UC_MODE_THUMB)
    cpu.mem_map(0, MEMORY_SIZE)
    cpu.mem_map(RAM, MEMORY_SIZE)
    cpu.mem_write(0, flash_image(elf))
    cpu.reg_write(arm.UC_ARM_REG_SP, RAM + MEMORY_SIZE)
    path = []
    cpu.hook_add(
        unicorn.UC_HOOK_CODE, lambda _, at, size, __: path.append(Step(at, size, texts[at]))
    )
    cpu.hook_add(unicorn.UC_HOOK_INTR, lambda *_: cpu.emu_stop())

    stop = symbol_address(elf, "finished")
    cpu.emu_start(symbol_address(elf, "Reset_Handler") | 1, stop)
    while path[-1].is_svc:
        resume, saved = path[-1].end, [cpu.reg_read(r) for r in SAVED_REGISTERS]
        cpu.reg_write(arm.UC_ARM_REG_LR, HANDLER_RETURN | 1)
        cpu.emu_start(symbol_address(elf, "SVC_Handler") | 1, HANDLER_RETURN)
        path[-1].ends_handler = True
        for register, value in zip(SAVED_REGISTERS, saved, strict=True):
            cpu.reg_write(register, value)
        cpu.emu_start(resume | 1, stop)
    for step, address in zip(path, [*(step.address for step in path[1:]), stop], strict=True):
        step.next = address
    return path


def flash_image(elf):
    """The bytes of the first segment, which holds the code and starts at address 0."""
    file = elf.read_bytes()
    (headers,) = struct.unpack_from("<I", file, 28)
    _, offset, _, _, size = struct.unpack_from("<5I", file, headers)
    return file[offset : offset + size]


def thumb_address(address, exception=None):
    """A whole branch address as PTM and ETMv3 write it."""
    bits = address | 1
    packet = [bits >> shift & 0x7F | 0x80 for shift in (0, 7, 14, 21)] + [0x10 | bits >> 28]
    if exception is not None:
        packet[-1] |= 0x40
        packet.append(exception << 1)
    return bytes(packet)


A_SYNC = bytes(5) + b"\x80"
PERIODIC, TRACE_ON, OVERFLOW = 0x01, 0x21, 0x41


def ptm_sync(address, reason):
    return A_SYNC + b"\x08" + struct.pack("<IB", address | 1, reason)


def encode_ptm(path, period=1000, return_stack=False, halts=True):
    """A sync comes after every `period` branches, and a halt may end the trace."""
    trace, stack, branches = bytearray(ptm_sync(path[0].address, TRACE_ON)), [], 0
    for step in path:
        if step.is_svc:
            trace += b"\x72" + thumb_address(step.address) + thumb_address(step.next, exception=10)
        elif step.is_indirect and stack[-1:] == [step.next]:
            stack.pop()
            trace.append(0x84)
        elif step.is_indirect:
            trace += thumb_address(step.next) + (b"\x76" if step.ends_handler else b"")
        elif step.is_direct:
            trace.append(0x84 if step.is_taken else 0x86)
        if step.is_call and return_stack:
            stack.append(step.end)
        if (step.is_direct or step.is_indirect) and (branches := branches + 1) % period == 0:
            trace += ptm_sync(step.next, PERIODIC)
            stack.clear()
    return bytes(trace + thumb_address(0, exception=1) * halts)


def etm3_sync(address, reason):
    return A_SYNC + b"\x08" + struct.pack("<BI", reason, address | 1)


def encode_etm3(path, period=1000):
    trace, branches = bytearray(etm3_sync(path[0].address, TRACE_ON)), 0
    for step in path:
        trace.append(0xC0 if step.is_direct and not step.is_taken else 0x84)
        if step.is_svc:
            trace += thumb_address(step.next, exception=11)
        elif step.is_indirect:
            trace += (b"\x76" if step.ends_handler else b"") + thumb_address(step.next)
        if (step.is_direct or step.is_indirect) and (branches := branches + 1) % period == 0:
            trace += etm3_sync(step.next, PERIODIC)
    return bytes(trace)


def etm4_address(address, header=0x9B):
    return struct.pack("<BBBH", header, address >> 1 & 0x7F, address >> 8 & 0xFF, address >> 16)


def encode_etm4(path):
    trace = bytearray(bytes(11) + b"\x80\x01\x00\x04" + etm4_address(path[0].address, 0x83) + b"\0")
    for step in path:
        if step.is_svc:
            trace += bytes([0x06, 11 << 1 | 1]) + etm4_address(step.end) + etm4_address(step.next)
        elif step.is_direct or step.is_indirect:
            trace.append(0xF7 if step.is_taken else 0xF6)
        if step.is_indirect:
            trace += (b"\x07" if step.ends_handler else b"") + etm4_address(step.next)
    return bytes(trace + bytes([0x06, 24 << 1 | 1]) + etm4_address(path[-1].next))


def in_frames(*pieces):
    """CoreSight frames that carry each (trace id, bytes) in turn, padded with id 0."""
    frames = bytearray()
    for trace_id, payload in pieces:
        for start in range(0, len(payload), 14):
            frames += one_frame(trace_id, payload[start : start + 14])
    return bytes(frames)


def one_frame(trace_id, payload):
    frame, flags = bytearray([trace_id << 1 | 1, *payload]), 0
    for at in range(2, len(frame), 2):
        flags |= (frame[at] & 1) << at // 2
        frame[at] &= 0xFE
    if len(frame) % 2 == 0:
        frame.append(0x01)
    elif (
        len(frame) < 15
    ):  # an id has an even place, so it is marked to count from the byte after next
        at = len(frame) - 1
        frame[at:] = [0x01, payload[-1]]
        flags |= 1 << at // 2
    return frame.ljust(15, b"\0") + bytes([flags])
