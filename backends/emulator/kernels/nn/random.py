"""Random operators. They draw from the right distribution and repeat for a seed, but not a device's numbers."""

from __future__ import annotations

from functools import partial

import torch
from torch import Tensor

from harness.backends.emulator.kernel import require
from harness.backends.emulator.kernels.nn.declare import expanded, operator

_drawing = partial(operator, same_dtype="self out")


def _bernoulli(x: Tensor, probability: Tensor, seed: int, offset: int) -> Tensor:
    """Only Ascend 950 insists on an offset that is a multiple of 4."""
    generator = torch.Generator().manual_seed(hash((seed, offset)))
    return torch.rand(x.shape, generator=generator, dtype=torch.float64) < probability


@_drawing("aclnnBernoulli", in_place=True)
def bernoulli(x: Tensor, probability: float, seed: int, offset: int) -> Tensor:
    require(0 <= probability <= 1, f"prob is {probability}, outside [0, 1]")
    return _bernoulli(x, torch.tensor(probability), seed, offset)


_drawing("aclnnBernoulliTensor", typed={"prob": "floats fp64"}, in_place=True)(
    lambda x, probability, seed, offset: _bernoulli(x, expanded(probability, "prob", x.shape), seed, offset)
)
