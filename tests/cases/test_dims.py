"""dims, formulas, `like` and related data."""

from dataclasses import replace
from pathlib import Path

import jsonschema
import numpy as np
import pytest
import safetensors.torch
import torch
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from harness.cases import schema
from harness.cases.relations import Unmet, with_dims
from harness.cases.yaml_format import read_cases
from harness.cases.yaml_writer import dump
from harness.core import codec, dtypes, grids
from harness.core.errors import InvalidFiles
from harness.tensors.data import generate

FILE = Path("suite.yaml")
CONTRACT = """\
op: aclnnMine
cases:
  - name: a
    dims: {B: [1, 3], S: 17, H: [64, 65]}          # a list is an axis of the matrix
    inputs:
      x: {shape: [B, S, 2*H]}                      # whole-number arithmetic, parsed and never evaluated as Python
      residual: {like: x}
      rows: {shape: [B], dtype: int64, range: [0, S-1], unique: true, sorted: true}
      weight: {file: dump/weight.pt}
    outputs:
      y: {file: dump/y.safetensors}                # the expected value, in place of a golden's
      spare: {shape: [1], dtype: fp32, ignore: true}
"""
RELATED = """\
op: aclnnMine
dims: {B: 3, T: 4*B+1, H: 8}
where: B <= H
cases:
  - name: a
    inputs:
      x: {shape: [T, H], strides: [1, T], dtype: fp16, range: [1, 2]}
      y: {like: x, dtype: fp32}
      many: {shape: [H], count: B}
      twins: {like: many}
      starts: {shape: [B+1], dtype: int32, offsets: T, each: [1, max]}
      order: {shape: [2, H], dtype: int64, permutation: true}
    params:
      half: H/2
      most: "max(B, H)"
      mode: nearest
      label: "H"
      pads: [0, H-1]
      splits: {count: B, lengths: T}
    outputs: {out: {like: x, defined: [B, H]}, spare: {shape: [ceil(H/3)], ignore: true}}
"""


def one(fields):
    (case,) = read_cases(f"op: aclnnMine\ncases: [{{name: a, {fields}}}]", FILE)
    return case


def drawn(tensor, seed=0):
    return generate(one(f"inputs: {{x: {{{tensor}}}}}"), seed)["x"]


def test_the_example_in_the_contract(tmp_path):
    (tmp_path / "dump").mkdir()
    weight = torch.arange(6.0).view(2, 3).bfloat16()
    torch.save(weight, tmp_path / "dump/weight.pt")
    safetensors.torch.save_file({"y": weight}, tmp_path / "dump/y.safetensors")
    cases = read_cases(CONTRACT, tmp_path / "a.yaml")
    assert [case.name for case in cases] == ["a[B=1,H=64]", "a[B=1,H=65]", "a[B=3,H=64]", "a[B=3,H=65]"]
    inputs = generate(cases[-1], 0)
    assert inputs["x"].shape == inputs["residual"].shape == (3, 17, 130)
    assert not torch.equal(inputs["x"], inputs["residual"])
    rows = inputs["rows"].tolist()
    assert rows == sorted(set(rows)) and len(rows) == 3 and rows[0] >= 0 and rows[-1] <= 16
    assert torch.equal(inputs["weight"], weight) and inputs["weight"].dtype == torch.bfloat16
    jsonschema.validate(yaml.safe_load(CONTRACT), yaml.safe_load(schema.PATH.read_text()))


def test_a_formula_gives_the_data_that_its_number_gives():
    with_formulas = one("dims: {N: 4}, inputs: {x: {shape: [N, N+1], range: [-N, 2*N]}}, params: {k: N//3}")
    plain = one("inputs: {x: {shape: [4, 5], range: [-4, 8]}}, params: {k: 1}")
    first, second = generate(with_formulas, 1), generate(plain, 1)
    assert torch.equal(first["x"], second["x"]) and type(first["k"]) is int and first["k"] == 1
    assert one("inputs: {x: {shape: [3*4, 2**3+1]}}, params: {text: 3*4}").spec("x").shape == (12, 9)


