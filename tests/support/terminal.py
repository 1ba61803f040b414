"""A program on a terminal of its own, typed at as a person would."""

import fcntl
import os
import re
import select
import struct
import subprocess
import termios
import time

from support.service import DIE_WITH_PARENT, PATIENCE

PROMPT = r"\(gdb\) "


class Terminal:
    def __init__(self, command, rows=24, columns=120, **options):
        self._master, slave = os.openpty()
        fcntl.ioctl(slave, termios.TIOCSWINSZ, struct.pack("HHHH", rows, columns, 0, 0))
        unset = ("NO_COLOR", "LINES", "COLUMNS")
        environment = {name: value for name, value in os.environ.items() if name not in unset}
        self.process = subprocess.Popen(
            [*DIE_WITH_PARENT, *command],
            **{"stdin": slave, "stdout": slave, "stderr": slave},
            env={**environment, "TERM": "xterm", "INPUTRC": os.devnull},
            start_new_session=True,
            preexec_fn=lambda: fcntl.ioctl(0, termios.TIOCSCTTY, 0),
            **options,
        )
        os.close(slave)
        self._unread = ""

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.wait()
        os.close(self._master)

    def type(self, keys):
        os.write(self._master, keys.encode())

    def expect(self, pattern):
        """What is printed up to the end of the next match."""
        deadline = time.monotonic() + PATIENCE
        searched = 0
        while not (match := re.compile(pattern).search(self._unread, searched)):
            searched = max(0, len(self._unread) - 1000)
            left = deadline - time.monotonic()
            ready = left > 0 and select.select([self._master], [], [], left)[0]
            assert ready, f"gave up waiting for {pattern!r} in:\n{self._unread[-3000:]}"
            self._unread += os.read(self._master, 65536).decode(errors="replace").replace("\r", "")
        text, self._unread = self._unread[: match.end()], self._unread[match.end() :]
        assert "Traceback" not in text and "Exception" not in text, text
        return re.sub(r"\x1b\[\?2004[hl]", "", text)

    def command(self, line):
        """Types a GDB command, and returns what it prints."""
        self.type(line + "\n")
        return self.expect(PROMPT).partition("\n")[2]

    def quit(self):
        """Leaves GDB, and returns its exit status."""
        self.command("set confirm off")
        self.type("quit\n")
        return self.process.wait(PATIENCE)
