"""Cases as YAML that reads back to equal cases."""

from __future__ import annotations

import math
import os
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

import yaml

from harness.cases.yaml_arguments import TEXT_TYPES, dtype_of_type
from harness.cases.yaml_data import fits, range_fits
from harness.cases.yaml_format import VERSION
from harness.cases.yaml_values import is_plain_text
from harness.core.case import (
    AttrSpec,
    Case,
    Constant,
    Data,
    DataFile,
    Derived,
    Expectation,
    FullRange,
    Layout,
    ListSpec,
    Normal,
    Output,
    Parts,
    Permutation,
    ScalarSpec,
    Shape,
    Spec,
    StandardSpec,
    TensorSpec,
    Uniform,
    Values,
)
from harness.core.dtypes import DType, parse

Fields = dict[str, Any]

_TEXT_TAG = "tag:yaml.org,2002:str"
_SHARED_KEYS = ("op", "golden", "device", "golden_args", "api", "prepare", "standard", "extra")


def dump(cases: Sequence[Case], folder: Path) -> str:
    """The text of a case file that is to lie in `folder`, from which data files are found."""
    items = [_case(case, folder) for case in cases]
    document: Fields = {"version": VERSION}
    for key in _SHARED_KEYS:
        if items and all(key in item and item[key] == items[0][key] for item in items):
            document[key] = items[0][key]
    document["cases"] = [{key: value for key, value in item.items() if key not in document} for item in items]
    return yaml.dump(document, Dumper=_Dumper, sort_keys=False, allow_unicode=True, width=120)


class _Inline(dict[str, Any]):
    """A mapping written in braces."""


class _Dumper(yaml.SafeDumper):
    def ignore_aliases(self, data: Any) -> bool:
        return True

    def increase_indent(self, flow: bool = False, indentless: bool = False) -> None:
        super().increase_indent(flow, False)


class _Quoted(str):
    """Text that must not be taken for a formula."""


def _represent_text(dumper: _Dumper, text: str) -> yaml.Node:
    return dumper.represent_scalar(_TEXT_TAG, str(text), None if type(text) is str and is_plain_text(text) else '"')


_Dumper.add_representer(str, _represent_text)
_Dumper.add_representer(_Quoted, _represent_text)
_Dumper.add_representer(Derived, lambda dumper, number: dumper.represent_scalar(_TEXT_TAG, number.formula))
_Dumper.add_representer(complex, lambda dumper, z: dumper.represent_scalar(_TEXT_TAG, f"{z.real}{z.imag:+}j"))
_Dumper.add_representer(tuple, lambda dumper, items: dumper.represent_sequence("tag:yaml.org,2002:seq", items, True))
_Dumper.add_representer(_Inline, lambda dumper, fields: dumper.represent_mapping("tag:yaml.org,2002:map", fields, True))


def _given(**fields: Any) -> Fields:
    return {key: value for key, value in fields.items() if value is not None}


def _case(case: Case, folder: Path) -> Fields:
    fields = _given(name=case.name, op=case.op, golden=case.golden, device=case.device, api=case.api)
    fields |= _given(
        prepare=case.prepare, soc=case.soc or None, dims=_Inline(case.dims) or None, where=case.where or None
    )
    fields |= _arguments(case, folder)
    return fields | _given(
        outputs={output.name: _output(output, folder) for output in case.outputs} or None,
        golden_args=case.golden_args,
        result_from=case.result_from,
        backward=case.backward or None,
        strided=case.strided or None,
        standard=None if case.standard == StandardSpec("strict") else _standard(case.standard),
        compute_times=case.compute_times,
        expect=case.expect and _expectation(case.expect),
        seed=case.seed,
        tags=case.tags or None,
        skip=case.skip,
        xfail=case.xfail,
        defect=case.defect,
        extra=_Inline((key, _thawed(value)) for key, value in case.extra) or None,
    )


