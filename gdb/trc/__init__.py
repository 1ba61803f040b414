"""Firmware traces in Python: `for event in trc.open("dump.bin"): ...`."""

from __future__ import annotations

TYPE_CHECKING = False  # importing `typing` would take a tenth of GDB's start-up
if TYPE_CHECKING:
    from trc.reader import Event, Events, TraceWarning, open, query
    from trc.session import Error

__all__ = ["Error", "Event", "Events", "TraceWarning", "open", "query"]


def __getattr__(name: str) -> object:
    """Loads the reader at first use, since the GDB plugin shares this package."""
    if name not in __all__:
        raise AttributeError(f"module 'trc' has no attribute {name!r}")
    from trc import reader

    return getattr(reader, name)
