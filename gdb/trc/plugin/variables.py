"""The program's variables and their types: the callbacks of trc/types.h."""

from __future__ import annotations

import re

import gdb

from trc import library
from trc.plugin import symbols

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ctypes import _Pointer as Pointer
    from ctypes import c_uint64

# As in "[12] b 0x20000010 _ZL5count section .bss  count  main.cpp".
_DATA_SYMBOL = re.compile(r"^\[ *\d+\] [bBdD] 0x(\w+) (\S+)(?: section \S+)?(?:  (.+?)  )?", re.M)
_KINDS = {
    gdb.TYPE_CODE_INT: library.TYPE_UNSIGNED,
    gdb.TYPE_CODE_CHAR: library.TYPE_UNSIGNED,
    gdb.TYPE_CODE_BOOL: library.TYPE_UNSIGNED,
    gdb.TYPE_CODE_ENUM: library.TYPE_UNSIGNED,
    gdb.TYPE_CODE_PTR: library.TYPE_POINTER,
    gdb.TYPE_CODE_ARRAY: library.TYPE_ARRAY,
    gdb.TYPE_CODE_STRUCT: library.TYPE_RECORD,
    gdb.TYPE_CODE_UNION: library.TYPE_RECORD,
    gdb.TYPE_CODE_TYPEDEF: library.TYPE_TYPEDEF,
}


class _Program:
    """What has been learnt of the program that is loaded."""

    def __init__(self) -> None:
        self.data_symbols: list[tuple[int, bytes]] | None = None
        self.demangled: dict[str, str] = {}
        self.namesakes: dict[str, _Namesakes] = {}
        self.neighbours: dict[tuple[str, int], gdb.Symbol] = {}
        self.sources: set[tuple[str, int]] = set()
        self.types: list[gdb.Type] = []
        self.numbers: dict[tuple[str, int], list[int]] = {}
        self.members: dict[int, list[gdb.Field]] = {}

    def number_of(self, of: gdb.Type) -> int:
        """Each source file has its own copy of a type. Equal ones get one number."""
        of = of.unqualified()
        if of.code == gdb.TYPE_CODE_VOID:
            return 0
        alike = self.numbers.setdefault((str(of), of.sizeof), [])
        for number in alike:
            if self.types[number - 1] == of:
                return number
        self.types.append(of)
        alike.append(len(self.types))
        return len(self.types)


_program = _Program()


def refresh() -> None:
    """Only a GDB command lists the symbols, so this is for safe times, as in sections.py."""
    if _program.data_symbols is None:
        found = _DATA_SYMBOL.findall(gdb.execute("maintenance print msymbols", to_string=True))
        _program.data_symbols = [(int(at, 16), _encoded(name)) for at, name, _ in found]
        _program.demangled = {name: plain for _, name, plain in found if name.startswith("_Z")}


