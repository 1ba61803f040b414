"""Every recorded capture decodes to what its firmware logged by other means."""

import gzip
import json
from collections import Counter

import pytest
from support.program import DATA

TRUTHS = sorted(DATA.rglob("*.truth.json.gz"))


class Capture:
    def __init__(self, trc, path):
        self.trc = trc
        self.truth = json.loads(gzip.decompress(path.read_bytes()))
        self.source = [path.parent / self.truth["file"], *self.truth.get("options", [])]
        # The answers have an event's arguments beside its other keys.
        self.events = [{**e["args"], **e} for e in trc.lines("events", *self.source)]

    def of_kind(self, *kinds):
        return [event for event in self.events if event["kind"] in kinds]


def only_keys_of(wanted, found):
    return {key: found.get(key) for key in wanted}


def check_info(capture):
    info = capture.trc.record("info", *capture.source)
    info["frequency"] = info["frequency"] or 0
    assert only_keys_of(capture.truth["info"], info) == capture.truth["info"]


def check_events(capture):
    wanted = [{k: v for k, v in e.items() if v is not None} for e in capture.truth["events"]]
    found = capture.of_kind(*capture.truth["kinds"])
    if capture.truth.get("match") == "suffix":
        found = found[len(found) - len(wanted) :]
    found = [only_keys_of(w, f) for w, f in zip(wanted, found, strict=True)]
    for events in (wanted, found):
        timed = [event for event in events if event.get("ticks") is not None]
        origin = timed[0]["ticks"] if timed else 0
        for event in timed:
            event["ticks"] -= origin
    assert found == wanted
    assert sum(e.get("count", 0) for e in capture.of_kind("lost")) == capture.truth.get("lost", 0)


def check_text(capture):
    for port, text in capture.truth["text"].items():
        assert capture.trc.run("text", *capture.source, "--port", port).stdout == text.encode()


def check_cpu_ticks(capture):
    stats = capture.trc.record("stats", *capture.source)
    found = Counter()
    for runner in stats["tasks"] + stats["isrs"]:
        found[runner["name"]] += runner["cpu_ticks"]
    wanted = {**capture.truth["cpu_ticks"], **capture.truth["isr_ticks"]}
    # The answers stop at their last event, and the trace may go on a little.
    final = capture.truth["events"][-1]
    still_running = final.get("context") or final["object"]
    assert found[still_running] >= wanted.pop(still_running, 0)
    assert {name: found[name] for name in wanted} == wanted


def check_findings(capture):
    found = capture.trc.lines("why", *capture.source)
    for wanted in capture.truth["findings"]:
        assert any(
            finding["kind"] == wanted["kind"]
            and set(finding["tasks"]) >= set(wanted["tasks"])
            and set(finding["objects"]) >= set(wanted["objects"])
            for finding in found
        ), found
    if not capture.truth["findings"]:
        assert [finding for finding in found if finding["severity"] == "problem"] == []


CHECKS = {
    "info": check_info,
    "events": check_events,
    "text": check_text,
    "cpu_ticks": check_cpu_ticks,
    "findings": check_findings,
}


def test_every_format_has_captures():
    assert {path.parent.name for path in TRUTHS} >= {"classic", "ringbuffer", "psf", "itm", "swo"}


@pytest.mark.parametrize("path", TRUTHS, ids=lambda p: f"{p.parent.name}/{p.name[:-14]}")
def test_capture_gives_its_known_answers(trc, path):
    capture = Capture(trc, path)
    checks = [check for key, check in CHECKS.items() if key in capture.truth]
    assert checks
    for check in checks:
        check(capture)
