"""`trc check`: exit 0 only when the trace shows that all is well."""

import random
from xml.etree import ElementTree

import pytest
from support.program import DATA
from support.scenario import Scenario, periodic


def control_loop():
    """Latency 10 us, run time 200 us, period 1 ms, and a fifth of the processor."""
    return periodic(Scenario(Control=1, Unused=1).switch("IDLE"), 10).tick()


def test_a_problem_fails_and_a_note_does_not(trc):
    assert "FAIL  deadlock since" in trc.text("check", DATA / "classic/deadlock.bin", status=1)
    assert "checks passed" in trc.text("check", DATA / "classic/inversion_mutex.bin")


@pytest.mark.parametrize(
    ("option", "holds", "broken"),
    [
        ("--max-latency", "Control=10us", "Control=9.9us"),
        ("--max-latency", "Control=10ticks", "Control=9ticks"),
        ("--max-run-time", "Control=0.2ms", "Control=199us"),
        ("--max-period", "Control=1ms", "Control=999us"),
        ("--max-cpu", "Control=20%", "Control=19.99%"),
        ("--max-cpu", "20", "19.9%"),
    ],
)
def test_a_limit_holds_up_to_its_value(trc, tmp_path, option, holds, broken):
    path = control_loop().save(tmp_path)
    trc.run("check", path, option, holds)
    verdicts = trc.lines("check", path, option, broken, option, holds, status=1)
    assert [v["check"] for v in verdicts if not v["passed"]] == [f"{option} {broken}"]


def test_a_task_that_is_still_waiting_to_run_breaks_its_latency_limit(trc, tmp_path):
    path = control_loop().ready("Control").after(500).tick().save(tmp_path)
    assert "at least 500 us" in trc.text("check", path, "--max-latency", "Control=50us", status=1)


def test_lost_events_fail_only_on_request(trc):
    path = DATA / "psf/psf-dropped.psf"
    trc.run("check", path)
    trc.run("check", DATA / "psf/psf-v14.psf", "--no-lost")
    assert "243 events lost" in trc.text("check", path, "--no-lost", status=1)


@pytest.mark.parametrize(
    ("option", "value", "says"),
    [
        ("--max-latency", "Contro=1s", "no task or interrupt called Contro;"),
        ("--max-latency", "Control,Contro=1s", "no task or interrupt called Contro;"),
        ("--max-latency", "Control,unused=1s", "Unused is never made ready"),
        ("--max-cpu", "Nobody=50%", "no task or interrupt called Nobody"),
        ("--max-latency", "Unused=1s", "never made ready"),
        ("--max-latency", "200us", "a name and a time"),
        ("--max-latency", "Control=-1ms", "a name and a time"),
        ("--max-cpu", "101%", "up to 100%"),
        ("--max-cpu", "=5", "up to 100%"),
        ("--max-cpu", "half", "up to 100%"),
    ],
)
def test_a_limit_that_cannot_be_checked_is_an_error(trc, tmp_path, option, value, says):
    assert says in trc.error("check", control_loop().save(tmp_path), option, value)


def test_a_time_limit_needs_the_clock_rate(trc, tmp_path):
    path = periodic(Scenario(frequency=0, Control=1).switch("IDLE"), 3).save(tmp_path)
    assert "--frequency" in trc.error("check", path, "--max-latency", "Control=1s")


def test_a_trace_with_no_events_is_an_error_and_leaves_no_report(trc, tmp_path):
    assert "no events" in trc.error(
        "check", DATA / "classic/no_events.bin", "--junit", tmp_path / "r.xml"
    )
    assert not list(tmp_path.iterdir())


def test_junit_has_a_case_for_each_check_and_keeps_names_as_text(trc, tmp_path):
    name = '<a b="&">\x01'
    path = control_loop().task(name, 2).wake(name).malloc(0, 8).save(tmp_path)
    report = tmp_path / "report.xml"
    trc.run("check", path, "--junit", report, "--max-cpu", "90", status=1)
    suite = ElementTree.parse(report).find("testsuite")
    cases = {case.get("name"): case.find("failure") for case in suite}
    assert (suite.get("tests"), suite.get("failures")) == (str(len(cases)), "1")
    assert (cases["starvation"], cases["--max-cpu 90"]) == (None, None)
    assert '<a b="&">\\x01 asked for 8 bytes' in cases["malloc_failed"].get("message")
    assert "--force" in trc.error("check", path, "--junit", report)
    trc.run("check", path, "--junit", report, "--force", status=1)


def burst():
    return Scenario(Ui=1, Crypto=2).switch("IDLE").ready("Ui").wake("Crypto").after(200_000).tick()


