"""A backend that runs cases as aclnn calls on some runtime."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from harness.core.case import Case
from harness.core.errors import DeviceFailure, Unverified
from harness.core.results import BUILT_IN, NO_BACKWARD, Source
from harness.registry.backend import Backend, DeviceRun, Job
from harness.registry.names import Entry

if TYPE_CHECKING:
    from harness.backends.aclnn.call import Call
    from harness.backends.aclnn.runtime import Runtime


class AclnnBackend(Backend):
    prefills = True
    runtime: Runtime  # set by `open`
    # Keeping the last call lets `harness debug` show its argument list, after a refusal too.
    keeps_calls = False
    last_call: Call | None = None

    @property
    def chip(self) -> str | None:
        return self.runtime.chip

    def loaded(self, case: Case) -> Sequence[str]:
        return self.runtime.loaded(case.op)

    def run(self, job: Job) -> DeviceRun:
        from harness.backends.aclnn.call import Call  # imports torch, which probing must not

        if job.case.backward:
            raise Unverified(NO_BACKWARD)
        executor = self.executor_for(job)
        if job.golden and not executor.value.prepares_inputs:
            job = replace(job, inputs=job.golden.device_inputs(job))
        call = Call(self.runtime, job, self.name)
        if self.keeps_calls:
            self.last_call = call
        try:
            return replace(executor.value(call, job), device=executor.source)
        except Exception as error:
            if isinstance(error, DeviceFailure):
                error.fatal |= self.runtime.broken
                error.device, error.kernel, error.launched = executor.source, call.kernel, call.launched
            elif self.runtime.broken:  # the executor wrapped the failure, but the worker must still be replaced
                raise DeviceFailure(f"the device failed: {error}", fatal=True) from error
            raise
        finally:
            call.release()

    def trace(self, output: str, index: Sequence[int], is_nan: bool) -> bool:
        """Have later calls' operators `explain` where this element came from. False where they cannot."""
        return False

    def executor_for(self, job: Job) -> Entry:
        if name := job.case.device or job.registry.spec(job.case.op).device:
            return job.registry.get("device", name)
        return bound_by_name()


def bound_by_name() -> Entry:
    from harness.backends.aclnn.binding import BindByName

    return Entry(BindByName(), Source("bound by name", BUILT_IN))
