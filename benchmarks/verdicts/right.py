"""Kernels that must pass."""

from __future__ import annotations

import math

import torch
from torch import Tensor
from torch.nn import functional

from verdicts import hardware as hw
from verdicts import problems as p
from verdicts.problems import Kernel

_GELU_SCALE = math.sqrt(2 / math.pi)


def gelu_by_tanh(x: Tensor) -> Tensor:
    return 0.5 * x * (1 + hw.tanh(_GELU_SCALE * (x + 0.044715 * x * x * x)))


def layer_norm(x: Tensor, w: Tensor, b: Tensor, epsilon: float = 1e-5) -> Tensor:
    centred = x - hw.mean(x)
    return centred * hw.rsqrt(hw.mean(centred * centred) + epsilon) * w + b


def rms_norm(x: Tensor, w: Tensor, epsilon: float = 1e-6) -> Tensor:
    return x * hw.rsqrt(hw.mean(x * x) + epsilon) * w


def convolution(x: Tensor, w: Tensor, mode: str = "constant") -> Tensor:
    columns = functional.unfold(functional.pad(x, (1, 1, 1, 1), mode), 3)[0]
    return hw.matmul(w.flatten(1), columns).view(1, len(w), *x.shape[2:])


def rotary(x: Tensor, angle: Tensor) -> Tensor:
    first, second = x.chunk(2, -1)
    return x * angle.cos().repeat(1, 2) + torch.cat([-second, first], -1) * hw.sin(angle).repeat(1, 2)


def scaled_to_int8(x: Tensor) -> Tensor:
    return x * (127 * hw.reciprocal(x.abs().amax(-1, keepdim=True)))


def last_tie_first(x: Tensor, descending: bool, count: int | None = None) -> tuple[Tensor, Tensor]:
    values, indices = x.flip(-1).sort(dim=-1, descending=descending, stable=True)
    return values[:, :count], x.shape[-1] - 1 - indices[:, :count]


def _topk_in_order_of_position(x: Tensor) -> tuple[Tensor, Tensor]:
    indices = x.topk(64).indices.sort().values
    return x.gather(-1, indices), indices


def _welford(x: Tensor) -> Tensor:
    mean, squares = torch.zeros(len(x)), torch.zeros(len(x))
    for count, column in enumerate(x.T, 1):
        gap = column - mean
        mean = mean + gap / count
        squares = squares + gap * (column - mean)
    return squares / (x.shape[-1] - 1)


def _split_k(a: Tensor, b: Tensor) -> Tensor:
    parts = [hw.matmul(left, right) for left, right in zip(a.chunk(8, 1), b.chunk(8), strict=True)]
    return hw.sum_in_order(torch.stack(parts[::-1], -1))


def _log_softmax(x: Tensor) -> Tensor:
    shifted = x - x.amax(-1, keepdim=True)
    return shifted - hw.log(hw.sum_by_lanes(hw.exp(shifted)))[:, None]


def _log1p(x: Tensor) -> Tensor:
    grown = 1 + x
    return torch.where(grown == 1, x, hw.log(grown) * x / (grown - 1))


def _flushed(x: Tensor) -> Tensor:
    return torch.where(x.abs() < torch.finfo(torch.float32).tiny, 0, x)


def _on_the_grid_of(x: Tensor, scalar: float) -> Tensor:
    """The scalar in the narrow dtype that x came in."""
    return torch.tensor(scalar).to(torch.bfloat16 if torch.equal(x.bfloat16().float(), x) else torch.float16).float()


def greater(x: Tensor, or_equal: bool = False) -> Tensor:
    return (torch.ge if or_equal else torch.gt)(x, _on_the_grid_of(x, 0.1))


