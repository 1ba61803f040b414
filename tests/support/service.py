"""Programs that run in the background during a test."""

import os
import re
import shutil
import socket
import subprocess
import time

PATIENCE = int(
    os.environ.get("TRC_TEST_PATIENCE", "60")
)  # seconds; only a failing test waits that long
# So that a test run that is killed leaves nothing behind.
DIE_WITH_PARENT = ["setpriv", "--pdeathsig", "TERM"] if shutil.which("setpriv") else []


def wait_until(condition, describe=lambda: "a condition"):
    """Returns the first true value of `condition()`."""
    deadline = time.monotonic() + PATIENCE
    while not (value := condition()):
        assert time.monotonic() < deadline, f"gave up waiting for {describe()}"
        time.sleep(0.02)
    return value


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


class Service:
    """A process whose output goes to a log. Leaving the `with` block ends it."""

    def __init__(self, command, log_file, **options):
        self._log_file = log_file
        with log_file.open("ab") as log:
            options = {"stdin": subprocess.DEVNULL, "stdout": log, "stderr": log, **options}
            command = [*DIE_WITH_PARENT, *map(str, command)]
            self.process = subprocess.Popen(command, start_new_session=True, **options)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.stop()

    @property
    def log(self):
        return self._log_file.read_text(errors="replace")

    def wait_for(self, pattern):
        """Waits until the log matches, and returns the match."""

        def search():
            ended = self.process.poll() is not None
            match = re.search(pattern, self.log)
            assert match or not ended, f"it ended without {pattern!r}:\n{self.log}"
            return match

        return wait_until(search, lambda: f"{pattern!r} in:\n{self.log}")

    def stop(self):
        self.process.terminate()
        try:
            self.process.wait(PATIENCE)
        finally:
            self.process.kill()
            self.process.wait()
