"""What valid case files mean."""

import math
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import numpy
import pytest
import torch

from harness.cases.formats import Suite
from harness.cases.yaml_format import YamlFormat, read_cases
from harness.core import dtypes
from harness.core.case import (
    AttrSpec,
    Constant,
    DataFile,
    Expectation,
    FullRange,
    Layout,
    ListSpec,
    Normal,
    Output,
    ScalarSpec,
    StandardSpec,
    TensorSpec,
    Uniform,
    Values,
)
from harness.core.dtypes import FP16, FP32
from harness.core.grids import limits

INT8 = dtypes.parse("int8")
ANY = Uniform(-5, 5)
SUITE = """\
op: aclnnScale
golden: function_aclnn_scale
defaults: {dtype: fp16, range: [-2, 2]}
cases:
  - name: 逐行
    matrix: {dtype: [fp16, fp32]}
    inputs:
      x: {shape: [2, 33]}
      scale: {values: [0.001, 4]}
      bias: null
    params: {axis: 0, scaleFromBlob: true}
  - name: refused
    inputs: {x: {shape: [8]}}
    expect: {status: 161002}
"""


def cases(text):
    return read_cases(text, Path("suite.yaml"))


def expanded(fields, top=""):
    return cases(f"op: Add\n{top}\ncases:\n  - {{name: a, {fields}}}")


def case(fields, top=""):
    (only,) = expanded(fields, top)
    return only


def attr(value, type=None):
    return AttrSpec(Constant(value), type)


def test_a_suite():
    first, second, refused = cases(SUITE)
    assert [first.name, second.name, refused.name] == ["逐行[fp16]", "逐行[fp32]", "refused"]
    assert (second.op, second.golden, second.device, second.line) == ("aclnnScale", "function_aclnn_scale", None, 5)
    assert [(argument.name, argument.spec) for argument in second.arguments] == [
        ("x", TensorSpec(FP32, (2, 33), Uniform(-2, 2))),
        ("scale", TensorSpec(FP32, (2,), Values((0.001, 4)))),
        ("bias", None),
        ("axis", attr(0)),
        ("scaleFromBlob", attr(True)),
    ]
    assert (refused.dtype, refused.expect, refused.standard) == (FP16, Expectation(161002), StandardSpec("strict"))


@pytest.mark.parametrize(
    ("clean", "variant"),
    [
        ("op:", "\ufeffop:"),
        ("\n", "\r\n"),
        ("aclnnScale", "Scale"),
        ("fp16", "FP16"),
        ("fp16", "float16"),
        ("fp16", "torch.float16"),
        ("0.001", "1e-3"),
        ("0.001", "'1E-3'"),
        ("true", "True"),
        ("true", "yes"),
        ("null", "~"),
        ("null", "None"),
        ("161002", "ACLNN_ERR_PARAM_INVALID"),
        ("161002", "param_invalid"),
        ("161002}\n", "161002}\nversion: 1\n---\n"),
    ],
)
def test_other_spellings_mean_the_same(tmp_path, clean, variant):
    path = tmp_path / "suite.yaml"
    path.write_bytes(SUITE.replace(clean, variant).encode())
    assert YamlFormat().read(path, Suite()) == [replace(case, file=path) for case in cases(SUITE)]


@pytest.mark.parametrize("name", ["no", "y", "010", "1.10", "1:30", "2024-01-02", "17", "null", "1e3"])
def test_names_are_taken_as_written(name):
    (only,) = cases(f"op: Add\ncases:\n  - name: {name}\n    inputs:\n      {name}: {{shape: [1]}}")
    assert only.name == only.arguments[0].name == name


