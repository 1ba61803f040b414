// A table that sorts by any column, and the other way round at a second press.

const MOST_TABLE_ROWS = 500;

// A column has a `heading`, the `value` of a row, and how to `show` that. Text sorts from A, and
// numbers from the greatest. Rows with no value come last.
function textColumn(heading, value, show = (text) => text) {
  return { heading, value, show, isText: true };
}

function numberColumn(heading, key, show = numberText) {
  return { heading, value: (row) => row[key], show };
}

function sortRows(rows, { value, isText }, direction) {
  const isEmpty = (row) => (value(row) ?? "") === "";
  const compare = (a, b) => (isText ? value(a).localeCompare(value(b), "en", { numeric: true }) : value(a) - value(b));
  rows.sort((a, b) => (isEmpty(a) || isEmpty(b) ? isEmpty(a) - isEmpty(b) : direction * compare(a, b)));
}

function buildTable(rows, columns) {
  const body = element("tbody");
  const cell = (row, { value, show, isText }) =>
    element("td", isText ? "text" : "", value(row) === null ? "" : show(value(row), row));
  const fill = () =>
    body.replaceChildren(
      ...rows.slice(0, MOST_TABLE_ROWS).map((row) => element("tr", "", ...columns.map((column) => cell(row, column)))),
    );
  const headings = columns.map((column) => {
    const heading = element("th", column.isText ? "text" : "", element("button", "", column.heading));
    heading.addEventListener("click", () => {
      const rises = heading.ariaSort ? heading.ariaSort === "descending" : column.isText;
      for (const other of headings) other.ariaSort = null;
      heading.ariaSort = rises ? "ascending" : "descending";
      heading.firstChild.focus({ preventScroll: true });
      sortRows(rows, column, rises ? 1 : -1);
      fill();
    });
    return heading;
  });
  fill();
  return element("div", "panel", element("table", "sortable", element("thead", "", element("tr", "", ...headings)), body));
}

function cutText(rows) {
  return rows.length > MOST_TABLE_ROWS ? ` (${MOST_TABLE_ROWS} of ${numberText(rows.length)})` : "";
}
