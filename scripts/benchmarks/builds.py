"""A build of trc that is measured: this one, or an older one that lacks some rows."""

import subprocess
from pathlib import Path

HERE = Path(__file__).resolve().parent


class Build:
    def __init__(self, folder: Path) -> None:
        self.folder = folder.resolve()
        self.trc = self.folder / "bin" / "trc"
        if not self.trc.is_file():
            raise SystemExit(f"there is no {self.trc}; name the folder that CMake built trc in")

    def refuses(self, *words: str) -> bool:
        """Whether a command or a format is unknown to it."""
        said = subprocess.run([self.trc, *words], capture_output=True, check=False).stderr
        return said.startswith(b"trc: unknown ")

    def has_command(self, name: str) -> bool:
        return not self.refuses(name, "--help")

    def has_format(self, name: str) -> bool:
        return not self.refuses("info", "--format", name, "/dev/null")

    def compile_reader(self, folder: Path) -> Path:
        """read_events.c, linked with this build's library."""
        program, library = folder / "read_events", self.folder / "lib"
        headers = HERE.parents[1] / "core" / "include"
        linking = [f"-L{library}", f"-Wl,-rpath,{library}", "-ltrc"]
        subprocess.check_call(
            ["cc", "-O2", f"-I{headers}", HERE / "read_events.c", "-o", program, *linking]
        )
        return program
