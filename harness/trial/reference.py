"""Running a golden: at the declared dtypes for the outputs' shapes, and widened for their values."""

from __future__ import annotations

from collections.abc import Callable, Collection
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch

from harness.comparison.standard import Precision
from harness.core import dtypes
from harness.core.case import Case, Inputs, overlaps
from harness.core.errors import CaseError, Skipped, Unverified, describe, skip_if_out_of_memory
from harness.core.results import Finding
from harness.registry.backend import Golden, Mode, Slot
from harness.tensors import data
from harness.tensors.arrays import from_numpy
from harness.tensors.nested import leaves, map_leaves
from harness.trial.arithmetic import rounded_number

_WIDE = {"fp32": (torch.float32, torch.complex64), "fp64": (torch.float64, torch.complex128)}


@dataclass(frozen=True)
class Reference:
    """What the golden says the outputs are."""

    expected: tuple[torch.Tensor, ...]
    structure: Any  # a Slot for each, nested as the golden returned them
    benchmark: tuple[torch.Tensor, ...] | None = None  # the same at the declared dtypes, if a standard asks
    raised: bool = False
    findings: tuple[Finding, ...] = ()
    inputs: Inputs | None = None  # from which the case's golden gives `expected`; None for values from elsewhere

    @property
    def slots(self) -> tuple[Slot, ...]:
        return tuple(leaves(self.structure))


def compute(
    case: Case, golden: Golden, inputs: Inputs, precision: Precision, needs_benchmark: bool, seed: int
) -> Reference:
    def run(mode: Mode) -> Any:
        return call(case, golden, inputs, mode, precision if mode.raised else "declared", seed)

    if not any(_wider(leaf, precision) for leaf in leaves(inputs)):
        result = run(Mode())
        outputs = tuple(leaves(result))
        return Reference(outputs, map_leaves(_slot, result), outputs if needs_benchmark else None)
    source = inputs.get(golden.dtype_of or "")
    if isinstance(source, torch.Tensor) and not needs_benchmark:
        return _from_raised(run(Mode(raised=True)), lambda _: source.dtype)
    try:
        declared = run(Mode(shapes_only=True))
    except CaseError:
        if needs_benchmark:
            raise
        # torch's CPU kernels lack many narrow dtypes, and the widened run does not need them.
        return _from_raised(run(Mode(raised=True)), lambda output: _narrowed(output, inputs, precision))
    structure = map_leaves(_slot, declared)
    benchmark = tuple(leaves(declared)) if needs_benchmark else None
    del declared
    try:
        expected = tuple(leaves(run(Mode(raised=True))))
        if [tuple(tensor.shape) for tensor in expected] != [slot.shape for slot in leaves(structure)]:
            raise CaseError("its results changed shape")
    except CaseError as error:
        message = f"the reference has the declared precision only, because with wider inputs {error}"
        expected = tuple(leaves(run(Mode())))
        return Reference(expected, structure, benchmark, findings=(Finding("reference_not_raised", message, True),))
    return Reference(expected, structure, benchmark, raised=True)


def call(
    case: Case,
    golden: Golden,
    inputs: Inputs,
    mode: Mode,
    precision: Precision,
    seed: int,
    arithmetic: AbstractContextManager[Any] | None = None,
) -> Any:
    def prepared(value: Any) -> Any:
        if wide := _wider(value, precision):
            return value.to(wide)
        return value.clone() if isinstance(value, torch.Tensor) and not golden.pure else value

    data.seed_globals(case, seed)
    given = map_leaves(prepared, inputs)
    try:
        with arithmetic or nullcontext():
            result = golden(case, given, mode)
        result = map_leaves(_as_tensor, result)
    except (CaseError, Skipped, Unverified):
        raise
    except (Exception, SystemExit) as error:
        skip_if_out_of_memory(error)
        raise CaseError(f"the golden failed: {describe(error)}") from error
    if _holds_dict(result):
        raise CaseError("the golden must return tensors, not a dict")
    if not any(True for _ in leaves(result)):
        raise CaseError("the golden returned no tensor")
    return result


def narrow_dtype(inputs: Inputs) -> torch.dtype | None:
    """The dtype in which a scalar meets the float tensors, unless that is fp64."""
    floats = {leaf.dtype for leaf in leaves(inputs) if isinstance(leaf, torch.Tensor) and leaf.is_floating_point()}
    if not floats or torch.float64 in floats:
        return None
    return floats.pop() if len(floats) == 1 else torch.float32


def with_rounded_scalars(inputs: Inputs, names: Collection[str]) -> Inputs:
    """Widening the tensors alone would have bf16's 0.1 lie above the scalar 0.1, which on the device it equals."""
    dtype = narrow_dtype(inputs) if names else None
    return {name: rounded_number(value, dtype) if dtype and name in names else value for name, value in inputs.items()}


def with_promoted_operands(inputs: Inputs) -> Inputs:
    """An integer operand is rounded to the other's float dtype before they meet, which widening would spare it."""
    operands = {name: value for name, value in inputs.items() if isinstance(value, torch.Tensor)}
    floats = [tensor.dtype for tensor in operands.values() if tensor.is_floating_point()]
    if len(operands) != 2 or len(floats) != 1 or floats[0].itemsize == 1:
        return inputs
    return inputs | {name: tensor.to(floats[0]) for name, tensor in operands.items() if not tensor.is_complex()}


def _holds_dict(result: Any) -> bool:
    return isinstance(result, dict) or (isinstance(result, list | tuple) and any(map(_holds_dict, result)))


def _from_raised(result: Any, dtype_of: Callable[[torch.Tensor], torch.dtype]) -> Reference:
    structure = map_leaves(lambda output: _slot(output, dtype_of(output)), result)
    return Reference(tuple(leaves(result)), structure, raised=True)


def _wider(value: Any, precision: Precision) -> torch.dtype | None:
    if precision == "declared" or not isinstance(value, torch.Tensor):
        return None
    if not (value.is_floating_point() or value.is_complex()):
        return None
    wide = _WIDE[precision][value.is_complex()]
    return wide if wide.itemsize > value.element_size() else None


def _narrowed(output: torch.Tensor, inputs: Inputs, precision: Precision) -> torch.dtype:
    """The declared dtype of the first input that was widened to this output's."""
    widened = (leaf.dtype for leaf in leaves(inputs) if _wider(leaf, precision) == output.dtype)
    return next(widened, output.dtype)


def _as_tensor(value: Any) -> torch.Tensor:
    if isinstance(value, torch.Tensor):
        return value.detach() if value.requires_grad else value
    if isinstance(value, np.ndarray | np.generic | bool | int | float | complex):
        return from_numpy(value)
    raise CaseError(f"the golden must return tensors, not a {type(value).__name__}")


def _slot(tensor: torch.Tensor, dtype: torch.dtype | None = None) -> Slot:
    shape, strides = tuple(tensor.shape), tuple(tensor.stride())
    # A broadcast view has too little memory behind it to serve as an output's layout.
    plain = tensor.is_contiguous() or overlaps(shape, strides)
    return Slot(shape, dtypes.from_torch(dtype or tensor.dtype), None if plain else strides)
