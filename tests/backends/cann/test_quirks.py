"""The habits of CANN's own operators and chips, as the stand-in has them."""

import json

import pytest
import standin

from harness.core.errors import CaseError
from harness.core.headers import USUAL_LAUNCH, find_launch_order


def suite(**cases):
    defaults = {"shape": [2, 3], "inputs": {"x": {}, "y": {}}}
    return json.dumps({"defaults": defaults, "cases": [{"name": name, **keys} for name, keys in cases.items()]})


def outcomes(results):
    return {name: (result.status, *(finding.kind for finding in result.findings)) for name, result in results.items()}


@pytest.mark.parametrize("options", [{}, {"repeat": 3, "perf": True}])
def test_every_rerun_gets_fresh_descriptors_and_phase_two_its_own_arguments(run_cann, log, options):
    # -2 is the int8 that the prefill spells, so the call is repeated even by default.
    turned = {"dtype": "int8", "inputs": {"x": {"value": -2}, "y": {"values": [[0, 1], [2, 3], [4, 5]]}}}
    square = {"dtype": "int8", "inputs": {"x": {"shape": [2, 2], "value": -2}, "y": {"values": [[0, 1], [2, 3]]}}}
    listed = {"dtype": "int8", "inputs": {"x": {"value": -2}, "y": [turned["inputs"]["y"] | {"shape": [3, 2]}]}}
    turned["inputs"]["y"]["shape"], square["inputs"]["y"]["shape"] = [3, 2], [2, 2]
    cases = suite(
        turned={"op": "aclnnPlusTurned", **turned},
        square={"op": "aclnnPlusTurned", **square},
        listed={"op": "aclnnPlusTurnedList", **listed},
        ten_arguments={"op": "aclnnPlusRepeating", "params": {"sizes": [3, 3], "first": 0.5, "second": 1.5}},
    )
    results = run_cann(cases, **options)
    assert outcomes(results) == dict.fromkeys(results, ("passed",))
    assert ([event.number for event in standin.events(log, "finalize")], standin.events(log, "misuse")) == ([0], [])


FIRST = "const aclTensor *src, double sigma, aclTensor *dst"
HEAD, TAIL = "void *workspace, uint64_t workspaceSize", "aclOpExecutor *executor, aclrtStream stream"


def launch_order(folder, second):
    text = f"aclnnStatus aclnnBlurGetWorkspaceSize({FIRST}, uint64_t *workspaceSize, aclOpExecutor **executor);"
    (folder / "aclnn_blur.h").write_text(text + (f"aclnnStatus aclnnBlur({second});" if second else ""))
    return find_launch_order("aclnnBlur", (folder,))


@pytest.mark.parametrize(
    ("second", "order"),
    [
        ("", USUAL_LAUNCH),
        (f"{HEAD}, {TAIL}", USUAL_LAUNCH),
        ("void*, uint64_t, aclOpExecutor*, const aclrtStream", USUAL_LAUNCH),
        (f"{HEAD}, {FIRST}, {TAIL}", ("workspace", "size", 0, 1, 2, "executor", "stream")),
        (f"{HEAD}, {TAIL}, aclTensor *a, double b, const aclTensor *c", (*USUAL_LAUNCH, 0, 1, 2)),
        (f"{HEAD}, aclOpExecutor *e, const aclTensor* dst, aclrtStream s", (*USUAL_LAUNCH[:3], 2, "stream")),
    ],
)
def test_phase_two_is_read_from_the_header(tmp_path, second, order):
    assert launch_order(tmp_path, second) == order


@pytest.mark.parametrize(("second", "words"), [(f"{HEAD}, int flags, {TAIL}", "'int flags'"), (HEAD, "does not take")])
def test_a_phase_two_that_cannot_be_served_is_not_called(tmp_path, second, words):
    with pytest.raises(CaseError, match=words):
        launch_order(tmp_path, second)


