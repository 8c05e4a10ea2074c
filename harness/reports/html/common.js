"use strict";

const byId = (id) => document.getElementById(id);
const data = JSON.parse(byId("data").textContent);
const NO_DTYPE = "no tensor";
const BY_URGENCY = ["failed", "error", "unverified", "xfailed", "passed", "skipped"];
const CONTROL_CHARACTERS = /[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]/g;

// JSON has no infinity or NaN, so they arrive as text. Either is beyond any limit.
const toNumber = (value) => (typeof value === "string" ? Infinity : value);

const cases = data.rows.map(([id, status, op, dtype, standard, used, abs, rel, ulp, reason, rerun, details]) => ({
  id,
  status: data.words[status],
  urgency: BY_URGENCY.indexOf(data.words[status]),
  op: data.words[op] || "unnamed",
  dtype: data.words[dtype] || NO_DTYPE,
  standard: data.words[standard],
  used: toNumber(used),
  abs: toNumber(abs),
  rel: toNumber(rel),
  ulp: toNumber(ulp),
  reason,
  rerun,
  details,
}));

const isRed = (item) => item.status === "failed" || item.status === "error";
const count = (number) => number.toLocaleString("en-US");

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
  for (const child of children.flat()) {
    if (child) element.append(typeof child === "string" ? printable(child) : child);
  }
  return element;
}

function button(className, text, action) {
  const element = make("button", className, text);
  element.addEventListener("click", action);
  return element;
}

function figure(value) {
  if (value === null) return "";
  if (value === Infinity) return "∞";
  return value && (value < 1e-3 || value >= 1e5) ? value.toExponential(1) : String(Number(value.toPrecision(3)));
}

// How much of its limit a case used, as a figure and a bar.
function meter(used) {
  if (used === null) return [];
  const fill = make("span", used > 1 ? "failed" : used > 0.8 ? "caution" : "passed");
  fill.style.width = `${Math.min(used, 1) * 100}%`;
  const percent = (used > 1 ? Math.ceil : Math.round)(used * 100);
  return [used < 10 ? `${percent}%` : `${figure(used)}×`, make("span", "meter", fill)];
}

// Heights are logarithmic, so that a handful stays visible beside thousands.
function barChart(bins, height) {
  const most = Math.log1p(Math.max(1, ...bins.map((bin) => bin.count)));
  const bars = bins.map((bin) => {
    const fill = make("div", `fill ${bin.tone ?? ""}`);
    fill.style.height = `${(height * Math.log1p(bin.count)) / most}px`;
    if (bin.colour) fill.style.background = bin.colour;
    return make("div", "bar", bin.count > 0 && count(bin.count), fill, make("div", "label", bin.label));
  });
  return make("div", "bars", bars);
}
