import numpy as np
import pytest
import torch

PLUGIN = """
import os
from pathlib import Path
import harness
import neighbour

@harness.golden("golden_times", op="aclnnTimes")
def golden(x):
    from_file = float((Path(__file__).parent / "data/factor.txt").read_text())
    return x * 2 * neighbour.FACTOR * from_file * float(os.environ.get("TIMES_FACTOR", 1))

@harness.kernel("aclnnTimes", "tensor x, out y")
def kernel(x):
    return x + x
"""
CASES = """
op: aclnnTimes
cases:
  - {name: drawn, inputs: {x: {shape: [5, 7], dtype: bf16}}}
  - {name: stored, inputs: {x: {file: x.npy}}}
"""


@pytest.fixture
def cached(write, run, tmp_path):
    write("suite/executor_times.py", PLUGIN)
    write("suite/neighbour.py", "FACTOR = 1")
    write("suite/data/factor.txt", "1")
    np.save(tmp_path / "suite/x.npy", np.arange(4.0))
    file = write("suite/cases.yaml", CASES)

    def cached(**options):
        return run(file, golden_cache=tmp_path / "cache", **options)

    assert not any(result.golden_cached for result in cached().values())
    return cached


def test_a_hit_gives_the_same_result(cached, run, tmp_path):
    again, plain = cached(), run(tmp_path / "suite")
    assert all(result.outputs for result in plain.values())
    found = {name: (result.golden_cached, result.outputs) for name, result in again.items()}
    assert found == {name: (True, result.outputs) for name, result in plain.items()} != {}


@pytest.mark.parametrize(
    ("file", "text"),
    [
        ("executor_times.py", PLUGIN.replace("x * 2", "x * 3")),
        ("neighbour.py", "FACTOR = 3"),
        ("data/factor.txt", "3"),
    ],
    ids=["plugin", "module", "data"],
)
def test_no_stale_hit_after_an_edit_of_the_same_size(cached, write, file, text):
    write(f"suite/{file}", text)
    assert {(result.status, result.golden_cached) for result in cached().values()} == {("failed", False)}


def test_no_stale_hit_after_the_environment_changes(cached, monkeypatch):
    monkeypatch.setenv("TIMES_FACTOR", "3")
    assert {(result.status, result.golden_cached) for result in cached().values()} == {("failed", False)}


def test_no_stale_hit_after_the_case_its_data_the_seed_or_torch_change(cached, write, tmp_path, monkeypatch):
    np.save(tmp_path / "suite/x.npy", np.arange(4.0) + 1)
    write("suite/cases.yaml", CASES.replace("bf16", "bf16, range: [1, 2]"))
    runs = [cached(), cached(seed=1)]
    monkeypatch.setattr(torch, "__version__", "9.9")
    runs.append(cached())
    assert {(r.status, r.golden_cached) for results in runs for r in results.values()} == {("passed", False)}


def test_a_damaged_entry_is_computed_again(cached, tmp_path):
    for entry in (tmp_path / "cache").iterdir():
        entry.write_bytes(entry.read_bytes()[:-30])
    assert {(result.status, result.golden_cached) for result in cached().values()} == {("passed", False)}


def test_the_cache_keeps_to_its_size_and_deletes_only_its_own_files(cached, write, tmp_path):
    mine = write("cache/notes.txt", "mine")
    write(
        "suite/cases.yaml",
        "op: aclnnTimes\ncases: [{name: a, matrix: {seed: [a,b,c,d,e,f,g,h,i]}, inputs: {x: {shape: [25000]}}}]",
    )
    cached(golden_cache_mb=1)
    assert 2**19 < sum(entry.stat().st_size for entry in mine.parent.glob("*.npz")) <= 2**20
    assert mine.read_text() == "mine"
