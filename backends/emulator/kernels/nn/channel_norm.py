"""Normalisation with one weight for each channel, which is axis 1: batch and group norm, and their gradients."""

from __future__ import annotations

from functools import partial

from torch import Tensor

from harness.backends.emulator.kernel import require, require_shape
from harness.backends.emulator.kernels.nn.activation import swish, swish_backward
from harness.backends.emulator.kernels.nn.declare import masked, operator
from harness.backends.emulator.kernels.nn.layer_norm import Three, affine, standardize, standardize_backward

_norm = partial(operator, ranks=(2, 8), typed={"*": "floats"})
_FORMATS = "ND NC NCL NCHW NHWC NCDHW NDHWC"


def _channels(x: Tensor, name: str, values: Tensor | None, default: float = 0) -> Tensor:
    """One value for each channel, shaped to broadcast against x."""
    if values is None:
        return x.new_tensor(default)
    require_shape(values, name, x.shape[1:2])
    return values.reshape(len(values), *[1] * (x.dim() - 2))


def _scaled(standard: Tensor, weight: Tensor | None, bias: Tensor | None) -> Tensor:
    return affine(standard, _channels(standard, "the weight", weight, 1), _channels(standard, "the bias", bias))


def _others(x: Tensor) -> tuple[int, ...]:
    return (0, *range(2, x.dim()))


def _moved(running: Tensor | None, value: Tensor, momentum: float) -> Tensor | None:
    if running is None:
        return None
    require_shape(running, "a running statistic", value.shape)
    return running * (1 - momentum) + value * momentum


@_norm("aclnnBatchNorm", formats=_FORMATS, same_dtype="input output")
def batch_norm(
    x: Tensor,
    weight: Tensor | None,
    bias: Tensor | None,
    running_mean: Tensor | None,
    running_var: Tensor | None,
    training: bool,
    momentum: float,
    eps: float,
) -> list[Tensor | None]:
    """As on Atlas A2 and A3, saveInvstd receives the variance. Ascend 950 stores what the name says."""
    if not training:
        deviation = (_channels(x, "runningVar", running_var, 1) + eps).sqrt()
        standard = (x - _channels(x, "runningMean", running_mean)) / deviation
        return [None, None, _scaled(standard, weight, bias), None, None]
    standard, mean, _ = standardize(x, _others(x), eps)
    squares = (x - mean).square().sum(_others(x))
    count = len(x) * x.shape[2:].numel()
    running = [_moved(running_mean, mean.flatten(), momentum), _moved(running_var, squares / (count - 1), momentum)]
    return [*running, _scaled(standard, weight, bias), mean.flatten(), squares / count]


@_norm("aclnnBatchNormBackward", formats=_FORMATS, same_dtype="gradOut input gradInput", same_shape="gradOut input")
def batch_norm_backward(
    grad: Tensor,
    x: Tensor,
    weight: Tensor | None,
    running_mean: Tensor | None,
    running_var: Tensor | None,
    saved_mean: Tensor | None,
    saved_var: Tensor | None,
    training: bool,
    eps: float,
    mask: list[bool],
) -> list[Tensor | None]:
    """As on Atlas A2 and A3, saveInvstd holds the variance."""
    mean, variance = (saved_mean, saved_var) if training else (running_mean, running_var)
    invstd = (_channels(x, "the variance", variance, 1) + eps).rsqrt()
    standard = (x - _channels(x, "the mean", mean)) * invstd
    of_standard = standardize_backward(grad, standard, invstd, _others(x)) if training else grad * invstd
    return masked((_scaled(of_standard, weight, None), (grad * standard).sum(_others(x)), grad.sum(_others(x))), mask)


@_norm("aclnnBatchNormElemt", same_dtype="*")
def batch_norm_elementwise(
    x: Tensor, weight: Tensor | None, bias: Tensor | None, mean: Tensor, invstd: Tensor, eps: float
) -> Tensor:
    """invstd already includes eps."""
    return _scaled((x - _channels(x, "mean", mean)) * _channels(x, "invstd", invstd), weight, bias)


@_norm("aclnnBatchNormReduceBackward", same_dtype="gradOut input", same_shape="gradOut input")
def batch_norm_sums(
    grad: Tensor, x: Tensor, mean: Tensor, invstd: Tensor, weight: Tensor | None, of_input: bool, *of_affine: bool
) -> list[Tensor | None]:
    plain = grad.sum(_others(x))
    centred = (grad * (x - _channels(x, "mean", mean))).sum(_others(x))
    of_weight = centred * _channels(x, "invstd", invstd).flatten()
    return masked((plain, centred, of_weight, plain), (of_input, of_input, *of_affine))


@_norm("aclnnBatchNormElemtBackward", same_shape="gradOut input", typed={"counter": "int32 fp16 fp32"})
def batch_norm_elementwise_backward(
    grad: Tensor,
    x: Tensor,
    mean: Tensor,
    invstd: Tensor,
    weight: Tensor | None,
    plain: Tensor,
    centred: Tensor,
    counts: Tensor,
) -> Tensor:
    invstd, count = _channels(x, "invstd", invstd), counts.sum()
    projection = (x - _channels(x, "mean", mean)) * invstd.square() * (_channels(x, "sumDyXmu", centred) / count)
    return _scaled((grad - _channels(x, "sumDy", plain) / count - projection) * invstd, weight, None)


