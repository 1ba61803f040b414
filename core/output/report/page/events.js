// The list of events. Only the rows in view exist in the page, and those that end a selection.

class EventList {
  constructor(explorer) {
    Object.assign(this, { explorer, chosen: undefined, elements: new Map() });
    this.scroller = byId("events");
    this.filters = new Filters(() => this.filter());
    this.scroller.addEventListener("scroll", () => this.draw());
    this.scroller.addEventListener("click", (event) => this.click(event));
    this.scroller.addEventListener("keydown", (event) => this.pressKey(event));
    document.addEventListener("copy", (event) => this.copy(event));
    new ResizeObserver(() => this.resize()).observe(this.scroller);
    this.resize();
    this.filter();
  }

  // A narrow window gives each event two lines.
  resize() {
    const before = this.rowHeight;
    this.rowHeight = parseInt(getComputedStyle(this.scroller).getPropertyValue("--row"), 10);
    if (!this.rows) return;
    const first = this.scroller.scrollTop / before;
    this.setRows(this.rows);
    this.scroller.scrollTop = first * this.rowHeight;
    this.draw();
  }

  setRows(rows) {
    this.rows = rows;
    byId("event-rows").style.height = `${rows.length * this.rowHeight}px`;
  }

  filter() {
    this.matches = this.filters.matches();
    byId("matches").textContent =
      (this.matches.length < events.count ? `${numberText(this.matches.length)} of ` : "") + countText(events.count, "event");
    this.setRows(this.matches);
    this.scrollTo(this.chosen ?? 0);
  }

  // The row of this event, or of the next that is listed.
  rowOf(index) {
    return firstWhere(this.rows.length, (row) => this.rows[row] >= index);
  }

  scrollTo(index) {
    this.scroller.scrollTop = (this.rowOf(index) - 2) * this.rowHeight;
    this.draw();
  }

  // An event that the filters hide is listed all the same, for as long as it is the chosen one.
  choose(index, alwaysScroll) {
    this.chosen = index;
    this.setRows(this.matches.includes(index) ? this.matches : Uint32Array.from([...this.matches, index]).sort());
    const top = this.rowOf(index) * this.rowHeight - this.scroller.scrollTop;
    const below = top + this.rowHeight - this.scroller.clientHeight;
    if (alwaysScroll || top < -this.rowHeight || below > this.rowHeight) this.scrollTo(index);
    else this.scroller.scrollTop += Math.min(top, 0) + Math.max(below, 0);
    this.draw();
    this.scroller.setAttribute("aria-activedescendant", `event-${index}`);
    byId("chosen-event").textContent = joined("  ", ...eventCells(index));
  }

  bringChosenOnScreen() {
    this.elements.get(this.chosen)?.scrollIntoView({ block: "nearest" });
  }

  click(event) {
    const row = event.target.closest(".event");
    if (row && getSelection().isCollapsed) this.explorer.pick(row.index);
  }

  pressKey(event) {
    const page = Math.floor(this.scroller.clientHeight / this.rowHeight);
    const go = (row) => {
      this.explorer.pick(this.rows[Math.max(0, Math.min(row, this.rows.length - 1))]);
      this.bringChosenOnScreen();
    };
    const step = (rows) => () => {
      if (this.chosen === undefined) return go(Math.ceil(this.scroller.scrollTop / this.rowHeight));
      const row = this.rowOf(this.chosen);
      go(row + rows - (rows > 0 && this.rows[row] !== this.chosen));
    };
    pressKey(event, {
      ArrowUp: step(-1),
      ArrowDown: step(1),
      PageUp: step(-page),
      PageDown: step(page),
      Home: () => go(0),
      End: () => go(Infinity),
      m: () => this.explorer.toggleMeasuring(),
    });
  }

  // The rows in which a selection begins and ends; null for an end that is outside the list.
  selectionEnds() {
    const { anchorNode, focusNode } = getSelection();
    return [anchorNode, focusNode].map((node) => (node?.closest ? node : node?.parentElement)?.closest("#events .event"));
  }

  // Several rows are copied a line each, with tabs. With no selection, the chosen row is.
  copy(event) {
    const [one, other] = this.selectionEnds().map((row) => row?.index);
    let copied = [];
    if (getSelection().isCollapsed && document.activeElement === this.scroller && this.chosen !== undefined)
      copied = [this.chosen];
    else if (one !== undefined && other !== undefined && one !== other)
      copied = [...this.rows.subarray(this.rowOf(Math.min(one, other)), this.rowOf(Math.max(one, other) + 1))];
    if (!copied.length) return;
    event.clipboardData.setData("text/plain", copied.map((index) => `${eventCells(index).join("\t")}\n`).join(""));
    event.preventDefault();
  }

  buildRow(index) {
    const row = element("div", "event", ...eventCells(index).map((text) => element("span", "", text)));
    row.classList.toggle("kept", keptBlocks.has(index));
    row.classList.toggle("gap", gapEvents.has(index));
    return Object.assign(row, { index, id: `event-${index}`, role: "option" });
  }

  // Rows that stay keep their elements, or the selection would be lost.
  draw() {
    const first = Math.floor(this.scroller.scrollTop / this.rowHeight);
    const wanted = new Set(this.rows.subarray(first, first + Math.ceil(this.scroller.clientHeight / this.rowHeight) + 1));
    for (const row of this.selectionEnds()) {
      if (row && this.rows[this.rowOf(row.index)] === row.index) wanted.add(row.index);
    }
    for (const [index, row] of this.elements) {
      if (!wanted.has(index) && this.elements.delete(index)) row.remove();
    }
    let next = null;
    for (const index of [...wanted].sort((a, b) => b - a)) {
      if (!this.elements.has(index)) this.elements.set(index, byId("event-rows").insertBefore(this.buildRow(index), next));
      next = this.elements.get(index);
      next.style.top = `${this.rowOf(index) * this.rowHeight}px`;
      next.ariaSelected = index === this.chosen;
      next.classList.toggle("outside", index === this.chosen && this.rows !== this.matches);
    }
  }
}
