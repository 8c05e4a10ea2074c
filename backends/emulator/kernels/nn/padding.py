"""Reflection, replication and circular padding. Each is a map from output positions to input positions."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import partial

import torch
from torch import Tensor

from harness.backends.emulator.kernel import require, require_shape
from harness.backends.emulator.kernels.nn.declare import operator

# From positions that count from the input's start, and the input's size, to positions inside the input.
Fold = Callable[[Tensor, int], Tensor]


def _reflect(positions: Tensor, size: int) -> Tensor:
    require(-size < positions[0] and positions[-1] < 2 * size - 1, f"padding must be less than the size {size}")
    return size - 1 - (size - 1 - positions.abs()).abs()


def _replicate(positions: Tensor, size: int) -> Tensor:
    return positions.clamp(0, size - 1)


def _wrap(positions: Tensor, size: int) -> Tensor:
    """Negative padding crops first, and what is left wraps around."""
    start, end = max(int(positions[0]), 0), min(int(positions[-1]) + 1, size)
    kept = end - start
    require(start - kept <= positions[0] and positions[-1] < end + kept, f"padding must not exceed the size {kept}")
    return (positions - start) % kept + start


def _sources(fold: Fold, axes: int, x: Tensor, padding: Sequence[int]) -> Iterator[tuple[int, Tensor]]:
    require(len(padding) == 2 * axes, f"padding holds {len(padding)} numbers and must hold {2 * axes}")
    require(all(x.shape[-axes - 1 :]), f"self has the shape {list(x.shape)}, and only its batch may be empty")
    for pair in range(axes):
        before, after = padding[2 * pair : 2 * pair + 2]
        size = x.shape[-1 - pair]
        require(before + size + after > 0, f"padding {list(padding)} leaves nothing of {list(x.shape)}")
        yield -1 - pair, fold(torch.arange(-before, size + after), size)


def _pad(fold: Fold, axes: int, x: Tensor, padding: Sequence[int]) -> Tensor:
    result = x
    for axis, sources in _sources(fold, axes, x, padding):
        result = result.index_select(axis, sources)
    return result


def _pad_backward(fold: Fold, axes: int, grad: Tensor, x: Tensor, padding: Sequence[int]) -> Tensor:
    maps = dict(_sources(fold, axes, x, padding))
    require_shape(grad, "gradOutput", (*x.shape[:-axes], *(len(maps[axis]) for axis in range(-axes, 0))))
    for axis, sources in maps.items():
        shape = list(grad.shape)
        shape[axis] = x.shape[axis]
        grad = grad.new_zeros(shape).index_add_(axis, sources, grad)
    return grad


def _declare(mode: str, fold: Fold, all_axes: Sequence[int]) -> None:
    for axes in all_axes:
        op, ranks = f"aclnn{mode}Pad{axes}d", (axes + 1, axes + 2)
        operator(op, ranks=ranks, same_dtype="*", moves=True)(partial(_pad, fold, axes))
        operator(f"{op}Backward", ranks=ranks, same_dtype="*")(partial(_pad_backward, fold, axes))


_declare("Reflection", _reflect, (1, 2, 3))
_declare("Replication", _replicate, (1, 2, 3))
_declare("Circular", _wrap, (2, 3))