@pytest.mark.parametrize("rewritten", [False, True])
def test_other_dims_keep_every_relation(rewritten):
    (case,) = read_cases(RELATED, FILE)
    if rewritten:
        (again,) = read_cases(dump([case], Path()), FILE)
        assert replace(again, line=None) == replace(case, line=None)
        case = again
    changed = with_dims(case, {"B": 2, "H": 10})
    inputs = generate(changed, 0)
    assert inputs["x"].shape == inputs["y"].shape == (9, 10) and changed.spec("x").layout.strides == (1, 9)
    assert inputs["y"].dtype == torch.float32 and inputs["y"].min() >= 1
    assert [tensor.shape for tensor in inputs["many"] + inputs["twins"]] == [(10,)] * 4
    assert inputs["starts"][[0, -1]].tolist() == [0, 9] and inputs["starts"].diff().min() >= 1
    assert inputs["order"].sort().values.tolist() == [list(range(10))] * 2
    assert [inputs[name] for name in ("half", "most", "mode", "label", "pads")] == [5, 10, "nearest", "H", [0, 9]]
    assert len(inputs["splits"]) == 2 and sum(inputs["splits"]) == 9
    assert [(output.shape, output.defined) for output in changed.outputs] == [((9, 10), (2, 10)), ((4,), None)]
    for dims in ({"H": 9}, {"B": 9}):
        with pytest.raises(Unmet):
            with_dims(case, dims)


def test_dims_in_layers_and_the_matrix():
    text = """
    op: aclnnMine
    dims: {N: [1, 2], K: [1, 2]}
    cases:
      - {name: a, where: K <= N, inputs: {x: {shape: [N, K]}}}
      - {name: b, dims: {K: 5}, inputs: {x: {shape: [K]}}}
      - {name: c, matrix: {size: {small: {dims.N: 3}, large: {dims: {N: 9}}}}, inputs: {x: {shape: [N]}}}
    """
    assert {case.name: case.spec("x").shape for case in read_cases(text, FILE)} == {
        **{"a[N=1,K=1]": (1, 1), "a[N=2,K=1]": (2, 1), "a[N=2,K=2]": (2, 2)},
        **{"b": (5,), "c[small]": (3,), "c[large]": (9,)},
    }


