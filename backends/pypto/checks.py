"""Running a PyPTO kernel on prefilled outputs, with the reruns that the checks call for."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from functools import partial

import numpy as np
import torch

from harness.backends.aclnn.buffers import FILLS
from harness.backends.aclnn.prefill import Stale, find_hidden, find_stale
from harness.backends.aclnn.runtime import Bytes
from harness.core.results import Finding, no_effect
from harness.core.settings import Settings, flags_of
from harness.registry.backend import DeviceRun, Slot
from harness.tensors.raw import bytes_of, same_bytes, tensor_of

# From the inputs and outputs before a run to the same after it.
Launch = Callable[[list[torch.Tensor]], list[torch.Tensor]]
_IDLE = {
    "strided": "a PyPTO test gets contiguous tensors",
    "perf": "a PyPTO test is not timed",
    "fail_overruns": "a PyPTO test has no guard bands",
}


def run_on(launch: Launch, inputs: Sequence[torch.Tensor], slots: dict[str, Slot], fill: int) -> list[torch.Tensor]:
    copies = [tensor.clone(memory_format=torch.contiguous_format) for tensor in inputs]
    return launch(copies + [_prefilled(slot, fill) for slot in slots.values()])


def run_checked(
    launch: Launch, inputs: Sequence[torch.Tensor], slots: dict[str, Slot], settings: Settings
) -> DeviceRun:
    def by_name(tensors: list[torch.Tensor]) -> dict[str, Bytes]:
        return dict(zip(names, map(bytes_of, tensors[count:]), strict=True))

    run = partial(run_on, launch, inputs, slots)
    count, names = len(inputs), tuple(slots)
    after = run(FILLS[0])
    outputs = after[count:]
    findings = [no_effect(flags_of(name)[0], why) for name, why in _IDLE.items() if getattr(settings, name)]
    types = {name: slot.dtype for name, slot in slots.items()}
    stale: dict[str, Stale] = {}
    if settings.memory_checks:
        # A TestBuilder test cannot declare an input as written in place, so this may be meant.
        findings += [
            Finding("input_modified", f"the kernel modified its input {position}", warning=True)
            for position, tensor in enumerate(inputs)
            if not same_bytes(bytes_of(tensor), bytes_of(after[position]))
        ]
        stale = find_stale(by_name(after), types, lambda fill: by_name(run(fill)))
    for number in range(2, settings.repeat + 1):
        repeated = run(FILLS[0])[count:]
        if not all(map(same_bytes, map(bytes_of, outputs), map(bytes_of, repeated))):
            findings.append(Finding("nondeterministic", f"the outputs differ between run 1 and run {number}"))
            break
    else:
        if settings.repeat > 1 and settings.memory_checks and not stale:
            stale = find_hidden(by_name(after), types, lambda fill: by_name(run(fill)))
    findings += [elements.finding(name, slots[name].shape) for name, elements in stale.items()]
    return DeviceRun(tuple(outputs), names, findings=tuple(findings))


def _prefilled(slot: Slot, fill: int) -> torch.Tensor:
    return tensor_of(np.full(math.prod(slot.shape) * slot.dtype.size, fill, np.uint8), slot.shape, slot.dtype)
