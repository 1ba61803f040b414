// The state at the halt: each task, what it waits for, its free stack and its call stack.

function waitText({ wait, waits_for: object, held_by: holder }) {
  const what = { queue_receive: "item from", queue_send: "room in" }[wait] ?? wait?.replaceAll("_", " ");
  return visible(joined(", held by ", joined(" ", what, object), holder));
}

function timeoutText({ timeout, ticks_left: left }) {
  if (left !== null) return countText(left, "tick");
  return timeout === null ? "" : timeout ? "yes" : "none";
}

function buildCallStack(where, { backtrace }) {
  if (!backtrace.length) return element("span", "quiet", "its registers are not known");
  const frames = backtrace.map((frame, depth) =>
    [`#${depth}`, `0x${frame.pc.toString(16).padStart(8, "0")}`, placeText(frame) || "??"]);
  return element("details", "", element("summary", "", where || "??"), buildGrid("frames", frames));
}

function fillHalt() {
  const tasks = data.tasks_at_halt;
  byId("halt-section").hidden = !tasks && !data.failure;
  if (data.failure) byId("halt").append(element("pre", "panel", data.failure.trimEnd()));
  if (!tasks) return;
  const freeStack = (bytes, task) =>
    task.stack_overflow ? element("strong", "bad", "overflowed") : Number.isFinite(bytes) ? numberText(bytes) : "unknown";
  const remarks = data.kernel_remarks.split("\n").filter(Boolean);
  byId("halt-title").append(cutText(tasks));
  byId("halt").append(
    ...remarks.map((line) => element("p", "quiet", line)),
    buildTable(tasks, [
      textColumn("task", (task) => visible(task.name)),
      textColumn("state", (task) => (hasCores && task.core !== null ? `running on core ${task.core}` : task.state)),
      numberColumn("priority", "priority", (now, task) => (now === task.base_priority ? `${now}` : `${now} (own ${task.base_priority})`)),
      textColumn("waits for", waitText),
      textColumn("timeout", timeoutText),
      { heading: "free stack, bytes", value: (task) => (task.stack_overflow ? -1 : task.least_free_stack ?? undefined), show: freeStack },
      textColumn("call stack", placeText, buildCallStack),
    ]),
  );
}
