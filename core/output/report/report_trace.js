// The trace as the page uses it: typed arrays, and times as people read them.

const data = JSON.parse(document.getElementById("data").textContent);
const frequency = data.statistics.frequency;
const RECORD_SIZE = 6;

function byId(id) {
  return document.getElementById(id);
}

// Text only ever enters the page through this, so it is never read as markup.
function element(tag, className, ...children) {
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...children);
  return made;
}

// Shows control codes and overrides of direction, which could make one name pass for another.
function visible(text) {
  return (text ?? "").replace(
    /[\u0000-\u001f\u007f-\u009f\u202a-\u202e\u2066-\u2069]/g,
    (code) => `\\u${code.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}

const names = data.names.map(visible);

function countText(count, noun) {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}

function unitFor(ticks) {
  if (!frequency) return { name: "ticks", ticks: 1 };
  const units = [["s", 1], ["ms", 1e-3], ["µs", 1e-6], ["ns", 1e-9]];
  const [name, seconds] = units.find(([, size]) => ticks / frequency >= size) ?? units[3];
  return { name, ticks: seconds * frequency };
}

function durationText(ticks) {
  const unit = unitFor(ticks);
  const value = ticks / unit.ticks;
  const places = !frequency || !ticks || value >= 100 ? 0 : value >= 10 ? 1 : 2;
  // Rounded down, as in the findings.
  return `${(Math.floor(value * 10 ** places + 1e-6) / 10 ** places).toFixed(places)} ${unit.name}`;
}

// A snapshot's times count back from its last event.
const zero = data.from_end ? data.last : 0;
const timelineStart = Math.max(data.start, data.spans_from);

function momentText(time) {
  if (!frequency) return `${Math.round(time - zero)} ticks`;
  const microseconds = Math.trunc(((time - zero) * 1e6) / frequency);
  if (Math.abs(microseconds) >= 1e7) return `${(microseconds / 1e6).toFixed(6)} s`;
  return `${(microseconds / 1e3).toFixed(3)} ms`;
}

// The first index in [0, count) for which a rising test holds, or the count.
function firstWhere(count, test) {
  let low = 0;
  for (let high = count; low < high; ) {
    const middle = (low + high) >>> 1;
    if (test(middle)) high = middle;
    else low = middle + 1;
  }
  return low;
}

const events = {
  count: data.events.length / RECORD_SIZE,
  times: new Float64Array(data.events.length / RECORD_SIZE),
  hasTime: (index) => data.events[index * RECORD_SIZE] !== null,
  kind: (index) => data.events[index * RECORD_SIZE + 1],
  context: (index) => data.events[index * RECORD_SIZE + 2],
  object: (index) => data.events[index * RECORD_SIZE + 3],
  core: (index) => data.events[index * RECORD_SIZE + 4],
  details: (index) => data.events[index * RECORD_SIZE + 5],
  firstFrom: (time) => firstWhere(events.count, (index) => events.times[index] >= time),
};
for (let index = 0, time = 0; index < events.count; index++) {
  time += data.events[index * RECORD_SIZE] ?? 0;
  events.times[index] = time;
}

// Spans that do not overlap, in order, with running totals so that any stretch sums at once.
class Layer {
  constructor(activity, depth, records) {
    const spans = data.spans;
    records.sort((a, b) => spans[a] - spans[b]);
    Object.assign(this, { activity, depth, records, count: records.length });
    this.starts = new Float64Array(this.count);
    this.ends = new Float64Array(this.count);
    this.totals = new Float64Array(this.count + 1);
    records.forEach((record, index) => {
      this.starts[index] = Math.max(spans[record], index ? this.ends[index - 1] : 0);
      this.ends[index] = Math.max(spans[record] + spans[record + 1], this.starts[index]);
      this.totals[index + 1] = this.totals[index] + this.ends[index] - this.starts[index];
    });
  }

  firstEndingAfter(time) {
    return firstWhere(this.count, (index) => this.ends[index] > time);
  }

  totalUntil(time) {
    const index = this.firstEndingAfter(time);
    return this.totals[index] + (index < this.count ? Math.max(0, time - this.starts[index]) : 0);
  }

  core(index) {
    return data.spans[this.records[index] + 4];
  }

  object(index) {
    return names[data.spans[this.records[index] + 5]];
  }
}

const MAX_DEPTH = 12;

function buildLanes() {
  const groups = data.lanes.map(() => new Map());
  const gaps = [];
  let tooDeep = false;
  for (let record = 0; record < data.spans.length; record += RECORD_SIZE) {
    const activity = data.spans[record + 3];
    const depth = data.activities[activity] === "slice" ? data.spans[record + 4] : 0;
    if (data.activities[activity] === "gap") {
      gaps.push(record);
    } else if (depth >= MAX_DEPTH) {
      tooDeep = true;
    } else {
      const group = groups[data.spans[record + 2]];
      const key = activity * MAX_DEPTH + depth;
      if (!group.has(key)) group.set(key, []);
      group.get(key).push(record);
    }
  }
  // Running comes last, to be drawn over the rest.
  const layersOf = (group) =>
    [...group]
      .sort(([a], [b]) => b - a)
      .map(([key, records]) =>
        new Layer(data.activities[Math.floor(key / MAX_DEPTH)], key % MAX_DEPTH, records));
  const spansIn = (lane) => lane.layers.reduce((sum, layer) => sum + layer.count, 0);
  const lanes = data.lanes
    .map((lane, index) => ({ ...lane, layers: layersOf(groups[index]) }))
    .filter((lane) => lane.layers.length)
    .sort((a, b) => b.height - a.height || (a.height ? 0 : spansIn(b) - spansIn(a)));
  return { lanes, tooDeep, gaps: new Layer("gap", 0, gaps) };
}