def _arguments(case: Case, folder: Path) -> Fields:
    inputs: Fields = {}
    params: Fields = {}
    for argument in case.arguments:
        is_input = _holds_tensors(argument.spec) or (argument.spec is None and not params)
        written = _spec(argument.spec, is_input, folder)
        if argument.like and isinstance(written, dict) and "items" not in written:
            written = _Inline({"like": argument.like} | _without(written, "shape", "shapes", "count"))
        (inputs if is_input else params)[argument.name] = _quoted(written) if case.dims and not is_input else written
    names = tuple(argument.name for argument in case.arguments)
    return _given(
        inputs=inputs or None,
        params=params or None,
        order=names if names != (*inputs, *params) else None,
        positional=tuple(argument.name for argument in case.arguments if argument.positional) or None,
        constructor=tuple(argument.name for argument in case.arguments if argument.use == "constructor") or None,
        receiver=tuple(argument.name for argument in case.arguments if argument.use == "receiver") or None,
    )


def _without(fields: Fields, *keys: str) -> Fields:
    return {key: value for key, value in fields.items() if key not in keys}


def _quoted(written: Any) -> Any:
    if isinstance(written, dict):
        return _Inline(
            {key: _quoted(item) if key in ("value", "values", "items") else item for key, item in written.items()}
        )
    if isinstance(written, tuple | list):
        return type(written)(map(_quoted, written))
    return _Quoted(written) if isinstance(written, str) else written


def _holds_tensors(spec: Spec) -> bool:
    if not isinstance(spec, ListSpec):
        return isinstance(spec, TensorSpec)
    items = [item for item in spec.items if item is not None]
    return bool(items) and all(map(_holds_tensors, items))


def _spec(spec: Spec, is_input: bool, folder: Path) -> Any:
    if isinstance(spec, TensorSpec):
        return _Inline(_given(type=None if is_input else "tensor") | _tensor(spec, folder))
    if isinstance(spec, ScalarSpec):
        return _Inline(_drawn(spec.data) | _given(dtype=spec.dtype.name, cast=_cast(spec.data, spec.dtype)))
    if isinstance(spec, AttrSpec):
        if spec.type is None and isinstance(spec.data, Constant):
            return spec.data.value
        return _Inline(_drawn(spec.data) | _given(type=spec.type, cast=_attribute_cast(spec)))
    if spec is None:
        return None
    items = [_spec(item, is_input, folder) for item in spec.items]
    if spec.drawn:
        row = _without(_tensor(spec.drawn, folder), "shape", "dtype")
        kind = items[0]["type"] if items else None
        return _Inline({"count": spec.drawn.shape[0]} | row | _given(type=kind, tuple=spec.as_tuple or None))
    if spec.count and all(item == spec.items[0] for item in spec.items):
        item = items[0] if isinstance(items[0], dict) else {"value": items[0]}
        return _Inline(item | _given(count=spec.count, tuple=spec.as_tuple or None))
    if joined := _joined(items, is_input):
        return _Inline(joined | _given(tuple=spec.as_tuple or None))
    if spec.as_tuple:
        return _Inline(items=items, tuple=True)
    return items if is_input else tuple(items)


def _joined(items: list[Any], is_input: bool) -> Fields | None:
    """One mapping for items that differ only in their shape, or in their value."""
    key = "shape" if is_input else "value"
    if not items or not all(isinstance(item, dict) and key in item and "tuple" not in item for item in items):
        return None
    rests = [{other: value for other, value in item.items() if other != key} for item in items]
    if rests[0].get("type") == "tensor" or any(repr(rest) != repr(rests[0]) for rest in rests):
        return None
    return {f"{key}s": tuple(item[key] for item in items)} | rests[0]


def _tensor(spec: TensorSpec, folder: Path) -> Fields:
    fields: Fields = {"shape": spec.shape, "dtype": spec.dtype.name}
    if isinstance(spec.data, Values):
        fields["values"] = _nested(spec.data.values, spec.shape)
    elif isinstance(spec.data, DataFile):
        fields |= _file(spec.data, folder)
    else:
        fields |= _drawn(spec.data)
    cast = _cast(spec.data, spec.dtype) or _cast(Values(spec.specials), spec.dtype)
    fields |= _given(specials=spec.specials or None, cast=cast, requires_grad=spec.requires_grad or None)
    arranged = {"all": True, "ascending": True}
    fields |= {key: arranged.get(word, word) for key, word in _given(unique=spec.unique, sorted=spec.sorted).items()}
    return fields | _layout(spec.layout)


