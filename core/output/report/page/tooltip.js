// What a place in the timeline is, in words.

// The layer and the span at a time. A span that is too thin to hit counts within `slack`.
function spanAt(lane, time, depth, slack) {
  for (const reach of [0, slack]) {
    for (const layer of lane.layers.toReversed()) {
      const span = layer.depth === depth && layer.spanNear(time, reach);
      if (span) return { layer, span };
    }
  }
  return {};
}

// Findings and tables time a wait from its call to its return, which is longer than the bar.
function callText(lane, span) {
  const own = eventsOfLane(lane);
  const isOnObject = (index) => [events.object(index), events.kind(index)].includes(span.object);
  const after = firstWhere(own.length, (at) => events.times[own[at]] > span.start);
  const NEARBY = 8;
  const call = own.subarray(Math.max(after - NEARBY, 0), after).findLast(isOnObject);
  const result = own.subarray(after, after + NEARBY).find(isOnObject);
  const hasGap = gaps.spans[gaps.firstEndingAfter(events.times[call])]?.start < events.times[result];
  if (result === undefined || call === undefined || hasGap || !events.details(call).startsWith("blocked")) return "";
  if (!/^(ok|failed)/.test(events.details(result))) return "";
  return `the call waited ${durationText(events.times[result] - events.times[call])} until it returned`;
}

function activityText(lane, layer, span) {
  if (lane.role === "gaps") return span.texts.slice(0, 4).join("; ") + (span.texts.length > 4 ? "; and more" : "");
  if (layer.activity === "value") return joined(" ", numberText(span.value), lane.unit);
  if (layer.activity === "unknown") return "no data";
  if (layer.activity === "slice" || lane.role === "core") return names[span.object];
  if (layer.activity === "blocked") return `blocked on ${names[span.object]}`;
  return layer.activity === "running" && hasCores ? `running on core ${layer.core}` : layer.activity;
}

function describePlace({ lane, time, layer, span }) {
  if (time === undefined) return lane.label;
  if (!span) {
    const gap = gaps.spanNear(time, 0);
    if (gap) return describePlace({ lane: lanes[0], time, span: gap });
    return `${lane.label}: ${["task", "values"].includes(lane.role) ? "no data" : "nothing"} at ${momentText(time)}`;
  }
  return joined(
    "\n",
    `${lane.label}: ${activityText(lane, layer, span)}`,
    `${durationText(span.end - span.start)}, from ${momentText(span.start)}`,
    span.activity === "blocked" && callText(lane, span),
  );
}

// Shows the text beside a point of the window. With no text, it hides.
function showTooltip(text, x, y) {
  const tooltip = byId("tooltip");
  tooltip.hidden = !text;
  if (!text) return;
  if (tooltip.textContent !== text) tooltip.textContent = text;
  const { clientWidth, clientHeight } = document.documentElement;
  const fitsBelow = y + 18 + tooltip.offsetHeight < clientHeight;
  tooltip.style.left = `${Math.max(4, Math.min(x + 14, clientWidth - tooltip.offsetWidth - 4))}px`;
  tooltip.style.top = `${fitsBelow ? y + 18 : y - 14 - tooltip.offsetHeight}px`;
}
