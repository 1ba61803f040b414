"""The registers of a PTM or an ETM that has been set up. It traces nothing itself.

--device trace_source BASE OFFSET=VALUE...
"""

DEVICE_TYPE, PROCESSOR_TRACE = 0xFCC, 0x13


class TraceSource:
    size = 0x1000

    def __init__(self, base: int, registers: dict[int, int]) -> None:
        self.base = base
        self._registers = {DEVICE_TYPE: PROCESSOR_TRACE, **registers}

    def read(self, offset: int) -> int:
        return self._registers.get(offset, 0)

    def write(self, offset: int, value: int) -> None:
        self._registers[offset] = value


def create(base: str, *settings: str) -> TraceSource:
    pairs = (setting.split("=") for setting in settings)
    return TraceSource(int(base, 0), {int(offset, 0): int(value, 0) for offset, value in pairs})
