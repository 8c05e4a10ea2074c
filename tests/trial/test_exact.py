"""`strict` on operators that pick or round: exactness, scalars, ties and quantisers."""

import math

import numpy as np
import pytest
import torch
from judging import judged, normal, outcome, uniform

from harness.core import opspec

HALVES = [torch.float16, torch.bfloat16]


def one_step_off(tensor):
    return tensor.nextafter(torch.tensor(math.inf, dtype=tensor.dtype))


def truncated(x, add=0):
    return ((x.view(torch.int32) + add) & -(2**16)).view(torch.float32).bfloat16()


@pytest.mark.parametrize("op", ["Floor", "Ceil", "Round", "Trunc"])
@pytest.mark.parametrize(("low", "high"), [(-1e5, 1e5), (1e5, 2e5), (2e6, 4e6)])
def test_a_built_in_rounding_is_exact(op, low, high):
    x = uniform(low, high)
    right = getattr(torch, op.lower())(x)
    assert outcome(op, right, self=x) == "passed"
    assert judged(op, right + (torch.arange(2000) == 7), self=x).mismatches == 1


@pytest.mark.parametrize("golden", ["Cast", lambda self, dtype: self.to(torch.bfloat16)])
def test_a_cast_must_round_to_the_nearest_and_ties_to_even(golden):
    x, tie = normal(100), torch.tensor([1.00390625])
    assert outcome(golden, x.bfloat16(), self=x, dtype="bf16") == "passed"
    assert outcome(golden, truncated(x), self=x, dtype="bf16") == "failed"
    assert outcome(golden, truncated(tie, 2**15), self=tie, dtype="bf16") == "failed"


@pytest.mark.parametrize("dtype", [torch.float32, *HALVES])
@pytest.mark.parametrize(
    ("op", "function", "parameters"),
    [
        ("Flip", lambda x: x.flip(0), {"dims": [0]}),
        ("Neg", torch.neg, {}),
        ("Abs", torch.abs, {}),
        ("Relu", torch.relu, {}),
        ("Amax", lambda x: x.amax(1), {"dim": [1], "keepDim": False}),
        ("Clamp", lambda x: x.clamp(-0.1, 0.7), {"clipValueMin": -0.1, "clipValueMax": 0.7}),
    ],
)
def test_moves_and_selections_are_exact_whether_built_in_or_a_users_own(op, function, parameters, dtype):
    x = normal(20, 30).to(dtype)
    right = function(x)
    wrong = torch.where(right == right.flatten()[right.flatten().abs().argsort()[-1]], one_step_off(right), right)
    assert [outcome(op, each, self=x, **parameters) for each in (right, wrong)] == ["passed", "failed"]
    assert outcome(lambda x: function(x), right, x=x) == "passed"
    if op != "Clamp":  # its bounds need rounding, so it is allowed a step
        assert outcome(lambda x: function(x), wrong, x=x) == "failed"


def test_the_magnitude_of_a_complex_number_is_not_exact():
    z = torch.complex(normal(50), normal(50, seed=1))
    assert outcome("Abs", one_step_off(z.abs()), self=z) == "passed"


def test_an_operator_and_its_twin_in_place_are_alike():
    specs = opspec.built_in()
    twins = [(spec, specs[opspec.in_place_twin(op)]) for op, spec in specs.items() if opspec.in_place_twin(op) in specs]
    assert len(twins) > 50
    assert [spec.name for spec, twin in twins if spec.exact != twin.exact] == []


ROUNDINGS = {
    "floor": lambda x: x.floor(),
    "half up": lambda x: (x + 0.5).floor(),
    "by way of fp32": lambda x: x.float().round().to(x.dtype),
    "by way of an integer": lambda x: x.long().to(x.dtype),
    "numpy": lambda x: np.rint(x.numpy()),
    "quarters": lambda x: (x * 4).round() / 4,
    "multiples of 8": lambda x: (x / 8).floor() * 8,
    "tenths": lambda x: (x * 10).round() / 10,
    "decimals": lambda x: x.round(decimals=1),
}


@pytest.mark.parametrize("name", ROUNDINGS)
@pytest.mark.parametrize("size", [1, 500])
def test_a_users_own_rounding_may_not_be_off_by_1_at_1e5(name, size):
    x = uniform(1e5, 1.3e5, size)
    right = torch.as_tensor(ROUNDINGS[name](x))
    assert outcome(ROUNDINGS[name], right, x=x) in ("passed", "unstable_golden")
    right[-1] += 1
    assert judged(ROUNDINGS[name], right, x=x).mismatches == 1


