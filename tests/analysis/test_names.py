"""Every option that takes a name matches it in the same way."""

import pytest
from support.program import DATA

DUMP = DATA / "classic/inversion_mutex.bin"
BOTH = {"BusManager", "IDLE"}


def spellings(option):
    return [
        [option, "BusManager", option, "IDLE"],
        [option, "busmanager,idle"],
        [option, "bus*, I?LE"],
    ]


@pytest.mark.parametrize("command", ["events", "timeline"])
@pytest.mark.parametrize("words", spellings("--context"))
def test_contexts(trc, command, words):
    assert {line["context"] for line in trc.lines(command, DUMP, *words)} == BOTH


@pytest.mark.parametrize("words", spellings("--task"))
def test_tasks_of_why(trc, words):
    findings = trc.lines("why", DUMP, *words)
    assert {f["tasks"][0] for f in findings if f["kind"] == "task_state"} == BOTH


@pytest.mark.parametrize("name", ["busmanager", "Bus*"])
def test_a_limit_names_the_task_that_it_measured(trc, name):
    text = trc.text("check", DUMP, "--max-latency", f"{name}=10us", status=1)
    assert "the longest latency of BusManager was 24.7 us" in text


def test_a_limit_on_several_tasks_adds_their_shares(trc):
    text = trc.text("check", DUMP, "--max-cpu", "*=99%", status=1)
    assert "* together took 100" in text
