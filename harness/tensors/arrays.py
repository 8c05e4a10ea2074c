"""Tensors as numpy arrays and back, with bf16 and fp8 in the dtypes of ml_dtypes."""

from __future__ import annotations

from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray

_BITS = {"bfloat16": "int16", "float8_e4m3fn": "uint8", "float8_e5m2": "uint8"}


def to_numpy(tensor: torch.Tensor) -> NDArray[Any]:
    """It shares the tensor's memory."""
    name = str(tensor.dtype).removeprefix("torch.")
    if name not in _BITS:
        return tensor.detach().numpy()
    import ml_dtypes

    return tensor.detach().view(getattr(torch, _BITS[name])).numpy().view(getattr(ml_dtypes, name))


def from_numpy(values: Any) -> torch.Tensor:
    """A copy of an array or a number."""
    array = np.array(values, order="C")
    name = array.dtype.name
    if name in _BITS:
        return torch.from_numpy(array.view(_BITS[name])).view(getattr(torch, name))
    return torch.from_numpy(array.view(name))  # torch knows int64 as `long`, and not as `longlong`
