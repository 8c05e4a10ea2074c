"""A case's `prepare` function: what it returns must still be what the case declares."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np
import torch

from harness.core.case import Case, Inputs, ListSpec, Spec, TensorSpec
from harness.core.errors import CaseError, Skipped, describe, skip_if_out_of_memory, suggest
from harness.tensors import coded, data


def prepared(case: Case, inputs: Inputs, function: Callable[..., Any], seed: int) -> Inputs:
    data.seed_globals(case, seed)
    try:
        changes = function(case, inputs, data.generator(case, seed))
    except (CaseError, Skipped):
        raise
    except (Exception, SystemExit) as error:
        skip_if_out_of_memory(error)
        raise CaseError(f"{case.prepare} failed to prepare the inputs: {describe(error)}") from error
    if not isinstance(changes, dict | None):
        raise CaseError(f"{case.prepare} must return a dict of inputs by name, not a {type(changes).__name__}")
    for name in changes or ():
        if name not in inputs:
            raise CaseError(
                f"{case.prepare} returned '{name}', which the case does not have; {suggest(str(name), inputs)}"
            )
    # An input that the case leaves out stays out, so that one function serves cases with and without it.
    return {
        name: _as_declared(f"{name} from {case.prepare}", value, case.spec(name))
        for name, value in (inputs | (changes or {})).items()
    }


def _as_declared(label: str, value: Any, spec: Spec) -> Any:
    if spec is None:
        return None
    if isinstance(spec, ListSpec):
        if not isinstance(value, list | tuple | np.ndarray | torch.Tensor) or len(value) != len(spec.items):
            raise CaseError(f"{label} must be a list of {len(spec.items)}, as the case declares")
        items = [_as_declared(label, *pair) for pair in zip(value, spec.items, strict=True)]
        return tuple(items) if spec.as_tuple else items
    if not isinstance(spec, TensorSpec):
        return value.item() if isinstance(value, np.generic | torch.Tensor) else value
    try:
        tensor = value.detach() if isinstance(value, torch.Tensor) else torch.from_numpy(np.array(value))
    except (TypeError, ValueError):
        raise CaseError(f"{label} must be a tensor or an array, not a {type(value).__name__}") from None
    if tuple(tensor.shape) != spec.shape:
        raise CaseError(f"{label} has the shape {list(tensor.shape)}, and the case declares {list(spec.shape)}")
    converted = coded.rounded(tensor, spec.dtype).contiguous()
    if spec.dtype.is_integer and converted is not tensor and not torch.equal(converted.double(), tensor.double()):
        raise CaseError(f"{label} holds values that {spec.dtype} cannot represent")
    return converted
