
const CHANGES_LISTED = 200;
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

function tallyOf(tallies, key) {
  if (!tallies.has(key)) tallies.set(key, { all: 0, passed: 0, red: 0, used: null, dtypes: new Map() });
  return tallies.get(key);
}

function add(tally, item) {
  tally.all += 1;
  tally.passed += item.status === "passed";
  tally.red += isRed(item);
  if (item.used !== null) tally.used = Math.max(tally.used, item.used);
}

function tallyOperators() {
  const operators = new Map();
  for (const item of cases) {
    const operator = tallyOf(operators, item.op);
    add(operator, item);
    add(tallyOf(operator.dtypes, item.dtype), item);
  }
  return [...operators].sort(([, first], [, second]) => second.red - first.red);
}

function tallyCell(tally, op, dtype) {
  if (!tally) return make("td");
  const tone = tally.red ? "failed" : tally.passed === tally.all ? "passed" : "unverified";
  const text = `${count(tally.passed)} / ${count(tally.all)}`;
  return make("td", "number", button(`badge ${tone}`, text, () => showOnly({ op, dtype })));
}

// Those with failures first and then the commonest, since the table may be wider than the page.
function dtypesByInterest() {
  const tallies = new Map();
  for (const item of cases) add(tallyOf(tallies, item.dtype), item);
  const sorted = [...tallies].sort(([, first], [, second]) => second.red - first.red || second.all - first.all);
  return sorted.map(([dtype]) => dtype);
}

function drawMatrix() {
  const dtypes = dtypesByInterest();
  const headings = ["limit used", "all", ...dtypes].map((text) => make("th", "number", text));
  const rows = tallyOperators().map(([op, tally]) => {
    const cells = dtypes.map((dtype) => tallyCell(tally.dtypes.get(dtype), op, dtype));
    const nearest = make("td", "number", meter(tally.used));
    return make("tr", "", make("td", "", op), nearest, tallyCell(tally, op, ""), cells);
  });
  byId("matrix").append(make("thead", "", make("tr", "", make("th", "", "operator"), headings)), make("tbody", "", rows));
}

function drawNearness() {
  const bins = NEARNESS.map((bin) => ({ ...bin, count: 0 }));
  for (const item of cases) {
    if (item.used !== null) bins.find((bin) => item.used <= bin.upTo).count += 1;
  }
  const compared = bins.some((bin) => bin.count);
  byId("nearness").append(compared ? barChart(bins, 148) : make("p", "muted", "No output was compared."));
}

function changeList(title, changes) {
  const rows = changes.slice(0, CHANGES_LISTED).map(([id, , message]) => {
    const name = button("plain code", id, () => showOnly({ q: id }));
    return make("tr", "", make("td", "", name), make("td", "reason", message));
  });
  const [, , , isRegression] = changes[0];
  const heading = make("span", `badge ${isRegression ? "failed" : "skipped"}`, `${title}: ${count(changes.length)}`);
  const more = changes.length > rows.length && make("p", "caption", "report.json lists them all.");
  const list = make("details", "", make("summary", "", heading), make("div", "scroll", make("table", "", rows)), more);
  list.open = isRegression;
  return list;
}

function drawBaseline() {
  const section = byId("baseline");
  section.hidden = false;
  if (!data.changes.some(([, , , isRegression]) => isRegression)) section.append(make("p", "", "Nothing got worse."));
  for (const [kind, title] of Object.entries(data.changeTitles)) {
    const changes = data.changes.filter((change) => change[1] === kind);
    if (changes.length) section.append(changeList(title, changes));
  }
}

drawMatrix();
drawNearness();
if (data.changes) drawBaseline();
