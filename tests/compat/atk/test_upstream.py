"""Huawei's own suites, untouched, and three ways of breaking them."""

import json

import pytest
from compat.atk.suites import assert_ended, assert_passed, write_suite


@pytest.fixture
def altered(upstream, tmp_path, run):
    """altered(op, change) runs the first upstream case that `change` returns, with the upstream executors."""

    def altered(op, change):
        cases = json.loads((upstream / op / f"atk_{op}.json").read_text())
        path = write_suite(tmp_path / "altered", [next(filter(None, map(change, cases)))])
        [result] = run(path, plugins=[upstream / op / f"executor_{op}.py"]).values()
        return result

    return altered


def test_the_upstream_cases_pass(upstream, run):
    # The few large cases take most of the time, and add no idiom.
    for op, count in {"aclnnScale": 201, "aclnnConvDepthwise2d": 234}.items():
        results = run(upstream / op, max_elements=20_000).values()
        ran = [result for result in results if result.status != "skipped"]
        assert len(results) == count
        assert len(ran) > 50
        assert_passed(*ran)
        assert all(result.golden.file.endswith(f"executor_{op}.py") for result in ran)


def test_the_depthwise_golden_pads_only_the_width(altered):
    def pad(case):
        for entry in case["inputs"][5]:
            entry["range_values"] = 1
        return case

    assert_ended(altered("aclnnConvDepthwise2d", pad), "failed", "shape")


def test_depthwise_needs_its_argument_swapping_executor(altered):
    result = altered("aclnnConvDepthwise2d", lambda case: case | {"aclnn_api_type": None})
    assert_ended(result, "failed", "argument 7")


def test_the_scale_executor_drops_a_0d_bias(altered):
    def with_0d_bias(case):
        return case | {"aclnn_api_type": "aclnn_scale"} if case["inputs"][2]["shape"] == [] else None

    assert_ended(altered("aclnnScale", with_0d_bias), "failed", "the executor passed NULL")
