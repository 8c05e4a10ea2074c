"""Comparisons, and tests of single values."""

from __future__ import annotations

from collections.abc import Callable

import torch
from torch import Tensor

from harness.backends.emulator.kernel import kernel, require_dtype, widen
from harness.backends.emulator.kernels.elementwise import Rule, elementwise
from harness.backends.emulator.kernels.promotion import REAL_OR_BOOL, common_dtype, ordered

_ORDERED = f"{REAL_OR_BOOL} uints"


def _comparison(name: str, relation: Callable[[Tensor, Tensor], Tensor]) -> None:
    for suffix in ("Tensor", "Scalar"):
        elementwise(name + suffix, lambda a, b: relation(ordered(a), ordered(b)), Rule.COMPARED)


_comparison("Eq", torch.eq)
_comparison("Ne", torch.ne)
_comparison("Gt", torch.gt)
_comparison("Ge", torch.ge)
_comparison("Lt", torch.lt)
_comparison("Le", torch.le)


def _is_close(a: Tensor, b: Tensor, rtol: float, atol: float, equal_nan: bool) -> Tensor:
    close = a == b
    if not a.is_floating_point():
        a, b = a.float(), b.float()
    distance = (a - b).abs()
    close |= distance.isfinite() & (distance <= atol + rtol * b.abs())
    return close | (a.isnan() & b.isnan()) if equal_nan else close


# Integers are accepted throughout, as by the operators themselves, although some pages list only floats.
for _name in ("IsFinite", "IsInf", "IsPosInf", "IsNegInf"):
    elementwise(_name, getattr(torch, _name.lower()), Rule.TESTED)
elementwise("Signbit", lambda x: x.double().signbit(), Rule.TESTED)
elementwise("IsClose", _is_close, Rule.TESTED)


@kernel("aclnnEqual")
def equal(a: Tensor, b: Tensor, *, out: Tensor) -> Tensor:
    require_dtype(b, "other", _ORDERED)
    require_dtype(out, "out", "bool")
    dtype = common_dtype([a, b])
    a, b = (ordered(widen(x.to(dtype))) for x in (a, b))
    return torch.tensor([a.shape == b.shape and bool((a == b).all())])
