"""`struct trc_host`, for GDB."""

from __future__ import annotations

import contextlib
import ctypes
import os

import gdb

from trc import library
from trc.plugin import cortex_m, data_cache, display, sections, symbols, target
from trc.plugin.commands import load
from trc.plugin.variables import TypeCallbacks

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ctypes import _Pointer as Pointer
    from types import ModuleType


def _registers_of(frame: library.Frame) -> dict[int, int]:
    return {n: value for n, value in enumerate(frame.registers) if frame.known >> n & 1}


class GdbHost(TypeCallbacks):
    def __init__(self) -> None:
        self.paged = True
        self.muted = False
        self.captured: bytearray | None = None
        # While a breakpoint's condition is tested, GDB still calls the halted target running.
        self.known_halted = False
        self.has_seen_target = self.has_written = False
        self._reader: target.Reader | None = None  # for the snapshot that is being taken
        self._cache = data_cache.BypassedCache()
        self._has_warned_of_cache = False
        self._output = display.Output()
        self._symbol_texts: tuple[bytes, bytes | None] | None = None
        self._path = b""
        self.until_command_ends = contextlib.ExitStack()
        self._is_set_to_unwind = False

    def write(self, channel: int, text: int, length: int) -> None:
        data = ctypes.string_at(text, length)
        self.has_written |= channel == library.RESULTS
        if self.captured is not None and channel == library.RESULTS:
            self.captured += data
        elif not self.muted:
            self._output.write(channel, data, self.paged)

    def poll(self) -> None:
        """Entering Python is all it takes: a pending Ctrl-C is raised here."""

    def describe_display(self, described: Pointer[library.Display]) -> None:
        self._reader = None  # every command begins with this callback
        display.describe(described[0])

    def describe_target(
        self, pointer_size: Pointer[ctypes.c_int], big_endian: Pointer[ctypes.c_int]
    ) -> None:
        self.has_seen_target = True
        self._require_halted()
        self._reader = target.Reader()
        # Autodump would say it at every stop.
        if not (self.known_halted and self._has_warned_of_cache):
            self._cache.learn()
        pointer_size[0] = target.pointer_size()
        big_endian[0] = target.byte_order() == "big"

    def read_memory(self, address: int, into: int, length: int) -> int:
        data = None
        if self.known_halted or (target.is_connected() and not target.is_running()):
            data = (self._reader.read if self._reader else target.read)(address, length)
        elif sections.is_constant(address, length):
            data = target.read_from_program(address, length)
        if data is None:
            return library.IO_FAILED
        if warning := self._cache.warning_for(address + length - 1):
            self._output.write(library.MESSAGES, warning.encode(), self.paged)
            self._has_warned_of_cache = True
        ctypes.memmove(into, data, length)
        return library.DONE

    def write_register(self, address: int, value: int) -> int:
        self._require_halted()
        return library.DONE if target.write_word(address, value) else library.IO_FAILED

    def symbol_named(self, name: bytes, symbol: Pointer[library.Symbol]) -> int:
        return self._give(symbols.named(name.decode(errors="replace")), symbol[0])

    def symbol_at(self, address: int, symbol: Pointer[library.Symbol]) -> int:
        return self._give(symbols.at(address), symbol[0])

    def section(self, index: int, section: Pointer[library.Section]) -> int:
        if index >= len(sections.current):
            return library.NOT_FOUND
        start, end, writable = sections.current[index]
        section[0].address, section[0].length, section[0].writable = start, end - start, writable
        return library.DONE

    def processor_register(self, name: bytes, value: Pointer[ctypes.c_uint64]) -> int:
        found = cortex_m.for_library(name.decode(), self._needs_no_frame())
        value[0] = found or 0
        return library.NOT_FOUND if found is None else library.DONE

    def scope_at(self, address: int, depth: int, scope: Pointer[library.Symbol]) -> int:
        return self._give(symbols.scope(address, depth), scope[0])

    def unwind(self, frame: Pointer[library.Frame]) -> int:
        caller = self._unwinder().caller_of(frame[0].address, _registers_of(frame[0]))
        if caller is None:
            return library.NOT_FOUND
        frame[0].known = sum(1 << number for number in caller)
        for number, value in caller.items():
            frame[0].registers[number] = value
        return library.DONE

    def frame_argument(
        self, frame: Pointer[library.Frame], index: int, value: Pointer[ctypes.c_uint64]
    ) -> int:
        found = self._unwinder().argument(frame[0].address, _registers_of(frame[0]), index)
        value[0] = found or 0
        return library.NOT_FOUND if found is None else library.DONE

    def program_path(self, path: Pointer[ctypes.c_char_p]) -> int:
        path[0] = self._path = os.fsencode(gdb.current_progspace().filename or "")
        return library.DONE if self._path else library.NOT_FOUND

    def run_target(self, milliseconds: int, ran_ms: Pointer[ctypes.c_uint32]) -> int:
        self.until_command_ends.close()
        ran_ms[0], ran_in_full = load("looks").run_for(milliseconds)
        return library.DONE if ran_in_full else library.CLOSED

    def _unwinder(self) -> ModuleType:
        if not self._is_set_to_unwind:
            self._is_set_to_unwind = True
            self.until_command_ends.callback(setattr, self, "_is_set_to_unwind", False)
            if not self._needs_no_frame():
                self.until_command_ends.enter_context(target.keeping_selected_frame())
            if not self.known_halted:  # no GDB command may run at a stop
                self.until_command_ends.enter_context(
                    target.with_settings(load("unwinder").SETTINGS)
                )
        return load("unwinder")

    def _needs_no_frame(self) -> bool:
        """To make a gdb.Frame, GDB unwinds to its caller, which takes some 20 round trips."""
        return not self.known_halted and target.is_newest_frame_selected()

    def _require_halted(self) -> None:
        if not self.known_halted:
            target.require_halted()

    def _give(self, place: symbols.Place | None, symbol: library.Symbol) -> int:
        if place is None:
            return library.NOT_FOUND
        file = place.file.encode(errors="replace") if place.file else None
        self._symbol_texts = (place.name.encode(errors="replace"), file)
        symbol.name, symbol.file = self._symbol_texts
        symbol.address, symbol.length, symbol.line = place.address, place.length, place.line
        return library.DONE
