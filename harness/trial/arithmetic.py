"""Running a golden that is written in torch under another arithmetic than its own."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Any

import numpy as np
import torch
from torch.overrides import TorchFunctionMode

from harness.tensors.nested import leaves, map_leaves

Keywords = dict[str, Any]

_CASTS = {"double": torch.float64, "float": torch.float32, "half": torch.float16, "bfloat16": torch.bfloat16}
_EXITS = ("numpy", "__array__", "tolist", "quantize_per_tensor", "quantize_per_channel")
_DIVISIONS = ("div", "div_", "divide", "true_divide", "__truediv__", "__itruediv__")
_FLOOR_DIVISIONS = ("floor_divide", "__floordiv__")
_COMPARISONS = {
    *(spelling for name in ("eq", "ne", "gt", "ge", "lt", "le") for spelling in (name, f"__{name}__")),
    *("greater", "greater_equal", "less", "less_equal", "not_equal", "threshold", "_threshold", "hardshrink"),
}
# Beyond this length no kernel adds one by one, and doing so would excuse errors of percents.
_LONGEST_IN_ORDER = 2**16


class Arithmetic(TorchFunctionMode):
    """Floats stay in `dtype` where the golden casts them to fp32 or fp64, and unless `as_written` to anything."""

    def __init__(self, dtype: torch.dtype, as_written: bool) -> None:
        super().__init__()
        self.dtype = dtype
        self.as_written = as_written
        self.left_torch = False  # whether the golden went on in numpy or the like, out of sight

    def __torch_function__(self, func: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        name, kwargs = getattr(func, "__name__", ""), kwargs or {}
        if not (args and _is_float(args[0])):
            return self.apply(name, func, args, kwargs)
        self.left_torch |= name in _EXITS
        if name in _CASTS:
            func, args = torch.Tensor.to, (args[0], _CASTS[name])
        if name != "view":
            args = tuple(map(self._kept, args))
            kwargs = {key: self._kept(value) for key, value in kwargs.items()}
        try:
            return self.apply(name, func, args, kwargs)
        except RuntimeError:  # the golden has a constant in the dtype that it meant to cast to
            alike = [arg.to(self.dtype) if _is_float(arg) else arg for arg in args]
            return self.apply(name, func, tuple(alike), kwargs)

    def apply(self, name: str, func: Callable[..., Any], args: tuple[Any, ...], kwargs: Keywords) -> Any:
        result = func(*args, **kwargs)
        if name in ("sum", "mean", "cumsum") and _is_float(result) and result.dtype == torch.float32:
            _redo_in_order(name, args, kwargs, result)
        return result

    def _kept(self, value: Any) -> Any:
        is_cast = isinstance(value, torch.dtype) and value.is_floating_point
        return self.dtype if is_cast and (value.itemsize >= 4 or not self.as_written) else value


class Shaken(Arithmetic):
    """Each result that `grid` cannot hold is off by up to `size` of itself. Equal values err alike.

    What needs no rounding is left alone, so the inputs, their copies and exact results keep their side of any step.
    """

    def __init__(self, size: float, draw: int, grid: torch.dtype) -> None:
        super().__init__(torch.float64, as_written=True)
        self._size, self._grid = size, grid
        self._key = np.uint32((draw + 1) * 0x9E3779B9 % 2**32)

    def apply(self, name: str, func: Callable[..., Any], args: tuple[Any, ...], kwargs: Keywords) -> Any:
        rounding = "floor" if name in _FLOOR_DIVISIONS else kwargs.get("rounding_mode")
        if rounding and len(args) == 2 and _is_float(args[0]) and not _is_in_place(name):
            return getattr(torch, rounding)(self.apply("div", torch.div, args, {}))
        if name == "round" and kwargs.get("decimals") and _is_float(args[0]):
            factor = 10.0 ** kwargs["decimals"]
            return self.apply("mul", torch.mul, (args[0], factor), {}).round() / factor
        result = func(*args, **kwargs)
        given = {_memory(arg) for arg in leaves(args) if _is_float(arg)}
        for output in leaves(result):
            is_new = _is_float(output) and (_memory(output) not in given or _is_in_place(name))
            if is_new and output.dtype == torch.float64:
                self._shake(output.detach(), args[1] if name in _DIVISIONS else 1)
        return result

    def _shake(self, output: torch.Tensor, divisor: Any) -> None:
        rounded = output.to(self._grid).double()
        inexact = rounded != output
        # A kernel may multiply by the reciprocal. Even so a whole quotient must be right, or floor(6/3) could be 1.
        inexact |= (torch.frexp(torch.as_tensor(divisor).double()).mantissa.abs() != 0.5) & (output.frac() != 0)
        mixed = (rounded.float().reshape(-1).numpy().view(np.uint32) ^ self._key) * np.uint32(0x85EBCA6B)
        mixed = (mixed ^ (mixed >> 15)) * np.uint32(0xC2B2AE35)
        errors = torch.from_numpy(mixed.view(np.int32) * (self._size / 2**31)).view(output.shape)
        shaken = (output * (1 + errors)).to(self._grid).double()
        # Through numpy, so that autograd does not take it for a change to a saved result.
        np.copyto(output.numpy(), shaken.numpy(), where=(inexact & shaken.isfinite()).numpy())


class NarrowScalars(TorchFunctionMode):
    """A number that floats are compared with is first rounded to `dtype`, as torch does for a tensor of that dtype."""

    def __init__(self, dtype: torch.dtype) -> None:
        super().__init__()
        self._dtype = dtype

    def __torch_function__(self, func: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        if getattr(func, "__name__", "") in _COMPARISONS and args and _is_float(args[0]):
            args = (args[0], *(rounded_number(arg, self._dtype) for arg in args[1:2]), *args[2:])
        return func(*args, **(kwargs or {}))


def rounded_number(value: Any, dtype: torch.dtype) -> Any:
    """Numbers, and those in lists, as `dtype` holds them. Anything else stays as it is."""

    def rounded(number: Any) -> Any:
        if type(number) not in (int, float):
            return number
        held = torch.tensor(float(number), dtype=torch.float64).to(dtype).item()
        return number if held == number else held

    return map_leaves(rounded, value)


def _is_float(value: Any) -> bool:
    return isinstance(value, torch.Tensor) and value.is_floating_point()


def _memory(tensor: torch.Tensor) -> int:
    return tensor.untyped_storage().data_ptr()


def _is_in_place(name: str) -> bool:
    if name.endswith("__"):
        return name in ("__iadd__", "__isub__", "__imul__", "__itruediv__", "__ipow__")
    return name.endswith("_") and name not in ("requires_grad_", "detach_")


def _redo_in_order(name: str, args: tuple[Any, ...], kwargs: Keywords, result: torch.Tensor) -> None:
    """torch adds in a tree or in fp64, and so loses far less than a kernel that adds term by term."""
    terms = args[0].detach() if args and _is_float(args[0]) else None
    if terms is None or terms.dtype != result.dtype or not terms.dim() or not terms.numel():
        return
    axes = args[1] if len(args) > 1 else kwargs.get("dim", kwargs.get("axis"))
    axes = [axes] if isinstance(axes, int) else list(axes or range(terms.dim()))
    count = math.prod(terms.shape[axis] for axis in axes)
    if count > _LONGEST_IN_ORDER:
        return
    if name == "cumsum":
        totals = np.add.accumulate(terms.numpy(), axis=axes[0])
    else:
        rows = terms.movedim(axes, list(range(-len(axes), 0))).reshape(-1, count).numpy()
        totals = np.add.accumulate(rows, axis=-1)[:, -1] / np.float32(count if name == "mean" else 1)
    np.copyto(result.detach().numpy(), totals.reshape(result.shape))
