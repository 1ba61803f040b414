"""The target's memory, and whether it can be read just now."""

from __future__ import annotations

import gdb

from trc.session import Error

# How many zeros at the end of a read are a reason to check the link.
_TAIL = 16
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


def read(address: int, length: int) -> bytes | None:
    """None if the target refuses."""
    try:
        if _USES_VALUES:
            return _read_values(address, length)
        return bytes(gdb.selected_inferior().read_memory(address, length))
    except gdb.MemoryError:
        return None
    except gdb.error as error:
        raise Error(f"lost the target while reading {address:#x}: {error}") from None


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
    was_trusted = gdb.parameter("trust-readonly-sections")
    gdb.execute("set trust-readonly-sections on", to_string=True)
    try:
        return read(address, length)
    finally:
        if not was_trusted:
            gdb.execute("set trust-readonly-sections off", to_string=True)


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
