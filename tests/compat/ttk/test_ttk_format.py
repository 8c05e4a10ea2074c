"""TTK's aclnn CSV, from cells to verdicts."""

import csv
import io
import math

import pytest

from harness.cases.formats import Suite
from harness.compat.ttk import literals
from harness.compat.ttk.binding import bind
from harness.compat.ttk.case_format import TtkFormat
from harness.core import dtypes
from harness.core.case import (
    AttrSpec,
    Constant,
    Layout,
    ListSpec,
    Output,
    ScalarSpec,
    TensorSpec,
    Uniform,
    Values,
)
from harness.core.dtypes import FP16, FP32
from harness.core.errors import InvalidFiles
from harness.core.signature import Signature

ND = Layout("ND")
ANY = Uniform(-2, 2)
ADD = {
    "testcase_name": "add",
    "api_name": "aclnnAdd",
    "tensor_view_shapes": "((2, 9), (9,), (2, 9))",
    "tensor_dtypes": "('fp16',)",
    "scalar_dtypes": "('float32',)",
    "attributes": "{'alpha': 0.25}",
}
TRIPLE = {**ADD, "testcase_name": "triple", "api_name": "aclnnTriple", "tensor_view_shapes": "((4,), (4,))"}


def table(*rows, **dialect):
    text = io.StringIO()
    writer = csv.DictWriter(text, list(dict.fromkeys(key for row in rows for key in row)), **dialect)
    writer.writeheader()
    writer.writerows(rows)
    return text.getvalue()


@pytest.fixture
def read(write):
    return lambda text: TtkFormat().read(write("cases.csv", text), Suite())


def bound(signature, op="aclnnX", **cells):
    arguments, outputs = bind({"tensor_dtypes": ("fp32",), **cells}, op, Signature.parse(signature))
    return {argument.name: argument.spec for argument in arguments}, outputs


def test_a_row(read):
    (case,) = read(table(ADD | {"input_data_ranges": "((0, 1, -0), (3, 3))", "soc_series": "('Ascend950',)"}))
    assert (case.name, case.op, case.line, case.tags) == ("add", "aclnnAdd", 2, ("soc:Ascend950",))
    assert [(argument.name, argument.spec) for argument in case.arguments] == [
        ("self", TensorSpec(FP16, (2, 9), Uniform(0, 1), (0,), ND)),
        ("other", TensorSpec(FP16, (9,), Constant(3), (), ND)),
        ("alpha", ScalarSpec(FP32, Constant(0.25))),
    ]
    assert case.outputs == (Output("out", FP16, (2, 9), ND),)


def test_literals():
    assert repr(literals.parse("(-0, 0, -inf, nan, [1e-3], 1-2j, {'a': None})")) == repr(
        (-0.0, 0, -math.inf, math.nan, (0.001,), 1 - 2j, {"a": None})
    )


@pytest.mark.parametrize("cell", ["2**9", "os.sep", "fp16", "[x for x in ()]", "(" * 500, "-" * 9000 + "1", "{1: 2}"])
def test_what_is_not_a_literal(cell):
    with pytest.raises(ValueError, match=r"literal|nested|keys"):
        literals.parse(cell)


@pytest.mark.parametrize(
    "text",
    [
        "\ufeff" + table(ADD),
        table(ADD, delimiter=";"),
        table(ADD, delimiter="\t"),
        table(ADD, quoting=csv.QUOTE_ALL),
        "My cases,,\n\n" + table(ADD) + ",,,\n# a note\n",
        table({key.upper(): value for key, value in ADD.items()}),
        table(ADD).replace('",', '" , '),
        table(ADD | {"tensor_dtypes": "('FP16')", "is_enabled": "TRUE", "output_tensor_indexes": "-1", "owner": "me"}),
    ],
)
def test_other_ways_to_save_it(read, text):
    (variant,), (clean,) = read(text), read(table(ADD))
    assert (variant.arguments, variant.outputs, variant.skip) == (clean.arguments, clean.outputs, None)


