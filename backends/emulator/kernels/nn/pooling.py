"""Average and maximum pooling, unpooling, and their gradients."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from torch import Tensor

from harness.backends.emulator.kernel import require, require_shape
from harness.backends.emulator.kernels.nn.declare import INDEX, operator, per_axis, require_cube_math_type
from harness.backends.emulator.kernels.nn.gather import along_axis, picked
from harness.backends.emulator.kernels.nn.scatter import written
from harness.backends.emulator.kernels.nn.windows import (
    Windows,
    adaptive,
    average,
    maximum,
    sliding,
    sliding_axis,
    spread,
)

Ints = list[int]


def _pooled_shape(x: Tensor, box: Sequence[Windows]) -> tuple[int, ...]:
    return (*x.shape[: -len(box)], *map(len, box))


def _avg_pool(
    axes: int,
    x: Tensor,
    kernel: Ints,
    stride: Ints,
    padding: Ints,
    ceil: bool,
    count_pad: bool,
    divisor: int,
    mode: int = 0,
) -> Tensor:
    require_cube_math_type(mode)
    return average(x, sliding(x, axes, kernel, stride, padding, [1], ceil, count_pad), divisor)


def _avg_pool_backward(
    axes: int,
    grad: Tensor,
    x: Tensor,
    kernel: Ints,
    stride: Ints,
    padding: Ints,
    ceil: bool,
    count_pad: bool,
    divisor: int,
    mode: int = 0,
) -> Tensor:
    require_cube_math_type(mode)
    box = sliding(x, axes, kernel, stride, padding, [1], ceil, count_pad)
    require_shape(grad, "gradOutput", _pooled_shape(x, box))
    return spread(grad, x.shape, box, divisor)


def _adaptive_avg_pool(axes: int, x: Tensor, sizes: Ints) -> Tensor:
    return average(x, adaptive(x, axes, sizes))


def _adaptive_avg_pool_backward(axes: int, grad: Tensor, x: Tensor) -> Tensor:
    box = adaptive(x, axes, grad.shape[-axes:])
    require_shape(grad, "gradOutput", _pooled_shape(x, box))
    return spread(grad, x.shape, box)


def _max_pool(
    axes: int, x: Tensor, kernel: Ints, stride: Ints, padding: Ints, gaps: Ints, ceil: bool
) -> tuple[Tensor, Tensor]:
    return maximum(x, sliding(x, axes, kernel, stride, padding, gaps, ceil))


def _adaptive_max_pool(axes: int, x: Tensor, sizes: Ints) -> tuple[Tensor, Tensor]:
    return maximum(x, adaptive(x, axes, sizes))


def _places(axes: int, full: Tensor, indices: Tensor) -> Tensor:
    """Flat positions in `full`, from positions within each of its planes."""
    require(full.shape[:-axes] == indices.shape[:-axes], "the tensors differ in their batch or channel axes")
    return along_axis(full.flatten(-axes), -1, indices.flatten(-axes)).view(indices.shape)


def _route_gradient(axes: int, grad: Tensor, x: Tensor, indices: Tensor) -> Tensor:
    return written(x.new_zeros(x.shape), _places(axes, x, indices), grad, "sum")


def _max_pool_backward(
    axes: int,
    grad: Tensor,
    x: Tensor,
    indices: Tensor,
    kernel: Ints,
    stride: Ints,
    padding: Ints,
    gaps: Ints,
    ceil: bool,
) -> Tensor:
    require_shape(grad, "gradOutput", _pooled_shape(x, sliding(x, axes, kernel, stride, padding, gaps, ceil)))
    return _route_gradient(axes, grad, x, indices)


def _unpooled_shape(axes: int, x: Tensor, sizes: Ints, reserved: Sequence[Ints]) -> tuple[int, ...]:
    require(all(len(values) == axes for values in (sizes, *reserved)), f"each array must hold {axes} numbers")
    require(min(sizes) >= 0, f"outputSize {sizes} is negative")
    return (*x.shape[:-axes], *sizes)


def _unpool(axes: int, x: Tensor, indices: Tensor, sizes: Ints, *reserved: Ints) -> Tensor:
    result = x.new_zeros(_unpooled_shape(axes, x, sizes, reserved))
    require(math.prod(sizes) >= x.shape[-axes:].numel(), f"outputSize {sizes} is smaller than self")
    return written(result, _places(axes, result, indices), x)


def _unpool_backward(axes: int, grad: Tensor, x: Tensor, indices: Tensor, sizes: Ints, *reserved: Ints) -> Tensor:
    require_shape(grad, "gradOutput", _unpooled_shape(axes, x, sizes, reserved))
    return picked(grad, _places(axes, grad, indices))


def _declare(axes: int, op: str, function: Callable[..., Any], **rules: Any) -> None:
    rules.setdefault("typed", {"indices indicesOut": INDEX})
    operator(
        op, ranks=(axes + 1, axes + 2), same_dtype="gradOutput self out outRef output outputOut gradInput", **rules
    )(partial(function, axes))


_declare(2, "aclnnAvgPool2d", _avg_pool, formats="NCL NCHW")
_declare(2, "aclnnAvgPool2dBackward", _avg_pool_backward, formats="NCL NCHW")
_declare(3, "aclnnAvgPool3d", _avg_pool)
_declare(3, "aclnnAvgPool3dBackward", _avg_pool_backward)

_declare(2, "aclnnAdaptiveAvgPool2d", _adaptive_avg_pool, formats="NCL NCHW")
_declare(3, "aclnnAdaptiveAvgPool3d", _adaptive_avg_pool, formats="ND NCHW NCDHW")
_declare(2, "aclnnAdaptiveMaxPool2d", _adaptive_max_pool, formats="NCL NCHW NHWC", typed={"indicesOut": "int64"})
_declare(3, "aclnnAdaptiveMaxPool3d", _adaptive_max_pool, formats="NCHW NCDHW")

for _axes, _max_pool_op, _formats in (
    (2, "aclnnMaxPool2dWithIndices", "ND NCL NCHW NHWC"),
    (3, "aclnnMaxPool3dWithArgmax", "ND NCHW NCDHW NDHWC"),
):
    _declare(_axes, _max_pool_op, _max_pool, formats=_formats)
    _declare(_axes, f"{_max_pool_op}Backward", _max_pool_backward, formats=_formats, same_shape="gradOutput indices")
    _declare(_axes, f"aclnnAdaptiveMaxPool{_axes}dBackward", _route_gradient, same_shape="gradOutput indices")
    _declare(_axes, f"aclnnAdaptiveAvgPool{_axes}dBackward", _adaptive_avg_pool_backward)

for _axes in (2, 3):
    _op = f"aclnnMaxUnpool{_axes}d"
    _declare(_axes, _op, _unpool, same_shape="self indices", moves=True)
    _declare(_axes, f"{_op}Backward", _unpool_backward, same_shape="self indices", moves=True)


@operator("aclnnMaxPool", ranks=(3, 4), same_dtype="*")
def onnx_max_pool(x: Tensor, kernel: Ints, strides: Ints, auto_pad: int, pads: Ints, gaps: Ints, ceil: int) -> Tensor:
    """Four pads are top, left, bottom and right. The stride defaults to 1."""
    require(auto_pad == 0, f"autoPad is {auto_pad} and must be 0")
    require(len(gaps) in (0, 1, 2, 4) and set(gaps) <= {1}, f"dilations is {gaps} and must hold ones")
    widths, steps = per_axis(kernel, "kernelShape", 2), per_axis(strides or [1], "strides", 2)
    sides = per_axis(pads * 2 if len(pads) == 2 else pads or [0], "pads", 4, least=0)
    box = []
    for axis in range(2):
        before, after = sides[axis::2]
        require(before + after <= widths[axis], f"pads {pads} add up to more than the kernel")
        box.append(sliding_axis(x.shape[axis - 2], widths[axis], steps[axis], (before, after), 1, bool(ceil), False))
    return maximum(x, box)[0]
