
// By level: exact, eight decades of error, and NaN or infinity.
const LEVEL_COLOURS = [
  "#dfe5ec", "#c8dbee", "#b4d3e3", "#b9dcc4", "#e4e6a3", "#f8d778", "#f5a54f", "#e5642f", "#b3152a", "#6a2bb8",
];
const CELL_PIXELS = 8;

function heatMap(picture) {
  const canvas = make("canvas");
  canvas.setAttribute("role", "img");
  canvas.setAttribute("aria-label", "Error heat map");
  canvas.width = picture.cells[0].length * CELL_PIXELS;
  canvas.height = picture.cells.length * CELL_PIXELS;
  const context = canvas.getContext("2d");
  picture.cells.forEach((row, y) => {
    [...row].forEach((level, x) => {
      if (level === " ") return;
      context.fillStyle = LEVEL_COLOURS[level];
      context.fillRect(x * CELL_PIXELS, y * CELL_PIXELS, CELL_PIXELS, CELL_PIXELS);
    });
  });
  const size = `${count(picture.rows)} rows of ${count(picture.columns)}`;
  const layout = picture.folded ? `One axis, folded into ${size}.` : `${size}, with the last axis across.`;
  const caption = make("p", "caption", `${layout} A cell shows its worst element.`);
  return make("div", "", make("h3", "", `Error heat map of ${picture.output}`), canvas, caption);
}

function histogram(picture) {
  const last = picture.counts.length - 1;
  const labelOf = (level) => {
    const decade = picture.top - (last - 1 - level);
    if (level === 0) return "exact";
    if (level === last) return "NaN, ∞";
    return level === 1 ? "less" : `1e${decade}`;
  };
  const bins = picture.counts.map((count, level) => ({ count, label: labelOf(level), colour: LEVEL_COLOURS[level] }));
  const caption = make("p", "caption", "Elements by decade, against the golden in the output's dtype.");
  return make("div", "", make("h3", "", "Histogram of absolute errors"), barChart(bins, 110), caption);
}

function pictures(picture) {
  if (typeof picture === "string") return make("p", "muted", picture);
  return make("div", "pictures", heatMap(picture), histogram(picture));
}

function outputLine([name, passed, what, standard, mismatches, worst]) {
  const parts = [`${what} under ${standard}`, mismatches && `${count(mismatches)} mismatched`, worst && `worst ${worst}`];
  const badge = make("span", `badge ${passed ? "passed" : "failed"}`, name);
  return make("p", "", badge, ` ${parts.filter(Boolean).join("; ")}`);
}

function findingLines([kind, message, warning, places]) {
  const badge = make("span", `badge ${warning ? "caution" : "failed"}`, kind);
  return [make("p", "", badge, ` ${message}`), places && make("pre", "", places)];
}

function command(text) {
  const line = make("pre", "", text);
  const copy = button("copy", "Copy", () => {
    getSelection().selectAllChildren(line); // for browsers that keep the clipboard from a local file
    navigator.clipboard?.writeText(text).then(() => (copy.textContent = "Copied"), () => {});
  });
  return make("div", "command", line, copy);
}

function detailsOf(item) {
  const { findings = [], outputs = [], moreOutputs, picture, facts = [], trace } = item.details ?? {};
  return [
    ...findings.flatMap(findingLines),
    ...outputs.map(outputLine),
    moreOutputs && make("p", "muted", `and ${count(moreOutputs)} more outputs`),
    picture && pictures(picture),
    trace && make("pre", "", trace),
    item.rerun && command(item.rerun),
    make("p", "caption", [["standard", item.standard], ...facts].map((fact) => fact.join(": ")).join(" · ")),
    !item.details && make("p", "muted", "In a run this large, the rest of this case is in report.json."),
  ];
}
