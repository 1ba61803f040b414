"""Halts of real kernels, as files that trc and GDB open.

Each folder of tests/data/halts has the RAM of a halt on QEMU. Its case.json has the firmware's
types, symbols and lines, and the `truth`. Those named late_* have four later looks too.
"""

import copy
import gzip
import json
import re
import struct

from support import stand_in
from support.board import OpenOcdBoard, quote
from support.gdb import run_gdb
from support.program import DATA

HALTS = DATA / "halts"


class Halt:
    """`elf`, `core`, and `looks`, which is that core and the later ones.

    `edit` may change the facts before the ELF file is made of them, and `flags` go to the compiler.
    """

    def __init__(self, name, folder, edit=None, flags=()):
        self.folder = folder
        folder.mkdir(parents=True, exist_ok=True)
        self._source = HALTS / name
        self.case = json.loads(self._read("case.json.gz"))
        self.truth = self.case["truth"]
        self.ram = self._read("ram.bin.gz")
        if edit:
            edit(self.case)
        self.elf = folder / "stand-in.elf"
        self.elf.write_bytes(stand_in.make_elf(self.case, *flags))
        self._cores = 0
        self.core = self.core_with()
        self.looks = [self.core] + [
            self._save(
                stand_in.make_core({**look, "ram": self.case["ram"]}, self._read(look["ram"]))
            )
            for look in self.case.get("looks", [])
        ]

    @property
    def words(self):
        """For a command line: the first core, and its ELF file."""
        return self.core, "--elf", self.elf

    def core_with(self, words=None, registers=None, plain=False, ran_ms=None):
        """A core with these words of RAM, by address, and these registers changed.

        A plain one is as gcore writes it, with no masks and no system registers.
        """
        ram, case = bytearray(self.ram), copy.copy(self.case)
        for address, value in (words or {}).items():
            struct.pack_into("<I", ram, address - self._ram_start, value)
        changed = {name: hex(value) for name, value in (registers or {}).items()}
        case["registers"] = {**case["registers"], **changed}
        if ran_ms:
            case["ran_ms"] = ran_ms
        return self._save(stand_in.make_core(case, bytes(ram), plain))

    def looks_with(self, **values):
        """Looks a second apart that differ only in these variables, each given a value a look."""
        return [
            self.core_with(dict(zip(map(self.symbol, values), row, strict=True)), ran_ms=1000)
            for row in zip(*values.values(), strict=True)
        ]

    def core_with_copies(self, name, count):
        """A FreeRTOS core with this many more tasks, each a copy of one that is suspended."""
        control, tasks = self.task(name), self.symbol("xSuspendedTaskList")
        low = self.word(control + self.offset("TCB_t", "pxStack"))
        original = self.ram[low - self._ram_start : control - self._ram_start + 256]
        ram = bytearray(self.ram)

        def put(address, value):
            struct.pack_into("<I", ram, address - self._ram_start, value)

        end = tasks + self.offset("List_t", "xListEnd")
        links = [self.offset("ListItem_t", link) for link in ("pxNext", "pxPrevious")]
        last = self.word(end + links[1])
        for number in range(count):
            moved = self._ram_start + len(ram) - low
            ram += original
            for member in ("pxTopOfStack", "pxStack", "pxEndOfStack", "xStateListItem.pvOwner"):
                at = control + self.offset("TCB_t", member)
                put(at + moved, self.word(at) + moved)
            text = control + moved + self.offset("TCB_t", "pcTaskName") - self._ram_start
            ram[text : text + 8] = f"Copy{number:03}\0".encode()
            item = control + moved + self.offset("TCB_t", "xStateListItem")
            for at, value in ((last + links[0], item), (item + links[1], last)):
                put(at, value)
            last = item
        put(last + links[0], end)
        put(end + links[1], last)
        for counter in (tasks, self.symbol("uxCurrentNumberOfTasks")):
            put(counter, self.word(counter) + count)
        return self._save(stand_in.make_core(self.case, bytes(ram)))

    def gdb(self, *commands, core=None):
        """What the commands print in a GDB that has the core open."""
        opening = (f"core-file {core or self.core}", r"echo ===\n")
        return run_gdb(*opening, *commands, elf=self.elf).partition("===\n")[2]

    def board(self):
        """A board behind OpenOCD with this halt's RAM and registers. It has no code to resume."""
        ram = self.folder / "ram.bin"
        ram.write_bytes(self.ram)
        commands = ["init", "halt", f"load_image {quote(ram)} {self._ram_start:#x} bin"]
        for name, value in self.case["registers"].items():
            # OpenOCD 0.12 spells it xPSR, and later releases xpsr.
            other = name.replace("xpsr", "xPSR")
            commands.append(f"if {{[catch {{reg {name} {value}}}]}} {{reg {other} {value}}}")
        return OpenOcdBoard(self.elf, *commands)

    def through_openocd(self, command):
        """Puts the halt on the virtual probe. Gives the command's output, and GDB's packets."""
        log = self.folder / "packets.log"
        log.unlink(missing_ok=True)
        with self.board() as board:
            logged = [
                f"set logging file {log}",
                "set logging debugredirect on",
                "set logging enabled on",
            ]
            asked = [r"echo ===\n", "set debug remote on", command, "set debug remote off"]
            output = run_gdb(*logged, *asked, r"echo ===\n", "disconnect", board=board)
        return output.split("===\n")[1], re.findall(r"Sending packet: \$([^#]*)", log.read_text())

    def symbol(self, name):
        found = (item for item in self.case["symbols"] + self.case["functions"])
        return next(stand_in.address(item) for item in found if item["name"] == name)

    def task(self, name):
        return next(stand_in.address(task) for task in self.truth["tasks"] if task["name"] == name)

    def find(self, text):
        return self._ram_start + self.ram.index(text)

    def word(self, address):
        return struct.unpack_from("<I", self.ram, address - self._ram_start)[0]

    def offset(self, type_name, path):
        """Of a member, such as "xEventListItem.pxNext"."""
        offset, layout = 0, self._layout({"type": type_name})
        for name in path.split("."):
            member = next(m for m in stand_in.named_members(layout) if m["name"] == name)
            offset, layout = offset + member["offset"], self._layout(member)
        return offset

    def _layout(self, item):
        while item and "members" not in item:
            name = re.sub(r"\b(const|volatile) ", "", item.get("type", ""))
            item = item.get("anonymous") or self.case["types"].get(name)
        return item

    @property
    def _ram_start(self):
        return stand_in.address(self.case["ram"])

    def _read(self, name):
        return gzip.decompress((self._source / name).read_bytes())

    def _save(self, core):
        path = self.folder / f"core.{self._cores}"
        self._cores += 1
        path.write_bytes(core)
        return path


def why(trc, case, *cores):
    """The findings of these cores of a halt, or else of its first."""
    return trc.lines("why", *(cores or [case.core]), "--elf", case.elf)
