"""Operators built from source, on host memory."""

from __future__ import annotations

from dataclasses import replace

from harness.backends.aclnn.host_runtime import HostRuntime
from harness.backends.aclnn.runtime import Operator
from harness.backends.ascendc.coverage import Meter
from harness.backends.ascendc.kernel_call import Bench, Watched
from harness.backends.ascendc.op_api.operator import HandWrittenOperator
from harness.backends.ascendc.operator import GeneratedOperator
from harness.backends.ascendc.shelf import Shelf
from harness.registry.backend import Job
from harness.registry.names import Registry


class SourceRuntime(HostRuntime):
    job: Job  # the one that is running
    watched: Watched | None = None

    def __init__(self, shelf: Shelf) -> None:
        super().__init__()
        self._shelf = shelf
        self.meter = Meter()

    def operator(self, name: str, registry: Registry) -> Operator:
        bench = Bench(self._shelf.workshop, self.job.settings, self.meter, self.watched)
        declared = registry.spec(name).signature
        if hand_written := self._shelf.hand_written(name, self.job.case.file):
            return HandWrittenOperator(self, bench, hand_written, declared)
        project, function = self._shelf.function(name, self.job.case.file)
        project.require_chip()
        function = replace(function, signature=function.signature.also_named_as(declared))
        return GeneratedOperator(self, bench, project, function, [slot.shape for slot in self.job.slots])
