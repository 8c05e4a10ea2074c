"""One case's audit, in a worker: run the golden, and offer each output's standard the mutants."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import torch

from harness.audit import mutants, probes
from harness.audit.model import MUTANTS, Accepted, CaseAudit
from harness.cases import formats
from harness.comparison.ascend import Random
from harness.comparison.judge import judge
from harness.core.case import Case
from harness.core.errors import CaseError, HarnessError
from harness.core.opspec import OpSpec
from harness.core.results import Comparison
from harness.registry.plugins import plugin_scope
from harness.registry.workbench import Workbench
from harness.tensors import coded
from harness.tensors.raw import on_host
from harness.trial import golden_cache
from harness.trial.trial import Trial
from harness.trial.verdict import meaning

DEGENERATE_TAG = "degenerate"
# Each of these may well be another draw from a random operator's distribution.
_WITHIN_CHANCE = ("scaled", "shifted", "tail_dropped")


@dataclass(frozen=True)
class Examined:
    audit: CaseAudit
    op_spec: OpSpec | None  # a plugin can declare the operator, and only workers load plugins


def examine(case: Case, workbench: Workbench) -> Examined:
    op_spec = None
    try:
        with plugin_scope():
            trial = Trial(formats.bound(case, workbench), workbench.settings)
            op_spec = trial.registry.spec(case.op)
            return Examined(_audit(trial, op_spec), op_spec)
    except HarnessError:
        raise
    except (Exception, SystemExit) as error:
        status, reason = meaning(error)
        return Examined(CaseAudit("skipped" if status in ("skipped", "unverified") else "error", reason), op_spec)


def _audit(trial: Trial, op_spec: OpSpec) -> CaseAudit:
    try:
        examination = _Examination(trial, op_spec)
    except CaseError:
        if trial.case.expect is None:
            raise
        return CaseAudit("not_counted", "it allows a refusal, and the golden refuses it")
    audit = examination.audit()
    if DEGENERATE_TAG in (tag.casefold() for tag in trial.case.tags):
        return CaseAudit("not_counted", "it is tagged as degenerate", audit.offered, audit.accepted)
    return audit


class _Examination:
    """Each output is wrong on its own, so that a strict check of one cannot cover for a weak check of another."""

    def __init__(self, trial: Trial, op_spec: OpSpec) -> None:
        self._trial = trial
        self._inputs = trial.inputs()
        self._reference = golden_cache.reference(trial, self._inputs)[0]
        absent = {output.name for output in trial.case.outputs if output.absent or output.ignore}
        parameters = op_spec.signature.parameters
        written = [p.name for p in parameters if p.is_written and p.name not in absent]
        self._names = trial.output_names(len(self._reference.expected), written)

    def audit(self) -> CaseAudit:
        offered, accepted = set(), []
        for position, name in enumerate(self._names):
            right = self._right_answers[position]
            if not right.numel():
                continue
            verdict = self._judge(position, right)
            if not verdict.passed:
                return CaseAudit(
                    "unpassable", f"{name}: {verdict.standard} rejects the golden itself: {verdict.reason}"
                )
            for mutant, wrong in self._mutants(position, right):
                offered.add(mutant)
                if self._judge(position, wrong).passed:
                    accepted.append(Accepted(mutant, name, verdict.standard, mutants.same_values(wrong, right)))
        if not offered:
            return CaseAudit("not_counted", "its output is empty")
        in_order = tuple(mutant for mutant in MUTANTS if mutant in offered)
        return CaseAudit("audited", "", in_order, tuple(dict.fromkeys(accepted)))

    def _right_answer(self, position: int) -> torch.Tensor:
        """What a faultless kernel would write."""
        dtype = self._trial.dtype_of(self._names[position], self._reference.slots[position])
        return coded.rounded(on_host(self._reference.expected[position]), dtype).contiguous()

    def _mutants(self, position: int, right: torch.Tensor) -> Iterator[tuple[str, torch.Tensor]]:
        by_distribution = isinstance(self._trial.standard_for(self._names[position]), Random)
        for mutant, wrong in mutants.from_golden(right, on_host(self._reference.expected[position])):
            if not (by_distribution and mutant in _WITHIN_CHANCE and self._is_random):
                yield mutant, wrong
        for source, given in enumerate(probes.input_tensors(self._inputs)):
            copy = mutants.passed_through(given, right)
            if copy is None:
                continue
            if not (mutants.same_values(copy, right) and probes.is_a_copy(self._trial, self._inputs, source, position)):
                yield "passthrough", copy

    @cached_property
    def _is_random(self) -> bool:
        return probes.is_random(self._trial, self._inputs, self._reference)

    @cached_property
    def _right_answers(self) -> list[torch.Tensor]:
        return [self._right_answer(position) for position in range(len(self._names))]

    def _judge(self, position: int, actual: torch.Tensor) -> Comparison:
        outputs = (*self._right_answers[:position], actual, *self._right_answers[position + 1 :])
        pairs = self._trial.pairs(outputs, self._names, self._reference)
        # Other indices may be right in themselves, and yet not go with the values.
        judged = [pairs.pop(position), *(pairs if self._trial.spec.ties else ())]
        slots, trial = self._reference.slots, self._trial
        verdicts = (judge(trial.standard_for(p.name), p, trial.dtype_of(p.name, slots[p.position])) for p in judged)
        return min(verdicts, key=lambda each: each.passed)
