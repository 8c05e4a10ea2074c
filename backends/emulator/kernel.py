"""Declaring an emulator kernel, and the checks that kernels share."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from typing import Any, NoReturn, TypeVar

import torch

from harness.backends.aclnn.abi import PARAM_INVALID
from harness.core import dtypes
from harness.core.dtypes import DType
from harness.core.errors import Refusal
from harness.core.signature import Signature
from harness.registry.names import register_for_user

Function = TypeVar("Function", bound=Callable[..., Any])

_DTYPE_GROUPS = {
    "floats": "fp16 bf16 fp32",
    "ints": "int8 int16 int32 int64 uint8",
    "uints": "uint16 uint32 uint64",
    "complex": "complex64 complex128",
    "fp8": "fp8_e4m3 fp8_e5m2",
}


@dataclass(frozen=True)
class Kernel:
    signature: Signature
    function: Callable[..., Any]
    dtypes: tuple[DType, ...]  # of the first tensor; empty allows any
    wanted_outputs: tuple[str, ...]  # the function's keyword-only parameters


def kernel(op: str, signature: str, *, dtypes: str = "") -> Callable[[Function], Function]:
    """Register a function as the emulator's kernel for `op`.

    It gets the inputs by position: tensors as views of emulated device memory, arrays and lists as lists,
    scalars and plain values as Python values, NULL as None. It gets an output only by naming it as a
    keyword-only parameter. It returns a result for each `out`, `dynamic` and `inout` parameter in order,
    which must have that tensor's shape and is rounded to its dtype. None leaves a tensor as it is.

    `dtypes` lists what the first tensor may be: dtype names, `floats`, `ints`, `uints`, `complex`, `fp8`.
    """

    def decorate(function: Function) -> Function:
        parsed = Signature.parse(signature)
        outputs = {parameter.name for parameter in parsed.parameters if parameter.is_pure_output}
        wanted = tuple(name for name in _keyword_only(function) if name in outputs)
        register_for_user("kernel", op, Kernel(parsed, function, dtype_set(dtypes), wanted), function)
        return function

    return decorate


def _keyword_only(function: Callable[..., Any]) -> list[str]:
    if inspect.isbuiltin(function):  # torch's operators, which do not show their parameters
        return []
    return [name for name, p in inspect.signature(function).parameters.items() if p.kind == p.KEYWORD_ONLY]


def dtype_set(words: str) -> tuple[DType, ...]:
    return tuple(dtypes.parse(name) for word in words.split() for name in _DTYPE_GROUPS.get(word, word).split())


def refuse(message: str, status: int = PARAM_INVALID) -> NoReturn:
    """Reject the arguments, as phase one of a real operator does."""
    raise Refusal(status, message)


def require(condition: object, message: str, status: int = PARAM_INVALID) -> None:
    if not condition:
        refuse(message, status)


def require_dtype(tensor: torch.Tensor, name: str, allowed: str | Collection[DType]) -> None:
    allowed = dtype_set(allowed) if isinstance(allowed, str) else allowed
    if (dtype := dtypes.from_torch(tensor.dtype)) not in allowed:
        refuse(f"{name} is {dtype}, which is not among {', '.join(map(str, allowed))}")


def require_same_dtype(**tensors: torch.Tensor | None) -> None:
    present = {name: dtypes.from_torch(tensor.dtype) for name, tensor in tensors.items() if tensor is not None}
    if len(set(present.values())) > 1:
        refuse("dtypes differ: " + ", ".join(f"{name} is {dtype}" for name, dtype in present.items()))


def require_shape(tensor: torch.Tensor, name: str, shape: Sequence[int]) -> None:
    if tuple(tensor.shape) != tuple(shape):
        message = f"{name} has the shape {list(tensor.shape)} and must have {list(shape)}"
        raise Refusal(PARAM_INVALID, message, misshapen=name)


def require_rank(tensor: torch.Tensor, name: str, least: int, greatest: int | None = None) -> None:
    greatest = least if greatest is None else greatest
    wanted = str(least) if least == greatest else f"{least} to {greatest}"
    require(least <= tensor.dim() <= greatest, f"{name} has rank {tensor.dim()} and must have {wanted}")


def format_of(tensor: torch.Tensor) -> str:
    """The format in an argument's descriptor, such as `ND`."""
    return dtypes.FORMAT_NAMES[tensor.descriptor.format]  # type: ignore[attr-defined]


def widen(tensor: torch.Tensor) -> torch.Tensor:
    """Narrow floats as fp32, in which the vector and cube units accumulate. Anything else as it is."""
    if tensor.is_floating_point() and tensor.element_size() < 4:
        return tensor.float()
    return tensor.to(torch.complex64) if tensor.dtype == torch.complex32 else tensor


def axis_of(axis: int, rank: int, name: str = "dim") -> int:
    """An axis counted from the front. As in torch, a 0-d tensor has the axes -1 and 0."""
    rank = max(rank, 1)
    require(-rank <= axis < rank, f"{name} {axis} is outside [{-rank}, {rank})")
    return axis % rank
