"""A case as plugins see it: the fields of ATK's JSON, as mutable attributes."""

from __future__ import annotations

import json
import math
from typing import Any

from pydantic import BaseModel

from harness.cases.model import (
    Argument,
    Case,
    Constant,
    Data,
    ListSpec,
    Normal,
    ScalarSpec,
    Spec,
    TensorSpec,
    Uniform,
    Values,
)
from harness.compat.atk.entries import ATTR_TYPES, Written
from harness.compat.atk.ranges import keyword_of
from harness.compat.atk.reader import ENTRIES, FIELDS, INPUT_KEYS, keyword_name

_ATTR_SPELLINGS = {type_name: spelling for spelling, type_name in reversed(ATTR_TYPES.items())}
_SPELLING_BY_VALUE = {bool: "bool", int: "int", float: "float"}


class InputCaseConfig(BaseModel):
    name: str | None = None
    type: str = "tensor"
    required: bool = True
    dtype: str | None = None
    shape: Any = None
    range_values: Any = None
    backward: bool = True
    align_32B: bool | None = None
    outlier_values: Any = None

    def is_range_null(self) -> bool:
        return keyword_of(self.range_values) == "null"

    def numel(self) -> int:
        return math.prod(self.shape or ())


class StandardConfig(BaseModel):
    acc: Any = "single_bm"
    perf: Any = "not_key"
    mem: Any = None


Parameter = InputCaseConfig | list[InputCaseConfig]


class CaseConfig(BaseModel):
    id: int = 0
    name: str | None = None
    aclnn_name: str | None = None
    kernel_name: str | None = None
    triton_name: str | None = None
    version: Any = None
    api: Any = None
    api_type: str = "function"
    aclnn_api_type: str = "aclnn_function"
    kernel_api_type: str = "kernel_function"
    triton_api_type: str = "triton_function"
    fusion_api_type: str = "fusion_function"
    dist_api_type: str = "dist_function"
    expected_error_msg: str | None = None
    backward: bool = False
    standard: StandardConfig = StandardConfig()
    outputs: Any = None
    inputs: list[Parameter] = []
    method_inputs: list[Parameter] | None = None
    tensor_input: InputCaseConfig | None = None
    compute_times: int | None = None
    default_seed: int | None = None
    is_boundary: bool = False
    save_name: Any = None
    uuid: Any = None
    downloaded: Any = None
    acl_json: Any = None

    def get_input_data_config(self, index: int | None = None, name: str | None = None) -> InputCaseConfig | None:
        """The entry of that name, or else at that position; of a list, its first."""
        firsts = [next(iter(item), None) if isinstance(item, list) else item for item in self.inputs]
        if name is not None:
            return next((entry for entry in firsts if entry and entry.name == name), None)
        return firsts[index] if index is not None and index < len(firsts) else None


def case_config_of(case: Case) -> CaseConfig:
    """An ATK case in its file's own words; a case of another format as ATK would have written it."""
    extra = dict(case.extra)
    fields = json.loads(extra.get(FIELDS, "{}")) or {"standard": {"acc": case.standard.name}}
    fields = {key: value for key, value in fields.items() if key in CaseConfig.model_fields}
    fields.setdefault("aclnn_name", case.op.removeprefix("aclnn"))
    fields.setdefault("outputs", case.result_from)
    fields["standard"] = StandardConfig.model_validate(fields.get("standard") or {})
    number = case.name.partition("#")[0]
    fields |= {"id": int(number) if number.isdecimal() else 0, "name": case.api, "backward": case.backward}
    written = extra.get(ENTRIES, ())
    if len(written) != len(case.arguments):
        written = [()] * len(case.arguments)
    for key, use in INPUT_KEYS.items():
        pairs = zip(case.arguments, written, strict=True)
        if parameters := [_parameter(argument, words) for argument, words in pairs if argument.use == use]:
            fields[key] = parameters[0] if use == "receiver" else parameters
    return CaseConfig.model_construct(**fields)


def _parameter(argument: Argument, written: tuple[Written, ...]) -> Parameter:
    spec = argument.spec
    items = spec.items if isinstance(spec, ListSpec) else (spec,)
    if len(written) != len(items):
        ending = ("_tuple" if spec.as_tuple else "s") if isinstance(spec, ListSpec) else ""
        written = tuple(_in_atk_words(item, ending) for item in items)
    entries = [
        InputCaseConfig.model_construct(
            name=None if argument.positional else keyword_name(argument),
            type=type_name,
            dtype=dtype,
            shape=list(item.shape) if isinstance(item, TensorSpec) else None,
            range_values=json.loads(range_values),
            backward=isinstance(item, TensorSpec) and item.requires_grad,
        )
        for item, (type_name, dtype, range_values) in zip(items, written, strict=True)
    ]
    return entries if isinstance(spec, ListSpec) else entries[0]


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