@_norm("aclnnBatchNormGatherStatsWithCounts", same_shape="mean invstd")
def gather_statistics(
    x: Tensor,
    means: Tensor,
    invstds: Tensor,
    running_mean: Tensor | None,
    running_var: Tensor | None,
    momentum: float,
    eps: float,
    counts: Tensor,
) -> list[Tensor | None]:
    require_shape(means, "mean", (counts.numel(), x.shape[1]))
    counts, count = counts.reshape(-1, 1), counts.sum()
    mean = (means * counts).sum(0) / count
    squares = ((invstds.square().reciprocal() - eps + (means - mean).square()) * counts).sum(0)
    running = [_moved(running_mean, mean, momentum), _moved(running_var, squares / (count - 1), momentum)]
    return [*running, mean, (squares / count + eps).rsqrt()]


def _grouped(x: Tensor, groups: int) -> Tensor:
    require(groups > 0 and x.shape[1] % groups == 0, f"{x.shape[1]} channels do not divide into {groups} groups")
    return x.reshape(len(x), groups, x.shape[1:].numel() // groups)


def _group_norm(
    x: Tensor, gamma: Tensor | None, beta: Tensor | None, groups: int, eps: float, slope: float | None
) -> Three:
    """With a slope, Swish follows."""
    require(eps > 0, f"eps is {eps} and must be above 0")
    standard, mean, rstd = standardize(_grouped(x, groups), [2], eps)
    y = _scaled(standard.view(x.shape), gamma, beta)
    return y if slope is None else swish(y, slope), mean.squeeze(2), rstd.squeeze(2)


def _require_sizes(x: Tensor, *sizes: int) -> None:
    require(sizes == (*x.shape[:2], x.shape[2:].numel()), f"N, C and HxW are {sizes} for the shape {list(x.shape)}")


@_norm("aclnnGroupNorm", same_dtype="*")
def group_norm(
    x: Tensor, gamma: Tensor | None, beta: Tensor | None, n: int, c: int, pixels: int, groups: int, eps: float
) -> Three:
    _require_sizes(x, n, c, pixels)
    return _group_norm(x, gamma, beta, groups, eps, None)


@_norm("aclnnGroupNormSilu", same_dtype="self out")
@_norm("aclnnGroupNormSiluV2", same_dtype="self out")
def group_norm_silu(
    x: Tensor, gamma: Tensor | None, beta: Tensor | None, groups: int, eps: float, activate: bool = True
) -> Three:
    return _group_norm(x, gamma, beta, groups, eps, 1 if activate else None)


@_norm("aclnnGroupNormSwish", same_dtype="x yOut")
def group_norm_swish(
    x: Tensor, gamma: Tensor, beta: Tensor, groups: int, layout: str | None, eps: float, activate: bool, slope: float
) -> Three:
    return _group_norm(x, gamma, beta, groups, eps, slope if activate else None)


def _group_standard(x: Tensor, mean: Tensor, rstd: Tensor, groups: int) -> Tensor:
    grouped = _grouped(x, groups)
    require(mean.numel() == rstd.numel() == len(x) * groups, "mean and rstd must hold one element for each group")
    return ((grouped - mean.reshape(len(x), groups, 1)) * rstd.reshape(len(x), groups, 1)).reshape(x.shape)


def _group_gradients(grad: Tensor, standard: Tensor, rstd: Tensor, gamma: Tensor | None, groups: int) -> Three:
    scaled = _grouped(_scaled(grad, gamma, None), groups)
    of_input = standardize_backward(scaled, _grouped(standard, groups), rstd.reshape(len(grad), groups, 1), [2])
    return of_input.reshape(grad.shape), (grad * standard).sum(_others(grad)), grad.sum(_others(grad))


@_norm("aclnnGroupNormBackward", same_dtype="gradOut input gradInput", same_shape="gradOut input")
def group_norm_backward(
    grad: Tensor,
    x: Tensor,
    mean: Tensor,
    rstd: Tensor,
    gamma: Tensor | None,
    n: int,
    c: int,
    pixels: int,
    groups: int,
    mask: list[bool],
) -> list[Tensor | None]:
    _require_sizes(x, n, c, pixels)
    return masked(_group_gradients(grad, _group_standard(x, mean, rstd, groups), rstd, gamma, groups), mask)


@_norm("aclnnGroupNormSwishGrad", same_dtype="dy x dxOut", same_shape="dy x")
def group_norm_swish_backward(
    grad: Tensor,
    mean: Tensor,
    rstd: Tensor,
    x: Tensor,
    gamma: Tensor,
    beta: Tensor,
    groups: int,
    layout: str | None,
    slope: float,
    *of_affine: bool,
) -> list[Tensor | None]:
    standard = _group_standard(x, mean, rstd, groups)
    grad = swish_backward(grad, _scaled(standard, gamma, beta), slope)
    return masked(_group_gradients(grad, standard, rstd, gamma, groups), (True, *of_affine))
