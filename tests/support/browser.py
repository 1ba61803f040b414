"""Chromium, driven over its DevTools pipe with the input events that a person would make."""

import base64
import json
import os
import select
import shutil
import subprocess

FLAGS = [
    *["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync"],
    *["--disable-background-networking", "--disable-component-update", "--disable-extensions"],
    *["--disable-smooth-scrolling", "--no-proxy-server", "--host-resolver-rules=MAP * ~NOTFOUND"],
    *(["--no-sandbox"] if os.geteuid() == 0 else []),
]
PATIENCE_S = 120
SHIFT, CONTROL = 8, 2
KEY_CODES = {
    **{"Tab": 9, "Enter": 13, "Escape": 27, "PageUp": 33, "PageDown": 34, "End": 35, "Home": 36},
    **{"ArrowLeft": 37, "ArrowUp": 38, "ArrowRight": 39, "ArrowDown": 40},
}
TWO_FRAMES = "new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))"


class Browser:
    """One tab. An exception in the page fails the call that was waiting."""

    def __init__(self, profile):
        program = shutil.which("chromium") or shutil.which("chromium-browser")
        # Chromium reads descriptor 3 and writes to 4.
        shell = ["sh", "-c", 'exec "$@" 3<&0 4>&1 </dev/null >/dev/null 2>&1', "sh"]
        self._process = subprocess.Popen(
            [*shell, program, *FLAGS, "--remote-debugging-pipe", f"--user-data-dir={profile}"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            bufsize=0,
        )
        self._heard, self._calls, self._session, self._has_loaded = b"", 0, {}, False
        tab = self.call("Target.createTarget", url="about:blank")
        self._session = self.call("Target.attachToTarget", **tab, flatten=True)
        self.call("Page.enable")
        self.call("Runtime.enable")
        self.call("Emulation.setFocusEmulationEnabled", enabled=True)

    def close(self):
        self._process.stdin.close()
        self._process.wait(PATIENCE_S)
        self._process.stdout.close()

    def _receive(self):
        while b"\0" not in self._heard:
            assert select.select([self._process.stdout], [], [], PATIENCE_S)[0], "no answer"
            piece = self._process.stdout.read(1 << 20)
            assert piece, "Chromium has ended"
            self._heard += piece
        text, _, self._heard = self._heard.partition(b"\0")
        message = json.loads(text)
        assert message.get("method") != "Runtime.exceptionThrown", message["params"]
        self._has_loaded |= message.get("method") == "Page.loadEventFired"
        return message

    def call(self, method, **params):
        self._calls += 1
        request = {"id": self._calls, "method": method, "params": params, **self._session}
        self._process.stdin.write(json.dumps(request).encode() + b"\0")
        while (answer := self._receive()).get("id") != self._calls:
            pass
        assert "error" not in answer, answer
        return answer["result"]

    def open(self, path, width=1280, height=657, scheme="light"):
        self.width, self.height = width, height
        self.call(
            "Emulation.setDeviceMetricsOverride",
            **{"width": width, "height": height, "deviceScaleFactor": 1, "mobile": False},
        )
        feature = {"name": "prefers-color-scheme", "value": scheme}
        self.call("Emulation.setEmulatedMedia", features=[feature])
        self._has_loaded = False
        self.call("Page.navigate", url=path.as_uri())
        while not self._has_loaded:
            self._receive()
        self.settle()
        return self

    def value(self, expression):
        answer = self.call(
            "Runtime.evaluate", expression=expression, returnByValue=True, awaitPromise=True
        )
        assert "exceptionDetails" not in answer, answer["result"].get("description")
        return answer["result"].get("value")

    def settle(self):
        self.value(TWO_FRAMES)

    def texts(self, selector):
        """Of the elements that are displayed."""
        return self.value(
            f"""[...document.querySelectorAll({json.dumps(selector)})]
                .filter((e) => e.checkVisibility()).map((e) => e.textContent)"""
        )

    def text(self, selector):
        return "".join(self.texts(selector))

    def middle_of(self, selector):
        """Scrolls to the element if need be."""
        self.value(f"{element(selector)}.scrollIntoView({{block: 'nearest', inline: 'nearest'}})")
        self.settle()
        box = self.box(selector)
        return {"x": (box["left"] + box["right"]) / 2, "y": (box["top"] + box["bottom"]) / 2}

    def box(self, selector):
        return self.value(f"{element(selector)}.getBoundingClientRect().toJSON()")

    def is_on_screen(self, selector):
        """Whether both ends of the element are in the window, and nothing covers them."""
        return self.value(
            f"""((e, box = e.getBoundingClientRect()) =>
                [[box.left + 2, box.top + 2], [box.right - 2, box.bottom - 2]]
                    .every((corner) => e.contains(document.elementFromPoint(...corner))))
                ({element(selector)})"""
        )

    def _mouse(self, kind, point, **more):
        self.call("Input.dispatchMouseEvent", type=kind, **point, **more)

    def hover(self, point):
        self._mouse("mouseMoved", point)
        self.settle()

    def drag(self, start, end, modifiers=0):
        held = {"button": "left", "modifiers": modifiers}
        self._mouse("mouseMoved", start)
        self._mouse("mousePressed", start, clickCount=1, **held)
        if end != start:
            self._mouse("mouseMoved", end, **held)
        self._mouse("mouseReleased", end, clickCount=1, **held)
        self.settle()

    def click(self, where):
        point = self.middle_of(where) if isinstance(where, str) else where
        self.drag(point, point)

    def turn_wheel(self, point, pixels):
        self._mouse("mouseMoved", point)
        self._mouse("mouseWheel", point, deltaX=0, deltaY=pixels)
        self.settle()
        self.settle()

    def tap(self, point):
        self.call("Input.dispatchTouchEvent", type="touchStart", touchPoints=[point])
        self.call("Input.dispatchTouchEvent", type="touchEnd", touchPoints=[])
        self.settle()

    def press(self, *keys, **more):
        for key in keys:
            code = {"key": key, "windowsVirtualKeyCode": KEY_CODES.get(key, 0)}
            text = "" if more else "\r" if key == "Enter" else key if len(key) == 1 else ""
            self.call("Input.dispatchKeyEvent", type="keyDown", text=text, **code, **more)
            self.call("Input.dispatchKeyEvent", type="keyUp", **code)
        self.settle()

    def tab_to(self, selector):
        for _ in range(100):
            if self.value(f"document.activeElement === {element(selector)}"):
                return self.settle()
            for kind in ("keyDown", "keyUp"):
                self.call("Input.dispatchKeyEvent", type=kind, key="Tab", windowsVirtualKeyCode=9)
        raise AssertionError(f"Tab does not reach {selector}")

    def copy(self):
        """Presses Ctrl-C, and gives what is then pasted."""
        self.press("c", modifiers=CONTROL, commands=["copy"])
        self.value("document.body.appendChild(document.createElement('textarea')).focus()")
        self.press("v", modifiers=CONTROL, commands=["paste"])
        return self.value("document.activeElement.value")

    def screenshot(self, path):
        path.write_bytes(base64.b64decode(self.call("Page.captureScreenshot")["data"]))


def element(selector):
    return f"document.querySelector({json.dumps(selector)})"
