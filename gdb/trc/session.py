"""Calls into the library, with a Python object for the host."""

from __future__ import annotations

import ctypes
import os
import sys

from trc import library

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Callable, Sequence


class Error(Exception):
    """A failure, with one line that says why."""


class Session:
    """A `struct trc_session`.

    `host` has a method for each callback that it provides. A method takes the parameters between
    `user` and `status`, and returns the status, or None for success. An exception in it cancels the
    call into the library, and is raised when that call returns.
    """

    def __init__(self, host: object, on_main_thread: bool = True) -> None:
        try:
            self._library = library.load()
        except OSError as error:
            cause = error if os.path.exists(library.PATH) else f"{library.PATH} is missing"
            raise Error(f"cannot load the library: {cause}; install trc again") from None
        self._on_main_thread = on_main_thread
        self._escaped: list[BaseException] = []
        self._host = library.Host(size=ctypes.sizeof(library.Host))
        for name, callback_type in library.CALLBACKS.items():
            if hasattr(host, name):
                setattr(self._host, name, callback_type(self._callback(getattr(host, name))))
        self._handle = self._library.trc_session_new(self._host)
        if not self._handle:
            raise Error("out of memory")

    def close(self) -> None:
        self._library.trc_session_free(self._handle)
        self._handle = None

    def run(self, words: Sequence[str]) -> int:
        """Runs a command, and returns its exit status: 0, or 1 for a finding."""
        status = int(self.call("trc_run", self._handle, *_command_line(words)))
        if status == library.EXIT_ERROR:
            raise self.error()
        return status

    def open_live(self, words: Sequence[str]) -> int:
        """Starts a command for the trc_live_* functions."""
        live = self.call("trc_live_open", self._handle, *_command_line(words))
        if not live:
            raise self.error()
        return int(live)

    def error(self) -> Error:
        """Why the last call failed."""
        text = self._library.trc_session_error(self._handle).decode(errors="replace")
        return Error(text or "cancelled")

    def call(self, function: str, *arguments: object) -> Any:
        """Calls a function of the library, and raises what its callbacks raised."""
        # Ctrl-C can strike a callback before its `try` begins. ctypes then tells only this hook.
        unraisable: list[sys.UnraisableHookArgs] = []
        hook = sys.unraisablehook
        try:
            if self._on_main_thread:
                sys.unraisablehook = unraisable.append
            result = getattr(self._library, function)(*arguments)
        finally:
            if self._on_main_thread:
                sys.unraisablehook = hook
            escaped, self._escaped = self._escaped, []
        for report in unraisable:
            if isinstance(report.exc_value, KeyboardInterrupt):
                raise report.exc_value
            hook(report)
        if escaped:
            raise escaped[0]
        return result

    def _callback(self, method: Callable[..., int | None]) -> Callable[..., None]:
        def callback(_user: int, *arguments: Any) -> None:
            try:
                arguments[-1][0] = method(*arguments[:-1]) or library.DONE
            except BaseException as exception:
                self._escaped.append(exception)

        return callback


def _command_line(words: Sequence[str]) -> tuple[int, ctypes.Array[ctypes.c_char_p]]:
    encoded = [word.encode(errors="surrogateescape") for word in words]
    if any(b"\0" in word for word in encoded):
        raise Error("an argument holds a NUL character")
    return len(encoded), (ctypes.c_char_p * len(encoded))(*encoded)
