"""Ascend's published standards and their thresholds. Importing this imports neither torch nor numpy."""

from __future__ import annotations

from typing import TYPE_CHECKING

from harness.comparison.general import BuiltIn, Strict, first_given, for_output
from harness.comparison.options import Options
from harness.comparison.standard import Pair
from harness.core.dtypes import DType

if TYPE_CHECKING:
    from harness.comparison.rules import Rule

_MAIN_ROWS = ("fp16", "bf16", "fp32")
_ALL_ROWS = (*_MAIN_ROWS, "hf32", "fp8e4m3", "fp8e5m2")

_FP8_STEP = {"fp8e4m3": 2**-3, "fp8e5m2": 2**-2}
_ERROR = {
    "high_precision": {"fp16": 2**-11, "bf16": 2**-8, "fp32": 2**-14, **_FP8_STEP},
    "high_performance": {"fp16": 2**-8, "bf16": 2**-7, "fp32": 2**-11, **_FP8_STEP},
    "vector_fused": {"fp16": 2**-9, "bf16": 2**-7, "fp32": 2**-12, **_FP8_STEP},
}
_BALANCE = {"fp16": 2**-10, "bf16": 2**-7, "fp32": 2**-14, **_FP8_STEP}

_MERE = {"fp16": 2**-10, "bf16": 2**-7, "fp32": 2**-13, **_FP8_STEP}

# rtol, atol, and the cap on any element's error.
_MIXED = {
    "fp16": (2**-9, 2**-9, 0.1),
    "bf16": (2**-6, 2**-6, 1.0),
    "fp32": (2**-10, 2**-16, 0.01),
    "hf32": (2**-10, 2**-16, 0.01),
    "fp8e4m3": (2**-3, 2**-3, 0.5),
    "fp8e5m2": (2**-2, 2**-2, 1.0),
}
_MIXED_V2 = _MIXED | {"fp16": (1e-3, 1e-3, 0.1), "bf16": (7.8e-3, 7.8e-3, 0.1)}
_MIXED_TTK = _MIXED | {"fp8e4m3": (2**-2, 2**-4, 4.0), "fp8e5m2": (2**-1, 2**-3, 8.0)}

# Limits on the ratios of the largest relative error, the mean relative error and the RMSE.
_LEVELS = {"L0": (10, 2, 2), "L1": (5, 1.5, 1.5), "L2": (2, 1.2, 1.2)}

# The bound of small values, and the error that counts as a miss among them.
_SMALL = {
    "fp16": (2**-11, 2**-16),
    "bf16": (2**-8, 2**-16),
    "fp32": (2**-14, 2**-30),
    "fp8e4m3": (2**-4, 2**-6),
    "fp8e5m2": (2**-3, 2**-5),
}


def _listed(row: str) -> str:
    """No table has a row for fp64."""
    return "fp32" if row == "fp64" else row


class SingleBenchmark(BuiltIn):
    int8_error = 1

    OVERRIDES = tuple(f"{row}_{field}" for row in _MAIN_ROWS for field in ("error", "eb"))

    def __init__(self, options: Options) -> None:
        super().__init__(options)
        self.type = options.choice("type", _ERROR, "high_precision")
        self.overrides = options.numbers(self.OVERRIDES)

    def float_rule(self, pair: Pair, row: str) -> Rule:
        from harness.comparison.rules import ErrorAndBalance

        row = _listed(row)
        error, balance = _ERROR[self.type][row], _BALANCE[row]
        steps = pair.compute_times or 0
        if self.type == "high_performance" and steps >= 2048 and row in _MAIN_ROWS:
            error *= 4 if row == "fp32" and steps >= 16384 else 2
            balance *= 2 if row == "bf16" else 1
        return ErrorAndBalance(self.overrides.get(f"{row}_error", error), self.overrides.get(f"{row}_eb", balance))


class MereMare(BuiltIn):
    def __init__(self, options: Options) -> None:
        super().__init__(options)
        self.threshold = options.number("threshold")
        self.overrides = options.numbers(f"{row}_thd" for row in _MERE)
        self.mare_ratio = first_given(options.number("mare_ratio"), 10)

    def float_rule(self, pair: Pair, row: str) -> Rule:
        from harness.comparison.rules import MeanAndMaxRelative

        row = _listed(row)
        threshold = self.overrides.get(f"{row}_thd", first_given(self.threshold, _MERE[row]))
        return MeanAndMaxRelative(threshold, threshold * self.mare_ratio)


