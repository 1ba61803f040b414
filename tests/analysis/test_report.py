"""The HTML report, driven in Chromium by a script that is added to a copy of the page."""

import html
import json
import os
import re
import shutil
import subprocess

import pytest
from support.program import DATA
from support.scenario import Scenario, periodic

FLAGS = [
    *["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync"],
    *["--disable-background-networking", "--disable-component-update", "--window-size=1280,900"],
    *(["--no-sandbox"] if hasattr(os, "geteuid") and os.geteuid() == 0 else []),
]

TOOLS = """
const texts = (selector) => [...document.querySelectorAll(selector)].map((e) => e.textContent);
const cells = (selector) => texts(`${selector} > *`);
function search(words) {
  byId("search").value = words;
  byId("search").dispatchEvent(new Event("input"));
  return byId("matches").textContent;
}
function rectanglesInAFrame() {
  let count = 0;
  timeline.pen.fillRect = () => count++;
  timeline.draw();
  delete timeline.pen.fillRect;
  return count;
}
"""


def export(trc, source, folder):
    report = folder / "report.html"
    trc.run("export", source, "-o", report)
    return report


def drive(report, script):
    """Runs the body of a function in the page, and gives back what it returns."""
    page = report.with_name("driven.html")
    page.write_text(
        f"""{report.read_text()}<script>{TOOLS}
        let outcome;
        try {{ outcome = (() => {{ {script} }})(); }} catch (error) {{ outcome = error.stack; }}
        document.body.textContent = "OUTCOME" + JSON.stringify(outcome);</script>"""
    )
    browser = shutil.which("chromium") or shutil.which("chromium-browser")
    command = [browser, *FLAGS, f"--user-data-dir={report.parent / 'profile'}", "--dump-dom"]
    done = subprocess.run([*command, page.as_uri()], capture_output=True, timeout=300, check=True)
    outcome = json.loads(
        html.unescape(
            re.search(r"OUTCOME(.*)", done.stdout.decode())[1].removesuffix("</body></html>")
        )
    )
    assert isinstance(outcome, dict), outcome
    return outcome


def test_a_finding_jumps_to_its_place_and_the_rest_can_be_explored(trc, tmp_path):
    report = export(trc, DATA / "classic/inversion_semaphore.bin", tmp_path)
    assert not re.search(r"https?:|\b(src|href)=|@import|url\(", report.read_text())
    seen = drive(
        report,
        """
        const seen = { findings: texts(".finding .title"), tables: texts("#tables h2") };
        seen.rows = timeline.lanes.map((lane) => names[lane.name]);
        seen.whole = byId("window").textContent;
        seen.matches = search("busmanager BLOCKED");
        search("nothing like this");
        document.querySelector(".finding .title").click();
        seen.framed = byId("window").textContent;
        seen.chosen = cells(".event.chosen");

        timeline.draw();
        const box = byId("canvas").getBoundingClientRect();
        const [x, y] = [Math.round(box.width / 2), timeline.lanes[1].top + 11];
        seen.pixel = [...timeline.pen.getImageData(x, y, 1, 1).data];
        const pointer = { clientX: box.left + x, clientY: box.top + y, bubbles: true };
        byId("canvas").dispatchEvent(new PointerEvent("pointermove", pointer));
        seen.tooltip = byId("tooltip").textContent;
        const before = timeline.end - timeline.start;
        byId("canvas").dispatchEvent(new WheelEvent("wheel", { ...pointer, deltaY: -300 }));
        seen.zoom = Math.round((100 * (timeline.end - timeline.start)) / before);
        byId("zoom-all").click();
        seen.again = byId("window").textContent;
        return seen;
        """,
    )
    assert seen["findings"] == ["priority inversion at -88.998 ms"]
    assert {"Processor time", "Ready to running", "Time blocked"} <= set(seen["tables"])
    assert seen["rows"] == ["BusManager", "Comms", "Weather", "IDLE", "(startup)"]
    assert seen["matches"] == "5 of 279 events"
    assert seen["framed"] == "-94.165 ms to -69.149 ms"
    assert seen["chosen"] == ["-88.998 ms", "BusManager", "semaphore_take", "InfoBus", "blocked "]
    assert seen["pixel"] == pytest.approx([0x2F, 0x6F, 0xDE, 0xFF], abs=2)
    assert seen["tooltip"].startswith("Comms: running\n14.1 ms")
    assert seen["zoom"] == 37
    assert seen["again"] == seen["whole"]


def test_a_large_trace_costs_by_the_pixel_and_says_what_is_left_out(trc, tmp_path):
    name = "</script><img src=x><!--"
    s = periodic(Scenario(Control=1, **{name: 2}).switch("IDLE"), 65_000)
    source = s.wake(name).malloc(0, 8).save(tmp_path).rename(tmp_path / "<b>&.psf")
    total = trc.record("stats", source)["events"]
    seen = drive(
        export(trc, source, tmp_path),
        """
        return {
          notice: byId("left-out").hidden ? "" : byId("left-out").textContent,
          matches: search("task_delay"),
          rows: document.querySelectorAll("#events .event").length,
          rectangles: rectanglesInAFrame(),
          finding: texts(".finding summary")[0],
          title: texts("h1")[0],
          injected: document.querySelectorAll("img, b").length,
        };
        """,
    )
    assert f"newest 250,000 of {total:,} events" in seen["notice"]
    assert seen["matches"] == "62,499 of 250,000 events"
    assert 10 < seen["rows"] < 30
    assert 3 < seen["rectangles"] < 3000
    assert f"{name} asked for 8 bytes" in seen["finding"]
    assert seen["title"].endswith("<b>&.psf")
    assert seen["injected"] == 0
