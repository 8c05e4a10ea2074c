"""One output beside its golden, and the means to test a hypothesis against it."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import torch

from harness.core.case import Case, Inputs, Shape
from harness.core.operands import Operand, tensor_operands
from harness.debug import sizes
from harness.debug.lab import Lab
from harness.debug.numbers import (
    Array,
    Mask,
    finite_magnitude,
    is_whole,
    rounded,
    same,
    sample,
    step_at,
    tensor_like,
    typical,
    values_of,
)
from harness.tensors import data

_MOST_LINKINGS = 12
_NEAR_ONE = 2**-8  # times the noise of fp32, this is what a value near 1 loses
_MOST_ELEMENTS = 2**22  # in a case that an experiment enlarges


@dataclass(frozen=True)
class Evidence:
    """Which elements count as wrong does not depend on the case's standard, which may judge only the whole.

    An element is wrong when good arithmetic cannot account for its error. `coarse` evidence also forgives the
    few steps that arithmetic in the output's own dtype loses, so that a gross fault stands out from them.
    """

    lab: Lab
    position: int
    name: str
    output: torch.Tensor
    coarse: bool = False
    own_terms: bool = False  # the standard has found that small values are wrong, so the others' size excuses nothing

    @property
    def dtype(self) -> torch.dtype:
        return self.output.dtype

    @property
    def shape(self) -> Shape:
        return tuple(self.output.shape)

    @property
    def size(self) -> int:
        return self.output.numel()

    @cached_property
    def actual(self) -> Array:
        return values_of(self.output)

    @cached_property
    def expected(self) -> Array:
        return values_of(self.lab.reference.expected[self.position])

    @cached_property
    def tensors(self) -> dict[Operand, torch.Tensor]:
        """The inputs that have elements."""
        values = {operand: operand.value(self.lab.inputs) for operand in tensor_operands(self.lab.case)}
        return {operand: tensor for operand, tensor in values.items() if tensor.numel()}

    @cached_property
    def excess(self) -> Array:
        return self.distance(self.actual, self.expected)

    @cached_property
    def wrong(self) -> Mask:
        return self.excess > 1

    @cached_property
    def count(self) -> int:
        return int(np.count_nonzero(self.wrong))

    @cached_property
    def differs(self) -> Mask:
        """Where the output is not the golden's own value, rounded."""
        return ~same(self.actual, rounded(self.expected, self.dtype))

    @cached_property
    def is_gross(self) -> bool:
        """Whether the errors are far beyond those of any arithmetic."""
        coarse = replace(self, coarse=True)
        return coarse.count > 0 and bool(np.median(coarse.excess[coarse.wrong]) > 2)

    def distance(self, values: Array, target: Array) -> Array:
        """How far each value lies from its target, where 1 is as far as a right value may."""
        if is_whole(self.dtype):
            from_floats = any(tensor.is_floating_point() for tensor in self.tensors.values())
            limit: Array | float = 1.0 if self.coarse and from_floats and self.dtype != torch.bool else 0.5
        else:
            eps = torch.finfo(self.dtype).eps
            noise = 2.0**-40 if eps < 1e-10 else 2.0**-14
            noise = 4 * max(eps, 2.0**-11) if self.coarse else noise
            floor = _NEAR_ONE * min(typical(target), 1) if self.own_terms and not self.coarse else typical(target)
            limit = 1.5 * step_at(target, self.dtype) + noise * np.maximum(finite_magnitude(target), floor)
        distance = np.nan_to_num(np.abs(values - target) / limit, nan=math.inf, posinf=math.inf)
        return np.where(same(values, rounded(target, self.dtype)) & (distance > 1), 0, distance).astype(np.float64)

    def is_explained_by(self, prediction: Array | None, known: Mask | None = None) -> bool:
        """Whether the output is this prediction, and far closer to it than to the golden.

        Where the prediction is `known` only in part, that part must hold enough of the errors to mean something.
        """
        if prediction is None or prediction.shape != self.shape:
            return False
        if known is None:
            known = np.ones(self.shape, bool)
        elif np.count_nonzero(self.wrong & known) < max(self.count / 4, 3):
            return False
        # Most predictions are far off, which a sample shows at a fraction of the cost.
        if (sample(known) & (self.distance(sample(self.actual), sample(prediction)) > 2)).any():
            return False
        left = self.distance(self.actual, prediction)[known]
        return bool((left <= 1.5).all() and 4 * misfit(left) < misfit(self.excess[known]))

    def predict(self, inputs: Inputs) -> Array | None:
        """The golden on other inputs."""
        reference = self.lab.golden(inputs)
        return None if reference is None else self.pick(reference.expected)

    def pick(self, outputs: tuple[torch.Tensor, ...] | None) -> Array | None:
        """This output among others, provided that it has kept its shape."""
        if outputs is None or len(outputs) <= self.position or outputs[self.position].shape != self.shape:
            return None
        return values_of(outputs[self.position])

    def in_lab(self, lab: Lab | None) -> Evidence | None:
        """This output of a further device run."""
        outputs = lab and lab.device()
        if not lab or not outputs or min(len(outputs), len(lab.reference.expected)) <= self.position:
            return None
        output = outputs[self.position]
        is_comparable = output.numel() and output.shape == lab.reference.expected[self.position].shape
        return replace(self, lab=lab, output=output) if is_comparable else None

    def with_inputs(self, inputs: Inputs) -> Evidence | None:
        return self.in_lab(self.lab.with_inputs(inputs)) if self.lab.has_device else None

    def on_other_data(self, runs: int) -> list[Evidence]:
        """Device runs on fresh tensors. The first gets smaller each time, and every other time both signs."""
        case = self.lab.case
        for operand, spec in tensor_operands(case).items():
            case = operand.with_spec(case, sizes.redrawn(spec, operand, self.lab.inputs))
        found = []
        for run in range(runs if self.lab.has_device else 0):
            drawn, inputs = data.generate(case, self.lab.trial.settings.seed + run + 1), self.lab.inputs
            for position, operand in enumerate(self.tensors):
                tensor = operand.value(drawn)
                if position == 0 and tensor.is_floating_point():
                    signs = np.random.default_rng(run).choice((1, -1 if run % 2 else 1), tuple(tensor.shape))
                    tensor = tensor_like(values_of(tensor) * signs / (run + 1), tensor)
                inputs = operand.with_value(inputs, tensor)
            found.append(self.with_inputs(inputs))
        return [evidence for evidence in found if evidence]

    @cached_property
    def resizable_case(self) -> Case:
        return sizes.resizable(self.lab.case, self.lab.inputs, {self.name: self.shape})

    def with_size(self, old: int, new: int, fits: Callable[[sizes.Dimension, Shape], bool]) -> Evidence | None:
        """A device run with some dimension of size `old` changed, the first whose output's shape `fits`."""
        for dimension in self._dimensions(old) if self.lab.has_device else ():
            growth = dimension.growth(new)
            if growth > 4 and self.lab.case.elements * growth > _MOST_ELEMENTS:
                continue
            lab = self.lab.with_case(sizes.resized(self.resizable_case, dimension, new))
            expected = lab.reference.expected[self.position :] if lab else ()
            if expected and fits(dimension, tuple(expected[0].shape)) and (twin := self.in_lab(lab)):
                return twin
        return None

    def with_width(self, width: int) -> Evidence | None:
        """A device run in which this output's last axis has another size."""
        if not self.shape:
            return None
        return self.with_size(self.shape[-1], width, lambda _, shape: shape == (*self.shape[:-1], width))

    def _dimensions(self, size: int) -> Iterator[sizes.Dimension]:
        found = [dimension for dimension in sizes.dimensions(self.resizable_case) if dimension.size == size]
        yield from sorted(found, key=lambda dimension: not dimension.is_width)[:_MOST_LINKINGS]


def misfit(distances: Array) -> float:
    """The mean square, in which no single element can outweigh all others."""
    return float(np.mean(np.minimum(distances, 100) ** 2))
