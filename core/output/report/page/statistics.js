// The tables of `trc stats`.

function buildSection(title, rows, columns) {
  return rows.length ? [element("section", "", element("h2", "", title + cutText(rows)), buildTable(rows, columns))] : [];
}

// Gives each row the name that `ids` has for it, as the page writes it.
function renamed(rows, key, ids, isLane) {
  return rows.map((row, at) => ({ ...row, [key]: names[ids[at]], ...(isLane && { lane: laneOfName(ids[at]) }) }));
}

function fillStatistics(explorer) {
  const { heap, profile, kinds, ...all } = data.statistics;
  const ids = data.names_in_statistics;
  const actors = [...renamed(all.tasks, "name", ids.tasks, true), ...renamed(all.isrs, "name", ids.isrs, true)]
    .sort((a, b) => b.cpu_ticks - a.cpu_ticks);
  const waits = renamed(renamed(all.waits, "task", ids.wait_tasks, true), "object", ids.wait_objects);
  const queues = renamed(all.queues, "name", ids.queues).map((row, at) =>
    ({ ...row, lane: lanes.find((lane) => lane.kind === "depth" && lane.identity === identities[ids.queues[at]]) }));
  const heaps = heap ? [{ ...heap, lane: lanes.find((lane) => lane.kind === "heap") }] : [];
  const slices = all.slices.map((row) => ({ ...row, isSlice: true }));

  // Times beyond 2^53 ticks are rounded on the way here, so a slice is looked for around its time.
  const sliceEvent = (name, time) => {
    const slack = data.origin * Number.EPSILON * 2;
    for (let index = events.firstFrom(time - slack); events.times[index] <= time + slack; index++) {
      if (events.track(index) >= 0 && data.names[events.object(index)] === name) return index;
    }
  };
  const place = (heading, key) =>
    numberColumn(heading, key, (ticks, row) => {
      const time = ticks - data.origin;
      const view = [time, time + (row.max ?? 0)];
      return linkTo(momentText(time), () =>
        explorer.go({ view, time, lane: row.lane, event: row.isSlice ? sliceEvent(row.name, time) : undefined }));
    });
  const percent = (value) => (value > 0 && value < 0.05 ? "<0.1%" : `${value.toFixed(1)}%`);
  const name = (heading, key = "name") => textColumn(heading, (row) => visible(row[key]));
  const count = (heading, key = heading) => numberColumn(heading, key);
  const span = (heading, key = heading) => numberColumn(heading, key, durationText);
  const worst = [span("max"), place("worst at", "max_at")];
  const measure = (title, key) =>
    buildSection(
      title,
      actors.filter((actor) => actor[key]).map((actor) => ({ ...actor, ...actor[key] })),
      [name("name"), count("count"), span("min"), span("median"), span("p99"), ...worst],
    );
  const samples = profile.reduce((sum, line) => sum + line.samples, 0);
  byId("tables").append(
    ...buildSection("Processor time", actors, [
      name("name"), numberColumn("share", "cpu_percent", percent), span("time", "cpu_ticks"), count("runs"), count("priority"),
    ]),
    ...measure("Ready to running", "latency"),
    ...measure("Run time", "run_time"),
    ...measure("Period", "period"),
    ...buildSection("Time blocked", waits, [
      name("on", "object"), name("task", "task"), count("waits", "count"), count("timeouts"), span("total"), ...worst,
    ]),
    ...buildSection("Queues", queues, [name("queue"), count("most items", "peak"), place("first at", "peak_at")]),
    ...buildSection("Heap, in bytes", heaps, [
      count("allocations"), count("freed", "frees"), count("failed", "failures"), count("peak growth", "peak_growth"),
      place("at", "peak_at"), count("in use at halt", "used"),
    ]),
    ...buildSection("PC samples", profile, [
      name("function", "function"), numberColumn("share", "samples", (value) => percent((100 * value) / samples)), count("samples"),
    ]),
    ...buildSection("Slices", slices, [name("slice"), count("count"), span("total"), span("self"), ...worst]),
    ...buildSection("Kinds of event", Object.entries(kinds), [name("kind", 0), count("events", 1)]),
  );
}
