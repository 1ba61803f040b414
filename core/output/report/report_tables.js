// The tables of `trc stats`. A click on a heading sorts by it.

const MOST_TABLE_ROWS = 500;

function linkTo(text, action) {
  const link = element("button", "link", text);
  link.addEventListener("click", (event) => {
    event.preventDefault();
    action();
  });
  return link;
}

// A column is a heading, the value of a row, and how to show a value.
function buildTable(title, rows, columns) {
  if (!rows.length) return [];
  const body = element("tbody");
  const cell = (row, [, value, show]) =>
    element("td", show === visible ? "text" : "", value(row) === null ? "" : show(value(row), row));
  const fill = () =>
    body.replaceChildren(
      ...rows.slice(0, MOST_TABLE_ROWS).map((row) => element("tr", "", ...columns.map((column) => cell(row, column)))),
    );
  const headings = columns.map(([text, value, show]) => {
    const heading = element("th", show === visible ? "text" : "", text);
    heading.addEventListener("click", () => {
      rows.sort((a, b) => (show === visible ? visible(value(a)).localeCompare(visible(value(b))) : value(b) - value(a)));
      fill();
    });
    return heading;
  });
  fill();
  const table = element("table", "", element("thead", "", element("tr", "", ...headings)), body);
  const cut = rows.length > MOST_TABLE_ROWS ? ` (${MOST_TABLE_ROWS} of ${rows.length})` : "";
  return [element("section", "", element("h2", "", title + cut), element("div", "panel", table))];
}

function buildTables(jump) {
  const { tasks, isrs, waits, queues, heap, profile, slices, kinds } = data.statistics;
  const actors = [...tasks, ...isrs].sort((a, b) => b.cpu_ticks - a.cpu_ticks);
  const number = (value) => value.toLocaleString("en");
  const percent = (value) => (value > 0 && value < 0.05 ? "<0.1%" : `${value.toFixed(1)}%`);
  const column = (heading, key, show) => [heading, (row) => row[key], show];
  const name = (heading, key = "name") => column(heading, key, visible);
  const count = (heading, key = heading) => column(heading, key, number);
  const span = (heading, key = heading) => column(heading, key, durationText);
  const place = (heading, key) =>
    column(heading, key, (ticks, row) => {
      const start = ticks - data.origin;
      return linkTo(momentText(start), () => jump(start, start + (row.max ?? 0), [row.task ?? row.name]));
    });
  const worst = [span("max"), place("worst at", "max_at")];
  const measure = (title, key) =>
    buildTable(
      title,
      actors.filter((actor) => actor[key]).map((actor) => ({ name: actor.name, ...actor[key] })),
      [name("name"), count("count"), span("min"), span("median"), span("p99"), ...worst],
    );
  const samples = profile.reduce((sum, line) => sum + line.samples, 0);
  return [
    buildTable("Processor time", actors, [
      name("name"), column("share", "cpu_percent", percent), span("time", "cpu_ticks"), count("runs"), count("priority"),
    ]),
    measure("Ready to running", "latency"),
    measure("Run time", "run_time"),
    measure("Period", "period"),
    buildTable("Time blocked", waits, [
      name("on", "object"), name("task", "task"), count("waits", "count"), count("timeouts"), span("total"), ...worst,
    ]),
    buildTable("Queues", queues, [name("queue"), count("most items", "peak"), place("first at", "peak_at")]),
    buildTable("Heap, in bytes", heap ? [heap] : [], [
      count("allocations"), count("freed", "frees"), count("failed", "failures"), count("peak growth", "peak_growth"),
      place("at", "peak_at"), count("in use at halt", "used"),
    ]),
    buildTable("PC samples", profile, [
      name("function", "function"), column("share", "samples", (value) => percent((100 * value) / samples)), count("samples"),
    ]),
    buildTable("Slices", slices, [name("slice"), count("count"), span("total"), span("self"), ...worst]),
    buildTable("Kinds of event", Object.entries(kinds), [name("kind", 0), count("events", 1)]),
  ].flat();
}
