import pytest
import torch
from suites import PLUGIN, suite

from harness.core import dtypes

NO_KERNEL = """
op: aclnnNowhere
golden: torch.sin
cases: [{name: only, inputs: {x: {shape: [4]}}}]
"""


@pytest.fixture
def project(write):
    def project(cases):
        write("suite/executor_test.py", PLUGIN)
        return write("suite/cases.yaml", cases)

    return project


def test_exit_statuses(cli, project):
    assert cli("run", project(suite(a="right"))).status == 0
    assert cli("run", project(suite(a="right", b="wrong"))).status == 1
    assert cli("run", project(suite(a="right", b="golden_raise"))).status == 1
    assert cli("run", project(suite({"a": "skip: later"}, a="right"))).status == 5
    assert cli("run", project(suite(a="right")), "-k", "nothing").status == 5
    assert cli("run", project(suite(a="right")), "--backend", "tpu").status == 2


def test_an_operator_with_no_kernel_is_unverified(cli, write):
    outcome = cli("run", write("cases.yaml", NO_KERNEL), "--backend", "emu")
    assert outcome.status == 5
    assert outcome.report()["summary"]["unverified"] == 1
    assert "no kernel for aclnnNowhere" in outcome.out


def test_golden_only_passes_nothing_but_is_green_once_a_golden_ran(cli, project):
    outcome = cli("run", project(suite(a="wrong")), "--golden-only")
    assert (outcome.status, outcome.report()["summary"]["passed"]) == (0, 0)
    assert cli("run", project(suite(a="right")), "--golden-only", "--max-elements", 1).status == 5
    assert cli("run", project(suite(a="golden_raise")), "--golden-only").status == 1


def test_expected_refusals(run_yaml):
    refused = "inputs: {x: {dtype: int32}}"
    extra = {
        "refused": f"{refused}, expect: {{status: 161002}}",
        "other_status": f"{refused}, expect: {{status: 161001}}",
        "other_text": f"{refused}, expect: {{message: rank}}",
        "accepted": "expect: {status: 161002}",
        "unexpected": refused,
    }
    cases = suite({**extra, "broke": "expect: {status: 161002}"}, **dict.fromkeys(extra, "right"), broke="raise")
    statuses = {name: result.status for name, result in run_yaml(cases, PLUGIN).items()}
    assert statuses.pop("refused") == "passed"
    assert set(statuses.values()) == {"failed"}


def test_a_refusal_of_a_guessed_output_shape_is_not_the_expected_one(run_yaml):
    plugin = PLUGIN.replace("(x.float() + x.float())", "x.sum(0)")
    extra = {"guessed": "expect: {status: 161002}", "given": "expect: {status: 161002}, outputs: {y: {shape: [17]}}"}
    results = run_yaml(suite(extra, guessed="golden_raise", given="golden_raise"), plugin)
    assert (results["guessed"].status, results["given"].status) == ("error", "failed")


def test_a_malformed_call_never_counts_as_the_expected_refusal(run_yaml):
    plugin = PLUGIN + '@harness.device("short", op="aclnnDouble")\ndef short(call, x, mode):\n    call.run(None)\n'
    result = run_yaml(suite({"a": "expect: {status: 161002}"}, a="right"), plugin)["a"]
    assert result.status == "failed"
    assert "takes 3 arguments" in result.reason


def test_an_executor_cannot_pass_off_a_host_tensor(run_yaml):
    plugin = PLUGIN + '@harness.device("lazy", op="aclnnDouble")\ndef lazy(call, x, mode):\n    return 2 * x\n'
    assert run_yaml(suite(a="right"), plugin)["a"].status == "error"


@pytest.mark.parametrize(("golden", "status"), [("x * scale + bias", "failed"), ("x * scale", "passed")])
def test_null_for_an_input_that_the_golden_uses_fails_however_small_it_is(run_yaml, golden, status):
    plugin = f"""
    import harness
    from harness.operators.scale import scale_device

    harness.golden("mine", op="aclnnScale")(lambda x, scale, bias: {golden})
    harness.device("forgetful", op="aclnnScale")(lambda call, x, scale, bias: scale_device(call, x, scale))
    """
    cases = """
    op: aclnnScale
    cases: [{name: a, inputs: {x: {shape: [2, 3]}, scale: {shape: [3]}, bias: {shape: [3], value: 1e-30}}}]
    """
    result = run_yaml(cases, plugin)["a"]
    assert (result.status, "passed NULL" in result.reason) == (status, status == "failed")


def test_a_golden_that_writes_into_its_input_does_not_disturb_the_device(run_yaml):
    plugin = PLUGIN.replace("return 2 * x", "return x.mul_(2)")
    assert run_yaml(suite({"a": "standard: equal"}, a="right"), plugin)["a"].status == "passed"


def test_a_dtype_that_this_torch_lacks_is_skipped(run_yaml, monkeypatch):
    dtypes._torch_dtype.cache_clear()
    monkeypatch.delattr(torch, "uint16")
    result = run_yaml(suite({"a": "dtype: uint16"}, a="right"), PLUGIN)["a"]
    assert (result.status, result.reason) == ("skipped", f"torch {torch.__version__} has no uint16")


def test_xfail(run_yaml):
    cases = suite(dict.fromkeys("abc", "xfail: known"), a="wrong", b="right", c="golden_raise")
    assert [result.status for result in run_yaml(cases, PLUGIN).values()] == ["xfailed", "passed", "error"]
    assert run_yaml(cases, PLUGIN, strict_xfail=True)["b"].status == "failed"


def test_a_golden_that_cannot_be_widened_says_so(run_yaml):
    plugin = PLUGIN.replace("return 2 * x", "assert x.element_size() == 4\n    return 2 * x")
    result = run_yaml(suite(a="right"), plugin)["a"]
    assert [(finding.kind, finding.warning) for finding in result.findings] == [("reference_not_raised", True)]
