"""The writer, the reader and the JSON Schema agree."""

import json
import math
import re
from dataclasses import replace
from importlib import resources
from pathlib import Path

import jsonschema
import numpy
import pytest
import safetensors.torch
import torch
import yaml
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from harness.cases import schema, yaml_arguments
from harness.cases.yaml_format import read_cases
from harness.cases.yaml_writer import dump
from harness.core import dtypes
from harness.core.case import (
    Argument,
    AttrSpec,
    Case,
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
from harness.core.errors import InvalidFiles

FILE = Path("suite.yaml")
ROOT = Path(__file__).parents[2]
SCHEMA = json.loads(resources.files("harness.cases").joinpath("case.schema.json").read_text())
VALIDATOR = jsonschema.Draft202012Validator(SCHEMA)


def tuples(items, **limits):
    return st.lists(items, **{"max_size": 3} | limits).map(tuple)


TRAPS = ["17", "010", "no", "true", "null", "None", "1e3", "nan", "2**3", "1j", "max", "a: b", "#", "[x]", "用例", " a"]
words = st.sampled_from(TRAPS) | st.text("ab_.'\"\\%", min_size=1, max_size=4)
reals = st.integers(-(2**64), 2**64) | st.floats(allow_nan=False) | st.sampled_from([0, 1, -0.0, 0.5])
elements = reals | st.just(math.nan) | st.booleans() | st.complex_numbers(allow_nan=False)
bounds = st.tuples(reals, reals)
drawn = st.one_of(
    bounds.map(lambda pair: Uniform(*pair)),
    st.builds(Normal, bounds, bounds),
    st.builds(FullRange),
    st.builds(Constant, elements),
)
any_dtype = st.sampled_from(dtypes.ALL)
shapes = tuples(st.integers(0, 3))
plain = st.recursive(st.none() | words | reals | st.booleans(), tuples, max_leaves=4)
options = tuples(st.tuples(words, plain), unique_by=lambda pair: pair[0])
standards = st.builds(StandardSpec, words, options)


@st.composite
def tensors(draw):
    shape = draw(shapes)
    size = math.prod(shape)
    data = draw(drawn | tuples(elements, min_size=size, max_size=size).map(Values))
    strides = draw(st.none() | tuples(st.integers(0, 9), min_size=len(shape), max_size=len(shape)))
    layout = Layout(draw(st.sampled_from([None, "NCHW"])), strides, draw(st.integers(0, 1)))
    return TensorSpec(draw(any_dtype), shape, data, draw(tuples(reals)), layout, draw(st.booleans()))


types = st.sampled_from([None, *yaml_arguments.TYPES[2:]])
kinds = [
    tensors(),
    st.builds(ScalarSpec, any_dtype, drawn),
    st.builds(AttrSpec, drawn | st.builds(Constant, words | st.just("")), types),
]
lists = [st.builds(ListSpec, tuples(kind | st.none()), st.booleans()) for kind in kinds]
uses = st.sampled_from(["call", "constructor", "receiver"])
arguments = st.builds(Argument, words, st.one_of(st.none(), *kinds, *lists), st.booleans(), uses)
outputs = st.builds(Output, st.just("absent"), absent=st.just(True)) | st.builds(
    Output, st.just("out"), st.none() | any_dtype, st.none() | shapes, dynamic=st.booleans(), standard=standards
)
cases = st.builds(
    Case,
    name=words,
    file=st.just(FILE),
    op=st.sampled_from(["aclnnAdd", "aclnnAbs"]),
    arguments=tuples(arguments, max_size=4, unique_by=lambda argument: argument.name),
    outputs=tuples(outputs, unique_by=lambda output: output.name),
    standard=standards,
    expect=st.none() | st.builds(Expectation, st.just(161002), st.sampled_from([None, r"a\(.*"]), st.booleans()),
    tags=tuples(words, unique=True),
    golden_args=st.none() | tuples(words),
    result_from=st.none() | st.integers(0, 3) | words,
    backward=st.booleans(),
    compute_times=st.none() | st.integers(0, 9),
    extra=options,
    **dict.fromkeys(["golden", "device", "skip", "xfail", "seed", "api", "defect"], st.none() | words),
)


def read_back(originals, path=FILE):
    return [replace(case, line=None) for case in read_cases(dump(originals, path.parent), path)]


@settings(max_examples=30, suppress_health_check=list(HealthCheck))
@given(st.lists(cases, min_size=1, max_size=2, unique_by=lambda case: case.name))
def test_what_is_written_reads_back_equal_and_meets_the_schema(originals):
    assert read_back(originals) == originals
    VALIDATOR.validate(yaml.safe_load(dump(originals, Path())))


def test_the_text_is_readable():
    x = Argument("x", TensorSpec(dtypes.FP16, (2, 1), Values((0.5, -0.0))))
    pads = Argument("pads", ListSpec((AttrSpec(Constant(1), "int64"), AttrSpec(Constant(2), "int64"))))
    assert dump([Case("17", FILE, "aclnnAbs", (x, pads))], Path()) == (
        "version: 1\n"
        "op: aclnnAbs\n"
        "cases:\n"
        '  - name: "17"\n'
        "    inputs:\n"
        "      x: {shape: [2, 1], dtype: fp16, values: [[0.5], [-0.0]]}\n"
        "    params:\n"
        "      pads: {values: [1, 2], type: int64}\n"
    )


def test_npy_files_are_found_from_the_new_folder(tmp_path):
    data = (tmp_path / "x.npy").resolve()
    numpy.save(data, numpy.zeros(2))
    path = tmp_path / "out" / "minimal.yaml"
    path.parent.mkdir()
    original = Case("a", path, "aclnnAbs", (Argument("x", TensorSpec(dtypes.FP16, (2,), DataFile(data))),))
    assert "file: ../x.npy" in dump([original], path.parent)
    assert read_back([original], path) == [original]


def test_the_schema_is_current():
    assert schema.PATH.read_text() == schema.render(), "run `make schema`"


@pytest.mark.parametrize(
    "fields", ["colour: red", "inputs: {x: {shape: [-1]}}", "inputs: {x: {shap: [1]}}", "expect: {}", "skip: true"]
)
def test_schema_and_reader_refuse_alike(fields):
    text = f"op: Add\ncases: [{{name: a, {fields}}}]"
    assert not VALIDATOR.is_valid(yaml.safe_load(text))
    with pytest.raises(InvalidFiles):
        read_cases(text, FILE)


def test_the_examples_in_the_manual_are_valid(tmp_path):
    (tmp_path / "data").mkdir()
    numpy.save(tmp_path / "data" / "weights.npy", numpy.zeros(2))
    (tmp_path / "dump").mkdir()
    (tmp_path / "dump" / "bias.bin").write_bytes(bytes(128))
    safetensors.torch.save_file({"x": torch.ones(2)}, tmp_path / "dump" / "inputs.safetensors")
    torch.save({"output": torch.ones(2)}, tmp_path / "dump" / "result.pt")
    pages = "".join((ROOT / "docs" / name).read_text() for name in ("cases.md", "relations.md"))
    for part in re.findall(r"```yaml\n(.*?)```", pages, re.DOTALL):
        text = part if part.startswith("op:") else f"op: Add\ndefaults: {{}}\n{part}cases: [{{name: a}}]"
        assert read_cases(text, tmp_path / "suite.yaml")
        VALIDATOR.validate(yaml.safe_load(text))
