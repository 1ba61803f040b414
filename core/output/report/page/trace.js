// The names, the events and the cores of the trace.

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

// The data's long lists are flat, with `size` values for each record.
function* recordsOf(list, size) {
  for (let at = 0; at < list.length; at += size) yield list.slice(at, at + size);
}

function grouped(items, keyOf) {
  const groups = new Map();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.has(key)) groups.set(key, []);
    groups.get(key).push(item);
  }
  return groups;
}

// A name is a number. Its identity is the object that it stands for, under any of its names.
const identities = data.identities;

// Objects that share a name are told apart by their handles.
function buildNames() {
  const texts = data.names.map(visible);
  const ofObjects = [...texts.keys()].filter((name) => identities[name] !== name);
  for (const twins of grouped(ofObjects, (name) => texts[name]).values()) {
    if (twins.length > 1) for (const name of twins) texts[name] += ` (${visible(data.names[identities[name]])})`;
  }
  return texts;
}

const names = buildNames();

const EVENT_SIZE = 7;
const eventField = (field) => (index) => data.events[index * EVENT_SIZE + field];
const events = {
  count: data.events.length / EVENT_SIZE,
  times: new Float64Array(data.events.length / EVENT_SIZE),
  hasTime: (index) => data.events[index * EVENT_SIZE] !== null,
  kind: eventField(1),
  context: eventField(2),
  object: eventField(3),
  core: eventField(4), // or -1
  track: eventField(5), // a place in data.lanes, or -1
  details: eventField(6),
  firstFrom: (time) => firstWhere(events.count, (index) => events.times[index] >= time),
  where: (test) => Uint32Array.from(events.times.keys()).filter(test),
};
for (let index = 0, time = 0; index < events.count; index++) {
  time += data.events[index * EVENT_SIZE] ?? 0;
  events.times[index] = time;
}

// The list may lack what came before this time.
const eventsFrom = events.count < data.statistics.events ? events.times[0] : 0;

// Those that the recorder has, and those that its events name.
const MOST_SILENT_CORES = 64;
const cores = [
  ...new Set([
    ...Array(Math.min(data.cores, MOST_SILENT_CORES)).keys(),
    ...Array.from(events.times, (_, index) => events.core(index)),
  ]),
].filter((core) => core >= 0).sort((a, b) => a - b);
const hasCores = cores.length > 1;

function coreTag(core) {
  return hasCores && core >= 0 ? `[${core}]` : "";
}

// Time, context, kind, object and details.
function eventCells(index) {
  return [
    events.hasTime(index) ? momentText(events.times[index]) : "",
    joined(" ", coreTag(events.core(index)), names[events.context(index)]),
    names[events.kind(index)],
    names[events.object(index)],
    events.details(index).trimEnd(),
  ];
}
