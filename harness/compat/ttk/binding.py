"""A row names no tensor, so the operator's signature says which is which. Odd rows raise ValueError."""

from __future__ import annotations

import difflib
import re
from dataclasses import replace
from typing import Any

from harness.compat.ttk.table import ATTRIBUTES, Cells
from harness.compat.ttk.tensors import Tensors, as_tuple, is_flat, read_dtype, read_range, read_tensors, spread
from harness.core import dtypes
from harness.core.case import (
    Argument,
    AttrSpec,
    Constant,
    Layout,
    ListSpec,
    Output,
    ScalarSpec,
    Spec,
    TensorSpec,
    Values,
)
from harness.core.signature import Parameter, Signature

_OUTPUT_NAME = re.compile(r"output|.*(?:Ref|Out|Output|OutOptional|OutputOptional)")
_GRADIENT_INPUTS = ("gradOutput", "gradOut", "grad_output", "attentionOut", "dOut")


def bind(cells: Cells, op: str, signature: Signature) -> tuple[tuple[Argument, ...], tuple[Output, ...]]:
    parameters = [parameter for parameter in signature.parameters if parameter.type in ("tensor", "tensors")]
    names = [parameter.name for parameter in parameters]
    specs = read_tensors(cells)
    if len(specs) != len(names):
        raise ValueError(f"tensor_view_shapes: has {len(specs)} entries, and {op} takes {', '.join(names)}")
    tensors = {parameter.name: _of_kind(spec, parameter) for parameter, spec in zip(parameters, specs, strict=True)}
    written, in_place = _written(cells, op, parameters)
    attributes = _attributes(cells, signature)
    given: dict[str, Spec] = _scalars(cells, signature, attributes)
    outputs = []
    for parameter in signature.parameters:
        name = parameter.name
        if name in written:
            outputs.append(Output(name) if name in in_place else _output(parameter, tensors[name]))
        if name in tensors and (name in in_place or name not in written):
            given[name] = _filled(tensors[name], attributes[name], name) if name in attributes else tensors[name]
        elif name in attributes and name not in tensors and name not in given:
            given[name] = _plain(attributes[name], parameter)
    order = [parameter.name for parameter in signature.parameters]
    return tuple(Argument(name, given[name]) for name in order if name in given), tuple(outputs)


def _of_kind(spec: Tensors, parameter: Parameter) -> Tensors:
    if spec is not None and isinstance(spec, ListSpec) != (parameter.type == "tensors"):
        wanted = "a tuple of shapes" if parameter.type == "tensors" else "one shape"
        raise ValueError(f"tensor_view_shapes: {parameter.name} needs {wanted}")
    return spec


def _written(cells: Cells, op: str, parameters: list[Parameter]) -> tuple[set[str], set[str]]:
    """The outputs, and those of them that are inputs too. Whatever the operator writes is compared."""
    names = [parameter.name for parameter in parameters]
    listed = _indexed(cells, "output_tensor_indexes", names)
    in_place = _indexed(cells, "output_inplace_indexes", names)
    if by_role := {parameter.name for parameter in parameters if parameter.is_written}:
        if only_read := sorted((listed | in_place) - by_role):
            raise ValueError(f"output_tensor_indexes: {op} does not write {', '.join(only_read)}")
        return by_role, {parameter.name for parameter in parameters if parameter.role == "inout"}
    written = listed or _outputs_by_name(op, names)
    if not in_place <= written:
        raise ValueError("output_inplace_indexes: must be among the outputs")
    return written, in_place or {name for name in written if name.endswith("Ref")}


def _indexed(cells: Cells, column: str, names: list[str]) -> set[str]:
    indexes = as_tuple(cells.get(column))
    if not all(type(index) is int and -len(names) <= index < len(names) for index in indexes):
        raise ValueError(f"{column}: {indexes!r:.60} does not index {len(names)} tensors")
    return {names[index] for index in indexes}


def _outputs_by_name(op: str, names: list[str]) -> set[str]:
    """TTK's guess, for a signature that comes from a C header and so has no roles."""
    outputs = {name for name in names if _OUTPUT_NAME.fullmatch(name)}
    if "Backward" in op or "Grad" in op:
        outputs -= {*_GRADIENT_INPUTS, *({"output"} - {names[-1]})}
    return outputs or {names[-1]}


def _output(parameter: Parameter, spec: Spec) -> Output:
    if isinstance(spec, ListSpec):
        kinds = {(item.dtype, item.layout.format) for item in spec.items if isinstance(item, TensorSpec)}
        if len(kinds) != 1:
            return Output(parameter.name)
        dtype, memory_format = kinds.pop()
        return Output(parameter.name, dtype, layout=Layout(memory_format))
    if not isinstance(spec, TensorSpec):
        return Output(parameter.name, absent=True)
    return Output(parameter.name, spec.dtype, spec.shape, spec.layout, dynamic=parameter.role == "dynamic")


