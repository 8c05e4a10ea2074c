// Which view the address asks for, and moving between views.

const VIEWS = {
  failures: {
    title: "Failures",
    draw: failuresView,
    exists: groups.length > 0,
    total: cases.filter((item) => item.group).length,
  },
  baseline: { title: "Baseline", draw: baselineView, exists: data.changes !== null, total: changes.length },
  operators: { title: "Operators", draw: operatorsView, exists: true },
  cases: { title: "Cases", draw: casesView, exists: true, total: data.rows.length },
  coverage: { title: "Coverage", draw: coverageView, exists: data.coverage.length > 0 },
};
const RUN_TITLE = document.title;

// The page opens on what made the run red.
function homeView() {
  if (groups.some((group) => !group.isKnown)) return "failures";
  if (changes.some((change) => change.isRegression)) return "baseline";
  if (data.lacksCoverage && VIEWS.coverage.exists) return "coverage";
  return groups.length ? "failures" : "operators";
}

function viewName() {
  const settings = address();
  if (VIEWS[settings.view]?.exists) return settings.view;
  return [...FILTERS, "sort"].some((key) => settings[key]) ? "cases" : homeView();
}

function drawTabs(current) {
  const tabs = Object.entries(VIEWS)
    .filter(([, view]) => view.exists)
    .map(([name, { title, total }]) => {
      const tab = link({ view: name }, "", title, total > 0 && make("span", "muted", ` ${count(total)}`));
      return attributed(tab, { "aria-current": name === current ? "page" : null });
    });
  byId("tabs").replaceChildren(...tabs);
}

function draw() {
  const settings = address();
  const name = viewName();
  const focused = document.activeElement?.dataset?.key;
  const listScroll = document.querySelector(".groups")?.scrollTop;
  const content = settings.case ? openCaseView(settings) : VIEWS[name].draw(settings);
  byId("view").replaceChildren(make("div", "", content));
  drawTabs(name);
  document.title = settings.case ? `${printable(settings.case)} · ${RUN_TITLE}` : RUN_TITLE;
  if (byId("q").value !== (settings.q ?? "")) byId("q").value = settings.q ?? "";
  if (focused) document.querySelector(`[data-key="${focused}"]`)?.focus({ preventScroll: true });
  if (listScroll) document.querySelector(".groups")?.scrollTo(0, listScroll);
}

// After a step to another view: the keyboard goes on from its heading, and it is in sight.
function arrive() {
  const title = byId("view").querySelector("h2");
  scrollTo(0, 0);
  title?.focus({ preventScroll: true });
  if (address().case && title.getBoundingClientRect().top > innerHeight / 2) byId("view").scrollIntoView();
  byId("view").querySelector(".chosen")?.scrollIntoView({ block: "center" });
}

byId("q").addEventListener("input", () => {
  const settings = address();
  const name = viewName();
  // The list of operators filters itself, but only where it was asked for by name.
  const staysHere = !settings.case && (name === "cases" || settings.view === "operators");
  const kept = staysHere ? { ...settings, view: name, page: "" } : { view: "cases" };
  go({ ...kept, q: byId("q").value }, { stay: true, typing: true });
});
addEventListener("keydown", (event) => {
  if (event.key !== "/" || event.ctrlKey || event.metaKey || event.target.matches("input, select")) return;
  event.preventDefault();
  byId("q").focus();
});
addEventListener("popstate", draw);

draw();
if (address().case || address().line) arrive();