class TypeCallbacks:
    known_halted = False
    _texts: tuple[bytes | None, ...] = ()

    def data_symbol(self, index: int, symbol: Pointer[library.Symbol]) -> int:
        if not self.known_halted:
            refresh()
        listed = _program.data_symbols or []
        if index >= len(listed):
            return library.NOT_FOUND
        symbol[0].address, symbol[0].name = listed[index]
        return library.DONE

    def describe_variable(self, name: bytes, address: int, into: Pointer[library.Variable]) -> int:
        symbol = _variable(name.decode(errors="replace"), address)
        if symbol is None or symbol.type is None:
            return library.NOT_FOUND
        self._texts = _encoded(symbol.name.rpartition("::")[2]), _encoded(symbol.symtab.filename)
        into[0].name, into[0].file = self._texts
        into[0].type = _program.number_of(symbol.type)
        return library.DONE

    def record_named(self, tag: bytes, number: Pointer[c_uint64]) -> int:
        try:
            record = gdb.lookup_type(f"struct {tag.decode(errors='replace')}")
        except gdb.error:
            return library.NOT_FOUND
        number[0] = _program.number_of(record.strip_typedefs())
        return library.DONE

    def describe_type(self, number: int, into: Pointer[library.Type]) -> None:
        of = _program.types[number - 1]
        kind = _KINDS.get(of.code, library.TYPE_OTHER)
        if of.code == gdb.TYPE_CODE_INT and gdb.Value(-1).cast(of) < 0:
            kind = library.TYPE_SIGNED
        if kind in (library.TYPE_POINTER, library.TYPE_ARRAY, library.TYPE_TYPEDEF):
            into[0].inner = _program.number_of(of.target())
        self._texts = (_encoded(of.name) if of.name else None,)
        into[0].kind, into[0].name, into[0].length = kind, self._texts[0], of.sizeof

    def type_member(self, number: int, index: int, into: Pointer[library.Member]) -> int:
        if number not in _program.members:
            # A class's static members have no place in it.
            fields = _program.types[number - 1].fields()
            _program.members[number] = [f for f in fields if getattr(f, "bitpos", None) is not None]
        if index >= len(_program.members[number]):
            return library.NOT_FOUND
        field = _program.members[number][index]
        self._texts = (_encoded(field.name) if field.name and not field.is_base_class else None,)
        into[0].name, into[0].bit_offset = self._texts[0], field.bitpos
        into[0].type = _program.number_of(field.type) if field.type else 0
        into[0].bit_count = field.bitsize
        return library.DONE


def _encoded(text: str) -> bytes:
    return text.encode(errors="replace")


class _Namesakes:
    """The variables of one name. Hundreds of source files may each have one."""

    def __init__(self, name: str) -> None:
        found = (gdb.lookup_global_symbol(name), *gdb.lookup_static_symbols(name))
        places = [(_address_of(s), s) for s in found if s and s.is_variable]
        # With -flto there is one entry with the right file and no address, and at best a second
        # with the address and another file. Their line is the same.
        declared = {symbol.line: symbol for place, symbol in places if place is None}
        self.by_address = {at: declared.get(s.line, s) for at, s in places if at is not None}
        taken = {symbol.line for symbol in self.by_address.values()}
        left = {(s.symtab.filename, s.line): s for _, s in places if s.line not in taken}
        self.only_one_left = next(iter(left.values())) if len(left) == 1 else None


def _note_neighbours(source: gdb.Symtab) -> None:
    """A lookup searches every source file, so one has to serve all the variables of a file."""
    block = source.static_block()
    if (source.filename, block.start) in _program.sources:
        return
    _program.sources.add((source.filename, block.start))
    for symbol in (*block, *source.global_block()):
        address = _address_of(symbol) if symbol.addr_class == gdb.SYMBOL_LOC_STATIC else None
        if address is not None:
            _program.neighbours[symbol.name, address] = symbol


def _variable(linker_name: str, address: int) -> gdb.Symbol | None:
    name, _, suffix = _program.demangled.get(linker_name, linker_name).partition(".")
    if not suffix and (name, address) in _program.neighbours:
        return _program.neighbours[name, address]
    if name not in _program.namesakes:
        _program.namesakes[name] = _Namesakes(name)
        for symbol in _program.namesakes[name].by_address.values():
            _note_neighbours(symbol.symtab)
    namesakes = _program.namesakes[name]
    # A number after the name is for a function's own static, which is none of these.
    return namesakes.by_address.get(
        address, None if suffix.isdecimal() else namesakes.only_one_left
    )


def _address_of(symbol: gdb.Symbol) -> int | None:
    try:
        pointer = symbol.value().address
    except (gdb.error, TypeError):
        return None
    return None if pointer is None else symbols.address_of(pointer)


def _forget(_event: object) -> None:
    global _program
    _program = _Program()


gdb.events.new_objfile.connect(_forget)
gdb.events.clear_objfiles.connect(_forget)
