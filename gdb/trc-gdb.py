"""Adds the trc commands to GDB. Source this file, from ~/.gdbinit or by hand.

Any Python can parse it, so that a GDB with too old a one gets the plain script instead.
"""

import os
import sys

import gdb


def _load_trc(folder):  # noqa: ANN001, ANN202
    # type: (str) -> None
    try:
        is_gdb_9 = hasattr(gdb, "lookup_static_symbol")
        usable = is_gdb_9 and sys.version_info >= (3, 8) and bool(__import__("ctypes"))
    except ImportError:
        usable = False
    if not usable:
        gdb.write(
            "trc: this GDB lacks Python 3.8 with ctypes; using the plain script\n", gdb.STDERR
        )
        programs = os.path.normpath(os.path.join(folder, "../../../bin"))
        os.environ["PATH"] = os.environ.get("PATH", "") + os.pathsep + programs
        gdb.execute("source " + os.path.join(folder, "trc.gdb"))
        return
    if folder not in sys.path:
        sys.path.insert(0, folder)
    # Importing registers the commands, so sourcing this file a second time changes nothing.
    __import__("trc.plugin.install")


_load_trc(os.path.dirname(os.path.realpath(__file__)))
del _load_trc
