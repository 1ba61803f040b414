"""A real terminal to run the program in: a tmux server of the test's own."""

import os
import subprocess
import time

PATIENCE_SECONDS = 60


class Tmux:
    def __init__(self, folder, columns=100, rows=24, locale="C.UTF-8"):
        self.socket = folder / "tmux.socket"
        self.environment = {**os.environ, "LC_ALL": locale, "PS1": "$ "}
        self.environment.pop("NO_COLOR", None)
        self.tmux("new-session", "-d", "-x", columns, "-y", rows, "-c", folder, "sh")

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.tmux("kill-server")

    def tmux(self, *words):
        command = ["tmux", "-u", "-f", os.devnull, "-S", self.socket, *words]
        return subprocess.check_output(list(map(str, command)), env=self.environment, text=True)

    def type(self, line):
        self.tmux("send-keys", "-l", line)
        self.press("Enter")

    def press(self, key):
        self.tmux("send-keys", key)

    def resize(self, columns, rows):
        self.tmux("resize-window", "-x", columns, "-y", rows)

    def screen(self, colours=False):
        return self.tmux("capture-pane", "-p", *(["-e"] if colours else []))

    def is_restored(self):
        """Whether the usual screen and the cursor are showing."""
        return self.tmux("display-message", "-p", "#{alternate_on}#{cursor_flag}").strip() == "01"

    def wait_for(self, wanted):
        """Returns the screen once it has this text, or once this function accepts it."""
        deadline = time.monotonic() + PATIENCE_SECONDS
        while True:
            screen = self.screen()
            if wanted(screen) if callable(wanted) else wanted in screen:
                return screen
            assert time.monotonic() < deadline, screen
            time.sleep(0.05)