@pytest.mark.parametrize(
    ("golden", "x"),
    [
        (lambda x: x.float().exp().to(x.dtype), uniform(10, 20)),
        (lambda x: torch.from_numpy(np.exp(x.numpy().astype(np.float32))).to(x.dtype), uniform(17, 20)),
        (lambda x: x.float().exp().half(), uniform(7, 10).half()),
        (lambda x: np.exp(x.numpy()).astype(np.float16), uniform(7, 10).half()),
        (lambda x: x**3, torch.arange(1.0, 40)),
        (lambda x: x.tanh(), torch.tensor([-50.0, 0, 60])),
        (lambda x: torch.nn.functional.softplus(x), uniform(30, 90)),
        (lambda x: x.softmax(-1), normal(9, 1)),
        (lambda x: x.mean(-1), torch.arange(64.0).view(8, 8)),
    ],
)
def test_a_golden_that_only_looks_exact_is_allowed_a_step(golden, x):
    right = torch.as_tensor(golden(x))
    assert outcome(golden, torch.where(right == 0, right, one_step_off(right)), x=x) == "passed"


@pytest.mark.parametrize("dtype", [torch.float32, *HALVES])
@pytest.mark.parametrize("scalar", [0.1, 0.3, 257])
@pytest.mark.parametrize(("name", "other"), [("gt", "ge"), ("ge", "gt"), ("lt", "le"), ("eq", "lt"), ("ne", "ge")])
def test_a_scalar_is_compared_in_the_tensors_dtype(name, other, scalar, dtype):
    x = torch.tensor([scalar / 2, scalar, scalar * 2]).to(dtype)
    right, wrong = (getattr(torch, each)(x, scalar) for each in (name, other))
    op = f"{name.title()}Scalar"
    assert [outcome(op, each, self=x, other=scalar) for each in (right, wrong)] == ["passed", "failed"]
    assert outcome(lambda x, limit: getattr(torch, name)(x, limit), right, x=x, limit=scalar) == "passed"


@pytest.mark.parametrize("dtype", [torch.float32, *HALVES])
@pytest.mark.parametrize("scalar", [0.1, 0.3])
def test_a_branch_on_a_scalar_may_be_taken_in_the_tensors_dtype(scalar, dtype):
    x = torch.tensor([scalar / 2, scalar, scalar * 2]).to(dtype)
    actual = torch.where(x > scalar, x, 5)
    assert outcome("Threshold", actual, self=x, threshold=scalar, value=5.0) == "passed"
    assert outcome(lambda x: torch.where(x > scalar, x.exp(), 5), torch.where(x > scalar, x.exp(), 5), x=x) == "passed"
    assert outcome("Threshold", torch.where(x > 0, x, 5), self=x, threshold=scalar, value=5.0) == "failed"


@pytest.mark.parametrize("dtype", [torch.float32, *HALVES])
def test_a_threshold_is_exact_whether_or_not_it_rounds_its_scalar(dtype):
    x = torch.tensor([0.05, 0.1, 0.7]).to(dtype)
    for right in (torch.where(x > 0.1, x, 0.3), torch.where(x.double() > 0.1, x, 0.3)):
        verdicts = [outcome("Threshold", y, self=x, threshold=0.1, value=0.3) for y in (right, one_step_off(right))]
        assert verdicts == ["passed", "failed"]


def test_no_comparison_of_inputs_is_excused():
    x = torch.tensor([0.1, 3.0])
    assert outcome("EqTensor", torch.tensor([False, True]), self=x, other=x) == "failed"
    assert outcome(lambda x, y: x == y, torch.tensor([False, True]), x=x, y=x) == "failed"
    assert outcome(lambda x: x * 0.7 == x * 0.7, torch.tensor([False, True]), x=x) == "failed"
    assert outcome(lambda x: x.floor().int(), torch.tensor([0, 2], dtype=torch.int32), x=x) == "failed"
    as_int8 = torch.tensor([0, 2], dtype=torch.int8)
    assert outcome(lambda x: np.floor(x.numpy()).astype(np.int8), as_int8, x=x) == "failed"


def topk(x, values, indices, **parameters):
    outputs = torch.tensor(values, dtype=x.dtype), torch.tensor(indices)
    parameters = {"k": outputs[1].shape[-1], "dim": -1, "largest": True, "sorted": True} | parameters
    return outcome("Topk", outputs, self=x, **parameters)


