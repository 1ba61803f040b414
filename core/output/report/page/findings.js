// The verdict and the findings. Each time in them is a link.

// A proof's nearest neighbour is shown about this share of the view away.
const NEIGHBOUR_SHARE = 1 / 8;

// Gives a proof its lane, its event if the report has it, and that event's details if they are sure.
function locateProof(proof, finding) {
  let found = "time" in proof ? eventsOfProof(proof) : [];
  if (finding.told.kind === "heap_leak") found = found.filter((index) => keptBlocks.has(index));
  const details = new Set(found.map((index) => events.details(index).trimEnd()));
  const lane = found.length ? laneOfEvent(found[0]) : laneOfName(proof.context);
  return { ...proof, lane, event: found[0], details: details.size === 1 ? [...details][0] : proof.result };
}

function destinationOfFinding(finding, proofs) {
  const times = [finding.start, ...proofs.map((proof) => proof.time)];
  if (new Set(times).size < 2) times.push(finding.end);
  const first = proofs.find((proof) => proof.time === finding.start);
  const heap = finding.told.kind === "heap_leak" && lanes.findLast((lane) => ["heap", "kept"].includes(lane.kind));
  return {
    view: [Math.min(...times), Math.max(...times)],
    band: [finding.start, finding.end],
    time: finding.start,
    lane: heap || (first?.lane ?? finding.tasks.map(laneOfName).find(Boolean)),
    event: first?.event,
    proofs,
  };
}

function destinationOfProof(proof, finding, proofs) {
  const distances = proofs.map((other) => Math.abs(other.time - proof.time)).filter(Boolean);
  const times = proofs.map((other) => other.time);
  const [first, last] = [Math.min(...times), Math.max(...times)];
  const half = Math.min(...distances) / NEIGHBOUR_SHARE / 3;
  const view = 2 * half < last - first ? [proof.time - half, proof.time + half] : [first, last];
  return { ...proof, view, band: "start" in finding ? [finding.start, finding.end] : null, proofs };
}

function buildGrid(className, rows) {
  const line = (cells) => element("tr", "", ...cells.map((cell) => element("td", "", cell ?? "")));
  return rows.length ? element("table", className, element("tbody", "", ...rows.map(line))) : "";
}

function headingOf({ told }, title) {
  if (told.follows_from) return `${told.link_proved ? "" : "probably "}as a result, ${title}`;
  return told.severity === "problem" ? title : `${told.severity}: ${title}`;
}

function placeLines({ places, placed_task: task }) {
  const subject = task ? `${names[task]} is ` : "";
  return places
    .filter(placeText)
    .map((place, at) => `${at ? "called from" : subject + (place.function ? "in" : "at")} ${placeText(place)}`);
}

function buildFinding(finding, explorer) {
  const { told } = finding;
  const proofs = finding.proofs.map((proof) => locateProof(proof, finding));
  const split = told.summary.indexOf(": ");
  const heading = headingOf(finding, told.summary.slice(0, split));
  const rows = finding.rows.some((row) => placeText(row.place)) ? finding.rows : []; // else the summary has it all
  const canGo = events.count > 0;
  const title = canGo && "start" in finding
    ? linkTo(heading, () => explorer.go(destinationOfFinding(finding, proofs)))
    : element("span", "", heading);
  title.classList.add("title");
  const timeOf = (proof) =>
    canGo && "time" in proof ? linkTo(momentText(proof.time), () => explorer.go(destinationOfProof(proof, finding, proofs))) : "";
  const card = element("details", `panel finding ${told.severity}`,
    element("summary", "", title, visible(told.summary.slice(split))),
    buildGrid("rows", rows.map((row) => [names[row.task], visible(row.first), visible(row.second), placeText(row.place)])),
    buildGrid("places", (rows.length ? [] : placeLines(finding)).map((line) => [line])),
    buildGrid("proofs", proofs.map((proof) =>
      [timeOf(proof), names[proof.context], names[proof.kind], names[proof.object], proof.details])),
    ...[told.advice, told.to_settle].filter(Boolean).map((text) => element("p", "quiet", visible(text))));
  card.classList.toggle("follows", Boolean(told.follows_from));
  card.open = told.severity !== "note" && !told.follows_from;
  return card;
}

function fillFindings(explorer) {
  const [verdict, ...reach] = data.verdict.trimEnd().split("\n");
  const { lost } = data.statistics;
  if (lost) reach.unshift(`${countText(lost, "event")} ${lost === 1 ? "was" : "were"} lost, so a problem may have gone unseen.`);
  byId("verdict").classList.add(data.outcome);
  byId("verdict").append(element("strong", "", verdict), ...reach.map((line) => element("p", "quiet", line)));
  byId("findings").append(...data.findings.map((finding) => buildFinding(finding, explorer)));
}
