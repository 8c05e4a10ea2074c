// Lines of a kernel's source: around a finding, and a whole file with its coverage.

const coveredFiles = data.coverage.flatMap((operator) => operator.files.map((file) => ({ ...file, op: operator.op })));

// `stateOf` gives a line's class by its number.
function listing(lines, first, stateOf) {
  const rows = lines.map((text, offset) => {
    const row = make("div", stateOf(first + offset), text);
    return attributed(row, { "data-line": first + offset });
  });
  return attributed(make("pre", "source", make("div", "", rows)), { tabindex: 0 });
}

function placeName({ path, line, location }) {
  const isCovered = coveredFiles.some((file) => file.path === path && file.lines);
  return isCovered ? link({ view: "coverage", file: path, line }, "code", location) : make("span", "code", location);
}

function placeView(note, place) {
  const lines = place.lines.length > 0 && listing(place.lines, place.first, (line) => line === place.line && "blamed");
  return make("div", "place", caption(`${note} `, placeName(place)), lines);
}

function findingView({ kind, message, warning, core, place, calls = [], related = [] }) {
  return make(
    "div",
    `finding ${warning ? "caution" : "failed"}`,
    make("p", "", badge(warning ? "caution" : "failed", warning ? `${kind} (warning)` : kind), ` ${message}`),
    place && placeView(core === undefined ? "At" : `On core ${core}, at`, place),
    calls.map((call) => placeView("Called from", call)),
    related.map(([note, other]) => placeView(`${note}:`, other)),
  );
}

function fileCoverage(file, chosenLine) {
  const [reached, missed] = [new Set(file.reached), new Set(file.missed)];
  const stateOf = (line) => {
    const state = reached.has(line) ? "reached" : missed.has(line) ? "missed" : "";
    return line === chosenLine ? `${state} chosen` : state;
  };
  const starts = file.missed.filter((line) => !missed.has(line - 1));
  const jumps = starts.map((line) => link({ ...address(), line }, "badge failed", String(line)));
  return make(
    "section",
    "",
    make("p", "", link({ view: "coverage" }, "", "← Coverage")),
    heading(make("span", "code", file.path)),
    caption(
      `${count(reached.size)} of ${counted(reached.size + missed.size, "line")} reached. A missed line is marked with !`,
    ),
    jumps.length > 0 && make("div", "chips", "Missed from line", jumps),
    file.lines
      ? listing(file.lines, 1, stateOf)
      : make("p", "empty", "The file was not on the machine that wrote this page."),
  );
}

function reachBadges({ reached, missed }) {
  const badges = [
    ...missed.map((each) => badge("failed", `missed: ${each}`)),
    ...reached.map((each) => badge("passed", `${each}`)),
  ];
  return badges.length > 0 && make("div", "chips", badges);
}

function operatorCoverage({ op, tiling_keys, dtype_columns, files }) {
  const rows = files.map(({ path, reached, missed }) => {
    const total = reached.length + missed.length;
    const lines = [
      `${count(reached.length)} of ${count(total)}`,
      meter(reached.length / total, missed.length ? "caution" : "passed"),
    ];
    return make("div", "file", link({ view: "coverage", op, file: path }, "code", path), make("span", "number", lines));
  });
  const reach = [
    ["tiling keys", reachBadges(tiling_keys)],
    ["dtype columns", reachBadges(dtype_columns)],
    ["lines", rows],
  ];
  return make("section", "", heading(`Coverage of ${op}`), facts(reach, "rows"));
}

function coverageView(settings) {
  const file = coveredFiles.find(({ op, path }) => path === settings.file && (!settings.op || op === settings.op));
  return file ? fileCoverage(file, Number(settings.line)) : data.coverage.map(operatorCoverage);
}