def test_lists_layouts_and_absent_tensors():
    specs, outputs = bound(
        "tensors xs, tensor? bias, tensor view, out tensors ys, out tensor? mask",
        tensor_view_shapes=(((1,), ()), None, (2, 2), ((1,), ()), None),
        tensor_dtypes=(("fp16", "fp32"), None, "fp32", "fp16", None),
        tensor_formats=("ND", None, "NC"),
        tensor_view_strides=(None, None, (1, 4), None, None),
        tensor_view_offsets=(0, 0, 1),
        tensor_storage_shapes=(None, None, (8,)),
    )
    assert specs == {
        "xs": ListSpec((TensorSpec(FP16, (1,), ANY, (), ND), TensorSpec(FP32, (), ANY, (), ND))),
        "bias": None,
        "view": TensorSpec(FP32, (2, 2), ANY, (), Layout("NC", (1, 4), 1, (8,))),
    }
    assert outputs == (Output("ys", FP16, layout=ND), Output("mask", absent=True))


def test_attributes_and_scalars():
    specs, _ = bound(
        "tensor index, scalar drawn, scalars list, ints dims, bool keepDim, dtype to, out y",
        tensor_view_shapes=((2,), ()),
        scalar_dtypes=("int8", ("fp16", "fp32")),
        scalar_data_ranges=((1, 5), None),
        attributes={"index": (3, 4), "list": (1, 2), "dims": (0,), "keep_dim": False, "to": 1, "for_golden": 1},
        attributes1={"keepDim": True},
    )
    assert specs == {
        "index": TensorSpec(FP32, (2,), Values((3, 4)), (), ND),
        "drawn": ScalarSpec(dtypes.parse("int8"), Uniform(1, 5)),
        "list": ListSpec((ScalarSpec(FP16, Constant(1)), ScalarSpec(FP32, Constant(2)))),
        "dims": ListSpec((AttrSpec(Constant(0)),)),
        "keepDim": AttrSpec(Constant(True)),
        "to": AttrSpec(Constant("fp16"), "dtype"),
    }


@pytest.mark.parametrize(
    ("op", "signature", "cells", "inputs", "outputs"),
    [
        ("aclnnX", "inout selfRef, tensor b", {}, ["selfRef", "b"], ["selfRef"]),
        ("aclnnX", "tensor selfRef, tensor b", {}, ["selfRef", "b"], ["selfRef"]),
        ("aclnnX", "tensor a, tensor b", {}, ["a"], ["b"]),
        ("aclnnX", "tensor a, tensor b", {"output_tensor_indexes": (-2,)}, ["b"], ["a"]),
        ("aclnnXBackward", "tensor gradOutput, tensor xOut", {}, ["gradOutput"], ["xOut"]),
    ],
)
def test_which_tensors_are_outputs(op, signature, cells, inputs, outputs):
    specs, found = bound(signature, op, tensor_view_shapes=((1,), (1,)), **cells)
    assert (list(specs), [output.name for output in found]) == (inputs, outputs)


@pytest.mark.parametrize(
    ("column", "cell", "message"),
    [
        ("api_name", "", "not the name"),
        ("tensor_view_shapes", "((1,), (,))", "not a Python literal"),
        ("tensor_view_shapes", "((1,), (1,))", "takes self, other, out"),
        ("tensor_view_shapes", "((1), (1,), (1,))", "not a tuple of sizes"),
        ("tensor_view_shapes", "(((1,),), (1,), (1,))", "self needs one shape"),
        ("tensor_dtypes", "('fp16', 'fp16')", "2 entries where 3"),
        ("tensor_dtypes", "('fp61',)", "unknown dtype"),
        ("tensor_formats", "('XY',)", "unknown format"),
        ("tensor_view_strides", "((1,),)", "does not go with"),
        ("tensor_storage_shapes", "((2,),)", "does not fit"),
        ("input_data_ranges", "((2, 1),)", "reversed"),
        ("input_data_ranges", "((0, 1, (2,)),)", "not a range"),
        ("output_tensor_indexes", "(3,)", "does not index"),
        ("output_tensor_indexes", "(0,)", "does not write self"),
        ("scalar_dtypes", "('fp32', 'fp32')", "for 1 scalar"),
        ("attributes", "{'alpah': 1}", "did you mean 'alpha'?"),
        ("attributes", "{'alpha': 'x'}", "needs a number"),
        ("attributes", "(1,)", "must be a dict"),
        ("precision_tolerances", "((1,),)", "needs a pair"),
        ("is_enabled", "2", "True or False"),
    ],
)
def test_an_odd_row_costs_that_case_alone(read, column, cell, message):
    odd, sound = read(table(ADD | {"testcase_name": "odd", column: cell}, ADD))
    assert message in odd.defect
    assert sound.defect is None


