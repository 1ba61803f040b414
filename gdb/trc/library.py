"""libtrc's public headers, in ctypes."""

from __future__ import annotations

import functools
import os
import sys
from ctypes import (
    CDLL,
    CFUNCTYPE,
    POINTER,
    Structure,
    c_char_p,
    c_int,
    c_size_t,
    c_uint32,
    c_uint64,
    c_void_p,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

DONE, CANCELLED, CLOSED, BAD_USAGE, BAD_INPUT, IO_FAILED, NO_MEMORY, NOT_FOUND = range(8)
EXIT_ERROR = 2
RESULTS, MESSAGES = range(2)
STYLE_COUNT = 8
TYPE_OTHER, TYPE_UNSIGNED, TYPE_SIGNED, TYPE_POINTER, TYPE_ARRAY, TYPE_RECORD, TYPE_TYPEDEF = range(
    7
)


class Display(Structure):
    _fields_ = (
        ("size", c_size_t),
        ("results_on_terminal", c_int),
        ("messages_on_terminal", c_int),
        ("colour", c_int),
        ("unicode", c_int),
        ("columns", c_int),
        ("rows", c_int),
        ("styles", c_char_p * STYLE_COUNT),
    )


class Symbol(Structure):
    _fields_ = (
        ("size", c_size_t),
        ("name", c_char_p),
        ("file", c_char_p),
        ("address", c_uint64),
        ("length", c_uint64),
        ("line", c_uint32),
    )


class Section(Structure):
    _fields_ = (
        ("size", c_size_t),
        ("address", c_uint64),
        ("length", c_uint64),
        ("writable", c_int),
    )


class Frame(Structure):
    _fields_ = (
        ("size", c_size_t),
        ("address", c_uint64),
        ("registers", c_uint64 * 32),
        ("known", c_uint32),
    )


class Type(Structure):
    _fields_ = (
        ("size", c_size_t),
        ("kind", c_int),
        ("name", c_char_p),
        ("length", c_uint64),
        ("inner", c_uint64),
    )


class Member(Structure):
    _fields_ = (
        ("size", c_size_t),
        ("name", c_char_p),
        ("type", c_uint64),
        ("bit_offset", c_uint64),
        ("bit_count", c_uint32),
    )


class Variable(Structure):
    _fields_ = (("size", c_size_t), ("name", c_char_p), ("file", c_char_p), ("type", c_uint64))


# The callbacks of struct trc_host in order, with their parameters between `user` and `status`.
_PARAMETERS: dict[str, tuple[Any, ...]] = {
    "write": (c_int, c_void_p, c_size_t),
    "poll": (),
    "describe_display": (POINTER(Display),),
    "read_input": (c_void_p, POINTER(c_size_t), c_int),
    "full_screen": (c_int,),
    "read_key": (POINTER(c_int),),
    "read_memory": (c_uint64, c_void_p, c_size_t),
    "write_register": (c_uint64, c_uint32),
    "describe_target": (POINTER(c_int), POINTER(c_int)),
    "symbol_named": (c_char_p, POINTER(Symbol)),
    "symbol_at": (c_uint64, POINTER(Symbol)),
    "section": (c_size_t, POINTER(Section)),
    "processor_register": (c_char_p, POINTER(c_uint64)),
    "scope_at": (c_uint64, c_size_t, POINTER(Symbol)),
    "unwind": (POINTER(Frame),),
    "frame_argument": (POINTER(Frame), c_size_t, POINTER(c_uint64)),
    "program_path": (POINTER(c_char_p),),
    "run_target": (c_uint32, POINTER(c_uint32)),
    "data_symbol": (c_size_t, POINTER(Symbol)),
    "describe_variable": (c_char_p, c_uint64, POINTER(Variable)),
    "record_named": (c_char_p, POINTER(c_uint64)),
    "describe_type": (c_uint64, POINTER(Type)),
    "type_member": (c_uint64, c_size_t, POINTER(Member)),
}
CALLBACKS = {
    name: CFUNCTYPE(None, c_void_p, *parameters, POINTER(c_int))
    for name, parameters in _PARAMETERS.items()
}


class Host(Structure):
    _fields_ = (("size", c_size_t), ("user", c_void_p), *CALLBACKS.items())


# The result and the parameters of each function.
_FUNCTIONS = {
    "trc_session_new": (c_void_p, [POINTER(Host)]),
    "trc_session_free": (None, [c_void_p]),
    "trc_session_status": (c_int, [c_void_p]),
    "trc_session_error": (c_char_p, [c_void_p]),
    "trc_run": (c_int, [c_void_p, c_int, POINTER(c_char_p)]),
    "trc_live_open": (c_void_p, [c_void_p, c_int, POINTER(c_char_p)]),
    "trc_live_feed": (c_int, [c_void_p, c_char_p, c_size_t]),
    "trc_live_flush": (c_int, [c_void_p]),
    "trc_live_close": (c_int, [c_void_p]),
}

_FILE_NAMES = {"win32": "bin/libtrc.dll", "darwin": "lib/libtrc.0.dylib"}

# This file is PREFIX/share/trc/gdb/trc/library.py.
PREFIX = os.path.normpath(os.path.join(os.path.realpath(__file__), *[os.pardir] * 5))
PATH = os.path.join(PREFIX, _FILE_NAMES.get(sys.platform, "lib/libtrc.so.0"))


@functools.lru_cache(maxsize=None)
def load() -> CDLL:
    """The library that was installed with this package. Raises OSError."""
    library = CDLL(PATH)
    for name, (result, parameters) in _FUNCTIONS.items():
        function = getattr(library, name)
        function.restype, function.argtypes = result, parameters
    return library
