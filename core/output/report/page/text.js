// The data, and how its values become text and elements.

const data = JSON.parse(document.getElementById("data").textContent);
const frequency = data.statistics.frequency;

function byId(id) {
  return document.getElementById(id);
}

// Text only ever enters the page through this or textContent, so it is never read as markup.
function element(tag, className, ...children) {
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...children);
  return made;
}

function linkTo(text, action) {
  const link = Object.assign(element("a", "link", text), { href: "#" });
  link.addEventListener("click", (event) => {
    event.preventDefault();
    action();
  });
  return link;
}

// Shows control codes and overrides of direction, which could make one name pass for another.
function visible(text) {
  return (text ?? "").replace(
    /[\u0000-\u001f\u007f-\u009f\u202a-\u202e\u2066-\u2069]/g,
    (code) => `\\u${code.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}

function joined(separator, ...parts) {
  return parts.filter(Boolean).join(separator);
}

function numberText(value) {
  return value.toLocaleString("en", { maximumSignificantDigits: Number.isInteger(value) ? 21 : 6 });
}

function countText(count, noun) {
  return `${numberText(count)} ${noun}${count === 1 ? "" : "s"}`;
}

// As "save_packet at radio.c:88", or "" when nothing is known.
function placeText(place) {
  const file = place.file && `${place.file.split(/[/\\]/).pop()}:${place.line}`;
  return visible(joined(" at ", place.function, file));
}

// A snapshot's times count back from its last event.
const zero = data.from_end ? data.last : 0;

const UNITS = [["s", 1e9], ["ms", 1e6], ["us", 1e3], ["ns", 1]];

function nanoseconds(ticks) {
  return Number((BigInt(Math.round(ticks)) * 1000000000n) / BigInt(frequency));
}

function unitFor(ticks) {
  if (!frequency) return { name: "ticks", ticks: 1 };
  const [name, size] = UNITS.find(([, least]) => nanoseconds(ticks) >= least) ?? UNITS.at(-1);
  return { name, size, ticks: (size * frequency) / 1e9 };
}

// These two write a time just as base/clock.c does, which rounds toward zero.
function durationText(ticks) {
  if (!frequency) return `${Math.round(ticks)} tick${Math.round(ticks) === 1 ? "" : "s"}`;
  const { name, size } = unitFor(ticks);
  const length = nanoseconds(ticks);
  const places = size === 1 || length >= 100 * size ? 0 : length >= 10 * size ? 1 : 2;
  return `${(Math.floor(length / (size / 10 ** places)) / 10 ** places).toFixed(places)} ${name}`;
}

function momentText(time) {
  const sign = Math.round(time) < zero ? "-" : "";
  const distance = Math.abs(Math.round(time) - zero);
  if (!frequency) return `${sign}${distance} ticks`;
  const microseconds = Math.floor(nanoseconds(distance) / 1000);
  if (microseconds >= 1e7) return `${sign}${(microseconds / 1e6).toFixed(6)} s`;
  return `${sign}${(microseconds / 1e3).toFixed(3)} ms`;
}
