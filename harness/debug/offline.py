"""Judging and diagnosing a saved failure, with no device and no plugin."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np

from harness.cases.yaml_format import read_cases
from harness.comparison.api import compare
from harness.comparison.general import Strict
from harness.core.case import Case, Inputs, StandardSpec, result_for
from harness.core.errors import CaseError, HarnessError, Skipped, Unverified
from harness.core.results import Observations, Result
from harness.core.settings import Settings
from harness.core.text import read_text
from harness.debug import describe, formulas
from harness.debug.evidence import Evidence
from harness.debug.examination import Explanation, explain_outputs
from harness.debug.lab import Clock, Lab
from harness.registry import plugins
from harness.registry.backend import DeviceRun, Slot
from harness.tensors import data
from harness.trial.reference import Reference
from harness.trial.saved import CASE_FILE, SavedFailure
from harness.trial.trial import Trial
from harness.trial.verdict import verdict


def with_standard(case: Case, standard: StandardSpec | None) -> Case:
    if standard is None:
        return case
    return replace(case, standard=standard, outputs=tuple(replace(output, standard=None) for output in case.outputs))


def judge_saved(saved: SavedFailure, settings: Settings, standard: StandardSpec | None) -> tuple[Result, Explanation]:
    """Nothing in the folder is run. Only the plugins in the settings are loaded."""
    cases = read_cases(read_text(saved.folder / CASE_FILE), saved.folder / CASE_FILE)
    if len(cases) != 1:
        raise HarnessError(f"{saved.folder / CASE_FILE} must hold one case, not {len(cases)}")
    case = with_standard(replace(cases[0], id=saved.id, plugins=plugins.expand(settings.plugins)), standard)
    settings = replace(settings, seed=saved.seed, strided=saved.strided, standards=saved.standards | settings.standards)
    slots = tuple(Slot(tuple(tensor.shape), dtype) for tensor, dtype in zip(saved.expected, saved.dtypes, strict=True))
    reference = Reference(saved.expected, slots, saved.benchmark)
    run = DeviceRun(saved.actual, saved.names, saved.dtypes, saved.findings)
    explanation = Explanation()
    with plugins.plugin_scope(), np.errstate(all="ignore"):
        try:
            trial = _trial(case, settings, standard is not None, explanation)
            inputs = data.generate(case, saved.seed)
            is_as_run = standard is None and settings.standards == saved.standards and not settings.fail_small_errors
            if is_as_run and saved.comparisons and _is_under_strict(trial, saved):
                comparisons = saved.comparisons
            else:
                comparisons = trial.compare(run, _to_be_rerun(trial, inputs, reference))
        except CaseError as error:
            raise HarnessError(f"cannot judge {saved.folder}: {error}") from None
        explanation.sections["Inputs"] = describe.inputs(case, inputs)
        if not all(comparison.passed for comparison in comparisons):
            lab = _with_a_golden(Lab(trial, inputs, reference, None, Clock.start()), saved, explanation)
            explain_outputs(lab, run, comparisons, explanation)
    seen = Observations(comparisons, saved.findings)
    facts: dict[str, Any] = {"standard": trial.standard.name, "findings": seen.all_findings, "saved": str(saved.folder)}
    return result_for(case, *verdict(seen), outputs=comparisons, **facts), explanation


def _is_under_strict(trial: Trial, saved: SavedFailure) -> bool:
    """Its verdict needs the golden and the operator's spec, which may be in a plugin that is not at hand."""
    names = [comparison.standard for comparison in saved.comparisons]
    rules = [trial.standard_for(name) for name in saved.names]
    return any(isinstance(rule, Strict) for rule in rules) and names == [rule.name for rule in rules]


def _to_be_rerun(trial: Trial, inputs: Inputs, saved: Reference) -> Reference:
    """With its inputs, if a golden here gives the saved values for them."""
    with suppress(CaseError, Skipped, Unverified):
        fresh = trial.reference(inputs)
        pairs = list(zip(saved.expected, fresh.expected, strict=False))
        if len(pairs) == len(saved.expected) and all(compare(old, new.to(old.dtype)).passed for old, new in pairs):
            return replace(saved, inputs=inputs, findings=fresh.findings)
    return saved


def _trial(case: Case, settings: Settings, is_chosen: bool, explanation: Explanation) -> Trial:
    try:
        return Trial(case, settings)
    except CaseError:
        if is_chosen or case.plugins:
            raise
    explanation.notes.append("the case's own standard comes from a plugin, so strict stands in; -p loads the plugin")
    return Trial(with_standard(case, StandardSpec("strict")), settings)


def _with_a_golden(lab: Lab, saved: SavedFailure, explanation: Explanation) -> Lab:
    """Experiments need something that gives the saved golden's values for the saved inputs."""
    evidence = Evidence(lab, 0, saved.names[0], saved.actual[0])

    def reproduces(candidate: Lab) -> bool:
        prediction = replace(evidence, lab=candidate).predict(lab.inputs)
        return prediction is not None and bool((evidence.distance(prediction, evidence.expected) <= 1).all())

    if reproduces(lab):
        return lab
    for text, formula in formulas.candidates(lab.case, lab.inputs, evidence.shape) if len(saved.names) == 1 else ():
        if reproduces(candidate := replace(lab, formula=formula)):
            explanation.notes.append(f"the golden is not at hand; {text} gives the same values, and stands in for it")
            return candidate
    explanation.notes.append("the golden is not at hand, so no hypothesis about the inputs was tested; -p loads it")
    return replace(lab, has_golden=False)
