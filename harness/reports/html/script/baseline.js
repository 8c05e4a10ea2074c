// What changed since the baseline.

const CHANGE_KINDS = Object.keys(data.changeTitles);

function changeCell(change) {
  return [caseLink(change.item), make("div", "reason", change.message), make("div", "reason", earlierText(change))];
}

const CHANGE_COLUMNS = [
  { key: "urgency", title: "change", cell: changeBadge },
  { key: "id", title: "case", cell: changeCell },
  { key: "op", title: "operator", cell: (change) => change.op },
];

// For each kind that occurs: its first change, and how many there are.
function changeTallies() {
  const ofKinds = CHANGE_KINDS.map((kind) => changes.filter((change) => change.kind === kind));
  return ofKinds.filter((ofKind) => ofKind.length).map((ofKind) => [ofKind[0], ofKind.length]);
}

function changeLink([change, total]) {
  const text = `${data.changeTitles[change.kind]}: ${count(total)}`;
  return link({ view: "baseline", change: change.kind }, `badge ${changeTone(change)}`, text);
}

function baselineView(settings) {
  const chosen = changes
    .filter((change) => !settings.change || change.kind === settings.change)
    .map((change) => ({ ...change, op: change.item.op, urgency: CHANGE_KINDS.indexOf(change.kind) }));
  const all = settings.change && link({ view: "baseline" }, "", "All changes");
  const tools = [heading(`Against ${data.baseline}`), make("div", "chips", changeTallies().map(changeLink), all)];
  return make("section", "", table(tools, CHANGE_COLUMNS, chosen, "Nothing changed."));
}
