"""What the math and Foreach operators refuse, through the whole call path."""

import json

import pytest


def t(*shape, dtype="fp32", **more):
    return {"shape": shape, "dtype": dtype, **more}


PAIR = [t(2), t(3)]
REFUSALS = [
    ("Add", {"self": t(2), "other": t(3)}, {"alpha": 1}, {}, 161002, "do not broadcast"),
    ("Add", {"self": t(2), "other": t(2)}, {"alpha": 1}, {"out": t(3)}, 161002, "out has the shape"),
    ("Add", {"self": t(2), "other": t(2)}, {"alpha": 1}, {"out": t(2, dtype="int32")}, 161002, "cannot be cast"),
    ("Add", {"self": t(2), "other": t(2, dtype="uint32")}, {"alpha": 1}, {}, 161002, "other is uint32"),
    ("Adds", {"self": t(2, dtype="int8")}, {"other": 1, "alpha": 0.5}, {}, 161002, "alpha is 0.5"),
    ("InplaceMul", {"selfRef": t(2), "other": t(3, 2)}, {}, {}, 161002, "selfRef has the shape"),
    ("InplaceSin", {"selfRef": t(2, dtype="int32")}, {}, {}, 161002, "selfRef is int32"),
    ("Abs", {"self": t(2)}, {}, {"out": t(2, dtype="fp16")}, 161002, "out is fp16"),
    ("Lerp", {"self": t(2), "end": t(2, dtype="fp16"), "weight": t(2)}, {}, {}, 161002, "dtypes differ"),
    ("IsInf", {"x": t(2)}, {}, {"out": t(2)}, 161002, "out is fp32"),
    ("PowTensorScalar", {"self": t(2, dtype="int32")}, {"exponent": -1}, {}, 161002, "exponent -1"),
    ("BitwiseOrScalar", {"self": t(2, dtype="int32")}, {"other": 0.5}, {}, 161002, "whole number"),
    ("Cast", {"self": t(2)}, {"dtype": "fp16"}, {"out": t(2)}, 161002, "dtype is fp16"),
    ("Amax", {"self": t(2, 0)}, {"dim": [1], "keepDim": False}, {}, 161002, "axis is empty"),
    ("Any", {"self": t(2, 3)}, {"dim": [1, -1], "keepdim": False}, {"out": t(2, dtype="bool")}, 161002, "twice"),
    ("Argsort", {"self": t(2)}, {"dim": 1, "descending": False}, {"out": t(2, dtype="int64")}, 161002, "outside"),
    ("Expand", {"self": t(2)}, {"size": [3]}, {}, 161002, "does not expand"),
    ("Dot", {"self": t(2, 2), "tensor": t(2, 2)}, {}, {}, 161002, "rank 2"),
    ("ForeachAddListV2", {"x1": PAIR, "x2": PAIR[:1]}, {"alpha": 1}, {}, 161002, "holds"),
    ("ForeachAbs", {"x": [t(2), t(2, dtype="fp16")]}, {}, {}, 561002, "differ in dtype"),
    ("ForeachMulListInplace", {"x1": PAIR, "x2": PAIR[::-1]}, {}, {}, 561002, "differ in shape"),
    ("ForeachAddScalar", {"x": PAIR, "scalar": t(1, dtype="int32")}, {}, {}, 161002, "scalar is int32"),
    ("ForeachAddScalarList", {"x": PAIR}, {"scalars": [1.0]}, {}, 561002, "scalars has 1 elements"),
]


@pytest.mark.parametrize(("op", "inputs", "params", "outputs", "status", "message"), REFUSALS)
def test_the_refusal_has_its_status_and_names_its_cause(run_yaml, op, inputs, params, outputs, status, message):
    case = {"name": "refused", "op": op, "inputs": inputs, "params": params, "outputs": outputs}
    result = run_yaml(json.dumps({"cases": [case | {"expect": {"status": status, "message": message}}]}))["refused"]
    assert result.status == "passed", result.reason
