import errno
import json
import shutil
from pathlib import Path

import pytest
import torch

from harness.core.errors import HarnessError
from harness.tensors import tensor_files
from harness.trial import saved

AXPY = {"x": [5, 21], "y": [5, 21], "params": {"alpha": 2.5}}


@pytest.fixture
def failure(run, case_file, zoo, tmp_path):
    """Runs a faulty case, and gives its saved folder on what might be another machine."""

    def failure(op, **case):
        (result,) = run(case_file(f"aclnnZoo{op}", **case), plugins=[zoo]).values()
        shutil.rmtree(tmp_path / "suite")
        return Path(shutil.move(result.saved, tmp_path / "laptop"))

    return failure


@pytest.fixture
def many(write):
    def many(names, size=40):
        cases = [{"name": name, "inputs": {"x": {"shape": [size]}}} for name in names]
        return write("many.yaml", json.dumps({"op": "aclnnZooCopyHalved", "cases": cases}))

    return many


@pytest.mark.parametrize("dtype", ["fp16", "bf16", "int64", "complex64"])
def test_the_tensors_come_back_as_they_were(failure, dtype):
    folder = failure("CopyNegated", x=[3, 7], dtype=dtype)
    assert {file.suffix for file in folder.iterdir()} <= {".json", ".yaml", ".npy", ".safetensors"}
    loaded = saved.load(folder)
    (actual,), (expected,) = loaded.actual, loaded.expected
    assert (loaded.id, loaded.names, loaded.backend.name, loaded.backend.emulated) == (
        "cases.yaml::one",
        ("out",),
        "emu",
        True,
    )
    assert actual.dtype == loaded.dtypes[0].to_torch()
    assert torch.equal(-actual.to(expected.dtype), expected)
    assert torch.equal(tensor_files.read(folder / "input0-x.npy").to(expected.dtype), expected)


@pytest.mark.parametrize(
    ("op", "case", "kind"),
    [
        ("SoftmaxTailZero", {"x": [5, 21]}, "tail"),
        ("AxpyRowEnds", AXPY, "row_alignment"),
        ("AxpyLastIsOne", AXPY, "operand_ignored"),
        ("SumFirstDense", {"x": {"shape": [6, 6], "strides": [1, 6]}}, "strides_ignored"),
        ("MatmulTransposedIn", {"x": [6, 7], "y": [7, 3]}, "transposed"),
        ("SumHalfSums", {"x": [9, 300], "dtype": "fp32"}, "low_precision_accumulation"),
        ("CopyThroughFloat", {"x": [20], "dtype": "int64", "range": (0, 2**40)}, "integer_through_float"),
        ("ToHalfTruncates", {"x": [50], "dtype": "fp32", "standard": "equal"}, "rounding_mode"),
        ("SoftmaxHalved", {"x": [5, 21]}, "scaled"),
        ("AxpyPlusTwo", AXPY, "offset"),
        ("AxpyZeros", AXPY, None),
    ],
)
def test_it_is_diagnosed_with_no_device_and_no_plugin(failure, cli, op, case, kind):
    outcome = cli("debug", failure(op, **case), "--backend", "cann")
    (result,) = outcome.report()["cases"]
    assert (outcome.status, result["id"]) == (1, "cases.yaml::one")
    assert [finding["kind"] for finding in result["findings"]] == [kind] * bool(kind)


def test_it_is_judged_again_under_another_standard(failure, cli):
    folder = failure("CopyFivePercent", x=[40])
    assert cli("debug", folder, "--standard", "allclose", "--option", "rtol=0.1").status == 0
    assert cli("debug", folder, "--standard", "allclose", "--option", "rtol=0.01").status == 1
    assert cli("debug", folder, "--standard", "lenient").status == 2


def test_its_case_file_runs_again(failure, run, zoo):
    assert run(failure("CopyHalved", x=[40], dtype="bf16") / "case.yaml", plugins=[zoo])["one"].status == "failed"


def test_any_id_gets_a_folder_of_its_own(run, many, zoo, tmp_path, cli):
    names = ["../../up", "a/b", "a_b", "A_B", "名字", "x" * 400]
    folders = {Path(result.saved) for result in run(many(names), plugins=[zoo]).values()}
    assert len({folder.name.lower() for folder in folders}) == len(names)
    assert {folder.parent for folder in folders} == {tmp_path / "out" / "failures"}
    assert "case: many.yaml::a/b," in cli("debug", tmp_path / "out" / "failures", "-k", "a/b").out


def test_workers_keep_under_the_cap_together(run, many, zoo, tmp_path):
    results = run(many(list("abcdef"), size=20_000), plugins=[zoo], jobs=2, save_failures_mb=1).values()
    assert {result.status for result in results} == {"failed"}
    assert sum(result.saved is not None for result in results) == 3
    assert sum(file.stat().st_size for file in tmp_path.glob("out/failures/*/*")) <= 2**20


def test_a_full_disk_leaves_the_verdict_and_no_half_folder(run, many, zoo, tmp_path, monkeypatch):
    def full(path, tensor):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(tensor_files, "write", full)
    result = run(many(["a"]), plugins=[zoo])["a"]
    assert (result.status, result.saved) == ("failed", None)
    assert not list(tmp_path.glob("out/failures/*/*"))


def test_clearing_spares_what_others_put_there(run, many, zoo, tmp_path, write):
    results = run(many(["a", "b"]), plugins=[zoo])
    theirs = {write(Path(results["a"].saved, "notes.txt"), "mine"), write("out/failures/other/manifest.json", "{}")}
    saved.clear(tmp_path / "out")
    assert {file for file in tmp_path.glob("out/failures/**/*") if file.is_file()} == theirs


def test_a_damaged_folder_gets_a_message(failure):
    folder = failure("CopyHalved", x=[40])
    manifest = json.loads((folder / "manifest.json").read_text())
    outside = [{**manifest["outputs"][0], "actual": {"file": "../x.npy", "dtype": "fp16"}}]
    damages = {"reads 1": {"version": 2}, "outside": {"outputs": outside}, "no outputs": {"outputs": []}}
    for words, change in damages.items():
        (folder / "manifest.json").write_text(json.dumps(manifest | change))
        with pytest.raises(HarnessError, match=words):
            saved.load(folder)
