"""Changing a case's sizes while those that belong together stay equal."""

from __future__ import annotations

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass, replace
from itertools import combinations

import numpy as np

from harness.cases import relations
from harness.cases.relations import refitted
from harness.core.case import (
    AttrSpec,
    Case,
    Constant,
    DataFile,
    Derived,
    Inputs,
    Layout,
    ListSpec,
    Shape,
    TensorSpec,
    Uniform,
    Values,
)
from harness.core.operands import Operand, operands, tensor_operands
from harness.debug.numbers import finite_magnitude, values_of
from harness.tensors.tensor_files import for_numpy

_MOST_SUBSETS = 24


@dataclass(frozen=True)
class Place:
    """Where a size is written: an axis of an input or of a declared output, or else an integer parameter."""

    operand: Operand
    axis: int | None = None  # counted from the end, as broadcasting does
    is_output: bool = False


@dataclass(frozen=True)
class Dimension:
    """Places that hold one size, and may have to. Only the golden and the operator can tell."""

    size: int
    places: tuple[Place, ...]
    name: str = ""  # of the case's own dim, whose formulas say where it is

    @property
    def is_width(self) -> bool:
        return any(place.axis == -1 and not place.is_output for place in self.places)

    def growth(self, size: int) -> float:
        """How many times more elements an input may have, with this dimension at that size."""
        if self.name:
            return size / max(self.size, 1)
        axes = Counter(place.operand for place in self.places if place.axis and not place.is_output)
        return (size / max(self.size, 1)) ** max(axes.values())

    def __str__(self) -> str:
        return self.name or " and ".join(
            f"axis {p.axis} of {p.operand}" for p in self.places if p.axis and not p.is_output
        )


def dimensions(case: Case) -> list[Dimension]:
    """Every plausible way to link equal sizes, the likeliest first."""
    by_size = defaultdict(list)
    for place, size in _places(case):
        by_size[size].append(place)
    found = [Dimension(size, (), name) for name, size in relations.free_dims(case).items()]
    for size, places in sorted(by_size.items(), reverse=True):
        axes = [place for place in places if place.axis is not None]
        parameters = tuple(place for place in places if place.axis is None)
        for linked in _linkings(axes):
            if not all(place.is_output for place in linked):
                found.append(Dimension(size, linked))
                found += [Dimension(size, linked + parameters)] if parameters and size > 1 else []
    return list(dict.fromkeys(found))


def resized(case: Case, dimension: Dimension, size: int, start: int = 0) -> Case:
    """Listed values are taken from `start` on, and repeat where they run out. Other data is drawn afresh."""
    if dimension.name:
        return related(case, {dimension.name: size}, start)

    def change(operand: Operand, is_output: bool, shape: Shape) -> Shape:
        axes = range(-len(shape), 0)
        return tuple(size if Place(operand, axis, is_output) in dimension.places else shape[axis] for axis in axes)

    for operand, spec in operands(case).items():
        if isinstance(spec, TensorSpec):
            case = operand.with_spec(case, _resized(spec, change(operand, False, spec.shape), start))
        elif isinstance(spec, AttrSpec) and Place(operand) in dimension.places:
            case = operand.with_spec(case, replace(spec, data=Constant(size)))
    return related(_with_output_shapes(case, lambda operand, shape: change(operand, True, shape)), {}, start)


def related(case: Case, dims: dict[str, int] | None = None, start: int = 0) -> Case:
    """An edited case with its relations restored, or else marked as one that cannot run."""
    lists = {operand: spec for operand, spec in tensor_operands(case).items() if isinstance(spec.data, Values)}
    unlisted = case
    for operand, spec in lists.items():
        unlisted = operand.with_spec(unlisted, replace(spec, data=Constant(0)))
    try:
        changed = relations.with_dims(unlisted, dims or {})
    except relations.Unmet as error:
        return replace(case, defect=str(error))
    for operand, now in tensor_operands(changed).items():
        if old := lists.get(operand):
            # A tensor that lost an axis of size 1 holds the same values.
            data = old.data if now.elements == old.elements else _resized(old, now.shape, start).data
            changed = operand.with_spec(changed, replace(now, data=data))
    return changed


def without_axis(case: Case, places: Collection[Place]) -> Case:
    """The places are axes of size 1."""

    def kept(operand: Operand, is_output: bool, values: Shape) -> Shape:
        return tuple(values[axis] for axis in range(-len(values), 0) if Place(operand, axis, is_output) not in places)

    def squeezed(operand: Operand, is_output: bool, layout: Layout) -> Layout:
        return replace(layout, strides=layout.strides and (kept(operand, is_output, layout.strides) or None))

    for operand, spec in tensor_operands(case).items():
        shape, layout = kept(operand, False, spec.shape), squeezed(operand, False, spec.layout)
        case = operand.with_spec(case, replace(spec, shape=shape, layout=layout))
    outputs = (
        replace(
            out, shape=kept(Operand(out.name), True, out.shape), layout=squeezed(Operand(out.name), True, out.layout)
        )
        if out.shape is not None
        else out
        for out in case.outputs
    )
    return replace(case, outputs=tuple(outputs))


