"""A case as plugins see it: the fields of ATK's JSON, as mutable attributes."""

from __future__ import annotations

import json
import math
from typing import Any

from pydantic import BaseModel, PrivateAttr

from harness.compat.atk.entries import Written
from harness.compat.atk.ranges import keyword_of
from harness.compat.atk.reader import FIELDS, INPUT_KEYS, keyword_name
from harness.compat.atk.wording import words_of
from harness.core.case import (
    Argument,
    Case,
    ListSpec,
    TensorSpec,
)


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
    _others: dict[str, Any] = PrivateAttr(default_factory=dict)  # keys of the file that a newer ATK may know

    def __getattr__(self, name: str) -> Any:
        if not name.startswith("_") and name in self._others:
            return self._others[name]
        return super().__getattr__(name)  # type: ignore[misc]

    def get_input_data_config(self, index: int | None = None, name: str | None = None) -> InputCaseConfig | None:
        """The entry of that name, or else at that position; of a list, its first."""
        firsts = [next(iter(item), None) if isinstance(item, list) else item for item in self.inputs]
        if name is not None:
            return next((entry for entry in firsts if entry and entry.name == name), None)
        return firsts[index] if index is not None and index < len(firsts) else None


def case_config_of(case: Case) -> CaseConfig:
    """An ATK case in its file's own words; a case of another format as ATK would have written it."""
    fields = json.loads(dict(case.extra).get(FIELDS, "{}")) or {"standard": {"acc": case.standard.name}}
    others = {key: fields.pop(key) for key in fields.keys() - CaseConfig.model_fields.keys()}
    fields.setdefault("aclnn_name", case.op.removeprefix("aclnn"))
    fields.setdefault("outputs", case.result_from)
    fields["standard"] = StandardConfig.model_validate(fields.get("standard") or {})
    number = case.name.partition("#")[0]
    fields |= {"id": int(number) if number.isdecimal() else 0, "name": case.api, "backward": case.backward}
    for key, use in INPUT_KEYS.items():
        if parameters := [_parameter(a, words_of(case, i)) for i, a in enumerate(case.arguments) if a.use == use]:
            fields[key] = parameters[0] if use == "receiver" else parameters
    config = CaseConfig.model_construct(**fields)
    config._others = others
    return config


def _parameter(argument: Argument, written: tuple[Written, ...]) -> Parameter:
    spec = argument.spec
    items = spec.items if isinstance(spec, ListSpec) else (spec,)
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
