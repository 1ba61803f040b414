"""`trc swo`, `trc rtt` and `trc stop`, and what they ask of the OpenOCD hook."""

from __future__ import annotations

import atexit
import contextlib
import os
import re
import shutil
import tempfile

import gdb

from trc.plugin import openocd, runner, sections, stops, symbols, target
from trc.plugin.capture import Capture
from trc.session import Error

_RTT_CONTROL_BLOCK = "_SEGGER_RTT"
_RTT_HEADER_SIZE = 24
_OPENOCD_CHATTER = "set servers polling period"

_capture: Capture | None = None
_running: str | None = None  # "swo" or "rtt"
_scratch_folders: set[str] = set()


def swo(argument: str) -> None:
    options = _options(argument)
    if "-clock" not in options:
        raise Error("give the trace clock, as in: trc swo -clock 168MHz")
    _start("swo", options)


def rtt(argument: str) -> None:
    options = _options(argument)
    if "-range" not in options and "-elf" not in options:
        block, program = symbols.named(_RTT_CONTROL_BLOCK), gdb.current_progspace().filename
        if block:
            options["-range"] = f"{block.address:#x} {max(block.length, _RTT_HEADER_SIZE)}"
        elif program:
            options["-elf"] = program  # the hook then searches its writable sections
        else:
            raise Error('no program is loaded: give -range "ADDRESS SIZE" to search for RTT')
    _start("rtt", options)


def stop(argument: str) -> None:
    global _running
    if argument:
        raise Error("usage: trc stop")
    if not (_capture and _running):
        raise Error("nothing is being captured")
    if target.is_connected():
        target.require_halted()
        openocd.call("trc", "stop", _running)
    _running = None
    _capture.catch_up(wait=False)
    _capture.close()


def _start(kind: str, options: dict[str, str | None]) -> None:
    global _capture, _running
    openocd.load_hook()
    if _running:
        stop("")
    sections.refresh()
    command, *words = runner.split(options.get("-command") or "") or ["console"]
    path = os.path.abspath(options["-save"] or "") if options.get("-save") else _scratch_file()
    options = {**_for_openocd(options), "-command": "", "-save": path}
    clock = (
        ["--default", "--itm-clock", str(options.get("-clock"))] if "-timestamps" in options else []
    )
    capture = Capture(path, [command, *clock, *runner.defaults(command, words), *words])
    try:
        words = [word for pair in options.items() for word in pair if word is not None]
        said = openocd.call("trc", kind, *words).splitlines(keepends=True)
        gdb.write("".join(line for line in said if _OPENOCD_CHATTER not in line))
    except BaseException:
        capture.close(quietly=True)
        raise
    _capture, _running = capture, kind
    runner.captured_source = lambda: [capture.file_so_far(), *clock]
    _remove_scratch(but=os.path.dirname(path))
    capture.start()


def _options(argument: str) -> dict[str, str | None]:
    """Each option with its value, which may be in quotes or, as in OpenOCD, in braces."""
    options: dict[str, str | None] = {}
    quoted = re.sub(r"(?<!\S)\{([^{}]*)\}(?!\S)", _in_quotes, argument)
    name = None
    for word in runner.split(quoted):
        if word.startswith("-") and " " not in word:
            name = word[1:] if word.startswith("--") else word
            options[name] = None
        elif name and options[name] is None:
            options[name] = word
        else:
            raise Error(f'"{word}" follows no option: put a value with spaces in quotes')
    if "-output" in options:
        raise Error('-output is for OpenOCD; in GDB, use "set logging" or -save')
    return options


def _in_quotes(braced: re.Match[str]) -> str:
    return "'" + re.sub(r"[\\']", r"\\\g<0>", braced[1]) + "'"


def _for_openocd(options: dict[str, str | None]) -> dict[str, str | None]:
    """OpenOCD knows neither GDB's expressions nor its working folder."""
    options = dict(options)
    for name in ("-clock", "-baud", "-range"):
        if options.get(name):
            parts = str(options[name]).split() if name == "-range" else [str(options[name])]
            options[name] = " ".join(map(runner.evaluate, parts))
    elf = options.get("-elf") or ("-start" in options and gdb.current_progspace().filename)
    if elf:
        options["-elf"] = os.path.abspath(elf)
    return options


def _scratch_file() -> str:
    # /tmp is often in memory, and a capture may go on all night.
    on_disk = "TMPDIR" not in os.environ and os.access("/var/tmp", os.W_OK)
    folder = tempfile.mkdtemp(prefix="trc-", dir="/var/tmp" if on_disk else None)
    _scratch_folders.add(folder)
    return os.path.join(folder, "captured")


def _remove_scratch(but: str = "") -> None:
    for folder in _scratch_folders - {but}:
        shutil.rmtree(folder, ignore_errors=True)
        _scratch_folders.remove(folder)


def _on_stop(event: gdb.StopEvent) -> None:
    if _capture and _running:
        with contextlib.suppress(KeyboardInterrupt):
            _capture.catch_up(wait=not stops.is_step(event))


def _on_exiting(_event: object) -> None:
    """OpenOCD may outlive this GDB, and must not go on filling a file that nobody reads."""
    if _running:
        with contextlib.suppress(Error, gdb.error):
            stop("")
    _remove_scratch()


gdb.events.stop.connect(_on_stop)
if hasattr(gdb.events, "gdb_exiting"):
    gdb.events.gdb_exiting.connect(_on_exiting)
else:
    atexit.register(_remove_scratch)
