"""Results as strict JSON, and back."""

from __future__ import annotations

import json
import math
from dataclasses import fields
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

from harness.core.results import (
    STATUSES,
    Change,
    Comparison,
    Diagnosis,
    Earlier,
    Finding,
    RelatedPlace,
    Result,
    Source,
    WorstElement,
)

SCHEMA = 1

_AS_THEY_ARE = frozenset((str, int, bool, type(None)))
_ONLY_FIELDS = frozenset((Result, Comparison, WorstElement, Source))  # every result has these, so they get a short way


def _one_level(value: Any) -> Any:
    if type(value) in _ONLY_FIELDS:
        return vars(value)
    if isinstance(value, complex | Path):
        return str(value)
    return {name: getattr(value, name) for name in _field_names(value.__class__)}


_ENCODER = json.JSONEncoder(allow_nan=False, default=_one_level, check_circular=False)


def dumps(value: Any) -> str:
    try:
        return _ENCODER.encode(value)
    except ValueError:  # a number that is not finite, which is rare enough to take the slow way
        return _ENCODER.encode(plain(value))


def plain(value: Any) -> Any:
    """JSON has no NaN, infinity or complex number, so those become strings."""
    if type(value) in _AS_THEY_ARE:
        return value
    if isinstance(value, int):  # such as a size that came from a formula
        return int(value)
    if isinstance(value, float):
        return value if math.isfinite(value) else str(value)
    if isinstance(value, list | tuple):
        return [plain(item) for item in value]
    if isinstance(value, dict):
        return {key: plain(item) for key, item in value.items()}
    return plain(_one_level(value))


@cache
def _field_names(kind: Any) -> tuple[str, ...]:
    return tuple(field.name for field in fields(kind))


_source = lru_cache(maxsize=1024)(Source)


def result_from(record: dict[str, Any]) -> Result:
    """Raises TypeError, ValueError, KeyError or AttributeError for anything that is not a result."""
    known = _known(Result, {"file": "", "op": "", **record})
    if known["status"] not in STATUSES or not isinstance(known["id"], str):
        raise ValueError(f"a case has the id {known['id']!r} and the status {known['status']!r}")
    known["outputs"] = tuple(comparison_from(output) for output in known.get("outputs", ()))
    known["findings"] = findings_from(known)
    for key in ("tags", "depends_on", "coverage", "inputs"):
        known[key] = tuple(known.get(key, ()))
    if known.get("shape") is not None:
        known["shape"] = tuple(known["shape"])
    if diagnosis := known.get("diagnosis"):
        sections = tuple((title, tuple(lines)) for title, lines in diagnosis.get("sections", ()))
        known["diagnosis"] = Diagnosis(findings_from(diagnosis), sections, diagnosis.get("note", ""))
    for key in ("golden", "device", "kernel"):
        known[key] = _source(source["name"], source["file"]) if (source := known.get(key)) else None
    known["launched"] = tuple([_source(one["name"], one["file"]) for one in known.get("launched", ())])
    return Result(**known)


def change_from(record: dict[str, Any]) -> Change:
    before = None
    if known := _known(Earlier, record.get("before") or {}):
        before = Earlier(**known | {key: _number(known.get(key)) for key in ("max_abs_error", "limit_used")})
    return Change(record["id"], record["kind"], record["message"], before)


def comparison_from(record: dict[str, Any]) -> Comparison:
    known = _known(Comparison, {"standard": "", **record})
    for key, value in known.items():
        if type(value) is str and key not in ("name", "standard", "reason", "dtype"):
            known[key] = float(value)
    known["shape"] = tuple(known.get("shape", ()))
    known["findings"] = findings_from(known)
    if known.get("worst"):
        worst = {key: _number(value) for key, value in _known(WorstElement, known["worst"]).items()}
        known["worst"] = WorstElement(**{**worst, "index": tuple(worst["index"])})
    return Comparison(**known)


def findings_from(record: dict[str, Any]) -> tuple[Finding, ...]:
    return tuple(map(_finding_from, record.get("findings", ())))


def _finding_from(record: dict[str, Any]) -> Finding:
    related = tuple(RelatedPlace(**_known(RelatedPlace, place)) for place in record.get("related", ()))
    return Finding(**_known(Finding, {**record, "calls": tuple(record.get("calls", ())), "related": related}))


def _known(kind: type, record: dict[str, Any]) -> dict[str, Any]:
    """Later releases may add keys."""
    known = record.copy()
    for name in record.keys() - _field_names(kind):
        del known[name]
    return known


def _number(value: Any) -> Any:
    if not isinstance(value, str):
        return value
    return complex(value) if "j" in value else float(value)
