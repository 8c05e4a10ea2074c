"""What invalid case files are told, and which files count as case files."""

import os
from pathlib import Path

import numpy
import pytest

from harness.cases import yaml_case
from harness.cases.formats import Suite
from harness.cases.yaml_format import YamlFormat, read_cases
from harness.core.errors import InvalidFiles
from harness.core.text import MAX_FILE_BYTES

TENSOR = "inputs: {x: {shape: [1]}}"


def problems(text, path=Path("suite.yaml")):
    with pytest.raises(InvalidFiles) as caught:
        read_cases(text, path)
    return [str(problem) for problem in caught.value.problems]


def test_all_problems_are_listed_once_with_line_key_and_suggestion():
    assert problems(
        "op: Add\n"
        "defaults: {range: [5, 1]}\n"
        "cases:\n"
        "  - name: a\n"
        "    matrix: {dtype: [fp16, fp32, int8]}\n"
        "    inputs:\n"
        "      x: {shap: [2], dtype: fp61}\n"
        "      y: {shape: [2]}\n"
        "    param: {}\n"
        "  - name: b\n"
        "    name: c\n"
        "    inputs: {x: {shape: [2]}}\n"
    ) == [
        "suite.yaml:2: defaults.range: the bounds are reversed: 5 is above 1; write [1, 5]",
        "suite.yaml:7: cases[0].inputs.x.shap: unknown key 'shap'; did you mean 'shape'?",
        "suite.yaml:7: cases[0].inputs.x.dtype: unknown dtype 'fp61'; did you mean 'fp64'?",
        "suite.yaml:9: cases[0].param: unknown key 'param'; did you mean 'params'?",
        "suite.yaml:11: cases[1].name: repeated key 'name', first on line 10; keep one",
    ]


def test_unknown_names_are_listed_with_the_rest_at_their_own_lines(write):
    text = """\
        op: Abs
        golden: os.mkdir
        defaults: {standard: strikt}
        cases:
          - name: a
            inputs:
              slef: {shape: [1], dtype: fp61}
          - {name: b, input: {}}
    """
    with pytest.raises(InvalidFiles) as caught:
        YamlFormat().read(write("suite.yaml", text), Suite())
    assert [(problem.line, problem.key) for problem in caught.value.problems] == [
        (2, "golden"),
        (3, "defaults.standard"),
        (7, "cases[0].inputs.slef.dtype"),
        (7, "cases[0].inputs.slef"),
        (8, "cases[1].input"),
    ]


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ("inputs: {x: {}}", "needs a shape"),
        ("inputs: {x: [2, 3]}", "holds tensors, not numbers"),
        ("inputs: {x: fp16}", "expected a tensor"),
        ("inputs: [x]", "expected a mapping"),
        ("inputs: {x: {shape: 4}}", "write it like [2, 3]"),
        ("inputs: {x: {shape: [-1]}}", "whole number"),
        ("inputs: {x: {shape: [1.5]}}", "whole number"),
        ("inputs: {x: {shape: [true]}}", "real number"),
        ("inputs: {x: {shape: [010]}}", "octal or decimal"),
        ("inputs: {x: {shape: [2], dtype: [fp16, fp32]}}", "write matrix"),
        ("inputs: {x: {values: [128], dtype: int8}}", "128 does not fit int8"),
        ("inputs: {x: {values: [0.5], dtype: int32}}", "0.5 does not fit int32"),
        ("inputs: {x: {values: [nan], dtype: int32}}", "nan does not fit int32"),
        ("inputs: {x: {values: [70000], dtype: fp16}}", "does not fit fp16"),
        ("inputs: {x: {values: [1j]}}", "does not fit fp32"),
        ("inputs: {x: {values: [1e999]}}", "beyond the largest float"),
        ("inputs: {x: {values: [999**9999]}}", "beyond the largest float"),
        ("inputs: {x: {values: [[1, 2], [3]]}}", "like the first row"),
        ("inputs: {x: {values: [1, [2]]}}", "expected a number"),
        ("inputs: {x: {values: [1, 2], shape: [3]}}", "does not fit [3]"),
        ("inputs: {x: {values: [[1, 2]], shape: [2, 1]}}", "does not fit [2, 1]"),
        ("inputs: {x: {values: [1], range: [0, 1]}}", "both say what the data is"),
        ("inputs: {x: {shape: [1], dtype: uint8, range: [-5, -1]}}", "uint8 has no value"),
        ("inputs: {x: {shape: [1], dtype: int8, range: [0.1, 0.9]}}", "int8 has no value"),
        ("inputs: {x: {shape: [1], range: [0, nan]}}", "real number"),
        ("inputs: {x: {shape: [1], normal: {std: -1}}}", "negative"),
        ("inputs: {x: {shape: [2, 2], strides: [1]}}", "1 strides"),
        ("inputs: {x: {shape: [2], offset: 1, storage_shape: [2]}}", "needs 3"),
        ("inputs: {x: {shape: [1], format: NHCW}}", "unknown format"),
        ("inputs: {x: {shape: [1], count: 5000}}", "limit"),
        ("inputs: {x: {shape: [1], tuple: true}}", "no effect"),
        ("inputs: {x: {file: absent.npy}}", "there is no file"),
        ("params: {p: {value: 1, shape: [1]}}", "no effect on a plain value"),
        ("params: {p: {value: 200, type: int8}}", "does not fit int8"),
        ("params: {p: {value: fp17, type: dtype}}", "unknown dtype"),
        ("params: {p: {type: int8}}", "needs a value"),
        ("params: {p: !!python/object/apply:os.getcwd []}", "is not allowed"),
        (f"{TENSOR}, params: {{x: 1}}", "under both"),
        (f"{TENSOR}, order: [y]", "no input or parameter 'y'"),
        (f"{TENSOR}, outputs: {{x: {{dtype: fp16}}}}", "no effect on an output written in place"),
        ("outputs: {y: }", "or null to pass NULL"),
        ("range: [0, 1], inputs: {x: {values: [1]}}", "'range' has no effect"),
        ("matrix: {dtype: [fp16, fp32]}, inputs: {x: {shape: [1], dtype: fp16}}", "'dtype' has no effect"),
        (f"{TENSOR}, matrix: {{dtype: []}}", "no entries"),
        (f"{TENSOR}, matrix: {{dtype: [fp16, half]}}", "'fp16' twice"),
        (f"{TENSOR}, matrix: {{dtyp: [fp16]}}", "did you mean 'dtype'?"),
        (f"{TENSOR}, matrix: {{x.shape: [[1]]}}", "did you mean 'inputs.x.shape'?"),
        (f"{TENSOR}, matrix: {{inputs.x.shap: [[1], [2]]}}", "did you mean 'shape'?"),
        ("expect: {}", "any refusal at all"),
        ("expect: 161002", "write it like"),
        ("expect: {status: 0}", "success"),
        ("expect: {status: ACLNN_ERR_PARAM_INVALD}", "did you mean 'ACLNN_ERR_PARAM_INVALID'?"),
        ("expect: {message: '(open'}", "not a regular expression"),
        ("rtol: -1", "not negative"),
        ("standard: {type: high_precision}", "no name"),
        ("skip: true", "a reason is needed"),
        ("op: 'Add()'", "not an operator's name"),
    ],
)
def test_a_bad_case(fields, message):
    (problem,) = problems(f"op: Add\ncases:\n  - {{name: a, {fields}}}")
    assert problem.startswith("suite.yaml:3: cases[0].")
    assert message in problem


