"""Declaring an operator together with the rules that its page states."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeVar

import torch
from torch import Tensor

from harness.backends.emulator.kernel import (
    Kernel,
    broadcast_shape,
    format_of,
    require,
    require_dtype,
    require_rank,
    require_same_dtype,
    require_shape,
    widen,
)
from harness.core import opspec
from harness.core.errors import Unverified
from harness.core.signature import Parameter
from harness.registry.names import register

Function = TypeVar("Function", bound=Callable[..., Any])

INDEX = "int32 int64"
REAL = "floats fp64 ints"
ANY = "floats fp64 ints uints bool complex"

_RANK_OF_FORMAT = {"NC": 2, "NCL": 3, "NCHW": 4, "NHWC": 4, "NCDHW": 5, "NDHWC": 5}
_TILED_FORMATS = ("NC1HWC0", "NC1HWC0_C04", "NDC1HWC0", "FRACTAL_Z", "FRACTAL_Z_3D", "FRACTAL_NZ")
_WIDE_UNSIGNED = ("torch.uint16", "torch.uint32", "torch.uint64")


@dataclass(frozen=True)
class Rules:
    """What phase one checks. A rule names parameters, or `*` for all tensors; NULL ones are ignored."""

    ranks: tuple[int, int] = (0, 8)  # least and greatest, of the first tensor
    formats: str = ""  # of every tensor that has the first one's rank
    same_dtype: str = ""
    same_shape: str = ""
    broadcast: str = ""
    typed: Mapping[str, str] = field(default_factory=dict)  # parameters, and the dtypes that they may have

    def check(self, arguments: Mapping[str, Any]) -> None:
        tensors = dict(_tensors(arguments, "*"))
        require(tensors, "the tensor list is empty")
        name, first = next(iter(tensors.items()))
        require_rank(first, name, *self.ranks)
        for name, tensor in tensors.items():
            _check_format(tensor, name, self.formats if tensor.dim() == first.dim() else "")
        for names, allowed in self.typed.items():
            for name, tensor in _tensors(arguments, names):
                require_dtype(tensor, name, allowed)
        require_same_dtype(**dict(_tensors(arguments, self.same_dtype)))
        alike = list(_tensors(arguments, self.same_shape))
        for name, tensor in alike[1:]:
            require_shape(tensor, name, alike[0][1].shape)
        if self.broadcast:
            broadcast_shape(*(tensor.shape for _, tensor in _tensors(arguments, self.broadcast)))


def operator(op: str, *, in_place: bool = False, moves: bool = False, **rules: Any) -> Callable[[Function], Function]:
    """Like `kernel`, with `rules` as in `Rules`. The function gets narrow floats as fp32, and writes to no input.

    `moves` is for an operator that does no arithmetic, whose floats stay as they are.
    With `in_place`, the function also serves the `aclnnInplace` twin.
    """
    checks = Rules(**rules)

    def decorate(function: Function) -> Function:
        # The rules call the first parameter by this name in the twin too.
        first = opspec.built_in_signature(op).parameters[0].name
        for each in (op, opspec.in_place_twin(op)) if in_place else (op,):
            _register(each, first, checks, moves, function)
        return function

    return decorate


def _register(op: str, first: str, rules: Rules, moves: bool, function: Callable[..., Any]) -> None:
    signature = opspec.built_in_signature(op)
    names = [first, *(parameter.name for parameter in signature.inputs[1:])]
    written = [p for p in signature.parameters if p.is_written]
    wanted = [name for name, p in inspect.signature(function).parameters.items() if p.kind == p.KEYWORD_ONLY]

    def run(*inputs: Any, **targets: Any) -> Any:
        rules.check(dict(zip(names, inputs, strict=True)) | targets)
        result = function(*(_operand(value, moves) for value in inputs), **{name: targets[name] for name in wanted})
        if isinstance(result, Tensor):
            _check_cast(result, written[0], targets.get(written[0].name, inputs[0]))
        return result

    register("kernel", op, Kernel(signature, run, signature.outputs))


def _operand(value: Any, moves: bool) -> Any:
    if isinstance(value, list):
        return [_operand(member, moves) for member in value]
    if not isinstance(value, Tensor):
        return value
    if str(value.dtype) in _WIDE_UNSIGNED:  # torch has few operators for these; storing the result wraps it back
        return value.to(torch.int64)
    return value if moves else widen(value)


def _check_cast(result: Tensor, parameter: Parameter, target: Tensor) -> None:
    require(torch.can_cast(result.dtype, target.dtype), f"{parameter.name} cannot hold a result of {result.dtype}")


def _tensors(arguments: Mapping[str, Any], names: str) -> Iterator[tuple[str, Tensor]]:
    for name in arguments if names == "*" else names.split():
        value = arguments.get(name)
        if isinstance(value, Tensor):
            yield name, value
        elif isinstance(value, list):
            yield from ((f"{name}[{i}]", member) for i, member in enumerate(value) if isinstance(member, Tensor))


def _check_format(tensor: Tensor, name: str, allowed: str) -> None:
    given = format_of(tensor)
    if allowed:
        require(given in allowed.split(), f"{name} has the format {given}, which is not among {allowed}")
        rank = _RANK_OF_FORMAT.get(given, tensor.dim())
        require(rank == tensor.dim(), f"{name} has rank {tensor.dim()}, which does not fit the format {given}")
    if given in _TILED_FORMATS or (allowed and given.endswith("HWC")):
        raise Unverified(f"the emulator does not model the format {given} of {name}")


def expanded(tensor: Tensor, name: str, shape: Sequence[int]) -> Tensor:
    fits = broadcast_shape(tensor.shape, shape) == tuple(shape)
    require(fits, f"{name} has the shape {list(tensor.shape)}, which does not broadcast to {list(shape)}")
    return tensor.expand(tuple(shape))


def per_axis(values: Sequence[int], name: str, axes: int, least: int = 1) -> list[int]:
    """One number for each spatial axis, given as such or as one for all."""
    require(len(values) in (1, axes), f"{name} holds {len(values)} numbers and must hold 1 or {axes}")
    require(min(values) >= least, f"{name} is {list(values)} and must not go below {least}")
    return list(values) * (axes // len(values))


def total(tensor: Tensor, axes: Sequence[int], keepdim: bool = False) -> Tensor:
    """A sum that, unlike torch's, adds nothing up when given no axes."""
    return tensor.sum(tuple(axes), keepdim) if axes else tensor


def masked(results: Sequence[Tensor], mask: Sequence[bool]) -> list[Tensor | None]:
    """The results that an `outputMask` asks for."""
    require(len(mask) == len(results), f"outputMask holds {len(mask)} flags and must hold {len(results)}")
    return [result if wanted else None for result, wanted in zip(results, mask, strict=True)]


def require_cube_math_type(mode: int) -> None:
    require(0 <= mode <= 4, f"cubeMathType is {mode}, outside 0 to 4")
