// The lanes of the timeline, from the top: gaps, cores, the schedule, and values over time.
// A lane has a `role`, a `label` and `layers`, and the `identity` of its task or object if any.

const MAX_DEPTH = 12;
const SPAN_SIZE = 6;
const timelineStart = Math.max(data.start, data.lanes_from);

const allSpans = Array.from(recordsOf(data.spans, SPAN_SIZE), ([start, length, lane, activity, level, object]) =>
  ({ start, end: start + length, lane, activity: data.activities[activity], level, object }));
const isTooDeep = (span) => span.activity === "slice" && span.level >= MAX_DEPTH;

function gapEventText(index, lost) {
  const kind = names[events.kind(index)];
  const said = events.details(index).replace(/\bcount=\d+/, "").trim();
  const what = {
    lost: lost ? `${countText(lost, "event")} lost` : "an unknown number of events lost",
    damage: "damaged data",
    overflow: "events lost in an overflow",
  }[kind] ?? kind;
  return joined(": ", what, said);
}

// A gap reaches from the event before a run of losses or restarts to the event after it.
function findGaps() {
  const gaps = allSpans
    .filter((span) => span.activity === "gap" && span.end < eventsFrom)
    .map((span) => ({ ...span, texts: ["a gap, older than the events in this report"] }));
  for (const [index, lost] of recordsOf(data.gap_events, 2)) {
    if (gaps.at(-1)?.lastEvent !== index - 1)
      gaps.push({ activity: "gap", start: events.times[Math.max(index - 1, 0)], texts: [] });
    const gap = Object.assign(gaps.at(-1), { lastEvent: index, end: events.times[Math.min(index + 1, events.count - 1)] });
    gap.texts.push(gapEventText(index, lost));
    if (names[events.kind(index)] === "restart") gap.activity = "restart";
  }
  return gaps;
}

const gaps = new Layer({}, findGaps());

function layersBy(spans, traitsOf) {
  const groups = grouped(spans, (span) => Object.values(traitsOf(span)).join());
  return Array.from(groups.values(), (group) => new Layer(traitsOf(group[0]), group));
}

function gapLanes() {
  const layers = layersBy(gaps.spans, ({ activity }) => ({ activity }));
  return layers.length && data.end > timelineStart ? [{ role: "gaps", label: "Gaps", layers }] : [];
}

function coreLanes() {
  const runs = grouped(allSpans.filter((span) => span.activity === "running"), (span) => span.level);
  return (hasCores && runs.size ? cores : []).map((core) => {
    const spans = (runs.get(core) ?? []).map((span) => ({ ...span, object: data.lanes[span.lane].name }));
    const layers = layersBy(spans, (span) => ({ activity: "running", core, role: data.lanes[span.lane].role }));
    layers.sort((a, b) => (b.role === "idle") - (a.role === "idle")); // drawn first, under the work
    layers.push(new Layer({ activity: "unknown" }, uncovered(layers, timelineStart, data.end)));
    return { role: "core", label: `Core ${core}`, core, layers };
  });
}

// By priority, and then the busiest first. The tracks of a thread follow its own lane.
function scheduleLanes() {
  const spansOf = grouped(allSpans.filter((span) => span.activity !== "gap" && !isTooDeep(span)), (span) => span.lane);
  const lanes = Array.from(spansOf, ([place, spans]) => {
    const { name, role, rank } = data.lanes[place];
    const layers = layersBy(spans, ({ activity, level }) =>
      ({ activity, role, depth: activity === "slice" ? level : 0, core: activity === "running" ? level : -1 }));
    layers.sort((a, b) => (a.activity === "running") - (b.activity === "running")); // drawn last, on top
    return { role, rank, place, layers, label: names[name], identity: identities[name], busy: spans.length };
  }).sort((a, b) => b.rank - a.rank || (a.rank ? a.place - b.place : b.busy - a.busy));
  return [...grouped(lanes, (lane) => lane.identity).values()].flatMap((group) => {
    const tracks = group.filter((lane) => lane.role === "track");
    if (group.length > 1)
      tracks.forEach((lane, at) => (lane.label += tracks.length > 1 ? ` · track ${at + 1}` : " · slices"));
    return group;
  });
}

// A sample holds until the next, or until a gap. `lane.low` and `lane.high` always include 0.
function valueLane(lane, samples) {
  const spans = samples
    .map(([start, value], at) => {
      const nextGap = gaps.spans[gaps.firstEndingAfter(start)];
      return { start, value, end: Math.min(samples[at + 1]?.[0] ?? data.end, nextGap?.start ?? data.end) };
    })
    .filter((span) => span.value !== null);
  const [low, high] = [Math.min, Math.max].map((pick) => spans.reduce((most, span) => pick(most, span.value), 0));
  return { ...lane, role: "values", low, high, layers: [new Layer({ activity: "value" }, spans)] };
}

function valueLanes() {
  const lanes = Array.from(grouped(recordsOf(data.samples, 3), ([, series]) => series), ([series, samples]) => {
    const { kind, name, part } = data.series[series];
    const [order, label, unit] = {
      heap: [0, "Heap growth", "bytes"],
      depth: [2, `${names[name]} depth`],
      depth_change: [2, `${names[name]} change in depth`],
      counter: [3, joined(" ", names[name], names[part])],
    }[kind];
    return valueLane({ kind, order, label, unit, identity: identities[name] }, samples.map(([time, , value]) => [time, value]));
  });
  const kept = Array.from(recordsOf(data.kept_blocks, 2), ([index, bytes]) => [events.times[index], bytes]);
  // With no frees, this would only repeat the heap's growth.
  if (kept.length && data.statistics.heap?.frees && lanes.some((lane) => lane.kind === "heap"))
    lanes.push(valueLane({ kind: "kept", order: 1, label: "Heap not freed", unit: "bytes" }, kept));
  return lanes.sort((a, b) => a.order - b.order || a.label.localeCompare(b.label));
}

const lanes = [...gapLanes(), ...coreLanes(), ...scheduleLanes(), ...valueLanes()];
for (const twins of grouped(lanes, (lane) => lane.label).values()) {
  if (twins.length > 1) twins.forEach((lane, at) => (lane.label += ` #${at + 1}`));
}
