// Draws one frame of the timeline. It costs by its pixels, however many spans are in view.

const AXIS_HEIGHT = 26;
const ROW_HEIGHT = 22;
const SLICE_HEIGHT = 17;
const VALUES_HEIGHT = 44;
const CORE_COLOURS = 8;
const MOST_EVENT_MARKS = 400;
const SHADES = 5;

function laneSize(lane) {
  if (lane.role === "values") return VALUES_HEIGHT;
  return ROW_HEIGHT + SLICE_HEIGHT * Math.max(...lane.layers.map((layer) => layer.depth));
}

function runningColourName({ role, core }) {
  if (role === "isr" || role === "idle") return role;
  return hasCores && core >= 0 ? `core-${core % CORE_COLOURS}` : "core-0";
}

class Painter {
  constructor(timeline) {
    const { canvas, scroller, start, end, scale } = timeline;
    const [right, height] = [scroller.clientWidth, Math.min(scroller.clientHeight, timeline.height)];
    Object.assign(this, { timeline, start, end, scale, right, height, left: timeline.labelWidth });
    this.offset = scroller.scrollTop;
    this.style = getComputedStyle(canvas);
    canvas.width = right * devicePixelRatio;
    canvas.height = height * devicePixelRatio;
    canvas.style.height = `${height}px`;
    this.pen = canvas.getContext("2d");
    this.pen.scale(devicePixelRatio, devicePixelRatio);
    this.pen.font = "12px system-ui, sans-serif";
    this.pen.textBaseline = "middle";
  }

  draw() {
    this.timeline.shown.forEach((lane, index) => {
      const top = lane.top - this.offset;
      if (top + lane.size > 0 && top < this.height) this.drawLane(lane, top, index % 2);
    });
    for (const layer of lanes[0]?.role === "gaps" ? lanes[0].layers : [])
      this.drawLayer(layer, { y: 0, height: this.height, colour: this.colour(layer.activity), alpha: 0.18 });
    this.drawEventMarks();
    this.drawProofs();
    this.drawAxis();
    this.drawMarkers();
  }

  colour(name) {
    return this.style.getPropertyValue(`--${name}`);
  }

  xOf(time) {
    return Math.max(this.left, Math.min(this.left + (time - this.start) * this.scale, this.right));
  }

  timeOf(x) {
    return this.start + (x - this.left) / this.scale;
  }

  fill(colour, x, y, width, height, alpha = 1) {
    this.pen.fillStyle = colour;
    this.pen.globalAlpha = alpha;
    this.pen.fillRect(x, y, width, height);
    this.pen.globalAlpha = 1;
  }

  // Text that is too long loses its end, or with `tail` its middle: twins differ at their ends.
  label(text, colour, x, y, room, tail = 0) {
    const fits = room < 16 ? 0 : Math.floor((text.length * room) / this.pen.measureText(text).width);
    if (fits < Math.min(text.length, 5)) return;
    const last = Math.floor(fits * tail);
    const shown = fits >= text.length ? text : `${text.slice(0, fits - last - 2)}…${text.slice(text.length - last)}`;
    this.pen.fillStyle = colour;
    this.pen.fillText(shown, x, y, room);
  }

  hatching() {
    const tile = Object.assign(document.createElement("canvas"), { width: 6, height: 6 });
    const pen = tile.getContext("2d");
    pen.fillStyle = this.colour("idle");
    for (let at = 0; at < 6; at++) pen.fillRect(at, 5 - at, 1, 1);
    return this.pen.createPattern(tile, "repeat");
  }

  lookOf(lane, layer, top) {
    const bar = { y: top + 3 + layer.depth * SLICE_HEIGHT, height: 16 };
    const line = { y: top + 17, height: 2, colour: this.colour("blocked") };
    const nameOf = (span) => names[span.object];
    const inside = { textOf: nameOf, ink: this.colour(layer.role === "idle" ? "text" : "on-bar"), textY: bar.y + 9 };
    const above = { ink: this.colour("quiet"), textY: top + 10 };
    switch (layer.activity) {
      case "running":
        return { ...bar, ...(lane.role === "core" && inside), colour: this.colour(runningColourName(layer)) };
      case "slice":
        return { ...bar, ...inside, colour: this.colour("core-0"), ink: "#fff" };
      case "ready":
        return { y: top + 8, height: 6, colour: this.colour("ready") };
      case "blocked":
        return { ...line, ...above, textOf: nameOf };
      case "sleeping":
      case "suspended":
        return { ...line, y: top + 18, height: 1, alpha: 0.5 };
      case "unknown":
        return { ...bar, ...inside, colour: this.hatching(), ink: this.colour("text"), textOf: () => "no data" };
      default:
        return { ...bar, colour: this.colour(layer.activity) };
    }
  }

