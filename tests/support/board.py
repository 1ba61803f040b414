"""Emulated boards, each halted at its reset vector with firmware in place and a GDB port open."""

import contextlib
import os
import socket
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

from support.program import BUILD, ROOT
from support.service import PATIENCE, Service

HOOK = BUILD / "share" / "trc" / "openocd" / "trc.tcl"
BOARD_CONFIG = ROOT / "tests" / "probe" / "board.cfg"
OPENOCD = os.environ.get("OPENOCD", "openocd")


class Read(NamedTuple):
    address: int
    length: int


class TclError(Exception):
    pass


class Board:
    """Use in a `with` block, which starts the programs and ends them."""

    def __init__(self, elf):
        self.elf = elf
        self.gdb_port = None
        self._cleanup = contextlib.ExitStack()

    def __enter__(self):
        with contextlib.ExitStack() as self._cleanup:
            folder = self._cleanup.enter_context(tempfile.TemporaryDirectory(prefix="trc-board-"))
            self.folder = Path(folder)
            self._start()
            self._cleanup = self._cleanup.pop_all()
        return self

    def __exit__(self, *_):
        self._cleanup.close()

    def _run(self, name, command, **options):
        return self._cleanup.enter_context(Service(command, self.folder / f"{name}.log", **options))


class QemuBoard(Board):
    """QEMU's mps2-an385 behind its own GDB stub. It models faults and watchpoints, but no trace."""

    def __init__(self, elf, has_fpu=False):
        super().__init__(elf)
        self._machine = "mps2-an386" if has_fpu else "mps2-an385"

    def _start(self):
        with socket.create_server(("127.0.0.1", 0)) as listener:
            self.gdb_port = listener.getsockname()[1]
            stub = f"socket,id=stub,fd={listener.fileno()},server=on,wait=off,nodelay=on"
            command = ["qemu-system-arm", "-M", self._machine, "-nodefaults", "-display", "none"]
            command += ["-S", "-kernel", self.elf, "-chardev", stub, "-gdb", "chardev:stub"]
            command += ["-trace", "vm_state_notify"]
            self.qemu = self._run("qemu", command, pass_fds=[listener.fileno()])

    def wait_until_running(self):
        """GDB says "Continuing" before it resumes the target, and loses a Ctrl-C in between."""
        self.qemu.wait_for(r"vm_state_notify running 1.*\n\Z")


class OpenOcdBoard(Board):
    """The virtual probe behind a real OpenOCD.

    `commands` are Tcl, run after `config` and before `init`; `hook` sources trc.tcl before them.
    `probe_options` are those of `python3 -m probe`. OpenOCD runs in `folder`, with
    `process_options` as for Popen.
    """

    def __init__(
        self, elf, *commands, hook=False, config=None, probe_options=(), **process_options
    ):
        super().__init__(elf)
        self._script = [config or f"source {quote(BOARD_CONFIG)}"]
        self._script += [f"source {quote(HOOK)}"] * hook + list(commands)
        self._probe_options = probe_options
        self._process_options = process_options

    def _start(self):
        image = self.folder / "image.bin"
        subprocess.run(["arm-none-eabi-objcopy", "-O", "binary", self.elf, image], check=True)
        self._read_log = self.folder / "reads.log"
        command = [sys.executable, "-B", "-m", "probe", "--once", "--halted", "--image", image]
        command += ["--read-log", self._read_log, *self._probe_options]
        self.probe = self._run("probe", command, cwd=ROOT / "tests")
        probe_port = self.probe.wait_for(r"listening on port (\d+)\n")[1]

        ports = "bindto 127.0.0.1; gdb_port 0; telnet_port disabled; tcl_port 0"
        script = self.folder / "openocd.cfg"
        script.write_text("\n".join([ports, f"set PROBE_PORT {probe_port}", *self._script, ""]))
        self.openocd = self._run(
            "openocd", [OPENOCD, "-f", script], cwd=self.folder, **self._process_options
        )
        self.gdb_port = int(self.openocd.wait_for(r"port (\d+) for gdb connections")[1])
        self._tcl_port = int(self.openocd.wait_for(r"port (\d+) for tcl connections")[1])
        self.tcl("[target current] arp_poll")  # or it may not know yet that the core is halted

    def tcl(self, script):
        """Runs Tcl in OpenOCD, and returns its result. An error in it raises TclError."""
        request = f'format "%d %s" [catch {quote(script)} result] $result\x1a'
        with socket.create_connection(("127.0.0.1", self._tcl_port), PATIENCE) as connection:
            connection.sendall(request.encode())
            reply = b""
            while not reply.endswith(b"\x1a"):
                more = connection.recv(65536)
                assert more, f"OpenOCD went away:\n{self.openocd.log}"
                reply += more
        status, _, result = reply[:-1].decode(errors="replace").partition(" ")
        if status != "0":
            raise TclError(result)
        return result

    @property
    def mark(self):
        """A GDB command that starts a new list in reads()."""
        return f"shell echo >> '{self._read_log}'"

    def reads(self):
        """The memory reads that reached the probe: a list before the first mark, and after each."""
        lists = [[]]
        for line in self._read_log.read_text().splitlines():
            if line:
                lists[-1].append(Read(*map(int, line.split())))
            else:
                lists.append([])
        return lists


def quote(text):
    """One Tcl word that means exactly this text."""
    escaped = "".join("\\" + c if c in '\\"$[]{}' else c for c in str(text))
    return '"' + escaped.replace("\n", "\\n") + '"'
