// Which events the list shows: an exact task, object, kind and core, and words.

// For each menu: the name that an event has there, if any, and the value that this stands for.
const byName = (nameOf) => ({
  valueOf: (index) => identities[nameOf(index)] || -1,
  textOf: (index) => names[nameOf(index)],
});
const MENUS = {
  "filter-task": byName(events.context),
  "filter-object": byName(events.object),
  "filter-kind": byName(events.kind),
  "filter-core": { valueOf: events.core, textOf: (index) => `Core ${events.core(index)}` },
};

class Filters {
  constructor(onChange) {
    const { compare } = new Intl.Collator("en", { numeric: true });
    for (const [id, { valueOf, textOf }] of Object.entries(MENUS)) {
      const newest = new Map();
      for (let index = 0; index < events.count; index++) newest.set(valueOf(index), index);
      newest.delete(-1);
      const options = Array.from(newest, ([value, index]) => new Option(textOf(index), value));
      for (const option of options.sort((a, b) => compare(a.textContent, b.textContent))) byId(id).append(option);
      byId(id).hidden = id === "filter-core" ? !hasCores : !options.length;
      byId(id).addEventListener("change", onChange);
    }
    byId("search").addEventListener("input", onChange);
  }

  // The events that pass, oldest first.
  matches() {
    let matches = events.where(() => true);
    for (const [id, { valueOf }] of Object.entries(MENUS)) {
      const { value } = byId(id);
      if (value) matches = matches.filter((index) => valueOf(index) === Number(value));
    }
    for (const word of byId("search").value.toLowerCase().split(/\s+/).filter(Boolean))
      matches = matches.filter(this.testFor(word));
    return matches;
  }

  testFor(word) {
    const inName = names.map((name) => name.toLowerCase().includes(word));
    this.details ??= Array.from(events.times, (_, index) => events.details(index).toLowerCase());
    return (index) =>
      inName[events.kind(index)] ||
      inName[events.context(index)] ||
      inName[events.object(index)] ||
      coreTag(events.core(index)) === word ||
      this.details[index].includes(word);
  }
}
