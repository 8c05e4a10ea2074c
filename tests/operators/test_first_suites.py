"""The shipped suites of the five first operators, and the upstream cases that their built-in names must serve."""

import csv
import json
import re
import shutil
from pathlib import Path

import pytest

from harness.backends.emulator.runtime import EmulatedRuntime

CASES = Path(__file__).parents[2] / "cases"

# What each refusal must be for. A wrong output shape earns the same status, and would hide a missing check.
REASONS = {
    "scale": {
        "null_x": "x is NULL",
        "null_scale": "scale is NULL",
        "null_y": "y is NULL",
        "unsupported_dtype": "x is .*not among",
        "scale_dtype_differs": "scale is fp32",
        "bias_dtype_differs": "bias is fp32",
        "y_dtype_differs": "y is fp32",
        "wrong_y_shape": "y has the shape",
        "bias_shape_differs": "bias has the shape",
        "rank_9": "x has rank 9",
        "axis_out_of_range": "axis .* is outside",
        "zero_d_x": r"axis 0 is outside \[0, 0\)",
        "num_axes_below_minus_one": "numAxes is -2",
        "axes_past_the_rank": "past the rank",
        "several_values_for_no_axes": "must hold one element",
        "scale_does_not_broadcast": "scale has the shape",
    },
    "conv_depthwise_2d": {
        "null_pointer": "{label} is NULL",
        "null_out": "out is NULL",
        "unsupported_dtype": "self is .*not among",
        "dtypes_differ": "{label} is fp32",
        "wrong_rank": "{label} has rank",
        "no_axes": "self has rank 0",
        "wrong_length": "must hold 2 values",
        "not_nchw": "{label} has the format ND",
        "below_one": "{label}.* must be at least 1",
        "filter_larger_than_input": "larger than the padded input",
        "weight_spans_channels": r"weight.shape\[1\] is 3",
        "filters_no_multiple_of_channels": "no multiple",
        "wrong_bias_length": "bias has the shape",
        "wrong_out_shape": "out has the shape",
        "empty_self_with_an_output": "is empty, but out is not",
        "unknown_cube_math_type": "cubeMathType is",
        "kernel_size_differs": "kernelSize is",
    },
    "im2col": {
        "null_pointer": "{label} is NULL",
        "null_out": "out is NULL",
        "unsupported_dtype": "self is .*not among",
        "wrong_rank": "self has rank",
        "empty_image": "only a batch may be empty",
        "wrong_length": "{label} must hold 2 values",
        "below_one": "{label} is .* at least 1",
        "negative_padding": "must not be negative",
        "no_window_fits": "no window fits",
        "wrong_out_shape": "out has the shape",
    },
    "constant_pad_nd": {
        "null_pointer": "{label} is NULL",
        "null_out": "out is NULL",
        "dtypes_differ": "out is fp32",
        "unsupported_dtype": "self is .*not among",
        "formats_differ": "formats differ",
        "rank_9": "self has rank 9",
        "ranks_differ": "ranks differ",
        "odd_pad_length": "odd length",
        "more_pairs_than_axes": "4 pairs",
        "crop_beyond_the_axis": "crop more than",
        "wrong_out_shape": "out has the shape",
        "empty_axis_beside_padding": "leaves an empty axis",
        "fp8_is_not_cropped": "cannot be cropped",
    },
    "transdata": {
        "reserved_bytes_set": "rsv must",
        "unknown_type": "transdataType",
        "unsupported_dtype": "x is fp32",
        "int8_has_no_way_back": "x is int8",
        "nd_input_labelled_nz": "x has the format FRACTAL_NZ",
        "nz_input_labelled_nd": "x has the format ND",
        "empty": "x is empty",
        "wrong_nd_rank": "x has rank",
        "wrong_nz_rank": "x has rank 3",
        "crop_not_two_values": "must hold 2 values",
        "crop_out_of_range": "removes only padding",
        "y_dtype_differs": "y is bf16",
        "wrong_y_format": "y has the format ND",
        "wrong_y_rank": "y has rank",
    },
}
ATB_STATUSES = {"PARAM": 1, "TENSOR_DIM": 8, "TENSOR_INI_MATCH": 13}


def statuses(results):
    return {result.status for result in results.values()}


