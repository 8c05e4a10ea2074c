"""Results that took the wrong neighbour when rounded, and integers that passed through a float."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any

import numpy as np
import torch
from torch.overrides import TorchFunctionMode

from harness.comparison.scan import scan
from harness.comparison.standard import Limits
from harness.comparison.strict import Exact
from harness.core import dtypes
from harness.core.results import Finding
from harness.debug.evidence import Evidence
from harness.debug.numbers import Array, is_whole, limits_of, rounded, same, step_at, tensor_like, values_of
from harness.tensors.raw import on_host

_MODES: dict[str, Callable[[Array], Array]] = {
    "towards zero": np.trunc,
    "down": np.floor,
    "up": np.ceil,
    "to the nearest, with ties away from zero": lambda x: np.sign(x) * np.floor(np.abs(x) + 0.5),
    "to the nearest, with ties up": lambda x: np.floor(x + 0.5),
    "to the nearest, with ties to even": np.rint,
    "to the nearest, with ties towards zero": lambda x: np.sign(x) * np.ceil(np.abs(x) - 0.5),
    "away from zero": lambda x: np.sign(x) * np.ceil(np.abs(x)),
    "to odd": lambda x: np.where(x == np.floor(x), x, 2 * np.floor(x / 2) + 1),
}
_ROUNDINGS = ("round", "floor", "ceil", "trunc", "fix")
_CASTS = ("to", "type", "type_as", "half", "bfloat16", "float", "long", "int", "short", "char", "byte")
_FLOOR_DIVISIONS = ("floor_divide", "__floordiv__")


class _Unrounded(TorchFunctionMode):
    """Makes a torch golden leave out its roundings and narrowing casts."""

    def __torch_function__(self, func: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        name, kwargs = getattr(func, "__name__", ""), kwargs or {}
        first = args[0] if args and isinstance(args[0], torch.Tensor) else None
        if first is not None and (name in _FLOOR_DIVISIONS or kwargs.get("rounding_mode")):
            return first.double() / args[1]
        result = func(*args, **kwargs)
        if first is None or not isinstance(result, torch.Tensor) or result.dtype == torch.bool or first.is_complex():
            return result
        narrows = name in _CASTS and (first.is_floating_point() or result.is_floating_point())
        return first.double() if narrows or name in _ROUNDINGS else result


def unstable_golden(evidence: Evidence) -> Finding | None:
    """No fault of the kernel: the golden gives its values too, when the golden's own arithmetic errs a little."""
    lab = evidence.lab
    if not (evidence.count and lab.has_golden and lab.formula is None) or evidence.dtype.is_complex:
        return None
    outputs = list(lab.reference.expected)
    outputs[evidence.position] = evidence.output
    reference = replace(lab.reference, inputs=lab.inputs)
    pair = lab.trial.pairs(tuple(outputs), lab.trial.output_names(len(outputs)), reference)[evidence.position]
    pair = replace(pair, expected=on_host(reference.expected[evidence.position]), actual=on_host(pair.actual))
    if not (pair.reruns and scan(pair, Exact(pair, Limits()), "").passed):
        return None
    where = f"the golden is unstable at the {evidence.count} wrong elements of {evidence.name}"
    why = "its own rounding errors decide on which side of a step they land, and the output holds the other side"
    return Finding("unstable_golden", f"{where}: {why}. `standard: strict` accepts both")


def rounding_mode(evidence: Evidence) -> Finding | None:
    differs = evidence.differs
    if evidence.dtype.is_complex or evidence.dtype == torch.bool or not differs.any():
        return None
    if not _is_within_a_step(evidence):
        return None
    count = np.count_nonzero(differs)
    for exact in _exact_results(evidence):
        for step in _grids(evidence, exact):
            if np.count_nonzero((np.abs(exact - evidence.expected) >= step) & differs) > count // 10:
                continue  # the golden is no rounding of this
            for text, mode in _MODES.items():
                missed = ~same(evidence.actual, _saturated(mode(exact / step) * step, evidence.dtype))
                # A kernel's own arithmetic may put a few results on the other side of a boundary.
                if np.count_nonzero(missed) <= count // 10:
                    found = f"{count} of {evidence.size} elements are one step from the golden"
                    return Finding("rounding_mode", f"{found}, as they are when the exact result is rounded {text}")
    return None


