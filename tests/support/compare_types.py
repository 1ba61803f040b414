"""Runs inside GDB. Prints how the types of our declarations differ from the library's own."""

import gdb

# Integers of one size here may differ on a 32-bit machine, so a typedef's name counts too.
WIDTHS = {
    **dict.fromkeys(["size_t", "ssize_t", "ptrdiff_t", "intptr_t", "uintptr_t"], "word"),
    **dict.fromkeys(["int64_t", "uint64_t"], 8),
}
RECORDS = (gdb.TYPE_CODE_STRUCT, gdb.TYPE_CODE_UNION)
INTEGERS = (gdb.TYPE_CODE_INT, gdb.TYPE_CODE_BOOL, gdb.TYPE_CODE_ENUM)


def width(of):
    while of.code == gdb.TYPE_CODE_TYPEDEF and of.name not in WIDTHS:
        of = of.target()
    return WIDTHS.get(of.name, "long" if of.name in ("long", "unsigned long") else of.sizeof)


class Comparison:
    def __init__(self):
        self.meanings = {}  # what each of our structures stands for

    def differences(self, ours, theirs, place):
        a, b = ours.strip_typedefs(), theirs.strip_typedefs()
        if a.code in INTEGERS and b.code in INTEGERS:
            has_sign = gdb.TYPE_CODE_ENUM not in (a.code, b.code) and a.sizeof > 1
            if width(ours) == width(theirs) and not (has_sign and a.is_signed != b.is_signed):
                return []
        elif a.code == b.code == gdb.TYPE_CODE_PTR:
            if a.target().strip_typedefs().code == gdb.TYPE_CODE_VOID:
                return []
            return self.differences(a.target(), b.target(), place)
        elif a.code == b.code == gdb.TYPE_CODE_FUNC:
            return self.of_functions(a, b, place)
        elif a.code == b.code and a.code in RECORDS:
            return self.of_records(a, b, place)
        elif a.code == b.code == gdb.TYPE_CODE_ARRAY and a.range() == b.range():
            return self.differences(a.target(), b.target(), place)
        elif a.code == b.code and a.sizeof == b.sizeof and a.code != gdb.TYPE_CODE_ARRAY:
            return []
        return [f"{place}: {ours} is not {theirs}"]

    def of_functions(self, ours, theirs, place):
        if len(ours.fields()) != len(theirs.fields()):
            return [f"{place}: it takes {len(theirs.fields())} parameters"]
        found = self.differences(ours.target(), theirs.target(), f"{place}, result")
        for number, (a, b) in enumerate(zip(ours.fields(), theirs.fields(), strict=True), 1):
            found += self.differences(a.type, b.type, f"{place}, parameter {number}")
        return found

    def of_records(self, ours, theirs, place):
        meaning = theirs.tag or [member.name for member in theirs.fields()]
        if ours.tag in self.meanings:
            is_same = self.meanings[ours.tag] == meaning
            return [] if is_same else [f"{place}: {ours} stands for another type elsewhere"]
        if ours.tag:
            self.meanings[ours.tag] = meaning
        if not ours.fields():
            return []
        if (ours.sizeof, ours.alignof) != (theirs.sizeof, theirs.alignof):
            return [f"{place}: {ours} needs {theirs.sizeof} bytes, aligned to {theirs.alignof}"]
        found = []
        for index, member in enumerate(ours.fields()):
            if member.name in ("opaque", "unused"):
                continue
            where = f"{ours}, member {member.name}"
            rivals = [m for m in theirs.fields() if m.bitpos == member.bitpos]
            if rivals:
                rival = rivals[min(index, len(rivals) - 1)]
                found += self.differences(member.type, rival.type, where)
            else:
                found.append(f"{where}: no member starts there")
        return found


def compare(tables):
    """Each table is a variable of function pointers, and `real_NAME` has the type of each."""
    comparison = Comparison()
    for table in tables:
        for function in gdb.lookup_global_symbol(table).type.fields():
            real = gdb.lookup_global_symbol(f"real_{function.name}")
            if not real:
                print(f"{function.name}: it is declared, and never imported")
                continue
            for line in comparison.differences(function.type, real.type, function.name):
                print(line)