@pytest.mark.parametrize(
    ("written", "spec"),
    [
        ("{shape: []}", TensorSpec(FP32, (), ANY)),
        ("{shape: [0, 2**4], range: full}", TensorSpec(FP32, (0, 16), FullRange())),
        ("{shape: [1], range: [-.inf, inf]}", TensorSpec(FP32, (1,), Uniform(-math.inf, math.inf))),
        ("{shape: [1], dtype: int8, range: [min, 300]}", TensorSpec(INT8, (1,), Uniform(-128, 300))),
        ("{shape: [1], normal: {std: [1, 2]}}", TensorSpec(FP32, (1,), Normal((0, 0), (1, 2)))),
        ("{shape: [1], dtype: fp16, value: -tiny}", TensorSpec(FP16, (1,), Constant(-(2**-14)))),
        ("{shape: [1], dtype: int8, value: 300, cast: true}", TensorSpec(INT8, (1,), Constant(300))),
        ("{values: [[1, 2], [3, 4]]}", TensorSpec(FP32, (2, 2), Values((1, 2, 3, 4)))),
        ("{values: [1, 2], shape: [2, 1]}", TensorSpec(FP32, (2, 1), Values((1, 2)))),
        ("{values: 7}", TensorSpec(FP32, (), Values((7,)))),
        ("{values: [9223372036854775807], dtype: int64}", TensorSpec(dtypes.INT64, (1,), Values((2**63 - 1,)))),
        ("{values: [1-2j], dtype: complex128}", TensorSpec(dtypes.COMPLEX128, (1,), Values((1 - 2j,)))),
        ("{shape: [4], dtype: fp16, specials: [nan, max]}", TensorSpec(FP16, (4,), ANY, (math.nan, 65504))),
        (
            "{shape: [2], strides: [3], offset: 1, storage_shape: [5], format: nz}",
            TensorSpec(FP32, (2,), ANY, layout=Layout("FRACTAL_NZ", (3,), 1, (5,))),
        ),
        ("[{shape: [1]}, null]", ListSpec((TensorSpec(FP32, (1,), ANY), None))),
        ("{shapes: [[1], []]}", ListSpec((TensorSpec(FP32, (1,), ANY), TensorSpec(FP32, (), ANY)))),
        ("{shape: [1], count: 2, tuple: true}", ListSpec((TensorSpec(FP32, (1,), ANY),) * 2, as_tuple=True)),
    ],
)
def test_inputs(written, spec):
    assert case(f"inputs: {{x: {written}}}").spec("x") == spec


@pytest.mark.parametrize(
    ("written", "spec"),
    [
        ("1e-3", attr(0.001)),
        ("-2**-8", attr(-(2**-8))),
        ("0xff", attr(255)),
        ("none", attr("none")),
        ("n", attr("n")),
        ("'1'", attr("1")),
        ("1:30", attr("1:30")),
        ("[1, 2]", ListSpec((attr(1), attr(2)))),
        ("[]", ListSpec(())),
        ("{value: 2, dtype: fp16}", ScalarSpec(FP16, Constant(2))),
        ("{range: [0, 1], type: scalar}", ScalarSpec(FP32, Uniform(0, 1))),
        ("{values: [1], dtype: fp16}", ListSpec((ScalarSpec(FP16, Constant(1)),))),
        ("{value: max, type: int8}", attr(127, "int8")),
        ("{value: 1.10, type: string}", attr("1.10", "string")),
        ("{value: ND, type: hidden}", attr("ND", "hidden")),
        ("{items: [1], tuple: true}", ListSpec((attr(1),), as_tuple=True)),
    ],
)
def test_params(written, spec):
    assert repr(case(f"params: {{p: {written}}}").spec("p")) == repr(spec)


def test_values_that_are_equal_but_not_the_same_are_not_shared():
    read = case("params: {a: 1, b: 1.0, c: true, d: '1', e: 0.0, f: -0.0}")
    assert [repr(argument.spec.data.value) for argument in read.arguments] == ["1", "1.0", "True", "'1'", "0.0", "-0.0"]


@pytest.mark.parametrize("dtype", [dtype for dtype in dtypes.ALL if dtype.kind == "float"], ids=str)
def test_limits_agree_with_torch(dtype):
    info = torch.finfo(dtype.to_torch())
    assert limits(dtype) == (info.min, info.max, info.tiny)


def test_npy_files_lie_relative_to_the_case_file(tmp_path):
    numpy.save(tmp_path / "x.npy", numpy.zeros((2, 3), numpy.float16))
    (only,) = read_cases("op: Abs\ncases: [{name: a, inputs: {x: {file: x.npy}}}]", tmp_path / "suite.yaml")
    assert only.spec("x") == TensorSpec(FP16, (2, 3), DataFile((tmp_path / "x.npy").resolve()))


def test_outputs():
    assert case("inputs: {x: {shape: [1]}}, outputs: [x]").outputs == (Output("x"),)
    assert case("outputs: {a: {}, b: null, c: {dtype: fp16, shape: [9], dynamic: true, standard: md5}}").outputs == (
        Output("a"),
        Output("b", absent=True),
        Output("c", FP16, (9,), dynamic=True, standard=StandardSpec("md5")),
    )


@pytest.mark.parametrize(
    ("top", "fields", "name", "options"),
    [
        ("", "standard: {name: single_bm, type: high_precision}", "single_bm", {"type": "high_precision"}),
        ("", "standard: {single_bm: {type: high_precision}}", "single_bm", {"type": "high_precision"}),
        ("", "standard: {atol: 1e-3}", "allclose", {"atol": 0.001}),
        ("", "rtol: 2**-8", "allclose", {"rtol": 2**-8}),
        ("", "standard: mixed, rtol: 0.5", "mixed", {"rtol": 0.5}),
        ("standard: md5", "rtol: 0.5", "allclose", {"rtol": 0.5}),
        ("rtol: 0.5", "atol: 1", "allclose", {"rtol": 0.5, "atol": 1}),
        ("rtol: 0.5", "standard: md5", "md5", {}),
        ("standard: md5", "standard: null", "strict", {}),
    ],
)
def test_standards(top, fields, name, options):
    standard = case(fields, top).standard
    assert (standard.name, dict(standard.options)) == (name, options)


