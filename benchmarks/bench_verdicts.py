"""How often `strict` passes a wrong kernel, and how often it fails a right one.

A case is one kernel in one dtype on one seed's data. It goes through the steps of `harness run`, except that the kernel
is called directly. The exit status is 1 if a target is missed.
"""

from __future__ import annotations

import argparse
import sys
from collections import Counter
from pathlib import Path

import torch
from verdicts import right, wrong
from verdicts.problems import Kernel

import harness
from harness.core.case import Case, StandardSpec
from harness.core.settings import Settings
from harness.registry.backend import DeviceRun
from harness.registry.plugins import plugin_scope
from harness.trial.trial import Trial

MOST_FALSE_ALARMS = 0.01


def case_for(kernel: Kernel, name: str) -> Case:
    golden, standard = kernel.problem.golden, StandardSpec("strict", tuple(kernel.problem.options.items()))
    if isinstance(golden, str):
        return Case(kernel.name, Path(__file__), f"aclnn{golden}", standard=standard)
    harness.golden(name)(golden)
    return Case(kernel.name, Path(__file__), "aclnnOwn", golden=name, standard=standard)


def outcome(kernel: Kernel, case: Case, dtype: torch.dtype, seed: int) -> str:
    torch.manual_seed(seed)
    inputs = {name: value().to(dtype) if callable(value) else value for name, value in kernel.problem.inputs.items()}
    if inputs.get("dtype") == "declared":
        inputs["dtype"] = dtype
    results = kernel.compute(*(value.float() for value in inputs.values() if isinstance(value, torch.Tensor)))
    results = results if isinstance(results, tuple) else (results,)
    outputs = tuple(result.to(dtype) if result.dtype == torch.float32 else result for result in results)
    with plugin_scope():
        trial = Trial(case, Settings(seed=seed))
        comparisons = trial.compare(DeviceRun(outputs), trial.reference(inputs))
    if any(comparison.max_abs_error is None for comparison in comparisons):
        sys.exit(f"{kernel.name} was not judged by its values: {[comparison.reason for comparison in comparisons]}")
    if not all(comparison.passed for comparison in comparisons):
        return "failed"
    return "warned" if any(comparison.findings for comparison in comparisons) else "passed"


def tally(label: str, kernels: list[Kernel], wanted: str, seeds: range) -> Counter[str]:
    total: Counter[str] = Counter()
    for number, kernel in enumerate(kernels):
        case = case_for(kernel, f"{label}{number}")
        found = [(dtype, outcome(kernel, case, dtype, seed)) for dtype in kernel.problem.dtypes for seed in seeds]
        total.update(word for _, word in found)
        if others := Counter(
            f"{word} in {str(dtype).removeprefix('torch.')}" for dtype, word in found if word != wanted
        ):
            print(f"  {kernel.name}: {', '.join(f'{count} {what}' for what, count in others.items())}")
    counts = ", ".join(f"{total[word]} {word}" for word in ("passed", "warned", "failed"))
    print(f"{len(kernels)} {label} kernels, {total.total()} cases: {counts}")
    return total


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=5)
    parser.add_argument("--first-seed", type=int, default=100)
    parser.add_argument("-k", default="", help="only the kernels whose name contains this")
    arguments = parser.parse_args()
    torch.set_num_threads(1)
    seeds = range(arguments.first_seed, arguments.first_seed + arguments.seeds)
    good = tally("right", [kernel for kernel in right.KERNELS if arguments.k in kernel.name], "passed", seeds)
    bad = tally("wrong", [kernel for kernel in wrong.KERNELS if arguments.k in kernel.name], "failed", seeds)
    false_alarms, false_passes = good["failed"] / max(good.total(), 1), bad["passed"] / max(bad.total(), 1)
    print(f"right cases that fail: {false_alarms:.2%} (target: at most {MOST_FALSE_ALARMS:.0%})")
    print(f"wrong cases that pass without a warning: {false_passes:.2%} (target: none)")
    sys.exit(false_alarms > MOST_FALSE_ALARMS or false_passes > 0)


if __name__ == "__main__":
    main()
