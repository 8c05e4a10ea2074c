"""A case's inputs in ATK's words: its file's own, or for another format those that ATK would have used."""

from __future__ import annotations

import json
import math
from typing import Any

from harness.compat.atk.entries import ATTR_TYPES, Written
from harness.compat.atk.reader import ENTRIES
from harness.core.case import Case, Constant, Data, ListSpec, Normal, ScalarSpec, Spec, TensorSpec, Uniform, Values

_ATTR_SPELLINGS = {type_name: spelling for spelling, type_name in reversed(ATTR_TYPES.items())}
_SPELLING_BY_VALUE = {bool: "bool", int: "int", float: "float"}


def words_of(case: Case, position: int) -> tuple[Written, ...]:
    """An entry for the argument at this position, or one for each of its items."""
    spec = case.arguments[position].spec
    items = spec.items if isinstance(spec, ListSpec) else (spec,)
    kept = dict(case.extra).get(ENTRIES, ())
    if len(kept) == len(case.arguments) and len(kept[position]) == len(items):
        return tuple(map(Written._make, kept[position]))
    ending = ("_tuple" if spec.as_tuple else "s") if isinstance(spec, ListSpec) else ""
    return tuple(_in_atk_words(item, ending) for item in items)


def _in_atk_words(spec: Spec, ending: str) -> Written:
    if spec is None or isinstance(spec, ListSpec):
        return Written(f"tensor{ending}", "fp32", '"default"')
    values = _range_values(spec.data)
    if isinstance(spec, TensorSpec | ScalarSpec):
        kind, dtype = "tensor" if isinstance(spec, TensorSpec) else "scalar", spec.dtype.name
    elif spec.type:
        kind, dtype = "attr", _ATTR_SPELLINGS[spec.type]
    else:
        sample = values[0] if isinstance(values, list) else 0.0 if isinstance(values, dict) else values
        kind, dtype = "attr", _SPELLING_BY_VALUE.get(type(sample), "string")
    return Written(kind + ending, dtype, json.dumps(values, default=str))


def _range_values(data: Data) -> Any:
    if isinstance(data, Constant):
        return data.value
    if isinstance(data, Uniform):
        return [data.low, data.high]
    if isinstance(data, Normal):
        return {"name": "nd", "mean": data.mean, "std": data.std}
    return list(data.values) if isinstance(data, Values) else [-math.inf, math.inf]