@pytest.mark.parametrize("suite", REASONS)
def test_every_case_passes_and_each_refusal_has_its_own_reason(run, suite):
    results = run(CASES / f"{suite}.yaml")
    assert {name: result.reason for name, result in results.items() if result.status != "passed"} == {}
    refused = {name: result.reason for name, result in results.items() if not result.outputs}
    assert {name.partition("[")[0] for name in refused} == set(REASONS[suite])
    for name, reason in refused.items():
        stem, _, label = name.rstrip("]").partition("[")
        assert re.search(REASONS[suite][stem].format(label=label), reason), name


def test_without_atb_transdata_goes_through_the_format_cast(run, monkeypatch):
    find = EmulatedRuntime.operator
    monkeypatch.setattr(EmulatedRuntime, "operator", lambda *args: None if args[1] == "Transdata" else find(*args))
    for name, result in run(CASES / "transdata.yaml", strided=True).items():
        if name.partition("[")[0] in REASONS["transdata"]:
            assert (result.status, "only ATB" in result.reason) == ("skipped", True)
        else:
            assert (result.status, result.kernel.name) == ("passed", "aclnnNpuFormatCast")


def test_optional_arguments_may_be_left_out(run_yaml):
    results = run_yaml("""
        cases:
          - {name: scale, op: Scale, inputs: {x: {shape: [2, 3]}, scale: {shape: [3]}}}
          - {name: conv, op: ConvDepthwise2d, inputs: {self: {shape: [1, 2, 4, 5]}, weight: {shape: [2, 1, 2, 3]}}}
          - {name: im2col, op: Im2col, inputs: {self: {shape: [2, 4, 5]}}, params: {kernelSize: 2}}
          - {name: transdata, op: Transdata, dtype: fp16, inputs: {x: {shape: [3, 20]}}, params: {transdataType: 2}}
    """)
    assert (len(results), statuses(results)) == (4, {"passed"})


def test_refusals_that_no_shipped_case_may_risk_on_a_device(run_yaml):
    results = run_yaml("""
        op: ConvDepthwise2d
        defaults: {inputs: {self: {shape: [1, 2, 6, 5]}, weight: {shape: [2, 1, 2, 3]}}}
        cases:
          - {name: no_kernel_size, params: {kernelSize: null}, expect: {status: 161001, message: kernelSize}}
          - {name: negative_padding, params: {padding: [-1, 0]}, expect: {status: 161002, message: negative}}
    """)
    assert statuses(results) == {"passed"}


@pytest.mark.parametrize("suite", ["aclnnScale", "aclnnConvDepthwise2d"])
def test_upstream_atk_cases_need_no_plugin(run, upstream, tmp_path, suite):
    results = run(shutil.copy(upstream / suite / f"atk_{suite}.json", tmp_path), max_elements=5000)
    ran = [result for result in results.values() if result.status != "skipped"]
    assert len(ran) > 30
    assert {(result.status, result.golden.file) for result in ran} == {("passed", "built-in")}


def test_transdata_agrees_with_atb_s_own_cases(run_yaml, upstream):
    with (upstream / "transdata" / "transdata.csv").open(encoding="utf-8-sig") as file:
        rows = [{key.strip(): cell.strip() for key, cell in row.items()} for row in csv.DictReader(file, delimiter="|")]

    def tensor(row, side):
        shape = json.loads(f"[{row[side + 'Shape'] or '8,32'}]")  # the row about rsv has no tensors
        return {"shape": shape, "dtype": row[f"{side}DType"] or "fp16", "format": row[f"{side}Format"] or "nd"}

    cases = []
    for row in rows:
        case = {"name": f"row{row['CaseNum']}", "params": json.loads(row["OpParam"])}
        case |= {"inputs": {"x": tensor(row, "In")}, "outputs": {"y": tensor(row, "Out")}}
        if error := row["ExpectedError"].partition("ERROR_INVALID_")[2]:
            case["expect"] = {"status": ATB_STATUSES[error]}
        cases.append(case)
    results = run_yaml(json.dumps({"op": "Transdata", "standard": "equal", "cases": cases}, indent=1))
    assert {name: result.reason for name, result in results.items() if result.status != "passed"} == {}
    assert (len(results), sum(bool(result.outputs) for result in results.values())) == (31, 10)