@pytest.mark.parametrize(
    "cells", [{"is_enabled": "False"}, {"tensor_dtypes": "('int4',)"}, {"manual_golden_binaries": "('y.bin',)"}]
)
def test_what_cannot_run_is_skipped(read, cells):
    (case,) = read(table(ADD | cells))
    assert case.skip


BAD_FILES = {
    "cases.csv:2: attributes: .* holds a call": table(ADD | {"attributes": "__import__('os').getcwd()"}),
    "cases.csv:3: testcase_name: repeated case name": table(ADD, ADD),
    "did you mean 'tensor_dtypes'": table(ADD).replace("tensor_dtypes", "tensor_dtype"),
    "api_name: the column is missing": table(ADD).replace("api_name", "which"),
    "the column is repeated": table(ADD).replace("scalar_dtypes", "attributes"),
    "no cases": table(ADD).splitlines()[0],
    "cases.csv:3: not valid CSV": table(ADD) + 'b,aclnnAdd,"((1,),\n',
    "output_shapes: the column is missing": "testcase_name,op_name,input_shapes\na,Add,()",
    "TTK's end-to-end cases": table(ADD | {"api_name": "torch.add"}),
}


@pytest.mark.parametrize("message", BAD_FILES)
def test_a_bad_file(read, message):
    with pytest.raises(InvalidFiles, match=message):
        read(BAD_FILES[message])


@pytest.mark.parametrize(
    ("text", "claimed"),
    [
        (table(ADD), True),
        (table(ADD).replace("api_name", "api"), True),
        (table(ADD, ADD | {"api_name": "torch.add"}), True),
        (table(ADD | {"api_name": "torch.add"}), False),
        ("testcase_name,op_name,input_shapes\na,Add,()", False),
        ("api_name,owner\naclnnAdd,me", False),
        ("", False),
    ],
)
def test_claims(write, text, claimed):
    assert TtkFormat().claims(write("a.csv", text)) == claimed


def test_verdicts(write, run):
    wrong = ADD | {"testcase_name": "wrong", "tensor_view_shapes": "((2, 9), (9,), (9, 2))"}
    results = run(write("cases.csv", table(ADD | {"precision_tolerances": "((0.001, 0.001),)"}, wrong, TRIPLE)))
    assert {name: result.status for name, result in results.items()} == {
        "add": "passed",
        "wrong": "failed",
        "triple": "unverified",
    }
    assert results["add"].standard.startswith("mixed(assumed")
    assert "signature of aclnnTriple" in results["triple"].reason


def test_a_plugin_can_supply_the_signature(write, run):
    plugin = """
        import harness

        harness.kernel("aclnnTriple", "tensor x, scalar alpha, out y")(lambda x, alpha: (x + x + x) * alpha)
        harness.golden("triple", op="aclnnTriple")(lambda x, alpha: 3 * x * alpha)
    """
    write("executor_triple.py", plugin)
    assert run(write("cases.csv", table(TRIPLE)))["triple"].status == "passed"


def test_the_upstream_file_passes(upstream, run):
    assert [result.status for result in run(upstream / "ttk").values()] == ["passed"] * 10
