"""`trc check`: exit 0 only when the trace shows that all is well."""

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
