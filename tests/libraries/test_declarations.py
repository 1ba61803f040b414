"""What trc declares of zlib and elfutils, against their own headers.

Nothing is listed here: every function that a file of core/ imports is compared, with each structure
that it takes or returns. A `void *` may stand for any pointer, and a member called `opaque` or
`unused` for any others. A constant has the library's name, or gives that in a comment after it.
"""

import re
import subprocess

import pytest
from support.program import ROOT

CORE = ROOT / "core"
HEADERS = ["zlib.h", "gelf.h", "dwarf.h", "elfutils/libdw.h", "elfutils/libdwfl.h"]
CC = ["cc", "-std=gnu11", "-g", f"-I{CORE}", f"-I{CORE}/include"]
IMPORT = re.compile(r'"(\w+)"[^"{}]*?offsetof\s*\(\s*struct (\w+)\s*,\s*\1\s*\)')
CONSTANT = re.compile(r"(\w+) = ([^,/]*[^,/\s]),?\s*(?:/\* (\w+) \*/)?")
TEXTS = {path: path.read_text() for path in sorted(CORE.rglob("*.[ch]"))}
# OpenCSD has a test of its own.
IMPORTERS = [
    path
    for path, text in TEXTS.items()
    if re.search(r"\bIMPORT\(", text) and path.suffix == ".c" and "LIBRARY_OPENCSD" not in text
]


def run(*command, **options):
    return subprocess.run(command, capture_output=True, text=True, check=False, **options)


def with_headers(lines):
    return "".join(f"#include <{header}>\n" for header in HEADERS) + "\n".join(lines) + "\n"


def expanded(source):
    return run(*CC, "-E", "-P", source).stdout


def wrong_types(code, folder):
    imports = IMPORT.findall(code)
    assert imports
    tables = {table for _, table in imports}
    (folder / "ours.c").write_text(code + "".join(f"struct {t} our_{t};\n" for t in tables))
    (folder / "real.c").write_text(with_headers(f"typeof(&{f}) real_{f};" for f, _ in imports))
    built = run(*CC, "-shared", "-fPIC", "ours.c", "real.c", "-o", "both.so", cwd=folder)
    assert built.returncode == 0, built.stderr
    script = ROOT / "tests/support/compare_types.py"
    call = f"python compare({sorted(f'our_{table}' for table in tables)})"
    done = run("gdb", "-batch", "-nx", folder / "both.so", "-x", script, "-ex", call)
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout.splitlines()


def constants_in(text):
    """Each enumerator that is given a value, by the library's name for it."""
    for body in re.findall(r"\benum (?:\w+ )?{(.*?)};", text, re.DOTALL):
        for name, value, real in CONSTANT.findall(body):
            yield real or name, value


def wrong_constants(constants):
    checks = [f'_Static_assert({name} == ({value}), "{name}");' for name, value in constants]
    return run(*CC, "-fsyntax-only", "-xc", "-", input=with_headers(checks)).stderr


@pytest.mark.parametrize("source", IMPORTERS, ids=lambda path: path.name)
def test_functions_and_structures(source, tmp_path):
    assert wrong_types(expanded(source), tmp_path) == []


def test_constants():
    declaring = {*IMPORTERS, *(path.with_suffix(".h") for path in IMPORTERS)}
    constants = [
        (name, value)
        for path, text in TEXTS.items()
        for name, value in constants_in(text)
        if path in declaring or name.startswith("DW_")
    ]
    assert ("Z_STREAM_END", "1") in constants
    assert wrong_constants(constants) == ""


def test_a_wrong_constant_is_noticed():
    assert "Z_OK" in wrong_constants(constants_in("enum { Z_FINISH = 4, FINE = 1 /* Z_OK */ };"))


@pytest.mark.parametrize(
    ("right", "wrong", "complaint"),
    [
        ("(*inflateEnd)(struct zlib_stream *)", "(*inflateEnd)()", "takes 1 parameters"),
        ("int flush", "unsigned flush", "inflate, parameter 2: unsigned int is not int"),
        ("int (*inflateEnd)", "void (*inflateEnd)", "inflateEnd, result: void is not int"),
        ("unsigned long total_in", "uint64_t total_in", "member total_in: uint64_t is not uLong"),
        ("checksum, reserved", "checksum", "struct zlib_stream needs"),
        ("(*inflateEnd)(struct zlib_stream", "(*inflateEnd)(struct job", "struct job needs"),
        ("struct zlib {", "struct zlib { int (*deflate)(void);", "deflate: it is declared"),
    ],
)
def test_a_wrong_declaration_is_noticed(right, wrong, complaint, tmp_path):
    code = expanded(CORE / "input/inflate.c").replace(right, wrong)
    (difference,) = wrong_types(code, tmp_path)
    assert complaint in difference
