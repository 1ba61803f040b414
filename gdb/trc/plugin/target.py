"""The target's memory, and whether it can be read just now."""

from __future__ import annotations

import contextlib

import gdb

from trc.session import Error

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Iterator

# How many zeros at the end of a read are a reason to check the link.
_TAIL = 16
_SYSTEM_REGISTERS = range(0xE000_0000, 0xE010_0000)
# GDB 16 aborts after a server goes away inside Inferior.read_memory or write_memory, but not
# after one goes away under a gdb.Value. Values have had `bytes` since GDB 15.
_USES_VALUES = hasattr(gdb.Value, "bytes")


def is_connected() -> bool:
    return gdb.selected_thread() is not None


def is_running() -> bool:
    return is_connected() and bool(gdb.selected_thread().is_running())


def require_halted() -> None:
    if not is_connected():
        raise Error('no target: connect with "target extended-remote :3333", or name a file')
    if is_running():
        raise Error('the target is running: stop it with Ctrl-C or "interrupt" first')


def pointer_size() -> int:
    return int(gdb.Value(0).type.pointer().sizeof)


def byte_order() -> str:
    integer = gdb.Value(0).type
    return "little" if gdb.Value(b"\1".ljust(integer.sizeof, b"\0"), integer) == 1 else "big"


@contextlib.contextmanager
def with_settings(wanted: dict[str, str]) -> Iterator[None]:
    """Changes settings of GDB for the length of a block. It runs commands: see stops.py."""
    with contextlib.ExitStack() as restoring:
        for name, value in wanted.items():
            found = gdb.parameter(name)
            before = "unlimited" if found is None else str(found)
            before = {"True": "on", "False": "off"}.get(before, before)
            if before != value:
                restoring.callback(gdb.execute, f"set {name} {before}", to_string=True)
                gdb.execute(f"set {name} {value}", to_string=True)
        yield


def is_newest_frame_selected() -> bool:
    """It runs commands: see stops.py."""
    try:
        gdb.execute("down-silently")
    except gdb.error:
        return True
    gdb.execute("up-silently")
    return False


@contextlib.contextmanager
def keeping_selected_frame() -> Iterator[None]:
    selected = gdb.selected_frame()
    is_newest = selected == gdb.newest_frame()  # which GDB goes back to by itself, at no cost
    try:
        yield
    finally:
        with contextlib.suppress(gdb.error):
            if not is_newest:
                selected.select()


def read(address: int, length: int) -> bytes | None:
    """None if the target refuses."""
    try:
        if _USES_VALUES:
            return _read_values(address, length)
        return bytes(gdb.selected_inferior().read_memory(address, length))
    except gdb.MemoryError:
        return _read_past_map(address, length) if address in _SYSTEM_REGISTERS else None
    except gdb.error as error:
        raise Error(f"lost the target while reading {address:#x}: {error}") from None


def _read_past_map(address: int, length: int) -> bytes | None:
    """pyOCD and probe-rs give GDB a map of flash and RAM, and GDB then refuses any other address.

    Since GDB 12 a packet can go round that, which is also possible where no command may run.
    """
    connection = getattr(gdb.selected_inferior(), "connection", None)
    if connection is not None and hasattr(connection, "send_packet"):
        reply = connection.send_packet(f"m{address:x},{length:x}") or b""
        with contextlib.suppress(ValueError):
            return bytes.fromhex(reply.decode()) if len(reply) == 2 * length else None
    elif gdb.parameter("mem inaccessible-by-default"):
        with with_settings({"mem inaccessible-by-default": "off"}):
            return read(address, length)
    return None


def _memory_value(address: int, length: int) -> gdb.Value:
    byte = gdb.selected_inferior().architecture().integer_type(8, False)
    return gdb.Value(address).cast(byte.array(length - 1).pointer()).dereference()


def _read_values(address: int, length: int) -> bytes:
    most = int(gdb.parameter("max-value-size") or length or 1)
    starts = range(0, length, most)
    return b"".join(_memory_value(address + at, min(most, length - at)).bytes for at in starts)


class Reader:
    """Reads during one halt, and notices a probe that goes away: OpenOCD then gives zeros."""

    def __init__(self) -> None:
        self._nonzero_word: int | None = None

    def read(self, address: int, length: int) -> bytes | None:
        data = read(address, length)
        if data is None:
            return None
        witness = self._nonzero_word
        if witness is None and any(data):
            self._nonzero_word = (address + length - len(data.lstrip(b"\0"))) & ~3
        elif witness is not None and not any(data[-_TAIL:]) and not any(read(witness, 4) or b""):
            raise Error(
                f"lost the target while reading {address:#x}: is the probe still connected?"
            )
        return data


def read_from_program(address: int, length: int) -> bytes | None:
    """Code or constants from the program's file, without a word to a target that may be running."""
    with with_settings({"trust-readonly-sections": "on"}):
        return read(address, length)


def write_word(address: int, value: int) -> bool:
    data = value.to_bytes(4, "big" if byte_order() == "big" else "little")
    try:
        if _USES_VALUES:
            word = _memory_value(address, len(data))
            word.assign(gdb.Value(data, word.type))
        else:
            gdb.selected_inferior().write_memory(address, data)
    except gdb.MemoryError:
        return False
    return True
