"""Operators built from source, on host memory."""

from __future__ import annotations

from dataclasses import replace

from harness.backends.aclnn.host_runtime import HostRuntime
from harness.backends.aclnn.runtime import Operator
from harness.backends.ascendc.coverage import Meter
from harness.backends.ascendc.operator import SourceOperator, Watched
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
        project, function = self._shelf.function(name, self.job.case.file)
        project.require_chip()
        function = replace(function, signature=function.signature.also_named_as(registry.spec(name).signature))
        return SourceOperator(self, project, function, self.job, self.meter, self.watched)
