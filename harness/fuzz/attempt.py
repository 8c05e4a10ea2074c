"""One case of a fuzz run, in a worker."""

from __future__ import annotations

from dataclasses import dataclass, replace

from harness.core.case import Case, Inputs, contiguous_strides, overlaps
from harness.core.errors import CaseError, Refusal
from harness.core.results import Result
from harness.core.settings import Settings
from harness.core.statuses import INNER, NO_KERNEL, RUNTIME_ERROR
from harness.registry.backend import Backend, DeviceRun
from harness.registry.workbench import Workbench
from harness.trial.reference import Reference
from harness.trial.steps import run_case
from harness.trial.trial import Trial

VARIANT_MARK = "~"  # in a name, before the variant's number
_FAULTS = (INNER, NO_KERNEL, RUNTIME_ERROR)  # no check of the arguments answers with these


@dataclass(frozen=True)
class Attempt:
    result: Result
    refused: bool = False  # by the operator's own checks of its arguments
    outputs: tuple[str, ...] = ()  # the names of those whose strides a case may choose


def attempt(case: Case, workbench: Workbench) -> Attempt:
    trials: list[_WatchedTrial] = []

    def make_trial(case: Case, settings: Settings) -> Trial:
        trials.append(_WatchedTrial(case, settings))
        return trials[-1]

    result = run_case(case, workbench, make_trial)
    if not trials:
        return Attempt(result)
    has_own_shapes = any(parameter.role == "dynamic" for parameter in trials[-1].spec.signature.parameters)
    names = () if has_own_shapes else tuple(output.name for output in result.outputs if output.name.isidentifier())
    is_refused = trials[-1].refused and all(finding.warning for finding in result.findings)
    return Attempt(replace(result, detail=""), is_refused, names)


class _WatchedTrial(Trial):
    refused = False

    def reference(self, inputs: Inputs) -> Reference:
        """A variant whose declared output no longer has the golden's shape is no valid call."""
        reference = super().reference(inputs)
        shapes = [slot.shape for slot in reference.slots]
        for output in self.case.outputs if VARIANT_MARK in self.case.name else ():
            is_whole = not (output.dynamic or output.ignore or output.absent or output.defined is not None)
            if is_whole and output.shape is not None and output.shape not in shapes:
                raise CaseError(f"the golden gives no result of the shape that the case gives {output.name}")
            if (
                output.shape
                and 0 not in output.shape
                and overlaps(output.shape, output.layout.strides or contiguous_strides(output.shape))
            ):
                raise CaseError(f"the strides of {output.name} no longer fit its shape")
        return reference

    def on_device(self, backend: Backend, inputs: Inputs, expected: Reference) -> DeviceRun:
        try:
            return super().on_device(backend, inputs, expected)
        except Refusal as refusal:
            self.refused = refusal.status not in _FAULTS and not (refusal.malformed or refusal.fatal)
            raise
