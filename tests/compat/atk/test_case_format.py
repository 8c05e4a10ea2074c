import json
import math
import subprocess
import sys

import pytest
from compat.atk.suites import attr, case, entry, tensor, write_suite
from hypothesis import given
from hypothesis import strategies as st

from harness.cases.formats import Suite
from harness.compat.atk import case_format
from harness.compat.atk.case_config import case_config_of
from harness.compat.atk.case_format import AtkFormat
from harness.compat.atk.reader import CaseReader
from harness.core import dtypes
from harness.core.case import (
    AttrSpec,
    Constant,
    Expectation,
    FullRange,
    ListSpec,
    Normal,
    ScalarSpec,
    StandardSpec,
    Uniform,
)
from harness.core.errors import InvalidFiles
from harness.tensors import data


def read_one(fields):
    return CaseReader(None).read(json.loads(json.dumps(fields)), "0")


def spec_of(parameter):
    read = read_one(case(parameter))
    assert read.defect is None
    return read.arguments[0].spec


def problems_of(path):
    with pytest.raises(InvalidFiles) as invalid:
        AtkFormat().read(path, Suite())
    return invalid.value.problems


def test_the_fields_of_a_case(tmp_path):
    fields = {
        "id": 17,
        "name": "torch.add",
        "aclnn_name": "Add",
        "standard": {"acc": {"single_bm": {"fp16_error": "2**-8"}}, "perf": "not_key"},
        "inputs": [tensor(""), tensor(None), attr("alpha", "int", 2)],
        "outputs": 0,
        "expected_error_msg": "shape.*differs",
        "is_boundary": True,
        "compute_times": 4096,
        "note": "unknown keys are tolerated",
    }
    [read] = AtkFormat().read(write_suite(tmp_path, [fields]), ())
    assert (read.name, read.op, read.api) == ("17", "aclnnAdd", "torch.add")
    assert (read.golden, read.device) == ("function", "aclnn_function")
    assert [(a.name, a.positional) for a in read.arguments] == [("arg0", True), ("arg1", True), ("alpha", False)]
    assert read.standard == StandardSpec("single_bm", (("fp16_error", "2**-8"),))
    assert read.expect == Expectation(message="shape.*differs", required=False)
    assert (read.result_from, read.tags, read.compute_times) == (0, ("boundary",), 4096)


@pytest.mark.parametrize(("written", "op"), [("Abs", "aclnnAbs"), ("aclnnAbs", "aclnnAbs"), ("aclStft", "aclStft")])
def test_operator_names(written, op):
    assert read_one(case(aclnn_name=written)).op == op


@pytest.mark.parametrize(
    ("dtype", "values", "expected"),
    [
        ("fp16", [-5, 5], Uniform(-5, 5)),
        ("fp32", [0.001, 0.0001], Uniform(0.0001, 0.001)),
        ("fp32", 3, Constant(3)),
        ("fp32", "1e-6", Constant(1e-6)),
        ("fp32", [7, 8, 9], Constant(7)),
        ("fp32", ["inf"], Constant(math.inf)),
        ("fp32", "-Inf", Constant(-math.inf)),
        ("bf16", ["-inf", "inf"], FullRange()),
        ("fp16", ["min_value", "negative_tiny"], Uniform(-65504, -(2**-14))),
        ("fp16", "( 0, 1 ]", Uniform(2**-14, 1)),
        ("fp32", {"name": "nd", "mean": [-1, 1], "std": [2], "stray": 0}, Normal((-1, 1), (2, 2))),
        ("int8", ["inf"], Constant(127)),
        ("int8", "nan", Constant(0)),
        ("int8", [-5, 5], Uniform(-5, 5)),
        ("uint8", [-300, 300], Uniform(0, 255)),
        ("int64", [0, "inf"], Uniform(0, 2**63 - 1)),
        ("int64", [2**63 - 3, 2**63 - 1], Uniform(2**63 - 3, 2**63 - 1)),
        ("int64", [0, 1472], Uniform(0, 1471)),
        ("int32", [-1, 26], Uniform(0, 25)),
        ("int32", [0, 1], Constant(0)),
        ("int32", [-1, 1], Uniform(-1, 1)),
        ("bool", [True, False], Uniform(0, 1)),
        ("bool", [-5, 5], Uniform(0, 1)),
        ("bool", ["nan"], Constant(True)),
    ],
)
def test_range_forms_of_a_tensor(dtype, values, expected):
    assert spec_of(tensor("x", dtype=dtype, values=values)).data == expected


