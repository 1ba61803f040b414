// What the mouse, a finger and the keyboard do in the timeline.

const LEAST_DRAG_PIXELS = 4;
const LANES_IN_A_PAGE = 10;

// Runs the action that the key has, if any. The browser keeps its own shortcuts.
function pressKey(event, actions) {
  if (!Object.hasOwn(actions, event.key) || event.ctrlKey || event.metaKey || event.altKey) return false;
  event.preventDefault();
  actions[event.key]();
  return true;
}

class Gestures {
  constructor(explorer) {
    const { timeline } = explorer;
    const { canvas, scroller } = timeline;
    Object.assign(this, { explorer, timeline, drag: null });
    scroller.addEventListener("keydown", (event) => this.pressKey(event));
    scroller.addEventListener("blur", () => timeline.tooltipAt === "cursor" && timeline.setTooltip(null));
    canvas.addEventListener("wheel", (event) => this.turnWheel(event), { passive: false });
    canvas.addEventListener("pointerdown", (event) => this.beginDrag(event));
    canvas.addEventListener("pointermove", (event) => this.movePointer(event));
    canvas.addEventListener("pointerup", (event) => this.endDrag(event));
    canvas.addEventListener("pointercancel", () => (this.drag = null));
    // A finger leaves as it lifts, and its tooltip stays until the next touch or scroll.
    canvas.addEventListener("pointerleave", (event) => event.pointerType === "touch" || timeline.setTooltip(null));
    window.addEventListener("pointerdown", () => timeline.setTooltip(null));
    window.addEventListener("scroll", () => timeline.setTooltip(timeline.tooltipAt?.isTap ? null : timeline.tooltipAt));
    byId("zoom-in").addEventListener("click", () => timeline.zoom(0.5));
    byId("zoom-out").addEventListener("click", () => timeline.zoom(2));
    byId("zoom-all").addEventListener("click", () => timeline.showAll());
  }

  pressKey(event) {
    const { explorer, timeline } = this;
    const step = (timeline.end - timeline.start) / 5;
    const isOurs = pressKey(event, {
      "+": () => timeline.zoom(0.5),
      "=": () => timeline.zoom(0.5),
      "-": () => timeline.zoom(2),
      ArrowLeft: () => timeline.move(-step),
      ArrowRight: () => timeline.move(step),
      Home: () => timeline.showAll(),
      ArrowUp: () => timeline.stepLane(-1),
      ArrowDown: () => timeline.stepLane(1),
      PageUp: () => timeline.stepLane(-LANES_IN_A_PAGE),
      PageDown: () => timeline.stepLane(LANES_IN_A_PAGE),
      Enter: () => explorer.stepEvent(0),
      n: () => explorer.stepEvent(1),
      p: () => explorer.stepEvent(-1),
      m: () => explorer.toggleMeasuring(),
    });
    if (isOurs) timeline.setTooltip("cursor");
    if (event.key === "Escape") timeline.setTooltip(null);
  }

  // Over the names, the wheel scrolls as usual.
  turnWheel(event) {
    const { timeline } = this;
    const time = timeline.timeAt(event.clientX);
    if (time < timeline.start) return;
    event.preventDefault();
    const pixels = event.deltaMode ? 30 : 1;
    if (Math.abs(event.deltaX) > Math.abs(event.deltaY)) timeline.move((event.deltaX * pixels) / timeline.scale);
    else timeline.zoom(Math.exp((event.deltaY * pixels) / 300), time);
  }

  beginDrag(event) {
    if (event.button) return;
    const { clientX: x, clientY: y, shiftKey: measures } = event;
    this.drag = { x, y, measures, time: this.timeline.timeAt(x), scrollTop: this.timeline.scroller.scrollTop };
    this.timeline.canvas.setPointerCapture(event.pointerId);
  }

  movePointer({ clientX: x, clientY: y }) {
    const { drag, timeline } = this;
    if (!drag) return timeline.setTooltip({ x, y });
    drag.moved ||= Math.hypot(x - drag.x, y - drag.y) >= LEAST_DRAG_PIXELS;
    if (!drag.moved) return;
    if (drag.measures) {
      const inView = (time) => Math.max(timeline.start, Math.min(time, timeline.end));
      return timeline.measure(inView(drag.time), inView(timeline.timeAt(x)));
    }
    timeline.move(drag.time - timeline.timeAt(x));
    timeline.scroller.scrollTop = drag.scrollTop + drag.y - y;
  }

  endDrag({ clientX: x, clientY: y, pointerType }) {
    const place = this.drag && !this.drag.moved && this.timeline.placeAt({ x, y });
    this.drag = null;
    if (!place) return;
    this.explorer.pickPlace(place);
    this.timeline.setTooltip({ x, y, isTap: pointerType === "touch" });
  }
}
