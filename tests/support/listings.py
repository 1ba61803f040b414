"""Memory written out as debuggers, tools and fault handlers list it."""

ADDRESS = 0x2000_0100


def rows(data, size):
    return [(ADDRESS + at, data[at : at + size]) for at in range(0, len(data), size)]


def values(row, width, order="little", form="{}", gap=" "):
    words = (row[at : at + width] for at in range(0, len(row), width))
    return gap.join(
        form.format((word[::-1] if order == "little" else word).hex()) for word in words
    )


def characters(row):
    return "".join(chr(byte) if 32 <= byte < 127 else "." for byte in row)


def listing(data, size, line, before="", after=""):
    """`line` is given each row's address and bytes."""
    lines = "".join(line(address, row) + "\n" for address, row in rows(data, size))
    return (before + lines + after).encode()


def gdb_x(data, width, order="little"):
    def line(address, row):
        label = f" <Ring<int, 16>::data+{address - ADDRESS}>" if address < ADDRESS + 999 else ""
        return f"{address:#x}{label}:\t" + values(row, width, order, "0x{}", "\t")

    data += bytes(-len(data) % width)
    return listing(data, 8 if width == 1 else 16, line, "(gdb) x/9999x &ring\n", "(gdb) quit\n")


def openocd(data, width):
    return listing(data, 32, lambda at, row: f"{at:#010x}: {values(row, width)} ", "> mdw 0 99\n")


def jlink_mem(data):
    def line(address, row):
        halves = f"{values(row[:8], 1)}  {values(row[8:], 1)}".upper()
        return f"{address:08X} = {halves:48}  {characters(row)}"

    return listing(data, 16, line, "J-Link>mem 20000100 1904\n", "J-Link>")


def jlink_mem32(data):
    return listing(data, 16, lambda at, row: f"{at:08X} = {values(row, 4).upper()} ")


def xxd(data):
    def line(address, row):
        return f"{address - ADDRESS:08x}: {values(row, 2, 'big'):39}  {characters(row)}"

    return listing(data, 16, line)


def hexdump(data):
    lines, previous = [], None
    for address, row in rows(data, 16):
        halves = f"{values(row[:8], 1)}  {values(row[8:], 1)}"
        if row != previous:
            lines.append(f"{address - ADDRESS:08x}  {halves:48}  |{characters(row)}|")
        elif lines[-1] != "*":
            lines.append("*")
        previous = row
    return "\n".join([*lines, f"{len(data):08x}\n"]).encode()


FAULT = (
    "boot v1.2, 64 KiB, id 00c0ffee\nHardFault!\n"
    + "".join(f"r{n} = 2000{n:04x} r{n + 1} = deadbeef\n" for n in range(0, 12, 2))
    + "stack:\n"
    + "08000401 20001000 00000000 a5a5a5a5 a5a5a5a5\n" * 8
    + "trace:\n"
)


def serial_log(data, line, size=16):
    return listing(data, size, line, FAULT, "END\nrebooting in 10 s\n")
