"""The Python package outside GDB, and the examples."""

import importlib
import os
import subprocess
import sys
import threading

import pytest
from support.program import BUILD, DATA, ROOT

CAPTURE = DATA / "classic" / "deadlock.bin"
STREAM = DATA / "psf" / "psf-v14.psf"


@pytest.fixture
def api(trc, monkeypatch):
    monkeypatch.syspath_prepend(trc.path("python"))
    return importlib.import_module("trc")


def run_python(trc, *words):
    environment = {**os.environ, "PYTHONPATH": str(trc.path("python"))}
    command = [sys.executable, "-B", *map(str, words)]
    done = subprocess.run(command, env=environment, capture_output=True, text=True, timeout=60)
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout


@pytest.mark.parametrize("source", [CAPTURE, STREAM, DATA / "series" / "ringbuffer"])
def test_events_are_those_of_the_program(api, trc, source):
    expected = [
        api.Event(**{**dict.fromkeys(api.Event._fields), **line, "args": line.get("args") or {}})
        for line in trc.lines("events", source)
    ]
    assert expected and list(api.open(source)) == expected


def test_options_are_keywords(api):
    events = list(api.open(CAPTURE, kind=["mutex_take", "mutex_give"], last=3, strict=True))
    assert [event.kind[:6] for event in events] == ["mutex_"] * 3


def test_queries(api):
    (info,) = api.query("info", CAPTURE)
    assert info["format"] == "classic"


def test_a_failure_is_an_exception_that_says_why(api):
    with pytest.raises(api.Error, match="no-such-file"):
        list(api.open("no-such-file"))
    with pytest.raises(api.Error, match="--colour-of-money"):
        list(api.open(CAPTURE, colour_of_money=1))


def test_damage_is_a_warning(api, tmp_path):
    (tmp_path / "cut.bin").write_bytes(CAPTURE.read_bytes()[:-1000])
    with pytest.warns(api.TraceWarning, match="cut short"):
        assert "damage" in [event.kind for event in api.open(tmp_path / "cut.bin")]


def test_an_endless_source_can_be_left_early(api):
    threads = threading.active_count()
    with api.open(STREAM, follow=True) as events:
        assert next(events).source == "recorder"
    for _ in api.open(STREAM, follow=True):
        break
    assert threading.active_count() == threads


def test_python_may_exit_in_the_middle_of_a_trace(trc):
    code = (
        "import sys, trc; events = trc.open(sys.argv[1], follow=True); print(next(events).source)"
    )
    assert run_python(trc, "-c", code, STREAM) == "recorder\n"


def test_a_slow_reader_holds_the_decoder_back(trc, tmp_path):
    (tmp_path / "long.psf").write_bytes(STREAM.read_bytes() * (16 * 2**20 // STREAM.stat().st_size))
    code = """
import sys, time, trc
events = trc.open(sys.argv[1])
next(events)
time.sleep(0.5)
print(open("/proc/self/status").read().partition("VmHWM:")[2].split()[0])
"""
    assert int(run_python(trc, "-c", code, tmp_path / "long.psf")) < 32 * 1024


def test_the_python_example(trc):
    blocked = [
        e for e in trc.lines("events", CAPTURE) if e.get("args", {}).get("result") == "blocked"
    ]
    lines = run_python(trc, ROOT / "examples" / "count_blocking.py", CAPTURE).splitlines()
    assert sum(int(line.split()[0]) for line in lines) == len(blocked) > 0


def test_the_c_example(trc, tmp_path):
    program, library = tmp_path / "list_logs", BUILD / "lib"
    flags = ["-std=c11", "-Wall", "-Wextra", "-Werror", f"-I{ROOT}/core/include"]
    linking = [f"-L{library}", f"-Wl,-rpath,{library}", "-ltrc", "-o", program]
    subprocess.run(["cc", *flags, ROOT / "examples" / "list_logs.c", *linking], check=True)
    logs = trc.lines("events", STREAM, "--kind", "log")
    expected = [f"{log['ns']} ns {log.get('context') or '?'}: {log['message']}" for log in logs]
    assert logs and subprocess.check_output([program, STREAM], text=True).splitlines() == expected
