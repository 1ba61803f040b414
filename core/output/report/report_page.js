// Puts the page together: the overview, the findings, and the jumps between its parts.

const timeline = new Timeline((time) => {
  const after = Math.min(events.firstFrom(time), events.count - 1);
  const nearest = after > 0 && time - events.times[after - 1] < events.times[after] - time ? after - 1 : after;
  eventList.choose(nearest);
  timeline.point(events.times[nearest]);
});
const eventList = new EventList((time) => timeline.point(time));

const eventsFrom = events.count < data.statistics.events ? events.times[0] : 0;

// Times beyond 2^53 ticks are rounded on the way here, so an event is looked for around its time.
function findEvent(time, proof) {
  const slack = data.origin * Number.EPSILON * 2;
  const first = events.firstFrom(time - slack);
  for (let index = first; proof && index < events.count && events.times[index] <= time + slack; index++) {
    if (names[events.kind(index)] === proof.kind) return index;
  }
  return Math.min(first, events.count - 1);
}

function jump(start, end, laneNames, proof) {
  timeline.frame(start, end, laneNames.map(visible));
  const time = proof ? proof.ticks - data.origin : start;
  timeline.point(time);
  if (time >= eventsFrom) eventList.choose(findEvent(time, proof));
  if (time < Math.max(eventsFrom, data.spans_from)) byId("window").textContent = "That is older than what this report holds.";
  byId(timeline.lanes.length ? "timeline-section" : "events").scrollIntoView({ block: "nearest" });
}

function buildFinding(finding) {
  const times = [finding.ticks, finding.end_ticks, ...finding.events.map((proof) => proof.ticks)];
  const [start, end] = [Math.min, Math.max].map((pick) => pick(...times) - data.origin);
  const jumpTo = (proof) => () => jump(start, end, finding.tasks, proof);
  const split = finding.summary.indexOf(": ");
  const link = finding.link_proved ? "as a result, " : "probably as a result, ";
  const severity = finding.severity === "problem" ? "" : `${finding.severity}: `;
  const heading = (finding.follows_from ? link : severity) + finding.summary.slice(0, split);
  const title = "ticks" in finding
    ? linkTo(heading, jumpTo(finding.events.find((proof) => proof.ticks === finding.ticks)))
    : element("span", "", heading);
  title.classList.add("title");
  const proofs = finding.events.map((proof) =>
    element("tr", "",
      element("td", "", "ticks" in proof ? linkTo(momentText(proof.ticks - data.origin), jumpTo(proof)) : ""),
      ...[proof.context, proof.kind, proof.object, proof.result].map((text) => element("td", "", visible(text)))));
  const card = element("details", `panel finding ${finding.severity}`,
    element("summary", "", title, visible(finding.summary.slice(split))), element("table", "", ...proofs));
  const place = [finding.function && `in ${finding.function}`, finding.file && `at ${finding.file}:${finding.line}`];
  for (const text of [place.filter(Boolean).join(" "), finding.advice, finding.to_settle])
    if (text) card.append(element("p", "quiet", visible(text)));
  card.classList.toggle("follows", Boolean(finding.follows_from));
  card.open = finding.severity !== "note" && !finding.follows_from;
  return card;
}

function describeOmissions() {
  const { events: total } = data.statistics;
  const sentences = [];
  if (events.count < total)
    sentences.push(`The list has only the newest ${events.count.toLocaleString("en")} of ${countText(total, "event")}: ` +
      `${(total - events.count).toLocaleString("en")} are left out. Findings and tables cover them all.`);
  if (data.spans_from) sentences.push(`The timeline leaves out what came before ${momentText(data.spans_from)}.`);
  if (data.lanes_left_out) sentences.push(`The timeline has only the first ${countText(data.lanes.length, "row")}.`);
  if (timeline.tooDeep) sentences.push(`The timeline leaves out slices nested more than ${MAX_DEPTH} deep.`);
  if (data.findings_left_out) sentences.push(`${countText(data.findings_left_out, "more finding")} like these are left out.`);
  return sentences.join(" ");
}

function fillPage() {
  const { events: total, lost, first_ticks: first } = data.statistics;
  const length = first === null ? "" : ` in ${durationText(data.end - data.start)}`;
  byId("overview").textContent = [
    data.format, visible(data.kernel), countText(total, "event") + length,
    data.cores > 1 && countText(data.cores, "core"), lost && `${lost.toLocaleString("en")} lost`,
  ].filter(Boolean).join(" · ");
  byId("left-out").textContent = describeOmissions();
  byId("left-out").hidden = !byId("left-out").textContent;
  const isClear = !data.reach.obstacle && data.findings.every((finding) => finding.severity === "note");
  if (data.all_clear)
    byId("findings").append(element("div", `panel finding reach${isClear ? " clear" : ""}`, data.all_clear.trimEnd()));
  byId("findings").append(...data.findings.map(buildFinding));
  byId("timeline-section").hidden = !timeline.lanes.length;
  byId("tables").append(...buildTables(jump));
}

fillPage();
