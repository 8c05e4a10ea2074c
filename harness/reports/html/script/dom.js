"use strict";
// Making elements, and the figures in them.

const CONTROL_CHARACTERS = /[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]/g;
const NUMBERS = new Intl.NumberFormat("en-US");

const byId = (id) => document.getElementById(id);
const count = (number) => NUMBERS.format(number);
const counted = (number, word) => `${count(number)} ${word}${number === 1 ? "" : "s"}`;
const indexText = (index) => `[${index.join(", ")}]`;

function printable(text) {
  return text.replace(CONTROL_CHARACTERS, (character) => {
    const code = character.charCodeAt(0);
    return code < 256 ? `\\x${code.toString(16).padStart(2, "0")}` : `\\u${code.toString(16)}`;
  });
}

// The only way in which text reaches the page, and it never parses markup.
function make(tag, className, ...children) {
  const element = document.createElement(tag);
  if (className) element.className = className;
  for (const child of children.flat(Infinity)) {
    if (child) element.append(typeof child === "string" ? printable(child) : child);
  }
  return element;
}

function attributed(element, attributes) {
  for (const [name, value] of Object.entries(attributes)) {
    if (value !== null) element.setAttribute(name, value);
  }
  return element;
}

// Focus returns to the control with the same key when the view is drawn again.
function button(key, className, text, action) {
  const element = attributed(make("button", className, text), { "data-key": key });
  element.addEventListener("click", action);
  return element;
}

const badge = (tone, text) => make("span", `badge ${tone}`, text);
const caption = (...children) => make("p", "caption", children);
const heading = (...children) => attributed(make("h2", "", children), { tabindex: -1 });

// Pairs of a name and a value. One without a value is left out.
function facts(pairs, className = "facts") {
  const given = pairs.filter(([, value]) => value);
  return make(
    "dl",
    className,
    given.map(([name, value]) => make("div", "", make("dt", "", name), make("dd", "", value))),
  );
}

function figure(value) {
  if (value === null) return "";
  if (value === Infinity) return "non-finite";
  return value && (value < 1e-3 || value >= 1e5) ? value.toExponential(1) : String(Number(value.toPrecision(3)));
}

function duration(microseconds) {
  if (microseconds === null) return "";
  if (microseconds < 1e3) return `${microseconds.toFixed(1)} µs`;
  return microseconds < 1e6 ? `${(microseconds / 1e3).toFixed(2)} ms` : `${(microseconds / 1e6).toFixed(2)} s`;
}

function share(used) {
  if (used === null) return "";
  if (used === Infinity) return "∞";
  return used < 10 ? `${(used > 1 ? Math.ceil : Math.round)(used * 100)}%` : `${figure(used)}×`;
}

function meter(part, tone) {
  const fill = make("span", tone);
  fill.style.width = `${Math.min(part, 1) * 100}%`;
  return make("span", "meter", fill);
}

// How much of its limit a case used, as a figure and a bar.
function limitUsed(used) {
  return used === null ? "" : [share(used), meter(used, used > 1 ? "failed" : used > 0.8 ? "caution" : "passed")];
}

// Heights are logarithmic, so that a handful stays visible beside thousands.
function barChart(bins) {
  const most = Math.log1p(Math.max(1, ...bins.map((bin) => bin.count)));
  const bars = bins.map((bin) => {
    const fill = make("div", `fill ${bin.tone}`);
    fill.style.height = `${(70 * Math.log1p(bin.count)) / most}px`;
    return make("div", "bar", bin.count > 0 && count(bin.count), fill, make("div", "label", bin.label));
  });
  return make("div", "bars", bars);
}
