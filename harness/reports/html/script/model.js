// The run, from the JSON that data.py embeds.

const data = JSON.parse(byId("data").textContent);
const BY_URGENCY = ["failed", "error", "gone", "unverified", "xfailed", "passed", "golden ran", "skipped"];
const NO_CHANGES = [];

// JSON has no infinity or NaN, so they arrive as text. Either is beyond any limit.
const toNumber = (value) => (typeof value === "string" ? Infinity : value);
const isRed = (item) => item.status === "failed" || item.status === "error";
const isGood = (item) => item.status === "passed" || item.status === "golden ran";
const statusBadge = (item) => badge(isGood(item) ? "passed" : item.status, item.status);

function caseOf([id, status, op, dtype, standard, shape, keywords, used, abs, rel, ulp, time, reason, rerun, details]) {
  return {
    id,
    status: data.words[status],
    op: data.words[op] || "unnamed",
    dtype: data.words[dtype] || "no tensor",
    standard: data.words[standard],
    shape: data.words[shape],
    keywords: data.words[keywords],
    used: toNumber(used),
    abs: toNumber(abs),
    rel: toNumber(rel),
    ulp: toNumber(ulp),
    time,
    reason,
    rerun,
    details,
    group: null,
    changes: NO_CHANGES,
    urgency: 0,
  };
}

function goneCase({ id, before }) {
  const figures = { used: null, abs: null, rel: null, ulp: null, time: null };
  const names = { op: before?.op || "unnamed", dtype: before?.dtype || "no tensor" };
  return { id, status: "gone", ...names, ...figures, reason: "", details: {}, group: null, changes: NO_CHANGES };
}

// What turns the run red comes first, and within that a non-finite output.
function urgencyOf(item) {
  const isWorse = item.changes.some((change) => change.isRegression);
  const tier = item.group && !item.group.isKnown ? 0 : isWorse ? 1 : 2;
  return 100 * tier + (item.abs === Infinity && isRed(item) ? 0 : 1 + BY_URGENCY.indexOf(item.status));
}

const cases = data.rows.map(caseOf);
const groups = data.groups.map((group, index) => ({ ...group, number: index + 1, smallest: cases[group.smallest] }));
const changes = data.changes ?? [];
for (const group of groups) {
  for (const position of group.positions) cases[position].group = group;
}
for (const change of changes) {
  if (change.kind === "gone") cases.push(goneCase(change));
}
const caseById = new Map(cases.map((item) => [item.id, item]));
for (const change of changes) {
  change.item = caseById.get(change.id);
  change.item.changes = [...change.item.changes, change];
}
for (const item of cases) item.urgency = urgencyOf(item);

const changeTone = (change) => (change.isRegression ? "failed" : change.kind === "fixed" ? "passed" : "skipped");
const changeBadge = (change) => badge(changeTone(change), change.kind.replaceAll("_", " "));

function earlierText({ before }) {
  if (!before) return "not in the baseline";
  const [abs, used] = [before.max_abs_error, before.limit_used].map(toNumber);
  const parts = [before.status, abs !== null && `max abs ${figure(abs)}`, used !== null && `limit used ${share(used)}`];
  return `baseline: ${parts.filter(Boolean).join(", ")}`;
}
