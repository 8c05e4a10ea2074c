"""Kernels that must not pass without a word."""

from __future__ import annotations

import math

import torch
from torch import Tensor

from verdicts import hardware as hw
from verdicts import problems as p
from verdicts import right
from verdicts.problems import FP32, Kernel


def _last(x: Tensor, count: int, value: float) -> Tensor:
    x = x.clone()
    x.view(-1)[-count:] = value
    return x


def _one_pass_norm(x: Tensor, w: Tensor, b: Tensor) -> Tensor:
    mean = hw.mean(x)
    return (x - mean) * hw.rsqrt((hw.mean(x * x) - mean * mean).abs() + 1e-5) * w + b


def _unbiased_norm(x: Tensor, w: Tensor, b: Tensor) -> Tensor:
    return (x - hw.mean(x)) * hw.rsqrt(x.var(-1, keepdim=True) + 1e-5) * w + b


def _repeats_a_tie(x: Tensor) -> tuple[Tensor, Tensor]:
    values = x.topk(64).values
    return values, (values[:, :, None] == x[:, None, :]).int().argmax(-1)


def _misses_the_last_block(x: Tensor) -> tuple[Tensor, Tensor]:
    return tuple(x[:, :-64].topk(64))


def _indices_one_off(x: Tensor) -> tuple[Tensor, Tensor]:
    values, indices = x.sort()
    return values, indices.roll(1, -1)


def _floor_below_whole_numbers(x: Tensor) -> Tensor:
    return x.ceil() - 1


