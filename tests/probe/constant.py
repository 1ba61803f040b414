"""A register that always reads the same, such as the CPUID of another core.

--device constant ADDRESS VALUE
"""

from dataclasses import dataclass


@dataclass
class Constant:
    base: int
    value: int
    size: int = 4

    def read(self, offset: int) -> int:
        return self.value

    def write(self, offset: int, value: int) -> None:
        """It is read-only."""


def create(address: str, value: str) -> Constant:
    return Constant(int(address, 0), int(value, 0))
