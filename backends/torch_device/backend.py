"""Choosing and opening a torch device. Importing this does not import torch."""

from __future__ import annotations

import importlib
import importlib.util
import subprocess
import sys
from collections.abc import Sequence
from importlib import metadata
from types import MappingProxyType
from typing import TYPE_CHECKING

from harness.core.case import Case, Layout
from harness.core.errors import HarnessError, unknown
from harness.core.results import Finding, no_effect
from harness.core.settings import Settings
from harness.registry.backend import Availability, Backend, DeviceRun, Job

if TYPE_CHECKING:
    import torch

KINDS = ("npu", "cuda", "cpu")
PROBE_SECONDS = 120


class TorchBackend(Backend):
    runs_backward = True
    idle_settings = MappingProxyType({"fail_overruns": "torch allocates the outputs, so they have no guard bands"})
    device: torch.device  # set by `open`

    def __init__(self, name: str, settings: Settings) -> None:
        super().__init__(name, settings)
        self._kind = name.partition(":")[2]
        self._package = "torch_npu" if self._kind == "npu" else "torch"
        self.has_cards = self._kind != "cpu"

    def probe(self) -> Availability:
        kind = self._kind
        if kind not in KINDS:
            reason = unknown("torch device", kind, KINDS) if kind else "it names no device"
            return Availability(False, reason, fix="use torch:npu, torch:cuda or torch:cpu; --devices picks the cards")
        if kind == "cpu":
            return Availability(True, "torch on the CPU: the declared dtype against a higher-precision golden")
        if importlib.util.find_spec(self._package) is None:
            fix = "pip install '.[npu]' in the harness checkout"
            return Availability(False, f"{self._package} is not installed", installed=False, fix=fix)
        if kind == "cuda" and metadata.version("torch").endswith("+cpu"):
            fix = "install a build of torch with CUDA"
            return Availability(False, "this torch was built without CUDA", installed=False, fix=fix)
        return self._count_cards()

    def _count_cards(self) -> Availability:
        """In a child process, since counting may initialise the driver."""
        program = f"import torch, {self._package}; print(torch.{self._kind}.device_count())"
        fix = "check the driver" + (", and source CANN's set_env.sh" if self._kind == "npu" else "")
        try:
            child = subprocess.run(
                [sys.executable, "-c", program], capture_output=True, errors="replace", timeout=PROBE_SECONDS
            )
        except subprocess.TimeoutExpired:
            return Availability(False, f"{self._package} did not count its cards in {PROBE_SECONDS} s", fix=fix)
        counts = [int(line) for line in child.stdout.splitlines() if line.isdecimal()]
        if child.returncode or not counts:
            last_words = child.stderr.strip().rpartition("\n")[2] or f"exit status {child.returncode}"
            return Availability(False, f"{self._package} failed to count its cards: {last_words}", fix=fix)
        count = counts[-1]
        if not count:
            return Availability(False, f"torch sees no {self._kind} card", fix=fix)
        if absent := [card for card in self.settings.devices if card >= count]:
            fix = f"give --devices numbers from 0 to {count - 1}"
            return Availability(False, f"there is no {self._kind} card {absent[0]}", fix=fix)
        return Availability(True, f"{self._package} sees {count} {self._kind} card{'s' * (count > 1)}")

    def open(self, card: int) -> None:
        import torch

        if self._kind == "cpu":
            self.device = torch.device("cpu")
            return
        try:
            importlib.import_module(self._package)
            self.device = torch.device(self._kind, card)
            getattr(torch, self._kind).set_device(self.device)
        except (ImportError, OSError, RuntimeError) as error:
            raise HarnessError(f"cannot open {self._kind}:{card}: {error}") from error

    def unused_keys(self, case: Case) -> Sequence[Finding]:
        keys = ["`device`"] * bool(case.device)
        for name, tensor in case.named_tensors():
            keys += [f"`{key}` of {name}" for key in ("format", "storage_shape") if getattr(tensor.layout, key)]
        for output in case.outputs:
            given = {"dtype": output.dtype, "shape": output.shape, "same_as": output.same_as} | vars(output.layout)
            keys += [f"`{key}` of {output.name}" for key, value in given.items() if value != getattr(Layout, key, None)]
        why = f"{self.name} makes no aclnn call, and torch chooses formats and outputs"
        return [no_effect(key, why) for key in keys]

    def run(self, job: Job) -> DeviceRun:
        from harness.backends.torch_device.execution import execute
        from harness.backends.torch_device.state import exact_mode, is_dead

        try:
            with exact_mode(self.device, deterministic=job.settings.repeat > 1):
                return execute(job, self.device)
        except Exception as error:
            self.broken = is_dead(self.device, error)
            raise
