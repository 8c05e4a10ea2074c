"""fp32 arithmetic as a vector or cube unit does it: polynomials, Newton steps, and sums in a fixed order."""

from __future__ import annotations

import math
from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor


def horner(x: Tensor, coefficients: Sequence[float]) -> Tensor:
    """The constant term comes first."""
    total = torch.zeros_like(x)
    for coefficient in reversed(coefficients):
        total = total * x + coefficient
    return total


def exp(x: Tensor, terms: int = 8) -> Tensor:
    x = x.clamp(-104, 88.7)
    power = (x * math.log2(math.e)).round()
    rest = (x - power * 0.693359375) + power * 2.12194440e-4
    return torch.ldexp(horner(rest, [1 / math.factorial(n) for n in range(terms)]), power)


def log(x: Tensor) -> Tensor:
    fraction, power = torch.frexp(x)
    low = fraction < math.sqrt(0.5)
    fraction, power = torch.where(low, 2 * fraction, fraction), power - low.int()
    ratio = (fraction - 1) / (fraction + 1)
    return 2 * ratio * horner(ratio * ratio, [1 / n for n in (1, 3, 5, 7, 9)]) + power * math.log(2)


def sin(x: Tensor, pi_parts: Sequence[float] = (3.140625, 9.67502593994140625e-4, 1.509957990978376e-7)) -> Tensor:
    turns = (x / math.pi).round()
    for part in pi_parts:
        x = x - turns * part
    series = x * horner(x * x, [(-1) ** n / math.factorial(2 * n + 1) for n in range(7)])
    return torch.where(turns % 2 == 0, series, -series)


def reciprocal(x: Tensor, steps: int = 2) -> Tensor:
    """From an estimate of 8 bits."""
    estimate = (1 / x).bfloat16().float()
    for _ in range(steps):
        estimate = estimate * (2 - x * estimate)
    return estimate


def rsqrt(x: Tensor, steps: int = 2) -> Tensor:
    estimate = x.rsqrt().bfloat16().float()
    for _ in range(steps):
        estimate = estimate * (1.5 - 0.5 * x * estimate * estimate)
    return estimate


def tanh(x: Tensor) -> Tensor:
    grown = exp(2 * x.clamp(-20, 20))
    return (grown - 1) / (grown + 1)


def sigmoid(x: Tensor) -> Tensor:
    return 1 / (1 + exp(-x))


def erf(x: Tensor) -> Tensor:
    """Formula 7.1.26 of Abramowitz and Stegun."""
    t = 1 / (1 + 0.3275911 * x.abs())
    series = t * horner(t, [0.254829592, -0.284496736, 1.421413741, -1.453152027, 1.061405429])
    return x.sign() * (1 - series * exp(-x * x))


def running_sum(x: Tensor) -> Tensor:
    """Along the last axis, in the tensor's own dtype. torch would accumulate in a wider one."""
    return torch.from_numpy(np.add.accumulate(x.numpy(), axis=-1))


def sum_in_order(x: Tensor) -> Tensor:
    return running_sum(x)[..., -1].clone()


def sum_by_lanes(x: Tensor) -> Tensor:
    """64 lanes accumulate side by side, and are then folded in halves."""
    padded = torch.nn.functional.pad(x, (0, -x.shape[-1] % 64))
    lanes = sum_in_order(padded.unflatten(-1, (-1, 64)).transpose(-1, -2))
    while lanes.shape[-1] > 1:
        first, second = lanes.chunk(2, -1)
        lanes = first + second
    return lanes[..., 0]


def mean(x: Tensor) -> Tensor:
    return sum_by_lanes(x)[..., None] * (1 / x.shape[-1])


def matmul(a: Tensor, b: Tensor, block: int = 16, accumulator: torch.dtype = torch.float32) -> Tensor:
    total = torch.zeros(a.shape[0], b.shape[1])
    for start in range(0, a.shape[1], block):
        total = (total + a[:, start : start + block] @ b[start : start + block]).to(accumulator).float()
    return total


def softmax(x: Tensor) -> Tensor:
    weights = exp(x - x.amax(-1, keepdim=True))
    return weights * reciprocal(sum_by_lanes(weights))[..., None]


def attention(q: Tensor, k: Tensor, v: Tensor, p_dtype: torch.dtype = torch.float32, rescale: bool = True) -> Tensor:
    """In tiles of 64 keys, with a running maximum."""
    top, total, output = torch.full((len(q), 1), -1e30), torch.zeros(len(q), 1), torch.zeros(len(q), v.shape[1])
    for keys, values in zip(k.split(64), v.split(64), strict=True):
        scores = matmul(q, keys.T) * q.shape[1] ** -0.5
        new_top = torch.maximum(top, scores.amax(-1, keepdim=True))
        weights, shrink = exp(scores - new_top), exp(top - new_top)
        total = total * shrink + sum_by_lanes(weights)[:, None]
        output = output * (shrink if rescale else 1) + matmul(weights.to(p_dtype).float(), values)
        top = new_top
    return output / total


def keep_bits(x: Tensor, bits: int, add_half: bool = False) -> Tensor:
    """Cuts the fraction to this many bits: towards zero, or to the nearest with ties away from zero."""
    step = 1 << (23 - bits)
    return ((x.contiguous().view(torch.int32) + add_half * (step // 2)) & -step).view(torch.float32)


def round_half_away(x: Tensor) -> Tensor:
    return x.sign() * (x.abs().double() + 0.5).floor().float()