def test_an_open_interval_never_reaches_its_ends():
    x = data.generate(read_one(case(tensor("x", [100_000], "bf16", "(0, 1)"))), 0)["x"]
    assert 0 < x.min() < x.max() < 1


@pytest.mark.parametrize(
    ("parameter", "expected"),
    [
        (attr("a", "int", [0, 3]), AttrSpec(Uniform(0, 2), "int64")),
        (attr("a", "int", [-1, 1]), AttrSpec(Constant(0), "int64")),
        (attr("a", "int", ["-inf"]), AttrSpec(Constant(-(2**63)), "int64")),
        (attr("a", "int8_t", 3), AttrSpec(Constant(3), "int8")),
        (attr("a", "float", 1), AttrSpec(Constant(1.0), "double")),
        (attr("a", "float32", [0, 1]), AttrSpec(Uniform(0, 1), "float")),
        (attr("a", "attr_bool", 0), AttrSpec(Constant(False), "bool")),
        (attr("a", "string", ["mean", "sum", "none"]), AttrSpec(Constant("mean"), "string")),
        (attr("a", "string", "[0, 1]"), AttrSpec(Constant("[0, 1]"), "string")),
        (attr("a", "torch_dtype", ["bfloat16"]), AttrSpec(Constant("bf16"), "dtype")),
        (attr("a", "non_param", "NCHW"), AttrSpec(Constant("NCHW"), "hidden")),
        (attr("a", "int", ["default"]), None),
        (tensor("a", values="default"), None),
        (entry("scalar", "double", 2), ScalarSpec(dtypes.FP64, Constant(2.0))),
        ([entry("attr_tuple", "int", [4])] * 2, ListSpec((AttrSpec(Constant(4), "int64"),) * 2, as_tuple=True)),
        (entry("scalars", "bool", True), ListSpec((ScalarSpec(dtypes.BOOL, Constant(True)),))),
        ([], ListSpec(())),
    ],
)
def test_other_inputs(parameter, expected):
    assert repr(spec_of(parameter)).replace(".0", "") == repr(expected).replace(".0", "")


def test_null_is_an_empty_tensor():
    assert spec_of(tensor("x", [4, 4], values=["null"])).shape == (0,)


def test_files_as_people_save_them_read_alike(tmp_path):
    path = tmp_path / "atk_测试.json"
    results = []
    for dtype, encoding, newline in [
        ("fp16", "utf-8", "\n"),
        ("FP16", "utf-8-sig", "\r\n"),
        ("torch.float16", "utf-8", "\n"),
    ]:
        text = json.dumps([case(tensor("输入", dtype=dtype))], indent=2, ensure_ascii=False)
        path.write_text(text, encoding=encoding, newline=newline)
        [read] = AtkFormat().read(path, Suite())
        results.append((read.name, read.line, read.arguments, case_config_of(read).inputs[0].dtype))
    assert results[0] == results[1] == results[2]


@pytest.mark.parametrize(
    ("odd", "words"),
    [
        (case(tensor("x", dtype="fp61")), "inputs[0]: unknown dtype 'fp61'; did you mean"),
        (case(tensor("x", type="tenser")), "did you mean 'tensor'"),
        (case(tensor("x", [2, -1])), "shape"),
        (case(tensor("x", [1] * 33)), "limit is 32"),
        (case(tensor("x", values="wide")), "range_values: 'wide' is not a number"),
        (case(tensor("x"), tensor("x")), "used twice"),
        (case([tensor("x", type="tensors"), entry("attrs", "int", 1)]), "mixes"),
        (case(attr("mode", "string", "__import__('os').getcwd()")), "would run code"),
        (case(inputs=None), "inputs"),
        (case(standard={"acc": [1]}), "standard.acc"),
        (case(id=0), "same id"),
        (case(id=[1]), "whole number"),
    ],
)
def test_an_odd_case_spoils_only_itself(tmp_path, odd, words):
    before, read, after = AtkFormat().read(write_suite(tmp_path, [case(), odd, case()]), Suite())
    assert words in read.defect
    assert before.defect is after.defect is None
    assert len({before.name, read.name, after.name}) == 3