KERNELS = [
    Kernel("exp by a polynomial", p.EXP, hw.exp),
    Kernel("exp as a power of two", p.EXP_HUGE, lambda x: torch.exp2(x * math.log2(math.e))),
    Kernel("exp that flushes subnormals", p.EXP_UNDERFLOW, lambda x: _flushed(x.exp())),
    Kernel("log by a series", p.LOG, hw.log),
    Kernel("log1p with a correction", p.LOG1P, _log1p),
    Kernel("sin by a polynomial", p.SIN, hw.sin),
    Kernel("sin of large angles", p.SIN_FAR, hw.sin),
    Kernel("rsqrt by Newton steps", p.RSQRT, hw.rsqrt),
    Kernel("reciprocal by Newton steps", p.RECIPROCAL, hw.reciprocal),
    Kernel("division by the reciprocal", p.DIV, lambda a, b: a * hw.reciprocal(b)),
    Kernel("tanh through exp", p.TANH, hw.tanh),
    Kernel("tanh through exp, near zero", p.TANH_NEAR_ZERO.only(p.WIDE_RANGE), hw.tanh),
    Kernel("sigmoid through exp", p.SIGMOID, hw.sigmoid),
    Kernel("sigmoid through tanh", p.SIGMOID, lambda x: 0.5 + 0.5 * hw.tanh(0.5 * x)),
    Kernel("silu", p.SILU, lambda x: x * hw.reciprocal(1 + hw.exp(-x))),
    Kernel("gelu through tanh", p.GELU, gelu_by_tanh),
    Kernel("gelu through sigmoid", p.GELU, lambda x: x * hw.sigmoid(2 * _GELU_SCALE * (x + 0.044715 * x**3))),
    Kernel("gelu through a polynomial erf", p.GELU_ERF, lambda x: 0.5 * x * (1 + hw.erf(x * math.sqrt(0.5)))),
    Kernel("geglu", p.GEGLU, lambda a, b: gelu_by_tanh(a) * b),
    Kernel("softplus as log(1 + exp)", p.SOFTPLUS, lambda x: torch.where(x > 20, x, hw.log(1 + hw.exp(x)))),
    Kernel("pow as exp(y log x)", p.POW, lambda x, y: hw.exp(y * hw.log(x))),
    Kernel("pow of whole numbers as exp(y log x)", p.POW_WHOLE, lambda x, y: hw.exp(y * hw.log(x))),
    Kernel("axpy without a fused multiply", p.AXPY, lambda x, y: x + y * 1.7),
    Kernel("add of a mask", p.MASKED_ADD, torch.add),
    Kernel("sub of close values", p.CLOSE_SUB, torch.sub),
    Kernel("mul of tiny values", p.TINY_MUL, torch.mul),
    Kernel("lerp as a weighted mean", p.LERP, lambda a, b, w: a * (1 - w) + b * w),
    Kernel("rotary embedding", p.ROTARY, rotary),
    Kernel("adam step", p.ADAM, lambda w, m, v: w - 1e-3 * (m * hw.reciprocal(v * hw.rsqrt(v) + 1e-8) + 0.1 * w)),
    Kernel("sum in order", p.SUM, hw.sum_in_order),
    Kernel("sum by lanes", p.SUM, hw.sum_by_lanes),
    Kernel("long sum in order", p.SUM_POSITIVE, hw.sum_in_order),
    Kernel("sum of centred data, in order", p.SUM_CENTRED, hw.sum_in_order),
    Kernel("sum of centred data, backwards", p.SUM_CENTRED, lambda x: hw.sum_in_order(x.flip(-1))),
    Kernel("sum that rises and falls back", p.SUM_UP_THEN_DOWN, hw.sum_in_order),
    Kernel("centring and summing", p.CENTRE_AND_SUM, lambda x: hw.sum_in_order(x - hw.sum_in_order(x)[:, None] / 4096)),
    Kernel("cumsum in order", p.CUMSUM, hw.running_sum),
    Kernel("product through logs", p.PRODUCT, lambda x: hw.exp(hw.sum_by_lanes(hw.log(x)))),
    Kernel("variance in two passes", p.VARIANCE, lambda x: hw.sum_by_lanes((x - hw.mean(x)) ** 2) / 511),
    Kernel("variance by Welford's method", p.VARIANCE, _welford),
    Kernel("matmul in blocks of 16", p.MATMUL, hw.matmul),
    Kernel("matmul term by term", p.MATMUL, lambda a, b: hw.matmul(a, b, 1)),
    Kernel("matmul with K=8192, term by term", p.MATMUL_DEEP, lambda a, b: hw.matmul(a, b, 1)),
    Kernel("matmul with K split over cores", p.MATMUL_DEEP, _split_k),
    Kernel("linear and relu", p.LINEAR_RELU, lambda a, b, c: (hw.matmul(a, b) + c).relu()),
    Kernel("convolution through im2col", p.CONVOLUTION, convolution),
    Kernel("softmax", p.SOFTMAX, hw.softmax),
    Kernel("softmax of a long row", p.SOFTMAX_LONG, hw.softmax),
    Kernel("log_softmax", p.LOG_SOFTMAX, _log_softmax),
    Kernel("softmax backward", p.SOFTMAX_GRAD, lambda g, y: g * y - y * hw.sum_by_lanes(g * y)[:, None]),
    Kernel("layer norm", p.LAYER_NORM, layer_norm),
    Kernel("layer norm of data far from zero", p.LAYER_NORM_FAR, layer_norm),
    Kernel("rms norm", p.RMS_NORM, rms_norm),
    Kernel("tiled attention", p.ATTENTION, hw.attention),
    Kernel("attention with P in bf16", p.ATTENTION_BF16, lambda *qkv: hw.attention(*qkv, torch.bfloat16)),
    Kernel("attention with P in fp16", p.ATTENTION_FP16, lambda *qkv: hw.attention(*qkv, torch.float16)),
    Kernel("floor through an integer", p.FLOOR, lambda x: x.int().float() - (x.int() > x).float()),
    Kernel("round by adding a large number", p.ROUND, lambda x: (x + 1.5 * 2**23) - 1.5 * 2**23),
    Kernel("round to a decimal", p.OWN_DECIMALS, lambda x: (x * 10).round() * 0.1),
    Kernel("cast", p.CAST, lambda x: x.bfloat16()),
    Kernel("greater than a scalar", p.GREATER, greater),
    Kernel("a branch on a scalar", p.OWN_THRESHOLD, lambda x: torch.where(greater(x), 3 * x, -x)),
    Kernel("torch.topk", p.TOPK, lambda x: tuple(x.topk(64))),
    Kernel("topk that takes the last of a tie", p.TOPK, lambda x: last_tie_first(x, True, 64)),
    Kernel("topk that does not sort", p.TOPK_UNSORTED, _topk_in_order_of_position),
    Kernel("unstable sort", p.SORT, lambda x: last_tie_first(x, False)),
    Kernel("quantiser that divides", p.QUANTISE, lambda x: (x / (x.abs().amax(-1, True) / 127)).round().char()),
    Kernel("quantiser that multiplies", p.QUANTISE, lambda x: scaled_to_int8(x).round().char()),
    Kernel("static quantiser", p.STATIC_QUANTISE, lambda x, scale: (x * (1 / scale)).round().char()),
    Kernel("layer norm and quantiser", p.NORM_QUANTISE, lambda *xwb: scaled_to_int8(layer_norm(*xwb)).round().char()),
    Kernel("fake quantiser", p.FAKE_QUANTISE, lambda x: (x * 20).round() * 0.05),
]
