"""Seeing which functions of other packages compute while an executor runs."""

from __future__ import annotations

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from types import FrameType
from typing import Any

import numpy as np
import torch

from harness.registry.dependencies import PLUGIN_MODULE_PREFIX
from harness.tensors.nested import leaves

_LIBRARIES = {*sys.stdlib_module_names, "harness", "torch", "torch_npu", "numpy", "scipy", "einops", "ml_dtypes"}


@contextmanager
def computing_functions(known: set[str]) -> Iterator[set[str]]:
    """Their dotted names. Watching is slow, so it ends at a `known` one."""
    reached: set[str] = set()
    arguments: dict[FrameType, dict[int, int]] = {}

    def watch(frame: FrameType, event: str, value: Any) -> None:
        name = None
        if event == "c_call":
            name = _compiled(value)
        elif event == "return" and frame in arguments:
            name = _python(frame, value, arguments.pop(frame))
        elif event == "call" and _is_foreign(str(frame.f_globals.get("__name__"))):
            arguments[frame] = _arrays(list(frame.f_locals.values())) if frame.f_code.co_name != "<module>" else {}
        elif event == "call":
            name = _torch_operator(frame)
        if name:
            reached.add(name)
        if name in known:
            sys.setprofile(earlier)

    earlier = sys.getprofile()
    sys.setprofile(watch)
    try:
        yield reached
    finally:
        sys.setprofile(earlier)


def _python(frame: FrameType, result: Any, given: dict[int, int]) -> str | None:
    """It counts if it gives new tensors, or writes to or refuses those that it got. Handing them back is no work."""
    changed = _arrays(result).items() - given.items()
    is_computing = bool(given) if result is None else bool(changed)
    return f"{frame.f_globals['__name__']}.{frame.f_code.co_name}" if is_computing else None


def _torch_operator(frame: FrameType) -> str | None:
    if frame.f_globals.get("__name__") != "torch._ops" or frame.f_code.co_name != "__call__":
        return None
    name = str(frame.f_locals.get("self"))
    return None if name.startswith(("aten.", "prim", "profiler.")) else f"torch.ops.{name}"


def _compiled(function: Any) -> str | None:
    module = getattr(function, "__module__", None)
    return f"{module}.{function.__name__}" if isinstance(module, str) and _is_foreign(module) else None


def _is_foreign(module: str) -> bool:
    return module.partition(".")[0] not in _LIBRARIES and not module.startswith((PLUGIN_MODULE_PREFIX, "pydantic"))


def _arrays(values: Any) -> dict[int, int]:
    """By identity, each with torch's count of the writes to it."""
    found = (value for value in leaves(values) if isinstance(value, torch.Tensor | np.ndarray))
    return {id(value): getattr(value, "_version", 0) for value in found}
