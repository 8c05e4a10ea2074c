"""A run's coverage: coverage.json, coverage.lcov, the terminal's summary and the HTML page's annotated source."""

from __future__ import annotations

import json
from collections.abc import Iterator, Sequence
from html import escape
from pathlib import Path
from typing import Any

from harness.core import codec
from harness.core.coverage import Coverage, Reach, as_ranges
from harness.reports.folder import replacing
from harness.reports.text import printable

NAMES = ("coverage.json", "coverage.lcov")
_LISTED = 12


def write(operators: Sequence[Coverage], folder: Path) -> None:
    document = {"schema": codec.SCHEMA, "operators": list(map(_as_json, operators))}
    with replacing(folder / NAMES[0]) as stream:
        stream.write(json.dumps(document, indent=1) + "\n")
    with replacing(folder / NAMES[1]) as stream:
        stream.writelines(f"{line}\n" for operator in operators for line in _as_lcov(operator))


def summary(operators: Sequence[Coverage]) -> Iterator[str]:
    for operator in operators:
        yield _headline(operator)
        yield from (f"  {line}" for line in _missed(operator))
        for path, lines in sorted(operator.files.items()):
            if lines.missed:
                yield f"  missed in {path}: {_some(as_ranges(lines.missed).split())}"


def as_html(operators: Sequence[Coverage]) -> str:
    parts = ['<section id="coverage"><h2>Coverage</h2>']
    for operator in operators:
        parts += [f"<p>{_text(line)}</p>" for line in (_headline(operator), *_missed(operator))]
        for path, lines in sorted(operator.files.items()):
            title = f"<summary>{_text(path)}: {lines} lines</summary>"
            parts.append(
                f'<details>{title}<pre class="source">{"".join(_annotated(Path(path), lines))}</pre></details>'
            )
    return "".join(parts) + "</section>"


def _annotated(file: Path, lines: Reach) -> Iterator[str]:
    try:
        source = file.read_text("utf-8-sig", "replace").split("\n")
    except OSError:
        yield f"The file is not on this machine. Missed lines: {as_ranges(lines.missed)}"
        return
    for number, line in enumerate(source, 1):
        state = "reached" if number in lines.reached else "missed" if number in lines.known else "other"
        yield f'<span class="{state}">{number:>5} {"!" if state == "missed" else " "} {_text(line)}</span>'


def _headline(operator: Coverage) -> str:
    reached, total = operator.lines
    lines = f"{reached:,} of {total:,} ({100 * reached // (total or 1)}%)"
    variants = f"tiling keys {operator.tiling_keys}, dtype columns {operator.columns}"
    return f"coverage of {operator.op}: lines {lines}, {variants}"


def _missed(operator: Coverage) -> Iterator[str]:
    for what, reach in (("tiling keys", operator.tiling_keys), ("dtype columns", operator.columns)):
        if reach.missed:
            yield f"missed {what}: {_some(reach.missed)}"


def _some(items: Sequence[object]) -> str:
    return ", ".join(map(str, items[:_LISTED])) + (f" and {len(items) - _LISTED:,} more" if items[_LISTED:] else "")


def _text(text: str) -> str:
    return escape(printable(text))


def _as_json(operator: Coverage) -> dict[str, Any]:
    def sides(reach: Reach) -> dict[str, Any]:
        return {"reached": sorted(reach.reached), "missed": reach.missed}

    files = [
        {"path": path, "lines": lines.total, "missed_lines": lines.missed}
        for path, lines in sorted(operator.files.items())
    ]
    return {
        "op": operator.op,
        "tiling_keys": sides(operator.tiling_keys),
        "dtype_columns": sides(operator.columns),
        "files": files,
    }


def _as_lcov(operator: Coverage) -> Iterator[str]:
    for path, lines in sorted(operator.files.items()):
        yield from (f"TN:{operator.op}", f"SF:{path}")
        yield from (f"DA:{number},{int(number in lines.reached)}" for number in sorted(lines.known | lines.reached))
        yield from (f"LF:{lines.total}", f"LH:{len(lines.reached)}", "end_of_record")
