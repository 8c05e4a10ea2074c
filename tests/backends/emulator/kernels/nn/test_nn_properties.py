"""Kernels against torch's own operators, over seeded draws of shapes and geometry, through the whole call path."""

import random

import pytest

FORMATS = {3: "NCL", 4: "NCHW", 5: "NCDHW"}
DRAWS = 25


def t(shape, **more):
    return {"shape": list(shape), **more}


def labelled(shape, **more):
    return t(shape, format=FORMATS[len(shape)], **more)


def numbers(draw, count, low, high):
    return [draw.randint(low, high) for _ in range(count)]


def convolution(draw):
    axes, groups, transposed = draw.randint(1, 3), draw.randint(1, 3), draw.random() < 0.5
    taps, stride, dilation = (numbers(draw, axes, 1, 3) for _ in range(3))
    padding, (batch, wide_channels, narrow_channels) = numbers(draw, axes, 0, 1), numbers(draw, 3, 1, 3)
    narrow, extra = numbers(draw, axes, 3, 4), [draw.randrange(step) for step in stride]
    wide = [
        (n - 1) * s - 2 * p + d * (k - 1) + 1 + e
        for n, s, p, d, k, e in zip(narrow, stride, padding, dilation, taps, extra, strict=True)
    ]
    sides = [labelled([batch, wide_channels * groups, *wide]), labelled([batch, narrow_channels * groups, *narrow])]
    x, y = reversed(sides) if transposed else sides
    inputs = {"input": x, "weight": labelled([narrow_channels * groups, wide_channels, *taps])}
    params = {"stride": stride, "padding": padding, "dilation": dilation, "transposed": transposed, "groups": groups}
    params |= {"outputPadding": extra if transposed else [0] * axes, "cubeMathType": 0}
    like = {"format": x["format"]}
    yield "Convolution", inputs | {"bias": t(y["shape"][1:2])}, params, {"output": like}
    gradients = {"gradInput": like, "gradWeight": like, "gradBias": {}}
    yield "ConvolutionBackward", inputs | {"gradOutput": y}, params | {"outputMask": [True] * 3}, gradients


def sliding_pools(draw):
    axes = draw.randint(2, 3)
    kernel = numbers(draw, axes, 1, 4)
    window = {"kernelSize": kernel, "stride": numbers(draw, axes, 1, 3), "ceilMode": draw.random() < 0.5}
    window["padding"] = [draw.randint(0, width // 2) for width in kernel]
    # Few values, so that windows hold ties, and some that no comparison orders.
    x = t([2, *numbers(draw, axes, 7, 9)], range=[1000, 1002], dtype="fp16", specials=["nan", "nan", "-inf", "inf"])
    op = "MaxPool2dWithIndices" if axes == 2 else "MaxPool3dWithArgmax"
    yield op, {"self": x}, window | {"dilation": numbers(draw, axes, 1, 2)}, {}
    if axes == 3:
        averaging = {"countIncludePad": draw.random() < 0.5, "divisorOverride": draw.choice([0, 0, 3])}
        yield "AvgPool3d", {"self": t(x["shape"], specials=["inf"])}, window | averaging, {}


def adaptive_pools(draw):
    x, pooled = (labelled([2, 1, *numbers(draw, 2, 1, 9)]) for _ in range(2))
    sizes, like = {"outputSize": pooled["shape"][2:]}, {"format": "NCHW"}
    yield "AdaptiveAvgPool2d", {"self": x}, sizes, {"out": like}
    yield "AdaptiveMaxPool2d", {"self": x}, sizes, {"outputOut": like, "indicesOut": like}
    yield "AdaptiveAvgPool2dBackward", {"gradOutput": pooled, "self": x}, {}, {"out": like}


def pads(draw):
    mode, axes = draw.choice(["Reflection", "Replication", "Circular"]), draw.randint(2, 3)
    sizes = numbers(draw, axes, 1, 5)
    pairs = [numbers(draw, 2, 0, size - 1) for size in sizes]
    padding = {"padding": [side for pair in reversed(pairs) for side in pair]}
    padded = t([2, *(size + sum(pair) for size, pair in zip(sizes, pairs, strict=True))])
    yield f"{mode}Pad{axes}d", {"self": t([2, *sizes])}, padding, {}
    yield f"{mode}Pad{axes}dBackward", {"gradOutput": padded, "self": t([2, *sizes])}, padding, {}


def indexing(draw):
    shape = numbers(draw, draw.randint(1, 4), 1, 5)
    dim = draw.randrange(-len(shape), len(shape))
    x = t(shape, dtype="int64", range=[-(2**55), 2**55])  # beyond what a float holds
    index = t([draw.randint(1, size) for size in shape], dtype="int64", range=[0, shape[dim] - 1])
    yield "Gather", {"self": x, "index": index}, {"dim": dim}, {}
    reducing = {"dim": dim, "reduce": draw.choice([1, 3, 4]), "includeSelf": draw.random() < 0.5}
    yield "ScatterReduce", {"self": x, "index": index, "src": x}, reducing, {}
    few = t(shape, dtype="int8", range=[0, 1])
    yield "Nonzero", {"self": few}, {}, {}
    yield "UniqueDim", {"self": few}, {"sorted": True, "returnInverse": True, "dim": dim}, {}


def norms(draw):
    shape = [draw.randint(1, 3), 2 * draw.randint(2, 3), *numbers(draw, draw.randint(1, 2), 3, 5)]
    x, channels = t(shape, range=[1, 9]), t(shape[1:2])
    trailing = shape[draw.randint(1, 2) :]
    yield "LayerNorm", {"input": x, "weightOptional": t(trailing)}, {"normalizedShape": trailing, "eps": 1e-3}, {}
    yield "GroupNormSilu", {"self": x, "beta": channels}, {"group": 2, "eps": 1e-3}, {}
    tracked = {"input": x, "runningMean": channels, "runningVar": channels | {"range": [1, 2]}}
    yield "BatchNorm", tracked, {"training": True, "momentum": draw.random(), "eps": 1e-3}, {}


@pytest.mark.parametrize("family", [convolution, sliding_pools, adaptive_pools, pads, indexing, norms])
def test_the_kernels_agree_with_torch(run_cases, family):
    draw = random.Random(family.__name__)
    keys = ("op", "inputs", "params", "outputs")
    cases = [dict(zip(keys, case, strict=True)) for _ in range(DRAWS) for case in family(draw)]
    assert [(case, result.reason) for case, result in run_cases(cases) if result.status != "passed"] == []
