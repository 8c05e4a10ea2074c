"""Each of the five first kernels against its golden, on drawn arguments and through the real call path."""

from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from harness.core import dtypes
from harness.core.case import (
    Argument,
    AttrSpec,
    Case,
    Constant,
    FullRange,
    ListSpec,
    StandardSpec,
    TensorSpec,
    Uniform,
)
from harness.core.dtypes import parse_set
from harness.core.settings import Settings
from harness.registry.backend import create_backend
from harness.registry.workbench import Workbench
from harness.trial.steps import run_case

pytestmark = pytest.mark.filterwarnings("ignore:ComplexHalf")
examples = settings(max_examples=40)


def dtype_among(words):
    return st.sampled_from(parse_set(words))


def pairs(low, high):
    return st.lists(st.integers(low, high), min_size=2, max_size=2)


def spec_of(value):
    if isinstance(value, list):
        return ListSpec(tuple(map(spec_of, value)))
    return value if value is None or isinstance(value, TensorSpec) else AttrSpec(Constant(value))


def check(data, op, standard, device=None, **arguments):
    specs = tuple(Argument(name, spec_of(value)) for name, value in arguments.items())
    case = Case("drawn", Path("drawn.yaml"), op, specs, device=device, standard=StandardSpec(standard))
    options = Settings(seed=data.draw(st.integers(0, 999)), strided=data.draw(st.booleans()))
    backend = create_backend("emu", options)
    backend.open(0)
    result = run_case(case, Workbench(options, backend))
    assert (result.status, result.reason, result.findings) == ("passed", "", ())
    assert backend.runtime.live == 0
    return result


def numbers(dtype, shape):
    return TensorSpec(dtype, tuple(shape), Uniform(-4, 4))


def any_bits(dtype, shape):
    return TensorSpec(dtype, tuple(shape), FullRange())


def window(data):
    """An image size with a kernel size, dilation, padding and stride for which at least one window fits."""
    kernel, dilation, padding, stride = (data.draw(pairs(*bounds)) for bounds in ((1, 4), (1, 3), (0, 3), (1, 4)))
    least = [max(1, dilation[axis] * (kernel[axis] - 1) + 1 - 2 * padding[axis]) for axis in (0, 1)]
    image = [size + data.draw(st.integers(0, 9)) for size in least]
    return image, {"kernelSize": kernel, "dilation": dilation, "padding": padding, "stride": stride}


@examples
@given(st.data(), dtype_among("floats"), st.lists(st.integers(0, 5), min_size=1, max_size=5), st.booleans())
def test_scale(data, dtype, shape, from_blob):
    axis = data.draw(st.integers(-len(shape), len(shape) - 1))
    first = axis % len(shape)
    num_axes = data.draw(st.integers(-1, len(shape) - first))
    covered = shape[first:] if num_axes == -1 else shape[first : first + num_axes]
    scale = numbers(dtype, covered or data.draw(st.sampled_from([[], [1]])))
    bias = data.draw(st.sampled_from([scale, None]))
    arguments = {"axis": axis, "numAxes": num_axes, "scaleFromBlob": from_blob}
    check(data, "aclnnScale", "strict", x=numbers(dtype, shape), scale=scale, bias=bias, **arguments)


@examples
@given(st.data(), dtype_among("floats"), st.integers(0, 3), st.integers(1, 5), st.integers(1, 3))
def test_conv_depthwise_2d(data, dtype, batch, channels, multiplier):
    image, arguments = window(data)
    arguments["self"] = numbers(dtype, [batch, channels, *image])
    arguments["weight"] = numbers(dtype, [channels * multiplier, 1, *arguments["kernelSize"]])
    arguments["bias"] = data.draw(st.sampled_from([numbers(dtype, [channels * multiplier]), None]))
    check(data, "aclnnConvDepthwise2d", "strict", cubeMathType=data.draw(st.integers(0, 4)), **arguments)


@examples
@given(st.data(), dtype_among("floats fp64 ints uints bool complex32 complex64"), st.sampled_from([[], [0], [1], [3]]))
def test_im2col(data, dtype, batch):
    image, arguments = window(data)
    check(data, "aclnnIm2col", "md5", self=any_bits(dtype, [*batch, data.draw(st.integers(1, 4)), *image]), **arguments)


@examples
@given(st.data(), dtype_among("floats fp64 ints uints bool complex"), st.lists(st.integers(1, 6), max_size=4))
def test_constant_pad_nd(data, dtype, shape):
    pad = []
    for size in shape[::-1][: data.draw(st.integers(0, len(shape)))]:
        before = data.draw(st.integers(1 - size, 4))
        pad += [before, data.draw(st.integers(1 - size - min(before, 0), 4))]
    value = data.draw(st.integers(-(2**63), 2**64 - 1) | st.floats(-1e6, 1e6) | st.booleans())
    check(data, "aclnnConstantPadNd", "equal", self=any_bits(dtype, shape), pad=pad, value=value)


routes = pytest.mark.parametrize(
    ("device", "kernel"), [("aclnn_transdata", "Transdata"), ("aclnn_transdata_format_cast", "aclnnNpuFormatCast")]
)


@routes
@settings(max_examples=20)
@given(st.data(), dtype_among("fp16 bf16 int8"), st.sampled_from([[], [1], [3]]), pairs(1, 70))
def test_transdata_to_nz(device, kernel, data, dtype, batch, matrix):
    result = check(data, "Transdata", "md5", device, x=any_bits(dtype, batch + matrix), transdataType=2)
    assert result.kernel.name == kernel


@routes
@settings(max_examples=20)
@given(st.data(), st.sampled_from([dtypes.FP16, dtypes.BF16]), st.integers(1, 3), pairs(1, 70))
def test_transdata_to_nd(device, kernel, data, dtype, batch, crops):
    row_blocks, column_blocks = (-(-size // 16) for size in crops)
    x = any_bits(dtype, [batch, column_blocks, 16 * row_blocks, 16])
    result = check(data, "Transdata", "md5", device, x=x, transdataType=1, outCrops=crops)
    assert result.kernel.name == kernel