@pytest.mark.parametrize("dtype", [torch.float32, torch.bfloat16, torch.int64])
@pytest.mark.parametrize(
    ("values", "indices", "in_order", "in_any_order"),
    [
        ([7, 5, 5], [1, 0, 2], "passed", "passed"),
        ([7, 5, 5], [1, 4, 2], "passed", "passed"),
        ([5, 7, 5], [4, 1, 0], "failed", "passed"),
        ([7, 5, 5], [4, 1, 0], "failed", "failed"),
        ([7, 5, 5], [1, 2, 2], "failed", "failed"),
        ([7, 5, 5], [1, 0, 0], "failed", "failed"),
        ([7, 5, 5], [1, 0, 3], "failed", "failed"),
        ([7, 5, 1], [1, 0, 3], "failed", "failed"),
        ([7, 5, 5], [1, 2, 5], "failed", "failed"),
        ([7, 5, 5], [1, 2, -1], "failed", "failed"),
        ([7, 5, 5], [1, -5, 2], "failed", "failed"),
    ],
)
def test_indices_must_be_distinct_and_pick_the_expected_values(values, indices, in_order, in_any_order, dtype):
    x = torch.tensor([5, 7, 5, 1, 5], dtype=dtype)
    assert (topk(x, values, indices), topk(x, values, indices, sorted=False)) == (in_order, in_any_order)


def test_ties_of_nan_and_of_zeros_and_along_another_axis():
    assert topk(torch.ones(2), [1], [1]) == "passed"
    assert topk(torch.tensor([math.nan, math.nan, 0.0, -0.0]), [math.nan, math.nan, 0], [1, 0, 3]) == "passed"
    x = torch.tensor([[1.0, 2], [1, 3], [0, 3]])
    assert topk(x, [[1, 3]], [[1, 2]], k=1, dim=0) == "passed"
    assert topk(x, [[1, 3]], [[2, 1]], k=1, dim=0) == "failed"
    assert topk(torch.tensor([2**60, 2**60 + 1]), [2**60 + 1], [0]) == "failed"


def test_torch_topk_passes_on_bf16():
    x = normal(8, 2048).bfloat16()
    assert outcome("Topk", x.topk(100), self=x, k=100, dim=-1, largest=True, sorted=True) == "passed"


def test_an_order_that_is_promised_is_kept():
    x = torch.tensor([2.0, 1, 2])
    swapped = torch.tensor([1.0, 2, 2]), torch.tensor([1, 2, 0])
    sort = {"self": x, "dim": 0, "descending": False}
    assert [outcome("Sort", swapped, stable=stable, **sort) for stable in (False, True)] == ["passed", "failed"]
    assert outcome("Argsort", swapped[1], **sort) == "passed"
    assert outcome("ArgMax", torch.tensor(2), self=x, dim=0, keepdim=False) == "failed"


@pytest.mark.parametrize("keep", [False, True])
def test_one_index_among_equals(keep):
    x = torch.tensor([[2.0, 2, 2], [1, 4, 1]])

    def outputs(indices):
        return [each[:, None] if keep else each for each in (torch.tensor([2.0, 1]), torch.tensor(indices))]

    for indices, wanted in (([0, 0], "passed"), ([2, 2], "passed"), ([2, 1], "failed")):
        assert outcome("Kthvalue", outputs(indices), self=x, k=2, dim=1, keepdim=keep) == wanted
        assert outcome("MedianDim", outputs(indices), self=x, dim=-1, keepDim=keep) == wanted


OWN_ORDERS = {
    "topk": (lambda x: x.topk(3)[1], "other_ties"),
    "by keywords": (lambda x: torch.topk(input=x, k=3, dim=1).indices.int(), "other_ties"),
    "the first of a sort": (lambda x: x.sort(-1, True)[1][:, :3], "other_ties"),
    "of a computed value": (lambda x: (-2 * x).argsort(dim=-1)[:, :3], "other_ties"),
    "a stable sort": (lambda x: x.sort(descending=True, stable=True)[1][:, :3], "failed"),
    "the order is used": (lambda x: x.topk(3)[1].flip(-1), "failed"),
}


@pytest.mark.parametrize("dtype", [torch.bfloat16, torch.int32])
@pytest.mark.parametrize("name", OWN_ORDERS)
def test_a_users_golden_promises_no_more_order_than_the_function_that_it_calls(name, dtype):
    golden, wanted = OWN_ORDERS[name]
    x = torch.tensor([[5, 7, 5, 1, 5]], dtype=dtype)
    first = golden(x)
    other = torch.tensor([[1, 4, 2] if first[0, 1] != 4 else [1, 2, 4]]).to(first.dtype)
    assert [outcome(golden, each, x=x) for each in (first, other)] == ["passed", wanted]
    for row in ([1, 2, 2], [1, 0, 3], [0, 1, 2], [1, 2, 5]):
        assert outcome(golden, torch.tensor([row]).to(first.dtype), x=x) == "failed"