def alias_bomb():
    return "a0: &a0 [x, x]\n" + "".join(f"a{i}: &a{i} [{', '.join([f'*a{i - 1}'] * 9)}]\n" for i in range(1, 12))


def alias_ladder():
    return "a0: &a0 [x]\n" + "".join(f"a{i}: &a{i} [*a{i - 1}]\n" for i in range(1, 2000))


def huge_matrix():
    axes = ", ".join(f"params.p{i}: [0, 1, 2, 3]" for i in range(40))
    return f"op: Add\ncases: [{{name: a, matrix: {{{axes}}}}}]"


def wide_matrix():
    params = ", ".join(f"p{i}: 0" for i in range(2100))
    return f"op: Add\ncases: [{{name: a, params: {{{params}}}, matrix: {{seed: {list(range(2000))}}}}}]"


BAD_FILES = {
    "has no cases": "",
    "suite.yaml:2: cases: the file has no cases": "op: Add\ncases: []",
    "it needs 'op'": "- name: a",
    "no operator is named": "cases: [{name: a}, {name: b}]",
    "has no name": "op: Add\ncases: [{}]",
    "repeated case name 'a', first on line 3": "op: Add\ncases:\n- name: a\n- name: a",
    "'defaults' gives it too": "op: Add\ndefaults: {op: Sub}\ncases: [{name: a}]",
    "defaults.dtype: unknown dtype": "op: Add\ndefaults: {dtype: fp61}\ncases: [{name: a}]",
    "reads version 1": "version: 2\nfuture: 1\ncases: []",
    "suite.yaml:4: a second YAML document": "op: Add\ncases: [{name: a}]\n---\nop: Sub",
    "suite.yaml:3: not valid YAML: the line holds a tab": "op: Add\ncases:\n\t- name: a",
    "suite.yaml:1: not valid YAML: the line holds a no-break": "op:\xa0Add\ncases: []",
    "suite.yaml:2: not valid YAML: the line holds a full-width colon": "op: Add\ngolden：add\ncases: []",
    "suite.yaml:2: the list holds a full-width comma; type ', '": "op: Add\ncases: [{name: a, shape: [2，3]}]",
    "suite.yaml:3: the list holds a full-width comma": "op: Add\ncases:\n- {name: a, tags: [slow， big]}",
    "not valid YAML: the line holds a full-width comma": "op: Add\ncases: [{name: a, matrix: {shape: [[1]，[2]]}}]",
    "a Markdown fence": "```yaml\nop: Add",
    "from line 2": "op: Add\ncases: [{name: a\n",
    "suite.yaml:2: not valid YAML: the control character": "op: Add\ncases: \0",
    "no finished anchor": "cases: &loop [*loop]",
    "a key must be plain text": "[a]: 1",
    "'<<' takes a mapping": "<<: 1",
    "nest": "cases: " + "[" * 200_000,
    "limit of 32 levels": alias_ladder(),
    "aliases expand": alias_bomb(),
    "limit of 200,000": huge_matrix(),
    "limit of 4,000,000 arguments": wide_matrix(),
    "members of tensor lists included": "op: Cat\ncases: [{name: a, inputs: {x: {shape: [1], count: 4096}}, "
    f"matrix: {{seed: {list(range(1000))}}}}}]",
    "an ATK design file": "name: torch.abs\ngenerate: default\ninputs: []",
    "a run profile": "backend: emu\njobs: 2",
}