def _is_within_a_step(evidence: Evidence) -> bool:
    step = np.maximum(step_at(evidence.actual, evidence.dtype), 1.0 if _holds_whole_numbers(evidence) else 0.0)
    near = np.abs(evidence.actual - evidence.expected) <= 2 * step
    return bool((near | ~evidence.wrong | np.isinf(rounded(evidence.expected, evidence.dtype))).all())


def _holds_whole_numbers(evidence: Evidence) -> bool:
    return bool(same(evidence.expected, np.rint(evidence.expected)).all())


def _grids(evidence: Evidence, exact: Array) -> Iterator[Array]:
    """What may have been rounded to: the dtype's values, or whole numbers as by a Round operator."""
    yield step_at(exact, evidence.dtype)
    if evidence.dtype.is_floating_point and _holds_whole_numbers(evidence):
        yield np.ones(exact.shape)


def _saturated(values: Array, dtype: torch.dtype) -> Array:
    return np.clip(values, *limits_of(dtype)) if is_whole(dtype) else rounded(values, dtype)


def _exact_results(evidence: Evidence) -> Iterator[Array]:
    """What the result may have been before it was rounded, in fp64 or in the fp32 that a kernel works in."""
    with _Unrounded():
        unrounded = evidence.lab.golden_in_fp64(evidence.lab.inputs)
    sources = [values_of(tensor) for tensor in evidence.tensors.values() if tensor.shape == evidence.shape]
    for exact in (evidence.pick(unrounded), evidence.expected, *sources):
        if exact is not None and not np.iscomplexobj(exact):
            yield exact
            if evidence.dtype.itemsize < 4 or is_whole(evidence.dtype):
                yield rounded(exact, torch.float32)


def integer_through_float(evidence: Evidence) -> Finding | None:
    integers = {op: t for op, t in evidence.tensors.items() if is_whole(t.dtype) and t.dtype != torch.bool}
    if not integers and (not is_whole(evidence.dtype) or evidence.dtype == torch.bool):
        return None
    sources = [values_of(tensor) for tensor in integers.values()]
    for dtype in (torch.float64, torch.float32, torch.float16, torch.bfloat16):
        if all(_fits(values, dtype) for values in (evidence.expected, *sources)):
            continue
        name, exact_up_to = dtypes.from_torch(dtype).name, f"2^{1 - round(math.log2(torch.finfo(dtype).eps))}"
        inputs = evidence.lab.inputs
        for (operand, tensor), values in zip(integers.items(), sources, strict=True):
            inputs = operand.with_value(inputs, tensor_like(rounded(values, dtype), tensor))
        if is_whole(evidence.dtype) and _is_float_arithmetic(evidence, dtype, sources):
            text = f"all {evidence.count} wrong elements are {name} values within its rounding error of the golden"
        elif integers and evidence.is_explained_by(evidence.predict(inputs)):
            text = f"{evidence.name} is what the golden gives once the integer inputs are rounded to {name}"
        else:
            continue
        return Finding("integer_through_float", f"{text}, and {name} holds every integer only up to {exact_up_to}")
    return None


def _fits(values: Array, dtype: torch.dtype) -> bool:
    return bool(same(rounded(values, dtype), values).all())


def _is_float_arithmetic(evidence: Evidence, dtype: torch.dtype, sources: list[Array]) -> bool:
    """Whether the results are values of the float dtype, and as near as its arithmetic would bring them."""
    low, high = limits_of(evidence.dtype)
    inputs = evidence.lab.inputs
    for operand, tensor in evidence.tensors.items():
        inputs = operand.with_value(inputs, tensor.double() if tensor.dtype != torch.bool else tensor)
    unbounded = evidence.predict(inputs)
    # An integer that overflows wraps around, and a float that is too large for it does anything.
    inside = np.ones(evidence.shape, bool) if unbounded is None else (unbounded >= low) & (unbounded <= high)
    inside &= (rounded(evidence.expected, dtype) <= high) & (evidence.actual != high)
    wanted = evidence.expected[evidence.wrong & inside]
    # That the results fit the dtype says nothing where the right ones would too.
    if 4 * np.count_nonzero(rounded(wanted, dtype) != wanted) <= wanted.size or not _fits(
        evidence.actual[inside], dtype
    ):
        return False
    terms = max((values.size for values in sources), default=1) / evidence.size
    largest = max(np.abs(values).max() for values in (evidence.expected, *sources))
    error = np.abs(evidence.actual - evidence.expected)[inside]
    return bool(error.max() <= min(2 * max(terms, 1) * torch.finfo(dtype).eps, 0.02) * largest)
