// The timeline. A frame costs in proportion to its pixels, however many spans are in view.

const AXIS_HEIGHT = 26;
const ROW_HEIGHT = 22;
const SLICE_HEIGHT = 17;
const MOST_EVENT_MARKS = 400;
const SHADES = 5;

class Timeline {
  constructor(onPick) {
    Object.assign(this, buildLanes(), { onPick, cursor: null, band: null, drag: null });
    this.scroller = byId("timeline");
    this.canvas = byId("canvas");
    this.pen = this.canvas.getContext("2d");
    this.height = AXIS_HEIGHT;
    for (const lane of this.lanes) {
      lane.top = this.height;
      lane.size = ROW_HEIGHT + SLICE_HEIGHT * Math.max(...lane.layers.map((layer) => layer.depth));
      this.height += lane.size;
    }
    this.laneNamed = new Map(this.lanes.map((lane) => [lane.name, lane]));
    byId("timeline-height").style.height = `${this.height}px`;
    this.listen();
    this.showAll();
  }

  showAll() {
    this.show(timelineStart, data.end);
  }

  show(start, end) {
    const whole = Math.max(data.end - timelineStart, 1);
    const length = Math.min(Math.max(end - start, Math.min(20, whole)), whole);
    this.start = Math.max(timelineStart, Math.min((start + end - length) / 2, data.end - length));
    this.end = this.start + length;
    byId("window").textContent = `${momentText(this.start)} to ${momentText(this.end)}`;
    this.redraw();
  }

  zoom(factor, about = (this.start + this.end) / 2) {
    this.show(about - (about - this.start) * factor, about + (this.end - about) * factor);
  }

  move(ticks) {
    this.show(this.start + ticks, this.end + ticks);
  }

  // Marks a time, and brings it into view.
  point(time) {
    this.cursor = time;
    this.move(time < this.start || time > this.end ? time - (this.start + this.end) / 2 : 0);
  }

  // Marks a stretch, and fills the view with it and a little around it.
  frame(start, end, laneNames) {
    const margin = end > start ? (end - start) / 4 : (data.end - timelineStart) / 100;
    const lane = this.lanes.find((each) => laneNames.includes(names[each.name]));
    if (lane) this.scroller.scrollTop = lane.top - 3 * AXIS_HEIGHT;
    this.band = [start, end];
    this.show(start - margin, end + margin);
  }

  get labelWidth() {
    return Math.min(150, Math.round(this.scroller.clientWidth / 4));
  }

  get scale() {
    return (this.scroller.clientWidth - this.labelWidth) / (this.end - this.start);
  }

  timeAt(event) {
    const x = event.clientX - this.canvas.getBoundingClientRect().left;
    return this.start + (x - this.labelWidth) / this.scale;
  }

  listen() {
    const redraw = () => this.redraw();
    new ResizeObserver(redraw).observe(this.scroller);
    matchMedia("(prefers-color-scheme: dark)").addEventListener("change", redraw);
    this.scroller.addEventListener("scroll", redraw);
    this.scroller.addEventListener("keydown", (event) => this.pressKey(event));
    this.canvas.addEventListener("wheel", (event) => this.turnWheel(event), { passive: false });
    this.canvas.addEventListener("pointerdown", (event) => this.beginDrag(event));
    window.addEventListener("pointermove", (event) => this.movePointer(event));
    window.addEventListener("pointerup", (event) => this.endDrag(event));
    window.addEventListener("pointercancel", () => (this.drag = null));
    byId("zoom-in").addEventListener("click", () => this.zoom(0.5, this.focus()));
    byId("zoom-out").addEventListener("click", () => this.zoom(2));
    byId("zoom-all").addEventListener("click", () => this.showAll());
  }

  focus() {
    const inView = this.cursor !== null && this.cursor >= this.start && this.cursor <= this.end;
    return inView ? this.cursor : undefined;
  }

