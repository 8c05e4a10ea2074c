// The groups of failures, beside the case that is open.

const GROUPS_LISTED = 200;

function groupItem(group, open) {
  const { smallest, positions, title, isKnown } = group;
  const status = isKnown ? badge("skipped", "known") : statusBadge(smallest);
  const top = make(
    "span",
    "top",
    make("strong", "", smallest.op),
    status,
    make("span", "muted", counted(positions.length, "case")),
  );
  const item = link({ case: smallest.id }, "group", top, make("span", "title", title));
  return make("li", "", attributed(item, { "aria-current": group === open ? "true" : null }));
}

function groupList(open) {
  const isOtherwiseWorse = ([change]) => change.isRegression && change.kind !== "new_failure";
  const worse = changeTallies().filter(isOtherwiseWorse).map(changeLink);
  const rest = groups.length - GROUPS_LISTED;
  const list = make(
    "nav",
    "groups",
    worse.length > 0 && make("div", "chips", worse),
    make(
      "ul",
      "",
      groups.slice(0, GROUPS_LISTED).map((group) => groupItem(group, open)),
    ),
    rest > 0 &&
      caption(
        `The cases of ${counted(rest, "more group")} are in `,
        link({ view: "cases" }, "", "the list of cases"),
        ".",
      ),
  );
  return attributed(list, { "aria-label": "Groups of failures" });
}

function failuresView() {
  return make("div", "split", groupList(groups[0]), caseView(groups[0].smallest));
}

function openCaseView(settings) {
  const item = caseById.get(settings.case) ?? cases.find(({ id }) => asInAddress(id) === settings.case);
  if (!item) {
    const search = link({ q: settings.case.split("::").at(-1) }, "", "Look for its name");
    return make(
      "section",
      "",
      heading("No such case"),
      make("p", "", `This run has no ${settings.case}. `, search, "."),
    );
  }
  const name = viewName();
  const back = make("p", `back ${name}`, link({ ...settings, case: "", view: name }, "", `← ${VIEWS[name].title}`));
  return [back, item.group ? make("div", "split opened", groupList(item.group), caseView(item)) : caseView(item)];
}
