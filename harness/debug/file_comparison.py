"""`harness compare`: the verdict on two tensor files."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path

import torch

from harness.comparison.api import compare
from harness.core import dtypes
from harness.core.case import Shape, StandardSpec
from harness.core.errors import CaseError, HarnessError
from harness.core.results import Comparison
from harness.reports.text import figure, share
from harness.tensors import tensor_files


@dataclass(frozen=True)
class TensorFile:
    path: Path
    dtype: dtypes.DType | None
    shape: Shape | None
    key: str | None

    @property
    def is_raw(self) -> bool:
        return self.path.suffix.lower() in tensor_files.RAW_SUFFIXES

    def read(self, like: torch.Tensor | None = None) -> torch.Tensor:
        """A raw file takes from `like` whatever was not said of it."""
        dtype, shape = self.dtype, self.shape
        if like is not None and self.is_raw:
            dtype, shape = dtype or dtypes.from_torch(like.dtype), tuple(like.shape) if shape is None else shape
        return tensor_files.read(self.path, dtype, shape, self.key)


def compare_files(
    actual_file: TensorFile, expected_file: TensorFile, benchmark_file: TensorFile | None, standard: StandardSpec
) -> tuple[Comparison, list[str]]:
    """The verdict, and the lines that tell it."""
    try:
        if actual_file.is_raw:
            expected = expected_file.read()
            actual = actual_file.read(None if expected_file.is_raw else expected)
        else:
            actual = actual_file.read()
            expected = expected_file.read(actual)
        if not actual.numel() and not expected.numel():
            raise HarnessError(f"{actual_file.path} and {expected_file.path} hold no elements, so nothing was compared")
        benchmark = benchmark_file.read(actual) if benchmark_file else None
        comparison = compare(actual, expected, {standard.name: dict(standard.options)}, benchmark=benchmark)
    except (ValueError, CaseError) as error:
        raise HarnessError(str(error)) from None
    lines = [
        f"{role}: {file.path}, {dtypes.from_torch(tensor.dtype)} {list(tensor.shape)}"
        for role, file, tensor in (("actual", actual_file, actual), ("expected", expected_file, expected))
    ]
    return comparison, lines + _verdict(comparison)


def _verdict(comparison: Comparison) -> list[str]:
    lines = []
    if comparison.worst:
        metrics = {
            "max abs": comparison.max_abs_error,
            "max rel": comparison.max_rel_error,
            "max ulp": comparison.max_ulp,
            "rmse": comparison.rmse,
            "cosine": comparison.cosine,
        }
        figures = ", ".join(f"{name} {figure(value)}" for name, value in metrics.items())
        lines += [f"{figures}, limit used {share(comparison.limit_used)}", f"worst element {comparison.worst}"]
    lines += [f"{finding.kind}: {finding.message}" for finding in comparison.findings]
    if comparison.passed:
        return [*lines, f"passed under {comparison.standard}"]
    return [*lines, f"FAILED under {comparison.standard}: {comparison.reason}"]