JSON = st.recursive(
    st.none()
    | st.booleans()
    | st.integers()
    | st.floats()
    | st.sampled_from(["inf", "null", "nd", "(1,", "", 10**400]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(["name", "mean", "std", "acc"]), inner),
    max_leaves=5,
)


@given(st.sampled_from(["tensor", "scalar", "attr"]), st.sampled_from(["fp32", "int32", "bool"]), st.data())
def test_no_value_makes_the_reader_raise(kind, dtype, drawn):
    fields = case(entry(kind, dtype, drawn.draw(JSON), "x", [2]), outputs=None, tensor_input=None, backward=False)
    target = drawn.draw(st.sampled_from([fields, fields["inputs"][0], {"nothing": 0}]))
    target[drawn.draw(st.sampled_from(sorted(target)))] = drawn.draw(JSON)
    read = read_one(fields)
    assert read.defect or case_config_of(read).id == 0


@pytest.mark.parametrize(
    ("content", "line", "words"),
    [
        (b'[{"id": 0},\n{"id": 1,}]', 2, "not valid JSON"),
        (b'[{"id": 0}\n\n', 3, "not valid JSON"),
        (b"[{}] []", 1, "Extra data"),
        (b"", 1, "not valid JSON"),
        (b"[]", 1, "no cases"),
        (b'{"id": 0}', 1, "array"),
        ('[\n{"name": "加"}]'.encode("gbk"), 2, "UTF-8"),
        (b"[" * 100_000, None, "nesting"),
        (b"[[]," * 40 + b"0" + b"]" * 40, None, "nesting"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_broken_file_is_claimed_and_refused(tmp_path, content, line, words):
    path = tmp_path / "atk_broken.json"
    path.write_bytes(content)
    assert AtkFormat().claims(path)
    [problem] = problems_of(path)
    assert problem.line == line
    assert words in problem.message


def test_brackets_in_text_are_not_nesting(tmp_path):
    [read] = AtkFormat().read(write_suite(tmp_path, [case(note='"' + "[" * 99)]), ())
    assert read.defect is None


def test_a_file_past_the_size_limit_is_refused(tmp_path):
    path = write_suite(tmp_path, [case()])
    with path.open("ab") as file:
        file.truncate((case_format.MAX_FILE_MB << 20) + 1)
    assert "limit" in problems_of(path)[0].message


@pytest.mark.parametrize(
    ("content", "claimed"),
    [
        ([case()], True),
        ({"schema": 1, "cases": [case()]}, False),
        ([{"model": "m", "api_type": "other"}], False),
        ([{"op": "Add", "inputs": [{"shape": [1]}]}], False),
        ([1, 2], False),
    ],
)
def test_other_json_is_ignored(tmp_path, content, claimed):
    path = tmp_path / "all_cases.json"
    path.write_text(json.dumps(content, indent=4))
    assert AtkFormat().claims(path) is claimed


def test_equal_parts_of_cases_are_shared(tmp_path):
    first, second = AtkFormat().read(write_suite(tmp_path, [case(), case()]), Suite())
    assert first.arguments[0] is second.arguments[0]
    assert first.extra is second.extra


def test_reading_needs_no_torch(tmp_path):
    script = "import sys, pathlib, harness.compat.atk.case_format as f, harness.compat.atk.scope\n"
    script += (
        "assert f.AtkFormat().read(pathlib.Path(sys.argv[1]), f.Suite()) and not {'torch', 'numpy'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", script, write_suite(tmp_path, [case()])], check=True)


@pytest.mark.parametrize("size", [8.0, "8"])
def test_whole_numbers_as_a_spreadsheet_leaves_them(tmp_path, size):
    file = tmp_path / "atk_x.json"
    file.write_text(json.dumps([case(tensor("x", [size, 2])) | {"id": size}]))
    (read,) = AtkFormat().read(file, Suite())
    assert (read.name, read.defect, read.spec("x").shape) == ("8", None, (8, 2))
