"""Traces as Python objects, for scripts and tests."""

from __future__ import annotations

import contextlib
import ctypes
import json
import os
import queue
import threading
import warnings
from typing import Any, Generator, Iterator, NamedTuple, Union

from trc import library
from trc.session import Error, Session

__all__ = ["Error", "Event", "Events", "TraceWarning", "open", "query"]

Source = Union[str, "os.PathLike[str]"]

# How many buffers of output the decoder may be ahead of the reader.
_READ_AHEAD = 4


class TraceWarning(UserWarning):
    """Something is wrong with a trace, which is read all the same."""


class Event(NamedTuple):
    """One event, with the fields of `trc events --json`. One that does not apply is None."""

    kind: str
    source: str | None
    ticks: int | None
    ns: int | None
    core: int | None
    context: str | None
    object: str | None
    message: str | None
    args: dict[str, Any]
    # For a context or an object that the trace never named: its handle, such as "0x20001a40".
    context_handle: str | None
    object_handle: str | None


class Events(Iterator[Event]):
    """The events of a trace, oldest first, decoded as they are asked for."""

    def __init__(self, records: Generator[dict[str, Any], None, None]) -> None:
        self._records = records

    def __next__(self) -> Event:
        record = next(self._records)
        record["args"] = record.get("args") or {}
        return Event._make(map(record.get, Event._fields))

    def close(self) -> None:
        """Stops decoding and closes the source, as leaving a `with` block does."""
        self._records.close()

    def __enter__(self) -> Events:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def open(*sources: Source, **options: object) -> Events:
    """Reads any SOURCE of the `trc` program: a file, a folder of dumps, "tcp:HOST:PORT"...

    Options are those of `trc events`: `kind="log"`, `last=10`, `trace_id=2`, `strict=True`.
    Iterating raises `Error` if the source cannot be read, and warns of damage with `TraceWarning`.
    """
    return Events(_records("events", sources, options))


def query(command: str, *sources: Source, **options: object) -> list[dict[str, Any]]:
    """The objects that a command such as "info", "stats" or "why" prints with --json."""
    return list(_records(command, sources, options))


def _option_words(options: dict[str, object]) -> Iterator[str]:
    for name, given in options.items():
        flag = "--" + name.replace("_", "-")
        for value in given if isinstance(given, (list, tuple, set)) else [given]:
            if value is True:
                yield flag
            elif value is not False and value is not None:
                yield f"{flag}={value}"


def _records(
    command: str, sources: tuple[Source, ...], options: dict[str, object]
) -> Generator[dict[str, Any], None, None]:
    words = [command, "--json", *_option_words(options), "--", *(os.fspath(s) for s in sources)]
    unfinished = [b"", b""]
    with contextlib.closing(_Worker(words)) as worker:
        for channel, data in worker:
            *lines, unfinished[channel] = (unfinished[channel] + data).split(b"\n")
            if channel == library.RESULTS:
                yield from json.loads(b"[" + b",".join(lines) + b"]")
            else:
                for line in lines:
                    warnings.warn(line.decode(errors="replace"), TraceWarning, stacklevel=3)


class _Worker:
    """A command on a thread of its own, since the library pushes output and an iterator pulls."""

    def __init__(self, words: list[str]) -> None:
        self._output: queue.Queue[tuple[int, bytes] | None] = queue.Queue(_READ_AHEAD)
        self._closed = False
        self._failure: Exception | None = None
        self._thread = threading.Thread(target=self._run, args=(words,), name="trc", daemon=True)
        self._thread.start()

    def __iter__(self) -> Iterator[tuple[int, bytes]]:
        yield from iter(self._output.get, None)
        if self._failure:
            raise self._failure

    def close(self) -> None:
        self._closed = True
        with contextlib.suppress(queue.Empty):
            while True:
                self._output.get_nowait()
        # As Python exits, it freezes the thread where it is.
        if threading.main_thread().is_alive():
            self._thread.join()

    def write(self, channel: int, text: int, length: int) -> int:
        if not self._closed:
            self._output.put((channel, ctypes.string_at(text, length)))
        return self.poll()

    def poll(self) -> int:
        return library.CANCELLED if self._closed else library.DONE

    def _run(self, words: list[str]) -> None:
        try:
            with contextlib.closing(Session(self, on_main_thread=False)) as session:
                session.run(words)
        except Exception as failure:
            self._failure = failure
        self._output.put(None)
