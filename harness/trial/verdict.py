"""From a case to its result: the order of the steps, and what each outcome means."""

from __future__ import annotations

import re
import time
import traceback
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from harness.cases import formats
from harness.core.case import Case, Expectation
from harness.core.errors import CaseError, DeviceFailure, HarnessError, Refusal, Skipped, Unverified
from harness.core.results import RED, Finding, Result, Status, result_for
from harness.core.settings import Settings
from harness.registry.backend import DeviceRun
from harness.registry.plugins import describe, plugin_scope
from harness.runner.memory import skip_if_out_of_memory
from harness.trial import saved
from harness.trial.reference import Reference
from harness.trial.trial import Trial
from harness.trial.workbench import Workbench

_MEANINGS: dict[type, Status] = {
    Skipped: "skipped",
    Unverified: "unverified",
    DeviceFailure: "failed",
    CaseError: "error",
}


def run_case(case: Case, workbench: Workbench, make_trial: Callable[[Case, Settings], Trial] = Trial) -> Result:
    started = time.perf_counter()
    facts: dict[str, Any] = {}  # what is known so far, whichever step ends the case
    try:
        file_format = formats.format_of(case.file)
        result = file_format.execute(case, workbench) if file_format else None
        if result is not None:
            return replace(result, seconds=time.perf_counter() - started)
        with plugin_scope():
            status, reason = _steps(make_trial(case, workbench.settings), workbench, facts)
    except HarnessError:
        raise
    except (Exception, SystemExit) as error:
        status, reason = meaning(error)
        if isinstance(error, DeviceFailure) and error.fatal:
            workbench.retire()
            facts["findings"] = (Finding("crash", reason),)
        if status in RED:
            facts["detail"] = _traceback(error)
    return result_for(case, status, reason, seconds=time.perf_counter() - started, **facts)


def _steps(trial: Trial, workbench: Workbench, facts: dict[str, Any]) -> tuple[Status, str]:
    case = trial.case
    facts.update(standard=trial.standard.name, golden=trial.golden.source if trial.golden else None)
    inputs = trial.inputs()
    golden_error = None
    try:
        cache = workbench.golden_cache
        reference, cached = cache.reference(trial, inputs) if cache else (trial.reference(inputs), False)
        facts.update(golden_ran=True, golden_cached=cached, findings=reference.findings)
    except CaseError as error:
        if case.expect is None:
            raise
        golden_error, reference = error, trial.stand_in_reference(inputs)
    if workbench.backend is None:
        if golden_error:
            return "skipped", "the case expects a refusal, which needs a device side"
        return "unverified", "the golden ran; --golden-only leaves nothing to compare it with"
    try:
        with workbench.on_card():
            run = trial.on_device(workbench.backend, inputs, reference)
    except DeviceFailure as failure:
        facts.update(device=failure.device, kernel=failure.kernel)
        if not isinstance(failure, Refusal) or failure.fatal:
            raise
        if golden_error and _blames_a_guess(case, failure):
            raise CaseError(
                f"{failure}. That shape was a guess, since {golden_error}; give it under `outputs`"
            ) from None
        return _judge_refusal(case.expect, failure)
    facts.update(device=run.device, kernel=run.kernel, device_time_us=run.device_time_us)
    if case.expect and case.expect.required:
        return "failed", f"expected {_wanted(case.expect)}, but the operator accepted the call"
    if golden_error:
        raise golden_error
    if run.dropped:
        run = replace(run, findings=(*trial.dropped_inputs(inputs, reference, run), *run.findings))
    status, reason = _judge_outputs(trial, reference, run, facts)
    if status == "failed" and case.xfail is None:
        facts["saved"] = saved.save_failure(trial, inputs, reference, run, workbench.backend)
    return status, reason


def _judge_outputs(trial: Trial, reference: Reference, run: DeviceRun, facts: dict[str, Any]) -> tuple[Status, str]:
    outputs = trial.compare(run, reference)
    findings = (*reference.findings, *run.findings, *(finding for output in outputs for finding in output.findings))
    facts.update(outputs=outputs, findings=findings)
    reasons = [finding.message for finding in run.findings if not finding.warning]
    reasons += [f"{output.name}: {output.reason}" for output in outputs if not output.passed]
    if not reasons:
        return "passed", ""
    more = f" (and {len(reasons) - 1} more)" if len(reasons) > 1 else ""
    return "failed", reasons[0] + more


def _blames_a_guess(case: Case, refusal: Refusal) -> bool:
    """An operator that lacks the check under test would still refuse an output of the wrong shape."""
    name = refusal.misshapen.partition("[")[0]
    if not name.isidentifier() or any(argument.name == name for argument in case.arguments):
        return False
    declared = case.output(name)
    return declared is None or declared.shape is None


def _judge_refusal(expect: Expectation | None, refusal: Refusal) -> tuple[Status, str]:
    if expect is None or refusal.malformed:
        return "failed", str(refusal)
    status_matches = expect.status is None or expect.status == refusal.status
    if status_matches and (expect.message is None or re.search(expect.message, str(refusal))):
        return "passed", f"as expected, {refusal}"
    return "failed", f"expected {_wanted(expect)}, but {refusal}"


def _wanted(expect: Expectation) -> str:
    status = "" if expect.status is None else f" with status {expect.status}"
    return f"a refusal{status}" + ("" if expect.message is None else f" that matches '{expect.message}'")


def meaning(error: BaseException) -> tuple[Status, str]:
    """The status and reason of a case that ended with this exception."""
    try:
        skip_if_out_of_memory(error)
    except Skipped as skipped:
        error = skipped
    for kind, status in _MEANINGS.items():
        if isinstance(error, kind):
            return status, str(error)
    return "error", describe(error)


def _traceback(error: BaseException) -> str:
    """Where someone else's code broke. Our own errors explain themselves."""
    cause = error.__cause__ if isinstance(error, CaseError | DeviceFailure) else error
    return "".join(traceback.format_exception(cause, limit=-4))[-4000:] if cause else ""
