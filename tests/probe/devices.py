"""Memory-mapped devices that are plugged into the board.

A device is a module of this package with a function `create(*arguments: str) -> Device`.
`--device NAME ARGUMENT...` plugs it in. The debugger reaches it at any address outside memory;
firmware reaches it only on the private peripheral bus (0xE0000000 to 0xE00FFFFF).
"""

import importlib
from typing import Protocol


class Device(Protocol):
    """A block of 32-bit registers. Offsets count from `base`, and are multiples of 4."""

    base: int
    size: int

    def read(self, offset: int) -> int: ...

    def write(self, offset: int, value: int) -> None: ...


def create_device(name: str, *arguments: str) -> Device:
    device: Device = importlib.import_module(f"{__package__}.{name}").create(*arguments)
    return device
