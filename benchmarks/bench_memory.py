"""One case of 2^29 fp16 elements: the worker's peak memory against the scheduler's estimate."""

from __future__ import annotations

import tempfile
from pathlib import Path

from measure import HARNESS, MB, measure

import harness
from harness.core.settings import Settings
from harness.runner.planning import Planner
from harness.runner.pool import Order

CASE = """
op: aclnnScale
standard: {standard}
cases:
  - name: large
    dtype: fp16
    inputs: {{x: {{shape: [32768, 16384]}}, scale: {{shape: [16384]}}, bias: {{shape: [16384]}}}}
    params: {{axis: 1, numAxes: 1, scaleFromBlob: true}}
"""


def main() -> None:
    print("One Scale case of 2^29 fp16 elements (target: the estimate within 25% of the peak)")
    with tempfile.TemporaryDirectory() as scratch:
        file = Path(scratch, "large.yaml")
        for standard in ("strict", "mixed_tolerance_bm"):
            file.write_text(CASE.format(standard=standard))
            order = Planner(Settings(), "emu").order(*harness.load(file))
            if not isinstance(order, Order):
                print(f"  {standard}: {order.reason}")
                continue
            run = measure(HARNESS, "run", file, "--backend", "emu", folder=file.parent, watch_memory=True)
            sizes = f"estimate {order.memory / MB:,.0f} MB, peak {run.worker_bytes / MB:,.0f} MB"
            print(f"  {standard}: {run.seconds:.0f} s, {sizes}: {order.memory / run.worker_bytes:.2f}x")


if __name__ == "__main__":
    main()
