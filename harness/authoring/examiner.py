"""Asking the golden and the tiling function about a case before it is written."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import torch

from harness.authoring.draft import Draft, Item
from harness.authoring.subject import Plan
from harness.core.case import Case, Inputs, Shape
from harness.core.dtypes import DType
from harness.core.errors import CaseError, DeviceFailure, HarnessError, InvalidFiles, Refusal, Skipped, Unverified
from harness.core.results import Finding, Result
from harness.core.statuses import PARAM_INVALID
from harness.registry.executors import FunctionGolden
from harness.registry.plugins import plugin_scope
from harness.registry.workbench import Workbench
from harness.runner.pool import Pool
from harness.trial.reference import Reference
from harness.trial.trial import Trial
from harness.trial.verdict import meaning

STUB_FILE = "stub_for_new.py"  # the plugin that holds a stub while the suite is being written
_MOST_CALLED = 2**12
_OVERRUNS = ("out_of_bounds_read", "out_of_bounds_write", "unwritten_output")
_OF_ARGUMENTS = (PARAM_INVALID, 561001, 561002, 561103)


@dataclass(frozen=True)
class Computed:
    """What the golden made of a case."""

    error: str = ""
    shapes: tuple[Shape, ...] = ()
    dtypes: tuple[DType, ...] = ()
    is_finite: bool = True
    refusal: Plan | None = None  # by a hand-written function, where the pool has a backend
    overruns: bool = False  # whether the kernel ran, and went past a tensor or left an output unwritten
    parameters: tuple[str, ...] = ()  # its own names for the inputs, where it takes them by name


def compute(case: Case, workbench: Workbench, is_generated: bool) -> Computed:
    """In a worker, since a golden may be a plugin's."""
    names: tuple[str, ...] = ()
    try:
        with plugin_scope():
            trial = Trial(case, workbench.settings)
            golden = trial.golden.value if trial.golden else None
            names = golden.parameters if isinstance(golden, FunctionGolden) else ()
            found = _reference(trial, inputs := trial.inputs(), workbench)
            # A hand-written function has checks of its own. Without a golden, the kernel may show a wrong guess.
            is_called = not (is_generated and found.expected)
            refusal, overruns = _called(trial, inputs, found, workbench) if is_called else (None, False)
    except HarnessError:
        raise
    except (Exception, SystemExit) as error:
        return Computed(meaning(error)[1], parameters=names)
    values = [each if each.is_complex() else each.double() for each in found.expected]
    return Computed(
        shapes=tuple(slot.shape for slot in found.slots),
        dtypes=tuple(slot.dtype for slot in found.slots),
        is_finite=all(bool(torch.isfinite(each).all()) for each in values),
        refusal=refusal,
        overruns=overruns,
        parameters=names,
    )


def _reference(trial: Trial, inputs: Inputs, workbench: Workbench) -> Reference:
    try:
        return trial.reference(inputs)
    except CaseError as error:
        is_stub = trial.golden is not None and trial.golden.source.file.endswith(STUB_FILE)
        if not (is_stub and (room := trial.inferred_reference(error, workbench.backend))):
            raise
        return room


def _called(trial: Trial, inputs: Inputs, found: Reference, workbench: Workbench) -> tuple[Plan | None, bool]:
    """Its refusal, and whether it overruns."""
    if workbench.backend is None or trial.case.elements > _MOST_CALLED:
        return None, False
    findings: Sequence[Finding] = ()
    try:
        with workbench.on_card():
            findings = trial.on_device(workbench.backend, inputs, found).findings
    except Refusal as refusal:
        if refusal.status in _OF_ARGUMENTS and not (refusal.malformed or refusal.misshapen):
            return Plan(re.sub(r"^.*?\): | \(\S+:\d+\)$", "", str(refusal)), refusal.status), False
    except DeviceFailure as failure:  # the suite will show it
        findings = failure.findings
        if failure.fatal:
            workbench.retire()
    except (CaseError, Skipped, Unverified):
        pass
    return None, any(each.kind in _OVERRUNS and not each.warning for each in findings)


@dataclass(frozen=True)
class Answer:
    case: Case | None = None  # None where its relations cannot be met
    computed: Computed | None = None  # None where there is no golden yet
    plan: Plan | None = None  # None where there is no tiling function

    @property
    def is_refused(self) -> bool:
        return self.plan is not None and self.plan.status is not None

    @property
    def is_valid(self) -> bool:
        """Tiling that crashes on a call which the golden takes is a fault, and its case is worth writing."""
        return self.case is not None and not self.is_refused and not (self.computed and self.computed.error)

    @property
    def objection(self) -> str:
        return (self.plan.refusal if self.plan else "") or (self.computed.error if self.computed else "")


class Examiner:
    def __init__(self, pool: Pool, plugins: Sequence[Path], has_golden: bool) -> None:
        self._pool = pool
        self._plugins = tuple(plugins)
        self.has_golden = has_golden
        self.reads_output_dtypes = any(each.name != STUB_FILE for each in plugins)  # a plugin's golden may ask for them

    def ask(self, draft: Draft, item: Item, column: int) -> Answer:
        """About the one case that an item gives in this column."""
        try:
            (case,) = draft.cases(replace(item, columns=(column,)))
        except InvalidFiles:
            return Answer()
        return self.about(draft, case, column)

    def about(self, draft: Draft, case: Case, column: int) -> Answer:
        computed = self.computed(case) if self.has_golden else self._refused(draft, case)
        shapes = computed.shapes if computed and not computed.error else None
        tiling = draft.subject.tiling
        if computed and computed.refusal:
            return Answer(case, computed, computed.refusal)
        return Answer(case, computed, tiling.plan(case, column, shapes) if tiling else None)

    def _refused(self, draft: Draft, case: Case) -> Computed | None:
        """Without a golden, all that counts is whether a hand-written function refuses the case."""
        if draft.subject.is_generated or not draft.subject.tiling or case.elements > _MOST_CALLED:
            return None
        computed = self.computed(case)
        return computed if computed.refusal else None

    def computed(self, case: Case) -> Computed:
        answer = self._pool.run_one(replace(case, plugins=self._plugins, id=case.name))
        if not isinstance(answer, Result):
            return answer
        # The worker died. On the device side that is a fault, whose case is worth writing.
        return Computed() if answer.status == "failed" else Computed(answer.reason)
