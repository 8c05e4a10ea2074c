"""The emulator's operators, on host memory."""

from __future__ import annotations

from harness.backends.aclnn.host_runtime import HostRuntime
from harness.backends.aclnn.runtime import Operator
from harness.backends.emulator.operator import EmulatedOperator
from harness.registry.names import Registry


class EmulatedRuntime(HostRuntime):
    def operator(self, name: str, registry: Registry) -> Operator | None:
        entry, spec = registry.find("kernel", name), registry.spec(name)
        # A plugin may have declared another operator under a built-in's name.
        if entry is None or entry.value.signature != spec.signature:
            return None
        return EmulatedOperator(self, spec, entry.value, entry.source.file)
