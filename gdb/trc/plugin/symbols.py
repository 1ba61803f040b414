"""The program's symbols, with or without debug info. Nothing here runs a GDB command."""

from __future__ import annotations

import gdb


class Place:
    def __init__(self, name: str, address: int, length: int = 0) -> None:
        self.name, self.address, self.length = name, address, length
        self.file: str | None = None
        self.line = 0


def named(name: str) -> Place | None:
    symbol = gdb.lookup_global_symbol(name) or gdb.lookup_static_symbol(name)
    try:
        if symbol is None:
            return Place(name, address_of(gdb.parse_and_eval(f"&'{name}'")))
        address = address_of(symbol.value().address)
    except (gdb.error, TypeError):
        return None
    if not symbol.is_function:
        return Place(name, address, symbol.type.sizeof)
    return None if _is_dropped(address) else at(address)


def at(address: int) -> Place | None:
    place = _function_at(address)
    is_covered = not place and bool(_all_function_blocks(address))
    place = place or _linker_symbol_at(address)
    source = gdb.find_pc_line(address)
    if place and source.symtab and not is_covered:
        place.file, place.line = source.symtab.filename, source.line
    return place


def is_aggregate(value: gdb.Value) -> bool:
    aggregates = (gdb.TYPE_CODE_ARRAY, gdb.TYPE_CODE_STRUCT, gdb.TYPE_CODE_UNION)
    return value.type.strip_typedefs().code in aggregates and value.address is not None


def address_of(value: gdb.Value) -> int:
    """The value as an unsigned number. An array or a structure stands for its address."""
    if is_aggregate(value):
        value = value.address
    return int(value) & ((1 << 8 * int(value.type.sizeof)) - 1)


def function_blocks(address: int) -> list[gdb.Block]:
    """Those of the inlined functions at an address, innermost first, and then the real one's."""
    blocks = _all_function_blocks(address)
    is_dropped = blocks and _is_dropped(blocks[-1].start)
    return [] if is_dropped else blocks


def _is_dropped(start: int) -> bool:
    """The linker leaves the debug info of a function that it drops at 0, among the vectors."""
    return start == 0


def _all_function_blocks(address: int) -> list[gdb.Block]:
    try:
        block = gdb.block_for_pc(address)
    except RuntimeError:  # how GDB before 10 says that there is none
        return []
    blocks = []
    while block is not None:
        if block.function:
            blocks.append(block)
        block = block.superblock
    return blocks


def scope(address: int, depth: int) -> Place | None:
    """As `scope_at` in trc/host.h. The symbol of an inlined function has the line of its call."""
    blocks = function_blocks(address)
    if depth >= len(blocks):
        return None
    place = Place(blocks[depth].function.print_name, blocks[depth].start)
    source = blocks[depth - 1].function if depth else gdb.find_pc_line(address)
    if source.symtab and source.line:
        place.file, place.line = source.symtab.filename, source.line
    return place


def _function_at(address: int) -> Place | None:
    """The function that was compiled here, not one that was inlined into it."""
    for block in function_blocks(address)[-1:]:
        return Place(block.function.print_name, block.start, block.end - block.start)
    return None


def _linker_symbol_at(address: int) -> Place | None:
    # As in "0x1a4 <main+4>", or "0x1a4 <main+4 at main.c:7>" with `set print symbol-filename`.
    label = gdb.Value(address).format_string(format="a").partition(" <")[2][:-1]
    label = label.partition(" at ")[0].partition(" in ")[0]
    name, _, offset = label.rpartition("+")
    if offset.isdecimal() and name:
        return Place(name, address - int(offset))
    return Place(label, address) if label else None
