"""Running a PyPTO kernel on prefilled outputs, with the reruns that the checks call for."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence

import numpy as np
import torch
from numpy.typing import NDArray

from harness.backends.aclnn.buffers import FILLS, still_filled
from harness.core import dtypes
from harness.core.results import Finding
from harness.core.settings import Settings
from harness.registry.backend import DeviceRun, Slot
from harness.tensors.raw import bytes_of, same_bytes, tensor_of

# From the inputs and outputs before a run to the same after it.
Launch = Callable[[list[torch.Tensor]], list[torch.Tensor]]


def run_checked(
    launch: Launch, inputs: Sequence[torch.Tensor], slots: dict[str, Slot], settings: Settings
) -> DeviceRun:
    def run(fill: int) -> list[torch.Tensor]:
        copies = [tensor.clone(memory_format=torch.contiguous_format) for tensor in inputs]
        return launch(copies + [_prefilled(slot, fill) for slot in slots.values()])

    count, names = len(inputs), tuple(slots)
    after = run(FILLS[0])
    outputs = after[count:]
    findings = []
    if settings.memory_checks:
        # A TestBuilder test cannot declare an input as written in place, so this may be meant.
        findings += [
            Finding("input_modified", f"the kernel modified its input {position}", warning=True)
            for position, tensor in enumerate(inputs)
            if not same_bytes(bytes_of(tensor), bytes_of(after[position]))
        ]
        suspects = [_still_filled(output, FILLS[0]) for output in outputs]
        if any(indexes.size for indexes in suspects):
            # A right value may equal one fill, but not two.
            for name, first, again in zip(names, suspects, run(FILLS[1])[count:], strict=True):
                if (unwritten := np.intersect1d(first, _still_filled(again, FILLS[1]))).size:
                    start = [int(index) for index in np.unravel_index(unwritten[0], again.shape)]
                    where = f"{unwritten.size} of {again.numel()} elements, the first at {start}"
                    findings.append(Finding("unwritten_output", f"{name} was never written in {where}"))
    for number in range(2, settings.repeat + 1):
        repeated = run(FILLS[0])[count:]
        if not all(map(same_bytes, map(bytes_of, outputs), map(bytes_of, repeated))):
            findings.append(Finding("nondeterministic", f"the outputs differ between run 1 and run {number}"))
            break
    return DeviceRun(tuple(outputs), names, findings=tuple(findings))


def _prefilled(slot: Slot, fill: int) -> torch.Tensor:
    return tensor_of(np.full(math.prod(slot.shape) * slot.dtype.size, fill, np.uint8), slot.shape, slot.dtype)


def _still_filled(tensor: torch.Tensor, fill: int) -> NDArray[np.intp]:
    return still_filled(bytes_of(tensor), dtypes.from_torch(tensor.dtype), fill)
