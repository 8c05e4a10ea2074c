"""Elementwise operators on three or more operands: multiply-add, interpolation, clamping and selection."""

from __future__ import annotations

from collections.abc import Callable
from functools import reduce

import torch
from torch import Tensor

from harness.backends.emulator.kernel import (
    broadcast_shape,
    kernel,
    require,
    require_dtype,
    require_same_dtype,
    require_shape,
    widen,
)
from harness.backends.emulator.kernels.elementwise import Rule, elementwise
from harness.backends.emulator.kernels.promotion import ANY, common_dtype, require_castable, signed
from harness.core.statuses import PARAM_NULLPTR


def add_product(x: Tensor, a: Tensor, b: Tensor, value: Tensor) -> Tensor:
    return x + value * a * b


def add_quotient(x: Tensor, a: Tensor, b: Tensor, value: Tensor) -> Tensor:
    if x.is_floating_point():
        return x + value * a / b
    return (x.double() + value * a.double() / b).to(x.dtype)  # dividing integers would give fp32


def _clamp(x: Tensor, low: Tensor | None, high: Tensor | None) -> Tensor:
    require(low is not None or high is not None, "both bounds are NULL", PARAM_NULLPTR)
    if low is not None:
        x = torch.maximum(x, low)
    return x if high is None else torch.minimum(x, high)


def _check_hardtanh(dtype: torch.dtype, x: Tensor, low: float, high: float) -> None:
    require(not low > high, f"clipValueMin {low} is above clipValueMax {high}")


elementwise("Addcmul", add_product)
elementwise("Addcdiv", add_quotient)
elementwise("Lerp", torch.lerp, Rule.SAME)
elementwise("Lerps", torch.lerp, Rule.SAME)

elementwise("Clamp", _clamp)
elementwise("ClampTensor", _clamp, later_dtypes="bool")
elementwise("ClampMin", torch.maximum)
elementwise("ClampMax", torch.minimum)
elementwise("ClampMinTensor", torch.maximum, later_dtypes="bool")
elementwise("ClampMaxTensor", torch.minimum, later_dtypes="bool")
elementwise("Hardtanh", _clamp, Rule.SAME, check=_check_hardtanh)


@kernel("aclnnFusedMulAddN")
def multiply_add(x1: Tensor, x2: Tensor, x3: Tensor, *, y: Tensor) -> Tensor:
    require_same_dtype(x1=x1, x2=x2, x3=x3, y=y)
    require_shape(x2, "x2", x1.shape)
    require(x3.numel() == 1, f"x3 has {x3.numel()} elements and must have one")
    return widen(x1) * widen(x3).reshape(()) + widen(x2)


@kernel("aclnnAddMatMatElementsPlus")
def scaled_multiply_add(c: Tensor, a: Tensor, b: Tensor, beta: Tensor, alpha: Tensor, *, cOut: Tensor) -> Tensor:
    require_same_dtype(c=c, a=a, b=b, beta=beta, alpha=alpha, cOut=cOut)
    require(beta.numel() == alpha.numel() == 1, "beta and alpha must have one element each")
    broadcast_shape(c.shape, a.shape, b.shape)
    return add_product(widen(c) * beta.item(), widen(a), widen(b), widen(alpha).reshape(()))


@kernel("aclnnSWhere")
def where(condition: Tensor, x: Tensor, other: Tensor, *, out: Tensor) -> Tensor:
    require_dtype(x, "self", f"{ANY} uints")
    require_dtype(other, "other", f"{ANY} uints")
    broadcast_shape(condition.shape, x.shape, other.shape)
    dtype = common_dtype([x, other])
    require_castable(dtype, out.dtype)
    return torch.where(condition.bool(), signed(x.to(dtype)), signed(other.to(dtype)))


def _fold(name: str, function: Callable[[Tensor, Tensor], Tensor], broadcasts: bool = True) -> None:
    @kernel(f"aclnn{name}")
    def fold(tensors: list[Tensor], *, out: Tensor) -> Tensor:
        require(tensors, "tensors is empty")
        for index, tensor in enumerate(tensors):
            require_same_dtype(**{f"tensors[{index}]": tensor}, out=out)
            if not broadcasts:
                require_shape(tensor, f"tensors[{index}]", out.shape)
        broadcast_shape(*(tensor.shape for tensor in tensors))
        return reduce(function, map(widen, tensors))


_fold("AddN", torch.add, broadcasts=False)
_fold("Sum", torch.add)
_fold("MaxN", torch.maximum)
_fold("MinN", torch.minimum)
