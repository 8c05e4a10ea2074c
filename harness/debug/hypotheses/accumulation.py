"""Sums that are kept in fp16 or bf16."""

from __future__ import annotations

import math
from collections.abc import Iterable
from typing import Any

import numpy as np
import torch
from torch.overrides import TorchFunctionMode

from harness.core import dtypes
from harness.core.case import Inputs
from harness.core.operands import Operand
from harness.core.results import Finding
from harness.debug.evidence import Evidence
from harness.debug.numbers import finite_magnitude, rounded, same, tensor_like, typical, values_of

_KIND = "low_precision_accumulation"
_NARROW = (torch.float16, torch.bfloat16)
_MOST_TERMS = 2**16
_MOST_STEPS = 2**28  # terms times results
_FEWEST_TERMS = 4
_ENOUGH_RESULTS = 8


class _NarrowSums(TorchFunctionMode):
    """Makes a torch golden add up its sums and matrix products in order, rounding after each term."""

    def __init__(self, dtype: torch.dtype) -> None:
        super().__init__()
        self.dtype = dtype
        self.terms = 0  # in the longest sum that it took over

    def __torch_function__(self, func: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        name, kwargs = getattr(func, "__name__", ""), kwargs or {}
        result = func(*args, **kwargs)
        if not (args and isinstance(args[0], torch.Tensor) and args[0].is_floating_point() and args[0].dim()):
            return result
        if name in ("sum", "mean") and result.numel():
            axes = args[1] if len(args) > 1 else kwargs.get("dim", kwargs.get("axis"))
            axes = [axes] if isinstance(axes, int) else list(axes or range(args[0].dim()))
            terms = args[0].movedim(axes, list(range(len(axes)))).reshape(-1, result.numel())
            total = self._add(terms, len(terms), result)
            return result if total is None else total / len(terms) if name == "mean" else total
        if name in ("matmul", "__matmul__", "mm", "bmm") and min(args[0].dim(), args[1].dim()) > 1:
            left, right, count = args[0], args[1], args[0].shape[-1]
            total = self._add((left[..., k, None] * right[..., k, None, :] for k in range(count)), count, result)
            return result if total is None else total
        return result

    def _add(self, terms: Iterable[torch.Tensor], count: int, like: torch.Tensor) -> torch.Tensor | None:
        if not 1 < count <= _MOST_TERMS or count * like.numel() > _MOST_STEPS:
            return None
        self.terms = max(self.terms, count)
        total = torch.zeros((), dtype=self.dtype)
        for term in terms:
            total = total + term.to(self.dtype)
        return total.to(like.dtype).reshape(like.shape)


def summed_in_order(evidence: Evidence) -> Finding | None:
    for dtype in _NARROW if evidence.dtype.is_floating_point else ():
        with _NarrowSums(dtype) as sums:
            outputs = evidence.lab.golden_in_fp64(evidence.lab.inputs)
        if not sums.terms:
            return None
        if evidence.is_explained_by(evidence.pick(outputs)):
            text = f"{evidence.name} is what adding its {sums.terms} terms one by one in {_name(dtype)} gives"
            return Finding(_KIND, text)
    return None


def on_a_narrow_grid(evidence: Evidence) -> Finding | None:
    """A wide output whose values all fit a narrow dtype, which chance does not bring about."""
    if not evidence.dtype.is_floating_point or evidence.dtype.itemsize < 4 or not evidence.actual.any():
        return None
    for dtype in _NARROW[::-1]:
        if not same(rounded(evidence.actual, dtype), evidence.actual).all():
            continue
        runs = [evidence, *evidence.on_other_data(_ENOUGH_RESULTS if evidence.size < _ENOUGH_RESULTS else 0)]
        actual = np.concatenate([run.actual.ravel() for run in runs])
        expected = np.concatenate([run.expected.ravel() for run in runs])
        is_telling = np.count_nonzero(~same(rounded(expected, dtype), expected)) >= max(expected.size / 2, 4)
        follows = np.nanmedian(np.abs(actual - expected)) < typical(expected) / 4
        fits = same(rounded(actual, dtype), actual).all()
        if fits and is_telling and follows and _is_rounding_error(evidence, dtype):
            text = f"every element of {evidence.name} is an exact {_name(dtype)} value, unlike the golden's"
            return Finding(_KIND, f"{text}, and as far from it as {_name(dtype)} arithmetic would leave it")
    return None


def exact_on_easy_sums(evidence: Evidence) -> Finding | None:
    """A narrow accumulator, in whatever order it adds, is right where no partial sum needs rounding."""
    terms = _terms(evidence)
    if not evidence.dtype.is_floating_point or terms < _FEWEST_TERMS or not evidence.lab.has_device:
        return None
    if np.count_nonzero(evidence.differs) < evidence.size / 4 or not _is_rounding_error(evidence, torch.bfloat16):
        return None
    easy = [
        evidence.with_inputs(_easy_inputs(evidence, terms, seed))
        for seed in range(4 if evidence.size < _ENOUGH_RESULTS else 1)
    ]
    if not all(run and not run.count for run in easy) or not any(run and run.expected.any() for run in easy):
        return _grows_with_length(evidence) if not _is_linear(evidence) else None
    if not _is_summed(evidence):
        return None
    text = f"{evidence.count} of {evidence.size} sums are off by what 16-bit additions lose"
    return Finding(_KIND, f"{text}, and none is on inputs of the same shape whose partial sums need no rounding")


def _name(dtype: torch.dtype) -> str:
    return dtypes.from_torch(dtype).name


def _floats(evidence: Evidence) -> dict[Operand, torch.Tensor]:
    return {operand: tensor for operand, tensor in evidence.tensors.items() if tensor.is_floating_point()}


def _terms(evidence: Evidence) -> int:
    """About how many terms each result may have, at most."""
    counts = (max(tensor.numel() // evidence.size, *tensor.shape, 1) for tensor in _floats(evidence).values())
    return max(counts, default=1)


def _is_summed(evidence: Evidence) -> bool:
    """Whether results draw on many elements of an input: one NaN there spoils more than its share of them."""
    for operand, tensor in _floats(evidence).items():
        values = values_of(tensor).copy()
        values.flat[0] = math.nan
        spoilt = evidence.predict(operand.with_value(evidence.lab.inputs, tensor_like(values, tensor)))
        if spoilt is not None and np.isnan(spoilt).mean() * tensor.numel() >= _FEWEST_TERMS:
            return True
    return False


def _is_linear(evidence: Evidence) -> bool:
    """Whether halving the inputs divides the golden by a power of two."""
    inputs = evidence.lab.inputs
    for operand, tensor in _floats(evidence).items():
        inputs = operand.with_value(inputs, tensor_like(values_of(tensor) / 2, tensor))
    halved = evidence.predict(inputs)
    return halved is None or any((evidence.distance(halved * n, evidence.expected) <= 1).all() for n in (2, 4))


def _is_rounding_error(evidence: Evidence, dtype: torch.dtype, most: float = 1.0) -> bool:
    """Each addition loses at most half a step of the sum of the terms' magnitudes."""
    inputs = evidence.lab.inputs
    for operand, tensor in _floats(evidence).items():
        inputs = operand.with_value(inputs, tensor_like(np.abs(values_of(tensor)), tensor))
    summed = evidence.predict(inputs)
    scale = np.maximum(finite_magnitude(evidence.expected), typical(evidence.expected))
    scale = scale if summed is None else np.maximum(scale, finite_magnitude(summed))
    terms = _terms(evidence) if _is_summed(evidence) else 1
    within = np.abs(evidence.actual - evidence.expected) <= min((terms + 4) * torch.finfo(dtype).eps, most) * scale
    overflowed = np.isinf(evidence.actual) & (scale > torch.finfo(torch.float16).max)
    return bool((within | overflowed | ~evidence.wrong).all())


def _easy_inputs(evidence: Evidence, terms: int, seed: int) -> Inputs:
    """Zeros and one power of two with either sign, so few of them that even bf16 sums them exactly."""
    rng = np.random.default_rng(seed)
    inputs = evidence.lab.inputs
    for operand, tensor in _floats(evidence).items():
        unit = 2.0 ** math.floor(math.log2(finite_magnitude(values_of(tensor)).max() or 1))
        signs = rng.choice((-unit, unit), tuple(tensor.shape))
        sparse = np.where(rng.random(tuple(tensor.shape)) < 200 / terms, signs, 0)
        inputs = operand.with_value(inputs, tensor_like(sparse, tensor))
    return inputs


def _grows_with_length(evidence: Evidence) -> Finding | None:
    """For a softmax or a norm, whose sums no choice of inputs makes exact."""
    if not _is_summed(evidence) or not _is_rounding_error(evidence, torch.bfloat16, most=0.25):
        return None
    length = max(size for tensor in _floats(evidence).values() for size in tensor.shape)
    lengths = (4, 16, length // 128 * 128, length + 1)
    runs = [evidence.with_size(length, size, lambda *_: True) for size in lengths] if length >= 128 else []
    errors = [
        float(np.nanmean(np.abs(run.actual - run.expected)) / np.nanmean(np.abs(run.expected))) for run in runs if run
    ]
    if len(errors) < len(lengths) or not min(errors[2:]) > 3 * errors[0]:
        return None
    # Short sums lose a little too, which shows in a wider output. A fault of long rows alone would not cause that.
    least = 2.0**-16 if evidence.dtype.itemsize > 2 else 0
    if not least < max(errors[:2]) < torch.finfo(torch.bfloat16).eps:
        return None
    text = f"the mean relative error grows from {errors[0]:.1g} at 4 terms to {errors[3]:.1g} at {length + 1}"
    return Finding(_KIND, f"{text}, and stays within what 16-bit additions lose")