def resizable(case: Case, inputs: Inputs, output_shapes: dict[str, Shape], most_listed: int = 0) -> Case:
    """The case in a form that `resized` can work on.

    Drawn parameters become constants. Data from a file is listed, or drawn from its range where it has more than
    `most_listed` elements. An output keeps a shape only where the golden's cannot stand in for it.
    """
    for operand, spec in operands(case).items():
        value = operand.value(inputs)
        if isinstance(spec, TensorSpec) and isinstance(spec.data, DataFile):
            small = spec.elements <= most_listed
            case = operand.with_spec(case, listed(spec, operand, inputs) if small else redrawn(spec, operand, inputs))
        elif isinstance(spec, AttrSpec) and not isinstance(spec.data, Constant) and not is_tied(case, operand):
            case = operand.with_spec(case, replace(spec, data=Constant(value)))
    outputs = []
    for output in case.outputs:
        shape = output_shapes.get(output.name)
        if output.layout.strides and output.shape is None:
            output = replace(output, shape=shape)
        elif output.shape == shape and not (
            output.layout.strides or output.dynamic or output.like or output.defined or case.dims
        ):
            output = replace(output, shape=None)
        outputs.append(output)
    return replace(case, outputs=tuple(outputs))


def is_tied(case: Case, operand: Operand) -> bool:
    """Whether its values must be drawn again when the sizes change."""
    whole, spec = case.spec(operand.argument), operands(case)[operand]
    if case.prepare or (isinstance(whole, ListSpec) and (whole.drawn or whole.count)):
        return True
    if isinstance(spec, TensorSpec) and relations.has_related_data(spec):
        return True
    return Derived in map(type, vars(spec.data).values()) if spec and not isinstance(spec, ListSpec) else False


def listed(spec: TensorSpec, operand: Operand, inputs: Inputs) -> TensorSpec:
    """With every element written out."""
    return replace(spec, data=Values(tuple(for_numpy(operand.value(inputs)).flatten().tolist())), specials=())


def redrawn(spec: TensorSpec, operand: Operand, inputs: Inputs) -> TensorSpec:
    """Drawn from the range that its elements span. Equal floats get a range around their value."""
    values = values_of(operand.value(inputs)).real
    values = values[np.isfinite(values)]
    if not values.size:
        return replace(spec, data=Uniform(0, 1))
    if spec.dtype.kind not in ("float", "complex"):
        return replace(spec, data=Uniform(int(values.min()), int(values.max())))
    margin = 0.0 if values.min() < values.max() else float(finite_magnitude(values).max()) / 2 or 1.0
    return replace(spec, data=Uniform(float(values.min()) - margin, float(values.max()) + margin))


def _places(case: Case) -> Iterator[tuple[Place, int]]:
    """Those that no formula and no `like` decides."""
    followers = {argument.name for argument in case.arguments if argument.like}
    for operand, spec in operands(case).items():
        if isinstance(spec, TensorSpec):
            axes = () if operand.argument in followers else range(-len(spec.shape), 0)
            yield from (
                (Place(operand, axis), spec.shape[axis]) for axis in axes if type(spec.shape[axis]) is not Derived
            )
        elif isinstance(spec, AttrSpec) and isinstance(spec.data, Constant) and type(spec.data.value) is int:
            yield Place(operand), spec.data.value
    for output in case.outputs:
        shape = () if output.like else output.shape or ()
        free = (axis for axis in range(-len(shape), 0) if type(shape[axis]) is not Derived)
        yield from ((Place(Operand(output.name), axis, True), shape[axis]) for axis in free)


def _linkings(axes: list[Place]) -> Iterator[tuple[Place, ...]]:
    for axis in dict.fromkeys(place.axis for place in axes):
        yield tuple(place for place in axes if place.axis == axis)
    yield tuple(axes)
    subsets = (subset for count in (2, 1, 3) for subset in combinations(axes, count))
    # Two axes of one tensor are rarely tied, unless all are.
    apart = (subset for subset in subsets if len({(p.operand, p.is_output) for p in subset}) == len(subset))
    yield from (subset for subset, _ in zip(apart, range(_MOST_SUBSETS), strict=False))


def _resized(spec: TensorSpec, shape: Shape, start: int) -> TensorSpec:
    if shape == spec.shape:
        return spec
    data = spec.data
    if isinstance(data, Values):
        values = np.array(data.values or (1,) * math.prod(shape), object).reshape(spec.shape if data.values else shape)
        for axis, size in enumerate(shape):
            if size != values.shape[axis]:
                values = values.take(range(start, start + size), axis, mode="wrap")
        data = Values(tuple(values.flat))
    return replace(spec, shape=shape, data=data, layout=refitted(spec.layout, spec.shape, shape))


def _with_output_shapes(case: Case, change: Callable[[Operand, Shape], Shape]) -> Case:
    outputs = []
    for output in case.outputs:
        if output.shape is not None:
            shape = change(Operand(output.name), output.shape)
            output = replace(output, shape=shape, layout=refitted(output.layout, output.shape, shape))
        outputs.append(output)
    return replace(case, outputs=tuple(outputs))
