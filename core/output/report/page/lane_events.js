// Which events belong to which lane.

const lanesWhere = (test, keyOf) => new Map(lanes.filter(test).reverse().map((lane) => [keyOf(lane), lane]));
const trackLanes = lanesWhere((lane) => lane.role === "track", (lane) => lane.place);
const actorLanes = lanesWhere((lane) => "place" in lane && lane.identity, (lane) => lane.identity);
const counterLanes = lanesWhere((lane) => lane.kind === "counter", (lane) => lane.identity);
const gapEvents = new Set(Array.from(recordsOf(data.gap_events, 2), ([index]) => index));
const keptBlocks = new Set(Array.from(recordsOf(data.kept_blocks, 2), ([index]) => index));

function laneOfName(name) {
  return actorLanes.get(identities[name]);
}

// Where the event is marked. Undefined if no lane is its own.
function laneOfEvent(index) {
  if (gapEvents.has(index)) return lanes.find((lane) => lane.role === "gaps");
  return (
    trackLanes.get(events.track(index)) ??
    laneOfName(events.context(index)) ??
    counterLanes.get(identities[events.object(index)])
  );
}

function belongsTo(lane, index) {
  if (lane.role === "gaps") return gapEvents.has(index);
  if (lane.role === "core") return events.core(index) === lane.core;
  if (lane.role === "track") return events.track(index) === lane.place;
  if (lane.kind === "kept") return keptBlocks.has(index);
  if (lane.kind === "heap") return ["malloc", "free"].includes(names[events.kind(index)]);
  const name = lane.role === "values" ? events.object(index) : events.context(index);
  return identities[name] === lane.identity && !gapEvents.has(index);
}

// Oldest first. A task that never ran has the events that were done to it.
function eventsOfLane(lane) {
  lane.events ??= events.where((index) => belongsTo(lane, index));
  if (!lane.events.length && lane.identity)
    lane.events = events.where((index) => identities[events.object(index)] === lane.identity);
  return lane.events;
}

// The event that began a slice or a wait. Otherwise the lane's nearest to a time, from within `span`
// if that has any. Undefined if there is none.
function eventNear(lane, time, span) {
  const own = eventsOfLane(lane);
  const firstFrom = (from) => firstWhere(own.length, (at) => events.times[own[at]] >= from);
  const isInside = (index) => span && events.times[index] >= span.start && events.times[index] <= span.end;
  if (span?.activity === "slice") {
    const begun = own.subarray(firstFrom(span.start), firstFrom(span.start + 1));
    return begun.find((index) => events.object(index) === span.object) ?? begun[0];
  }
  const call = ["blocked", "sleeping"].includes(span?.activity) ? own[firstFrom(span.start + 1) - 1] : undefined;
  if (call !== undefined) return call;
  const after = firstFrom(time);
  const distance = (index) => Math.abs(events.times[index] - time);
  return [own[after - 1], own[after]]
    .filter((index) => index !== undefined)
    .sort((a, b) => isInside(b) - isInside(a) || distance(a) - distance(b))[0];
}

// The lane's next event after `index`, or with a negative `step` the one before.
function eventBeside(lane, index, step) {
  const own = eventsOfLane(lane);
  const at = firstWhere(own.length, (each) => (step > 0 ? own[each] > index : own[each] >= index));
  return own[step > 0 ? at : at - 1];
}

// The events that a finding's proof may be. A coarse clock can make them several.
function eventsOfProof(proof) {
  const found = [];
  for (let index = events.firstFrom(proof.time); events.times[index] === proof.time; index++) {
    const agrees = (part) => !proof[part] || identities[events[part](index)] === identities[proof[part]];
    if (["kind", "context", "object"].every(agrees) && events.details(index).startsWith(proof.result ?? ""))
      found.push(index);
  }
  return found;
}
