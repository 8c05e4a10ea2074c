"""What the neural-network operators refuse, and what is not a refusal."""

import pytest


def t(*shape, dtype="fp32", **more):
    return {"shape": shape, "dtype": dtype, **more}


IMAGE = t(1, 2, 4, 4, format="NCHW")
POOL = {"kernelSize": [2], "stride": [], "padding": [0], "dilation": [1], "ceilMode": False}
CONV = {"stride": [1, 1], "padding": [0, 0], "dilation": [1, 1], "transposed": False, "outputPadding": [0, 0]}
CONV |= {"groups": 1, "cubeMathType": 0}
CONVOLVED = {"output": IMAGE}
POOLED = {"out": IMAGE, "indices": IMAGE | {"dtype": "int32"}}
INDEX = t(3, 2, dtype="int64", value=0)
REFUSALS = [
    ("Gelu", {"self": t(2, dtype="int32")}, {}, {}, "self is int32"),
    ("Gelu", {"self": t(2)}, {}, {"out": t(2, dtype="fp16")}, "dtypes differ"),
    ("Sigmoid", {"self": t(2)}, {}, {"out": t(2, dtype="int32")}, "cannot hold"),
    ("Relu", {"self": t(2)}, {}, {"out": t(3)}, "out has the shape"),
    ("InplaceAddRelu", {"selfRef": t(2), "other": t(3, 2)}, {"alpha": 1}, {}, "selfRef has the shape"),
    ("Celu", {"self": t(2)}, {"alpha": 0}, {"out": t(2)}, "alpha is 0"),
    ("GeluV2", {"x": t(2)}, {"approximate": 2}, {}, "neither none nor tanh"),
    ("Prelu", {"self": t(2, 3), "weight": t(2)}, {}, {"out": t(2, 3)}, "2 slopes for 3 channels"),
    ("SoftmaxBackward", {"gradOutput": t(2), "output": t(3)}, {"dim": 0}, {"out": t(2)}, "output has the shape"),
    ("ReflectionPad1d", {"self": t(2, 3)}, {"padding": [3, 0]}, {"out": t(2, 6)}, "less than the size 3"),
    ("ReplicationPad2d", {"self": t(2, 3)}, {"padding": [1] * 4}, {"out": t(4, 5)}, "rank 2"),
    ("Cat", {"tensors": [t(2, 3), t(2, 4)]}, {"dim": 0}, {"out": t(4, 3)}, "differ outside axis 0"),
    ("Permute", {"self": t(2, 3)}, {"dims": [1, -1]}, {"out": t(3, 3)}, "twice"),
    ("Slice", {"self": t(4)}, {"dim": 0, "start": 3, "end": 0, "step": -1}, {"out": t(3)}, "above 0"),
    ("Gather", {"self": t(2, 2), "index": INDEX}, {"dim": 1}, {"out": t(3, 2)}, "exceeds"),
    ("Gather", {"self": t(2), "index": t(2, value=0)}, {"dim": 0}, {}, "index is fp32"),
    ("Scatter", {"self": t(3, 2), "index": INDEX, "src": t(3, 2)}, {"dim": 0, "reduce": 3}, {}, "outside 0 to 2"),
    ("Mm", {"self": t(2, 3), "mat2": t(2, 3)}, {"cubeMathType": 0}, {"out": t(2, 3)}, "cannot be multiplied"),
    ("Einsum", {"tensors": [t(2), t(2)]}, {"equation": "a,a->a"}, {}, "not supported"),
    ("Convolution", {"input": IMAGE, "weight": IMAGE}, CONV | {"groups": 2}, CONVOLVED, "groups is 2"),
    ("Convolution", {"input": IMAGE, "weight": IMAGE}, CONV | {"dilation": [2, 2]}, CONVOLVED, "larger than"),
    ("Convolution", {"input": IMAGE | {"format": "NCL"}, "weight": IMAGE}, CONV, CONVOLVED, "does not fit the format"),
    ("MaxPool2dWithIndices", {"self": IMAGE}, POOL | {"padding": [2]}, POOLED, "half the kernel"),
    ("MaxPool2dWithIndices", {"self": IMAGE}, POOL | {"kernelSize": [5]}, POOLED, "does not fit"),
    ("AdaptiveAvgPool2d", {"self": t(1, 2, 4, 4, format="ND")}, {"outputSize": [2, 2]}, {}, "format ND"),
    ("RmsNorm", {"x": t(2, 3), "gamma": t(2)}, {"epsilon": 0.1}, {"yOut": t(2, 3), "rstdOut": t(2, 1)}, "not end in"),
    ("MseLoss", {"self": t(2), "target": t(2)}, {"reduction": 3}, {"out": t()}, "reduction is 3"),
    ("L1Loss", {"self": t(2), "target": t(3)}, {"reduction": 1}, {"out": t()}, "do not broadcast"),
    ("Bernoulli", {"self": t(2)}, {"prob": 1.5, "seed": 0, "offset": 0}, {"out": t(2)}, "outside"),
]


@pytest.mark.parametrize(("op", "inputs", "params", "outputs", "message"), REFUSALS)
def test_the_refusal_has_its_status_and_names_its_cause(run_cases, op, inputs, params, outputs, message):
    case = {"op": op, "inputs": inputs, "params": params, "outputs": outputs}
    ((_, result),) = run_cases([case | {"expect": {"status": 161002, "message": message}}])
    assert result.status == "passed", result.reason


def test_an_index_out_of_range_does_not_count_as_a_refusal(run_cases):
    inputs = {"self": t(3, 2), "index": INDEX | {"value": 3}}
    case = {"op": "Gather", "inputs": inputs, "params": {"dim": 0}, "outputs": {"out": t(3, 2)}}
    ((_, result),) = run_cases([case | {"expect": {"status": 161002}}])
    assert result.status == "failed"
    assert "outside [0, 3)" in result.reason


def test_a_format_that_is_not_modelled_is_unverified(run_cases):
    ((_, result),) = run_cases(
        [{"op": "MaxPool2dWithIndices", "inputs": {"self": IMAGE | {"format": "NHWC"}}, "params": POOL}]
    )
    assert result.status == "unverified"
    assert "NHWC" in result.reason


def test_comparing_an_undefined_output_is_an_error_that_says_what_to_do(run_cases):
    params = {"sorted": True, "returnInverse": False}
    ((_, result),) = run_cases([{"op": "Unique", "inputs": {"self": t(4)}, "params": params}])
    assert result.status == "error"
    assert "does not define inverseOut" in result.reason
