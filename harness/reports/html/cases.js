
const PAGE_SIZE = 100;
const FILTERS = ["q", "status", "op", "dtype"];
// A column of figures sorts from its largest down.
const COLUMNS = [
  { key: "urgency", title: "status" },
  { key: "id", title: "case" },
  { key: "op", title: "operator" },
  { key: "dtype", title: "dtype" },
  { key: "abs", title: "max abs", figures: true },
  { key: "rel", title: "max rel", figures: true },
  { key: "ulp", title: "max ulp", figures: true },
  { key: "used", title: "limit used", figures: true },
];

// The view lives in the address, as in report.html#status=failed&sort=used, so that a link keeps it.
let view = new URLSearchParams(location.hash.slice(1));
const opened = new Set(cases.filter(isRed).sort((first, second) => first.urgency - second.urgency).slice(0, 1));

function change(settings) {
  for (const [name, value] of Object.entries({ page: "", ...settings })) {
    if (value) view.set(name, value);
    else view.delete(name);
  }
  drawCases();
  history.replaceState(null, "", `#${view}`);
}

function showOnly(filters) {
  change({ q: "", status: "", op: "", dtype: "", ...filters });
  byId("cases").scrollIntoView();
}

function searchText(item) {
  const findings = (item.details?.findings ?? []).map(([kind]) => kind);
  return (item.text ??= [item.id, item.reason, ...findings].join("\n").toLowerCase());
}

function chosenCases() {
  const text = (view.get("q") ?? "").trim().toLowerCase();
  const wanted = ["status", "op", "dtype"].map((key) => [key, view.get(key)]).filter(([, value]) => value);
  return cases.filter(
    (item) => wanted.every(([key, value]) => item[key] === value) && (!text || searchText(item).includes(text)),
  );
}

function inOrder(items, { key, figures }, reversed) {
  const direction = Boolean(figures) === reversed ? 1 : -1;
  return items.sort((first, second) => {
    const [ours, theirs] = [first[key], second[key]];
    if (ours === theirs) return 0;
    if (ours === null || theirs === null) return ours === null ? 1 : -1;
    return ours < theirs ? -direction : direction;
  });
}

function headings(sorted, reversed) {
  const cells = COLUMNS.map((column) => {
    const arrow = column !== sorted ? "" : Boolean(column.figures) === reversed ? " ↑" : " ↓";
    const sort = () => change({ sort: column.key, reversed: column === sorted && !reversed ? "1" : "" });
    return make("th", column.figures && "number", button("plain", column.title + arrow, sort));
  });
  return make("tr", "", cells);
}

function caseRow(item) {
  const name = make("button", "plain code", item.id);
  const figures = [item.abs, item.rel, item.ulp].map((value) => make("td", "number", figure(value)));
  const row = make(
    "tr",
    "case",
    make("td", "", make("span", `badge ${item.status}`, item.status)),
    make("td", "", name, item.reason && make("div", "reason", item.reason)),
    make("td", "", item.op),
    make("td", "", item.dtype),
    figures,
    make("td", "number", meter(item.used)),
  );
  const details = make("tr", "details");
  const show = () => {
    const isOpen = opened.has(item);
    row.classList.toggle("open", isOpen);
    name.setAttribute("aria-expanded", isOpen);
    details.hidden = !isOpen;
    if (isOpen && !details.firstChild) details.appendChild(make("td", "", detailsOf(item))).colSpan = COLUMNS.length;
  };
  row.addEventListener("click", () => {
    if (!opened.delete(item)) opened.add(item);
    show();
  });
  show();
  return [row, details];
}

function drawCases() {
  for (const name of FILTERS) {
    if (byId(name).value !== (view.get(name) ?? "")) byId(name).value = view.get(name) ?? "";
  }
  const sorted = COLUMNS.find((column) => column.key === view.get("sort")) ?? COLUMNS[0];
  const reversed = view.has("reversed");
  const items = inOrder(chosenCases(), sorted, reversed);
  if (items.length === 1) opened.add(items[0]);
  const pages = Math.max(Math.ceil(items.length / PAGE_SIZE), 1);
  const page = Math.min(Math.max(parseInt(view.get("page")) || 1, 1), pages);
  const start = (page - 1) * PAGE_SIZE;
  const shown = items.slice(start, start + PAGE_SIZE);

  byId("table").tHead.replaceChildren(headings(sorted, reversed));
  byId("table").tBodies[0].replaceChildren(...shown.flatMap(caseRow));
  const position = `${count(start + 1)}–${count(start + shown.length)} of ${count(items.length)}`;
  byId("position").textContent = items.length ? position : "No case matches";
  for (const [name, target] of [["previous", page - 1], ["next", page + 1]]) {
    byId(name).disabled = target < 1 || target > pages;
    byId(name).onclick = () => change({ page: target });
  }
}

for (const name of ["status", "op", "dtype"]) {
  byId(name).append(new Option(`Any ${name === "op" ? "operator" : name}`, ""));
  const values = [...new Set(cases.map((item) => item[name]))].sort();
  for (const value of values) byId(name).append(new Option(printable(value), value));
}
for (const name of FILTERS) byId(name).addEventListener("input", () => change({ [name]: byId(name).value }));
addEventListener("hashchange", () => {
  view = new URLSearchParams(location.hash.slice(1));
  drawCases();
});
drawCases();
