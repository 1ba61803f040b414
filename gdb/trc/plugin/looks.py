"""Letting the target run for a moment, between two looks of `trc why --looks`."""

from __future__ import annotations

import contextlib
import threading
import time

import gdb

from trc.plugin import follower, stops, target
from trc.session import Error

_ASK_AGAIN_SECONDS = 0.5
_QUIET = {"suppress-cli-notifications": "on"}


class _Run:
    def __init__(self, seconds: float) -> None:
        self.began = self.stopped = time.monotonic()
        self.ran_in_full = False
        self.until_halted = contextlib.ExitStack()
        self.is_over = threading.Event()
        with follower.signals_held():
            threading.Thread(target=self._wait, args=[seconds], name="trc", daemon=True).start()

    def _wait(self, seconds: float) -> None:
        """A breakpoint whose commands go on may take the place of the halt, so it asks again."""
        while not self.is_over.wait(seconds):
            follower.post(self._halt)
            seconds = _ASK_AGAIN_SECONDS

    def _halt(self) -> None:
        if not self.is_over.is_set() and target.is_running():
            stops.is_own_halt = True
            with contextlib.suppress(RuntimeError):  # GDB has this setting since version 12
                self.until_halted.enter_context(target.with_settings(_QUIET))
            gdb.execute("interrupt")

    def on_stop(self, event: gdb.StopEvent) -> None:
        self.stopped = time.monotonic()
        self.ran_in_full = stops.is_own_halt and stops.is_interrupt(event)


def run_for(milliseconds: int) -> tuple[int, bool]:
    """How long the target ran, and whether it was not stopped early."""
    target.require_halted()
    run = _Run(milliseconds / 1000)
    try:
        gdb.events.stop.connect(run.on_stop)
        with run.until_halted:
            gdb.execute("continue")
    except gdb.error as error:
        raise Error(f"cannot let the target run: {error}") from None
    finally:
        run.is_over.set()
        stops.is_own_halt = False
        gdb.events.stop.disconnect(run.on_stop)
    return round((run.stopped - run.began) * 1000), run.ran_in_full
