"""What a precision standard is. Importing this does not import torch."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

from harness.core import dtypes
from harness.core.dtypes import DType
from harness.core.results import Comparison

if TYPE_CHECKING:
    import torch

# What the golden's float inputs are widened to: nothing, or at least fp32, or fp64.
Precision = Literal["declared", "fp32", "fp64"]
Outputs = tuple["torch.Tensor", ...]

# What arithmetic may lose before the result is rounded, as a share of the result.
FP32_NOISE, FP64_NOISE = 2**-14, 2**-40
# The dtypes that a kernel may round an intermediate to, with their steps above 1. HF32 has as many digits as fp16.
INTERMEDIATES = {"fp16": 2**-10, "bf16": 2**-7, "hf32": 2**-10}


@dataclass(frozen=True)
class Limits:
    """The options of `strict`. None is one that the case does not give."""

    ulps: float | None = None
    noise: float | None = None
    magnitude: float | None = None
    intermediate: str | None = None

    @property
    def coarseness(self) -> float | None:
        """The size of one rounding error, where the case says that it is not that of fp32."""
        if self.intermediate:
            return max(INTERMEDIATES[self.intermediate], self.noise or 0)
        return self.noise / 2 if self.noise and self.noise > FP32_NOISE else None

    @property
    def grid(self) -> DType:
        """What holds an intermediate."""
        return {"bf16": dtypes.BF16, None: dtypes.FP32}.get(self.intermediate, dtypes.FP16)


@dataclass(frozen=True)
class Pair:
    """One output and its golden, of one shape. The thresholds follow the dtype of `actual`."""

    name: str
    actual: torch.Tensor
    expected: torch.Tensor  # may be wider than `actual`
    benchmark: torch.Tensor | None = None  # the golden at the declared dtypes
    position: int = 0  # among the case's outputs
    compute_times: int | None = None
    # The rest is for `strict`.
    exact: bool = False  # as the OpSpec says
    quantised: bool = False  # likewise
    fail_small_errors: bool = False
    reruns: Reruns | None = None  # None where there is no golden to run, or no float for it to round


class Reruns(ABC):
    """Further runs of the golden. One that fails, or changes an output's shape, gives no outputs."""

    float_inputs: Sequence[torch.Tensor]
    leaves_torch = False  # whether a run so far went on in numpy or the like, where its arithmetic cannot be changed

    @abstractmethod
    def jittered(self, size: float, draw: int, in_fp32: bool = False, as_written: bool = False) -> Outputs:
        """On floats that are off by up to `size` of themselves. Unless `as_written`, without its narrowing casts."""

    @abstractmethod
    def shaken(self, size: float, draw: int, grid: DType) -> Outputs:
        """With each intermediate result that `grid` cannot hold off by up to `size` of itself."""

    @abstractmethod
    def as_declared(self) -> Outputs: ...

    @abstractmethod
    def with_narrow_scalars(self) -> Outputs:
        """With scalars rounded to the dtype of the tensors."""

    @abstractmethod
    def terms(self, position: int) -> float:
        """About how many input elements go into one element of this output."""

    @abstractmethod
    def only_picks_or_rounds(self, pair: Pair, comparison: Comparison) -> bool:
        """Whether each element of this output is a copy of an input's, a constant, or a value rounded to a step."""


class Standard(ABC):
    name: str  # the rule as reports show it, such as `single_bm(high_precision)`
    precision: Precision = "fp32"
    needs_benchmark = False

    @abstractmethod
    def judge(self, pair: Pair) -> Comparison: ...
