"""The ascendc backend: the time from an edit to its verdict, what a cached build adds, and 600 cases against emu."""

from __future__ import annotations

import json
import math
import os
import shutil
import tempfile
from pathlib import Path
from statistics import NormalDist

from bench_suite import CAP, CASES, MEDIAN, SIGMA
from measure import HARNESS, MB, best_seconds, measure

EXAMPLE = Path(__file__).parents[1] / "examples/ascendc/scaled_add"

# The same operator for the emulator.
PLUGIN = """
import harness

@harness.kernel("aclnnScaledAdd", "tensor x, tensor y, double alpha, out z")
def scaled_add(x, y, alpha):
    return x.float() + alpha * y.float()
"""


def write_suite(file: Path, sizes: list[int]) -> None:
    cases = [
        {"name": f"c{number}", "dtype": ("fp16", "bf16", "fp32")[number % 3], "shape": [size]}
        | {"inputs": {"x": {}, "y": {}}, "params": {"alpha": 0.5}}
        for number, size in enumerate(sizes)
    ]
    file.write_text(json.dumps({"op": "aclnnScaledAdd", "golden": "torch.add", "cases": cases}))


def main() -> None:
    logarithms = NormalDist(math.log(MEDIAN), SIGMA)
    quantiles = ((number * 371 % CASES + 0.5) / CASES for number in range(CASES))
    sizes = [min(math.ceil(math.exp(logarithms.inv_cdf(quantile))), CAP) for quantile in quantiles]
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        os.environ["HARNESS_BUILD_CACHE"] = str(folder / "cache")
        shutil.copytree(EXAMPLE, folder / "op")
        (folder / "emulated.py").write_text(PLUGIN)
        write_suite(folder / "few.yaml", [1000] * 3)
        write_suite(folder / "many.yaml", sizes)

        def seconds(suite: str, *options: str, repeats: int = 1) -> float:
            return best_seconds(HARNESS, "run", suite, *options, folder=folder, repeats=repeats)

        source, emu = ("--source", "op"), ("--backend", "emu", "-p", "emulated.py")
        print(f"the first run, which also builds the model: {seconds('few.yaml', *source):.1f} s")
        with (folder / "op/op_kernel/scaled_add.cpp").open("a") as kernel:
            kernel.write("// edited\n")
        edited = measure(HARNESS, "run", "few.yaml", *source, folder=folder).seconds
        print(f"an edit to the kernel, to the verdict on three dtypes: {edited:.1f} s (target 8 s)")
        # In turn, since the machine's speed drifts by more than the difference.
        turns = [(seconds("few.yaml", *source), seconds("few.yaml", *emu)) for _ in range(5)]
        cached, bare = map(min, zip(*turns, strict=True))
        print(f"a cached build: {cached:.2f} s against {bare:.2f} s on emu, {cached - bare:+.2f} s (target 0.5 s)")
        print(f"{CASES} cases, {sum(sizes) / 1e6:.0f} million elements:")
        emulated = seconds("many.yaml", *emu, repeats=2)
        for title, options, target in (("every check", (), 3), ("bounds only", ("--no-memory-checks",), 2)):
            ours = seconds("many.yaml", *source, *options, repeats=2)
            print(f"  {title}: {ours:.1f} s against {emulated:.1f} s on emu, {ours / emulated:.1f}x (target {target}x)")
        for size in (2**22, 2**24, 2**26):
            write_suite(folder / "one.yaml", [size])
            checked, bare = (
                measure(HARNESS, "run", "one.yaml", *source, switch, folder=folder, watch_memory=True).worker_bytes
                for switch in ("--memory-checks", "--no-memory-checks")
            )
            print(
                f"{size:,} elements: a worker grows by {checked / MB:.0f} MB, and by {bare / MB:.0f} MB with no checks"
            )


if __name__ == "__main__":
    main()
