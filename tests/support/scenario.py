"""Writing a FreeRTOS trace by hand, as a PSF stream whose clock counts microseconds."""

import struct

FOREVER = 0xFFFFFFFF
OUTCOMES = {"ok": 0, "failed": 3, "blocked": 6, "ok in isr": 9, "failed in isr": 12}
CLASSES = {"queue": 0, "semaphore": 1, "mutex": 2}


class Scenario:
    """Each method adds a record or a few, and returns the scenario, so that calls chain."""

    platform, kernel = 0x1AA1, b"FreeRTOS"

    def __init__(self, frequency=1_000_000, cores=1, **priorities):
        self.now = 0
        self.core = 0
        self.counters = [0] * cores
        self.handles = {}
        self.classes = {}
        self.priorities = {}
        self.data = bytearray(struct.pack("<IHHIII", 0x50534600, 14, self.platform, 0, cores, 0))
        self.data += struct.pack("<HBB8s", 0, 0, 1, self.kernel)
        self.data += struct.pack("<7I3I", 1, 0, frequency, 0, 1000, 0, 0, 0, 28, 3)
        self.record(0x01, 0)
        for name, priority in {"IDLE": 0, **priorities}.items():
            self.task(name, priority)

    def record(self, code, *words, text=None):
        body = struct.pack(f"<{len(words)}I", *words)
        if text is not None:
            body += text.encode() + bytes(4 - len(text.encode()) % 4)
        self.counters[self.core] += 1
        counter = self.counters[self.core] & 0xFFFF
        if len(self.counters) > 1:
            counter = self.core << 12 | counter & 0xFFF
        self.data += struct.pack("<HHI", len(body) // 4 << 12 | code, counter, self.now % 2**32)
        self.data += body
        return self

    def handle(self, name):
        return self.handles.setdefault(name, 0x20000000 + 0x100 * (len(self.handles) + 1))

    def after(self, microseconds):
        self.now += microseconds
        return self

    def on_core(self, core):
        self.core = core
        return self

    def lose(self, count):
        self.counters[self.core] += count
        return self

    def skip(self, microseconds):
        """Time passes out of sight, as between two dumps."""
        return self.lose(1).after(microseconds)

    def task(self, name, priority):
        self.priorities[name] = priority
        return self.name(name).record(0x10, self.handle(name), priority)

    def delete(self, name):
        return self.record(0x20, self.handle(name), self.priorities[name])

    def create(self, kind, *names):
        for name in names:
            self.create_nameless(kind, name).name(name)
        return self

    def create_nameless(self, kind, name):
        self.classes[name] = CLASSES[kind]
        return self.record(0x11 + CLASSES[kind], self.handle(name), 4)

    def name(self, name):
        return self.record(0x03, self.handle(name), text=name)

    def ready(self, name):
        return self.record(0x30, self.handle(name))

    def switch(self, name):
        return self.record(0x37, self.handle(name), self.priorities[name])

    def wake(self, name):
        return self.ready(name).switch(name)

    def sleep(self, then="IDLE"):
        return self.record(0x7A, 1).switch(then)

    def tick(self):
        return self.record(0x31, 0)

    def isr(self, name):
        if name not in self.handles:
            self.record(0x07, self.handle(name), 1, text=name)
        return self.record(0x33, self.handle(name))

    def back_in(self, name):
        return self.record(0x34, self.handle(name))

    def give(self, name, outcome="ok", waiting=0):
        code = 0x50 + self.classes[name] + OUTCOMES[outcome]
        counts = [] if self.classes[name] == CLASSES["mutex"] else [waiting]
        return self.record(code, self.handle(name), *counts)

    def take(self, name, outcome="ok", timeout=FOREVER, waiting=0):
        code = 0x60 + self.classes[name] + OUTCOMES[outcome]
        counts = [] if self.classes[name] == CLASSES["mutex"] else [waiting]
        return self.record(code, self.handle(name), timeout, *counts)

    def block(self, name, then="IDLE", timeout=FOREVER):
        return self.take(name, "blocked", timeout).switch(then)

    def inherit(self, name, priority):
        self.priorities[name] = priority
        return self.ready(name).record(0x05, self.handle(name), priority)

    def malloc(self, address, size):
        return self.record(0x38 if address else 0xE9, address, size)

    def free(self, address, size):
        return self.record(0x39, address, size)

    def unused_stack(self, name, words):
        return self.record(0xEB, self.handle(name), words)

    def take_bytes(self):
        """What has been written since the last call, for feeding a live stream."""
        data, self.data = bytes(self.data), bytearray()
        return data

    def save(self, folder):
        path = folder / "scenario.psf"
        path.write_bytes(self.data)
        return path


def periodic(scenario, rounds, period=1000, latency=10, work=200):
    """`Control` wakes once a period, and the idle task has the rest."""
    for _ in range(rounds):
        scenario.ready("Control").after(latency).switch("Control").after(work).sleep()
        scenario.after(period - latency - work)
    return scenario
