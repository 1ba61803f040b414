"""What the library says of its own commands: their names, help and options."""

from __future__ import annotations

import ctypes

from trc import library
from trc.session import Session

FILES_FIT = ":files"


class _Listener:
    def __init__(self) -> None:
        self.heard = b""

    def write(self, channel: int, text: int, length: int) -> None:
        if channel == library.RESULTS:
            self.heard += ctypes.string_at(text, length)

    def read_memory(self, *_: object) -> int:
        """Having this makes the library offer the commands that need a target."""
        return library.IO_FAILED


def ask(*questions: list[str]) -> list[str]:
    """What each of these commands prints."""
    listener = _Listener()
    session = Session(listener)
    answers = []
    try:
        for words in questions:
            session.run(words)
            answers.append(listener.heard.decode(errors="replace"))
            listener.heard = b""
    finally:
        session.close()
    return answers


def commands() -> dict[str, str]:
    """The help of each command, led by its summary as GDB expects."""
    (listing,) = ask(["complete", "--commands"])
    summaries = dict(line.split("\t") for line in listing.splitlines())
    pages = ask(*(["help", name] for name in summaries))
    return {
        name: f"{summary.rstrip('.')}.\n" + _without(summary, page)
        for (name, summary), page in zip(summaries.items(), pages)
    }


def candidates(words: list[str]) -> list[str]:
    """What the last of the words may be completed to."""
    return ask(["complete", *words])[0].splitlines()


def takes_option(command: str, option: str) -> bool:
    return option in candidates([command, option])


def _without(summary: str, page: str) -> str:
    paragraphs = page.strip().split("\n\n")
    return "\n\n".join(p for p in paragraphs if p.rstrip(".") != summary.rstrip("."))