  pressKey(event) {
    const step = (this.end - this.start) / 5;
    const action = {
      "+": () => this.zoom(0.5, this.focus()),
      "=": () => this.zoom(0.5, this.focus()),
      "-": () => this.zoom(2),
      ArrowLeft: () => this.move(-step),
      ArrowRight: () => this.move(step),
      Home: () => this.showAll(),
    }[event.key];
    if (!action || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    action();
  }

  // Over the names, the wheel scrolls as usual.
  turnWheel(event) {
    if (this.timeAt(event) < this.start) return;
    event.preventDefault();
    const pixels = event.deltaMode ? 30 : 1;
    if (Math.abs(event.deltaX) > Math.abs(event.deltaY)) this.move((event.deltaX * pixels) / this.scale);
    else this.zoom(Math.exp((event.deltaY * pixels) / 300), this.timeAt(event));
  }

  beginDrag(event) {
    if (event.button || this.timeAt(event) < this.start) return;
    this.drag = { x: event.clientX, time: this.timeAt(event), measures: event.shiftKey };
  }

  movePointer(event) {
    const drag = this.drag;
    let text = event.target === this.canvas && !drag ? this.describe(event) : "";
    if (drag) {
      drag.moved ||= Math.abs(event.clientX - drag.x) > 3;
      if (drag.measures) {
        this.band = [drag.time, this.timeAt(event)].sort((a, b) => a - b);
        text = durationText(this.band[1] - this.band[0]);
      }
      this.move(drag.measures ? 0 : drag.time - this.timeAt(event));
    }
    const tooltip = byId("tooltip");
    tooltip.hidden = !text;
    tooltip.textContent = text;
    tooltip.style.left = `${Math.min(event.clientX + 14, innerWidth - tooltip.offsetWidth - 20)}px`;
    tooltip.style.top = `${event.clientY + 16}px`;
  }

  endDrag(event) {
    const drag = this.drag;
    this.drag = null;
    if (drag && !drag.moved) this.onPick(this.timeAt(event));
    else if (drag?.measures) this.frame(...this.band, []);
  }

  describe(event) {
    const time = this.timeAt(event);
    const y = event.clientY - this.canvas.getBoundingClientRect().top + this.scroller.scrollTop;
    const lane = this.lanes.find((each) => y >= each.top && y < each.top + each.size);
    if (!lane || time < this.start) return lane ? names[lane.name] : "";
    const depth = Math.floor(Math.min(Math.max(y - lane.top - 3, 0), lane.size - 6) / SLICE_HEIGHT);
    const slack = 2 / this.scale;
    for (const layer of [...lane.layers].reverse()) {
      const index = layer.firstEndingAfter(time - slack);
      if (layer.depth !== depth || index === layer.count || layer.starts[index] > time + slack) continue;
      const what = {
        slice: layer.object(index),
        blocked: `blocked on ${layer.object(index)}`,
        running: data.cores > 1 ? `running on core ${layer.core(index)}` : "running",
      }[layer.activity] ?? layer.activity;
      const length = durationText(layer.ends[index] - layer.starts[index]);
      return `${names[lane.name]}: ${what}\n${length}, from ${momentText(layer.starts[index])}`;
    }
    return momentText(time);
  }

  redraw() {
    this.frameRequest ??= requestAnimationFrame(() => this.draw());
  }

  draw() {
    this.frameRequest = null;
    const { canvas, pen, scroller } = this;
    const [width, height] = [scroller.clientWidth, Math.min(scroller.clientHeight, this.height)];
    const style = getComputedStyle(canvas);
    this.view = { left: this.labelWidth, right: width, scale: this.scale, height };
    this.colour = (name) => style.getPropertyValue(`--${name}`);
    canvas.width = width * devicePixelRatio;
    canvas.height = height * devicePixelRatio;
    canvas.style.height = `${height}px`;
    pen.scale(devicePixelRatio, devicePixelRatio);
    pen.font = "12px system-ui, sans-serif";
    pen.textBaseline = "middle";
    const offset = scroller.scrollTop;
    this.lanes.forEach((lane, index) => {
      if (lane.top + lane.size > offset && lane.top < offset + height)
        this.drawLane(lane, lane.top - offset, index % 2);
    });
    this.drawEventMarks(offset);
    this.drawLayer(this.gaps, { y: 0, height, colour: this.colour("problem"), alpha: 0.3 });
    this.drawAxis();
    this.drawMarkers();
  }

  xOf(time) {
    const { left, right, scale } = this.view;
    return Math.max(left, Math.min(left + (time - this.start) * scale, right));
  }

  fill(colour, x, y, width, height, alpha = 1) {
    this.pen.fillStyle = colour;
    this.pen.globalAlpha = alpha;
    this.pen.fillRect(x, y, width, height);
    this.pen.globalAlpha = 1;
  }

  label(text, colour, x, y, room) {
    const fits = Math.floor(room / 7);
    if (fits < 3) return;
    this.pen.fillStyle = colour;
    this.pen.fillText(text.length > fits ? `${text.slice(0, fits - 1)}…` : text, x, y, room);
  }

  drawLane(lane, top, striped) {
    if (striped) this.fill(this.colour("stripe"), 0, top, this.view.right, lane.size);
    this.label(names[lane.name], this.colour("text"), 8, top + ROW_HEIGHT / 2, this.view.left - 12);
    const running = this.colour(lane.isr ? "isr" : lane.idle ? "idle" : "running");
    for (const layer of lane.layers) {
      const look = {
        running: { y: top + 3, height: 16, colour: running },
        ready: { y: top + 8, height: 6, colour: this.colour("ready") },
        blocked: { y: top + 17, height: 2, colour: this.colour("blocked"), labelY: top + 10 },
        slice: { y: top + 3 + layer.depth * SLICE_HEIGHT, height: 16, colour: running },
      }[layer.activity];
      if (look) this.drawLayer(layer, look);
    }
  }

  drawSpan(layer, index, look, x, end) {
    const name = layer.object(index);
    if (layer.activity === "slice") {
      const hue = [...name.slice(0, 40)].reduce((sum, c) => (sum * 31 + c.charCodeAt(0)) % 360, 0);
      this.fill(`hsl(${hue} 45% 42%)`, x, look.y, end - x - 0.5, look.height);
      this.label(name, "#fff", x + 3, look.y + 9, end - x - 6);
    } else {
      this.fill(look.colour, x, look.y, end - x, look.height, look.alpha);
      if (look.labelY) this.label(name, this.colour("quiet"), x + 4, look.labelY, end - x - 8);
    }
  }

  // A span of two pixels or more is drawn whole. Shorter ones shade their pixel by their sum, and
  // neighbours of one shade are drawn together.
  drawLayer(layer, look) {
    const { left, right, scale } = this.view;
    const runs = Array.from({ length: SHADES }, () => []);
    for (let x = left; x < right; ) {
      const time = this.start + (x - left) / scale;
      const index = layer.firstEndingAfter(time);
      if (index === layer.count || layer.starts[index] > this.end) break;
      const from = Math.max(x, this.xOf(layer.starts[index]));
      const to = this.xOf(layer.ends[index]);
      if (to - from >= 2) {
        this.drawSpan(layer, index, look, from, to);
        x = to + 1e-3;
        continue;
      }
      x = Math.floor(from) + 1;
      const covered = layer.totalUntil(this.start + (x - left) / scale) - layer.totals[index];
      const share = (covered - Math.max(0, time - layer.starts[index])) * scale;
      const run = runs[Math.max(0, Math.min(Math.floor(share * SHADES), SHADES - 1))];
      if (run.at(-1) === x - 1) run[run.length - 1] = x;
      else run.push(x - 1, x);
    }
    this.pen.fillStyle = look.colour;
    runs.forEach((run, shade) => {
      this.pen.globalAlpha = (look.alpha ?? 1) * (0.45 + (0.55 * shade) / (SHADES - 1));
      for (let at = 0; at < run.length; at += 2)
        this.pen.fillRect(run[at], look.y, run[at + 1] - run[at], look.height);
    });
    this.pen.globalAlpha = 1;
  }

  drawEventMarks(offset) {
    const [first, limit] = [events.firstFrom(this.start), events.firstFrom(this.end + 1)];
    const colour = this.colour("text");
    for (let index = first; limit - first <= MOST_EVENT_MARKS && index < limit; index++) {
      const lane = this.laneNamed.get(events.context(index));
      if (lane) this.fill(colour, this.xOf(events.times[index]), lane.top - offset, 1, 4, 0.6);
    }
  }

  drawAxis() {
    const { right, scale, height } = this.view;
    const unit = unitFor(Math.max(Math.abs(this.start - zero), Math.abs(this.end - zero)) / 2);
    const least = 110 / scale / unit.ticks;
    const power = 10 ** Math.floor(Math.log10(least));
    const step = [1, 2, 5, 10].map((each) => each * power).find((each) => each >= least);
    const places = Math.max(0, -Math.floor(Math.log10(step) + 1e-9));
    const first = Math.ceil((this.start - zero) / unit.ticks / step);
    this.fill(this.colour("panel"), 0, 0, right, AXIS_HEIGHT);
    this.fill(this.colour("line"), 0, AXIS_HEIGHT - 1, right, 1);
    for (let count = 0; count < right / 100; count++) {
      const value = (first + count) * step;
      const x = this.xOf(zero + value * unit.ticks);
      if (x >= right) return;
      this.fill(this.colour("line"), x, 6, 1, height, 0.7);
      this.label(`${value.toFixed(places)} ${unit.name}`, this.colour("quiet"), x + 4, 13, 106);
    }
  }

  drawMarkers() {
    const { height } = this.view;
    if (this.band) {
      const [from, to] = this.band.map((time) => this.xOf(time));
      this.fill(this.colour("chosen"), from, 0, to - from, height);
    }
    if (this.focus() !== undefined)
      this.fill(this.colour("problem"), this.xOf(this.cursor) - 1, 0, 1.5, height);
  }
}
