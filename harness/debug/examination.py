"""The debugger's work inside a worker: replay a case, describe it, and diagnose its wrong outputs."""

from __future__ import annotations

import copy
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal, cast

import numpy as np
import torch

from harness.backends.aclnn.backend import AclnnBackend
from harness.backends.aclnn.runtime import Operator, Runtime
from harness.comparison.general import Strict
from harness.core.case import Case
from harness.core.errors import CaseError, DeviceFailure, Skipped, Unverified
from harness.core.results import Comparison, Finding
from harness.debug import describe
from harness.debug.diagnosis import diagnose
from harness.debug.evidence import Evidence
from harness.debug.lab import EXPERIMENT_SECONDS, Clock, Lab
from harness.registry.backend import Backend, DeviceRun
from harness.registry.plugins import plugin_scope
from harness.registry.workbench import Workbench
from harness.trial.steps import forward_only
from harness.trial.trial import Trial

# How far the device may be used: for experiments too, for the case alone, or not at all since it would crash.
DeviceUse = Literal["experiments", "replay", "none"]

_MOST_OUTPUTS = 4


@dataclass
class Explanation:
    """Only text and findings, so that it can leave the worker."""

    sections: dict[str, list[str]] = field(default_factory=dict)
    findings: tuple[Finding, ...] = ()
    notes: list[str] = field(default_factory=list)
    outputs_agree: bool = False  # in the replay
    ran_out_of_time: bool = False


def examine(case: Case, workbench: Workbench, use: DeviceUse, seconds: float = EXPERIMENT_SECONDS) -> Explanation:
    """`seconds` is the time for experiments."""
    explanation = Explanation()
    backend = workbench.backend
    if isinstance(backend, AclnnBackend):
        backend = copy.copy(backend)
        backend.keeps_calls = True
        if use == "none":
            backend.runtime = cast(Runtime, _Unplugged(backend.runtime))
    elif use == "none":
        backend = None
    with plugin_scope():
        try:
            _replay(case, workbench, backend, use, seconds, explanation)
        except (CaseError, DeviceFailure, Skipped, Unverified) as error:  # the verdict tells of it
            if isinstance(error, DeviceFailure) and error.fatal:
                workbench.retire()
    return explanation


def explain_outputs(lab: Lab, run: DeviceRun, comparisons: Sequence[Comparison], explanation: Explanation) -> None:
    failed = [
        _evidence(lab, position, comparison, output)
        for position, (comparison, output) in enumerate(zip(comparisons, run.outputs, strict=True))
        if not comparison.passed and output.numel() and output.shape == lab.reference.expected[position].shape
    ][:_MOST_OUTPUTS]
    with np.errstate(all="ignore"):
        for evidence in failed:
            if evidence.differs.any():
                explanation.sections[f"Worst elements of {evidence.name}"] = describe.worst_elements(evidence)
                explanation.sections[f"Where the errors in {evidence.name} lie"] = describe.error_map(evidence)
        explanation.findings = diagnose(failed)
    if lab.clock.ran_out:
        explanation.ran_out_of_time = True
        explanation.notes.append(f"the experiments stopped after {EXPERIMENT_SECONDS} s; a smaller case gets them all")


def _evidence(lab: Lab, position: int, comparison: Comparison, output: torch.Tensor) -> Evidence:
    evidence = Evidence(lab, position, comparison.name, output)
    with np.errstate(all="ignore"):
        is_overlooked = comparison.worst is not None and not evidence.wrong[comparison.worst.index]
    return replace(evidence, own_terms=is_overlooked and isinstance(lab.trial.standard_for(comparison.name), Strict))


def _replay(
    case: Case, workbench: Workbench, backend: Backend | None, use: DeviceUse, seconds: float, explanation: Explanation
) -> None:
    trial = Trial(case, replace(workbench.settings, repeat=1, perf=False))
    if forward := forward_only(trial, backend):
        trial = Trial(forward, trial.settings)
    inputs = trial.inputs()
    explanation.sections["Inputs"] = describe.inputs(case, inputs)
    if backend is None:
        return
    try:
        reference = trial.reference(inputs)
    except CaseError:
        if case.expect is None:
            raise
        reference = trial.stand_in_reference(inputs)
    try:
        with workbench.on_card():
            run = trial.on_device(backend, inputs, reference)
    finally:
        if isinstance(backend, AclnnBackend) and backend.last_call and backend.last_call.invocations:
            explanation.sections["Call"] = describe.c_calls(backend.last_call)
            explanation.sections |= backend.last_call.invocations[-1].operator.explain()
    if reference.expected:
        lab = Lab(trial, inputs, reference, workbench if use == "experiments" else None, Clock.start(seconds))
        comparisons = trial.compare(run, reference)
        explanation.outputs_agree = all(comparison.passed for comparison in comparisons)
        wrong = next(((each.name, each.worst) for each in comparisons if each.worst and not each.passed), None)
        if (
            wrong
            and isinstance(backend, AclnnBackend)
            and backend.trace(wrong[0], wrong[1].index, wrong[1].actual != wrong[1].actual)
        ):
            with workbench.on_card():
                trial.on_device(backend, inputs, reference)
            explanation.sections |= backend.last_call.invocations[-1].operator.explain() if backend.last_call else {}
        explain_outputs(lab, run, comparisons, explanation)


class _Unplugged:
    """A runtime whose operators are never called, which shows the arguments of a call that would not return."""

    def __init__(self, runtime: Runtime) -> None:
        self._runtime = runtime

    def __getattr__(self, name: str) -> Any:
        return getattr(self._runtime, name)

    def operator(self, *arguments: Any) -> Operator | None:
        operator: Any = copy.copy(self._runtime.operator(*arguments))
        if operator:
            operator.plan = _not_called
        return operator


def _not_called(arguments: Sequence[Any]) -> None:
    raise Unverified("the operator was not called")
