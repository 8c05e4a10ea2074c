"""A run's coverage: coverage.json, coverage.lcov and the terminal's summary."""

from __future__ import annotations

import json
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from harness.core import codec
from harness.core.coverage import Coverage, Reach, as_ranges
from harness.reports.folder import replacing

NAMES = ("coverage.json", "coverage.lcov")
_LISTED = 12


def write(operators: Sequence[Coverage], folder: Path) -> None:
    document = {"schema": codec.SCHEMA, "operators": list(map(as_json, operators))}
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


def as_json(operator: Coverage) -> dict[str, Any]:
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
