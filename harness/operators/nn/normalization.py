"""Goldens of the normalisation operators. Gradients use the statistics that the case gives, right or not."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor
from torch.nn import functional

from harness.operators.formula import formula, torch_dtype
from harness.operators.nn.helpers import backward_of, real, several, wanted

aten = torch.ops.aten
_ALL = [True, True, True]
Results = Sequence[Tensor | None]


def _with_plain_mean(x: Tensor, y: Tensor, mean: Tensor, rstd: Tensor) -> tuple[Tensor, Tensor, Tensor]:
    """torch's running mean turns an infinity into NaN, or not, by where in the row it stands."""
    return y, x.reshape(mean.numel(), -1).mean(1).view(mean.shape) if x.numel() else mean, rstd


def _layer_norm(x: Tensor, gamma: Tensor, beta: Tensor, eps: float) -> tuple[Tensor, Tensor, Tensor]:
    return _with_plain_mean(x, *torch.native_layer_norm(x, gamma.shape, gamma, beta, eps))


def _layer_gradients(
    grad: Tensor, x: Tensor, shape: Sequence[int], mean: Tensor, rstd: Tensor, gamma: Tensor | None
) -> Any:
    gamma = x.new_ones(tuple(shape)) if gamma is None else gamma
    return aten.native_layer_norm_backward(grad, x, shape, mean.contiguous(), rstd.contiguous(), gamma, gamma, _ALL)


def _add_layer_norm(
    x1: Tensor,
    x2: Tensor,
    gamma: Tensor,
    beta: Tensor,
    epsilon: float,
    additionalOutput: bool,
    biasOptional: Tensor | None = None,
) -> Results:
    x = x1 + x2 + (0 if biasOptional is None else biasOptional)
    return (*_layer_norm(x, gamma, beta, epsilon), x if additionalOutput else None)


def _add_layer_norm_backward(
    dy: Tensor, x1: Tensor, x2: Tensor, rstd: Tensor, mean: Tensor, gamma: Tensor, dsumOptional: Tensor | None = None
) -> Results:
    dx, dgamma, dbeta = _layer_gradients(dy, x1 + x2, gamma.shape, mean, rstd, gamma)
    return dx + (0 if dsumOptional is None else dsumOptional), dgamma, dbeta


def _deep_norm(x: Tensor, gx: Tensor, beta: Tensor, gamma: Tensor, alpha: float, epsilon: float) -> Results:
    y, mean, rstd = _layer_norm(gx.add(x, alpha=alpha), gamma, beta, epsilon)
    return mean, rstd, y


def _deep_norm_backward(
    dy: Tensor, x: Tensor, gx: Tensor, gamma: Tensor, mean: Tensor, rstd: Tensor, alpha: float
) -> Results:
    dgx, dgamma, dbeta = _layer_gradients(dy, gx.add(x, alpha=alpha), gamma.shape, mean, rstd, gamma)
    return dgx * alpha, dgx, dbeta, dgamma


def _ada_layer_norm(
    x: Tensor, scale: Tensor, shift: Tensor, weight: Tensor | None, bias: Tensor | None, eps: float
) -> Tensor:
    shape = (*x.shape[:-2], 1, -1)
    return torch.addcmul(shift.view(shape), torch.layer_norm(x, x.shape[-1:], weight, bias, eps), scale.view(shape) + 1)


def _rms_norm(x: Tensor, gamma: Tensor, epsilon: float) -> tuple[Tensor, Tensor]:
    length = torch.linalg.vector_norm(x, dim=list(range(-gamma.dim(), 0)), keepdim=True)
    rms = (length**2 / gamma.numel() + epsilon).sqrt()
    return x / rms * gamma, 1 / rms


def _rms_norm_backward(dy: Tensor, x: Tensor, rstd: Tensor, gamma: Tensor) -> Results:
    rows, grads, rstd = x.reshape(-1, gamma.numel()), dy.reshape(-1, gamma.numel()), rstd.reshape(-1, 1)
    scaled = grads * gamma.flatten()
    dx = scaled * rstd - rows * rstd**3 * torch.linalg.vecdot(scaled, rows)[:, None] / gamma.numel()
    return dx.view(x.shape), (grads * rows * rstd).sum(0).view(gamma.shape)


for _name in ("LayerNorm", "LayerNormWithImplMode"):
    several(
        _name,
        lambda input, normalizedShape, eps, weightOptional=None, biasOptional=None, implMode=0: _with_plain_mean(
            input, *torch.native_layer_norm(input, normalizedShape, weightOptional, biasOptional, eps)
        ),
    )
