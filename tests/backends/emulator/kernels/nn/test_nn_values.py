"""Values worked out by hand from the operators' pages, where they differ from torch or torch has no such operator."""

import json

import pytest

PLUGIN = """
import torch
import harness

@harness.golden("stated")
def stated(**inputs):
    return tuple(torch.tensor(values) for values in {expected})
"""


def v(values, dtype="fp32", **more):
    return {"values": values, "dtype": dtype, **more}


VALUES = {
    # The erf form gives -0.00404969.
    "gelu is the tanh form": ("Gelu", {"self": v([-3])}, {}, [[-0.00363739208]]),
    "batch norm saves the biased variance": (
        "BatchNorm",
        {"input": v([[1], [5]]), "runningMean": v([1]), "runningVar": v([2])},
        {"training": True, "momentum": 0.5, "eps": 0},
        [[2.0], [5.0], [[-1.0], [1.0]], [3.0], [4.0]],
    ),
    "flatten gives a matrix": ("Flatten", {"self": v([[[1], [2]], [[3], [4]]])}, {"axis": 0}, [[[1.0, 2.0, 3.0, 4.0]]]),
    "MseLossOut reduces the first axis": (
        "MseLossOut",
        {"self": v([[1, 2], [3, 4]]), "target": v([0, 0])},
        {"reduction": 2},
        [[10.0, 20.0]],
    ),
    "MaxPool lists pads as top, left, bottom, right": (
        "MaxPool",
        {"self": v([[[1, 2], [4, 3]]])},
        {"kernelShape": [2], "strides": [], "autoPad": 0, "pads": [1, 0, 0, 1], "dilations": [], "ceilMode": 0},
        [[[[2.0, 2.0], [4.0, 3.0]]]],
    ),
    "IndexFill ignores indices out of range": (
        "IndexFill",
        {"self": v([1, 2, 3]), "index": v([-1, 7], "int64")},
        {"dim": 0, "value": 9},
        [[1.0, 2.0, 9.0]],
    ),
    "the last of repeated writes stays": (
        "Scatter",
        {"self": v([1, 2, 3]), "index": v([1, 1, 1], "int64"), "src": v([7, 8, 9])},
        {"dim": 0, "reduce": 0},
        [[1.0, 9.0, 3.0]],
    ),
    "Einsum takes any letters": ("Einsum", {"tensors": [v([1, 2]), v([3])]}, {"equation": "j,i->ji"}, [[[3.0], [6.0]]]),
    "a product with alpha 0 is not read": (
        "Addmv",
        {"self": v([3]), "mat": v([["nan"]]), "vec": v([1])},
        {"alpha": 0, "beta": 2, "cubeMathType": 0},
        [[6.0]],
    ),
    "narrow floats are summed in fp32": (
        "Mv",
        {
            "self": {"shape": [1, 4096], "value": 1, "dtype": "fp16"},
            "vec": {"shape": [4096], "value": 1, "dtype": "fp16"},
        },
        {"cubeMathType": 0},
        [[4096.0]],
    ),
}


@pytest.mark.parametrize("fact", VALUES)
def test_the_kernel_and_the_default_golden_give_the_stated_value(run_yaml, fact):
    op, inputs, params, expected = VALUES[fact]
    case = {"op": op, "inputs": inputs, "params": params}
    narrow = {"outputs": {"out": {"dtype": "fp16"}}} if op == "Mv" else {}
    cases = [case | narrow | {"name": "stated", "golden": "stated"}, case | {"name": "default"}]
    results = run_yaml(json.dumps({"cases": cases}), PLUGIN.format(expected=expected))
    assert {name: result.reason for name, result in results.items() if result.status != "passed"} == {}
