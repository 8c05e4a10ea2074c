"""What TTK's plugins import from `ttk.utilities`."""

from __future__ import annotations

import importlib
from collections.abc import Callable
from typing import Any

from harness.tensors.arrays import from_numpy, to_numpy


def _getter(package: str, name: str) -> Callable[[], Any]:
    return lambda: getattr(importlib.import_module(package), name)


_PACKAGES = {
    "ml_dtypes": ("bfloat16", "int4", "float8_e4m3fn", "float8_e5m2"),
    "en_dtypes": ("hifloat8", "float4_e2m1", "float4_e1m2", "float8_e8m0"),
}
_NAMES = {f"numpy_{name}": _getter(package, name) for package, names in _PACKAGES.items() for name in names}
globals().update(_NAMES, numpy_to_torch_tensor=from_numpy, torch_to_numpy_tensor=to_numpy)
__all__ = ["numpy_to_torch_tensor", "torch_to_numpy_tensor"]  # noqa: F822
__all__ += list(_NAMES)
