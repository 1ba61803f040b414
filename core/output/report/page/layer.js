// Spans of one activity that do not overlap, with running totals so that any stretch sums at once.

class Layer {
  // A span has a `start` and an `end`. `traits` are the `activity`, and a `depth` or a `core`.
  constructor(traits, spans) {
    Object.assign(this, { depth: 0, ...traits, spans });
    spans.sort((a, b) => a.start - b.start);
    this.totals = new Float64Array(spans.length + 1);
    spans.forEach((span, index) => {
      span.start = Math.max(span.start, index ? spans[index - 1].end : 0);
      span.end = Math.max(span.end, span.start);
      this.totals[index + 1] = this.totals[index] + span.end - span.start;
    });
  }

  firstEndingAfter(time) {
    return firstWhere(this.spans.length, (index) => this.spans[index].end > time);
  }

  totalUntil(time) {
    const index = this.firstEndingAfter(time);
    return this.totals[index] + Math.max(0, time - (this.spans[index]?.start ?? time));
  }

  // The span that comes within `slack` of this time, if any.
  spanNear(time, slack) {
    const span = this.spans[this.firstEndingAfter(time - slack)];
    return span?.start <= time + slack ? span : undefined;
  }
}

// The stretches of [start, end) that no layer covers.
function uncovered(layers, start, end) {
  const covered = layers.flatMap((layer) => layer.spans).sort((a, b) => a.start - b.start);
  const rest = [];
  for (const span of [...covered, { start: end, end }]) {
    if (span.start > start) rest.push({ start, end: span.start });
    start = Math.max(start, span.end);
  }
  return rest;
}
