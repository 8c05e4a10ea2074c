"""The JSON inside report.html, which script/model.js reads."""

from __future__ import annotations

import json
import math
from collections import Counter
from collections.abc import Iterator
from typing import Any

from harness.core import codec
from harness.core.results import Change
from harness.reports.groups import Group
from harness.reports.headline import baseline_name
from harness.reports.html.details import METRICS, TEXT_LENGTH, details_of, rounded
from harness.reports.html.gallery import Gallery
from harness.reports.html.sources import Sources
from harness.reports.journal import StoredResults
from harness.reports.report import Report
from harness.reports.text import CHANGE_TITLES, NONFINITE_KINDS

# Of each status, so many cases carry their full details. The rest keep their row, reason and commands.
DETAILED = 2000

_encode = json.JSONEncoder(ensure_ascii=False, allow_nan=False, separators=(",", ":")).encode


def json_pieces(report: Report) -> Iterator[str]:
    """A row is a list. A word that rows share is an index into `words`."""
    words: dict[str, int] = {}
    seen: Counter[tuple[str, bool]] = Counter()
    gallery, sources, groups = Gallery(report), Sources(), report.overview.groups
    smallest: dict[str, int] = {group.smallest.id: 0 for group in groups}  # their positions
    worse = {change.id for change in report.changes or () if change.is_regression}
    yield '{"rows":['
    for position, record in enumerate(_records(report)):
        case_id, status = record["id"], record["status"]
        row = _row(record, words, report.is_golden_only)
        if case_id in smallest:
            smallest[case_id] = position
        seen[status, case_id in worse] += 1  # so that known failures leave room for new ones
        if seen[status, case_id in worse] <= DETAILED or case_id in smallest:
            result = codec.result_from(record)
            row.append(details_of(result, sources, gallery.picture(result)))
        yield f"{',' * bool(position)}\n{_encode(row)}"
    rest = {
        "words": list(words),
        "groups": [_group(group, smallest[group.smallest.id]) for group in groups],
        "baseline": baseline_name(report),
        "changeTitles": CHANGE_TITLES,
        "changes": None if report.changes is None else list(map(_change, report.changes)),
        "coverage": sources.annotated(report.coverage or ()),
        "lacksCoverage": bool(report.coverage_shortfall),
        "isGoldenOnly": report.is_golden_only,
    }
    yield f"],\n{_encode(rest)[1:]}"


def _records(report: Report) -> Iterator[dict[str, Any]]:
    """The results as plain JSON, since making a Result of each stored one takes longer than all the rest."""
    if isinstance(report.cases, StoredResults):
        return map(json.loads, report.cases.as_json())
    return map(codec.plain, report.cases)


def _row(record: dict[str, Any], words: dict[str, int], is_golden_only: bool) -> list[Any]:
    findings, shape = record["findings"], record["shape"]
    has_run_as_asked = is_golden_only and record["status"] == "unverified" and record["golden_ran"]
    status, reason = ("golden ran", "") if has_run_as_asked else (record["status"], record["reason"][:TEXT_LENGTH])
    keywords = " ".join([*record["tags"], *(finding["kind"] for finding in findings)])
    shared = (status, record["op"], record["dtype"], record["standard"], "" if shape is None else str(shape), keywords)
    is_nonfinite = any(finding["kind"] in NONFINITE_KINDS and not finding["warning"] for finding in findings)
    figures = [math.inf if is_nonfinite else _largest(record["outputs"], metric) for metric in METRICS]
    numbers = map(rounded, (*figures, record["device_time_us"]))
    return [record["id"], *(words.setdefault(word, len(words)) for word in shared), *numbers, reason, record["rerun"]]


def _largest(outputs: list[dict[str, Any]], metric: str) -> float | None:
    return max((float(output[metric]) for output in outputs if output[metric] is not None), default=None)


def _group(group: Group, smallest: int) -> dict[str, Any]:
    texts = {"title": group.title, "failing": str(group.failing), "passing": str(group.passing)}
    return {**texts, "isKnown": group.is_known, "smallest": smallest, "positions": group.positions}


def _change(change: Change) -> dict[str, Any]:
    return codec.plain(change) | {"message": change.message[:TEXT_LENGTH], "isRegression": change.is_regression}
