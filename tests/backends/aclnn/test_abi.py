import ctypes

import pytest
import torch

from harness.backends.aclnn import abi
from harness.core.errors import CaseError
from harness.core.signature import Signature


@pytest.mark.parametrize(
    ("value", "type_name"),
    [
        (300, "int8"),
        (-1, "uint64"),
        (2**63, "int64"),
        (1.5, "int32"),
        (float("nan"), "int64"),
        (2, "bool"),
        ("1", "float"),
    ],
)
def test_a_value_that_c_would_change_is_refused(value, type_name):
    with pytest.raises(CaseError):
        abi.plain(value, type_name)


@pytest.mark.parametrize(
    ("parameter", "argument"),
    [
        ("float a", ctypes.c_double(1.5)),
        ("double a", ctypes.c_int64(1)),
        ("int8 a", ctypes.c_int64(300)),
        ("int64 a", abi.pointer("tensor", 64)),
        ("tensor a", abi.pointer("ints", 64)),
        ("string a", ctypes.c_int64(0)),
    ],
)
def test_an_argument_that_c_would_misread_is_a_mismatch(parameter, argument):
    assert "argument 0 (a) must be" in abi.mismatch(Signature.parse(parameter), [argument])


def test_minus_one_reaches_an_unsigned_parameter_only_where_the_case_says_it_is_signed(run_yaml):
    plugin = """
        import harness

        harness.golden("same")(lambda x, index: x)
        harness.kernel("aclnnTakesUnsigned", "tensor x, uint64 index, out out")(lambda x, index: x)
    """
    cases = """
        op: aclnnTakesUnsigned
        golden: same
        cases:
          - {name: signed, inputs: {x: {shape: [2]}}, params: {index: {value: -1, type: int64}}}
          - {name: bare, inputs: {x: {shape: [2]}}, params: {index: -1}}
    """
    results = run_yaml(cases, plugin)
    assert (results["signed"].status, results["bare"].reason) == ("passed", "index: -1 does not fit uint64_t")
    assert abi.converted(Signature.parse("uint64 a"), [ctypes.c_int64(-1)])[0].value == 2**64 - 1


def test_other_arguments_are_converted_to_the_exact_types():
    signature = Signature.parse("int8 a, int64 b, bool c, tensor? d, ints e")
    given = [ctypes.c_int64(-3), ctypes.c_int32(-1), ctypes.c_int64(1), ctypes.c_void_p(), ctypes.c_void_p(2**40)]
    assert abi.mismatch(signature, given) is None
    converted = abi.converted(signature, given)
    assert [abi.type_of(argument) for argument in converted] == ["int8", "int64", "bool", "tensor", "ints"]
    assert [argument.value for argument in converted[:3]] == [-3, -1, True]
    assert [abi.handle_of(argument) for argument in converted[3:]] == [None, 2**40]


def test_a_value_of_the_wrong_kind_is_named_in_a_few_words():
    with pytest.raises(CaseError, match=r"^a Tensor of shape \[8, 48\] cannot be passed as int64_t$"):
        abi.plain(torch.zeros(8, 48), "int64")
