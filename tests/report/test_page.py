"""The page as a file: its size, its safety, and another browser."""

import json
import re
import subprocess

from support.program import DATA
from support.scenario import Scenario, periodic

# No look-up of any host, and a way for the page to print.
FIREFOX_SETTINGS = {
    "network.dns.disabled": True,
    "network.proxy.type": 0,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "browser.dom.window.dump.enabled": True,
}

FIREFOX_PROBE = """<script>
document.querySelector(".finding .title").click();
const { timeline } = explorer;
timeline.draw();
const box = timeline.canvas.getBoundingClientRect();
const { x, y } = timeline.pointOf(lanes[1], timeline.middle + (timeline.end - timeline.start) / 21);
dump(`SEEN ${JSON.stringify({
  lanes: lanes.slice(0, 3).map((lane) => lane.label),
  pixel: [...timeline.canvas.getContext("2d").getImageData(x - box.left, y - box.top, 1, 1).data],
  chosen: document.querySelector("[aria-selected=true]").textContent,
  tables: document.querySelectorAll("#tables table").length,
})}\\n`);
</script>"""


def test_the_page_loads_and_draws_in_firefox(export, tmp_path):
    report = export(DATA / "classic/inversion_semaphore.bin")
    assert not re.search(r"https?:|\b(src|href)=|@import|url\(", report.read_text())
    report.write_text(report.read_text() + FIREFOX_PROBE)
    (tmp_path / "user.js").write_text(
        "".join(f"user_pref({json.dumps(pair)[1:-1]});\n" for pair in FIREFOX_SETTINGS.items())
    )
    command = ["firefox-esr", "--headless", "--offline", "--no-remote", "--profile", tmp_path]
    done = subprocess.run(
        [*command, "--screenshot", tmp_path / "page.png", report.as_uri()],
        env={"HOME": str(tmp_path), "PATH": "/usr/bin:/bin"},
        capture_output=True,
        text=True,
        timeout=300,
        check=True,
    )
    assert json.loads(re.search(r"SEEN (.*)", done.stdout)[1]) == {
        "lanes": ["BusManager", "Comms", "Weather"],
        "pixel": [0x2F, 0x6F, 0xDE, 0xFF],
        "chosen": "-88.998 msBusManagersemaphore_takeInfoBusblocked",
        "tables": 7,
    }


def test_a_large_trace_costs_by_the_pixel_and_says_what_is_left_out(browser, export, trc, tmp_path):
    name = "</script><img src=x><!--"
    s = periodic(Scenario(Control=1, **{name: 2}).switch("IDLE"), 65_000)
    source = s.wake(name).malloc(0, 8).save(tmp_path).rename(tmp_path / "<b>&.psf")
    total = trc.record("stats", source)["events"]
    page = browser.open(export(source))
    assert f"newest 250,000 of {total:,} events" in page.text("#left-out")
    assert page.search("task_delay") == "62,499 of 250,000 events"
    assert 10 < len(page.texts("#events .event")) < 30
    rectangles = """((painter, count = 0) => {
        painter.fill = () => count++;
        painter.draw();
        return count;
    })(new Painter(explorer.timeline))"""
    assert 3 < page.value(rectangles) < 3000
    assert f"{name} asked for 8 bytes" in page.text(".finding summary")
    assert page.text("h1") == "<b>&.psf"
    assert page.value("document.querySelectorAll('img, b').length") == 0
