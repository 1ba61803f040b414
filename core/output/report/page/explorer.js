// Keeps the timeline and the list on the same event, and goes where a link leads.

class Explorer {
  constructor() {
    this.timeline = new Timeline();
    this.list = new EventList(this);
    this.gestures = new Gestures(this);
    this.isMeasuring = false;
    this.measuringFrom = undefined;
    byId("measure").addEventListener("click", () => this.toggleMeasuring());
  }

  // `lane` is given when the event is picked in the timeline.
  pick(index, lane) {
    if (index === undefined) return;
    const time = events.times[index];
    this.list.choose(index, Boolean(lane));
    this.timeline.chooseLane(lane ?? laneOfEvent(index));
    this.timeline.point(time);
    if (this.isMeasuring) this.timeline.measure((this.measuringFrom ??= time), time);
  }

  pickPlace({ lane, time, span }) {
    this.timeline.chooseLane(lane);
    const index = time === undefined ? undefined : eventNear(lane, time, span);
    if (index === undefined) return;
    // The view stays under the pointer, though the bar's event may lie outside it.
    const { start, end } = this.timeline;
    this.pick(index, lane);
    this.timeline.show(start, end);
  }

  // To the chosen lane's next event, or its previous one. A `step` of 0 takes the nearest.
  stepEvent(step) {
    const { timeline, list } = this;
    if (!timeline.lane) timeline.stepLane(0);
    const { lane, cursorInView } = timeline;
    if (!lane) return;
    const goesOn = step && cursorInView !== undefined && list.chosen !== undefined;
    this.pick(goesOn ? eventBeside(lane, list.chosen, step) : eventNear(lane, cursorInView ?? timeline.middle), lane);
  }

  // While it is on, the measurement reaches from the event that was chosen to the one that is.
  toggleMeasuring() {
    this.isMeasuring = !this.isMeasuring;
    this.measuringFrom = this.timeline.cursor;
    byId("measure").ariaPressed = this.isMeasuring;
    if (!this.isMeasuring) return;
    this.timeline.measurement = null;
    this.timeline.redraw();
    byId("measurement").textContent = `Pick ${this.measuringFrom === undefined ? "two events" : "another event"} to measure.`;
  }

  // `view` and `band` are stretches of time. The `event` is by default the lane's nearest to `time`.
  go({ view, band = view, time, lane, event, proofs = [] }) {
    const { timeline, list } = this;
    Object.assign(timeline, { band, proofs });
    timeline.frame(...view);
    if (time >= eventsFrom) event ??= lane ? eventNear(lane, time) : Math.min(events.firstFrom(time), events.count - 1);
    timeline.chooseLane(lane ?? (event >= 0 ? laneOfEvent(event) : undefined));
    timeline.point(time);
    if (time < Math.max(eventsFrom, data.lanes_from)) byId("window").textContent = "That is older than what this report holds.";
    byId(lanes.length ? "timeline-section" : "events-section").scrollIntoView();
    (lanes.length ? timeline : list).scroller.focus({ preventScroll: true });
    if (!(event >= 0)) return;
    list.choose(event, true);
    list.bringChosenOnScreen();
  }
}
