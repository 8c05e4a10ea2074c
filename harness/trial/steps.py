"""From a case to its result: the steps in their order, and what each one saw."""

from __future__ import annotations

import time
import traceback
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

from harness.backends.aclnn.prefill import find_uncleared
from harness.cases import formats
from harness.core import chips
from harness.core.case import Case, Inputs, result_for
from harness.core.errors import CaseError, DeviceFailure, HarnessError, Refusal, Skipped, Unverified
from harness.core.results import GOLDEN_ONLY, NO_BACKWARD, RED, Comparison, Finding, Observations, Result
from harness.core.settings import Settings
from harness.registry import dependencies
from harness.registry.backend import Backend, DeviceRun, Job
from harness.registry.gradients import WithGradients
from harness.registry.plugins import plugin_scope
from harness.registry.workbench import Workbench
from harness.trial import golden_cache, saved
from harness.trial.trial import Trial
from harness.trial.unused import require_a_defined_element, require_own_standards, unused_keys
from harness.trial.verdict import verdict


def run_case(case: Case, workbench: Workbench, make_trial: Callable[[Case, Settings], Trial] = Trial) -> Result:
    started = time.perf_counter()
    seen = Observations()
    try:
        file_format = formats.format_of(case.file) or formats.Format
        _require_chip(case, workbench)
        case = file_format.bind(case, workbench)
        if not file_format.run_program(case, workbench, seen):
            with plugin_scope():
                trial = make_trial(case, workbench.settings)
                case = trial.case
                seen.findings = tuple(unused_keys(trial, workbench.backend))
                forward = forward_only(trial, workbench.backend)
                _steps(make_trial(forward, workbench.settings) if forward else trial, workbench, seen)
                if forward and seen.outputs:
                    raise Unverified(f"the forward pass agrees, but {NO_BACKWARD}")
    except HarnessError:
        raise
    except (Exception, SystemExit) as error:
        seen.error = error
    status, reason = verdict(seen, case.expect)
    if isinstance(seen.error, DeviceFailure) and seen.error.fatal:
        workbench.retire()
        seen.findings += (Finding("crash", str(seen.error)),)
    if workbench.backend and workbench.backend.broken:
        workbench.retire()
    if seen.error and status in RED and not isinstance(seen.error, Unverified):
        seen.facts["detail"] = _traceback(seen.error)
    facts = {**seen.facts, **_dependencies(case, workbench), "seconds": time.perf_counter() - started}
    facts["coverage"] = tuple(workbench.backend.covered()) if workbench.backend else ()
    return result_for(
        case, status, reason, outputs=seen.outputs, findings=seen.all_findings, accepted=seen.accepted, **facts
    )


def _require_chip(case: Case, workbench: Workbench) -> None:
    if case.soc and workbench.backend:
        chip = workbench.backend.chip or workbench.settings.soc
        if not chips.is_among(chip, case.soc):
            raise Skipped(f"it is for {' and '.join(case.soc)}, and the chip is {chip}")


def forward_only(trial: Trial, backend: Backend | None) -> Case | None:
    """The case without its backward pass, where the backend has none or the call is to be refused."""
    case = trial.case
    if not (case.backward and backend and (trial.golden is None or isinstance(trial.golden.value, WithGradients))):
        return None
    is_refused = case.expect and case.expect.required
    return replace(case, backward=False) if is_refused or not backend.runs_backward else None


