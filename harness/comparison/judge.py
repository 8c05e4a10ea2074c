"""Shape, then dtype, then values."""

from __future__ import annotations

from harness.comparison.standard import Pair, Standard
from harness.core import dtypes
from harness.core.errors import CaseError
from harness.core.results import Comparison
from harness.tensors.raw import on_host


def judge(standard: Standard, pair: Pair, dtype: dtypes.DType | None = None) -> Comparison:
    """The verdict on one output, which must have the golden's shape, and `dtype` if that is given."""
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
    return standard.judge(Pair(pair.name, actual, expected, benchmark, pair.position, pair.compute_times))
