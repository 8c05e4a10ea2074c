"""The state of torch that ATK plugins count on, and the state that they must not leave behind."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext

import torch

from harness.compat.atk.npu import npu_on_cpu

_depth = 0

# Around the call path and the kernels, which should not pay for the modes that watch a plugin's torch calls.
unwatched = torch._C.DisableTorchFunction


def is_active() -> bool:
    return _depth > 0


def is_plugin(api_class: type) -> bool:
    return not api_class.__module__.startswith("harness.")


def environment_for(plugin_runs: bool, npu_by_name: bool = True) -> AbstractContextManager[None]:
    return as_in_atk(npu_by_name) if plugin_runs else nullcontext()


@contextmanager
def as_in_atk(npu_by_name: bool = True) -> Iterator[None]:
    """A switch that one plugin throws would otherwise change the cases that its worker runs next."""
    global _depth
    deterministic = torch.are_deterministic_algorithms_enabled()
    default_dtype = torch.get_default_dtype()
    threads = torch.get_num_threads()
    gradients = torch.is_grad_enabled()
    _depth += 1
    try:
        with npu_on_cpu(npu_by_name):
            yield
    finally:
        _depth -= 1
        if torch.are_deterministic_algorithms_enabled() != deterministic:
            torch.use_deterministic_algorithms(deterministic)
        if torch.get_default_dtype() != default_dtype:
            torch.set_default_dtype(default_dtype)
        if torch.get_num_threads() != threads:
            torch.set_num_threads(threads)
        torch.set_grad_enabled(gradients)
