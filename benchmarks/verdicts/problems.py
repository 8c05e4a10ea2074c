"""What the kernels compute: an operator, its golden, and the data on which it is tried."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any

import torch
from torch import Tensor
from torch.nn import functional

Draw = Callable[[], Tensor]
FP32, HALVES = (torch.float32,), (torch.float16, torch.bfloat16)
BF16, WIDE_RANGE = (torch.bfloat16,), (torch.float32, torch.bfloat16)


@dataclass(frozen=True)
class Problem:
    golden: str | Callable[..., Any]  # a built-in operator, or what a user would write for one of their own
    inputs: dict[str, Any]  # a Draw for each tensor
    dtypes: tuple[torch.dtype, ...] = (*FP32, *HALVES)
    options: dict[str, Any] = field(default_factory=dict)  # of `strict`

    def only(self, dtypes: tuple[torch.dtype, ...]) -> Problem:
        return replace(self, dtypes=dtypes)


@dataclass(frozen=True)
class Kernel:
    """It gets the problem's tensors in fp32, by position. An fp32 result is then rounded to the output's dtype."""

    name: str
    problem: Problem
    compute: Callable[..., Any]


def uniform(low: float, high: float, *shape: int) -> Draw:
    return lambda: torch.empty(shape or (4099,)).uniform_(low, high)


def normal(*shape: int, mean: float = 0, std: float = 1) -> Draw:
    return lambda: torch.randn(shape) * std + mean


def quarters(*shape: int) -> Draw:
    """Values that often tie, and often lie on a whole number or halfway between two."""
    return lambda: torch.randint(-20, 21, shape) / 4


def _centred() -> Tensor:
    x = torch.randn(64, 4096)
    return x - x.mean(-1, keepdim=True)


def _up_then_down() -> Tensor:
    x = torch.rand(16, 1024)
    return torch.cat([x, -x[:, torch.randperm(1024)]], -1)


def _unary(op: str, low: float, high: float) -> Problem:
    return Problem(op, {"self": uniform(low, high)})


def _row_sum(draw: Draw) -> Problem:
    return Problem("ReduceSum", {"self": draw, "dims": [-1], "keepDims": False, "dtype": "declared"})


def _product(m: int, k: int, n: int) -> Problem:
    return Problem(lambda a, b: a @ b, {"a": normal(m, k), "b": normal(k, n)})


def _quantise(x: Tensor) -> Tensor:
    x = x.float()
    return (x / (x.abs().amax(-1, keepdim=True) / 127)).round().to(torch.int8)


def _attention(q: Tensor, k: Tensor, v: Tensor) -> Tensor:
    return (q @ k.T * q.shape[1] ** -0.5).softmax(-1) @ v


def _rotary(x: Tensor, angle: Tensor) -> Tensor:
    first, second = x.chunk(2, -1)
    return torch.cat([first * angle.cos() - second * angle.sin(), second * angle.cos() + first * angle.sin()], -1)


def _adam(weight: Tensor, m: Tensor, v: Tensor) -> Tensor:
    return weight * (1 - 1e-3 * 0.1) - 1e-3 * m / (v.sqrt() + 1e-8)


EXP, EXP_HUGE = _unary("Exp", -20, 20).only(WIDE_RANGE), _unary("Exp", 0, 80).only(WIDE_RANGE)
EXP_UNDERFLOW = _unary("Exp", -100, 0).only(WIDE_RANGE)
LOG, RSQRT, RECIPROCAL = _unary("Log", 0.01, 4), _unary("Rsqrt", 0.01, 100), _unary("Reciprocal", 0.1, 50)
SIN, SIN_FAR = _unary("Sin", -100, 100), _unary("Sin", 5e3, 1e4).only(FP32)
TANH, TANH_NEAR_ZERO = _unary("Tanh", -5, 5), _unary("Tanh", -1e-3, 1e-3)
SIGMOID, SILU, GELU = _unary("Sigmoid", -15, 15), _unary("Silu", -10, 10), _unary("Gelu", -6, 6)
GELU_ERF = Problem(lambda x: functional.gelu(x), {"x": uniform(-6, 6)})
GEGLU = Problem(lambda a, b: functional.gelu(a, approximate="tanh") * b, {"a": uniform(-6, 6), "b": uniform(-3, 3)})
LOG1P = Problem("Log1p", {"self": lambda: 10 ** torch.empty(4099).uniform_(-9, 1)}, WIDE_RANGE)
SOFTPLUS = Problem("Softplus", {"self": uniform(-12, 30), "beta": 1.0, "threshold": 20.0})
POW = Problem("PowTensorTensor", {"self": uniform(0.1, 9), "exponent": uniform(-4, 4)})
POW_WHOLE = Problem(
    lambda x, y: x**y, {"x": lambda: torch.randint(1, 11, (99,)) * 1.0, "y": lambda: torch.full((99,), 4.0)}
)
DIV = Problem("Div", {"self": normal(4099), "other": uniform(0.5, 9)})
AXPY = Problem("Add", {"self": normal(64, 257), "other": normal(64, 257), "alpha": 1.7})
MASKED_ADD = Problem(
    "Add", {"self": normal(64, 10), "other": lambda: torch.tensor([0.0] + [-1e9] * 9), "alpha": 1.0}, WIDE_RANGE
)
CLOSE_SUB = Problem("Sub", {"self": uniform(1000, 1000.1), "other": uniform(1000, 1000.1), "alpha": 1.0}, FP32)
TINY_MUL = Problem("Mul", {"self": normal(4099, std=1e-6), "other": normal(4099, std=1e-6)}, WIDE_RANGE)
LERP = Problem("Lerp", {"self": normal(4099), "end": normal(4099), "weight": uniform(0, 1)})
ROTARY = Problem(_rotary, {"x": normal(64, 128), "angle": uniform(-50, 50, 64, 64)})
ADAM = Problem(_adam, {"weight": normal(4099, std=0.02), "m": normal(4099), "v": uniform(0.01, 1)}, FP32)

SUM, SUM_POSITIVE, SUM_CENTRED = _row_sum(normal(200, 2049)), _row_sum(uniform(0, 1, 8, 16385)), _row_sum(_centred)
SUM_UP_THEN_DOWN = _row_sum(_up_then_down)
CENTRE_AND_SUM = Problem(lambda x: (x - x.mean(-1, keepdim=True)).sum(-1), {"x": normal(64, 4096, mean=1)})
CUMSUM = Problem("Cumsum", {"self": normal(8, 4096), "dim": -1, "dtype": "declared"})
PRODUCT = Problem(lambda x: x.prod(-1), {"x": uniform(0.9, 1.1, 64, 300)})
VARIANCE = Problem(lambda x: x.var(-1), {"x": normal(64, 512, mean=100)})
MATMUL, MATMUL_DEEP, MATMUL_RAGGED = _product(96, 512, 96), _product(32, 8192, 32), _product(64, 200, 128)
LINEAR_RELU = Problem(lambda a, b, c: (a @ b + c).relu(), {"a": normal(64, 256), "b": normal(256, 64), "c": normal(64)})
CONVOLUTION = Problem(
    lambda x, w: functional.conv2d(x, w, padding=1), {"x": normal(1, 16, 20, 20), "w": normal(8, 16, 3, 3)}
)
SOFTMAX = Problem("Softmax", {"self": normal(32, 1000, std=4), "dim": -1})
SOFTMAX_LONG = Problem("Softmax", {"self": uniform(-2, 2, 1, 100_000), "dim": -1}, WIDE_RANGE)
LOG_SOFTMAX = Problem("LogSoftmax", {"self": normal(64, 100, std=8), "dim": -1})
SOFTMAX_GRAD = Problem(
    "SoftmaxBackward",
    {"gradOutput": normal(32, 500), "output": lambda: (3 * torch.randn(32, 500)).softmax(-1), "dim": -1},
)
_NORM = {"x": normal(32, 1024, mean=3), "w": normal(1024), "b": normal(1024)}
LAYER_NORM = Problem(lambda x, w, b: functional.layer_norm(x, [1024], w, b), _NORM)
LAYER_NORM_FAR = replace(LAYER_NORM, inputs=_NORM | {"x": normal(32, 1024, mean=1000)}, dtypes=FP32)
RMS_NORM = Problem(
    lambda x, w: (x.float() * (x.float().square().mean(-1, keepdim=True) + 1e-6).rsqrt() * w.float()).to(x.dtype),
    {"x": normal(32, 1024, std=0.01), "w": normal(1024)},
)
ATTENTION = Problem(_attention, {"q": normal(48, 64), "k": normal(256, 64), "v": normal(256, 64)})
ATTENTION_BF16 = replace(ATTENTION, dtypes=BF16, options={"intermediate": "bf16"})
ATTENTION_FP16 = replace(ATTENTION, dtypes=(torch.float16,), options={"intermediate": "fp16"})

FLOOR = _unary("Floor", -1e5, 1e5).only(FP32)
OWN_FLOOR = Problem(lambda x: x.floor(), {"x": uniform(5e4, 1e5)}, FP32)
OWN_FLOOR_ON_STEPS = Problem(lambda x: x.floor(), {"x": quarters(999)})
OWN_DECIMALS = Problem(lambda x: (x * 10).round() / 10, {"x": uniform(5e4, 1e5)}, FP32)
ROUND = Problem("Round", {"self": quarters(999)})
FRAC = Problem("Frac", {"input": quarters(999)})
CAST = Problem("Cast", {"self": normal(4099), "dtype": "bf16"}, FP32)
CAST_TIES = replace(CAST, inputs={"self": lambda: 1 + torch.randint(0, 256, (99,)) / 256, "dtype": "bf16"})
OWN_CAST = Problem(lambda x: x.to(torch.bfloat16), {"x": normal(4099)}, FP32)
OWN_FLIP = Problem(lambda x: x.flip(-1), {"x": normal(4099)}, FP32)
_NEAR_A_TENTH = uniform(0.09, 0.11)
GREATER = Problem("GtScalar", {"self": _NEAR_A_TENTH, "other": 0.1}, HALVES)
OWN_THRESHOLD = Problem(lambda x, limit: torch.where(x > limit, 3 * x, -x), {"x": _NEAR_A_TENTH, "limit": 0.1}, HALVES)
WHERE_EQUAL = Problem(lambda a, b: torch.where(a == b, a * 0.3, b * 0.7), {"a": quarters(999), "b": quarters(999)})
TOPK = Problem("Topk", {"self": normal(8, 2048), "k": 64, "dim": -1, "largest": True, "sorted": True})
TOPK_UNSORTED = replace(TOPK, inputs=TOPK.inputs | {"sorted": False})
SORT = Problem("Sort", {"self": quarters(8, 100), "stable": False, "dim": -1, "descending": False})
STABLE_SORT = replace(SORT, inputs=SORT.inputs | {"stable": True})
QUANTISE = Problem(_quantise, {"x": normal(64, 1024)})
STATIC_QUANTISE = Problem(
    lambda x, scale: (x / scale).round().clamp(-128, 127).to(torch.int8),
    {"x": quarters(64, 256), "scale": lambda: torch.randint(1, 12, (256,)) / 8},
)
NORM_QUANTISE = Problem(lambda x, w, b: _quantise(functional.layer_norm(x, [1024], w, b)), _NORM)
FAKE_QUANTISE = Problem(lambda x: (x / 0.05).round() * 0.05, {"x": lambda: torch.randint(-800, 800, (999,)) / 160})
