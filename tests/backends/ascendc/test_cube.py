"""Matmul, and kernels for both kinds of core, on the operator in cube/."""

import json
from pathlib import Path

import pytest

import harness

CUBE = Path(__file__).resolve().with_name("cube")
KERNEL = CUBE / "op_kernel/product.cpp"

GOLDEN = """
import harness, torch

@harness.golden("product", op="aclnnProduct")
def product(a, b, scene):
    a, b = (x.to(torch.promote_types(x.dtype, torch.float32)) for x in (a, b))
    if scene == "transposed":
        return a.reshape(48, 32).T @ b.reshape(32, 48).T
    if scene == "dequantised":
        a, b = (x.half().view(torch.int8).flatten()[: x.numel()].view(x.shape).double() for x in (a, b))
        return (a @ b / 128).half().float()
    if scene == "fractals":
        c = a.reshape(3, 32, 16).transpose(0, 1).reshape(32, 48) @ b
        return c.view(32, 2, 16).transpose(0, 1).reshape(32, 32)
    tiles = (a @ b).view(2, 16, 2, 16)
    order = {"down_first": (2, 0, 1, 3), "ahead": (2, 0, 1, 3), "across_first": (0, 2, 1, 3)}.get(scene, (0, 1, 2, 3))
    return tiles.permute(order).reshape(32, 32)
"""
RIGHT = ["whole", "transposed", "in_tiles", "down_first", "across_first", "ahead", "partial_sums", "atomic", "fractals"]
RIGHT += ["batches", "dequantised", "awaited", "cube_flag", "cube_barrier", "raw"]
FAULTS = {
    "past_a": "out_of_bounds_read",
    "junk_b": "uninitialised_read",
    "not_awaited": "missing_sync",
    "cube_past_a": "out_of_bounds_read",
    "cube_wrong_pipe": "core_race",
    "cube_vector_barrier": "core_race",
    "cube_no_flag": "deadlock",
    "raw_too_big": "local_memory_exceeded",
    "raw_uncleared": "uninitialised_read",
    "raw_no_wait": "missing_sync",
}


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    folder = tmp_path_factory.mktemp("cube")
    inputs = {"a": {"dtype": "fp16", "shape": [32, 48]}, "b": {"dtype": "fp16", "shape": [48, 32]}}
    cases = [{"name": name, "inputs": inputs, "params": {"scene": name}} for name in (*RIGHT, *FAULTS, "tile_too_tall")]
    (folder / "function_product.py").write_text(GOLDEN)
    (folder / "cases.yaml").write_text(json.dumps({"op": "aclnnProduct", "cases": cases}))
    report = harness.run(folder / "cases.yaml", sources=[CUBE], jobs=1, out=folder / "out")
    return {result.id.partition("::")[2]: result for result in report.cases}


@pytest.mark.parametrize("scene", RIGHT)
def test_a_right_product_passes_with_no_finding(results, scene):
    assert (results[scene].status, results[scene].findings) == ("passed", ()), results[scene].reason


@pytest.mark.parametrize(("scene", "kind"), FAULTS.items())
def test_a_fault_is_named_at_its_line_on_either_kind_of_core(results, scene, kind):
    lines = KERNEL.read_text().split("\n")
    number = next(n for n, line in enumerate(lines, 1) if scene in line.partition("//")[2].split())
    finding = results[scene].findings[0]
    assert (results[scene].status, finding.kind, finding.location) == ("failed", kind, f"{KERNEL}:{number}")


def test_tiling_fails_on_a_tile_that_is_taller_than_the_matrix(results):
    assert "tiling failed" in results["tile_too_tall"].reason
