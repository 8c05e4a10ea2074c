"""A fake torch_npu: two cards whose tensors call themselves `npu` and keep their values in hidden CPU tensors.

Importing it changes torch for the whole process, so only workers and child processes may.
"""

import time
from types import SimpleNamespace

import torch
from torch.utils._pytree import tree_flatten, tree_map_only
from torch.utils.backend_registration import _setup_privateuseone_for_python_backend

aten = torch.ops.aten
state = SimpleNamespace(card=0, queue_is_dead=False, atomic_sums=0)
DEAD_QUEUE = "The Inner error is reported as above. The process exits for this inner error"


def require_queue():
    """Once a launch has failed on the task queue's thread, nothing more runs in the process."""
    if state.queue_is_dead:
        raise RuntimeError(DEAD_QUEUE)


def fail_in_queue(message):
    state.queue_is_dead = True
    raise RuntimeError(message)


def _as_on_the_chip(func, args, kwargs):
    if func is aten.convolution.default and npu.conv.allow_hf32 and args[0].dtype == torch.float32:
        args = (*((tensor.view(torch.int32) & -4096).view(torch.float32) for tensor in args[:2]), *args[2:])
    result = func(*args, **kwargs)
    if func is aten.index_add.default and not torch.are_deterministic_algorithms_enabled():
        state.atomic_sums += 1  # their order varies, and with it the last bit
        result.view(torch.int32).bitwise_xor_(state.atomic_sums % 2)
    return result


class Event:
    def __init__(self, enable_timing=False):
        assert enable_timing

    def record(self):
        self.moment = time.perf_counter()

    def elapsed_time(self, end):
        assert end.moment >= self.moment
        return 0.25


npu = SimpleNamespace(
    Event=Event,
    is_available=lambda: True,
    is_initialized=lambda: True,
    _is_in_bad_fork=lambda: False,
    device_count=lambda: 2,
    current_device=lambda: state.card,
    set_device=lambda device: setattr(state, "card", getattr(device, "index", device)),
    manual_seed=lambda seed: None,
    manual_seed_all=lambda seed: None,
    synchronize=require_queue,
    conv=SimpleNamespace(allow_hf32=True),
    matmul=SimpleNamespace(allow_hf32=False),
)


class NpuTensor(torch.Tensor):
    __torch_function__ = torch._C._disabled_torch_function_impl

    @staticmethod
    def __new__(cls, hidden):
        layout = {"strides": hidden.stride(), "storage_offset": hidden.storage_offset(), "dtype": hidden.dtype}
        tensor = torch.Tensor._make_wrapper_subclass(cls, hidden.shape, device=f"npu:{state.card}", **layout)
        tensor.hidden = hidden
        return tensor

    @classmethod
    def __torch_dispatch__(cls, func, types, args=(), kwargs=None):
        require_queue()
        kwargs = dict(kwargs or {})
        tensors = [item for item in tree_flatten((args, kwargs))[0] if isinstance(item, torch.Tensor)]
        if func is not aten.copy_.default and any(not isinstance(t, cls) and t.dim() for t in tensors):
            raise RuntimeError("Expected all tensors to be on the same device, but found npu and cpu")
        to_host = kwargs.get("device") == torch.device("cpu")
        if "device" in kwargs:
            kwargs["device"] = torch.device("cpu")
        plain_args, plain_kwargs = tree_map_only(cls, lambda tensor: tensor.hidden, (args, kwargs))
        result = _as_on_the_chip(func, plain_args, plain_kwargs)
        if func._schema.is_mutable:
            return kwargs.get("out", args[0])
        return result if to_host else tree_map_only(torch.Tensor, cls, result)


def npu_format_cast(tensor, format):
    cast = tensor.clone()
    cast.npu_format = format
    return cast


def _empty(size, dtype=None, **_):
    return NpuTensor(torch.empty(size, dtype=dtype))


def _empty_strided(size, stride, dtype=None, **_):
    return NpuTensor(torch.empty_strided(size, stride, dtype=dtype))


def _copy_from(source, target, non_blocking=False):
    getattr(target, "hidden", target).copy_(getattr(source, "hidden", source))
    return target


_setup_privateuseone_for_python_backend("npu", npu)
_library = torch.library.Library("aten", "IMPL")
_library.impl("empty.memory_format", _empty, "PrivateUse1")
_library.impl("empty_strided", _empty_strided, "PrivateUse1")
_library.impl("_copy_from", _copy_from, "PrivateUse1")