KERNELS = [
    Kernel("add that ignores self beside a mask", p.MASKED_ADD, lambda x, mask: mask.expand_as(x).clone()),
    Kernel("exp that is negative below -11", p.EXP, lambda x: torch.where(x < -11, -x.exp(), x.exp())),
    Kernel("exp with its lowest 39% zeroed", p.EXP_HUGE, lambda x: torch.where(x < 31, 0, x.exp())),
    Kernel("exp that clamps its argument at -10", p.EXP, lambda x: x.clamp(min=-10).exp()),
    Kernel("exp with too short a polynomial", p.EXP.only(FP32), lambda x: hw.exp(x, terms=4)),
    Kernel("log1p as log(1 + x)", p.LOG1P, lambda x: hw.log(1 + x)),
    Kernel("log with a short constant", p.LOG.only(FP32), lambda x: x.log2() * 0.693),
    Kernel("sin that reduces by an fp32 pi", p.SIN_FAR, lambda x: hw.sin(x, [math.pi])),
    Kernel("sin that reduces by a short pi", p.SIN, lambda x: hw.sin(x, [3.140625])),
    Kernel("rsqrt without a Newton step", p.RSQRT.only((*FP32, torch.float16)), lambda x: hw.rsqrt(x, 0)),
    Kernel("reciprocal without a Newton step", p.RECIPROCAL.only(FP32), lambda x: hw.reciprocal(x, 0)),
    Kernel("tanh that saturates at 3", p.TANH.only((*FP32, torch.float16)), lambda x: x.clamp(-3, 3).tanh()),
    Kernel("tanh through an fp16 exp", p.TANH_NEAR_ZERO, lambda x: 1 - 2 / ((2 * x).exp().half().float() + 1)),
    Kernel("sigmoid that is zero below -9", p.SIGMOID, lambda x: torch.where(x < -9, 0, x.sigmoid())),
    Kernel("sigmoid with a stale last element", p.SIGMOID, lambda x: _last(x.sigmoid(), 1, 0.5)),
    Kernel("the tanh gelu for the erf one", p.GELU_ERF, right.gelu_by_tanh),
    Kernel("the quick gelu for the tanh one", p.GELU, lambda x: x * hw.sigmoid(1.702 * x)),
    Kernel("gelu that is zero below -4", p.GELU, lambda x: torch.where(x < -4, 0, right.gelu_by_tanh(x))),
    Kernel("softplus that is linear from 5", p.SOFTPLUS.only(FP32), lambda x: torch.where(x > 5, x, x.exp().log1p())),
    Kernel("axpy through fp16", p.AXPY.only(FP32), lambda x, y: (x + y * 1.7).half().float()),
    Kernel("axpy that rounds its product to bf16", p.AXPY, lambda x, y: x + (y * 1.7).bfloat16().float()),
    Kernel("sub that drops low bits", p.CLOSE_SUB, lambda a, b: hw.keep_bits(a, 15) - hw.keep_bits(b, 15)),
    Kernel("mul of tiny values that gives zeros", p.TINY_MUL, lambda a, b: (a * b).half().float()),
    Kernel("mul of tiny values, 2% too large", p.TINY_MUL, lambda a, b: a * b * 1.02),
    Kernel("rotary embedding with fp16 angles", p.ROTARY.only(FP32), lambda x, a: right.rotary(x, a.half().float())),
    Kernel("adam step without decay", p.ADAM, lambda w, m, v: w - 1e-3 * m / (v.sqrt() + 1e-8)),
    Kernel("sum in fp16", p.SUM, lambda x: hw.sum_in_order(x.half()).float()),
    Kernel("sum by fp16 lanes", p.SUM.only((torch.float16,)), lambda x: hw.sum_by_lanes(x.half()).float()),
    Kernel("sum without its last term", p.SUM, lambda x: hw.sum_by_lanes(x[:, :-1])),
    Kernel("long sum without its last block", p.SUM_POSITIVE.only(FP32), lambda x: hw.sum_by_lanes(x[:, :-8])),
    Kernel("sum of centred data in fp16", p.SUM_CENTRED, lambda x: hw.sum_in_order(x.half()).float()),
    Kernel("sum of centred data without a term", p.SUM_CENTRED, lambda x: hw.sum_by_lanes(x[:, 1:])),
    Kernel("centring by a mean over n-1", p.CENTRE_AND_SUM, lambda x: (x - x.sum(-1, True) / 4095).sum(-1)),
    Kernel("exclusive cumsum", p.CUMSUM, lambda x: hw.running_sum(x) - x),
    Kernel("variance over n", p.VARIANCE.only(FP32), lambda x: x.var(-1, correction=0)),
    Kernel(
        "variance in one pass", p.VARIANCE.only(FP32), lambda x: (hw.mean(x * x) - hw.mean(x) ** 2)[:, 0] * 512 / 511
    ),
    Kernel("matmul with an fp16 accumulator", p.MATMUL, lambda a, b: hw.matmul(a, b, accumulator=torch.float16)),
    Kernel("matmul in HF32", p.MATMUL.only(FP32), lambda a, b: hw.keep_bits(a, 11, True) @ hw.keep_bits(b, 11, True)),
    Kernel("matmul with K=8192 without a term", p.MATMUL_DEEP, lambda a, b: a[:, 1:] @ b[1:]),
    Kernel("matmul with stale padding along K", p.MATMUL_RAGGED, lambda a, b: a @ b + a[:, :8] @ b[:8] * 0.01),
    Kernel("matmul with one wrong element", p.MATMUL, lambda a, b: _last(a @ b, 1, 0)),
    Kernel("linear whose bias follows the relu", p.LINEAR_RELU, lambda a, b, c: (a @ b).relu() + c),
    Kernel("convolution that repeats its edge", p.CONVOLUTION, lambda x, w: right.convolution(x, w, "replicate")),
    Kernel("softmax that drops small weights", p.SOFTMAX, lambda x: torch.threshold(hw.softmax(x), 1e-5, 0)),
    Kernel("softmax of a long row, 2% too large", p.SOFTMAX_LONG, lambda x: hw.softmax(x) * 1.02),
    Kernel("softmax through fp16", p.SOFTMAX.only(FP32), lambda x: hw.softmax(x).half().float()),
    Kernel("log_softmax as the log of a clamped softmax", p.LOG_SOFTMAX, lambda x: (hw.softmax(x) + 1e-12).log()),
    Kernel("layer norm with the unbiased variance", p.LAYER_NORM.only(FP32), _unbiased_norm),
    Kernel("layer norm in one pass, far from zero", p.LAYER_NORM_FAR, _one_pass_norm),
    Kernel("layer norm with another epsilon", p.LAYER_NORM.only(FP32), lambda *xwb: right.layer_norm(*xwb, 1e-3)),
    Kernel("rms norm with another epsilon", p.RMS_NORM, lambda x, w: right.rms_norm(x, w, 1e-5)),
    Kernel("attention with P in bf16, undeclared", p.ATTENTION, lambda *qkv: hw.attention(*qkv, torch.bfloat16)),
    Kernel("attention that never rescales", p.ATTENTION_BF16, lambda *qkv: hw.attention(*qkv, torch.bfloat16, False)),
    Kernel("attention without its last key", p.ATTENTION_BF16, lambda q, k, v: hw.attention(q, k[:-1], v[:-1])),
    Kernel("attention with P in fp8", p.ATTENTION_FP16, lambda *qkv: hw.attention(*qkv, torch.float8_e4m3fn)),
    Kernel("ceil as floor", p.FLOOR, torch.ceil),
    Kernel("ceil as a user's floor", p.OWN_FLOOR, torch.ceil),
    Kernel("floor that takes 3.0 to 2", p.OWN_FLOOR_ON_STEPS, _floor_below_whole_numbers),
    Kernel("round to a whole number for a decimal", p.OWN_DECIMALS, torch.round),
    Kernel("frac that takes 3.0 to 1", p.FRAC, lambda x: x.sign() * (x.abs() - _floor_below_whole_numbers(x.abs()))),
    Kernel("round with ties away from zero", p.ROUND, hw.round_half_away),
    Kernel("cast that truncates", p.CAST, lambda x: hw.keep_bits(x, 7).bfloat16()),
    Kernel("cast with ties away from zero", p.CAST_TIES, lambda x: hw.keep_bits(x, 7, True).bfloat16()),
    Kernel("a user's cast that truncates", p.OWN_CAST, lambda x: hw.keep_bits(x, 7).bfloat16()),
    Kernel("a move that loses low bits", p.OWN_FLIP, lambda x: hw.keep_bits(x, 20).flip(-1)),
    Kernel("greater or equal for greater", p.GREATER, lambda x: right.greater(x, or_equal=True)),
    Kernel("true as 0xFF", p.GREATER, lambda x: (right.greater(x).byte() * 255).view(torch.bool)),
    Kernel("equal values that compare unequal", p.WHERE_EQUAL, lambda a, b: b * 0.7),
    Kernel("topk that repeats an index", p.TOPK.only(p.HALVES), _repeats_a_tie),
    Kernel("topk that misses the last block", p.TOPK_UNSORTED, _misses_the_last_block),
    Kernel("sort whose indices are one place off", p.SORT, _indices_one_off),
    Kernel("unstable sort where stable is asked", p.STABLE_SORT, lambda x: right.last_tie_first(x, False)),
    Kernel("quantiser that truncates", p.QUANTISE, lambda x: right.scaled_to_int8(x).char()),
    Kernel("quantiser that scales in fp16", p.QUANTISE, lambda x: right.scaled_to_int8(x).half().round().char()),
    Kernel("quantiser that adds a half and truncates", p.QUANTISE, lambda x: (right.scaled_to_int8(x) + 0.5).char()),
    Kernel("static quantiser with ties away", p.STATIC_QUANTISE, lambda x, scale: hw.round_half_away(x / scale).char()),
    Kernel("fake quantiser that rounds down", p.FAKE_QUANTISE, lambda x: (x * 20).floor() * 0.05),
]
