"""The figures of `trc stats`, on traces whose answers are known by construction."""

import csv
import random
import struct
from collections import Counter

import pytest
from support.program import DATA
from support.scenario import Scenario, periodic


@pytest.fixture
def stats(trc, tmp_path):
    return lambda scenario, *options: trc.record("stats", scenario.save(tmp_path), *options)


def by_name(record):
    return {actor["name"]: actor for actor in record["tasks"] + record["isrs"]}


def cpu(record):
    return {name: actor["cpu_ticks"] for name, actor in by_name(record).items()}


def test_an_interrupt_is_charged_to_itself_alone(stats):
    s = Scenario(A=1).after(999).switch("A").after(100).isr("Outer").after(20).isr("Inner")
    record = stats(s.after(3).back_in("Outer").after(7).switch("A").after(70).tick())
    assert cpu(record) == {"A": 170, "Outer": 27, "Inner": 3, "IDLE": 0}
    assert by_name(record)["A"]["cpu_percent"] == 85
    assert by_name(record)["Outer"]["run_time"]["max"] == 27


def test_each_core_has_its_own_time(stats):
    s = Scenario(cores=2, A=1, B=1).switch("A").on_core(1).switch("B").after(30).switch("IDLE")
    record = stats(s.after(70).tick())
    assert cpu(record) == {"A": 100, "B": 30, "IDLE": 70}
    assert by_name(record)["A"]["cpu_percent"] == 50


def test_latency_run_time_and_period_and_when_the_worst_was(stats):
    s = periodic(Scenario(Control=1).switch("IDLE"), 5)
    periodic(periodic(s, 1, period=1500, latency=90, work=700), 4)
    control = by_name(stats(s))["Control"]
    worst = {"count": 10, "max_at": 5000}
    assert control["latency"] == {**worst, "min": 10, "median": 10, "p99": 90, "max": 90}
    assert control["run_time"] == {**worst, "min": 200, "median": 200, "p99": 700, "max": 700}
    assert (control["period"]["median"], control["period"]["max"]) == (1000, 1500)


def test_run_time_leaves_out_preemption_which_is_no_new_activation(stats):
    s = Scenario(Low=1, High=2).switch("IDLE").wake("Low").after(10).wake("High").after(500)
    low = by_name(stats(s.sleep("Low").after(5).sleep()))["Low"]
    assert (low["run_time"]["max"], low["latency"]["count"], low["runs"]) == (15, 1, 2)


def test_a_wait_for_a_lock_is_part_of_an_activation(stats):
    s = Scenario(Low=1, High=2).create("mutex", "M").switch("IDLE")
    for _ in range(3):
        s.wake("Low").take("M").wake("High").after(10).block("M", then="Low").after(300).give("M")
        s.wake("High").take("M").after(20).give("M").sleep("Low").sleep().after(670)
    high = by_name(stats(s))["High"]
    assert (high["period"]["min"], high["run_time"]["min"], high["latency"]["count"]) == (
        1000,
        30,
        6,
    )


def test_waiting_for_the_scheduler_to_start_is_no_latency(stats):
    assert by_name(stats(Scenario(A=1).ready("A").after(500).switch("A")))["A"]["latency"] is None


def test_percentiles_of_many_values_are_within_the_stated_error(stats):
    latencies = random.Random(7).choices(range(1, 100_000), k=5000)
    s = Scenario(Control=1).switch("IDLE")
    for latency in latencies:
        periodic(s, 1, period=200_000, latency=latency)
    got, latencies = by_name(stats(s))["Control"]["latency"], sorted(latencies)
    assert (got["min"], got["max"]) == (latencies[0], latencies[-1])
    assert got["median"] == pytest.approx(latencies[2499], rel=0.016)
    assert got["p99"] == pytest.approx(latencies[4949], rel=0.016)


