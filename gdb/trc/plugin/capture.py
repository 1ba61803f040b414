"""A stream that OpenOCD writes to a file, decoded and shown as the file grows."""

from __future__ import annotations

import time

from trc import library
from trc.plugin import follower, stops, target
from trc.plugin.host import GdbHost
from trc.session import Session

# At most this much is decoded before GDB gets to look at the target and the keyboard again.
_PIECE = 32 * 1024
_LONGEST_WAIT_SECONDS = 1.0


class Capture:
    def __init__(self, path: str, command: list[str]) -> None:
        self._path = path
        self._offset = 0
        self._follower: follower.Follower | None = None
        self._warnings = stops.Warnings("the stream is no longer shown")
        self._host = GdbHost()
        self._host.paged = False
        self._session = Session(self._host)
        try:
            self._live: int | None = self._session.open_live(command)
        except BaseException:
            self._session.close()
            raise

    def start(self) -> None:
        self._follower = follower.Follower(self._path, self._advance)

    def catch_up(self, wait: bool) -> None:
        """Shows all that has come. With `wait`, also what is still on its way from the probe."""
        give_up_at = time.monotonic() + _LONGEST_WAIT_SECONDS
        while self._live:
            while self._has_more():
                self._advance()
            if not wait or time.monotonic() > give_up_at:
                break
            time.sleep(follower.SILENCE_SECONDS)
            wait = self._has_more()
        self._advance()
        if self._follower:
            self._follower.resume()

    def file_so_far(self) -> str:
        self.catch_up(wait=not target.is_running())
        return self._path

    def close(self, quietly: bool = False) -> None:
        """Ends the command, which may print its conclusions now."""
        if self._follower:
            self._follower.stop()
        live, self._live = self._live, None
        if live:
            self._host.muted = quietly
            try:
                self._session.call("trc_live_close", live)
            finally:
                self._session.close()

    def _has_more(self) -> bool:
        return bool(self._live) and self._offset < follower.size_of(self._path)

    def _advance(self) -> bool:
        """Decodes the next piece, or shows what waited for one. Returns whether more is there."""
        # Ctrl-C inside the library would cancel the command for good.
        with follower.signals_held(), self._warnings.instead_of_failure():
            try:
                if self._live and self._feed() != library.DONE:
                    raise self._session.error()
            except Exception:
                self.close(quietly=True)
                raise
        return self._has_more()

    def _feed(self) -> int:
        if not self._has_more():
            return int(self._session.call("trc_live_flush", self._live))
        with open(self._path, "rb") as stream:
            stream.seek(self._offset)
            piece = stream.read(_PIECE)
        self._offset += len(piece)
        return int(self._session.call("trc_live_feed", self._live, piece, len(piece)))
