"""The comparator for people's own tests."""

from __future__ import annotations

import warnings
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from harness.comparison.names import resolve
from harness.comparison.standard import Pair
from harness.core import dtypes
from harness.core.case import StandardSpec
from harness.core.results import Comparison

if TYPE_CHECKING:
    import torch


def compare(
    actual: Any, expected: Any, standard: str | Mapping[str, Any] = "strict", *, benchmark: Any = None, **options: Any
) -> Comparison:
    """Judge a torch tensor or a numpy array against its golden, which may be of a wider float dtype.

    `standard` is a name, or a mapping from one name to its options. `benchmark` is the second
    implementation's result, for the double benchmark. A bad name or option raises ValueError.
    """
    from harness.comparison.judge import judge

    rule = resolve(_spec(standard, options))
    if benchmark is not None and not rule.needs_benchmark:
        raise ValueError(f"{rule.name} has no use for a benchmark")
    pair = Pair("output", _tensor(actual), _tensor(expected), None if benchmark is None else _tensor(benchmark))
    actual_dtype, expected_dtype = dtypes.from_torch(pair.actual.dtype), dtypes.from_torch(pair.expected.dtype)
    same_kind = expected_dtype.kind == actual_dtype.kind and actual_dtype.kind in ("float", "complex")
    golden_is_wider = same_kind and expected_dtype.size > actual_dtype.size
    return judge(rule, pair, None if golden_is_wider else expected_dtype)


def assert_precision(actual: Any, expected: Any, standard: str | Mapping[str, Any] = "strict", **options: Any) -> None:
    """As `compare`, but a failure raises AssertionError with the reason and the worst element."""
    __tracebackhide__ = True
    comparison = compare(actual, expected, standard, **options)
    if not comparison.passed:
        worst = f"\nworst {comparison.worst}" if comparison.worst else ""
        raise AssertionError(f"{comparison.standard}: {comparison.reason}{worst}")
    for finding in comparison.findings:
        if finding.kind == "small_errors":
            warnings.warn(finding.message, stacklevel=2)


def _spec(standard: str | Mapping[str, Any], options: Mapping[str, Any]) -> StandardSpec:
    if isinstance(standard, str):
        return StandardSpec(standard, tuple(options.items()))
    if isinstance(standard, Mapping) and len(standard) == 1:
        ((name, own_options),) = standard.items()
        if own_options is None or isinstance(own_options, Mapping):
            return StandardSpec(str(name), (*(own_options or {}).items(), *options.items()))
    raise ValueError(
        f"a standard is a name, or one name with its options as in {{'strict': {{'ulps': 2}}}}: {standard}"
    )


def _tensor(value: Any) -> torch.Tensor:
    import numpy as np
    import torch

    if isinstance(value, torch.Tensor):
        return value
    array = np.asarray(value)
    dtype = dtypes.parse(array.dtype.name)
    if not (array.dtype.isnative and array.flags.writeable) or min(array.strides, default=0) < 0:
        array = array.astype(array.dtype.newbyteorder("="), order="C")  # torch cannot share such memory
    if dtype.kind == "float":  # by its bits, since torch does not know numpy's add-on types such as bfloat16
        return torch.from_numpy(array.view(f"i{dtype.size}")).view(dtype.to_torch())
    return torch.from_numpy(array)
