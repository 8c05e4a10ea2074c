"""What a precision standard is. Importing this does not import torch."""

from __future__ import annotations

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

from harness.core.results import Comparison

if TYPE_CHECKING:
    import torch

# What the golden's float inputs are widened to: nothing, or at least fp32, or fp64.
Precision = Literal["declared", "fp32", "fp64"]


@dataclass(frozen=True)
class Pair:
    """One output and its golden, of one shape. The thresholds follow the dtype of `actual`."""

    name: str
    actual: torch.Tensor
    expected: torch.Tensor  # may be wider than `actual`
    benchmark: torch.Tensor | None = None  # the golden at the declared dtypes
    position: int = 0  # among the case's outputs
    compute_times: int | None = None


class Standard(ABC):
    name: str  # the rule as reports show it, such as `single_bm(high_precision)`
    precision: Precision = "fp32"
    needs_benchmark = False

    @abstractmethod
    def judge(self, pair: Pair) -> Comparison: ...