@pytest.mark.parametrize(
    ("entry", "message"),
    [
        ("x: {shape: [\"__import__('os').getpid()\"]}", "not whole-number arithmetic"),
        ("x: {shape: [N.real]}", "not whole-number arithmetic"),
        ("x: {shape: [N if N else 1]}", "not whole-number arithmetic"),
        ("x: {shape: [1.5*N]}", "not whole-number arithmetic"),
        ("x: {shape: [N +]}", "not arithmetic"),
        ("x: {shape: [min(N, 2)]}", "in quotes"),
        ("x: {shape: [M]}", "unknown dim 'M'"),
        ("x: {shape: [N/2]}", "5/2 for N=5"),
        ("x: {shape: [N//(N-5)]}", "divides by zero"),
        ("x: {shape: [N-6]}", "N-6, which is -1"),
        ("x: {shape: [9**9**9**N]}", "exponent"),
        ("x: {shape: [N], dtype: int32, range: [0, N-2], unique: true}", "5 unique values are needed"),
        ("x: {shape: [999], dtype: bf16, range: [1, 2], unique: true}", "bf16 has 129"),
        ("x: {shape: [N], dtype: int32, lengths: 4, each: [1, 9]}", "cannot sum to 4"),
        ("x: {shape: [N], dtype: int8, offsets: 200}", "200 does not fit int8"),
        ("x: {shape: [N], permutation: true}", "makes whole numbers"),
        ("x: {shape: [N], value: 1, unique: true}", "has no effect"),
        ("x: {shape: [N], range: [N, 0]}", "reversed"),
        ("x: {like: x}", "circle"),
        ("x: {like: z}", "no input 'z'"),
    ],
)
def test_what_cannot_be_met_is_an_error_with_its_line(entry, message):
    with pytest.raises(InvalidFiles) as error:
        read_cases(f"op: aclnnMine\ndims: {{N: 5}}\ncases:\n  - name: a\n    inputs:\n      {entry}\n", FILE)
    assert error.value.problems[0].line == 6 and message in str(error.value)


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ("dims: {A: B, B: A}", "depends on itself"),
        ("dims: {max: 2}", "cannot be the name"),
        ("dims: {A: 1.5}", "whole-number"),
        ("dims: {A: []}", "no entries"),
        ("dims: {A: [1, 2]}, where: A > 2", "no dims of the case"),
        ("where: {A: 1}", "expected text"),
        ("dims: {A: 1}, where: A", "not a comparison"),
        ("dims: {A: 1}, params: {k: 2*AA}", "unknown dim 'AA'"),
        ("soc: pentium", "not a chip"),
        ("soc: ascend901b", "not a chip"),
        ("expect: {status: []}", "no status"),
        ("outputs: {y: {ignore: true, rtol: 1}}", "no effect"),
        ("outputs: {y: {shape: [2], defined: [3]}}", "does not lie in"),
        ("outputs: {y: {same_as: x}}", "no input 'x'"),
    ],
)
def test_bad_keys(fields, message):
    with pytest.raises(InvalidFiles, match=message):
        one(fields)


@pytest.mark.parametrize("dtype", ["int4", "int8", "uint64", "bool", "fp16", "bf16", "fp32", "fp8_e4m3", "fp4_e2m1"])
def test_unique_data_can_use_up_its_range(dtype):
    high = 1 + 2**-18 if dtype == "fp32" else 2
    count = len(grids.ordinals(dtypes.parse(dtype), 1, high, 10**6))
    values = drawn(f"shape: [{count}], dtype: {dtype}, range: [1, {high}], unique: true, sorted: descending")
    values = values.double().tolist()
    assert (
        values == sorted(set(values), reverse=True)
        and values[-1] == 1
        and values[0] == (1 if dtype == "bool" else high)
    )


def test_unique_rows_may_repeat_each_other():
    rows = drawn("shape: [50, 4], dtype: int32, range: [0, 4], unique: rows").tolist()
    assert all(len(set(row)) == 4 for row in rows) and len(set(map(tuple, rows))) > 10


def test_the_grid_is_that_of_the_dtype():
    every = np.arange(2**16, dtype=np.uint16).view(np.float16).astype(float)
    inside = sorted(set(every[(every >= -3.3) & (every <= 700.1)]))
    assert [grids.value_at(dtypes.FP16, i) for i in grids.ordinals(dtypes.FP16, -3.3, 700.1, 10**6)] == inside


@settings(max_examples=40)
@given(st.integers(1, 6), st.integers(0, 3), st.integers(0, 5), st.floats(0, 1), st.integers(0, 9))
def test_lengths_sum_to_the_total_within_their_bounds(count, least, spread, share, seed):
    total = count * least + round(share * spread * count)
    keys = f"dtype: int64, each: [{least}, {least + spread}], shape: [2, "
    lengths = drawn(f"{keys}{count}], lengths: {total}", seed)
    assert lengths.sum(1).tolist() == [total] * 2 and least <= lengths.min() <= lengths.max() <= least + spread
    assert torch.equal(drawn(f"{keys}{count}], ends: {total}", seed), lengths.cumsum(1))
    assert torch.equal(drawn(f"{keys}{count + 1}], offsets: {total}", seed).diff(), lengths)


def test_a_size_from_a_formula_is_a_plain_number_in_reports():
    assert repr(codec.plain(one("dims: {N: 2}, inputs: {x: {shape: [N]}}").spec("x").shape)) == "[2]"
