"""A virtual ST-Link with an emulated Cortex-M3 behind it.

An unmodified OpenOCD reaches it on loopback with `st-link backend tcp PORT` (see board.cfg).
Run it as `python3 -m probe` from tests/; it prints its port once it listens. It needs Unicorn 2.

The board has 256 KiB of code memory at 0x00000000 (plain RAM, so GDB's `load` needs no flash
driver) and 256 KiB of RAM at 0x20000000.

Modelled: halting debug, reset, FPB breakpoints, SysTick, SVC, PendSV, software pended interrupts,
ITM stimulus ports with local timestamps, the DWT cycle counter, PC sampling and exception trace,
and a TPIU in UART mode. Further devices can be plugged in (see devices.py).

Not modelled: watchpoints and data trace, the TPIU formatter, baud rate, sync and overflow packets,
priority grouping, unprivileged threads, and fault handlers (any fault locks the core up). Time is
coarse: it advances by slices of instructions and keeps to the wall clock, so timestamps rise but
are neither true cycle counts nor the same from run to run.
"""
