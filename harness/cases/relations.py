"""What a case says must hold between its sizes and data, and the case with other sizes under which it still does."""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping
from dataclasses import fields, is_dataclass, replace
from typing import Any

from harness.cases import arithmetic
from harness.core import grids
from harness.core.case import (
    Case,
    DataFile,
    Derived,
    FullRange,
    Layout,
    ListSpec,
    Output,
    Parts,
    Permutation,
    Shape,
    Spec,
    TensorSpec,
    Uniform,
    Values,
    span,
)

MAX_LIST_ITEMS = 4096


class Unmet(ValueError):
    """A relation that these sizes do not allow."""


def free_dims(case: Case) -> dict[str, int]:
    """Those that no formula ties to others, and that have an effect."""
    if not case.dims:
        return {}
    used = {
        word
        for formula in _formulas((case.arguments, case.outputs, case.dims))
        for word in arithmetic.words_in(formula)
    }
    return {
        name: value for name, value in case.dims if not isinstance(value, Derived) and (name in used or case.prepare)
    }


def _formulas(value: Any) -> Iterator[str]:
    if isinstance(value, Derived):
        yield value.formula
    elif isinstance(value, tuple) or (is_dataclass(value) and type(value).__module__ == Case.__module__):
        for item in value if isinstance(value, tuple) else vars(value).values():
            yield from _formulas(item)


def has_related_data(spec: TensorSpec) -> bool:
    """Whether its elements cannot be changed one by one."""
    return bool(spec.unique or spec.sorted) or isinstance(spec.data, Parts | Permutation)


def with_dims(case: Case, changes: Mapping[str, int]) -> Case:
    """Every formula worked out again, and every `like` followed. Raises Unmet."""
    dims: dict[str, int] = {}
    try:
        for name, value in case.dims:
            dims[name] = (
                arithmetic.evaluate(value.formula, dims) if isinstance(value, Derived) else changes.get(name, value)
            )
        if broken := [condition for condition in case.where if not arithmetic.holds(condition, dims)]:
            raise Unmet(f"{broken[0]} does not hold")
        arguments, outputs = _reworked((case.arguments, case.outputs), dims) if dims else (case.arguments, case.outputs)
        times = _reworked(case.compute_times, dims)
    except arithmetic.BadArithmetic as error:
        raise Unmet(str(error)) from None
    case = _likes_followed(
        replace(case, dims=tuple(dims.items()), arguments=arguments, outputs=outputs, compute_times=times)
    )
    for spec in (spec for argument in case.arguments for spec in _tensors_in(argument.spec)):
        require_drawable(spec)
    for output in case.outputs:
        require_inside(output)
    return case


def require_drawable(spec: TensorSpec) -> None:
    data, width = spec.data, spec.shape[-1] if spec.shape else 1
    if min((*spec.shape, *(spec.layout.strides or ()), spec.layout.offset)) < 0:
        raise Unmet(f"the shape {list(spec.shape)} or its strides hold a negative number")
    if spec.layout.storage_shape and math.prod(spec.layout.storage_shape) < span(spec.shape, spec.layout.strides):
        raise Unmet("the storage is too small for the view")
    if isinstance(data, Values) and len(data.values) != spec.elements:
        raise Unmet(f"{len(data.values)} values do not fill the shape {list(spec.shape)}")
    if isinstance(data, Uniform) and Derived in (type(data.low), type(data.high)) and data.low > data.high:
        raise Unmet(f"the bounds are reversed: {data.low} is above {data.high}")
    if not spec.elements:
        return
    if isinstance(data, Parts):
        _require_parts(data, width - (data.form == "offsets"))
    largest = data.total if isinstance(data, Parts) else width - 1 if isinstance(data, Permutation) else 0
    if largest and largest > spec.dtype.integer_limits[1]:
        raise Unmet(f"{largest} does not fit {spec.dtype}")
    if spec.unique and isinstance(data, Uniform | FullRange):
        low, high = (data.low, data.high) if isinstance(data, Uniform) else (-math.inf, math.inf)
        needed = width if spec.unique == "rows" else spec.elements
        if (available := len(grids.ordinals(spec.dtype, low, high, 2**62))) < needed:
            raise Unmet(f"{needed:,} unique values are needed, and {spec.dtype} has {available:,} from {low} to {high}")


