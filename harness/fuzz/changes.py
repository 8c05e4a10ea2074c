"""Changes to a case's values, strides and parameters. Each stays within what the suite states."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import replace
from random import Random
from typing import Any

from harness.cases import relations
from harness.cases.yaml_data import DEFAULT_DATA, fits
from harness.core import grids
from harness.core.case import (
    AttrSpec,
    Case,
    Constant,
    Derived,
    FullRange,
    Layout,
    ListSpec,
    Normal,
    Number,
    Output,
    ScalarSpec,
    Shape,
    TensorSpec,
    Uniform,
    fixed_names,
)
from harness.core.operands import operands, tensor_operands
from harness.core.results import Result
from harness.core.signature import is_axis

_BEYOND_FP32 = 2**24 + 1


def other_values(case: Case, siblings: Sequence[Case], rng: Random) -> Case | None:
    drawn = {
        operand: spec
        for operand, spec in tensor_operands(case).items()
        if isinstance(spec.data, Uniform | Normal | FullRange) and not relations.has_related_data(spec)
    }
    if not drawn:
        return None
    operand, spec = rng.choice(list(drawn.items()))
    if not isinstance(spec.data, Uniform) or Derived in map(type, (spec.data.low, spec.data.high)):
        is_bounded = isinstance(spec.data, Uniform)
        ends = (spec.data.low, spec.data.high) if isinstance(spec.data, Uniform) else ()
        return operand.with_spec(case, replace(spec, specials=ends if is_bounded else (*spec.specials, 0)))
    least, greatest, tiny = grids.limits(spec.dtype)
    low, high = max(spec.data.low, least), min(spec.data.high, greatest)
    if spec.data is DEFAULT_DATA and rng.random() < 0.5:  # the case states no range
        return operand.with_spec(case, _wider(spec, rng))
    if rng.random() < 0.5:
        first, last = sorted(low * (1 - share) + high * share for share in (rng.random() ** 2, 1 - rng.random() ** 2))
        bounds = (first, last) if isinstance(greatest, float) else (math.floor(first), math.ceil(last))
        narrow = Uniform(max(bounds[0], low), min(bounds[1], high))
        return (
            operand.with_spec(case, replace(spec, data=narrow))
            if grids.ordinals(spec.dtype, narrow.low, narrow.high, 1)
            else None
        )
    edges: list[Number] = [value for value in (low, high, 0, 1, -1, 0.5, -0.5, 2.5, tiny) if low <= value <= high]
    edges = [value for value in edges if fits(value, spec.dtype)]
    return operand.with_spec(case, replace(spec, specials=(*spec.specials, *rng.sample(edges, min(len(edges), 4)))))


def _wider(spec: TensorSpec, rng: Random) -> TensorSpec:
    _, greatest, _ = grids.limits(spec.dtype)
    if isinstance(greatest, int):
        largest = min(rng.choice((100, 2 * _BEYOND_FP32)), greatest)
        return replace(spec, data=Uniform(-largest, largest))
    if rng.random() < 0.3:
        specials = [value for value in (math.nan, math.inf, -math.inf, -0.0) if fits(value, spec.dtype)]
        return replace(spec, specials=tuple(rng.sample(specials, min(len(specials), 2))))
    bound = rng.choice((2**-7, 1, 30))
    return replace(spec, data=Uniform(-bound, bound))


def other_parameter(case: Case, siblings: Sequence[Case], rng: Random) -> Case | None:
    """A value that another case of the operator gives it, or one next to its own."""
    fixed = fixed_names(siblings)
    options = {
        operand: spec
        for operand, spec in operands(case).items()
        if isinstance(spec, AttrSpec | ScalarSpec)
        and isinstance(spec.data, Constant)
        and not isinstance(spec.data.value, Derived)
        and operand.argument not in fixed
        and getattr(spec, "type", None) not in ("hidden", "layout", "memory_format")
        and not (isinstance(whole := case.spec(operand.argument), ListSpec) and whole.count)
    }
    if not options:
        return None
    operand, spec = rng.choice(list(options.items()))
    assert isinstance(spec.data, Constant)
    own = spec.data.value
    borrowed = operands(rng.choice(siblings)).get(operand)
    rank = max((len(tensor.shape) for tensor in case.tensors()), default=1)
    values = list(range(-rank, rank)) if type(own) is int and is_axis(operand.argument) else _neighbours(own)
    if isinstance(borrowed, AttrSpec | ScalarSpec) and isinstance(borrowed.data, Constant):
        values += [borrowed.data.value] * max(len(values) // 2, 1) if type(borrowed.data.value) is type(own) else []
    values = [value for value in values if value != own and (isinstance(spec, AttrSpec) or fits(value, spec.dtype))]
    return operand.with_spec(case, replace(spec, data=Constant(rng.choice(values)))) if values else None


def _neighbours(value: Any) -> list[Any]:
    """A number keeps its sign, which is often all that an operator asks of it."""
    if isinstance(value, bool):
        return [not value]
    if isinstance(value, int):
        return [other for other in (value - 1, value + 1, 2 * value) if (other < 0) == (value < 0)]
    return (
        [value * factor for factor in (0.1, 0.5, 1.5, 2)] if isinstance(value, float) and math.isfinite(value) else []
    )


def other_input_strides(case: Case, siblings: Sequence[Case], rng: Random) -> Case | None:
    options = [(operand, spec) for operand, spec in tensor_operands(case).items() if _is_free(spec.layout, spec.shape)]
    options = [(operand, spec) for operand, spec in options if spec.dtype.bits >= 8]
    if not options or "strides" in fixed_names(siblings):
        return None
    operand, spec = rng.choice(options)
    return operand.with_spec(case, replace(spec, layout=_view(spec.layout, spec.shape, rng)))


def with_output_strides(case: Case, result: Result, known: Sequence[str], rng: Random) -> Case | None:
    """`result` is the case's own, and tells the shapes. `known` are the outputs that a case may describe."""
    shapes = {output.name: output.shape for output in result.outputs if output.name in known}
    listed = {output.name: output for output in case.outputs}
    if not listed:  # a case that lists any output must list those that are written in place
        if any("[" in output.name or output.name not in known for output in result.outputs):
            return None
        listed = {name: Output(name) for name in shapes}
    options = [
        output
        for name, output in ({name: Output(name) for name in shapes} | listed).items()
        if name in shapes and case.spec(name) is None and _is_free(output.layout, shapes[name])
        if not (output.dynamic or output.same_as or output.defined or (output.dtype and output.dtype.bits < 8))
    ]
    if not options:
        return None
    output = rng.choice(options)
    shape = shapes[output.name] if output.shape is None else output.shape
    listed[output.name] = replace(output, shape=shape, layout=_view(output.layout, shape, rng))
    return replace(case, outputs=tuple(listed.values()))


def _is_free(layout: Layout, shape: Shape) -> bool:
    return bool(shape) and layout.may_be_strided


def _view(layout: Layout, shape: Shape, rng: Random) -> Layout:
    """Axes in another order, gaps between elements or rows, and an offset. No two elements share memory."""
    order = list(reversed(range(len(shape))))
    if len(shape) > 1 and rng.random() < 0.5:
        order = rng.sample(order, len(order))
    gap_after = rng.randrange(len(shape)) if order == sorted(order, reverse=True) or rng.random() < 0.3 else None
    strides, reach = [0] * len(shape), 1
    for position, axis in enumerate(order):
        strides[axis] = reach + rng.choice((1, 3)) * (position == gap_after)
        reach = strides[axis] * max(shape[axis], 1)
    return replace(layout, strides=tuple(strides), offset=rng.choice((0, 0, 1, 5)))
