"""The benchmark's input files, each with the counts that decoding it must give."""

import gzip
import json
import random
import shutil
import struct
import subprocess
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path

import interchange_inputs
import itm_stream
import ptm_stream

DATA = Path(__file__).resolve().parents[2] / "tests" / "data"
PTM_OPTIONS = ["--format", "ptm", "--etmcr", hex(ptm_stream.ETMCR)]
LARGEST_RECORDER = 64 << 20
ITM_TALLIES = ("ticks", "port0_bytes")
ITM_PACKETS_WITHOUT_EVENTS = ("sync", "local_timestamp")


@dataclass
class Input:
    path: Path
    origin: str
    kinds: dict[str, int]
    options: list[str] = field(default_factory=list)
    packets: int = 0
    text_bytes: int = 0


class InputMaker:
    """Repeats real captures where `captures` has them, and generates its own otherwise."""

    def __init__(self, trc: Path, captures: Path, folder: Path, size: int) -> None:
        self.trc, self.captures, self.folder, self.size = trc, captures, folder, size

    def get(self, name: str) -> Input:
        """The input that an earlier run left in the folder, or else a new one."""
        description = self.folder / f"{name}.json"
        if description.exists():
            kept = json.loads(description.read_text())
            if (path := self.folder / kept.pop("path")).exists():
                return Input(path, **kept)
        self.folder.mkdir(parents=True, exist_ok=True)
        description.unlink(missing_ok=True)
        source = self.make(name)
        place = str(source.path.relative_to(self.folder))
        description.write_text(json.dumps({**vars(source), "path": place}))
        return source

    def make(self, name: str) -> Input:
        makers = {
            "itm": self.itm,
            "psf": self.psf,
            "systemview": self.systemview,
            "ctf": self.ctf,
            "tracex": self.tracex,
            "ptm": self.ptm,
            "fxt": self.fxt,
            "perfetto": self.perfetto,
            "classic": self.dump,
        }
        return makers[name](self.folder / name)

    def repeated(self, path: Path, capture: Path, kinds: dict[str, int]) -> Input:
        content = capture.read_bytes()
        repeats = -(-self.size // len(content))
        with path.open("wb") as file:
            for _ in range(repeats):
                file.write(content)
        return Input(path, capture.name, {kind: count * repeats for kind, count in kinds.items()})

    def kinds_of_one_copy(self, capture: Path, kinds: list[str]) -> dict[str, int]:
        """Counted from the sorted listing, which takes another path through trc than `stats`."""
        listing = subprocess.check_output([self.trc, "events", capture, "--json"])
        counts = Counter(json.loads(line)["kind"] for line in listing.splitlines())
        return {kind: counts[kind] for kind in kinds}

    def itm(self, path: Path) -> Input:
        with path.open("wb") as file:
            totals = itm_stream.write_stream(file, self.size, 1)
        packets = {kind: count for kind, count in totals.items() if kind not in ITM_TALLIES}
        kinds = {kind: n for kind, n in packets.items() if kind not in ITM_PACKETS_WITHOUT_EVENTS}
        return Input(path, "generated", kinds, [], sum(packets.values()), totals["port0_bytes"])

    def psf(self, path: Path) -> Input:
        capture = self.captures / "recorded/psf/bench-v14.psf"
        if capture.exists():
            truth = json.loads(capture.with_suffix(".truth.json").read_text())
            return self.repeated(path, capture, truth["counts"])
        truth = json.loads(gzip.decompress((DATA / "psf/psf-v14.truth.json.gz").read_bytes()))
        kinds = Counter(event["kind"] for event in truth["events"])
        return self.repeated(path, DATA / "psf/psf-v14.psf", kinds)

    def systemview(self, path: Path) -> Input:
        """The older FreeRTOS port, whose packets are the shortest and nearly all events."""
        capture = DATA / "systemview/starvation_v10.bin"
        truth = json.loads(gzip.decompress(capture.with_suffix(".truth.json.gz").read_bytes()))
        return self.repeated(path, capture, Counter(event["kind"] for event in truth["events"]))

    def ctf(self, path: Path) -> Input:
        """The records of a RAM dump, in a folder with their metadata, as babeltrace2 needs them."""
        capture, records_size = DATA / "ctf/ram_healthy", 6002
        truth = json.loads(gzip.decompress(capture.with_suffix(".truth.json.gz").read_bytes()))
        path.mkdir(exist_ok=True)
        shutil.copy(capture / "metadata", path)
        stream = path / "channel0_0"
        stream.write_bytes((capture / "channel0_0").read_bytes()[:records_size])
        source = self.repeated(stream, stream, Counter(event["kind"] for event in truth["events"]))
        return Input(stream, capture.name, source.kinds)

    def tracex(self, path: Path) -> Input:
        """A buffer as large as trc takes, filled by repeating the records of a real one."""
        capture, current_at = DATA / "tracex/healthy.trx", 32
        recorded = capture.read_bytes()
        base, start, _, current = struct.unpack_from("<8xI12x3I", recorded)
        head, records = bytearray(recorded[: start - base]), recorded[start - base : current - base]
        repeats = (min(self.size, LARGEST_RECORDER) - len(head)) // len(records)
        struct.pack_into("<2I", head, current_at - 4, start + repeats * len(records), start)
        path.write_bytes(head + records * repeats)
        kinds = self.kinds_of_one_copy(capture, ["queue_send", "mutex_give", "task_ready"])
        return Input(path, capture.name, {kind: count * repeats for kind, count in kinds.items()})

    def ptm(self, path: Path) -> Input:
        folder = self.captures / "public/coresight/a15_return_stack"
        if not folder.exists():
            return Input(path, "generated", ptm_stream.write_stream(path, self.size), PTM_OPTIONS)
        (kinds,) = json.loads(folder.with_suffix(".truth.json").read_text())["packets"].values()
        repeated = self.repeated(path, folder / "PTM_0_2.bin", kinds)
        return Input(path, folder.name, repeated.kinds, PTM_OPTIONS)

    def fxt(self, path: Path) -> Input:
        capture = self.captures / "public/fxt/magic_trace.fxt"
        if not capture.exists():
            return Input(path, "generated", interchange_inputs.write_fxt(path, self.size))
        kinds = self.kinds_of_one_copy(capture, ["slice_begin", "slice_end", "slice"])
        return self.repeated(path, capture, kinds)

    def perfetto(self, path: Path) -> Input:
        capture = self.captures / "public/perfetto/chrome_page_loads.pftrace"
        if not capture.exists():
            return Input(path, "generated", interchange_inputs.write_perfetto(path, self.size))
        kinds = self.kinds_of_one_copy(capture, ["slice_begin", "slice_end", "instant"])
        return self.repeated(path, capture, kinds)

    def dump(self, path: Path) -> Input:
        """64 MiB of RAM, half blank and half random, with a recorder at its very end."""
        recorder = DATA / "classic/basic.bin"
        dice = random.Random(1)
        with path.open("wb") as file:
            for _ in range(512):
                file.write(bytes(1 << 16) + dice.randbytes(1 << 16))
            file.write(recorder.read_bytes())
        return Input(path, "64 MiB of RAM", self.kinds_of_one_copy(recorder, ["task_switch"]))
