"""The JSON inside report.html, made in one pass over the results."""

from __future__ import annotations

import json
import math
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from harness.core import codec
from harness.core.results import Comparison, Result, launches_text
from harness.reports.journal import StoredResults
from harness.reports.report import Report
from harness.reports.text import CHANGE_TITLES, place_lines

# Of each status, so many cases carry their full details. The rest keep their row, reason and rerun command.
DETAILED = 2000
PICTURES = 24
PICTURED_ELEMENTS = 2**24  # in all pictures together
_TEXT = 2000
_OUTPUTS = 16
_SHARED = ("status", "op", "dtype", "standard")
_METRICS = ("limit_used", "max_abs_error", "max_rel_error", "max_ulp")

_encode = json.JSONEncoder(ensure_ascii=False, allow_nan=False, separators=(",", ":")).encode


def json_pieces(report: Report) -> Iterator[str]:
    """A row is a list, in the order that common.js reads. A word that rows share is an index into `words`."""
    words: dict[str, int] = {}
    seen: Counter[str] = Counter()
    gallery = _Gallery()
    yield '{"rows":['
    for number, record in enumerate(_records(report)):
        row = [record["id"], *(words.setdefault(record[key], len(words)) for key in _SHARED)]
        row += [_largest(record["outputs"], metric) for metric in _METRICS]
        row += [record["reason"][:_TEXT], record["rerun"]]
        seen[record["status"]] += 1
        if seen[record["status"]] <= DETAILED:
            row.append(_details(codec.result_from(record), gallery))
        yield f"{',' * bool(number)}\n{_encode(row)}"
    changes = report.changes
    rest = {
        "words": list(words),
        "changeTitles": CHANGE_TITLES,
        "changes": None if changes is None else [(c.id, c.kind, c.message[:_TEXT], c.is_regression) for c in changes],
    }
    yield f"],\n{_encode(rest)[1:]}"


def _records(report: Report) -> Iterator[dict[str, Any]]:
    """The results as plain JSON, since making a Result of each stored one takes longer than all the rest."""
    if isinstance(report.cases, StoredResults):
        return map(json.loads, report.cases.as_json())
    return map(codec.plain, report.cases)


def _largest(outputs: list[dict[str, Any]], metric: str) -> float | str | None:
    values = [float(output[metric]) for output in outputs if output[metric] is not None]
    return codec.plain(float(f"{max(values):.4g}")) if values else None


def _details(result: Result, gallery: _Gallery) -> dict[str, Any]:
    sources = (("golden", result.golden), ("device executor", result.device), ("kernel", result.kernel))
    facts = [
        (role, f"{source.name} from {source.file}" if source.is_supplied else source.name)
        for role, source in sources
        if source
    ]
    facts += [("launched", launches_text(result.launched))] * bool(result.launched)
    timed = None if result.device_time_us is None else f"{result.device_time_us:.1f} µs"
    facts += [
        (n, t) for n, t in (("tags", ", ".join(result.tags)), ("device time", timed), ("saved", result.saved)) if t
    ]
    failed_first = sorted(result.outputs, key=lambda output: output.passed)
    details = {
        "outputs": [_output(output) for output in failed_first[:_OUTPUTS]],
        "moreOutputs": max(len(result.outputs) - _OUTPUTS, 0),
        "findings": [
            (f.kind, f.message[:_TEXT], f.warning, "\n".join(place_lines(f))[:_TEXT]) for f in result.findings
        ],
        "facts": facts,
        "trace": result.detail[-2 * _TEXT :],
        "picture": gallery.picture(result) if result.status == "failed" and result.outputs else None,
    }
    return {key: value for key, value in details.items() if value}


def _output(output: Comparison) -> list[Any]:
    worst = str(output.worst) if output.worst and (output.max_abs_error or not output.passed) else ""
    what = f"{output.dtype} {list(output.shape)}"
    return [output.name, output.passed, what, output.standard, output.mismatches, worst]


class _Gallery:
    """Draws failures from their saved tensors, while its budget lasts."""

    def __init__(self) -> None:
        self._pictures_left = PICTURES
        self._elements_left = PICTURED_ELEMENTS

    def picture(self, result: Result) -> Any:
        """The picture of the first output that failed, or why there is none."""
        if not result.saved or not Path(result.saved).is_dir():
            return "No heat map: the tensors of this failure are not saved here."
        if not self._pictures_left:
            return f"No heat map: a report draws its first {PICTURES} failures. Rerun this case alone for one."
        elements = sum(math.prod(output.shape) for output in result.outputs)
        if elements > self._elements_left:
            return f"No heat map: a report draws {PICTURED_ELEMENTS:,} elements in all."
        from harness.reports.html import pictures  # imports torch

        self._pictures_left -= 1
        self._elements_left -= elements
        position = next((position for position, output in enumerate(result.outputs) if not output.passed), 0)
        return codec.plain(pictures.of_saved_failure(result.saved, result.id, position))