def test_a_missing_kernel_package_is_an_error_that_meets_no_expectation(run_cann):
    expect = {"expect": {"status": 561103}}
    cases = suite(
        missing={"op": "aclnnPlusNoBinary"},
        expected={"op": "aclnnPlusNoBinary", **expect},
        other_cause={"op": "aclnnPlusNoTiling"},
    )
    results = run_cann(cases)
    assert [result.status for result in results.values()] == ["error", "error", "failed"]
    assert results["missing"].reason.startswith("CANN's kernel package is missing")


@pytest.mark.parametrize(
    ("chip", "profile", "status"),
    [
        ("Ascend910B3", "", "passed"),
        ("Ascend910_9391", "", "passed"),
        ("Ascend950PR_9599", "", "failed"),
        ("Ascend910B3", "fail_overruns: true", "failed"),
    ],
)
def test_an_overrun_fails_where_there_is_no_padding(run_cann, monkeypatch, write, chip, profile, status):
    monkeypatch.setenv("STANDIN_CHIP", chip)
    cases = suite(overrun={"op": "aclnnPlusWritesSlack"}, right={"op": "aclnnPlus"})
    results = run_cann(cases, config=write("profile.yaml", profile or "seed: 0"))
    assert outcomes(results) == {"overrun": (status, "out_of_bounds_write"), "right": ("passed",)}


def test_formats_go_by_rank_unless_the_case_states_them(run_cann):
    nd = {"inputs": {"x": {"format": "ND"}, "y": {}}, "shape": [2] * 4}
    by_rank = {f"rank{rank}": {"op": "aclnnPlusByRank", "shape": [2] * rank} for rank in range(7)}
    cases = suite(
        **by_rank,
        stated={"op": "aclnnPlusByRank", **nd},
        stated_nd={"op": "aclnnPlusOnlyNd", **nd},
        only_nd={"op": "aclnnPlusOnlyNd", "shape": [2] * 4},
        refusal_of_our_guess={"op": "aclnnPlusOnlyNd", "shape": [2] * 4, "expect": {"status": 161002}},
    )
    assert outcomes(run_cann(cases)) == {
        **dict.fromkeys(by_rank, ("passed",)),
        "stated": ("failed",),
        "stated_nd": ("passed",),
        "only_nd": ("passed", "format_refused"),
        "refusal_of_our_guess": ("failed",),
    }


@pytest.mark.parametrize("backend", ["emu", "cann"])
def test_masked_select_needs_room_for_every_element(run_cann, backend):
    cases = """
        op: aclnnMaskedSelect
        defaults: {inputs: {self: {shape: [4]}, mask: {dtype: bool, values: [true, false, false, true]}}}
        cases:
          - {name: by_default}
          - {name: full, outputs: {out: {shape: [4], dynamic: true}}}
          - {name: small, outputs: {out: {shape: [2]}}, expect: {status: 161002}}
    """
    results = run_cann(cases, backend=backend)
    assert outcomes(results) == dict.fromkeys(results, ("passed",))


def test_an_executors_own_tensor_may_be_written_where_the_header_has_an_output(run_yaml, monkeypatch):
    standin.use(monkeypatch)
    plugin = """
        import harness

        def plus_after(spare_name):
            def device(call, x, y):
                out, operands = call.output("out"), (call.tensor(x, "x"), call.tensor(y, "y"))
                call.run(*operands, call.tensor(0 * x, spare_name))
                call.run(*operands, out)
                return out

            return device

        harness.device("own")(plus_after("spare"))
        harness.device("the_cases")(plus_after("y"))
    """
    cases = {name: {"op": "aclnnPlus", "golden": "torch.add", "device": name} for name in ("own", "the_cases")}
    results = run_yaml(suite(**cases), plugin, backend="cann")
    assert outcomes(results) == {"own": ("passed",), "the_cases": ("failed", "input_modified")}
