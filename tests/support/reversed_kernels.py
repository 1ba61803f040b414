"""Scenarios for the kernels in which the lowest priority number wins.

A test gives ranks as for FreeRTOS, higher being more urgent, and they are written reversed.
"""

from support.scenario import FOREVER, Scenario

LEAST_URGENT = 15


class Zephyr(Scenario):
    platform, kernel = 0x9AA9, b"Zephyr"
    CODES = {  # noqa: RUF012
        "queue": {"give": (0xDE, 0xDF, 0xE0), "take": (0xE1, 0xE2, 0xE3)},
        "semaphore": {"give": (0x51, 0x54, 0x57), "take": (0x61, 0x64, 0x67)},
        "mutex": {"give": (0x52, 0x55, 0x58), "take": (0x62, 0x65, 0x68)},
    }

    def task(self, name, priority):
        self.priorities[name] = LEAST_URGENT - priority
        self.record(0x03, self.handle(name), text="idle" if name == "IDLE" else name)
        return self.record(0x10, self.handle(name), 1024, self.priorities[name])

    def create(self, kind, *names):
        for name in names:
            self.classes[name] = kind
            self.record(0x03, self.handle(name), text=name)
        return self

    def sleep(self, then="IDLE"):
        return self.record(0x2A, 1).switch(then)

    def call(self, verb, name, outcome, *words):
        code = self.CODES[self.classes[name]][verb][["ok", "failed", "blocked"].index(outcome)]
        return self.record(code, self.handle(name), *words)

    def give(self, name, outcome="ok"):
        return self.call("give", name, outcome, 0)

    def take(self, name, outcome="ok", timeout=FOREVER):
        count = [0] if self.classes[name] == "semaphore" else []
        words = [timeout, *count] if outcome == "blocked" else [*count, 0]
        return self.call("take", name, outcome, *words)

    def set_priority(self, name, priority):
        self.priorities[name] = LEAST_URGENT - priority
        return self.record(0x04, self.handle(name), self.priorities[name])

    def wait_on_condition(self, name):
        self.record(0x03, self.handle(name), text=name)
        return self.record(0x80, self.handle(name), FOREVER)


class ThreadX(Scenario):
    """Of the kernel's objects it has only mutexes."""

    platform, kernel = 0xEAAE, b"ThreadX"

    def task(self, name, priority):
        self.priorities[name] = LEAST_URGENT - priority
        self.record(3, self.handle(name), text=name)
        return self.record(100, self.handle(name), self.priorities[name])

    def create(self, kind, *names):
        assert kind == "mutex"
        for name in names:
            self.record(3, self.handle(name), text=name).record(50, self.handle(name), 0)
        return self

    def ready(self, name):
        return self.record(1001, self.handle(name))

    def switch(self, name):
        return self.record(4016, self.handle(name), self.priorities[name])

    def sleep(self, then="IDLE"):
        return self.record(2112, 1).switch(then)

    def tick(self):
        return self.record(120, 0)

    def give(self, name):
        return self.record(57, self.handle(name), 1)

    def take(self, name, outcome="ok", timeout=FOREVER):
        if outcome == "blocked":
            return self.record(52, self.handle(name), timeout).record(4016)
        return self.record(2052, self.handle(name), timeout)
