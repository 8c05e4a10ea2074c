"""Declaring an emulator kernel, and the checks that kernels share."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from typing import Any, NoReturn, TypeVar

import numpy as np
import torch

from harness.core import dtypes
from harness.core.dtypes import DType
from harness.core.errors import CaseError, Refusal
from harness.core.signature import Signature
from harness.core.statuses import PARAM_INVALID
from harness.registry.names import layer_for
from harness.registry.operators import declare_operator

Function = TypeVar("Function", bound=Callable[..., Any])


@dataclass(frozen=True)
class Kernel:
    signature: Signature  # the one that it was written for
    function: Callable[..., Any]
    wanted_outputs: tuple[str, ...]  # the function's keyword-only parameters


def kernel(op: str, signature: str | None = None, *, dtypes: str = "") -> Callable[[Function], Function]:
    """Register a function as the emulator's kernel for `op`.

    It gets the inputs by position: tensors as views of emulated device memory, arrays and lists as lists,
    scalars and plain values as Python values, NULL as None. It gets an output only by naming it as a
    keyword-only parameter. It returns a result for each `out`, `dynamic` and `inout` parameter in order,
    which must have that tensor's shape and is rounded to its dtype. None leaves a tensor as it is.

    `signature` and `dtypes` declare the operator too, as `harness.operator` does.
    """

    def decorate(function: Function) -> Function:
        registry, file = layer_for(function)
        if signature or dtypes:
            declare_operator(registry, file, op, signature, dtypes=dtypes)
        declared = registry.spec(op).signature
        if not declared:
            raise CaseError(f"{op} is not declared yet: give its kernel a signature, such as 'tensor x, out y'")
        wanted = tuple(name for name in _keyword_only(function) if name in declared.outputs)
        registry.add("kernel", op, Kernel(declared, function, wanted), file)
        return function

    return decorate


def _keyword_only(function: Callable[..., Any]) -> list[str]:
    if inspect.isbuiltin(function):  # torch's operators, which do not show their parameters
        return []
    return [name for name, p in inspect.signature(function).parameters.items() if p.kind == p.KEYWORD_ONLY]


def refuse(message: str, status: int = PARAM_INVALID) -> NoReturn:
    """Reject the arguments, as phase one of a real operator does."""
    raise Refusal(status, message)


def require(condition: object, message: str, status: int = PARAM_INVALID) -> None:
    if not condition:
        refuse(message, status)


def dtype_of(tensor: torch.Tensor) -> DType:
    """An argument of a coded dtype holds decoded values, so only its descriptor tells."""
    return tensor.descriptor.dtype if hasattr(tensor, "descriptor") else dtypes.from_torch(tensor.dtype)


def require_dtype(tensor: torch.Tensor, name: str, allowed: str | Collection[DType]) -> None:
    allowed = dtypes.parse_set(allowed) if isinstance(allowed, str) else allowed
    if (dtype := dtype_of(tensor)) not in allowed:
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


def broadcast_shape(*shapes: Sequence[int]) -> tuple[int, ...]:
    try:
        return np.broadcast_shapes(*shapes)
    except ValueError:
        refuse(f"the shapes {' and '.join(str(list(shape)) for shape in shapes)} do not broadcast")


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
