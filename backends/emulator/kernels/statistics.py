"""Variances, histograms and divergences."""

from __future__ import annotations

import math

import torch
from torch import Tensor

from harness.backends.emulator.kernel import broadcast_shape, kernel, require, require_dtype, require_shape, widen
from harness.backends.emulator.kernels.promotion import require_castable
from harness.backends.emulator.kernels.reduction import fit, gather_axes


def _moments(x: Tensor, dims: list[int] | None, correction: int, keep: bool) -> tuple[Tensor, Tensor]:
    """The variance and the mean, in two passes."""
    rows = gather_axes(x, dims, keep)
    mean = rows.mean(-1, keepdim=True)
    return (rows - mean).square().sum(-1) / max(rows.shape[-1] - correction, 0), mean.squeeze(-1)


@kernel("aclnnVarMean")
def variance_and_mean(
    x: Tensor, dims: list[int] | None, correction: int, keep: bool, *, varOut: Tensor, meanOut: Tensor
) -> tuple[Tensor, Tensor]:
    require_dtype(varOut, "the first output", "floats")
    require_dtype(meanOut, "meanOut", "floats")
    return _moments(x, dims, correction, keep)


@kernel("aclnnStdMeanCorrection")
def deviation_and_mean(
    x: Tensor, dims: list[int] | None, correction: int, keep: bool, *, stdOut: Tensor, meanOut: Tensor
) -> tuple[Tensor, Tensor]:
    squared, mean = variance_and_mean(x, dims, correction, keep, varOut=stdOut, meanOut=meanOut)
    return squared.sqrt(), mean


@kernel("aclnnVar")
@kernel("aclnnVarCorrection")
def variance(x: Tensor, dims: list[int] | None, correction: int, keep: bool, *, out: Tensor) -> Tensor:
    require_dtype(out, "out", "floats")
    return _moments(x, dims, correction, keep)[0]


@kernel("aclnnStd")
def deviation(x: Tensor, dims: list[int] | None, correction: int, keep: bool, *, out: Tensor) -> Tensor:
    return variance(x, dims, correction, keep, out=out).sqrt()


@kernel("aclnnBatchNormStats")
def channel_statistics(x: Tensor, eps: float, *, mean: Tensor, invstd: Tensor) -> tuple[Tensor, Tensor]:
    require_dtype(mean, "mean", "fp32")
    require_dtype(invstd, "invstd", "fp32")
    require(x.dim() >= 2 and x.shape[1], f"input has the shape {list(x.shape)}, and so no channels")
    squared, average = _moments(x, [0, *range(2, x.dim())], 0, False)
    return average, (squared + eps).rsqrt()


@kernel("aclnnHistc")
def histogram(x: Tensor, bins: int, low: float, high: float, *, out: Tensor) -> Tensor:
    require_dtype(out, "out", "fp16 fp32 ints")
    require(bins > 0, f"bins is {bins} and must be positive")
    require(low <= high, f"min {low} is above max {high}")
    require_shape(out, "out", [bins])
    values = (x.float() if x.is_floating_point() else x.double()).flatten()
    if low == high and len(values):
        low, high = values.min().item(), values.max().item()
    if low == high:
        low, high = low - 1, high + 1
    require(math.isfinite(low) and math.isfinite(high), f"the range [{low}, {high}] is not finite")
    inside = values[(values >= low) & (values <= high)]
    return ((inside - low) * bins / (high - low)).long().clamp(0, bins - 1).bincount(minlength=bins)


@kernel("aclnnBincount")
def count_values(x: Tensor, weights: Tensor | None, least_length: int, *, out: Tensor) -> Tensor:
    require_dtype(out, "out", "fp32 fp64 int32 int64")
    require(x.dim() == 1, f"self has rank {x.dim()} and must have rank 1")
    require((x >= 0).all(), "self holds a negative value")
    require_shape(out, "out", [max(int(x.max()) + 1 if len(x) else 0, least_length)])
    if weights is None:
        weights = torch.ones(x.shape, dtype=torch.int64)
    require_dtype(weights, "weights", "fp16 fp32 fp64 ints bool")
    require_shape(weights, "weights", x.shape)
    return torch.zeros_like(out).index_add(0, x.long(), weights.to(out.dtype))


@kernel("aclnnKlDiv")
def divergence(x: Tensor, target: Tensor, reduction: int, log_target: bool, *, out: Tensor) -> Tensor:
    """`reduction` is 1 for the mean, 2 for the sum, 3 for the mean over the batch, and otherwise none."""
    require_dtype(target, "target", "floats")
    require_castable(x.dtype, out.dtype)
    shape = broadcast_shape(x.shape, target.shape)
    x, target = widen(x), widen(target)
    loss = target.exp() * (target - x) if log_target else torch.xlogy(target, target) - target * x
    divisors = {1: math.prod(shape), 2: 1, 3: shape[0] if shape else 1}
    return fit(loss.sum() / divisors[reduction], out) if reduction in divisors else loss
