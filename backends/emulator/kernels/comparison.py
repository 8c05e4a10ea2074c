"""Comparisons, and tests of single values."""

from __future__ import annotations

from collections.abc import Callable

import torch
from torch import Tensor

from harness.backends.emulator.kernel import kernel, require_dtype, widen
from harness.backends.emulator.kernels.binary import TENSORS, WITH_SCALAR
from harness.backends.emulator.kernels.elementwise import Rule, elementwise
from harness.backends.emulator.kernels.promotion import ANY, REAL_OR_BOOL, common_dtype, ordered

_ORDERED = f"{REAL_OR_BOOL} uints"


def _comparison(name: str, relation: Callable[[Tensor, Tensor], Tensor], dtypes: str) -> None:
    for suffix, inputs in (("Tensor", TENSORS), ("Scalar", WITH_SCALAR)):
        elementwise(name + suffix, inputs, lambda a, b: relation(ordered(a), ordered(b)), dtypes, Rule.COMPARED)


_comparison("Eq", torch.eq, f"{ANY} uint32 uint64")
_comparison("Ne", torch.ne, f"{ANY} uint64")
_comparison("Gt", torch.gt, _ORDERED)
_comparison("Ge", torch.ge, _ORDERED)
_comparison("Lt", torch.lt, _ORDERED)
_comparison("Le", torch.le, f"{REAL_OR_BOOL} uint16 uint64")


def _is_close(a: Tensor, b: Tensor, rtol: float, atol: float, equal_nan: bool) -> Tensor:
    close = a == b
    if not a.is_floating_point():
        a, b = a.float(), b.float()
    distance = (a - b).abs()
    close |= distance.isfinite() & (distance <= atol + rtol * b.abs())
    return close | (a.isnan() & b.isnan()) if equal_nan else close


# Integers are accepted throughout, as by the operators themselves, although some pages list only floats.
for _name, _inputs, _function, _dtypes in (
    ("IsFinite", "tensor self", torch.isfinite, REAL_OR_BOOL),
    ("IsInf", "tensor x", torch.isinf, REAL_OR_BOOL),
    ("IsPosInf", "tensor self", torch.isposinf, REAL_OR_BOOL),
    ("IsNegInf", "tensor self", torch.isneginf, REAL_OR_BOOL),
    ("Signbit", "tensor self", lambda x: x.double().signbit(), _ORDERED),
    ("IsClose", f"{TENSORS}, double rtol, double atol, bool equalNan", _is_close, REAL_OR_BOOL),
):
    elementwise(_name, _inputs, _function, _dtypes, Rule.TESTED, in_place=None)


@kernel("aclnnEqual", f"{TENSORS}, out out", dtypes=_ORDERED)
def equal(a: Tensor, b: Tensor, *, out: Tensor) -> Tensor:
    require_dtype(b, "other", _ORDERED)
    require_dtype(out, "out", "bool")
    dtype = common_dtype([a, b])
    a, b = (ordered(widen(x.to(dtype))) for x in (a, b))
    return torch.tensor([a.shape == b.shape and bool((a == b).all())])
