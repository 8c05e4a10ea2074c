"""The comparator against torch.testing.assert_close, on one thread: speed, extra memory, and tiny outputs.

Times are process CPU time, the best of several runs, so a busy machine disturbs them little.
"""

from __future__ import annotations

import argparse
import time
import timeit
from collections.abc import Callable
from functools import partial
from pathlib import Path

import torch

from harness.comparison.judge import judge
from harness.comparison.names import resolve
from harness.comparison.standard import Pair
from harness.core.case import StandardSpec

# The output's dtype, the golden's, one element in how many differs, and whether the output is a transposed view.
PAIRS = (
    (torch.float16, torch.float16, 32, False),
    (torch.float32, torch.float32, 32, False),
    (torch.float16, torch.float16, 1, False),
    (torch.float32, torch.float32, 1, False),
    (torch.float16, torch.float32, 1, False),
    (torch.bfloat16, torch.float32, 1, False),
    (torch.float16, torch.float64, 1, False),
    (torch.float32, torch.float64, 1, False),
    (torch.float16, torch.float32, 1, True),
)


def seconds(work: Callable[[], object], repeats: int) -> float:
    return min(timeit.repeat(work, timer=time.process_time, number=1, repeat=repeats))


def status_megabytes(field: str) -> float:
    lines = Path("/proc/self/status").read_text().splitlines()
    return next(int(line.split()[1]) for line in lines if line.startswith(field)) / 1024


def extra_megabytes(work: Callable[[], object]) -> float:
    """How far the resident set rises during the work. Linux only."""
    Path("/proc/self/clear_refs").write_text("5")  # resets the high-water mark
    before = status_megabytes("VmRSS")
    work()
    return max(0.0, status_megabytes("VmHWM") - before)


def make_pair(
    size: int, dtype: torch.dtype, golden_dtype: torch.dtype, every: int = 1, transposed: bool = False
) -> Pair:
    """An output with errors all through it, small enough to pass."""
    golden = torch.randn(size // 64, 64, generator=torch.Generator().manual_seed(0)).to(golden_dtype)
    actual = golden.to(dtype, copy=True)
    if dtype == golden_dtype:
        actual[:, ::every] = torch.nextafter(actual[:, ::every], torch.zeros((), dtype=dtype))
    elif dtype == torch.float32:
        golden *= 1 + 2**-26
    return Pair("y", actual.t().contiguous().t() if transposed else actual, golden)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--log2-size", type=int, default=25)
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--standards", nargs="+", default=["strict", "mixed_tolerance_bm"])
    arguments = parser.parse_args()
    torch.set_num_threads(1)
    standards = {name: resolve(StandardSpec(name)) for name in arguments.standards}

    print(f"2^{arguments.log2_size} elements; target: 8x faster than assert_close, at most 64 MB extra")
    for dtype, golden_dtype, every, transposed in PAIRS:
        pair = make_pair(2**arguments.log2_size, dtype, golden_dtype, every, transposed)
        baseline = partial(
            torch.testing.assert_close, pair.actual, pair.expected, rtol=1e-2, atol=1e-5, check_dtype=False
        )
        baseline_seconds = seconds(baseline, arguments.repeats)
        layout = ", transposed" if transposed else ""
        print(f"{dtype} against {golden_dtype}, 1 in {every} differs{layout}")
        print(f"  {'assert_close':20} {baseline_seconds * 1e3:5.0f} ms")
        for name, standard in standards.items():
            work = partial(judge, standard, pair)
            extra = extra_megabytes(work)
            ours = seconds(work, arguments.repeats)
            print(f"  {name:20} {ours * 1e3:5.0f} ms {baseline_seconds / ours:5.1f}x {extra:4.0f} MB extra")

    print("64 fp16 elements against fp64")
    pair = make_pair(64, torch.float16, torch.float64)
    for name, standard in standards.items():
        batches = timeit.repeat(partial(judge, standard, pair), timer=time.process_time, number=100, repeat=20)
        print(f"  {name:20} {min(batches) / 100 * 1e3:5.2f} ms")


if __name__ == "__main__":
    main()
