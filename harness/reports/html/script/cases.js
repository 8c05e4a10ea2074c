// The list of cases, and its filters.

const MENUS = { status: "status", op: "operator", dtype: "dtype" };
const FILTERS = ["q", ...Object.keys(MENUS), "group"];

const caseLink = (item) => link({ ...address(), view: viewName(), case: item.id }, "code", item.id);

function caseCell(item) {
  const remarks = item.changes.map((change) => {
    const what = item.reason || change.kind === "fixed" || change.kind === "gone" ? "" : `${change.message}; `;
    return make("div", "reason", changeBadge(change), ` ${what}${earlierText(change)}`);
  });
  return [caseLink(item), item.reason && make("div", "reason", item.reason), remarks];
}

const CASE_COLUMNS = [
  { key: "urgency", title: "status", cell: statusBadge },
  { key: "id", title: "case", cell: caseCell },
  { key: "op", title: "operator", cell: (item) => item.op },
  { key: "dtype", title: "dtype", cell: (item) => [item.dtype, " ", make("span", "muted", item.shape)] },
  { key: "abs", title: "max abs", figures: true, cell: (item) => figure(item.abs) },
  { key: "rel", title: "max rel", figures: true, cell: (item) => figure(item.rel) },
  { key: "ulp", title: "max ulp", figures: true, cell: (item) => figure(item.ulp) },
  { key: "used", title: "limit used", figures: true, cell: (item) => limitUsed(item.used) },
];
if (cases.some((item) => item.time !== null)) {
  CASE_COLUMNS.push({ key: "time", title: "device time", figures: true, cell: (item) => duration(item.time) });
}

// Each word must occur somewhere.
function matcher(query = "") {
  const words = query.toLowerCase().split(/\s+/).filter(Boolean);
  return (textOf, item) => words.every((word) => textOf(item).includes(word));
}

function searchText(item) {
  if (item.text === undefined) {
    const kinds = item.changes.map((change) => `${change.kind} ${change.kind.replaceAll("_", " ")}`);
    const own = [item.id, item.status, item.op, item.dtype, item.shape, item.reason, item.keywords];
    item.text = [...own, item.group?.title, ...kinds].join("\n").toLowerCase();
  }
  return item.text;
}

function chosenCases(settings) {
  const matches = matcher(settings.q);
  const wanted = Object.keys(MENUS).filter((key) => settings[key]);
  return cases.filter(
    (item) =>
      wanted.every((key) => item[key] === settings[key]) &&
      (!settings.group || item.group?.number === Number(settings.group)) &&
      matches(searchText, item),
  );
}

function menu(key, chosen) {
  const values = [...new Set(cases.map((item) => item[key]))].sort();
  const options = [new Option(`Any ${MENUS[key]}`, ""), ...values.map((value) => new Option(printable(value), value))];
  const element = attributed(make("select", "", options), { "data-key": key, "aria-label": MENUS[key] });
  element.value = chosen ?? "";
  element.addEventListener("change", () => refine({ [key]: element.value }));
  return element;
}

function clearButton(settings) {
  const clear = () => {
    refine(Object.fromEntries(FILTERS.map((key) => [key, ""])));
    byId("q").focus();
  };
  return FILTERS.some((key) => settings[key]) && button("clear", "", "Clear filters", clear);
}

function casesView(settings) {
  const group = groups[settings.group - 1];
  const menus = Object.keys(MENUS).map((key) => menu(key, settings[key]));
  const title = heading(group ? `${group.smallest.op}: ${group.title}` : "Cases");
  const tools = [title, menus, clearButton(settings)];
  return make("section", "", table(tools, CASE_COLUMNS, chosenCases(settings), "No case matches."));
}
