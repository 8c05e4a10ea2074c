"""`harness new` from a header, and the search for sizes against a tiling function written here."""

import json
import struct
from pathlib import Path

import pytest

from harness.authoring.examiner import Examiner
from harness.authoring.first_call import first_draft
from harness.authoring.paths import PathSearch
from harness.authoring.sizes import Scan
from harness.authoring.subject import Column, Plan, Subject, Tiling
from harness.core import dtypes
from harness.core.signature import Signature

HEADER = """
/**
 * @param [in] x: 数据类型支持FLOAT16、INT32。
 */
aclnnStatus aclnnShiftNormGetWorkspaceSize(const aclTensor* x, const aclTensor* biasOptional, int64_t dim, bool negate,
                                           aclTensor* out, uint64_t* workspaceSize, aclOpExecutor** executor);
aclnnStatus aclnnShiftNorm(void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream);
"""
PLUGIN = """
import harness

@harness.golden("shift")
def shift(x, biasOptional, dim, negate):
    y = (x if biasOptional is None else x + biasOptional).flip(dim)
    return -y if negate else y
"""
KERNEL = """
import harness, torch

@harness.kernel("aclnnShiftNorm", "tensor x, tensor? biasOptional, int64 dim, bool negate, out out",
                dtypes="fp16 int32")
def kernel(x, bias, dim, negate):
    %s
    return torch.flip(x + (0 if bias is None else bias), [dim]) * (-1 if negate else 1)
"""
ONE_TENSOR = (
    "aclnnStatus aclnn%sGetWorkspaceSize(const aclTensor* x, aclTensor* y, uint64_t* size, aclOpExecutor** executor);"
)


def test_a_suite_from_a_header_passes_a_right_kernel_and_fails_wrong_ones(cli, write, run):
    golden = write("golden.py", PLUGIN)
    outcome = cli("new", write("aclnn_shift_norm.h", HEADER), "-o", "suite", "--golden", "shift", "-p", golden)
    assert outcome.status == 0, outcome.err
    text = Path("suite/shift_norm.yaml").read_text()
    assert "dtype: [fp16, int32]" in text and "biasOptional: {shape: [N]}" in text and len(text.splitlines()) < 90

    def failing(fault):
        results = run("suite", plugins=[golden, write("kernel.py", KERNEL % fault)])
        return {name.partition("[")[0] for name, result in results.items() if result.status != "passed"}

    assert failing("pass") == set()
    faults = "x = x.float().to(x.dtype); x = x.as_strided(x.shape, x.contiguous().stride()) * (x.shape[-1:] != (129,))"
    assert failing(faults) == {"large_integers", "strided", "blocks_fp16"}
    cli("audit", "suite", "-p", golden, "--first", "1", "--edges")
    assert json.loads(Path("harness-out/audit.json").read_text())["gaps"] == []


def test_a_torch_operator_of_that_name_is_taken_and_said(cli, write):
    outcome = cli("new", write("a.h", ONE_TENSOR % "LogV2"), "-o", "suite")
    text = Path("suite/log_v2.yaml").read_text()
    assert "torch.log, chosen by its name" in outcome.out and "golden: torch.log" in text and "range: [0.1, 5]" in text


def test_a_stub_is_an_error_and_nothing_is_overwritten(cli, write, run):
    header = write("a.h", ONE_TENSOR % "Mystery")
    assert cli("new", header, "-o", "suite").status == 0
    results = run("suite", keyword="typical").values()
    assert {result.status for result in results} == {"error"} and all(
        "not written yet" in each.reason for each in results
    )
    Path("suite/mystery.yaml").unlink()
    mine = write("suite/function_mystery.py", "# mine")
    outcome = cli("new", header, "-o", "suite")
    assert outcome.status == 2 and "nothing was written" in outcome.err
    assert mine.read_text() == "# mine" and not Path("suite/mystery.yaml").exists()


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["missing.h"], "no such file"),
        (["empty.h"], "declares no aclnn"),
        (["a.h", "--golden", "os.system"], "not a torch operator"),
        (["a.h", "--golden", "golden_abz"], "did you mean"),
        (["a.h", "--op", "Other"], "unknown operator"),
    ],
)
def test_bad_usage(cli, write, words, message):
    write("empty.h", "")
    write("a.h", ONE_TENSOR % "Mystery")
    outcome = cli("new", *words, "-o", "suite")
    assert outcome.status == 2 and message in outcome.err and not Path("suite").exists()


def test_the_scan_finds_where_tiling_changes():
    def plan(size):
        if size > 3_000_000:
            return Plan(f"{size} is too long", 561002)
        cores = min(-(-size // 1000), 40)
        return Plan(key=int(size > 777), cores=cores, data=struct.pack("2I", size, -(-size // (cores * 5000))))

    scan = Scan(plan, 5_000_000, 40)
    edges = {edge.reason: edge.sizes for edge in scan.edges()}
    assert edges["another tiling key from 778"] == (777, 778) and edges["several cores from 1001"] == (1000, 1001)
    assert edges["all cores from 39001"] == (39000, 39001) and edges["several tiles from 200001"] == (200000, 200001)
    assert edges["refused from 3000001"] == (3_000_000,) and list(scan.refused) == [3_000_001]


class Repeating(Tiling):
    """Key 1 needs a rank, a size and an array together. It never sets key 2."""

    cores = 40

    def plan(self, case, column, shapes):
        shape, repeats = case.spec("x").shape, [item.data.value for item in case.spec("repeats").items]
        if len(repeats) != len(shape):
            return Plan("one repeat for each axis", 561002)
        return Plan(key=int(len(shape) == 3 and shape[-1] % 32 == 0 and repeats[0] > 3), cores=1)

    def renamed(self, names):
        return self

    def keys(self, column):
        return {0, 1, 2}


def test_the_search_finds_a_key_that_needs_three_things_at_once(tmp_path):
    signature = Signature.parse("tensor x, ints repeats, out y")
    columns = (Column({"x": dtypes.FP32}),)
    subject = Subject("aclnnAgain", tmp_path, signature, columns, True, tiling=Repeating(), is_generated=True)
    draft = first_draft(subject, tmp_path / "again.yaml", {})
    search = PathSearch(draft, Examiner(None, (), has_golden=False), does_broadcast=False)
    (item,) = (each for each in search.items([], {0}, is_flat=False) if each.name.startswith("key"))
    (case,) = draft.cases(item)
    assert Repeating().plan(case, 0, None).key == 1 and search.missed_keys == {2}


def test_weights_and_statistics_are_guessed_together(cli, write):
    tensors = "const aclTensor* x, const aclTensor* weight, const aclTensor* saveMean, const aclTensor* saveVar"
    header = write("a.h", ONE_TENSOR.replace("const aclTensor* x", tensors) % "Planar2d")
    golden = write(
        "golden.py",
        "import harness, torch\n"
        "harness.golden('g')(lambda x, weight, saveMean, saveVar: "
        "torch.nn.functional.batch_norm(x, saveMean, saveVar, weight))",
    )
    assert cli("new", header, "-o", "suite", "--golden", "g", "-p", golden).status == 0
    text = Path("suite/planar2d.yaml").read_text()
    assert "x: {shape: [B, C, R, N]" in text and text.count("{shape: [C]") == 3


def test_an_operator_with_no_input_tensor(cli, write):
    header = write("a.h", ONE_TENSOR.replace("const aclTensor* x", "const aclScalar* value") % "Spread")
    assert cli("new", header, "-o", "suite").status == 0 and cli("check", "suite").status == 0