@pytest.mark.parametrize(
    ("options", "status"),
    [
        ([], 2),
        (["--allow", "suspect"], 0),
        (["--allow", "starvation"], 0),
        (["--allow", "deadlock,starvation:ui"], 0),
        (["--allow", "starvation:Radio"], 2),
        (["--allow", "deadlock"], 2),
        (["--max-cpu", "50%"], 1),
        (["--max-cpu", "50%", "--max-latency", "Nobody=1s"], 1),
    ],
)
def test_a_suspect_cannot_be_told_unless_it_is_allowed_or_a_limit_breaks(
    trc, tmp_path, options, status
):
    trc.run("check", burst().save(tmp_path), *options, status=status)


def test_allowing_suspects_allows_no_problem(trc):
    trc.run("check", DATA / "classic/deadlock.bin", "--allow", "suspect", status=1)
    text = trc.text("check", DATA / "classic/deadlock.bin", "--allow", "deadlock:SpiLock")
    assert "allow deadlock since" in text


@pytest.mark.parametrize("allowance", ["deadlok", "deadlock:", ":Radio"])
def test_a_slip_in_allow_is_an_error(trc, allowance):
    assert "--allow takes" in trc.error(
        "check", DATA / "classic/deadlock.bin", "--allow", allowance
    )


def test_what_cannot_be_told_is_an_error_in_junit(trc, tmp_path):
    report = tmp_path / "report.xml"
    verdicts = trc.lines("check", burst().save(tmp_path), "--junit", report, status=2)
    assert [(v["check"], v["result"]) for v in verdicts if not v["passed"]] == [
        ("starvation", "cannot_tell")
    ]
    suite = ElementTree.parse(report).find("testsuite")
    assert (suite.get("failures"), suite.get("errors")) == ("0", "1")


def test_only_the_checks_that_were_made_count(trc, tmp_path):
    verdicts = trc.lines("check", control_loop().save(tmp_path))
    assert [v["check"] for v in verdicts] == ["recorder_error", "busy_loop", "starvation"]


def noise(length):
    return random.Random(1).randbytes(length)


def long_stream():
    return periodic(Scenario(Control=1).switch("IDLE"), 100).take_bytes()


UNFIT = {
    "a dump cut short": lambda: (DATA / "classic/deadlock.bin").read_bytes()[:4096],
    "noise": lambda: noise(20_000),
    "a picture": lambda: b"\x89PNG\r\n\x1a\n" + noise(3000),
    "text": lambda: b"This is no trace.\n" * 200,
    "a stream with no header": lambda: long_stream()[400:],
    "a stream that is mostly noise": lambda: (
        long_stream()[:600] + noise(9000) + long_stream()[-96:]
    ),
    "a stream whose end is noise": lambda: long_stream() + noise(1000),
}


@pytest.mark.parametrize("what", UNFIT)
def test_an_input_that_hides_the_answer_does_not_pass(trc, tmp_path, what):
    path = tmp_path / "input"
    path.write_bytes(UNFIT[what]())
    assert "passed" not in trc.text("check", path, "--allow", "suspect", status=2)


def test_a_capture_that_stops_inside_a_record_passes(trc):
    trc.run("check", "-", input=long_stream()[:-3])


@pytest.mark.parametrize(("cut", "status"), [("1.bin", 0), ("2.bin", 2)])
def test_the_newest_dump_of_a_folder_must_be_readable(trc, tmp_path, cut, status):
    dump = (DATA / "classic/inversion_mutex.bin").read_bytes()
    for name in ["1.bin", "2.bin"]:
        (tmp_path / name).write_bytes(dump[:4096] if name == cut else dump)
    trc.run("check", tmp_path, status=status)


def test_a_format_beyond_the_rules_passes_only_its_limits(trc, tmp_path):
    export = tmp_path / "trace.pftrace"
    trc.run("export", control_loop().save(tmp_path), "-o", export)
    assert "no rule applies" in trc.error("check", export)
    assert [v["check"] for v in trc.lines("check", export, "--no-lost")] == ["--no-lost"]


def test_no_lost_fails_on_a_ring_that_has_wrapped(trc):
    path = DATA / "classic/deadlock_overwritten.bin"
    assert "was overwritten" in trc.text("check", path, "--no-lost", status=1)


@pytest.mark.parametrize(
    ("option", "ending"),
    [
        ("--max-run-time", lambda s: s.wake("Control")),
        ("--max-run-time", lambda s: s.skip(10).switch("Control")),
        ("--max-period", lambda s: s),
        ("--max-period", lambda s: s.skip(10).switch("IDLE")),
    ],
)
def test_an_activation_that_never_ends_or_never_comes_counts(trc, tmp_path, option, ending):
    path = ending(control_loop()).after(10_000_000).tick().save(tmp_path)
    text = trc.text("check", path, option, "Control=2ms", status=1)
    assert f"FAIL  {option} Control=2ms" in text
    assert "at least 10.0 s" in text


def test_a_handler_that_never_returns_breaks_its_limit(trc, tmp_path):
    s = control_loop().isr("Rx").after(5).switch("IDLE").isr("Rx").after(9000).tick()
    assert "at least 9.00 ms" in trc.text(
        "check", s.save(tmp_path), "--max-run-time", "Rx=1ms", status=1
    )