  drawLane(lane, top, striped) {
    if (striped) this.fill(this.colour("stripe"), 0, top, this.right, lane.size);
    if (lane === this.timeline.lane) this.fill(this.colour("chosen"), 0, top, this.left, lane.size);
    this.label(lane.label, this.colour("text"), 8, top + ROW_HEIGHT / 2, this.left - 12, 0.5);
    if (lane.role === "values") return this.drawValues(lane, top);
    for (const layer of lane.layers) this.drawLayer(layer, this.lookOf(lane, layer, top));
    if (lane.role === "gaps") this.drawGapTexts(top);
  }

  // A gap may be too thin for its text, which then stands beside it.
  drawGapTexts(top) {
    for (let x = this.left; x < this.right; ) {
      const index = gaps.firstEndingAfter(this.timeOf(x) - 0.5);
      const gap = gaps.spans[index];
      if (!gap || gap.start > this.end) return;
      const [from, to] = [this.xOf(gap.start), this.xOf(gap.end)];
      const text = gap.activity === "restart" ? "restart" : gap.texts[0].split(":")[0];
      const next = this.xOf(gaps.spans[index + 1]?.start ?? this.end);
      this.fill(this.colour(gap.activity), Math.min(from, this.right - 2), top + 3, 2, 16);
      if (to - from > Math.min(next - to, this.pen.measureText(text).width + 8)) this.label(text, this.colour("on-bar"), from + 4, top + 12, to - from - 8);
      else this.label(text, this.colour("text"), to + 6, top + 12, next - to - 10);
      x = Math.max(x, to) + 1 + this.scale / 2;
    }
  }

  drawSpan(layer, span, look, x, end) {
    const isSlice = layer.activity === "slice";
    const hue = isSlice && [...names[span.object].slice(0, 40)].reduce((sum, c) => (sum * 31 + c.charCodeAt(0)) % 360, 0);
    const seam = look.textOf && look.height > 2 ? 0.5 : 0;
    this.fill(isSlice ? `hsl(${hue} 45% 42%)` : look.colour, x, look.y, end - x - seam, look.height, look.alpha);
    if (look.textOf) this.label(look.textOf(span), look.ink, x + 4, look.textY, end - x - 8);
  }

  // A span of two pixels or more is drawn whole. Shorter ones shade their pixel by their sum, and
  // neighbours of one shade are drawn together.
  drawLayer(layer, look) {
    const runs = Array.from({ length: SHADES }, () => []);
    for (let x = this.left; x < this.right; ) {
      const time = this.timeOf(x);
      const index = layer.firstEndingAfter(time);
      const span = layer.spans[index];
      if (!span || span.start > this.end) break;
      const [from, to] = [Math.max(x, this.xOf(span.start)), this.xOf(span.end)];
      if (to - from >= 2) {
        this.drawSpan(layer, span, look, from, to);
        x = to + 1e-3;
        continue;
      }
      x = Math.floor(from) + 1;
      const covered = layer.totalUntil(this.timeOf(x)) - layer.totals[index];
      const share = (covered - Math.max(0, time - span.start)) * this.scale;
      const run = runs[Math.max(0, Math.min(Math.floor(share * SHADES), SHADES - 1))];
      if (run.at(-1) === x - 1) run[run.length - 1] = x;
      else run.push(x - 1, x);
    }
    runs.forEach((run, shade) => {
      const alpha = (look.alpha ?? 1) * (0.45 + (0.55 * shade) / (SHADES - 1));
      for (let at = 0; at < run.length; at += 2)
        this.fill(look.colour, run[at], look.y, run[at + 1] - run[at], look.height, alpha);
    });
  }

