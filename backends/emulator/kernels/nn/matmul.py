"""Matrix products. `cubeMathType` is validated, and the arithmetic is fp32 whatever it says."""

from __future__ import annotations

from functools import partial
from typing import Any

import torch
from torch import Tensor

from harness.backends.emulator.kernel import broadcast_shape, require, require_rank, require_shape
from harness.backends.emulator.kernels.nn.declare import expanded, operator, require_cube_math_type

_cube = partial(operator, typed={"*": "floats"})


def _product(ranks: tuple[int, int] | None, left: Tensor, right: Tensor, mode: int) -> Tensor:
    require_cube_math_type(mode)
    for name, factor, rank in zip(("first", "second"), (left, right), ranks or (None, None), strict=True):
        require_rank(factor, f"the {name} factor", rank or 1, rank or 6)
    inner = right.shape[-2 if right.dim() > 1 else 0]
    require(left.shape[-1] == inner, f"the shapes {list(left.shape)} and {list(right.shape)} cannot be multiplied")
    broadcast_shape(left.shape[:-2], right.shape[:-2])
    dtype = torch.promote_types(left.dtype, right.dtype)
    dtype = dtype if dtype.is_floating_point else torch.int64
    return left.to(dtype) @ right.to(dtype)


def _blend(addend: Tensor, product: Tensor, beta: Any, alpha: Any) -> Tensor:
    """With beta 0 the addend is not read, so its NaN does not spread."""
    addend = expanded(addend, "the addend", product.shape)
    return alpha * product + beta * addend if beta else alpha * product


def _blend_lazily(addend: Tensor, product: Tensor, beta: Any, alpha: Any) -> Tensor:
    """With alpha 0 the product is not read either."""
    return _blend(addend, product if alpha else torch.zeros_like(product), beta, alpha)


_cube("aclnnMatmul")(partial(_product, None))
_cube("aclnnMm")(partial(_product, (2, 2)))
_cube("aclnnBatchMatMul")(partial(_product, (3, 3)))
_cube("aclnnMv", same_dtype="*")(partial(_product, (2, 1)))


@_cube("aclnnAddmm", in_place=True)
def addmm(addend: Tensor, left: Tensor, right: Tensor, beta: Any, alpha: Any, mode: int) -> Tensor:
    return _blend_lazily(addend, _product((2, 2), left, right, mode), beta, alpha)


@_cube("aclnnBaddbmm", in_place=True)
def baddbmm(addend: Tensor, left: Tensor, right: Tensor, beta: Any, alpha: Any, mode: int) -> Tensor:
    return _blend(addend, _product((3, 3), left, right, mode), beta, alpha)


@_cube("aclnnAddbmm", in_place=True)
def addbmm(addend: Tensor, left: Tensor, right: Tensor, beta: Any, alpha: Any, mode: int) -> Tensor:
    return _blend_lazily(addend, _product((3, 3), left, right, mode).sum(0), beta, alpha)


@operator("aclnnAddmv")
def addmv(addend: Tensor, matrix: Tensor, vector: Tensor, alpha: Any, beta: Any, mode: int) -> Tensor:
    return _blend_lazily(addend, _product((2, 1), matrix, vector, mode), beta, alpha)


@_cube("aclnnGemm")
def gemm(a: Tensor, b: Tensor, c: Tensor, alpha: float, beta: float, trans_a: int, trans_b: int, mode: int) -> Tensor:
    require_rank(a, "A", 2)
    require_rank(b, "B", 2)
    return _blend(c, _product((2, 2), a.T if trans_a else a, b.T if trans_b else b, mode), beta, alpha)


@operator("aclnnEinsum", same_dtype="*")
def einsum(tensors: list[Tensor], equation: str) -> Tensor:
    """The operator knows two equations, in whatever letters, and refuses any other."""
    letters = list(dict.fromkeys(filter(str.isalpha, equation)))
    equation = "".join(chr(ord("a") + letters.index(sign)) if sign in letters else sign for sign in equation)
    require(equation in ("a,b->ab", "abcd,abced->abce"), f"the equation {equation} is not supported")
    require(len(tensors) == 2, f"tensors holds {len(tensors)} tensors and must hold 2")
    left, right = tensors
    if equation == "a,b->ab":
        require(left.dim() == right.dim() == 1, "the tensors must have rank 1")
        return left[:, None] * right
    require_rank(right, "tensors[1]", 5)
    require_shape(left, "tensors[0]", (*right.shape[:3], right.shape[4]))
    return (left.unsqueeze(3) * right).sum(4)
