"""Further golden runs that tell a weak case from an operator for which a mutant is a right answer."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import torch

from harness.audit import mutants
from harness.core.case import AttrSpec, FullRange, Inputs, ListSpec, ScalarSpec, Spec, TensorSpec, Uniform
from harness.core.errors import CaseError, Skipped, Unverified
from harness.tensors import data
from harness.tensors.nested import leaves
from harness.trial.reference import Reference
from harness.trial.trial import Trial

# A small tensor is drawn several times, or its few elements could all be fixed points by chance.
_ENOUGH_ELEMENTS = 256
_DRAWS = 16
_GOLDEN_REFUSES = (CaseError, Skipped, Unverified)


def input_tensors(inputs: Inputs) -> list[torch.Tensor]:
    return [leaf for leaf in leaves(inputs) if isinstance(leaf, torch.Tensor)]


def is_a_copy(trial: Trial, inputs: Inputs, source: int, position: int) -> bool:
    """Whether output `position` is input tensor `source` for other data and other parameters too, as in a reshape."""
    case = trial.case
    redrawn = replace(case, arguments=tuple(replace(a, spec=_with_any_data(a.spec)) for a in case.arguments))
    draws = 1 if input_tensors(inputs)[source].numel() >= _ENOUGH_ELEMENTS else _DRAWS
    for seed in range(draws):
        other = data.generate(redrawn, seed)
        if not _copies(trial, other, source, position):
            return False
    # Most parameters have values that the golden refuses, which shows nothing either way.
    return all(_copies(trial, changed, source, position) is not False for changed in _other_parameters(other))


def is_random(trial: Trial, inputs: Inputs, reference: Reference) -> bool:
    """Whether the operator takes a seed, or its golden draws from the global generators."""
    if any("seed" in name.lower() for name in inputs):
        return True
    again = Trial(trial.case, replace(trial.settings, seed=trial.settings.seed + 1)).reference(inputs)
    pairs = zip(reference.expected, again.expected, strict=False)
    return not all(ours.shape == theirs.shape and mutants.same_values(ours, theirs) for ours, theirs in pairs)


def _copies(trial: Trial, inputs: Inputs, source: int, position: int) -> bool | None:
    """None where the golden refuses these inputs."""
    try:
        outputs = trial.reference(inputs).expected
    except _GOLDEN_REFUSES:
        return None
    given = input_tensors(inputs)[source]
    if position >= len(outputs) or outputs[position].numel() != given.numel():
        return False
    return mutants.same_values(given.reshape(-1), outputs[position].to(given.dtype).reshape(-1))


def _with_any_data(spec: Spec) -> Spec:
    if isinstance(spec, ListSpec):
        return replace(spec, items=tuple(_with_any_data(item) for item in spec.items))
    if spec is None or isinstance(spec, AttrSpec):
        return spec
    if isinstance(spec, TensorSpec) and spec.dtype.kind == "float":
        return replace(spec, data=FullRange(), specials=(torch.nan,) * (spec.elements > 1))
    assert isinstance(spec, TensorSpec | ScalarSpec)
    return replace(spec, data=Uniform(-100, 100))


def _other_parameters(inputs: Inputs) -> Iterator[Inputs]:
    for name, value in inputs.items():
        for step in (1, -1):
            if (changed := _stepped(value, step)) is not None:
                yield {**inputs, name: changed}


def _stepped(value: Any, step: int) -> Any:
    """A neighbour of a number, or of a list of numbers. None for anything else."""
    if isinstance(value, bool):
        return not value
    if isinstance(value, int | float):
        return value + step
    if isinstance(value, list | tuple) and value:
        items = [_stepped(item, step) for item in value]
        return None if None in items else type(value)(items)
    return None
