"""Running the built `trc` program."""

import json
import os
import subprocess
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
DATA = ROOT / "tests" / "data"
BUILD = Path(os.environ.get("TRC_BUILD", ROOT / "build")).resolve()


class Trc:
    def __init__(self, program=BUILD / "bin" / "trc"):
        self.program = program

    def run(self, *words, status=0, **options):
        """Runs a command, checks its exit status, and returns the process, with bytes."""
        command = [self.program, *map(str, words)]
        done = subprocess.run(command, capture_output=True, timeout=120, check=False, **options)
        assert done.returncode == status, done.stderr.decode(errors="replace")
        return done

    def text(self, *words, **options):
        return self.run(*words, **options).stdout.decode()

    def error(self, *words, **options):
        """What a command that must fail says."""
        return self.run(*words, status=2, **options).stderr.decode()

    def lines(self, *words, **options):
        """The objects that a command prints with --json."""
        output = self.run(*words, "--json", **options).stdout
        return [json.loads(line.decode()) for line in output.splitlines()]

    def record(self, *words, **options):
        (record,) = self.lines(*words, **options)
        return record

    def path(self, what):
        return Path(self.text("path", what).rstrip("\n"))
