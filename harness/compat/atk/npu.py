"""A stand-in for torch_npu, under which the `npu` device is the CPU. It computes no NPU operator."""

from __future__ import annotations

import ast
import os
import re
import sys
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from functools import cache
from importlib.machinery import PathFinder
from pathlib import Path
from types import ModuleType, SimpleNamespace
from typing import Any, NoReturn

import torch
from torch.overrides import TorchFunctionMode

from harness.core import dtypes
from harness.core.errors import CaseError, Unverified

_NPU_DEVICE = re.compile(r"npu(:\d+)?")


def real_one_in_use() -> bool:
    """Whether torch_npu is imported already, or is installed on a machine where it can work."""
    loaded = sys.modules.get("torch_npu")
    return loaded is not _torch_npu if loaded else _is_installed_with_cann()


@cache
def _is_installed_with_cann() -> bool:
    return "ASCEND_HOME_PATH" in os.environ and PathFinder.find_spec("torch_npu") is not None


@contextmanager
def npu_on_cpu(by_name: bool) -> Iterator[None]:
    """Inside, `.npu()` and `torch.npu` work, and with `by_name` so do `.to("npu")` and `device="npu"`. Re-entrant."""
    if "npu" in vars(torch) or real_one_in_use():
        yield
        return
    added = [(torch, _npu), (torch.Tensor, _same), (torch.nn.Module, _same)]
    for owner, value in added:
        setattr(owner, "npu", value)  # noqa: B010  (none of them declares it)
    try:
        with _NpuIsCpu() if by_name else nullcontext():
            yield
    finally:
        for owner, _ in added:
            delattr(owner, "npu")


@cache
def is_named_in(folder: Path) -> bool:
    """Whether a Python file here may ask for the device by name, and not merely compare something with the name.

    Serving that name means watching every torch call, which makes a golden that loops over elements far slower.
    """
    for path in folder.glob("*.py"):
        try:
            with warnings.catch_warnings():
                warnings.simplefilter("ignore")
                nodes = list(ast.walk(ast.parse(path.read_bytes())))
        except (OSError, SyntaxError, ValueError):
            continue  # nor can it be imported
        operands = [side for node in nodes if isinstance(node, ast.Compare) for side in (node.left, *node.comparators)]
        compared = {item for operand in operands for item in getattr(operand, "elts", [operand])}
        texts = (str(node.value) for node in nodes if isinstance(node, ast.Constant) and node not in compared)
        if any(text.startswith("npu") for text in texts):
            return True
    return False


class _NpuIsCpu(TorchFunctionMode):
    def __torch_function__(self, func: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        kwargs = kwargs or {}
        if _is_npu(kwargs.get("device")):
            kwargs = {**kwargs, "device": "cpu"}
        if func is torch.device and args and _is_npu(args[0]):
            return torch.device("cpu")
        if getattr(func, "__name__", "") in ("to", "_parse_to"):
            args = ["cpu" if _is_npu(argument) else argument for argument in args]
        return func(*args, **kwargs)


def _is_npu(device: Any) -> bool:
    return isinstance(device, str) and _NPU_DEVICE.fullmatch(device) is not None


def _same(value: Any, /, *args: Any, **kwargs: Any) -> Any:
    return value


def _nothing(*args: Any, **kwargs: Any) -> None:
    return None


def _pack_int4(weight: torch.Tensor, inner_k_tiles: int = 0) -> torch.Tensor:
    """Eight values to an int32, the first in the lowest bits."""
    nibbles = weight.to(torch.uint8) & 0xF
    return (nibbles[..., 0::2] | nibbles[..., 1::2] << 4).contiguous().view(torch.int32)


def _format_cast(tensor: torch.Tensor, acl_format: int) -> torch.Tensor:
    """A plain format is only a label. A blocked one would have to move the elements, out of torch's sight."""
    name = dtypes.FORMAT_NAMES.get(int(acl_format), str(acl_format))
    if name not in ("ND", "NC", "NCL", "NCHW", "NCDHW"):
        raise Unverified(f"torch_npu.npu_format_cast to {name} needs the real torch_npu, so nothing was compared")
    return tensor


def _operator(name: str) -> Callable[..., NoReturn]:
    if not name.lstrip("_").startswith("npu_"):
        raise AttributeError(f"the stand-in for torch_npu has no '{name}'")

    def refuse(*args: Any, **kwargs: Any) -> NoReturn:
        raise CaseError(f"torch_npu.{name} needs the real torch_npu and an NPU")

    return refuse


_SETTERS = (
    "set_device set_compile_mode set_option synchronize empty_cache manual_seed manual_seed_all _set_rng_state_offset"
)
_npu = ModuleType("torch_npu.npu")
vars(_npu).update(
    dict.fromkeys(_SETTERS.split(), _nothing),
    is_available=lambda: True,
    device_count=lambda: 1,
    current_device=lambda: 0,
    device=nullcontext,
    get_device_name=lambda device=None: "CPU stand-in",
    current_stream=lambda device=None: SimpleNamespace(synchronize=_nothing, npu_stream=0),
    config=SimpleNamespace(allow_internal_format=False),
    matmul=SimpleNamespace(allow_hf32=False),
    conv=SimpleNamespace(allow_hf32=False),
)
_torch_npu = ModuleType("torch_npu")
vars(_torch_npu).update(
    npu=_npu,
    npu_format_cast=_format_cast,
    npu_convert_weight_to_int4pack=_pack_int4,
    __getattr__=_operator,
)
MODULES = {
    module.__name__: module
    for module in (_torch_npu, _npu, ModuleType("torch_npu.contrib"), ModuleType("torch_npu.contrib.transfer_to_npu"))
}
