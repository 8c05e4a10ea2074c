// A table that is sorted and paged by the address. On a narrow screen its rows become cards.
// A column has a `key`, a `title` and a `cell`; one of `figures` sorts from its largest down.

const PAGE_SIZE = 100;

function inOrder(items, { key, figures }, reversed) {
  const direction = Boolean(figures) === reversed ? 1 : -1;
  return [...items].sort((first, second) => {
    const [ours, theirs] = [first[key], second[key]];
    if (ours === theirs) return 0;
    if (ours === null || theirs === null) return ours === null ? 1 : -1;
    return ours < theirs ? -direction : direction;
  });
}

function headings(columns, sorted, reversed) {
  const cells = columns.map((column) => {
    const isRising = Boolean(column.figures) === reversed;
    const sort = () => refine({ sort: column.key, reversed: column === sorted && !reversed ? "1" : "" });
    const cell = make("th", column.figures && "number", button(`sort ${column.key}`, "plain", column.title, sort));
    return attributed(cell, { "aria-sort": column !== sorted ? null : isRising ? "ascending" : "descending" });
  });
  return make("thead", "", make("tr", "", cells));
}

function tableRow(columns, item) {
  const cells = columns.map((column) => {
    const cell = make("td", column.figures ? "number" : column.key, column.cell(item));
    return attributed(cell, { "data-title": column.figures ? column.title : null });
  });
  return make("tr", "", cells);
}

function pager(place, page, total) {
  const pages = Math.ceil(total / PAGE_SIZE);
  const range = `${count((page - 1) * PAGE_SIZE + 1)}–${count(Math.min(page * PAGE_SIZE, total))} of ${count(total)}`;
  const step = (text, target) => {
    const isPossible = target >= 1 && target <= pages;
    const turn = () => {
      if (!isPossible) return;
      refine({ page: target });
      if (place === "bottom") document.querySelector(`[data-key="top ${text}"]`).focus();
    };
    // Not `disabled`, which would drop the focus on the last page.
    return attributed(button(`${place} ${text}`, "", text, turn), { "aria-disabled": !isPossible });
  };
  return make(
    "div",
    "pager",
    make("span", "position", range),
    pages > 1 && [step("Previous", page - 1), step("Next", page + 1)],
  );
}

// `tools` stand above it, in one line with the pager.
function table(tools, columns, items, whenEmpty) {
  if (!items.length) return [make("div", "toolbar", tools), make("p", "empty", whenEmpty)];
  const settings = address();
  const sorted = columns.find((column) => column.key === settings.sort) ?? columns[0];
  const reversed = Boolean(settings.reversed);
  const page = Math.min(Math.max(parseInt(settings.page) || 1, 1), Math.ceil(items.length / PAGE_SIZE));
  const shown = inOrder(items, sorted, reversed).slice((page - 1) * PAGE_SIZE, page * PAGE_SIZE);
  const body = make(
    "tbody",
    "",
    shown.map((item) => tableRow(columns, item)),
  );
  return [
    make("div", "toolbar", tools, pager("top", page, items.length)),
    make("table", "list", headings(columns, sorted, reversed), body),
    items.length > PAGE_SIZE && pager("bottom", page, items.length),
  ];
}
