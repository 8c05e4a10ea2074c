"""The `emu` backend."""

from __future__ import annotations

from types import MappingProxyType

from harness.backends.aclnn.backend import AclnnBackend
from harness.core.results import EMULATOR_CAVEAT
from harness.registry.backend import Availability


class EmulatorBackend(AclnnBackend):
    emulated = True
    caveat = EMULATOR_CAVEAT
    idle_settings = MappingProxyType({"perf": "the emulator has no device to time"})

    def probe(self) -> Availability:
        if self.name != "emu":
            return Availability(False, "the emulator has no devices", fix="use --backend emu")
        return Availability(True, "CPU emulation of aclnn; needs nothing but torch")

    def open(self, card: int) -> None:
        from harness.backends.emulator.runtime import EmulatedRuntime

        self.runtime = EmulatedRuntime()
