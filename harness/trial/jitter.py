"""A case's inputs with their floats altered. The same draw gives the same alteration."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np
import torch

from harness.core.case import Inputs
from harness.tensors.nested import leaves, map_leaves

# Finer jitter would be lost in fp32.
_FINEST_IN_FP32 = 2**-15


def float_tensors(inputs: Inputs) -> list[torch.Tensor]:
    """Real or complex, and not empty."""
    return [leaf for leaf in leaves(inputs) if _has_floats(leaf)]


def jittered(inputs: Inputs, size: float, draw: int) -> Inputs:
    """Each value is off by its own share of `size`, as a part of itself."""

    def change(values: torch.Tensor, uniform: torch.Tensor) -> torch.Tensor:
        values = values if abs(size) >= _FINEST_IN_FP32 else values.double()
        return uniform.to(values.dtype).mul_(size).add_(1).mul_(values)

    return _altered(inputs, draw, change) if size else inputs


def redrawn(inputs: Inputs, draw: int) -> Inputs:
    """Magnitudes from 1/4 to 4, under the signs that the values have."""
    return _altered(inputs, draw, lambda values, uniform: torch.copysign(4**uniform, values))


def nudged(inputs: Inputs, tensor: torch.Tensor, count: int) -> Inputs:
    """A few elements of one tensor have other values nearby."""
    flat = _widened(tensor).flatten().clone()
    chosen = torch.from_numpy(np.random.default_rng(0).choice(len(flat), count, replace=False))
    flat[chosen] = flat[chosen] * 0.9 + 2**-10
    return map_leaves(lambda leaf: flat.view(tensor.shape) if leaf is tensor else leaf, inputs)


def _altered(inputs: Inputs, draw: int, change: Callable[[torch.Tensor, torch.Tensor], torch.Tensor]) -> Inputs:
    """`change` gets real values, and as many numbers from -1 to 1."""
    generator = np.random.Generator(np.random.SFC64(draw))

    def altered(leaf: Any) -> Any:
        if not _has_floats(leaf):
            return leaf
        values = torch.view_as_real(_widened(leaf)) if leaf.is_complex() else _widened(leaf)
        uniform = torch.from_numpy(generator.random(values.numel(), np.float32)).mul_(2).sub_(1).view(values.shape)
        changed = change(values, uniform)
        return torch.view_as_complex(changed.contiguous()) if leaf.is_complex() else changed

    return map_leaves(altered, inputs)


def _has_floats(leaf: Any) -> bool:
    return isinstance(leaf, torch.Tensor) and (leaf.is_floating_point() or leaf.is_complex()) and leaf.numel() > 0


def _widened(tensor: torch.Tensor) -> torch.Tensor:
    least = torch.complex64 if tensor.is_complex() else torch.float32
    return tensor.detach().to(least) if tensor.element_size() < least.itemsize else tensor.detach()
