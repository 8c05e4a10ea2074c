"""Every fault planted in the stand-in, through real C calls and real workers."""

import json
import os
import random

import pytest
import standin

LOSE_THEIR_WORKER = [op for op, kind in standin.SEEN.items() if kind in ("crash", "timeout")]

# What a fault needs in order to show, where two fp32 [5, 19] inputs do not do it.
EXPOSING = {
    "aclnnPlusStridesIgnored": {"inputs": {"x": {"strides": [1, 5]}, "y": {}}},
    "aclnnPlusThroughFloat": {"dtype": "int32", "range": [2**24, 2**26]},
    "aclnnPlusTruncated": {"standard": "equal"},
    "aclnnPlusWritesGaps": {"outputs": {"out": {"strides": [40, 2]}}},
    "aclnnPlusLosesNan": {"specials": ["nan"]},
    "aclnnPlusNarrowIndex": {"shape": [65537]},
    "aclnnPlusRankZero": {"shape": []},
    "aclnnRowSumLowPrecision": {"dtype": "fp16", "shape": [4096], "value": 1},
}


def case(op, like=None, name=None):
    inputs = {"x": {}, "y": {}} if "Plus" in op else {"x": {}}
    return {"name": name or op, "op": op, "shape": [5, 19], "inputs": inputs, **EXPOSING.get(like or op, {})}


def suite(cases):
    return json.dumps({"cases": list(cases)})


def faults(result):
    return {finding.kind for finding in result.findings if not finding.warning}


def test_each_fault_that_a_run_sees_gets_its_finding_and_no_other(run_cann):
    expected = {op: {kind} for op, kind in standin.SEEN.items() if op not in LOSE_THEIR_WORKER}
    results = run_cann(suite(map(case, expected)), repeat=2)
    slack = results.pop("aclnnPlusWritesSlack")
    assert (slack.status, [(f.kind, f.warning) for f in slack.findings]) == ("passed", [("out_of_bounds_write", True)])
    assert {result.status for result in results.values()} == {"failed"}
    # The prefill is hugely negative in fp32, but still finite.
    assert {op: faults(result) for op, result in results.items()} == {op: expected[op] for op in results}


def test_wrong_values_fail_where_the_right_kernel_passes(run_cann):
    ops = [*standin.DIAGNOSED, *standin.WRONG]
    right = {op: next(f"aclnn{name}" for name in ("Plus", "RowSum", "Nearest") if name in op) for op in ops}
    results = run_cann(suite([*map(case, ops), *(case(right[op], like=op, name=f"right {op}") for op in ops)]))
    assert {name: result.status for name, result in results.items()} == {
        **dict.fromkeys(ops, "failed"),
        **{f"right {op}": "passed" for op in ops},
    }
    assert not any(result.findings for result in results.values())


@pytest.mark.parametrize("op", LOSE_THEIR_WORKER)
def test_the_case_after_a_lost_worker_passes(run_cann, log, op):
    cases = [case("aclnnPlus", name="before"), case(op), case("aclnnPlus", name="after")]
    cases[0]["shape"], cases[2]["shape"] = [1000], [0]  # large cases run first
    results = run_cann(suite(cases), timeout=1.5 if op == "aclnnPlusHang" else 60)
    assert [results[name].status for name in ("before", op, "after")] == ["passed", "failed", "passed"]
    assert faults(results[op]) == {standin.SEEN[op]}
    assert len({event.pid for event in standin.events(log, "init")}) == 2
    assert standin.events(log, "after_fault") == []


def test_a_device_fault_is_named_and_meets_no_expectation(run_cann):
    poison = case("aclnnPlusPoison") | {"expect": {"message": "."}}
    (result,) = run_cann(suite([poison])).values()
    assert result.status == "failed"
    assert "507035 (ACL_ERROR_RT_VECTOR_CORE_EXCEPTION): EZ9999" in result.reason


def test_an_executor_cannot_hide_a_device_fault(run_cann):
    plugin = """
        import harness

        @harness.device("wraps")
        def wraps(call, x, y):
            try:
                call.run(call.tensor(x, "x"), call.tensor(y, "y"), call.output("out"))
            except Exception as error:
                raise RuntimeError("it broke") from error
    """
    cases = [case("aclnnPlusPoison") | {"device": "wraps", "shape": [1000]}, case("aclnnPlus")]
    assert [result.status for result in run_cann(suite(cases), plugin=plugin).values()] == ["failed", "passed"]


def test_a_workspace_that_the_card_lacks_is_a_skip_unless_it_is_out_of_all_proportion(run_cann, log):
    large = case("aclnnPlusLargeWorkspace") | {"shape": [4096]}
    results = run_cann(suite([case("aclnnPlusHugeWorkspace"), large, case("aclnnPlus")]))
    assert [(result.status, result.reason) for result in results.values()] == [
        ("failed", "the device side asked for 16,777,216.0 TiB of memory, for 1,140 bytes of tensors"),
        ("skipped", "too big for device memory: could not allocate 1.0 GiB"),
        ("passed", ""),
    ]
    assert [event.number for event in standin.events(log, "finalize")] == [0]


def test_without_memory_checks_only_values_count(run_cann):
    ops = ["aclnnPlusWritesAfter", "aclnnPlusModifiesInput", "aclnnPlusHalfUnwritten"]
    results = run_cann(suite(map(case, ops)), memory_checks=False)
    assert [(result.status, faults(result)) for result in results.values()] == [
        ("passed", set()),
        ("passed", set()),
        ("failed", set()),
    ]


def test_an_unwritten_element_fails_where_the_tolerance_would_forgive_it(run_cann):
    equal_to_fill = {"dtype": "int8", "inputs": {"x": {"value": -2}, "y": {"value": 0}}}
    (result,) = run_cann(suite([case("aclnnPlusSkipsOneStore") | equal_to_fill])).values()
    assert result.outputs[0].passed
    assert (result.status, result.reason) == (
        "failed",
        "out was never written in 1 of 95 elements, the first at [2, 9]",
    )


def test_a_thousand_right_cases_in_one_worker_leak_nothing_and_raise_no_alarm(run_cann, log):
    draw = random.Random(0)

    def drawn(number):
        shape = [draw.choice([0, 1, 1, 2, 3, 5, 8, 17]) for _ in range(draw.randrange(4))]
        dtype = draw.choice(["fp16", "bf16", "fp32", "fp64", "int8", "uint8", "int32", "int64"])
        # Bytes over their whole range include every fill and guard value.
        common = {"name": f"c{number}", "shape": shape, "dtype": dtype, "range": "full" if "8" in dtype else [-5, 5]}
        view = draw.choice([{}, {"strides": [3 * 17**axis for axis in range(len(shape))], "offset": 2}])
        add = {"params": {"alpha": 1}}
        return common | draw.choice(
            [
                {"op": "aclnnPlus", "inputs": {"x": view, "y": {}}, "outputs": {"out": view}},
                {"op": "aclnnAdd", "inputs": {"self": {}, "other": view}, **add},
                {"op": "aclnnInplaceAdd", "inputs": {"selfRef": view, "other": {}}, **add},
                {"op": "aclnnScaleEach", "inputs": {"x": [view, {}]}, "params": {"factors": [1, 2]}},
            ]
        )

    results = run_cann(suite(map(drawn, range(1000))))
    assert len(results) == 1000
    assert [(name, r.reason) for name, r in results.items() if r.status != "passed" or r.findings] == []
    (worker,) = standin.events(log, "init")
    assert worker.pid != os.getpid()
    assert standin.events(log, "finalize") == [(worker.pid, "finalize", 0)]
    assert standin.events(log, "misuse") == []
