// The list of events. Only the rows in view exist in the page.

const EVENT_HEIGHT = 22;
const EVENT_ROWS = 17;

class EventList {
  constructor(onPick) {
    Object.assign(this, { onPick, chosen: -1 });
    this.scroller = byId("events");
    this.scroller.addEventListener("scroll", () => this.draw());
    byId("search").addEventListener("input", () => this.search());
    this.search();
  }

  search() {
    let matches = Uint32Array.from({ length: events.count }, (_, index) => index);
    for (const word of byId("search").value.toLowerCase().split(/\s+/).filter(Boolean)) {
      const inName = names.map((name) => name.toLowerCase().includes(word));
      this.lowered ??= Array.from(events.times, (_, index) => events.details(index).toLowerCase());
      matches = matches.filter(
        (index) =>
          inName[events.kind(index)] ||
          inName[events.context(index)] ||
          inName[events.object(index)] ||
          this.lowered[index].includes(word),
      );
    }
    this.matches = matches;
    byId("matches").textContent =
      (matches.length < events.count ? `${matches.length.toLocaleString("en")} of ` : "") +
      countText(events.count, "event");
    byId("events-height").style.height = `${matches.length * EVENT_HEIGHT}px`;
    this.scrollTo(Math.max(this.chosen, 0));
  }

  scrollTo(index) {
    const row = firstWhere(this.matches.length, (each) => this.matches[each] >= index);
    this.scroller.scrollTop = (row - 6) * EVENT_HEIGHT;
    this.draw();
  }

  // Shows an event, also if the search hides it.
  choose(index) {
    this.chosen = index;
    if (this.matches.includes(index)) {
      this.scrollTo(index);
    } else {
      byId("search").value = "";
      this.search();
    }
  }

  row(index) {
    const core = data.cores > 1 ? `[${events.core(index)}] ` : "";
    const cells = [
      events.hasTime(index) ? momentText(events.times[index]) : "",
      core + names[events.context(index)],
      names[events.kind(index)],
      names[events.object(index)],
      events.details(index),
    ].map((text) => Object.assign(element("span", "", text), { title: text }));
    const row = element("div", index === this.chosen ? "event chosen" : "event", ...cells);
    row.addEventListener("click", () => {
      this.chosen = index;
      this.draw();
      this.onPick(events.times[index]);
    });
    return row;
  }

  draw() {
    const first = Math.floor(this.scroller.scrollTop / EVENT_HEIGHT);
    const rows = byId("event-rows");
    rows.style.transform = `translateY(${first * EVENT_HEIGHT}px)`;
    rows.replaceChildren(...Array.from(this.matches.subarray(first, first + EVENT_ROWS), (index) => this.row(index)));
  }
}
