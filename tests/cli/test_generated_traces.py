"""The benchmark's FXT and Perfetto inputs, which are large enough to be sorted on disk."""

import json
import subprocess
import sys

import pytest
from support.program import ROOT


@pytest.mark.parametrize("form", ["fxt", "perfetto"])
def test_they_hold_what_their_generator_says_and_come_out_in_order(trc, tmp_path, form):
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
