"""`harness compare`: the verdict on two tensor files."""

from __future__ import annotations

import math
from dataclasses import dataclass
from pathlib import Path

import torch

from harness.comparison.api import compare
from harness.core import dtypes
from harness.core.case import Shape, StandardSpec
from harness.core.errors import CaseError, HarnessError
from harness.core.results import Comparison
from harness.reports.text import figure, share
from harness.tensors import coded, tensor_files
from harness.tensors.file_headers import RAW_SUFFIXES


@dataclass(frozen=True)
class TensorFile:
    path: Path
    dtype: dtypes.DType | None
    shape: Shape | None
    key: str | None
    is_golden: bool = False  # whose dtype nobody stated, so that it may be wider than `dtype`

    @property
    def is_raw(self) -> bool:
        return self.path.suffix.lower() in RAW_SUFFIXES

    def read(self, like: torch.Tensor | None = None, beside_raw: bool = False) -> torch.Tensor:
        """A raw file takes from `like` whatever was not said of it. `beside_raw`: what was said may be for that."""
        dtype, shape = self.dtype, self.shape
        if like is not None and self.is_raw:
            dtype, shape = dtype or dtypes.from_torch(like.dtype), tuple(like.shape) if shape is None else shape
        tensor = tensor_files.read(self.path, dtype, shape, self.key)
        if shape is not None and not beside_raw:
            if tensor.numel() != math.prod(shape):
                raise HarnessError(f"{self.path} has the shape {list(tensor.shape)}, which does not fill --shape")
            tensor = tensor.reshape(shape)
        return tensor if dtype is None else self._as(dtype, tensor, beside_raw)

    def _as(self, dtype: dtypes.DType, tensor: torch.Tensor, beside_raw: bool) -> torch.Tensor:
        """NumPy lacks bf16 and the 8-bit floats, so people store their bits as integers, or their values widened."""
        stored, wanted = dtypes.from_torch(tensor.dtype), dtype.to_torch()
        if dtype.is_coded:
            return coded.decode(tensor.numpy(), dtype) if tensor.dtype == torch.uint8 else tensor.to(wanted)
        if stored.is_integer and dtype.kind == "float" and stored.size == dtype.size:
            return tensor.view(wanted)
        is_wider = stored.kind == dtype.kind and stored.size > dtype.size
        if stored == dtype or (self.is_golden and is_wider and not stored.is_integer) or (beside_raw and not is_wider):
            return tensor
        if (stored.kind == "complex") == (dtype.kind == "complex"):
            converted = tensor.to(wanted)
            back = converted.to(tensor.dtype)
            same_sign = dtype.kind == "complex" or torch.equal(converted.double() < 0, tensor.double() < 0)
            if same_sign and bool(((back == tensor) | (back != back) & (tensor != tensor)).all()):
                return converted
        if beside_raw:
            return tensor
        raise HarnessError(f"{self.path} holds {stored} values that {dtype} cannot hold, so it is not of that dtype")


def compare_files(
    actual_file: TensorFile, expected_file: TensorFile, benchmark_file: TensorFile | None, standard: StandardSpec
) -> tuple[Comparison, list[str]]:
    """The verdict, and the lines that tell it."""
    files = [file for file in (actual_file, expected_file, benchmark_file) if file]
    try:
        if actual_file.is_raw:
            expected = expected_file.read(beside_raw=not expected_file.is_raw)
            actual = actual_file.read(None if expected_file.is_raw else expected)
        else:
            actual = actual_file.read(beside_raw=expected_file.is_raw and expected_file.is_golden)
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
    if actual_file.key is not None and not any(tensor_files.holds_several(file.path) for file in files):
        lines.append("warning: --key has no effect: no file holds several tensors")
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
