"""Where experiments run: the golden and the device side of one case, on inputs of the debugger's choosing."""

from __future__ import annotations

import time
from collections.abc import Callable
from dataclasses import dataclass, replace

import torch

from harness.core.case import Case, Inputs
from harness.core.errors import CaseError, DeviceFailure, Skipped, Unverified
from harness.registry.workbench import Workbench
from harness.tensors.nested import map_leaves
from harness.trial import reference
from harness.trial.reference import Reference
from harness.trial.trial import Trial

Outputs = tuple[torch.Tensor, ...]
Formula = Callable[[Inputs], torch.Tensor]

EXPERIMENT_SECONDS = 60
# What an experiment may meet, since nothing promises that altered inputs are valid.
_REFUSALS = (CaseError, DeviceFailure, Skipped, Unverified)


@dataclass
class Clock:
    """The time that all the experiments on one failure share."""

    deadline: float
    ran_out: bool = False

    @staticmethod
    def start(seconds: float = EXPERIMENT_SECONDS) -> Clock:
        return Clock(time.monotonic() + seconds)

    def has_time(self) -> bool:
        self.ran_out = time.monotonic() > self.deadline
        return not self.ran_out


@dataclass(frozen=True)
class Lab:
    """Each experiment gives None where it cannot be made."""

    trial: Trial
    inputs: Inputs
    reference: Reference
    workbench: Workbench | None  # None where there is no device side to ask
    clock: Clock
    formula: Formula | None = None  # stands in for a golden that is not at hand
    has_golden: bool = True  # False where nothing here gives the values in `reference`

    @property
    def case(self) -> Case:
        return self.trial.case

    @property
    def follows_inputs(self) -> bool:
        """Whether other inputs give another reference, which a file does not."""
        return self.has_golden and not any(output.file for output in self.case.outputs)

    @property
    def has_device(self) -> bool:
        return self.workbench is not None and self.workbench.backend is not None and not self.workbench.retiring

    def golden(self, inputs: Inputs) -> Reference | None:
        if self.formula:
            outputs = self.golden_in_fp64(inputs)
            return None if outputs is None else replace(self.reference, expected=outputs)
        try:
            return self.trial.reference(inputs) if self.follows_inputs and self.clock.has_time() else None
        except _REFUSALS:
            return None

    def golden_in_fp64(self, inputs: Inputs) -> Outputs | None:
        """One call of the golden, with every float input widened."""
        if not (self.follows_inputs and self.clock.has_time()):
            return None
        wide = map_leaves(_widened, inputs)
        try:
            if self.formula:
                return (self.formula(wide),)
            golden, seed = self.trial.reference_golden, self.trial.settings.seed
            if golden is None:
                return None
            return reference.compute(self.case, golden, wide, "declared", False, seed).expected
        except (*_REFUSALS, RuntimeError, TypeError):  # the last two from a formula that does not fit
            return None

    def device(self) -> Outputs | None:
        if not (self.workbench and self.workbench.backend and self.has_device and self.clock.has_time()):
            return None
        try:
            with self.workbench.on_card():
                return self.trial.on_device(self.workbench.backend, self.inputs, self.reference).outputs
        except _REFUSALS as error:
            if isinstance(error, DeviceFailure) and error.fatal:
                self.workbench.retire()
            return None

    def with_inputs(self, inputs: Inputs) -> Lab | None:
        expected = self.golden(inputs)
        return None if expected is None else replace(self, inputs=inputs, reference=expected)

    def with_case(self, case: Case) -> Lab | None:
        """Its inputs are drawn afresh."""
        try:
            trial = Trial(case, self.trial.settings)
            return replace(self, trial=trial).with_inputs(trial.inputs())
        except _REFUSALS:
            return None


def _widened(value: object) -> object:
    return value.double() if isinstance(value, torch.Tensor) and value.is_floating_point() else value