def test_nothing_is_measured_across_a_gap(stats):
    s = periodic(Scenario(Control=1).switch("IDLE"), 2).ready("Control").lose(9).after(50_000)
    record = stats(periodic(s.switch("Control").sleep(), 2))
    control = by_name(record)["Control"]
    assert (record["lost"], record["gaps"]) == (9, 1)
    assert (control["latency"]["max"], control["period"]["max"]) == (10, 1000)
    assert sum(cpu(record).values()) == 2000 + 1210


def test_time_blocked_is_by_object_and_task_and_includes_an_open_wait(stats):
    s = Scenario(A=1).create("queue", "Q").switch("A").block("Q").after(40).wake("A")
    s.block("Q").after(20).wake("A").take("Q", "failed").block("Q").after(25).tick()
    assert stats(s)["waits"] == [
        {"object": "Q", "task": "A", "count": 2, "timeouts": 1, "total": 85, "max": 60, "max_at": 0}
    ]


def test_peaks_of_queues_and_the_heap(stats):
    s = Scenario(A=1).create("queue", "Q").switch("A").give("Q", waiting=1).malloc(8, 100)
    s.after(5).give("Q", waiting=2).malloc(200, 50).after(5).take("Q", waiting=1).free(8, 0)
    record = stats(s.malloc(8, 60).malloc(0, 999))
    assert record["queues"] == [{"name": "Q", "peak": 2, "peak_at": 5}]
    keys = ("allocations", "frees", "failures", "peak_growth", "peak_at")
    assert [record["heap"][key] for key in keys] == [3, 1, 1, 150, 5]


def test_the_table_anchors_a_queue_depth_that_was_only_counted(trc):
    def peaks(name):
        return {q["name"]: q["peak"] for q in trc.record("stats", DATA / name)["queues"]}

    whole, wrapped = peaks("classic/healthy.bin"), peaks("classic/healthy_wrapped.bin")
    assert wrapped
    assert wrapped.items() <= whole.items()


def test_tasks_are_told_apart_by_name_when_an_address_is_used_again(stats):
    s = Scenario().switch("IDLE")
    for name, work in [("A", 1), ("B", 20), ("A", 300)]:
        s.handles[name] = 0x30000000
        s.task(name, 1).wake(name).after(work).delete(name).switch("IDLE")
    record = stats(s)
    assert cpu(record) == {"A": 301, "B": 20, "IDLE": 0}
    assert len(record["tasks"]) == 3


def test_a_queue_that_is_made_and_named_again_and_again_is_one_row(stats):
    s = Scenario(A=1).switch("A")
    for depth in [1, 3, 2]:
        s.create("queue", "Jobs").give("Jobs", waiting=depth).record(0x21, s.handle("Jobs"), 0)
    assert stats(s)["queues"] == [{"name": "Jobs", "peak": 3, "peak_at": 0}]


def test_a_window_narrows_the_figures(stats):
    record = stats(periodic(Scenario(Control=1).switch("IDLE"), 10), "--since=2ms", "--until=4.5ms")
    assert cpu(record)["Control"] == 600


def test_text_has_every_table(trc):
    text = trc.text("stats", DATA / "psf/psf-v14.psf")
    headings = [table.split("  ")[0].split("\n")[0] for table in text.split("\n\n")[1:]]
    assert headings == [
        *["task or interrupt", "ready to running", "run time", "period"],
        *["blocked on", "queue", "heap", "kind"],
    ]


def exception(action, number, ticks):
    """An exception packet (1 enter, 2 exit, 3 return), and a timestamp of 7 to 127 ticks."""
    return struct.pack("<BHBB", 0x0E, action << 12 | number, 0xC0, ticks)


def sample(pc):
    return struct.pack("<BI", 0x17, pc)