several(
    "LayerNormBackward",
    lambda gradOut, input, normalizedShape, mean, rstd, outputMask, weightOptional=None, biasOptional=None: wanted(
        _layer_gradients(gradOut, input, normalizedShape, mean, rstd, weightOptional), outputMask
    ),
    gradWeightOut="weightOptional",
    gradBiasOut="weightOptional",
)
several("AddLayerNorm", _add_layer_norm, meanOut="fp32", rstdOut="fp32")
several("AddLayerNormGrad", _add_layer_norm_backward, dgammaOut="fp32", dbetaOut="fp32")
several("DeepNorm", _deep_norm, meanOut="fp32", rstdOut="fp32")
several("DeepNormGrad", _deep_norm_backward, dbetaOut="fp32", dgammaOut="fp32")
real("AdaLayerNorm", _ada_layer_norm)
several("RmsNorm", _rms_norm, rstdOut="fp32")
several("GemmaRmsNorm", lambda x, gamma, epsilon: _rms_norm(x, gamma + 1, epsilon), rstdOut="fp32")
several("AddRmsNorm", lambda x1, x2, gamma, epsilon: (*_rms_norm(x1 + x2, gamma, epsilon), x1 + x2), rstdOut="fp32")
several("RmsNormGrad", _rms_norm_backward, dgammaOut="fp32")


def _batch_norm(
    input: Tensor,
    training: bool,
    momentum: float,
    eps: float,
    weight: Tensor | None = None,
    bias: Tensor | None = None,
    runningMean: Tensor | None = None,
    runningVar: Tensor | None = None,
) -> Results:
    """As on Atlas A2 and A3, saveInvstd is the variance."""
    mean = input.new_zeros(input.shape[1]) if runningMean is None else runningMean.clone()
    var = input.new_ones(input.shape[1]) if runningVar is None else runningVar.clone()
    output = torch.native_batch_norm(input, weight, bias, mean, var, training, momentum, eps)[0]
    rows = input.movedim(1, 0).flatten(1)
    saved = (rows.mean(1), rows.var(1, correction=0)) if training else (None, None)
    return (mean, var, output, *saved)


def _batch_norm_backward(
    gradOut: Tensor,
    input: Tensor,
    training: bool,
    eps: float,
    outputMask: list[bool],
    weight: Tensor | None = None,
    runningMean: Tensor | None = None,
    runningVar: Tensor | None = None,
    saveMean: Tensor | None = None,
    saveInvstd: Tensor | None = None,
) -> Results:
    """As on Atlas A2 and A3, saveInvstd is the variance."""
    weight = input.new_ones(input.shape[1]) if weight is None else weight
    statistics = (runningMean, runningVar, saveMean, None if saveInvstd is None else (saveInvstd + eps) ** -0.5)
    return wanted(aten.native_batch_norm_backward(gradOut, input, weight, *statistics, training, eps, _ALL), outputMask)


def _batch_norm_elementwise(
    x: Tensor, weight: Tensor | None, bias: Tensor | None, mean: Tensor, invstd: Tensor, _: float
) -> Tensor:
    scale = invstd if weight is None else invstd * weight
    return ((x.movedim(1, -1) - mean) * scale + (0 if bias is None else bias)).movedim(-1, 1)


def _batch_norm_sums(
    gradOut: Tensor,
    input: Tensor,
    mean: Tensor,
    invstd: Tensor,
    inputG: bool,
    weightG: bool,
    biasG: bool,
    weight: Tensor | None = None,
) -> Results:
    grads, rows = (tensor.movedim(1, 0).flatten(1) for tensor in (gradOut, input))
    plain, centred = grads.sum(1), torch.linalg.vecdot(grads, rows - mean[:, None])
    return wanted((plain, centred, centred * invstd, plain), (inputG, inputG, weightG, biasG))


def _batch_norm_elementwise_backward(
    grad: Tensor,
    x: Tensor,
    mean: Tensor,
    invstd: Tensor,
    weight: Tensor | None,
    plain: Tensor,
    centred: Tensor,
    counts: Tensor,
) -> Tensor:
    correction = (plain + (x.movedim(1, -1) - mean) * invstd**2 * centred) / counts.sum()
    return ((grad.movedim(1, -1) - correction) * invstd * (1 if weight is None else weight)).movedim(-1, 1)


