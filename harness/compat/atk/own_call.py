"""A golden's executor as the device side: on a device node its `__call__` runs the project's own Python package.

An executor with no such branch would repeat the golden, so it counts only if it reaches code that the CPU run does not.
"""

from __future__ import annotations

import sys
from dataclasses import replace
from typing import Any, cast

import torch

from harness.backends.aclnn.call import Call
from harness.backends.torch_device.backend import TorchBackend
from harness.backends.torch_device.execution import Execution
from harness.backends.torch_device.state import exact_mode, is_dead
from harness.comparison.standard import Precision
from harness.compat.atk import npu
from harness.compat.atk.golden import AtkGolden
from harness.compat.atk.watching import computing_functions
from harness.core.errors import CaseError, DeviceFailure, Refusal, Unverified, describe
from harness.core.results import Finding, Source
from harness.registry.backend import DeviceRun, Job, Mode
from harness.trial import reference

_NODES = ("pyaclnn", "npu")


def run_own_call(call: Call, job: Job, why_not_aclnn: Exception) -> DeviceRun:
    """Raises `why_not_aclnn` where the executor has no device side of its own."""
    golden = job.golden
    # Under `ascendc` a pass must mean that the operator's source ran.
    if not (isinstance(golden, AtkGolden) and golden.is_plugin) or call.backend == "ascendc":
        raise why_not_aclnn
    problem = why_not_aclnn
    for node in _NODES:
        run, error = None, None
        with computing_functions(known=golden.device_functions) as reached:
            try:
                run = _run(call, replace(job, golden=golden.on_node(node)))
            except (CaseError, DeviceFailure, Unverified) as raised:
                error = raised
        if isinstance(error, DeviceFailure) and error.fatal:
            raise error
        if not (own := _not_on_the_cpu(reached, golden, job)):
            if isinstance(cause := error and error.__cause__, ImportError):
                problem = Unverified(f"the executor's device side cannot run here: {describe(cause)}")
            continue
        if error:
            raise _judged(error, call, job)
        assert run
        return _from_package(run, min(own), call)
    raise problem


def _has_card(call: Call) -> bool:
    return call.backend == "cann" and npu.real_one_in_use()


def _run(call: Call, job: Job) -> DeviceRun:
    assert job.golden
    if not _has_card(call):
        return Execution(job, torch.device("cpu"), job.golden).run(None)
    backend = TorchBackend("torch:npu", job.settings)
    backend.open(cast(Any, call.runtime).card)
    try:
        with exact_mode(backend.device, deterministic=job.settings.repeat > 1):
            return Execution(job, backend.device, job.golden).run(None)
    except (CaseError, DeviceFailure) as error:
        if is_dead(backend.device, error):  # the worker must be replaced, or its next cases would fail too
            raise DeviceFailure(str(error), fatal=True) from error
        raise


def _judged(error: Exception, call: Call, job: Job) -> Exception:
    if isinstance(error, CaseError) and job.case.expect:  # ATK matches the text of any exception
        return Refusal(None, str(error))
    if isinstance(error, Refusal) and call.backend != "cann" and not job.case.expect:
        return CaseError(f"the executor's package failed, perhaps for want of an NPU: {error.__cause__}")
    return error


def _from_package(run: DeviceRun, function: str, call: Call) -> DeviceRun:
    module = sys.modules.get(function.rpartition(".")[0])
    run = replace(run, kernel=Source(function, getattr(module, "__file__", None) or "the executor's package"))
    message = f"the device side was {function}, on CPU tensors since torch_npu is not in use"
    return run if _has_card(call) else replace(run, findings=(*run.findings, Finding("own_call", message, True)))


def _not_on_the_cpu(reached: set[str], golden: AtkGolden, job: Job) -> set[str]:
    if reached and not reached & golden.device_functions:
        with computing_functions(known=set()) as shared:
            precision: Precision = "fp32" if job.raised else "declared"
            reference.call(job.case, golden, job.inputs, Mode(raised=job.raised), precision, job.settings.seed)
        golden.device_functions |= reached - shared
    return reached & golden.device_functions