def test_swo_gives_the_time_in_each_exception(trc):
    steps = [(3, 0, 10), (1, 15, 100), (1, 17, 20), (2, 17, 30), (3, 15, 8), (2, 15, 12), (3, 0, 7)]
    stream = b"".join(exception(*step) for step in steps)
    record = trc.record("stats", "-", "--format", "itm", input=stream)
    assert {isr["name"]: isr["cpu_ticks"] for isr in record["isrs"]} == {"SysTick": 40, "IRQ 1": 30}


def test_pc_samples_give_a_profile_and_folded_lines(trc):
    stream = sample(0x8000100) * 3 + b"\x15\x00" + exception(1, 15, 9) + sample(0x8000402) * 2
    words = ("stats", "-", "--format", "itm")
    profile = trc.record(*words, input=stream)["profile"]
    assert [tuple(line.values()) for line in profile] == [
        ("0x08000100", 3),
        ("0x08000402", 2),
        ("(sleep)", 1),
    ]
    assert (
        trc.text(*words, "--folded", input=stream)
        == "0x08000100 3\nSysTick;0x08000402 2\n(sleep) 1\n"
    )


def test_folded_without_samples_is_an_error(trc):
    assert "needs PC samples" in trc.error("stats", DATA / "psf/psf-v14.psf", "--folded")


def fxt(*records):
    """Events of one thread, each a type, a time, a name of up to 8 bytes and perhaps an end."""
    words = [0x0016547846040010, 0x21, 10**9]
    for kind, time, name, *end in records:
        header = 4 | (5 + len(end)) << 4 | kind << 16 | (0x8000 | len(name)) << 48
        words += [header, time, 1, 2, int.from_bytes(name.encode(), "little"), *end]
    return struct.pack(f"<{len(words)}Q", *words)


BEGIN, END, WHOLE = 2, 3, 4
UNSORTED = fxt(
    (WHOLE, 120, "inner", 150),
    (WHOLE, 160, "inner", 170),
    (BEGIN, 100, "outer"),
    (END, 200, "outer"),
    (BEGIN, 300, "open"),
)


def test_slices_are_counted_unsorted_and_timed_only_on_request(trc):
    plain = trc.record("stats", "-", input=UNSORTED)
    assert (plain["sorted"], plain["first_ticks"], plain["last_ticks"]) == (False, 100, 300)
    assert plain["kinds"] == {"slice": 2, "slice_begin": 2, "slice_end": 1}
    assert "slices" not in plain
    keys = ("name", "count", "unfinished", "total", "self", "max")
    slices = trc.record("stats", "-", "--slices", input=UNSORTED)["slices"]
    assert [tuple(row[key] for key in keys) for row in slices] == [
        ("outer", 1, 0, 100, 60, 100),
        ("inner", 2, 0, 40, 40, 30),
        ("open", 0, 1, 0, 0, None),
    ]


@pytest.mark.parametrize(
    "name", ["psf/psf-dropped.psf", "ringbuffer/rb-two-cores.bin", "swo/swo-v14.swo"]
)
def test_counts_agree_with_the_listing(trc, name):
    kinds = Counter(event["kind"] for event in trc.lines("events", DATA / name))
    record = trc.record("stats", DATA / name)
    assert (record["kinds"], record["events"]) == (kinds, kinds.total())


def test_csv_has_a_row_with_the_figures_of_each_task_and_interrupt(trc):
    dump = DATA / "classic/basic.bin"
    rows = {r["name"]: r for r in csv.DictReader(trc.text("stats", dump, "--csv").splitlines())}
    figures = trc.record("stats", dump)
    assert len(rows) == len(figures["tasks"] + figures["isrs"]) > 5
    for actor in figures["tasks"] + figures["isrs"]:
        row = rows[actor["name"]]
        assert row["type"] == ("isr" if actor in figures["isrs"] else "task")
        assert int(row["cpu_ticks"]) == actor["cpu_ticks"]
        assert float(row["cpu_percent"]) == actor["cpu_percent"]
        assert row["period_p99"] == (str(actor["period"]["p99"]) if actor["period"] else "")
