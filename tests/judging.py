"""Judging a kernel's outputs as a run does, with no case file, worker or backend."""

from pathlib import Path

import torch

from harness.core.case import Case, StandardSpec
from harness.core.results import Source
from harness.core.settings import Settings
from harness.registry.backend import DeviceRun
from harness.registry.executors import FunctionGolden
from harness.registry.names import Entry
from harness.trial.trial import Trial


def trial_for(golden, options=(), settings=None):
    """`golden` is a built-in operator's short name, or the golden of a user's own."""
    op = f"aclnn{golden}" if isinstance(golden, str) else "aclnnOwn"
    case = Case("case", Path("cases.yaml"), op, standard=StandardSpec("strict", tuple(dict(options).items())))
    trial = Trial(case, Settings(**settings or {}))
    if not isinstance(golden, str):
        trial.golden = Entry(FunctionGolden(golden), Source("own", "plugin.py"))
    return trial


def judged(golden, actual, /, options=(), settings=None, **inputs):
    """The verdict on the first output that fails, or else on the first."""
    trial = trial_for(golden, options, settings)
    outputs = (actual,) if isinstance(actual, torch.Tensor) else tuple(actual)
    comparisons = trial.compare(DeviceRun(outputs), trial.reference(inputs))
    assert all(each.max_abs_error is not None for each in comparisons), comparisons
    return min(comparisons, key=lambda each: each.passed)


def outcome(*arguments, **inputs):
    """`passed`, `failed`, or the kind of a pass's warning."""
    comparison = judged(*arguments, **inputs)
    return "failed" if not comparison.passed else comparison.findings[0].kind if comparison.findings else "passed"


def normal(*shape, seed=0):
    return torch.randn(shape, generator=torch.Generator().manual_seed(seed))


def uniform(low, high, *shape, seed=0):
    return torch.rand(shape or (2000,), generator=torch.Generator().manual_seed(seed)) * (high - low) + low
