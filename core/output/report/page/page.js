// Puts the page together.

function overviewText() {
  const { events: total, lost, first_ticks: first } = data.statistics;
  const length = first === null ? "" : ` in ${durationText(data.end - data.start)}`;
  return joined(
    " · ", data.format, visible(data.kernel), total || !data.looks ? countText(total, "event") + length : "no recorded events",
    hasCores && countText(cores.length, "core"), lost && `${numberText(lost)} lost`, data.looks > 1 && countText(data.looks, "halt"),
  );
}

function originText() {
  if (data.statistics.first_ticks === null) return "";
  return data.from_end ? "Times count back from the last event, which is at 0." : "Times count from the first event, which is at 0.";
}

function omissionsText() {
  const { events: total } = data.statistics;
  return joined(
    " ",
    events.count < total &&
      `The list has only the newest ${numberText(events.count)} of ${countText(total, "event")}: ` +
      `${numberText(total - events.count)} are left out. Findings and tables cover them all.`,
    data.lanes_from && `The timeline leaves out what came before ${momentText(data.lanes_from)}.`,
    data.lanes_left_out && "The trace has more lanes than the timeline can hold, so the later ones are left out.",
    allSpans.some(isTooDeep) && `The timeline leaves out slices nested more than ${MAX_DEPTH} deep.`,
    data.findings_left_out && `${countText(data.findings_left_out, "more finding")} like these are left out.`,
  );
}

// Only what the timeline has.
function fillKey() {
  const entries = new Map();
  for (const layer of lanes.flatMap((lane) => lane.layers)) {
    const isTask = layer.activity === "running" && layer.role === "task";
    const running = { isr: "interrupt", idle: "idle" }[layer.role] ?? (hasCores ? `on core ${layer.core}` : "running");
    const word = { running, unknown: "no data", sleeping: "asleep", suspended: "asleep", slice: "", value: "" }[layer.activity] ?? layer.activity;
    if (word) entries.set(word, { layer, order: isTask ? layer.core : Infinity });
  }
  for (const [word, { layer }] of [...entries].sort(([a, one], [b, other]) => one.order - other.order || a.localeCompare(b))) {
    const swatch = element("i", layer.activity);
    if (layer.activity === "running") swatch.style.background = `var(--${runningColourName(layer)})`;
    byId("key").append(element("span", "", swatch, word));
  }
}

byId("overview").textContent = overviewText();
byId("origin").textContent = originText();
byId("left-out").textContent = omissionsText();
byId("left-out").hidden = !byId("left-out").textContent;
byId("timeline-section").hidden = !lanes.length;
byId("events-section").hidden = !events.count;
const explorer = new Explorer();
fillFindings(explorer);
fillHalt();
fillKey();
if (events.count) fillStatistics(explorer);
