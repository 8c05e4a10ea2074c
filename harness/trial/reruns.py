"""Further runs of a case's golden, on altered inputs and under other arithmetic, for the elements that missed."""

from __future__ import annotations

import time
from collections.abc import Callable, Hashable
from contextlib import AbstractContextManager, nullcontext
from typing import Any

import torch

from harness.comparison.standard import Outputs, Pair, Precision, Reruns
from harness.core.case import Case, Inputs
from harness.core.dtypes import DType
from harness.core.errors import CaseError, Skipped, Unverified, out_of_memory
from harness.core.results import BUILT_IN, Comparison
from harness.core.settings import Settings
from harness.core.signature import Signature
from harness.registry.backend import Mode
from harness.registry.gradients import GRADIENT
from harness.registry.names import Entry
from harness.tensors.nested import leaves
from harness.tensors.raw import on_host
from harness.trial import exactness, jitter, reference, ties
from harness.trial.arithmetic import Arithmetic, NarrowScalars, Shaken
from harness.trial.reference import Reference

# Results are kept up to this size, since each output asks for the same runs, and so does each mutant of an audit.
_KEPT_BYTES = 2**27
# A failure that a slow golden cannot explain in this share of the case's time stays a failure, and no timeout.
_SHARE_OF_TIMEOUT = 1 / 4

_PROBED_ELEMENTS = 8


class GoldenReruns(Reruns):
    def __init__(self, case: Case, golden: Entry, signature: Signature, first: Reference, settings: Settings) -> None:
        assert first.inputs is not None
        self.first = first
        self._case, self._golden, self._signature, self._seed = case, golden, signature, settings.seed
        self._inputs = first.inputs
        self.float_inputs = jitter.float_tensors(self._inputs)
        # A golden that refused fp64 once would do so again.
        self._widest: Precision = "fp32" if first.findings else "fp64"
        self._seconds_left = settings.timeout * _SHARE_OF_TIMEOUT
        self._kept: dict[Hashable, Outputs] = {}
        self._room = _KEPT_BYTES
        self._has_no_slope: dict[int, bool] = {}  # by output

    @property
    def _has_fp64(self) -> bool:
        return any(tensor.dtype in (torch.float64, torch.complex128) for tensor in self.float_inputs)

    def jittered(self, size: float, draw: int, in_fp32: bool = False, as_written: bool = False) -> Outputs:
        precision = "fp32" if in_fp32 and not self._has_fp64 else self._widest
        arithmetic = Arithmetic(torch.float32 if precision == "fp32" else torch.float64, as_written)
        key = ("jittered", size, size and draw, precision, as_written)
        return self._run(key, lambda: jitter.jittered(self._inputs, size, draw), precision, arithmetic)

    def shaken(self, size: float, draw: int, grid: DType) -> Outputs:
        if self._has_fp64 or self._widest != "fp64":  # fp64 inputs would pass for results that need rounding
            return ()
        return self._run(
            ("shaken", size, draw, grid), lambda: self._inputs, "fp64", Shaken(size, draw, grid.to_torch())
        )

    def as_declared(self) -> Outputs:
        return self._run("declared", lambda: self._inputs, "declared", nullcontext())

    def with_narrow_scalars(self) -> Outputs:
        dtype = reference.narrow_dtype(self._inputs)
        if dtype is None:
            return ()
        others = {parameter.name for parameter in self._signature.inputs if parameter.type not in ("scalar", "scalars")}
        names = [
            name for name, value in self._inputs.items() if name not in others and float in map(type, leaves(value))
        ]
        inputs = reference.with_rounded_scalars(self._inputs, names)
        return self._run("narrow scalars", lambda: inputs, self._widest, NarrowScalars(dtype))

    def following(self, position: int, chosen: torch.Tensor) -> Outputs:
        """With ties broken as in `chosen`, the device's output at this position."""
        mode = ties.Following(self.first.expected[position], chosen)
        return self._run(mode, lambda: self._inputs, self._widest, mode)

    def terms(self, position: int) -> float:
        """Each of a few elements of the largest input moves some results. Their share tells how many a result has."""
        largest = max(self.float_inputs, key=torch.Tensor.numel)
        count = min(largest.numel(), _PROBED_ELEMENTS)

        before = self.jittered(0, 0)
        after = self._without_casts("terms", lambda: jitter.nudged(self._inputs, largest, count))
        moved = count
        if before and after:
            differs = (after[position] != before[position]) & (before[position] == before[position])
            moved = max(int(differs.sum()), count)
        return moved / count * largest.numel() / self.first.expected[position].numel()

    def only_picks_or_rounds(self, pair: Pair, comparison: Comparison) -> bool:
        if pair.name.endswith(GRADIENT):  # that of a linear operator is a sum, though no input moves it
            return False
        if pair.position in self._has_no_slope:
            return self._has_no_slope[pair.position]
        # The built-in operators that move data say so. Another may copy for some parameters, as pow does for 1.
        may_copy = self._golden.source.file != BUILT_IN
        is_likely = exactness.looks_rounded(pair, comparison) or (
            may_copy and exactness.looks_copied(pair, comparison, self._inputs)
        )
        if is_likely:
            self._has_no_slope[pair.position] = exactness.has_no_slope(pair, self._inputs, self._without_casts)
        return self._has_no_slope.get(pair.position, False)

    def _without_casts(self, key: Hashable, inputs: Callable[[], Inputs]) -> Outputs:
        dtype = torch.float64 if self._widest == "fp64" else torch.float32
        return self._run(key, inputs, self._widest, Arithmetic(dtype, as_written=False))

    def _run(
        self, key: Hashable, inputs: Callable[[], Inputs], precision: Precision, arithmetic: AbstractContextManager[Any]
    ) -> Outputs:
        if key in self._kept or self._seconds_left <= 0:
            return self._kept.get(key, ())
        started, mode = time.monotonic(), Mode(raised=precision != "declared")
        try:
            result = reference.call(self._case, self._golden.value, inputs(), mode, precision, self._seed, arithmetic)
            outputs = tuple(map(on_host, leaves(result)))
        except (CaseError, Skipped, Unverified):  # nothing promises that altered inputs are valid
            outputs = ()
        except RuntimeError as error:
            if not out_of_memory(error):
                raise
            outputs = ()
        self._seconds_left -= time.monotonic() - started
        self.leaves_torch |= isinstance(arithmetic, Arithmetic) and arithmetic.left_torch
        if [output.shape for output in outputs] != [output.shape for output in self.first.expected]:
            outputs = ()
        if (size := sum(output.numel() * output.element_size() for output in outputs)) <= self._room:
            self._kept[key] = outputs
            self._room -= size
        return outputs