@pytest.mark.parametrize("message", BAD_FILES)
def test_a_bad_file(message):
    (problem,) = problems(BAD_FILES[message])
    assert message in problem


def test_a_full_width_comma_in_chinese_or_quoted_text_is_text():
    (case,) = read_cases(f"op: Abs\ncases: [{{name: a, tags: [慢，大, 'a，b'], skip: x，y, {TENSOR}}}]", Path("a.yaml"))
    assert (case.tags, case.skip) == (("慢，大", "a，b"), "x，y")


def test_a_matrix_cannot_multiply_long_values_without_limit(monkeypatch):
    monkeypatch.setattr(yaml_case, "MAX_READ_CHARACTERS", 10_000)
    fields = f"inputs: {{x: {{values: {[1] * 500}}}}}, matrix: {{inputs.x.offset: {list(range(50))}}}"
    assert "expand to more than the limit" in problems(f"op: Add\ncases: [{{name: a, {fields}}}]")[0]


def test_bytes_that_are_not_a_case_file(tmp_path):
    path = tmp_path / "suite.yaml"
    path.write_bytes("op: Add\ncases: [{name: 用例}]".encode("gbk"))
    with pytest.raises(InvalidFiles, match=r"suite.yaml:2: not UTF-8"):
        YamlFormat().read(path, Suite())
    os.truncate(path, MAX_FILE_BYTES + 1)
    with pytest.raises(InvalidFiles, match="larger than the limit"):
        YamlFormat().read(path, Suite())


@pytest.mark.parametrize("damage", ["pickled", "text", "truncated", "empty"])
def test_a_bad_npy_file(tmp_path, damage):
    data = tmp_path / "x.npy"
    numpy.save(data, {"pickled": numpy.array([{}]), "text": numpy.array(["a"])}.get(damage, numpy.zeros(9)))
    data.write_bytes(data.read_bytes()[: {"truncated": -8, "empty": 0}.get(damage)])
    (problem,) = problems("op: Abs\ncases: [{name: a, inputs: {x: {file: x.npy}}}]", tmp_path / "suite.yaml")
    assert "not a .npy file of numbers" in problem


CASES = f"cases:\n  - name: a\n    {TENSOR}\n"


@pytest.mark.parametrize(
    "text",
    [
        f"op: Add\n{CASES}",
        f"opp: Add\n{CASES}",
        f"op: Add\n{CASES}".replace("cases", "tests"),
        f"OP: Add\n{CASES}".replace("cases", "Cases"),
        f"op: Add\napi_type: function\n{CASES}",
        f"  op: Add\n  cases: [{{name: a, {TENSOR}}}]",
        f"- name: a\n  {TENSOR}",
        "op: Add\ncases: [",
        "op: Add\n",
        f"op：Add\n{CASES}".replace("cases:", "cases："),
        "cases: []",
        "cases:\n  - name: [unclosed",
        '{"op": "Add", "cases": [{"name": "a"}]}',
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_broken_case_file_is_claimed(tmp_path, text, encoding):
    (tmp_path / "a.yaml").write_text(text, encoding)
    assert YamlFormat().claims(tmp_path / "a.yaml")


@pytest.mark.parametrize(
    "text",
    [
        "",
        "backend: emu\nseed: 3\nstandards: {default: strict}",
        "on: push\ndefaults: {run: {shell: bash}}\njobs: {a: {strategy: {matrix: {}}}}",
        "name: build\ninputs:\n  path: {required: true}\nruns: {using: composite}",
        "name: torch.abs\ndtype_numbers: 5\ninputs:\n  - {name: x, dtypes: {values: [fp16]}, shapes: {}}",
        "nodes:\n  - backend: cpu",
        "op: Add\nowner: math\nsoc: [ascend910b]",
        "classes: [a, b]",
        "key: [unclosed",
    ],
)
def test_other_yaml_is_ignored(tmp_path, text):
    (tmp_path / "a.yaml").write_text(text)
    assert not YamlFormat().claims(tmp_path / "a.yaml")