class MixedTolerance(BuiltIn):
    int8_error = 1
    thresholds = _MIXED
    cap_ulps = 32

    def __init__(self, options: Options) -> None:
        super().__init__(options)
        self.overrides: dict[str, float] = {}
        for prefix in ("", *(f"{row}_" for row in _ALL_ROWS)):
            fields = ("rtol", "atol", "max_abs_error_limit", "max_ulp_multiple")
            self.overrides |= options.numbers(prefix + field for field in fields)
            self.overrides |= options.numbers([f"{prefix}required_matched_ratio"], most=1)
        self.rows = options.choice_by_output("output_dtype_overrides", _ALL_ROWS)
        for key in self.overrides:
            if key.startswith("hf32_") and "hf32" not in self.rows.values():
                raise options.invalid(key, "has no effect unless output_dtype_overrides gives an output hf32")

    def float_rule(self, pair: Pair, row: str) -> Rule:
        from harness.comparison.rules import CappedTolerance

        row = self.rows.get(pair.position, _listed(row))

        def setting(field: str, default: float) -> float:
            return self.overrides.get(f"{row}_{field}", self.overrides.get(field, default))

        rtol, atol, cap = self.thresholds[row]
        return CappedTolerance(
            rtol=setting("rtol", rtol),
            atol=setting("atol", atol),
            may_miss=1 - setting("required_matched_ratio", 0.99),
            cap=setting("max_abs_error_limit", cap),
            cap_ulps=setting("max_ulp_multiple", self.cap_ulps),
        )


class MixedToleranceV2(MixedTolerance):
    thresholds = _MIXED_V2


class TtkMixed(MixedTolerance):
    """TTK's variant: integers are exact, and the cap does not grow with the values."""

    int8_error = 0
    thresholds = _MIXED_TTK
    cap_ulps = 0

    def float_rule(self, pair: Pair, row: str) -> Rule:
        rule = super().float_rule(pair, row)
        rule.rounds_golden = True  # or rounding alone would put large values past the cap
        return rule


class TtkDefault(TtkMixed):
    """What a TTK case gets. TTK's default method does not read the tolerance columns, though `close` does."""

    def __init__(self, options: Options) -> None:
        columns = [options.take(column) for column in ("rtol", "ptol", "atol")]
        super().__init__(options)
        self.name = "mixed"
        options.shown.append("assumed for TTK")
        if any(column is not None for column in columns):
            options.shown.append("tolerance columns unused")


class DoubleBenchmark(BuiltIn):
    precision = "fp64"
    needs_benchmark = True
    int8_error = 1
    default_level = "L0"

    def __init__(self, options: Options) -> None:
        super().__init__(options)
        largest, mean, rmse = _LEVELS[options.choice("level", _LEVELS, self.default_level)]
        self.limits = (
            first_given(options.number("max_re_ratio", "max_re_ration"), largest),
            first_given(options.number("avg_re_ratio", "avg_re_ration"), mean),
            first_given(options.number("root_mean_squared_ratio", "root_mean_squared_ration"), rmse),
            first_given(options.number("number_count_ratio", "number_count_radio"), 2),
        )

    def float_rule(self, pair: Pair, row: str) -> Rule:
        from harness.comparison.statistical import ErrorRatios

        row = _listed(row)
        return ErrorRatios(self.limits, *_SMALL[row], _BALANCE[row])


class CrossCheck(DoubleBenchmark):
    int8_error = 0
    default_level = "L1"


class Random(BuiltIn):
    precision = "declared"

    def __init__(self, options: Options) -> None:
        super().__init__(options)
        self.significance = first_given(options.number("significance", most=1), 0.01)
        if not self.significance:
            raise options.invalid("significance", "must be above 0, or every output would pass")

    def float_rule(self, pair: Pair, row: str) -> Rule:
        from harness.comparison.statistical import SameDistribution

        return SameDistribution(pair, self.significance)

    def integer_rule(self, pair: Pair, dtype: DType) -> Rule:
        return self.float_rule(pair, dtype.name)


class Quantised(Strict):
    """Integers may be off by one. Float outputs beside them, such as scales, are judged as by `strict`."""

    precision = "fp32"
    may_miss = 0.0

    def __init__(self, options: Options) -> None:
        super().__init__(options)
        self.ptol = options.per_output("ptol", most=1)

    def integer_rule(self, pair: Pair, dtype: DType) -> Rule:
        from harness.comparison.rules import Equal, Tolerance

        may_miss = first_given(for_output(self.ptol, pair), self.may_miss)
        return Tolerance(atol=1, may_miss=may_miss) if dtype.is_integer else Equal()


class Requantised(Quantised):
    may_miss = 0.001
