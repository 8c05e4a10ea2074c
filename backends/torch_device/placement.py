"""Copies of a case's inputs on a torch device, laid out as the case and the settings ask."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np
import torch

from harness.backends.aclnn.buffers import AROUND_INPUT, View
from harness.backends.aclnn.layouts import layout_of
from harness.core import dtypes
from harness.core.case import Inputs, Layout, ListSpec, Spec, TensorSpec, contiguous_strides
from harness.registry.backend import Job
from harness.tensors.raw import bytes_of, same_bytes, tensor_of


@dataclass(frozen=True)
class Copy:
    name: str  # such as `x`, or `x[2]` in a list
    original: torch.Tensor
    tensor: torch.Tensor

    @property
    def is_modified(self) -> bool:
        return not same_values(self.original, self.tensor.cpu())


class Placement:
    """Fresh inputs for one run."""

    def __init__(self, job: Job, device: torch.device) -> None:
        self._strided = job.settings.strided
        self._device = device
        self.copies: list[Copy] = []
        self.inputs: Inputs = {
            name: self._place(name, value, job.case.spec(name)) for name, value in job.inputs.items()
        }

    def _place(self, name: str, value: Any, spec: Spec) -> Any:
        if isinstance(spec, ListSpec):
            items = enumerate(zip(value, spec.items, strict=True))
            return type(value)(self._place(f"{name}[{index}]", *item) for index, item in items)
        if not isinstance(value, torch.Tensor):
            return value
        layout = layout_of(value, spec.layout if isinstance(spec, TensorSpec) else Layout(), self._strided)
        tensor = _laid_out(value, layout, self._device)
        self.copies.append(Copy(name, value, tensor))
        return tensor


def _laid_out(host: torch.Tensor, layout: Layout, device: torch.device) -> torch.Tensor:
    shape = tuple(host.shape)
    view = View(shape, dtypes.from_torch(host.dtype), layout.strides or contiguous_strides(shape), layout.offset)
    if view.is_dense or not host.numel():
        return host.detach().to(device, copy=True)
    # The gaps hold NaN, so that a kernel that ignores the strides spoils its result.
    storage = np.full(view.size, AROUND_INPUT, np.uint8)
    elements = view.elements(storage)
    elements[...] = bytes_of(host).view(elements.dtype).reshape(elements.shape)
    flat = tensor_of(storage, (view.size // view.dtype.size,), view.dtype)
    return flat.to(device).as_strided(shape, view.strides, view.offset)


def same_values(first: torch.Tensor, second: torch.Tensor) -> bool:
    """Bit for bit, so that NaN equals itself."""
    return first.shape == second.shape and same_bytes(bytes_of(first), bytes_of(second))
