// The timeline's view: which times and lanes it shows, and what is marked in it.

const LEAST_TICKS_IN_VIEW = 10;

class Timeline {
  constructor() {
    this.scroller = byId("timeline");
    this.canvas = byId("canvas");
    this.lane = undefined; // the chosen one
    this.cursor = undefined; // the time of the chosen event
    this.band = null; // the stretch that a finding is about
    this.proofs = [];
    this.measurement = null;
    this.tooltipAt = null; // a point of the window, or "cursor"
    const redraw = () => this.redraw();
    new ResizeObserver(redraw).observe(this.scroller);
    matchMedia("(prefers-color-scheme: dark)").addEventListener("change", redraw);
    this.scroller.addEventListener("scroll", redraw);
    byId("lane-search").addEventListener("input", () => {
      this.lane = undefined;
      this.layOut();
    });
    this.layOut();
    this.showAll();
  }

  // A lane is shown if it has any of the texts between commas. The chosen one always is.
  layOut() {
    const words = byId("lane-search").value.toLowerCase().split(",").map((word) => word.trim()).filter(Boolean);
    const isWanted = (lane) => !words.length || words.some((word) => lane.label.toLowerCase().includes(word));
    this.shown = lanes.filter((lane) => lane === this.lane || isWanted(lane));
    this.height = AXIS_HEIGHT;
    for (const lane of lanes) lane.top = undefined;
    for (const lane of this.shown) {
      Object.assign(lane, { top: this.height, size: laneSize(lane) });
      this.height += lane.size;
    }
    byId("timeline-height").style.height = `${this.height}px`;
    byId("lane-count").textContent =
      (this.shown.length < lanes.length ? `${numberText(this.shown.length)} of ` : "") + countText(lanes.length, "lane");
    this.redraw();
  }

  chooseLane(lane) {
    this.lane = lane;
    this.layOut();
    const { scrollTop, clientHeight } = this.scroller;
    if (lane && (lane.top - AXIS_HEIGHT < scrollTop || lane.top + lane.size > scrollTop + clientHeight))
      this.scroller.scrollTop = lane.top - AXIS_HEIGHT - Math.max(0, (clientHeight - AXIS_HEIGHT - lane.size) / 2);
  }

  stepLane(step) {
    const at = this.lane ? this.shown.indexOf(this.lane) + step : 0;
    this.chooseLane(this.shown[Math.max(0, Math.min(at, this.shown.length - 1))]);
  }

  showAll() {
    this.show(timelineStart, data.end);
  }

  show(start, end) {
    const whole = Math.max(data.end - timelineStart, 1);
    const length = Math.min(Math.max(end - start, LEAST_TICKS_IN_VIEW), whole);
    this.start = Math.max(timelineStart, Math.min((start + end - length) / 2, data.end - length));
    this.end = this.start + length;
    byId("window").textContent = `${momentText(this.start)} to ${momentText(this.end)}`;
    this.redraw();
  }

  // Fills the view with a stretch and a little around it.
  frame(start, end) {
    const margin = end > start ? (end - start) / 4 : (data.end - timelineStart) / 100;
    this.show(start - margin, end + margin);
  }

  zoom(factor, about = this.cursorInView ?? this.middle) {
    this.show(about - (about - this.start) * factor, about + (this.end - about) * factor);
  }

  move(ticks) {
    this.show(this.start + ticks, this.end + ticks);
  }

  // Marks a time, and brings it into view.
  point(time) {
    this.cursor = time;
    this.move(this.cursorInView === undefined ? time - this.middle : 0);
  }

  measure(from, to) {
    const [start, end] = [Math.min(from, to), Math.max(from, to)].map(Math.round);
    this.measurement = [start, end];
    byId("measurement").replaceChildren(
      element("strong", "", durationText(end - start)), ` from ${momentText(start)} to ${momentText(end)} `,
      linkTo("Zoom to it", () => this.frame(start, end)));
    this.redraw();
  }

  get middle() {
    return (this.start + this.end) / 2;
  }

  get cursorInView() {
    return this.cursor >= this.start && this.cursor <= this.end ? this.cursor : undefined;
  }

  get labelWidth() {
    return Math.min(190, Math.round(this.scroller.clientWidth * 0.3));
  }

  get scale() {
    return (this.scroller.clientWidth - this.labelWidth) / (this.end - this.start);
  }

  // These take a point of the window.
  timeAt(x) {
    return this.start + (x - this.canvas.getBoundingClientRect().left - this.labelWidth) / this.scale;
  }

  // The lane, and unless the point is on its name the time, layer and span. Null off the lanes.
  placeAt({ x, y }) {
    const box = this.canvas.getBoundingClientRect();
    if (x < box.left || x > box.right || y < box.top + AXIS_HEIGHT || y > box.bottom) return null;
    const down = y - box.top + this.scroller.scrollTop;
    const lane = this.shown.find((each) => down < each.top + each.size);
    const time = this.timeAt(x);
    if (!lane || time < this.start) return lane ? { lane } : null;
    const inLane = Math.min(Math.max(down - lane.top - 3, 0), lane.size - 7);
    const depth = lane.role === "track" ? Math.floor(inLane / SLICE_HEIGHT) : 0;
    return { lane, time, ...spanAt(lane, time, depth, 3 / this.scale) };
  }

  // The point of the window at which a lane shows a time.
  pointOf(lane, time) {
    const box = this.canvas.getBoundingClientRect();
    const x = box.left + this.labelWidth + (time - this.start) * this.scale;
    return { x, y: box.top + lane.top - this.scroller.scrollTop + ROW_HEIGHT / 2 };
  }

  setTooltip(at) {
    this.tooltipAt = at;
    const time = this.cursorInView ?? this.middle;
    const point = at === "cursor" ? this.lane && this.pointOf(this.lane, time) : at;
    let place = point && this.placeAt(point);
    if (place && at === "cursor") place = { lane: this.lane, time, ...spanAt(this.lane, time, 0, 0.5) };
    showTooltip(place && describePlace(place), point?.x, point?.y);
  }

  redraw() {
    this.frameRequest ??= requestAnimationFrame(() => this.draw());
  }

  draw() {
    this.frameRequest = null;
    if (!this.scroller.clientWidth) return;
    new Painter(this).draw();
    this.setTooltip(this.tooltipAt);
  }
}
