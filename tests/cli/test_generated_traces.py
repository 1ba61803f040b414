"""FXT and Perfetto traces that are too large to keep, or that unpack to be."""

import json
import subprocess
import sys
import zlib

import pytest
from support.program import ROOT


@pytest.mark.parametrize("form", ["fxt", "perfetto"])
def test_benchmark_inputs_hold_what_they_should_and_sort_on_disk(trc, tmp_path, form):
    trace = tmp_path / "trace"
    generator = ROOT / "scripts" / "benchmarks" / "interchange_inputs.py"
    kinds = json.loads(subprocess.check_output([sys.executable, "-B", generator, form, trace, "8"]))
    assert trc.record("stats", trace, "--strict")["kinds"] == kinds

    times = [
        int(line.split(b",")[0])
        for line in trc.run("events", trace, "--csv").stdout.split(b"\n")[1:-1]
    ]
    assert len(times) == sum(kinds.values())
    assert times == sorted(times)


def test_a_small_file_may_not_unpack_without_bound(trc):
    def field(tag, body):
        return (
            tag + bytes(len(body) >> shift & 127 | 128 for shift in (0, 7, 14, 21)) + b"\0" + body
        )

    packet = field(b"\x0a", field(b"\x92\x03", zlib.compress(bytes(20 << 20))))
    assert "100 times their size" in trc.error("info", "-", input=packet * 50)
