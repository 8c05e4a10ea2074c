import io
import json

import pytest
import standin

TWO_CASES = """
    op: aclnnZooCopyTailZero
    cases:
      - {name: odd, inputs: {x: {shape: [35]}}}
      - {name: odd_but_longer, inputs: {x: {shape: [64]}}}
"""
DIES_ON_OTHER_SHAPES = """
    import os, harness

    harness.golden("copy", op="aclnnFragile")(lambda x: x.clone())

    @harness.kernel("aclnnFragile", "tensor x, out out")
    def fragile(x):
        if x.numel() != 35:
            os.abort()
        out = x.clone()
        out[32:] = 0
        return out
"""


def kinds(outcome):
    (case,) = outcome.report()["cases"]
    return [finding["kind"] for finding in case["findings"]]


@pytest.fixture
def debug(cli, zoo):
    return lambda *words: cli("debug", *words, "-p", zoo, "--backend", "emu")


def test_it_explains_a_failure_and_reports_the_diagnosis(debug, case_file):
    outcome = debug(case_file("aclnnZooAxpyTailZero", x=[3, 13], y=[3, 13], params={"alpha": 2.5}), "-k", "one")
    assert (outcome.status, kinds(outcome)) == (1, ["tail"])
    assert outcome.out.startswith("backend: emu (CPU emulation")
    text = " ".join(outcome.out.split())
    assert "y fp16 [3, 13] from" in text
    assert "2 aclScalar* alpha scalar" in text
    assert "3 aclTensor* out (out) tensor out: fp16 [3, 13] ND" in text
    assert "axis 1 of size 13: at 6-12" in text
    assert "16 elements flat 1 of 3 7 in 7 elements" in text
    assert "tail: all 7 wrong elements are the last 7 of 39: the tail after the last full 16-element block" in text


def test_it_says_so_where_no_pattern_fits(debug, case_file):
    outcome = debug(case_file("aclnnZooCopyGarbage", x=[40]))
    assert (outcome.status, kinds(outcome)) == (1, [])
    assert "no known pattern" in outcome.out


def test_an_exact_name_picks_its_case_and_anything_vaguer_lists_the_candidates(debug, write):
    path = write("cases.yaml", TWO_CASES)
    assert debug(path, "-k", "odd").status == 1
    passed = debug(path, "-k", "longer")
    assert (passed.status, kinds(passed)) == (0, [])
    assert "Diagnosis" not in passed.out
    for keyword in ("od", "nothing"):
        outcome = debug(path, "-k", keyword)
        assert outcome.status == 2
        assert "cases.yaml::odd\n  cases.yaml::odd_but_longer" in outcome.err


@pytest.mark.parametrize(
    "words",
    [("--pdb", "--shrink"), ("--shrink-seconds", "0"), ("--standard", "lenient"), ("--resume",), ("--option", "a=1")],
)
def test_bad_usage(cli, write, words):
    path = write("cases.yaml", "cases: [{name: one, op: aclnnAbs, inputs: {self: {shape: [2]}}}]")
    outcome = cli("debug", path, "--backend", "emu", *words)
    assert outcome.status == 2
    assert outcome.err.startswith("harness: error:")


def test_a_refused_call_still_shows_its_arguments(cli, case_file):
    params = {"axis": 0, "numAxes": 5, "scaleFromBlob": True}
    outcome = cli("debug", case_file("aclnnScale", x=[4], scale=[4], bias=None, params=params), "--backend", "emu")
    assert outcome.status == 1
    assert "int64_t numAxes int64 5" in " ".join(outcome.out.split())


@pytest.mark.parametrize(("op", "kind"), [("aclnnPlusSegfault", "crash"), ("aclnnPlusHang", "timeout")])
def test_a_crash_or_hang_is_explained_with_its_call(cli, case_file, monkeypatch, op, kind):
    standin.use(monkeypatch)
    timeout = 2 if kind == "timeout" else 60
    outcome = cli("debug", case_file(op, x=[4], y=[4]), "-p", standin.PLUGIN, "--backend", "cann", "--timeout", timeout)
    assert (outcome.status, kinds(outcome)) == (1, [kind])
    assert "tensor y: fp16 [4] ND" in outcome.out


def test_an_experiment_that_crashes_costs_neither_verdict_nor_diagnosis(cli, case_file, write):
    write("suite/executor_fragile.py", DIES_ON_OTHER_SHAPES)
    outcome = cli("debug", case_file("aclnnFragile", x=[35]), "--backend", "emu")
    assert (outcome.status, kinds(outcome)) == (1, ["tail"])
    assert "a further run broke off" in outcome.out


def test_it_leaves_the_other_saved_failures_of_a_run(cli, debug, write, zoo, tmp_path):
    path = write("cases.yaml", TWO_CASES.replace("64", "65"))
    cli("run", path, "-p", zoo, "--backend", "emu", "--jobs", 1)
    debug(path, "-k", "odd")
    manifests = tmp_path.glob("harness-out/failures/*/manifest.json")
    assert len({json.loads(manifest.read_text())["id"] for manifest in manifests}) == 2


def test_a_failure_that_the_baseline_knows_does_not_turn_it_red(cli, debug, write, zoo):
    path = write("cases.yaml", TWO_CASES)
    cli("run", path, "-p", zoo, "--backend", "emu", "--jobs", 1, "--out", "before")
    assert debug(path, "-k", "odd", "--baseline", "before/report.json").status == 5


def test_pdb_stops_in_the_executor(cli, case_file, monkeypatch):
    path = case_file("aclnnScale", x=[4], scale=[4], bias=None, params={"axis": 0, "numAxes": 1, "scaleFromBlob": True})
    monkeypatch.setattr("sys.stdin", io.StringIO("p x.shape\ncontinue\n"))
    outcome = cli("debug", path, "--backend", "emu", "--pdb")
    assert outcome.status == 0
    assert "scale_device()" in outcome.out
    assert "torch.Size([4])" in outcome.out
    monkeypatch.setattr("sys.stdin", io.StringIO("quit\n"))
    assert cli("debug", path, "--backend", "emu", "--pdb").status == 130


def test_an_output_that_nobody_cleared_is_no_offset(cli, write, monkeypatch):
    standin.use(monkeypatch)
    file = write("a.yaml", "op: RowSumUncleared\ncases: [{name: a, inputs: {x: {shape: [3, 8], dtype: int32}}}]")
    assert kinds(cli("debug", file, "-p", standin.PLUGIN)) == ["uncleared_output"]
