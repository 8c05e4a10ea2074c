// One case: its cause first, then the evidence.

const COPIED_MILLISECONDS = 1500;

function command(name, text) {
  const line = make(
    "pre",
    "",
    text.split(/( )/).map((word) => (word.startsWith("-") ? make("span", "flag", word) : word)),
  );
  const say = (word) => {
    copy.textContent = word;
    setTimeout(() => (copy.textContent = "Copy"), COPIED_MILLISECONDS);
  };
  const copy = button(`copy ${name}`, "", "Copy", async () => {
    try {
      await navigator.clipboard.writeText(text);
      say("Copied");
    } catch {
      getSelection().selectAllChildren(line); // a browser may keep the clipboard from this page
      say("Selected");
    }
  });
  return [name, make("div", "command", line, attributed(copy, { "aria-live": "polite" }))];
}

function commands({ rerun, status }) {
  const canDebug = status === "failed" || status === "xfailed";
  const debug = canDebug ? [command("debug", rerun.replace("harness run ", "harness debug "))] : [];
  return facts([command("rerun", rerun), ...debug], "rows commands");
}

function diagnosisView(tone, title, { causes }) {
  const lines = causes.map(([kind, message]) => make("p", "", badge("failed", kind), ` ${message}`));
  return make("div", `finding cause ${tone}`, make("h3", "", title), lines);
}

// A case that was not examined borrows what its group's smallest showed.
function causeView(item) {
  const { diagnosis, findings = [], outputs = [] } = item.details ?? {};
  const smallest = item.group?.smallest;
  if (diagnosis?.causes.length) return diagnosisView("failed", "Diagnosis", diagnosis);
  if (diagnosis) return make("p", "cause muted", `Diagnosis: ${diagnosis.note || "no known pattern"}.`);
  if (smallest?.details.diagnosis?.causes.length) {
    const title = [
      "Diagnosis of ",
      link({ case: smallest.id }, "", "the smallest case like this"),
      ". The debug command examines this one.",
    ];
    return diagnosisView("skipped", title, smallest.details.diagnosis);
  }
  const isOpen = outputs.some((output) => !output.passed) && findings.every((finding) => finding.warning);
  return isOpen && item.rerun && make("p", "cause muted", "This case has no diagnosis. The debug command makes one.");
}

function groupView({ number, positions, failing, passing, smallest }, item) {
  const all = link({ group: number }, "", counted(positions.length, "case"));
  const relation = [
    all,
    ...(item === smallest
      ? [", of which this is the smallest"]
      : ["; see ", link({ case: smallest.id }, "", "the smallest")]),
  ];
  return facts(
    [
      ["group", positions.length > 1 && relation],
      ["fail", failing],
      ["pass", passing],
    ],
    "rows",
  );
}

function changeView(change) {
  const text = change.item.reason ? earlierText(change) : `${change.message}; ${earlierText(change)}`;
  const how = change.kind === "got_worse" && `${change.message}; `;
  return make("p", "change", changeBadge(change), " ", how, text);
}

function outputView({ name, passed, what, standard, mismatches, figures, worst }) {
  const [used, abs, rel, ulp] = figures.map(toNumber);
  const numbers = [
    ["mismatched", mismatches && count(mismatches)],
    ["max abs", figure(abs)],
    ["max rel", figure(rel)],
  ];
  return make(
    "div",
    "output",
    make("p", "", badge(passed ? "passed" : "failed", name), ` ${what}, under ${standard}`),
    facts([...numbers, ["max ulp", figure(ulp)], ["limit used", limitUsed(used)]]),
    worst && caption(`${passed ? "Nearest to its limit" : "Furthest past its limit"} ${worst}`),
  );
}

const sectionView = ([title, lines]) =>
  make("details", "", make("summary", "", title), make("pre", "lines", lines.join("\n")));
const traceView = ([title, lines]) =>
  make("div", "finding trail failed", make("h3", "", title), make("pre", "", lines.join("\n")));

function caseView(item) {
  const {
    findings = [],
    outputs = [],
    moreOutputs,
    picture,
    diagnosis,
    inputs = [],
    trace,
    more = [],
  } = item.details ?? {};
  return make(
    "article",
    "case",
    make("p", "", statusBadge(item), " ", link({ op: item.op }, "strong", item.op)),
    heading(make("span", "code", item.id)),
    caption(inputs.join(" · ") || [item.dtype, item.shape].join(" ")),
    item.changes.map(changeView),
    item.reason && !item.details?.repeatsFinding && make("p", "why", item.reason),
    findings.filter((finding) => !finding.warning).map(findingView),
    diagnosis?.trace.map(traceView),
    causeView(item),
    findings.filter((finding) => finding.warning).map(findingView),
    trace && make("pre", "", trace),
    item.group && groupView(item.group, item),
    item.rerun && commands(item),
    outputs.map(outputView),
    moreOutputs && make("p", "muted", `and ${counted(moreOutputs, "more output")}`),
    !item.details &&
      facts([
        ["max abs", figure(item.abs)],
        ["limit used", limitUsed(item.used)],
      ]),
    picture && pictures(picture),
    diagnosis?.sections.map(sectionView),
    facts([["standard", item.standard], ["device time", duration(item.time)], ...more], "facts small"),
    !item.details && make("p", "muted", "In a run this large, the rest of this case is in report.json."),
  );
}
