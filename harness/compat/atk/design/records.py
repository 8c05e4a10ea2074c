"""A generated case as the JSON object of a case file, and what can be said about such objects."""

from __future__ import annotations

import math
from collections.abc import Iterator
from enum import Enum
from typing import Any

from pydantic import BaseModel

from harness.compat.atk.case_config import CaseConfig
from harness.compat.atk.design.config import CARRIED, DesignConfig
from harness.compat.atk.design.values import number_type
from harness.compat.atk.entries import DRAW_OUTLIERS, KINDS
from harness.compat.atk.reader import INPUT_KEYS

Record = dict[str, Any]

_MAX_DEPTH = 16


def record_of(case: Any, number: int, config: DesignConfig) -> Record:
    if not isinstance(case, CaseConfig):
        raise TypeError(f"after_case_config and generate must return the case, not {type(case).__name__}")
    beside = {key: getattr(config, key) for key in CARRIED if key not in CaseConfig.model_fields}
    record = _plain(vars(case) | beside | {"id": number}, 0)
    # ATK's own reader wants these to be of their types, or absent.
    record |= {"acl_json": record["acl_json"] or "", "downloaded": bool(record["downloaded"])}
    if isinstance(record["standard"], dict):
        record["standard"] = {key: value for key, value in record["standard"].items() if value is not None}
    for entry in tensors(record):
        if entry.get("outlier_values"):
            entry[DRAW_OUTLIERS] = True
    return record


def _plain(value: Any, depth: int) -> Any:
    """Plugins leave tuples, numpy's numbers and torch's dtypes in a case."""
    if value is None or type(value) in (bool, int, str):
        return value
    if depth > _MAX_DEPTH:
        raise TypeError(f"the case is nested deeper than the limit of {_MAX_DEPTH} levels")
    if isinstance(value, float):
        return float(value) if math.isfinite(value) else str(float(value))
    if isinstance(value, BaseModel | dict):
        return {str(key): _plain(item, depth + 1) for key, item in dict(value).items()}
    if isinstance(value, list | tuple):
        return [_plain(item, depth + 1) for item in value]
    if isinstance(value, Enum) or hasattr(value, "tolist"):
        return _plain(value.value if isinstance(value, Enum) else value.tolist(), depth + 1)
    if type(value).__module__ == "torch":
        return str(value).removeprefix("torch.")
    raise TypeError(f"a case file cannot hold a {type(value).__name__}")


def entries(record: Any) -> Iterator[Record]:
    """A case's input entries, with those of lists in the lists' place. Whatever is malformed is ignored."""
    for key in INPUT_KEYS if isinstance(record, dict) else ():
        for parameter in _as_list(record.get(key)):
            yield from (entry for entry in _as_list(parameter) if isinstance(entry, dict))


def _as_list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


def tensors(record: Any) -> list[Record]:
    return [
        e for e in entries(record) if KINDS.get(str(e.get("type"))) == "tensor" and isinstance(e.get("shape"), list)
    ]


def size_in_bytes(record: Record) -> int:
    types = ((entry, number_type("tensor", entry["dtype"])) for entry in tensors(record))
    return sum(math.prod(entry["shape"]) * (dtype.size if dtype else 1) for entry, dtype in types)
