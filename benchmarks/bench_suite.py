"""600 Scale cases from ATK JSON, with every check on, against the test that one would write by hand."""

from __future__ import annotations

import json
import math
import sys
import tempfile
from pathlib import Path
from statistics import NormalDist, median
from typing import Any

from measure import HARNESS, best_seconds

CASES, MEDIAN, SIGMA, CAP = 600, 3000, 5.0, 2**23

BY_HAND = """
import json
import pytest
import torch

DTYPES = {"fp16": torch.float16, "bf16": torch.bfloat16, "fp32": torch.float32}

@pytest.mark.parametrize("case", json.load(open("atk_scale.json")), ids=lambda case: str(case["id"]))
def test_scale(case):
    torch.manual_seed(case["id"])
    x, scale, bias = (
        torch.empty(entry["shape"]).uniform_(-5, 5).to(DTYPES[entry["dtype"]]) for entry in case["inputs"][:3]
    )
    golden = (x.float() * scale.float() + bias.float()).to(x.dtype)
    result = torch.addcmul(bias, x, scale)
    torch.testing.assert_close(result, golden, rtol=2**-6, atol=2**-6)
"""


def scale_case(number: int, elements: int) -> dict[str, Any]:
    columns = math.isqrt(elements)
    dtype = ("fp16", "bf16", "fp32")[number % 3]
    shapes = {"x": [elements // columns, columns], "scale": [columns], "bias": [columns]}
    tensors = [
        {"name": name, "type": "tensor", "dtype": dtype, "shape": shape, "range_values": [-5, 5]}
        for name, shape in shapes.items()
    ]
    attributes = [
        {"name": name, "type": "attr", "dtype": type(value).__name__, "range_values": value}
        for name, value in {"axis": 1, "numAxes": 1, "scaleFromBlob": True}.items()
    ]
    return {
        "id": number,
        "name": "torch.scale",
        "aclnn_name": "Scale",
        "api_type": "function_aclnn_scale",
        "standard": {"acc": "default"},
        "inputs": tensors + attributes,
    }


def write_suite(folder: Path) -> list[int]:
    """The sizes are the quantiles of a log-normal distribution, in a fixed scrambled order."""
    logarithms = NormalDist(math.log(MEDIAN), SIGMA)
    quantiles = ((number * 371 % CASES + 0.5) / CASES for number in range(CASES))
    sizes = [min(math.ceil(math.exp(logarithms.inv_cdf(quantile))), CAP) for quantile in quantiles]
    (folder / "atk_scale.json").write_text(json.dumps([scale_case(*pair) for pair in enumerate(sizes)]))
    return sizes


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        sizes = write_suite(folder)
        (folder / "test_by_hand.py").write_text(BY_HAND)
        print(f"{CASES} Scale cases, median {median(sizes):,.0f} elements, {sum(sizes) / 1e6:.0f} million in all")
        by_hand = best_seconds(sys.executable, "-m", "pytest", "-q", "test_by_hand.py", folder=folder, repeats=3)
        ours = best_seconds(HARNESS, "run", "atk_scale.json", "--backend", "emu", folder=folder, repeats=3)
        print(f"  pytest {by_hand:.1f} s, harness {ours:.1f} s: {by_hand / ours:.1f}x faster (target 3x)")


if __name__ == "__main__":
    main()
