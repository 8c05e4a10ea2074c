"""Shape, then dtype, then values."""

from __future__ import annotations

from dataclasses import replace

import numpy as np
import torch

from harness.comparison.chunks import split, to_array
from harness.comparison.standard import Pair, Standard
from harness.core import dtypes
from harness.core.errors import CaseError
from harness.core.results import Comparison, Finding
from harness.tensors import coded
from harness.tensors.raw import on_host

_NEAR_A_TIE = 2**-18  # a few dozen roundings in fp32


def judge(standard: Standard, pair: Pair, dtype: dtypes.DType | None = None) -> Comparison:
    """The verdict on one output, which must have the golden's shape, and `dtype` if that is given."""
    if dtype and dtype.is_coded and pair.actual.dtype == dtype.to_torch():
        return replace(judge(standard, _on_grid(pair, dtype)), dtype=dtype.name)
    shape, expected_shape = tuple(pair.actual.shape), tuple(pair.expected.shape)
    actual_dtype = dtypes.from_torch(pair.actual.dtype)
    reason = ""
    if shape != expected_shape:
        reason = f"shape is {list(shape)}, expected {list(expected_shape)}"
    elif dtype is not None and actual_dtype != dtype:
        reason = f"dtype is {actual_dtype.name}, expected {dtype.name}"
    if reason:
        return Comparison(pair.name, False, standard.name, reason, actual_dtype.name, shape)

    benchmark = None if pair.benchmark is None else on_host(pair.benchmark)
    if benchmark is not None and benchmark.shape != shape:
        raise CaseError(f"the benchmark for '{pair.name}' has shape {list(benchmark.shape)}, the golden {list(shape)}")
    actual, expected = on_host(pair.actual), on_host(pair.expected)
    if actual is not pair.actual or expected is not pair.expected or benchmark is not pair.benchmark:
        pair = replace(pair, actual=actual, expected=expected, benchmark=benchmark)
    comparison = standard.judge(pair)
    return _with_bytes_checked(comparison, actual) if actual.dtype == torch.bool else comparison


def _on_grid(pair: Pair, dtype: dtypes.DType) -> Pair:
    """With the golden rounded to a coded float. Very near a tie, a computed value may round either way."""
    if dtype.is_integer or pair.actual.shape != pair.expected.shape:
        return pair
    actual, wide = on_host(pair.actual), on_host(pair.expected).double()
    expected = coded.rounded(wide, dtype)
    for factor in () if pair.exact else (1 - _NEAR_A_TIE, 1 + _NEAR_A_TIE):
        expected = torch.where(coded.rounded(wide * factor, dtype) == actual, actual, expected)
    benchmark = None if pair.benchmark is None else coded.rounded(on_host(pair.benchmark), dtype)
    return replace(pair, expected=expected, benchmark=benchmark, reruns=None, exact=True)


def _with_bytes_checked(comparison: Comparison, actual: torch.Tensor) -> Comparison:
    """torch reads any byte but 0 as true. An operator that adds such bools up, or inverts a bit, does not."""
    count = example = 0
    for (piece,) in split([actual.view(torch.uint8)]):
        stored = to_array(piece, torch.uint8)
        if (largest := int(stored.max())) > 1:
            count, example = count + int(np.count_nonzero(stored > 1)), largest
    if not count:
        return comparison
    message = f"{count} of {actual.numel()} bools are stored as a byte other than 0 or 1, such as 0x{example:02X}"
    return replace(
        comparison,
        passed=False,
        reason="; ".join(filter(None, (message, comparison.reason))),
        mismatches=max(count, comparison.mismatches or 0),
        limit_used=np.inf,
        findings=(Finding("invalid_bool", message), *comparison.findings),
    )