def require_inside(output: Output) -> None:
    if min(output.shape or (), default=0) < 0:
        raise Unmet(f"the shape of {output.name} holds a negative number")
    if isinstance(output.defined, tuple) and output.shape is not None:
        pairs = zip(output.defined, output.shape, strict=False)
        if len(output.defined) != len(output.shape) or not all(0 <= part <= whole for part, whole in pairs):
            raise Unmet(f"the defined part {list(output.defined)} does not lie in the shape {list(output.shape)}")


def refitted(layout: Layout, old: Shape, new: Shape) -> Layout:
    """The same order of axes in memory, and the same gaps between them. A formula says that itself."""
    if old == new or Derived in map(type, (*(layout.strides or ()), *(layout.storage_shape or ()))):
        return layout
    if layout.strides is None or len(layout.strides) != len(old) or len(old) != len(new):
        return replace(layout, storage_shape=None, strides=layout.strides if len(old) == len(new) else None)
    strides = list(layout.strides)
    old_reach = new_reach = 1
    for axis in sorted(range(len(old)), key=lambda axis: (strides[axis], old[axis])):
        if stride := strides[axis]:
            strides[axis] = new_reach + max(stride - old_reach, 0)
            old_reach, new_reach = stride * max(old[axis], 1), strides[axis] * max(new[axis], 1)
    return replace(layout, strides=tuple(strides), storage_shape=None)


def _require_parts(data: Parts, count: int) -> None:
    most = data.total if data.most is None else data.most
    if not 0 <= data.least * count <= data.total <= most * count:
        bounds = f"at least {data.least}" if data.most is None else f"{data.least} to {data.most}"
        raise Unmet(f"{count} lengths of {bounds} cannot sum to {data.total}")


def _reworked(value: Any, dims: Mapping[str, int]) -> Any:
    if isinstance(value, Derived):
        return arithmetic.evaluate(value.formula, dims)
    if isinstance(value, tuple):
        return tuple(_reworked(item, dims) for item in value)
    if not is_dataclass(value) or type(value).__module__ != Case.__module__:
        return value
    new: Any = replace(value, **{each.name: _reworked(getattr(value, each.name), dims) for each in fields(value)})  # type: ignore[type-var]
    if isinstance(value, TensorSpec | Output) and value.shape is not None:
        return _reshaped(replace(new, shape=value.shape), new.shape)
    if isinstance(new, ListSpec) and new.count is not None:
        if not 0 < new.count <= MAX_LIST_ITEMS or not new.items:
            raise Unmet(f"a list cannot be given {new.count} items")
        return replace(new, items=new.items[:1] * new.count)
    return new


def _reshaped(tensor: Any, shape: Shape) -> Any:
    """An input or an output."""
    if tensor.shape is None:
        return tensor
    if shape != tensor.shape and isinstance(tensor.file if isinstance(tensor, Output) else tensor.data, DataFile):
        raise Unmet("a file has one shape only")
    return replace(tensor, shape=shape, layout=refitted(tensor.layout, tensor.shape, shape))


def _likes_followed(case: Case) -> Case:
    likes = {argument.name: argument.like for argument in case.arguments if argument.like}

    def origin(name: str) -> Spec:
        return origin(likes[name]) if name in likes else case.spec(name)

    def followed(spec: Any, model: Spec) -> Any:
        if isinstance(spec, ListSpec) and isinstance(model, ListSpec) and len(spec.items) == len(model.items):
            return replace(spec, items=tuple(map(followed, spec.items, model.items)))
        if isinstance(spec, TensorSpec | Output) and isinstance(model, TensorSpec):
            return _reshaped(spec, model.shape)
        if spec is None:
            return None
        raise Unmet("a tensor is like one that is absent, or a list like one of another length")

    arguments = (replace(a, spec=followed(a.spec, origin(a.like))) if a.like else a for a in case.arguments)
    outputs = (followed(output, origin(output.like)) if output.like else output for output in case.outputs)
    return replace(case, arguments=tuple(arguments), outputs=tuple(outputs))


def _tensors_in(spec: Spec) -> Iterator[TensorSpec]:
    if isinstance(spec, TensorSpec):
        yield spec
    elif isinstance(spec, ListSpec):
        for item in (spec.drawn,) if spec.drawn else spec.items:
            yield from _tensors_in(item)