def _steps(trial: Trial, workbench: Workbench, seen: Observations) -> None:
    case, facts = trial.case, seen.facts
    facts.update(standard=trial.standard.name, golden=trial.golden_source)
    inputs = trial.inputs()
    golden_error = None
    try:
        reference, cached = golden_cache.reference(trial, inputs)
        facts.update(golden_ran=True, golden_cached=cached)
        seen.findings += reference.findings
    except CaseError as error:
        if case.expect is None:
            seen.findings += _run_for_coverage(trial, inputs, error, workbench)
            raise
        golden_error = error
        reference = trial.inferred_reference(error, workbench.backend) or trial.stand_in_reference(inputs)
    if workbench.backend is None:
        if golden_error:
            raise Skipped("the case expects a refusal, which needs a device side")
        seen.why_not_compared = GOLDEN_ONLY
        return
    try:
        with workbench.on_card():
            run = trial.on_device(workbench.backend, inputs, reference)
    except DeviceFailure as failure:
        facts.update(device=failure.device, kernel=failure.kernel, launched=failure.launched)
        seen.findings += failure.findings
        if golden_error and _blames_a_guess(case, failure):
            raise CaseError(
                f"{failure}. That shape was a guess, since {golden_error}; give it under `outputs`"
            ) from None
        raise
    facts.update(device=run.device, kernel=run.kernel, launched=run.launched, device_time_us=run.device_time_us)
    seen.accepted = True
    if case.expect and case.expect.required:
        return
    if golden_error:
        raise golden_error
    if run.dropped:
        run = replace(run, findings=(*trial.dropped_inputs(inputs, reference, run), *run.findings))
    seen.outputs = trial.compare(run, reference)
    seen.findings += run.findings
    if not all(output.passed for output in seen.outputs):
        seen.findings += _uncleared(trial, trial.job(inputs, reference), run, seen.outputs, workbench)
    if case.xfail is None and verdict(seen)[0] == "failed":
        facts["saved"] = saved.save_failure(trial, inputs, reference, run, workbench.backend, seen.outputs)
    require_own_standards(case, seen.outputs)
    require_a_defined_element(case, seen.outputs)


def _run_for_coverage(trial: Trial, inputs: Inputs, error: CaseError, workbench: Workbench) -> tuple[Finding, ...]:
    """Without its golden a case stays an error. Nothing vouches for its arguments, so findings are only warnings."""
    backend = workbench.backend if workbench.settings.measures_coverage else None
    if not (backend and (room := trial.inferred_reference(error, backend))):
        return ()
    try:
        with workbench.on_card():
            findings = trial.on_device(backend, inputs, room).findings
    except DeviceFailure as failure:
        findings = failure.findings or (Finding("not_run", str(failure)),)
        if failure.fatal:
            workbench.retire()
    except (CaseError, Skipped, Unverified) as other:
        findings = (Finding("not_run", str(other)),)
    return tuple(replace(finding, warning=True) for finding in findings)


def _uncleared(
    trial: Trial, job: Job, run: DeviceRun, compared: Sequence[Comparison], workbench: Workbench
) -> tuple[Finding, ...]:
    """Wrong values with no other cause may have been built on the prefill. The verdict stands whatever reruns meet."""
    backend = workbench.backend
    if not (backend and backend.prefills and job.settings.memory_checks and all(f.warning for f in run.findings)):
        return ()
    job = replace(job, settings=replace(job.settings, memory_checks=False, repeat=1, perf=False))
    wrong = {position: output.name for position, output in enumerate(compared) if not output.passed}
    try:
        with workbench.on_card():
            found = find_uncleared(
                wrong, run.outputs, lambda fill: trial.run(backend, replace(job, prefill=fill)).outputs
            )
    except (CaseError, DeviceFailure, Skipped, Unverified) as error:
        if isinstance(error, DeviceFailure) and error.fatal:
            workbench.retire()
        return ()
    return tuple(found)


def _blames_a_guess(case: Case, failure: DeviceFailure) -> bool:
    """An operator that lacks the check under test would still refuse an output of the wrong shape."""
    name = failure.misshapen.partition("[")[0] if isinstance(failure, Refusal) and not failure.fatal else ""
    if not name.isidentifier() or any(argument.name == name for argument in case.arguments):
        return False
    declared = case.output(name)
    return declared is None or declared.shape is None


def _dependencies(case: Case, workbench: Workbench) -> dict[str, Any]:
    """Those that the parent cannot read off the case. It completes the fingerprint."""
    names = list(workbench.backend.loaded(case)) if workbench.backend else []
    if dependencies.runs_users_code(case):
        programs = dependencies.programs(case)
        declared = {str(program.resolve()) for program in programs}
        names += [name for name in dependencies.observed(programs) if name not in declared]
    return {"depends_on": tuple(names), "fingerprint": dependencies.digest_as_used(names) if names else ""}


def _traceback(error: BaseException) -> str:
    """Where someone else's code broke. Our own errors explain themselves."""
    if isinstance(error, CaseError) and error.detail:
        return error.detail
    cause = error.__cause__ if isinstance(error, CaseError | DeviceFailure) else error
    return "".join(traceback.format_exception(cause, limit=-6))[-4000:] if cause else ""
