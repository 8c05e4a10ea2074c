"""Data whose elements depend on each other: unique, sorted, permutations, and parts of a total."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Any

import numpy as np
import torch
from numpy.random import Generator
from numpy.typing import NDArray

from harness.core import grids
from harness.core.case import Parts, Permutation, TensorSpec, Uniform
from harness.tensors.raw import bytes_of, tensor_of

_REDRAWS = 4


def whole_numbers(spec: TensorSpec, rng: Generator) -> torch.Tensor:
    """A permutation or the parts of a total in each row."""
    rows, width = _rows(spec)
    data = spec.data
    assert isinstance(data, Parts | Permutation)
    drawn = [rng.permutation(width) if isinstance(data, Permutation) else _parts(data, width, rng) for _ in range(rows)]
    return torch.from_numpy(np.concatenate(drawn).astype(spec.dtype.torch_name))


def unique(spec: TensorSpec, draw: Callable[[int], torch.Tensor], rng: Generator) -> torch.Tensor:
    rows, width = _rows(spec) if spec.unique == "rows" else (1, spec.elements)
    drawn = np.concatenate([_distinct(spec, width, draw, rng) for _ in range(rows)])
    return torch.from_numpy(drawn).to(spec.dtype.to_torch())


def in_order(flat: torch.Tensor, spec: TensorSpec) -> torch.Tensor:
    """Each row sorted, with NaN as the greatest."""
    order = np.argsort(_comparable(flat).reshape(_rows(spec)), axis=1, kind="stable")
    order = order[:, ::-1] if spec.sorted == "descending" else order
    elements = bytes_of(flat).reshape(*order.shape, -1)
    return tensor_of(np.take_along_axis(elements, order[..., None], 1).reshape(-1), (flat.numel(),), spec.dtype)


def _rows(spec: TensorSpec) -> tuple[int, int]:
    return math.prod(spec.shape[:-1]), spec.shape[-1] if spec.shape else 1


def _comparable(values: torch.Tensor) -> NDArray[Any]:
    return (values.double() if values.is_floating_point() else values).numpy()


def _parts(data: Parts, width: int, rng: Generator) -> NDArray[Any]:
    count = width - (data.form == "offsets")
    spare = data.total - data.least * count
    cuts = np.sort(rng.integers(0, spare, max(count - 1, 0), endpoint=True))
    lengths = np.diff(cuts, prepend=0, append=spare)[:count] + data.least
    if data.most is not None:  # what sticks out goes to the others, in a drawn order
        excess = int(np.maximum(lengths - data.most, 0).sum())
        lengths = np.minimum(lengths, data.most)
        for index in rng.permutation(count):
            moved = min(data.most - int(lengths[index]), excess)
            lengths[index] += moved
            excess -= moved
    if data.form == "lengths":
        return lengths
    return np.cumsum(np.concatenate([[0], lengths]) if data.form == "offsets" else lengths)


def _distinct(spec: TensorSpec, count: int, draw: Callable[[int], torch.Tensor], rng: Generator) -> NDArray[Any]:
    """Drawn as usual while that finds enough. The rest is picked among all the values that are left."""
    found = _comparable(draw(count))
    for _ in range(_REDRAWS):
        found = found[np.sort(np.unique(found, return_index=True)[1])][:count]
        if len(found) == count:
            return found
        found = np.concatenate([found, _comparable(draw(count))])
    low, high = (spec.data.low, spec.data.high) if isinstance(spec.data, Uniform) else (-math.inf, math.inf)
    ordinals = grids.ordinals(spec.dtype, low, high, 2**62)
    picked = [grids.value_at(spec.dtype, ordinals[i]) for i in rng.choice(len(ordinals), count, replace=False)]
    found = np.concatenate([found, np.array(picked, found.dtype)])
    return rng.permutation(found[np.sort(np.unique(found, return_index=True)[1])][:count])
