"""What scripts/demo shows, once everything is built."""

import os
import signal
import subprocess
import sys
import tempfile
from pathlib import Path

from support import firmware
from support.board import HOOK, OpenOcdBoard
from support.halt import Halt
from support.hook import run_to_end
from support.program import Trc
from support.service import PATIENCE

ON_TERMINAL = sys.stdin.isatty() and sys.stdout.isatty()
BOLD, PLAIN = ("\033[1m", "\033[0m") if ON_TERMINAL and not os.getenv("NO_COLOR") else ("", "")


def show(prompt, command):
    print(f"{BOLD}{prompt}{command}{PLAIN}", flush=True)


def introduce(board, story):
    print(
        f"\nOpenOCD is attached to an emulated Cortex-M3, and serves GDB on port {board.gdb_port}."
    )
    print(story + "\n", flush=True)


def debug(board, *commands, suggestion):
    """Types commands into GDB. On a terminal, the user then takes over."""
    lines = ["set pagination off", "set confirm off", "set print frame-info location"]
    for command in (f"target extended-remote 127.0.0.1:{board.gdb_port}", *commands):
        lines += [f"echo \\n{BOLD}(gdb) {command}{PLAIN}\\n", command]
    if ON_TERMINAL:
        lines += [f"echo \\nOver to you. Try {suggestion}; `quit` ends the demo.\\n"]
        lines += ["set pagination on"]
    script = board.folder / "demo.gdb"  # in a script, an error ends the run and is its status
    script.write_text("\n".join([*lines, ""]))
    show("$ ", f"trc gdb {board.elf.name}")
    signal.signal(signal.SIGINT, lambda *_: None)  # Ctrl-C is for GDB
    options = ["-iex", f"set remotetimeout {PATIENCE}", *([] if ON_TERMINAL else ["-batch"])]
    command = [Trc().program, "gdb", board.elf, "-nx", "-q", *options, "-x", script]
    return subprocess.call(command, cwd=board.folder)


def why():
    with (
        tempfile.TemporaryDirectory() as folder,
        Halt("freertos9_m3_abba", Path(folder)).board() as board,
    ):
        introduce(
            board,
            "It holds the RAM and registers of a real FreeRTOS system that has hung.\n"
            "That firmware has no recorder, and was not changed for trc.",
        )
        return debug(
            board,
            "trc why",
            "trc tasks",
            suggestion="`trc tasks --backtrace`, `trc why --task Radio` or `help trc`",
        )


def snapshot():
    with OpenOcdBoard(firmware.replay("ringbuffer/rb-deadlock.bin")) as board:
        introduce(board, "Its firmware puts a real recording of a stuck FreeRTOS system into RAM.")
        return debug(
            board,
            *["break checkpoint", "continue", "trc snapshot", "trc why"],
            suggestion="`info recorder`, `trc timeline`, `trc stats` or `help trc`",
        )


def autodump():
    with OpenOcdBoard(firmware.replay("series/classic")) as board:
        introduce(board, "Its firmware replays eight moments of a real run, whose ring is small.")
        return debug(
            board,
            *[
                "trc autodump on dumps --quiet",
                "trc break checkpoint",
                "break finished",
                "continue",
            ],
            *["shell ls dumps", "pipe trc info dumps/000008.bin | head -n 2"],
            *["pipe trc info dumps | head -n 2", "trc timeline dumps"],
            suggestion="`trc events dumps`, `trc why dumps` or `trc stats dumps`",
        )


def swo():
    command = "trc swo -clock 8MHz -save swo.bin"
    elf = firmware.stream("psf/psf-v14.psf", "swo", PAUSE_MS=50)
    with OpenOcdBoard(elf, command, hook=True, stdout=sys.stdout) as board:
        introduce(board, "Its firmware prints text, and plays a real FreeRTOS recording over SWO.")
        for line in (f"source {HOOK}", command, "resume"):
            show("(openocd) ", line)
        run_to_end(board)
        board.tcl("trc stop")
        show("(openocd) ", "trc stop")
        print()
        show("$ ", "trc timeline swo.bin")
        return subprocess.call([Trc().program, "timeline", "swo.bin"], cwd=board.folder)


if __name__ == "__main__":
    try:
        sys.exit(
            {"why": why, "snapshot": snapshot, "swo": swo, "autodump": autodump}[sys.argv[1]]()
        )
    except (KeyboardInterrupt, BrokenPipeError):
        sys.exit(1)