def _gather_statistics(
    input: Tensor,
    mean: Tensor,
    invstd: Tensor,
    momentum: float,
    eps: float,
    counts: Tensor,
    runningMean: Tensor | None = None,
    runningVar: Tensor | None = None,
) -> Results:
    count = counts.sum()
    whole_mean = counts @ mean / count
    variance = counts @ (invstd**-2 - eps + mean**2) / count - whole_mean**2
    return (
        None if runningMean is None else runningMean.lerp(whole_mean, momentum),
        None if runningVar is None else runningVar.lerp(variance * count / (count - 1), momentum),
        whole_mean,
        (variance + eps) ** -0.5,
    )


several("BatchNorm", _batch_norm, saveMean="weight", saveInvstd="weight")
several("BatchNormBackward", _batch_norm_backward, gradWeight="weight", gradBias="weight")
real("BatchNormElemt", _batch_norm_elementwise)
several(
    "BatchNormReduceBackward", _batch_norm_sums, sumDy="mean", sumDyXmu="mean", gradWeight="weight", gradBias="weight"
)
real("BatchNormElemtBackward", _batch_norm_elementwise_backward)
several("BatchNormGatherStatsWithCounts", _gather_statistics, meanAll="mean", invstdAll="mean")


def _swish(x: Tensor, slope: float) -> Tensor:
    return functional.silu(x * slope) / slope if slope else x / 2


def _group_norm(
    x: Tensor, gamma: Tensor | None, beta: Tensor | None, groups: int, eps: float, slope: float | None
) -> Results:
    results = aten.native_group_norm(x.contiguous(), gamma, beta, *x.shape[:2], x[0, 0].numel(), groups, eps)
    y, mean, rstd = _with_plain_mean(x, *results)
    return y if slope is None else _swish(y, slope), mean, rstd


def _group_gradients(grad: Tensor, x: Tensor, mean: Tensor, rstd: Tensor, gamma: Tensor | None, groups: int) -> Any:
    gamma = x.new_ones(x.shape[1]) if gamma is None else gamma
    tensors = (tensor.contiguous() for tensor in (grad, x, mean, rstd, gamma))
    return aten.native_group_norm_backward(*tensors, *x.shape[:2], x[0, 0].numel(), groups, _ALL)


def _group_norm_swish_backward(
    dy: Tensor,
    mean: Tensor,
    rstd: Tensor,
    x: Tensor,
    gamma: Tensor,
    beta: Tensor,
    numGroups: int,
    swishScale: float,
    dgammaIsRequire: bool,
    dbetaIsRequire: bool,
    dataFormatOptional: str | None = None,
) -> Results:
    shift, scale = (part.repeat_interleave(x.shape[1] // numGroups, 1)[..., None] for part in (mean, rstd))
    y = (x.reshape(*x.shape[:2], -1) - shift) * scale * gamma[:, None] + beta[:, None]
    grad = backward_of(_swish)(dy, y.view(x.shape), swishScale)
    return wanted(_group_gradients(grad, x, mean, rstd, gamma, numGroups), (True, dgammaIsRequire, dbetaIsRequire))


several(
    "GroupNorm",
    lambda self, N, C, HxW, group, eps, gamma=None, beta=None: _group_norm(self, gamma, beta, group, eps, None),
)
for _name in ("GroupNormSilu", "GroupNormSiluV2"):
    several(
        _name,
        lambda self, group, eps, gamma=None, beta=None, activateSilu=True: _group_norm(
            self, gamma, beta, group, eps, 1 if activateSilu else None
        ),
    )
several(
    "GroupNormSwish",
    lambda x, gamma, beta, numGroups, eps, activateSwish, swishScale, dataFormatOptional=None: _group_norm(
        x, gamma, beta, numGroups, eps, swishScale if activateSwish else None
    ),
    meanOut="gamma",
    rstdOut="gamma",
)
several(
    "GroupNormBackward",
    lambda gradOut, input, mean, rstd, N, C, HxW, group, outputMask, gamma=None: wanted(
        _group_gradients(gradOut, input, mean, rstd, gamma, group), outputMask
    ),
    gradGammaOut="mean",
    gradBetaOut="mean",
)
several("GroupNormSwishGrad", _group_norm_swish_backward, dgammaOut="gamma", dbetaOut="gamma")


def _vector_norm(x: Tensor, p: float, dims: list[int] | None, keepdim: bool, dtype: Any = None) -> Tensor:
    x = x if dtype is None else x.to(torch_dtype(dtype))
    return torch.linalg.vector_norm(x.double(), p, dims or None, keepdim).to(x.dtype)


formula("Norm", _vector_norm)
formula("LinalgVectorNorm", _vector_norm)
real("Renorm", torch.renorm, in_place=True)
real("EmbeddingRenorm", lambda x, *rest: torch.embedding_renorm_(x.clone(), *rest))