def test_a_case_lies_over_the_defaults():
    top = "defaults: {range: [0, 1], tags: all, skip: slow, inputs: {x: {format: NCL, value: 1}}, params: {a: 1, b: 2}}"
    read = case("tags: [own], skip: null, inputs: {x: {values: [2]}, y: {shape: []}}, params: {b: 3}", top)
    assert read.spec("x") == TensorSpec(FP32, (1,), Values((2,)), layout=Layout("NCL"))
    assert read.spec("y").data == Uniform(0, 1)
    assert (read.spec("a"), read.spec("b"), read.tags, read.skip) == (attr(1), attr(3), ("all", "own"), None)


def test_order_interleaves_inputs_and_params():
    read = case("inputs: {x: null, y: null}, params: {dim: 0, z: 0}, order: [x, dim], positional: [x], receiver: y")
    assert [(argument.name, argument.positional, argument.use) for argument in read.arguments] == [
        ("x", True, "call"),
        ("dim", False, "call"),
        ("y", False, "receiver"),
        ("z", False, "call"),
    ]


def test_anchors_and_merge_keys():
    first, second = cases(
        "op: Add\nanchors: {t: &t {shape: [2], dtype: int8}}\ncases:\n"
        "  - &first {name: a, inputs: {x: *t}, xfail: known}\n"
        "  - {name: b, <<: *first, inputs: {x: {shape: [3], <<: [*t, {dtype: fp16}]}}}"
    )
    assert first.spec("x") == TensorSpec(INT8, (2,), ANY)
    assert (second.name, second.xfail, second.spec("x")) == ("b", "known", TensorSpec(INT8, (3,), ANY))


def test_a_matrix_varies_any_field():
    matrix = "{shape: [[], [2, 3]], params.alpha: [-1], params.alpha.dtype: [FP16], standard.level: {low: L0}}"
    first, second = expanded(f"inputs: {{x: {{}}}}, standard: cross_check, matrix: {matrix}")
    assert (first.name, second.name) == ("a[0d,alpha=-1,alpha=fp16,low]", "a[2x3,alpha=-1,alpha=fp16,low]")
    assert (second.spec("x").shape, second.spec("alpha")) == ((2, 3), ScalarSpec(FP16, Constant(-1)))
    assert second.standard == StandardSpec("cross_check", (("level", "L0"),))


def test_a_matrix_value_keeps_the_type_of_its_parameter():
    read = case("params: {a: {value: 0, type: int8}, b: {dtype: fp16}}, matrix: {params.a: [3], params.b: [[1]]}")
    assert (read.spec("a"), read.spec("b")) == (attr(3, "int8"), ListSpec((ScalarSpec(FP16, Constant(1)),)))


def test_linked_fields_vary_together():
    read = expanded(
        "inputs: {x: {dtype: int8}}, "
        "matrix: {size: [{inputs.x.shape: [1], params.k: 1}, {inputs: {x: {shape: [5]}}, params: {k: 5}}]}"
    )
    assert [(each.name, each.spec("x"), each.spec("k")) for each in read] == [
        ("a[size0]", TensorSpec(INT8, (1,), ANY), attr(1)),
        ("a[size1]", TensorSpec(INT8, (5,), ANY), attr(5)),
    ]


def test_a_shared_matrix_yields_to_the_case():
    top = "defaults: {matrix: {dtype: [fp16, fp32]}, inputs: {x: {shape: [1]}}}"
    assert [each.name for each in expanded("", top)] == ["a[fp16]", "a[fp32]"]
    assert case("dtype: int8", top).dtype == INT8
    assert case("matrix: null", top).name == "a"


def test_equal_entries_share_one_spec():
    read = cases("op: Abs\ncases:\n" + "".join(f"- {{name: c{i}, inputs: {{x: {{shape: [1]}}}}}}\n" for i in range(50)))
    assert len({id(each.spec("x")) for each in read}) == 1


def test_reading_imports_nothing_heavy():
    program = (
        "import pathlib, sys; from harness.cases.yaml_format import read_cases;"
        f"read_cases({SUITE!a}, pathlib.Path()); print(set(sys.modules) & {{'torch', 'numpy', 'pydantic'}})"
    )
    assert subprocess.run([sys.executable, "-c", program], capture_output=True, text=True).stdout == "set()\n"
