"""Goldens of pooling and unpooling."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from typing import Any

import torch
from torch import Tensor
from torch.nn import functional

from harness.operators.formula import Function, formula
from harness.operators.nn.helpers import backward_of, on_bits, real

aten = torch.ops.aten
Ints = Sequence[int]


def _average(
    pool: Function,
    x: Tensor,
    kernel: Ints,
    stride: Ints,
    padding: Ints,
    ceil: bool,
    count_pad: bool,
    divisor: int,
    *_: Any,
) -> Tensor:
    return pool(x, kernel, stride, padding, ceil, count_pad, divisor or None)


def _with_indices(pool: Function, dtype: torch.dtype, x: Tensor, *options: Any) -> tuple[Tensor, Tensor]:
    values, indices = pool(x.double(), *options)
    return values.to(x.dtype), indices.to(dtype)


def _max_backward(backward: Function, grad: Tensor, x: Tensor, indices: Tensor, *window: Any) -> Tensor:
    return backward(grad, x, *window, indices.long())


def _adaptive_backward(pool: Function, axes: int, grad: Tensor, x: Tensor) -> Tensor:
    return backward_of(pool)(grad, x, grad.shape[-axes:])


def _unpool(x: Tensor, indices: Tensor, sizes: Ints, *_: Any) -> Tensor:
    result = x.new_zeros((*x.shape[: -len(sizes)], *sizes))
    result.flatten(-len(sizes)).scatter_(-1, indices.long().flatten(-len(sizes)), x.flatten(-len(sizes)))
    return result


def _unpool_backward(grad: Tensor, x: Tensor, indices: Tensor, sizes: Ints, *_: Any) -> Tensor:
    return grad.flatten(-len(sizes)).gather(-1, indices.long().flatten(-len(sizes))).view(x.shape)


def _onnx_max_pool(x: Tensor, kernel: Ints, strides: Ints, auto_pad: int, pads: Ints, gaps: Ints, ceil: int) -> Tensor:
    top, left, bottom, right = [*(pads or [0])] * (4 // max(len(pads), 1))
    steps = [*(strides or [1])] * (2 // max(len(strides), 1))
    padded = functional.pad(x.double(), (left, right, top, bottom), value=-torch.inf)
    pooled = functional.max_pool2d(padded, list(kernel), steps, ceil_mode=bool(ceil))
    # No window starts in the padding at the end.
    rows, columns = -(-(top + x.shape[-2]) // steps[0]), -(-(left + x.shape[-1]) // steps[1])
    return pooled[..., :rows, :columns].to(x.dtype)


_average_2d, _average_3d = partial(_average, aten.avg_pool2d), partial(_average, aten.avg_pool3d)
real("AvgPool2d", _average_2d)
real("AvgPool3d", _average_3d)
real("AvgPool2dBackward", backward_of(_average_2d))
real("AvgPool3dBackward", backward_of(_average_3d))
formula("MaxPool", _onnx_max_pool)

for _axes, _max_pool in ((2, "MaxPool2dWithIndices"), (3, "MaxPool3dWithArgmax")):
    _sliding, _adaptive = f"max_pool{_axes}d_with_indices", f"adaptive_max_pool{_axes}d"
    _mean = getattr(aten, f"adaptive_avg_pool{_axes}d")
    real(f"AdaptiveAvgPool{_axes}d", _mean)
    real(f"AdaptiveAvgPool{_axes}dBackward", partial(_adaptive_backward, _mean, _axes))
    formula(_max_pool, partial(_with_indices, getattr(aten, _sliding), torch.int32))
    real(f"{_max_pool}Backward", partial(_max_backward, getattr(aten, f"{_sliding}_backward")))
    formula(
        f"AdaptiveMaxPool{_axes}d",
        partial(_with_indices, getattr(aten, _adaptive), torch.int64 if _axes == 2 else torch.int32),
    )
    real(f"AdaptiveMaxPool{_axes}dBackward", partial(_max_backward, getattr(aten, f"{_adaptive}_backward")))
    formula(f"MaxUnpool{_axes}d", on_bits(_unpool))
    formula(f"MaxUnpool{_axes}dBackward", on_bits(_unpool_backward))