def test_what_a_users_golden_computes_from_its_indices_must_follow_the_devices():
    def golden(x, payload):
        values, indices = x.topk(2, -1, True, False)
        return indices, values, payload[indices]

    x, payload = torch.tensor([5.0, 7, 5, 5]), torch.tensor([10.0, 20, 30, 40])
    chosen = torch.tensor([3 if 3 not in x.topk(2, sorted=False)[1] else 0, 1])
    assert outcome(golden, (chosen, x[chosen], payload[chosen]), x=x, payload=payload) == "other_ties"
    assert outcome(golden, (chosen, x[chosen], golden(x, payload)[2]), x=x, payload=payload) == "failed"
    assert outcome(golden, (chosen, x[chosen].flip(0), payload[chosen]), x=x, payload=payload) == "failed"


def scaled(x):
    return x / (x.abs().amax(-1, keepdim=True) / 127)


QUANTISERS = {
    "plain": lambda x: scaled(x).round().to(torch.int8),
    "in fp32": lambda x: scaled(x.float()).round_().clamp_(-128, 127).to(torch.int8),
    "multiplying first": lambda x: (x.double() * 127 / x.abs().amax(-1, keepdim=True)).round().char(),
    "in place": lambda x: x.double().div_(x.double().abs().amax(-1, keepdim=True) / 127).round_().char(),
    "numpy": lambda x: np.rint((v := x.double().numpy()) / (np.abs(v).max(-1, keepdims=True) / 127)).astype(np.int8),
}


@pytest.mark.parametrize("name", QUANTISERS)
def test_a_quantised_value_may_be_off_by_one_only_at_a_boundary(name):
    x = torch.tensor([[18, 9, 5]], dtype=torch.bfloat16)  # 127, 63.5 and 35.3
    for row, wanted in (([127, 63, 35], "passed"), ([127, 64, 35], "passed"), ([127, 64, 36], "failed")):
        assert outcome(QUANTISERS[name], torch.tensor([row], dtype=torch.int8), x=x) == wanted
    for row in ([127, 62, 35], [127, 65, 35], [126, 64, 35]):
        assert outcome(QUANTISERS[name], torch.tensor([row], dtype=torch.int8), x=x) == "failed"


@pytest.mark.parametrize("name", QUANTISERS)
@pytest.mark.parametrize("dtype", [torch.float32, torch.bfloat16])
def test_quantisers_on_much_data(name, dtype):
    x = normal(256, 512).to(dtype)
    unrounded = x.float() * (1 / x.float().abs().amax(-1, keepdim=True) * 127)
    assert outcome(QUANTISERS[name], unrounded.round().char(), x=x) == "passed"
    assert outcome(QUANTISERS[name], unrounded.char(), x=x) == "failed"
    assert outcome(QUANTISERS[name], (unrounded * 1.0003).round().char(), x=x) == "failed"


def test_an_exact_tie_must_go_to_even():
    x = torch.tensor([1.25, 0.3])
    verdicts = [outcome(lambda x: (x / 0.5).round().char(), torch.tensor([n, 1]).char(), x=x) for n in (2, 3)]
    assert verdicts == ["passed", "failed"]


def test_a_quantiser_to_fp8():
    def golden(x):
        return (x * (448 / x.abs().amax(-1, keepdim=True))).to(torch.float8_e4m3fn)

    x = normal(64, 256).bfloat16()
    unrounded = x.float() / (x.float().abs().amax(-1, keepdim=True) / 448)
    assert outcome(golden, unrounded.to(torch.float8_e4m3fn), x=x) == "passed"
    cut = (unrounded.view(torch.int32) & -(2**20)).view(torch.float32)
    assert outcome(golden, cut.to(torch.float8_e4m3fn), x=x) == "failed"


def test_a_whole_quotient_is_no_boundary_and_an_inexact_one_is():
    x, y = torch.tensor([6.0, 0.3]), torch.tensor([3.0, 0.1])
    for row, wanted in (([2, 3], "passed"), ([2, 2], "passed"), ([1, 3], "failed")):
        assert outcome("FloorDivide", torch.tensor(row).float(), self=x, other=y) == wanted


@pytest.mark.parametrize("last", [lambda y: y, torch.exp, torch.Tensor.int])
def test_a_golden_on_the_edge_of_a_step_is_called_unstable(last):
    def golden(x):
        return last(x.softmax(-1).sum(-1).floor())

    x = normal(32, 32)
    assert outcome(golden, last(torch.ones(32)), x=x) == "unstable_golden"
    assert outcome(golden, last(torch.full((32,), 2.0)), x=x) == "failed"
