"""Helper operators on the host, for those whose kernel is not given.

Each takes the inputs and then the attributes of CANN's operator of that type. The launch has settled the outputs'
shapes and dtypes, so a result is only converted and broadcast into them.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import torch
from torch import Tensor
from torch.nn import functional

from harness.core.errors import Unverified

StandIn = Callable[..., Tensor | tuple[Tensor, ...]]
_PAD_MODES = {"constant": "constant", "reflect": "reflect", "edge": "replicate", "circular": "circular"}


def _widened(x: Tensor) -> Tensor:
    return x.float() if x.dtype in (torch.float16, torch.bfloat16) else x


def _elementwise(function: Callable[..., Tensor]) -> StandIn:
    return lambda *arguments: function(*(_widened(x) if isinstance(x, Tensor) else x for x in arguments))


def _copy(x: Tensor, *_: Any) -> Tensor:
    return x


def _divide(x: Tensor, y: Tensor) -> Tensor:
    is_whole = not (x.is_floating_point() or x.is_complex())
    return torch.div(x, y, rounding_mode="trunc" if is_whole else None)


def _reduce(function: Callable[..., Tensor], x: Tensor, axes: Tensor, *_: Any) -> Tensor:
    return function(_widened(x), axes.reshape(-1).tolist() or list(range(x.dim())))


def _cumsum(x: Tensor, axis: Tensor, exclusive: bool = False, reverse: bool = False) -> Tensor:
    if exclusive or reverse:
        raise Unverified("a stand-in for an exclusive or reversed Cumsum is not modelled")
    return _widened(x).cumsum(int(axis))


def _pad(x: Tensor, paddings: Tensor, value: Tensor | None, mode: str, are_paired: bool) -> Tensor:
    if mode.lower() not in _PAD_MODES:
        raise Unverified(f"a stand-in for PadV3 in the mode '{mode}' is not modelled")
    pairs = (paddings.reshape(-1, 2) if are_paired else paddings.reshape(2, -1).T).tolist()
    if mode.lower() == "constant":
        return functional.pad(
            x, [n for pair in reversed(pairs) for n in pair], value=0 if value is None else value.item()
        )
    for axis, pair in enumerate(pairs):  # torch has these modes only for a few ranks, so it pads the positions
        positions = functional.pad(torch.arange(x.shape[axis])[None], pair, _PAD_MODES[mode.lower()])
        x = x.index_select(axis, positions[0])
    return x


def _sort(x: Tensor, axis: int, descending: bool, *_: Any) -> tuple[Tensor, ...]:
    return tuple(x.sort(dim=axis, descending=bool(descending), stable=True))


_COPIES = "Contiguous ViewCopy CopyNpuToNpu TensorMove Cast BroadcastTo Expand"
STAND_INS: dict[str, StandIn] = {
    **dict.fromkeys(_COPIES.split(), _copy),
    "Transpose": lambda x, order=None: x if order is None else x.permute(order.tolist()),
    "Fill": lambda _, value: value.reshape(()),
    "ZerosLike": torch.zeros_like,
    "OnesLike": torch.ones_like,
    "PadV3": _pad,
    "Sort": _sort,
    "Cumsum": _cumsum,
    "Add": _elementwise(torch.add),
    "Sub": _elementwise(torch.sub),
    "Mul": _elementwise(torch.mul),
    "Muls": _elementwise(torch.mul),
    "Div": _elementwise(_divide),
    "RealDiv": _elementwise(_divide),
    "Pow": _elementwise(torch.pow),
    "Maximum": _elementwise(torch.maximum),
    "Minimum": _elementwise(torch.minimum),
    "Sigmoid": _elementwise(torch.sigmoid),
    "ReduceSum": partial(_reduce, torch.sum),
    "ReduceMean": partial(_reduce, torch.mean),
    "ReduceMax": partial(_reduce, torch.amax),
    "ReduceMin": partial(_reduce, torch.amin),
}


def run(name: str, arguments: Sequence[Any], outputs: Sequence[Tensor]) -> None:
    """A name without an entry is one that our own helper has put as a copy from a view, such as Slice."""
    if not any(output.numel() for output in outputs):
        return
    try:
        results = STAND_INS.get(name, _copy)(*arguments)
        for output, result in zip(outputs, [results] if isinstance(results, Tensor) else results, strict=True):
            real = result.real if result.is_complex() and not output.is_complex() else result
            fitted = real.reshape(output.shape) if real.numel() == output.numel() else real
            output.copy_(fitted.clone())  # the two may overlap
    except (RuntimeError, TypeError, ValueError, IndexError) as error:
        raise Unverified(f"the stand-in for {name} cannot take these arguments: {error}") from None