  // Each pixel shows the range of its values, so that no peak is lost.
  drawValues(lane, top) {
    const [layer] = lane.layers;
    const colour = this.colour(lane.kind === "kept" ? "ready" : "values");
    const yOf = (value) => top + lane.size - 4 - ((value - lane.low) / (lane.high - lane.low || 1)) * (lane.size - 8);
    const range = joined(" ", `${numberText(lane.low)} to ${numberText(lane.high)}`, lane.unit);
    this.label(range, this.colour("quiet"), 8, top + ROW_HEIGHT + 6, this.left - 12);
    const [area, line] = [new Path2D(), new Path2D()];
    let first = firstWhere(layer.spans.length, (index) => layer.spans[index].end >= this.start);
    for (let x = this.left; x < this.right; x++) {
      const [from, to] = [this.timeOf(x), this.timeOf(x + 1)];
      while (layer.spans[first]?.end < from) first++;
      let [low, high] = [Infinity, -Infinity];
      for (let index = first; layer.spans[index]?.start <= to; index++) {
        low = Math.min(low, layer.spans[index].value);
        high = Math.max(high, layer.spans[index].value);
      }
      if (low > high) continue;
      area.rect(x, yOf(Math.max(high, 0)), 1, yOf(Math.min(low, 0)) - yOf(Math.max(high, 0)));
      line.rect(x, yOf(high) - 0.75, 1, yOf(low) - yOf(high) + 1.5);
    }
    this.pen.fillStyle = colour;
    this.pen.fill(line);
    this.pen.globalAlpha = 0.3;
    this.pen.fill(area);
    this.pen.globalAlpha = 1;
  }

  drawEventMarks() {
    const [first, limit] = [events.firstFrom(this.start), events.firstFrom(this.end + 1)];
    for (let index = first; limit - first <= MOST_EVENT_MARKS && index < limit; index++) {
      const top = laneOfEvent(index)?.top;
      if (top) this.fill(this.colour("text"), this.xOf(events.times[index]), top - this.offset, 1, 4, 0.6);
    }
  }

  drawProofs() {
    this.pen.fillStyle = this.colour("problem");
    for (const { time, lane } of this.timeline.proofs) {
      if (!lane?.top || time < this.start || time > this.end) continue;
      const [x, y] = [this.xOf(time), lane.top - this.offset];
      this.pen.fill(new Path2D(`M${x - 5} ${y} h10 l-5 8 z`));
    }
  }

  drawAxis() {
    const unit = unitFor(Math.max(Math.abs(this.start - zero), Math.abs(this.end - zero)) / 2);
    const least = 80 / this.scale / unit.ticks;
    const power = 10 ** Math.floor(Math.log10(least));
    const step = [1, 2, 5, 10].map((each) => each * power).find((each) => each >= least);
    const places = Math.max(0, -Math.floor(Math.log10(step) + 1e-9));
    const first = Math.ceil((this.start - zero) / unit.ticks / step);
    this.fill(this.colour("panel"), 0, 0, this.right, AXIS_HEIGHT);
    this.fill(this.colour("line"), 0, AXIS_HEIGHT - 1, this.right, 1);
    for (let count = 0; count < this.right / 80; count++) {
      const value = (first + count) * step;
      const x = this.xOf(zero + value * unit.ticks);
      if (x >= this.right) return;
      const text = `${value.toFixed(places)} ${unit.name}`;
      this.fill(this.colour("line"), x, 6, 1, this.height, 0.7);
      if (x + 4 + this.pen.measureText(text).width < this.right) this.label(text, this.colour("quiet"), x + 4, 13, 120);
    }
  }

  drawMarkers() {
    const { band, measurement, cursorInView } = this.timeline;
    if (band) this.fill(this.colour("problem"), this.xOf(band[0]), AXIS_HEIGHT - 4, this.xOf(band[1]) - this.xOf(band[0]), 3);
    if (measurement) {
      const [from, to] = measurement.map((time) => this.xOf(time));
      this.fill(this.colour("chosen"), from, 0, to - from, this.height);
      this.fill(this.colour("text"), from, 1, to - from, 2);
    }
    if (cursorInView !== undefined)
      this.fill(this.colour("problem"), Math.min(this.xOf(cursorInView), this.right - 1) - 1, 0, 1.5, this.height);
  }
}
