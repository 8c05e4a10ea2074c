"""Which cores a kernel starts for each block, as its kernel type says."""

from __future__ import annotations

import re
from contextlib import suppress
from dataclasses import dataclass

from harness.backends.ascendc.kernel.constants import evaluate
from harness.backends.ascendc.kernel.survey import Survey, calls


@dataclass(frozen=True)
class Cores:
    cubes: int
    vectors: int


VECTOR = Cores(0, 1)
MIXED = Cores(1, 2)
# Each with its number in ASCENDC_TPL_KERNEL_TYPE_SEL. All others start one vector core.
_TYPES = (
    ("AIC_ONLY", 1, Cores(1, 0)),
    ("MIX_AIC_1_0", 5, Cores(1, 0)),
    ("MIX_AIC_1_1", 6, Cores(1, 1)),
    ("MIX_AIC_1_2", 7, MIXED),
)


def declared_cores(survey: Survey, key: int, selected: int | None) -> Cores | None:
    """None where the source does not say, and CANN goes by the instructions that the kernel uses."""
    if selected is not None:
        return next((cores for _, number, cores in _TYPES if number == selected), VECTOR)
    names = [name for _, (name,) in calls(survey.text, "KERNEL_TASK_TYPE_DEFAULT")]
    for _, (written, name) in calls(survey.text, "KERNEL_TASK_TYPE"):
        with suppress(ValueError):
            names = [name] if evaluate(written, survey.text) == key else names
    if names:
        return next((cores for name, _, cores in _TYPES if names[0].endswith(f"KERNEL_TYPE_{name}")), VECTOR)
    if mix := re.search(r"__mix__\s*\(\s*(\d)\s*,\s*(\d)", survey.text):
        return Cores(int(mix[1]), int(mix[2]))
    return Cores(1, 0) if "__cube__" in survey.text else None
