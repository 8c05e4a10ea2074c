"""The standards that belong to no other tool. Importing this imports neither torch nor numpy."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Sequence
from typing import TYPE_CHECKING

from harness.comparison.options import Options
from harness.comparison.standard import INTERMEDIATES, Limits, Pair, Precision, Standard
from harness.core import dtypes
from harness.core.errors import CaseError
from harness.core.results import Comparison

if TYPE_CHECKING:
    from harness.comparison.rules import Rule

# Thresholds are listed by these names. A complex output takes the row of its parts.
_ROWS = {"fp8_e4m3": "fp8e4m3", "fp8_e5m2": "fp8e5m2", "complex32": "fp16", "complex64": "fp32", "complex128": "fp64"}


def first_given(value: float | None, default: float) -> float:
    return default if value is None else value


def for_output(values: Sequence[float | None], pair: Pair) -> float | None:
    """This output's entry in an option that holds one value for all outputs, or one for each."""
    if len(values) == 1:
        return values[0]
    if pair.position >= len(values):
        raise CaseError(f"the standard lists tolerances for {len(values)} outputs, and none for '{pair.name}'")
    return values[pair.position]


class BuiltIn(Standard):
    """A standard that picks a rule for each output. Its constructor takes the options that it understands."""

    int8_error = 0

    def __init__(self, options: Options) -> None:
        self.name = options.standard

    @abstractmethod
    def float_rule(self, pair: Pair, row: str) -> Rule: ...

    def integer_rule(self, pair: Pair, dtype: dtypes.DType) -> Rule:
        from harness.comparison.rules import Equal, Tolerance

        return Tolerance(atol=self.int8_error) if dtype.name == "int8" and self.int8_error else Equal()

    def judge(self, pair: Pair) -> Comparison:
        from harness.comparison.scan import scan

        dtype = dtypes.from_torch(pair.actual.dtype)
        if dtype.kind in ("float", "complex"):
            return scan(pair, self.float_rule(pair, _ROWS.get(dtype.name, dtype.name)), self.name)
        return scan(pair, self.integer_rule(pair, dtype), self.name)


class Strict(Standard):
    precision: Precision = "fp64"

    def __init__(self, options: Options) -> None:
        self.name = options.standard
        numbers = options.number("ulps"), options.number("noise", most=1), options.number("magnitude")
        self.limits = Limits(*numbers, options.dtype("intermediate", INTERMEDIATES))

    def integer_rule(self, pair: Pair, dtype: dtypes.DType) -> Rule:
        from harness.comparison.rules import Equal
        from harness.comparison.strict import Exact

        return Exact(pair, self.limits) if pair.reruns else Equal()

    def judge(self, pair: Pair) -> Comparison:
        from harness.comparison.scan import scan
        from harness.comparison.strict import judge_floats

        dtype = dtypes.from_torch(pair.actual.dtype)
        if dtype.kind in ("float", "complex"):
            return judge_floats(pair, self.limits, self.name)
        return scan(pair, self.integer_rule(pair, dtype), self.name)


class EqualValues(BuiltIn):
    precision = "declared"

    def float_rule(self, pair: Pair, row: str) -> Rule:
        from harness.comparison.rules import Equal

        return Equal()


class EqualBits(BuiltIn):
    precision = "declared"

    def float_rule(self, pair: Pair, row: str) -> Rule:
        from harness.comparison.rules import SameBits

        return SameBits()


# rtol and atol where neither is given. Down to fp64 they are those of torch.testing.assert_close.
_ALLCLOSE = {
    "fp16": (1e-3, 1e-5),
    "bf16": (1.6e-2, 1e-5),
    "fp32": (1.3e-6, 1e-5),
    "fp64": (1e-7, 1e-7),
    "fp8e4m3": (2**-3, 2**-9),
    "fp8e5m2": (2**-2, 2**-16),
}


class AllClose(BuiltIn):
    def __init__(self, options: Options) -> None:
        super().__init__(options)
        self.rtol = options.per_output("rtol")
        self.atol = options.per_output("atol")
        self.ptol = options.per_output("ptol", most=1)

    def float_rule(self, pair: Pair, row: str) -> Rule:
        from harness.comparison.rules import Tolerance

        rtol, atol = for_output(self.rtol, pair), for_output(self.atol, pair)
        if rtol is None and atol is None:
            rtol, atol = _ALLCLOSE[row]
        return Tolerance(rtol=rtol or 0, atol=atol or 0, may_miss=for_output(self.ptol, pair) or 0)

    def integer_rule(self, pair: Pair, dtype: dtypes.DType) -> Rule:
        from harness.comparison.rules import Equal, Tolerance

        atol = for_output(self.atol, pair) or 0
        return Tolerance(atol=atol) if dtype.is_integer and atol >= 1 else Equal()


class CosineSimilarity(BuiltIn):
    def __init__(self, options: Options) -> None:
        super().__init__(options)
        self.rtol = options.per_output("rtol", most=1)

    def float_rule(self, pair: Pair, row: str) -> Rule:
        from harness.comparison.statistical import Cosine

        return Cosine(first_given(for_output(self.rtol, pair), 0.01))
