"""The device side of a kernel's case, where the aclnn function of its name is not known to be that kernel alone."""

from __future__ import annotations

from typing import Any

from harness.backends.aclnn.backend import bound_by_name
from harness.core.errors import CaseError, Refusal, Unverified
from harness.registry.backend import DeviceExecutor, DeviceRun, Job


class NoCall(DeviceExecutor):
    NAME = "ttk_kernel_without_a_call"

    def __call__(self, call: Any, job: Job) -> DeviceRun:
        call.operator()
        raise Unverified(f"{job.case.op} takes other arguments than this kernel case gives, so only its golden ran")


class ThroughBuiltIn(DeviceExecutor):
    """Such a function has rules of its own, which a kernel's case need not keep."""

    NAME = "ttk_kernel_through_aclnn"

    def __call__(self, call: Any, job: Job) -> DeviceRun:
        name = job.registry.spec(job.case.op).device
        try:
            return (job.registry.get("device", name) if name else bound_by_name()).value(call, job)
        except (CaseError, Refusal) as error:
            if isinstance(error, Refusal) and error.fatal:
                raise
            raise Unverified(f"this kernel case does not suit the aclnn function: {error}") from error