def _attributes(cells: Cells, signature: Signature) -> dict[str, Any]:
    """By the signature's own names, which headers of different releases spell with small differences."""
    names = {plain_name(parameter.name): parameter.name for parameter in signature.parameters}
    attributes = {names.get(plain_name(key)) or key: value for key, value in attributes_of(cells).items()}
    # Rows may carry settings for a TTK golden, so only a name that looks like a slip is refused.
    absent = [name for name in names.values() if name not in attributes]
    for key in attributes:
        if key not in names.values() and (meant := difflib.get_close_matches(key, absent, n=1, cutoff=0.75)):
            raise ValueError(f"attributes: unknown parameter '{key}'; did you mean '{meant[0]}'?")
    return attributes


def attributes_of(cells: Cells) -> dict[str, Any]:
    attributes: dict[str, Any] = {}
    for column in ATTRIBUTES:
        entries = cells.get(column) or {}
        if not isinstance(entries, dict):
            raise ValueError(f"{column}: must be a dict such as {{'dim': 0}}")
        attributes |= entries
    return attributes


def plain_name(name: str) -> str:
    return name.lower().replace("_", "").removesuffix("optional")


def _scalars(cells: Cells, signature: Signature, attributes: dict[str, Any]) -> dict[str, Spec]:
    """Where the row gives no dtypes, the attributes' values serve as they are."""
    parameters = [parameter for parameter in signature.parameters if parameter.type in ("scalar", "scalars")]
    entries = as_tuple(cells.get("scalar_dtypes"))
    if not entries:
        return {}
    if len(entries) != len(parameters):
        raise ValueError(f"scalar_dtypes: has {len(entries)} entries for {len(parameters)} scalar parameters")
    ranges = spread(cells.get("scalar_data_ranges"), len(entries), "scalar_data_ranges", padded=True)
    specs: dict[str, Spec] = {}
    for parameter, entry, bounds in zip(parameters, entries, ranges, strict=True):
        name = parameter.name
        if entry is None or (name in attributes and attributes[name] is None):
            specs[name] = None
        elif parameter.type == "scalar":
            specs[name] = _scalar(name, entry, bounds, attributes.get(name))
        else:
            count = len(as_tuple(entry))
            each_range = spread((bounds,) if is_flat(bounds) else bounds, count, "scalar_data_ranges", padded=True)
            each_value = spread(attributes.get(name), count, f"attributes: {name}", padded=False)
            items = zip(as_tuple(entry), each_range, each_value, strict=True)
            specs[name] = ListSpec(tuple(_scalar(name, *item) for item in items))
    return specs


def _scalar(name: str, entry: Any, bounds: Any, value: Any) -> ScalarSpec:
    dtype = read_dtype(entry, "scalar_dtypes")
    if value is None:
        return ScalarSpec(dtype, read_range(bounds, dtype, "scalar_data_ranges")[0])
    return ScalarSpec(dtype, Constant(_number(value, name)))


def _number(value: Any, name: str) -> int | float | complex:
    if not isinstance(value, int | float | complex):
        raise ValueError(f"attributes: {name} needs a number, not {value!r:.60}")
    return value


def _filled(spec: Spec, value: Any, name: str) -> Spec:
    """A small tensor whose values stand among the attributes."""
    if value is None or spec is None:
        return None
    if not isinstance(spec, TensorSpec):
        raise ValueError(f"attributes: cannot give the values of the tensor list {name}")
    values = as_tuple(value)
    while any(isinstance(item, tuple) for item in values):
        values = tuple(leaf for item in values for leaf in as_tuple(item))
    numbers = tuple(_number(item, name) for item in values)
    if len(numbers) not in (1, spec.elements):
        raise ValueError(f"attributes: {name} has {len(numbers)} values for the shape {spec.shape}")
    return replace(spec, data=Constant(numbers[0]) if len(numbers) == 1 else Values(numbers), specials=())


def _plain(value: Any, parameter: Parameter) -> Spec:
    if value is None:
        return None
    if isinstance(value, tuple):
        return ListSpec(tuple(_plain(item, parameter) for item in value))
    if isinstance(value, dict):
        raise ValueError(f"attributes: {parameter.name} cannot be a dict")
    if parameter.type == "dtype" and (isinstance(value, str) or value in dtypes.BY_ACL):
        dtype = read_dtype(value, "attributes") if isinstance(value, str) else dtypes.BY_ACL[value]
        return AttrSpec(Constant(dtype.name), "dtype")
    if "int" in parameter.type and isinstance(value, float) and value.is_integer():
        value = int(value)  # `-0` was read as a float
    return AttrSpec(Constant(value))
