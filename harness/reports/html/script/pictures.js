// An output's errors: where they lie, how large they are, and the worst of them. pictures.py works them out.

const TICKS = 5;

// Of the cell that holds an element, and the reverse: the first element of a cell.
const cellOf = (element, cells, elements) => Math.floor(((element + 1) * cells - 1) / elements);
const firstIn = (cell, cells, elements) => Math.floor((cell * elements) / cells);

function unravelled(flat, shape) {
  const index = [];
  for (const extent of [...shape].reverse()) {
    index.unshift(flat % extent);
    flat = Math.floor(flat / extent);
  }
  return index;
}

function paint(canvas) {
  const { cells } = canvas.picture;
  const style = getComputedStyle(document.documentElement);
  const colours = canvas.picture.counts.map((_, level) => style.getPropertyValue(`--level${level}`));
  const context = canvas.getContext("2d");
  cells.forEach((row, y) => {
    [...row].forEach((level, x) => {
      if (level === " ") return;
      context.fillStyle = colours[level];
      context.fillRect(x, y, 1, 1);
    });
  });
}

// The first and the last index, and round ones between them.
function ticks(elements, cells, side, labelOf) {
  const step = 2 ** Math.max(Math.ceil(Math.log2(elements / TICKS)), 0);
  const indexes = [];
  for (let index = 0; index < elements - 1 - step * 0.6; index += step) indexes.push(index);
  const labels = [...indexes, elements - 1].map((index) => {
    const label = make("span", "", labelOf(index));
    label.style[side] = `${(100 * (cellOf(index, cells, elements) + 0.5)) / cells}%`;
    return label;
  });
  // The labels are placed absolutely, so an unseen copy of the last makes room for them.
  return make("div", `ticks ${side}`, labels, make("i", "", labelOf(elements - 1)));
}

function heatMap(picture) {
  const { cells, rows, columns, folded, shape } = picture;
  const [across, down] = [cells[0].length, cells.length];
  const canvas = attributed(make("canvas"), {
    role: "img",
    "aria-label": "Error heat map",
    width: across,
    height: down,
  });
  canvas.picture = picture;
  paint(canvas);
  const marks = picture.worst.map(({ flat }) => {
    const mark = make("span", "mark");
    mark.style.left = `${(100 * (cellOf(flat % columns, across, columns) + 0.5)) / across}%`;
    mark.style.top = `${(100 * (cellOf(Math.floor(flat / columns), down, rows) + 0.5)) / down}%`;
    return mark;
  });
  canvas.addEventListener("mousemove", ({ offsetX, offsetY }) => {
    const row = firstIn(Math.floor((down * offsetY) / canvas.clientHeight), down, rows);
    const column = firstIn(Math.floor((across * offsetX) / canvas.clientWidth), across, columns);
    canvas.title = `from ${indexText(unravelled(row * columns + column, shape))}`;
  });
  const plot = make("div", "plot", canvas, marks);
  plot.style.height = `${Math.min(Math.max(12 * down, 32), 192)}px`;
  const rowLabel = (row) => indexText(unravelled(row * columns, shape));
  const map = make("div", "map", ticks(rows, down, "top", rowLabel), plot, ticks(columns, across, "left", String));
  const layout = folded ? `One axis, folded into rows of ${count(columns)}.` : "The last axis runs across.";
  const legend = `${layout} A row is labelled with its first index. A cell shows its worst element, and rings mark those listed.`;
  return make("div", "heat", make("h3", "", `Errors in ${picture.output} ${indexText(shape)}`), map, caption(legend));
}

function histogram({ counts, top }) {
  const last = counts.length - 1;
  const labelOf = (level) => ({ 0: "exact", 1: "less", [last]: "NaN ∞" })[level] ?? `1e${top - (last - 1 - level)}`;
  const bins = counts.map((count, level) => ({ count, label: labelOf(level), tone: `level${level}` }));
  return make(
    "div",
    "",
    make("h3", "", "Elements by absolute error"),
    barChart(bins),
    caption("The colours are the map's."),
  );
}

function worstElements({ worst, shape }) {
  const row = (tag, texts) =>
    make(
      "tr",
      "",
      texts.map((text, column) => make(tag, column > 0 && "number", text)),
    );
  const rows = worst.map(({ flat, actual, expected, error }) => {
    return row("td", [indexText(unravelled(flat, shape)), actual, expected, figure(toNumber(error))]);
  });
  const list = make("table", "worst", row("th", ["index", "actual", "expected", "error"]), rows);
  const meaning =
    "Worst means NaN or infinity first, then the largest |actual − expected|, with the golden rounded to the output's dtype.";
  return (
    rows.length > 0 && make("div", "", make("h3", "", "Worst elements"), make("div", "wide", list), caption(meaning))
  );
}

function pictures(picture) {
  if (typeof picture === "string") return make("p", "muted", picture);
  return make("div", "pictures", heatMap(picture), worstElements(picture), histogram(picture));
}

matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () =>
  document.querySelectorAll("canvas").forEach(paint),
);
