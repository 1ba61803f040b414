"""The warning that OpenOCD reads past a Cortex-M7's data cache. openocd/hook/cache.tcl decides."""

from __future__ import annotations

import gdb

from trc.plugin import cortex_m, openocd, target
from trc.session import Error

_CPUID = 0xE000ED00
_CORTEX_M7 = 0xC27


class BypassedCache:
    """The memory that a command may read stale, which on most targets is none."""

    def __init__(self) -> None:
        self._ranges: list[range] = []
        self._warning = ""

    def learn(self) -> None:
        self._ranges = []
        if not _is_cortex_m7():
            return
        try:
            openocd.source_hook()
            answer = openocd.call("trc::describe_bypassed_cache")
        except (Error, gdb.error):
            return  # another server, or an OpenOCD on another computer
        limits, _, self._warning = answer.strip().partition("\n")
        numbers = [int(word, 0) for word in limits.split()]
        self._ranges = list(map(range, numbers[::2], numbers[1::2]))

    def warning_for(self, address: int) -> str | None:
        """Only the first read of such memory gets one."""
        if not any(address in memory for memory in self._ranges):
            return None
        self._ranges = []
        return f"trc: warning: {self._warning}\n"


def _is_cortex_m7() -> bool:
    identity = target.read(_CPUID, 4) if cortex_m.is_present() else None
    return identity is not None and int.from_bytes(identity, "little") >> 4 & 0xFFF == _CORTEX_M7
