"""Calling back on GDB's thread whenever a file grows, also while the target runs."""

from __future__ import annotations

import atexit
import contextlib
import ctypes
import os
import signal
import threading
import time
from typing import Callable, Iterator

import gdb

from trc.plugin import target

_POLL_SECONDS = 0.01
SILENCE_SECONDS = 0.05

_posts_pending: list[Callable[[], None]] = []


class Follower:
    """`work` returns whether it has more to do. It is also called as each silence begins."""

    def __init__(self, path: str, work: Callable[[], bool]) -> None:
        self._path, self._work = path, work
        self._stopped = False
        self._has_more = False
        self._idle = threading.Event()
        self._idle.set()
        with signals_held():
            threading.Thread(target=self._watch, name="trc", daemon=True).start()

    def resume(self) -> None:
        """Goes on even if Ctrl-C struck the last call before it could say that it had ended."""
        self._idle.set()

    def stop(self) -> None:
        self._stopped = True
        self._idle.set()

    def _watch(self) -> None:
        size, silent_at = 0, None
        while self._idle.wait():
            time.sleep(_POLL_SECONDS)
            if self._stopped:
                return
            before, size = size, size_of(self._path)
            if size != before or self._has_more:
                silent_at = time.monotonic() + SILENCE_SECONDS
            elif silent_at and time.monotonic() >= silent_at:
                silent_at = None
            else:
                continue
            self._idle.clear()
            post(self._run_posted)

    def _run_posted(self) -> None:
        try:
            with signals_held():
                self._has_more = not self._stopped and self._work()
        except KeyboardInterrupt:
            # Python had the signal, which was meant for the target.
            self._has_more = True
            if target.is_running():
                gdb.execute("interrupt")
        finally:
            self._idle.set()


def post(work: Callable[[], None]) -> None:
    """Has GDB's thread do the work, from any other."""

    def run() -> None:
        _posts_pending.remove(run)
        work()

    _posts_pending.append(run)
    gdb.post_event(run)


def size_of(path: str) -> int:
    try:
        return os.stat(path).st_size
    except OSError:
        return 0


@contextlib.contextmanager
def signals_held() -> Iterator[None]:
    """Ctrl-C waits until the end of the block. A thread that starts in it never gets a signal."""
    if not hasattr(signal, "pthread_sigmask"):
        yield
        return
    before = signal.pthread_sigmask(signal.SIG_BLOCK, ())
    try:
        signal.pthread_sigmask(signal.SIG_BLOCK, (signal.SIGINT, signal.SIGCHLD, signal.SIGWINCH))
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _leave_before_the_crash(exit_code: int) -> None:
    """GDB 13 and older free a pending event after Python has ended, and crash.

    Nothing can take an event back. By now GDB has detached and saved its history.
    """
    if _posts_pending and os.name == "posix":
        ctypes.CDLL(None).fflush(None)
        os._exit(exit_code)


def _on_exiting(event: gdb.GdbExitingEvent) -> None:
    atexit.register(_leave_before_the_crash, event.exit_code)


if hasattr(gdb.events, "gdb_exiting") and not hasattr(gdb, "Thread"):
    gdb.events.gdb_exiting.connect(_on_exiting)