def _file(file: DataFile, folder: Path) -> Fields:
    return _given(file=os.path.relpath(file.path.resolve(), folder.resolve()), key=file.key)


def _nested(values: tuple[Any, ...], shape: Shape) -> tuple[Any, ...]:
    if not values:
        return ()
    for size in reversed(shape[1:]):
        values = tuple(values[start : start + size] for start in range(0, len(values), size))
    return values


def _drawn(data: Data) -> Fields:
    if isinstance(data, Constant):
        return {"value": data.value}
    if isinstance(data, Uniform):
        return {"range": (data.low, data.high)}
    if isinstance(data, Normal):
        return {"normal": {key: low if low == high else (low, high) for key, (low, high) in asdict(data).items()}}
    if isinstance(data, FullRange):
        return {"range": "full"}
    if isinstance(data, Permutation):
        return {"permutation": True}
    if isinstance(data, Parts):
        each = (data.least, "max" if data.most is None else data.most)
        return {data.form: data.total} | _given(each=None if each == (0, "max") else each)
    raise TypeError(f"only a tensor can hold {data}")


def _cast(data: Data, dtype: DType) -> bool | None:
    """True for data that the reader would refuse without `cast`. Other formats are less strict than ours."""
    if isinstance(data, Uniform):
        is_sound = range_fits(data.low, data.high, dtype)
    elif isinstance(data, Normal):
        is_sound = all(-math.inf < low <= high < math.inf for low, high in (data.mean, data.std)) and data.std[0] >= 0
    elif isinstance(data, Constant):
        is_sound = not isinstance(data.value, str) and fits(data.value, dtype)
    else:
        is_sound = not isinstance(data, Values) or all(fits(value, dtype) for value in data.values)
    return None if is_sound else True


def _attribute_cast(spec: AttrSpec) -> bool | None:
    if spec.type == "hidden" and isinstance(spec.data, Constant):
        return None
    if spec.type not in TEXT_TYPES:
        return _cast(spec.data, dtype_of_type(spec.type))
    if not isinstance(spec.data, Constant) or not isinstance(spec.data.value, str):
        return True
    try:
        if spec.type == "dtype":
            parse(spec.data.value)
    except ValueError:
        return True
    return None


def _layout(layout: Layout) -> Fields:
    return _given(**asdict(layout) | {"offset": layout.offset or None})


def _output(output: Output, folder: Path) -> Fields | None:
    if output.absent:
        return None
    fields = _given(like=output.like, shape=None if output.like else output.shape, same_as=output.same_as)
    fields |= _given(dtype=output.dtype and output.dtype.name, dynamic=output.dynamic or None)
    fields |= _given(ignore=output.ignore or None, defined=output.defined) | (
        _file(output.file, folder) if output.file else {}
    )
    return _Inline(fields | _layout(output.layout) | _given(standard=output.standard and _standard(output.standard)))


def _standard(standard: StandardSpec) -> Fields | str:
    options = {key: _thawed(value) for key, value in standard.options}
    return _Inline({"name": standard.name} | options) if options else standard.name


def _expectation(expect: Expectation) -> Fields:
    return _Inline(_given(status=expect.status, message=expect.message, required=None if expect.required else False))


def _thawed(value: Any) -> Any:
    """Frozen data, with its tuples of pairs as mappings again."""
    if not isinstance(value, tuple):
        return value
    is_pairs = all(isinstance(item, tuple) and len(item) == 2 and isinstance(item[0], str) for item in value)
    if value and is_pairs and len({item[0] for item in value}) == len(value):
        return {key: _thawed(item) for key, item in value}
    return tuple(map(_thawed, value))
