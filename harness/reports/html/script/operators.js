// Each operator's results by dtype, and how near the cases came to failing.

const NEARNESS = [
  { label: "exact", upTo: 0, tone: "passed" },
  { label: "≤20%", upTo: 0.2, tone: "passed" },
  { label: "≤40%", upTo: 0.4, tone: "passed" },
  { label: "≤60%", upTo: 0.6, tone: "passed" },
  { label: "≤80%", upTo: 0.8, tone: "passed" },
  { label: "≤100%", upTo: 1, tone: "caution" },
  { label: "≤10×", upTo: 10, tone: "failed" },
  { label: ">10×", upTo: Infinity, tone: "failed" },
];

function tallied(tallies, name, item) {
  if (!tallies.has(name))
    tallies.set(name, { name, all: 0, good: 0, red: 0, abs: null, used: null, dtypes: new Map() });
  const tally = tallies.get(name);
  tally.all += 1;
  tally.good += isGood(item);
  tally.red += isRed(item);
  for (const key of ["abs", "used"]) {
    if (item[key] !== null) tally[key] = Math.max(tally[key], item[key]);
  }
  return tally;
}

// Non-finite outputs first, then by failures, and then by name.
function tallyOperators() {
  const tallies = new Map();
  for (const item of cases) {
    if (item.status !== "gone") tallied(tallied(tallies, item.op, item).dtypes, item.dtype, item);
  }
  const isNonFinite = (tally) => tally.red > 0 && tally.abs === Infinity;
  const sorted = [...tallies.values()].sort(
    (first, second) =>
      isNonFinite(second) - isNonFinite(first) || second.red - first.red || (first.name < second.name ? -1 : 1),
  );
  return sorted.map((tally, urgency) => ({ ...tally, urgency }));
}

function tallyBadge(tally, filters, label = "") {
  const tone = tally.red ? "failed" : tally.good === tally.all ? "passed" : "unverified";
  return link(filters, `badge ${tone}`, `${label}${count(tally.good)}/${count(tally.all)}`);
}

function nameAndDtypes({ name, dtypes }) {
  const sorted = [...dtypes.values()].sort((first, second) => second.red - first.red || second.all - first.all);
  return make(
    "div",
    "chips",
    make("strong", "", name),
    sorted.map((tally) => tallyBadge(tally, { op: name, dtype: tally.name }, `${tally.name} `)),
  );
}

const OPERATOR_COLUMNS = [
  { key: "urgency", title: data.isGoldenOnly ? "golden ran" : "passed", cell: (op) => tallyBadge(op, { op: op.name }) },
  { key: "name", title: "operator", cell: nameAndDtypes },
  { key: "all", title: "cases", figures: true, cell: (op) => count(op.all) },
  { key: "abs", title: "max abs", figures: true, cell: (op) => figure(op.abs) },
  { key: "used", title: "limit used", figures: true, cell: (op) => limitUsed(op.used) },
];

function nearness() {
  const bins = NEARNESS.map((bin) => ({ ...bin, count: 0 }));
  for (const item of cases) {
    if (item.used !== null) bins.find((bin) => item.used <= bin.upTo).count += 1;
  }
  const nearest = link({ status: "passed", sort: "used" }, "", "The passes that came nearest");
  const title = make("h3", "", "Share of its limit that each case used");
  return bins.some((bin) => bin.count) && make("section", "", title, barChart(bins), caption(nearest));
}

function operatorsView(settings) {
  const matches = matcher(settings.q);
  const textOf = (op) => [op.name, ...op.dtypes.keys()].join("\n").toLowerCase();
  const chosen = tallyOperators().filter((op) => matches(textOf, op));
  const tools = [heading("Operators"), clearButton(settings)];
  const list = make("section", "", table(tools, OPERATOR_COLUMNS, chosen, "No operator matches."));
  return make("div", "beside", list, nearness());
}
