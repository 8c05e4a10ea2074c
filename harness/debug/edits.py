"""Simpler versions of a case. They need not be valid: running them tells."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any

from harness.core.case import (
    AttrSpec,
    Case,
    Constant,
    Derived,
    Layout,
    ListSpec,
    ScalarSpec,
    TensorSpec,
    Uniform,
    Values,
)
from harness.core.operands import Operand, operands, tensor_operands
from harness.debug import sizes
from harness.debug.numbers import values_of
from harness.tensors import data

Edit = Callable[[Case], Iterator[Case]]

_ONE_BY_ONE = 16  # the most elements that are simplified singly
_RANK_LINKINGS = 8
_SMALL = 9


def smaller_sizes(case: Case) -> Iterator[Case]:
    """The boldest step first, in every dimension, before a smaller step in any."""
    is_listed = any(isinstance(spec.data, Values) for spec in case.tensors())
    dimensions = [dimension for dimension in sizes.dimensions(case) if dimension.size > 1]
    steps = [(size / dimension.size, dimension, size) for dimension in dimensions for size in _below(dimension.size)]
    for _, dimension, size in sorted(steps, key=lambda step: step[0]):
        yield sizes.resized(case, dimension, size)
        if is_listed:  # the values that matter may lie at the far end
            yield sizes.resized(case, dimension, size, dimension.size - size)


def lower_rank(case: Case) -> Iterator[Case]:
    ranks = {operand: len(spec.shape) for operand, spec in tensor_operands(case).items()}
    for dimension in [dimension for dimension in sizes.dimensions(case) if dimension.size == 1 and dimension.places][
        :_RANK_LINKINGS
    ]:
        owners = [place.operand for place in dimension.places if not place.is_output]
        if all(ranks[operand] > owners.count(operand) for operand in owners):
            squeezed = sizes.without_axis(case, dimension.places)
            yield squeezed
            # A parameter may name an axis, or hold an item for each.
            yield from _with_axis_renumbered(squeezed)
            yield from _without_item(squeezed, ranks[owners[0]], dimension.places[0].axis or 0)


def fewer_operands(case: Case) -> Iterator[Case]:
    lists = {a.name: a.spec for a in case.arguments if isinstance(a.spec, ListSpec) and len(a.spec.items) > 1}
    for length in dict.fromkeys(len(spec.items) for spec in lists.values() if isinstance(spec.items[0], TensorSpec)):
        for position in reversed(range(length)):
            yield from _without_item(case, length, position)
    for operand in list(tensor_operands(case))[1:]:
        if not operand.path:
            yield operand.with_spec(case, None)


def plainer_layouts(case: Case) -> Iterator[Case]:
    if case.strided:
        yield replace(case, strided=False)
    for operand, spec in tensor_operands(case).items():
        for layout in _plainer(spec.layout):
            yield operand.with_spec(case, replace(spec, layout=layout))
    for position, output in enumerate(case.outputs):
        for layout in _plainer(output.layout):
            outputs = (*case.outputs[:position], replace(output, layout=layout), *case.outputs[position + 1 :])
            yield replace(case, outputs=outputs)


def simpler_parameters(case: Case) -> Iterator[Case]:
    for operand, spec in operands(case).items():
        if (
            isinstance(spec, ScalarSpec | AttrSpec)
            and isinstance(spec.data, Constant)
            and not isinstance(spec.data.value, Derived)
        ):
            for value in _simpler_parameter(spec.data.value):
                yield operand.with_spec(case, replace(spec, data=Constant(value)))


def simpler_values(case: Case) -> Iterator[Case]:
    for operand, spec in tensor_operands(case).items():
        if spec.specials:
            yield operand.with_spec(case, replace(spec, specials=()))
        if not isinstance(spec.data, Values):
            continue
        values = spec.data.values
        options = [tuple(map(simplify, values)) for simplify in (_one, _whole)]
        for index, value in enumerate(values if len(values) <= _ONE_BY_ONE else ()):
            options += [(*values[:index], simplify(value), *values[index + 1 :]) for simplify in (_one, _whole)]
        for option in options:
            if repr(option) != repr(values):
                yield operand.with_spec(case, replace(spec, data=Values(option)))


def ordinary_values(case: Case, seed: int) -> Iterator[Case]:
    """The same sizes, with small values that differ. Integers may be indices, so they grow no larger."""
    inputs = data.generate(case, seed)
    for floats in (Uniform(1, 2), Uniform(0.1, 1), Uniform(-1, 1)):
        edited = case
        for operand, spec in tensor_operands(case).items():
            if sizes.is_tied(case, operand):
                continue
            if spec.dtype.kind in ("float", "complex"):
                edited = operand.with_spec(edited, replace(spec, data=floats, specials=()))
            elif spec.elements and abs(values_of(operand.value(inputs))).max() > _SMALL:
                edited = operand.with_spec(edited, replace(spec, data=Uniform(1, _SMALL), specials=()))
        if edited is not case:
            yield edited


STRUCTURE: tuple[Edit, ...] = (fewer_operands, smaller_sizes, lower_rank, plainer_layouts, simpler_parameters)


def _below(size: int) -> list[int]:
    """Tiny sizes, sizes at and just past a block, sizes with the same remainder, and ever smaller cuts."""
    powers = [2**power for power in range(1, size.bit_length())]
    found = {1, 3, 5, *powers, *(power + 1 for power in powers), *(size - size // power for power in powers)}
    found |= {rest for block in (8, 16, 32) for rest in (size % block, size % block + block, size - block)}
    return sorted(smaller for smaller in found | {size - 1} if 0 < smaller < size)


def _with_axis_renumbered(case: Case) -> Iterator[Case]:
    for operand, spec in operands(case).items():
        if isinstance(spec, AttrSpec) and isinstance(spec.data, Constant) and type(axis := spec.data.value) is int:
            yield operand.with_spec(case, replace(spec, data=Constant(axis - 1 if axis > 0 else min(axis + 1, 0))))


def _without_item(case: Case, length: int, position: int) -> Iterator[Case]:
    """All lists of this length lose one item together."""
    shorter = case
    for argument in case.arguments:
        if isinstance(argument.spec, ListSpec) and len(argument.spec.items) == length and not argument.spec.drawn:
            items = tuple(item for index, item in enumerate(argument.spec.items) if index != position % length)
            shorter = Operand(argument.name).with_spec(shorter, replace(argument.spec, items=items))
    if shorter is not case:
        yield shorter


def _plainer(layout: Layout) -> list[Layout]:
    options = (Layout(layout.format), replace(layout, offset=0), replace(layout, strides=None))
    return [option for option in options if option != layout]


def _simpler_parameter(value: Any) -> list[Any]:
    if isinstance(value, bool):
        return [False] * value
    if isinstance(value, int):
        return [simpler for simpler in dict.fromkeys((0, 1, int(value / 2))) if abs(simpler) < abs(value)]
    if isinstance(value, float):
        return [simpler for simpler in dict.fromkeys((_one(value), _whole(value))) if repr(simpler) != repr(value)]
    return []


def _one(value: Any) -> Any:
    """Not zero, with which most wrong kernels are right."""
    return type(value)(1)


def _whole(value: Any) -> Any:
    return float(round(value) or 1) if isinstance(value, float) and math.isfinite(value) else value
