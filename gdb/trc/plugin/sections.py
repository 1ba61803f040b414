"""The sections of the program that take up target memory.

Only a GDB command lists them, and running one from a stop handler would set off the user's own
breakpoint commands too early. So the list is made at safe times, and kept.
"""

from __future__ import annotations

import gdb

# The start and end of each, and whether it is writable.
current: list[tuple[int, int, bool]] = []
_is_in_use = False


def refresh() -> None:
    global _is_in_use
    _is_in_use = True
    listing = gdb.execute("maintenance info sections", to_string=True)
    of_program, _, of_core = listing.partition("Core file:")
    current[:] = _parse(of_program) or _parse(of_core)


def is_constant(address: int, length: int) -> bool:
    return any(start <= address <= end - length for start, end, writable in current if not writable)


def _parse(listing: str) -> list[tuple[int, int, bool]]:
    """Rows are as "[1] 0x20000000->0x20000010 at 0x2000: .data ALLOC LOAD DATA"."""
    found = []
    for words in map(str.split, listing.splitlines()):
        if "ALLOC" in words and "THREAD_LOCAL" not in words:
            bounds = next(word for word in words if "->" in word)
            start, end = (int(bound, 16) for bound in bounds.split("->"))
            if start < end:
                found.append((start, end, "READONLY" not in words))
    return found


def _on_new_objfile(event: gdb.NewObjFileEvent) -> None:
    if _is_in_use and event.new_objfile.filename == gdb.current_progspace().filename:
        refresh()


gdb.events.new_objfile.connect(_on_new_objfile)
