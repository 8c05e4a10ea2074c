"""`strict` with a golden to run again: each element in its own terms, and what excuses one that misses."""

import math
import warnings

import numpy as np
import pytest
import torch
from judging import judged, normal, outcome, uniform

from harness.comparison import strict

FLOATS = [torch.float32, torch.float16, torch.bfloat16]
WIDE_RANGE = [torch.float32, torch.bfloat16]


def in_order(terms):
    return torch.from_numpy(np.add.accumulate(terms.float().numpy(), axis=-1)[..., -1].copy())


def tanh_by_exp(x):
    return 1 - 2 / ((2 * x).exp() + 1)


@pytest.mark.parametrize("dtype", FLOATS)
@pytest.mark.parametrize("mask", [-1e9, -1e4, -3e38, -math.inf])
@pytest.mark.parametrize("width", [2, 10, 3000])
def test_a_mask_hides_no_ignored_operand(dtype, mask, width):
    x, other = normal(8, width).to(dtype), torch.tensor([0] + [mask] * (width - 1)).to(dtype)
    assert outcome("Add", x + other, self=x, other=other, alpha=1.0) == "passed"
    wrong = judged("Add", other.expand(8, width), self=x, other=other, alpha=1.0)
    assert (wrong.passed, wrong.worst.index[1]) == (False, 0)


@pytest.mark.parametrize("dtype", WIDE_RANGE)
@pytest.mark.parametrize(("low", "high", "below", "factor"), [(-20, 20, -11, -1), (0, 80, 31.2, 0), (0, 80, 1, 1.05)])
def test_large_values_hide_no_wrong_small_ones(dtype, low, high, below, factor):
    x = uniform(low, high).to(dtype)
    assert outcome("Exp", x.exp(), self=x) == "passed"
    assert outcome("Exp", torch.where(x < below, factor * x.exp(), x.exp()), self=x) == "failed"


def test_small_rows_are_held_to_their_own_terms_in_a_product():
    a, b = normal(16, 256) * torch.tensor([1e6] * 15 + [1])[:, None], normal(256, 16, seed=1)
    actual = a @ b
    assert outcome(lambda a, b: a @ b, actual, a=a, b=b) == "passed"
    actual[-1, 3] += 0.02
    result = judged(lambda a, b: a @ b, actual, a=a, b=b)
    assert (result.mismatches, result.worst.index) == (1, (15, 3))
    assert result.limit_used == pytest.approx(result.worst.error / result.worst.limit)


def test_close_operands_excuse_only_what_fp32_loses():
    a, b = uniform(1000, 1001), uniform(1000, 1001, seed=1)
    assert outcome(lambda a, b: 3 * (a - b), 3 * a - 3 * b, a=a, b=b) == "passed"
    assert outcome(lambda a, b: 3 * (a - b), 3 * (a - b) + 0.02, a=a, b=b) == "failed"


SUMS = {
    "torch": lambda x: x.sum(-1),
    "cast to fp32": lambda x: x.float().sum(-1).to(x.dtype),
    "numpy": lambda x: torch.from_numpy(x.double().numpy().sum(-1)).to(x.dtype),
    "a constant of its own": lambda x: (x.float() @ torch.ones(x.shape[-1])).to(x.dtype),
}


@pytest.mark.parametrize("dtype", FLOATS)
@pytest.mark.parametrize("golden", ["ReduceSum", *SUMS])
def test_a_sum_that_cancels_may_be_added_in_order(golden, dtype):
    x = normal(64, 4096)
    x = (x - x.mean(-1, keepdim=True)).to(dtype)
    inputs = {"x": x} if golden in SUMS else {"self": x, "dims": [-1], "keepDims": False, "dtype": dtype}
    assert outcome(SUMS.get(golden, golden), in_order(x).to(dtype), **inputs) == "passed"
    assert outcome(SUMS.get(golden, golden), in_order(x[:, 1:]).to(dtype), **inputs) == "failed"


def centred_in_numpy(x):
    return (x.numpy() - x.numpy().mean(-1, keepdims=True)).sum(-1)


@pytest.mark.parametrize("golden", [lambda x: (x - x.mean(-1, keepdim=True)).sum(-1), centred_in_numpy])
@pytest.mark.parametrize("mean", [0, 50])
def test_a_sum_that_is_zero_whatever_its_inputs(golden, mean):
    x = normal(16, 4096) + mean
    assert outcome(golden, in_order(x - in_order(x)[:, None] / 4096), x=x) == "passed"
    assert outcome(golden, in_order(x - in_order(x)[:, None] / 4000), x=x) == "failed"


@pytest.mark.parametrize("scale", [1e-25, 1, 1e25])
@pytest.mark.parametrize("seed", range(3))
def test_one_sum_whose_terms_cancel_in_pairs(scale, seed):
    half = uniform(0, scale, 500, seed=seed)
    x = torch.cat([half, -half.flip(0).roll(7)])
    assert outcome(lambda x: x.sum(), in_order(x), x=x) == "passed"
    assert outcome(lambda x: x.sum(), in_order(x) + 0.05 * scale, x=x) == "failed"


def test_fp64_and_complex_results_may_cancel_too():
    x = normal(8, 1000).double()
    x -= x.mean(-1, keepdim=True)
    assert outcome(lambda x: x.sum(-1), x.cumsum(-1)[:, -1], x=x) == "passed"
    assert outcome(lambda x: x.sum(-1), x.float().sum(-1).double(), x=x) == "failed"
    z = torch.complex(x.float(), x.float().flip(0))
    actual = torch.complex(in_order(z.real), in_order(z.imag))
    assert outcome(lambda z: z.sum(-1), actual, z=z) == "passed"
    actual[5] += 0.1 + 0.1j
    result = judged(lambda z: z.sum(-1), actual, z=z)
    assert (result.mismatches, result.worst.index) == (1, (5,))


def test_each_output_and_each_member_of_a_list_gets_its_own_limits():
    x = normal(8, 512)
    tensors = [x - x.mean(-1, keepdim=True), x * 1e-3]
    actual = [in_order(each) for each in tensors]
    assert outcome(lambda xs: [x.sum(-1) for x in xs], actual, xs=tensors) == "passed"
    assert judged(lambda xs: [x.sum(-1) for x in xs], [actual[0], actual[1] + 1e-5], xs=tensors).name == "out1"


@pytest.mark.parametrize(
    ("golden", "wrong"),
    [
        (lambda x, y: x.floor() * y, lambda x, y: (x.ceil() - 1) * y),
        (lambda x, y: x.frac() + y, lambda x, y: x - (x.ceil() - 1) + y),
        (lambda x, y: torch.where(x == x.clone(), y.exp(), y), lambda x, y: y),
        (lambda x, y: torch.where(x.exp() == x.exp().amax(), y.exp(), y), lambda x, y: y),
        (lambda x, y: torch.where(x >= 3, y * 0.3, y), lambda x, y: torch.where(x > 3, y * 0.3, y)),
        (lambda x, y: (x - 3).sign() + y, lambda x, y: torch.where(x == 3, 1, (x - 3).sign()) + y),
        (lambda x, y: (x * 2).floor() + y, lambda x, y: (x * 2).ceil() - 1 + y),
        (lambda x, y: (x / 3).floor() + y, lambda x, y: (x / 3).ceil() - 1 + y),
        (lambda x, y: torch.from_numpy(np.floor(x.numpy())) + y, lambda x, y: x.ceil() - 1 + y),
    ],
)
def test_jitter_never_excuses_the_wrong_side_of_a_step(golden, wrong):
    x, y = torch.tensor([3.0, 1.3, 2.6]), torch.tensor([0.7, 1.1, 1.9])
    assert outcome(golden, golden(x, y), x=x, y=y) == "passed"
    assert outcome(golden, wrong(x, y), x=x, y=y) == "failed"


def test_small_errors_warn_with_their_count_and_a_profile_can_fail_them():
    x = torch.tensor([1e-8, 2e-8, 0.5, 1, 2])
    result = judged("Log1p", (1 + x).log(), self=x)
    assert (result.passed, [(each.kind, each.warning) for each in result.findings]) == (True, [("small_errors", True)])
    assert result.findings[0].message.startswith("2 of 5 elements of out are wrong in their own terms")
    strictly = judged("Log1p", (1 + x).log(), self=x, settings={"fail_small_errors": True})
    assert (strictly.passed, strictly.mismatches, strictly.findings) == (False, 2, ())
    assert outcome("Log1p", x.log1p(), self=x, settings={"fail_small_errors": True}) == "passed"


@pytest.mark.parametrize("reach", [1e-4, 1e-2, 1])
def test_a_tanh_through_exp_warns(reach):
    x = uniform(-reach, reach, 20_000)
    assert outcome("Tanh", tanh_by_exp(x), self=x) == "small_errors"


@pytest.mark.parametrize(("error", "wanted"), [(0.99 * 2**-22, "small_errors"), (1.01 * 2**-22, "failed")])
def test_the_largest_error_that_only_warns(error, wanted):
    x = torch.tensor([0, 0.3, 2])
    assert outcome("Sin", x.sin() + torch.tensor([error, 0, 0]), self=x) == wanted


@pytest.mark.parametrize(("largest", "wanted"), [(1.01 * 2**-14, "small_errors"), (0.99 * 2**-14, "failed")])
def test_an_output_that_is_all_tiny_gets_no_such_grace(largest, wanted):
    x = torch.tensor([1e-8, largest])
    assert outcome("Sin", torch.tensor([0, largest]), self=x) == wanted


def test_what_the_golden_itself_loses_in_fp32_gives_no_warning():
    x = uniform(-6, 6)
    assert outcome(lambda x: 1 - x.tanh() ** 2, 1 - x.tanh() ** 2, x=x) == "passed"
    a, b = normal(50_000), normal(50_000, seed=1)
    assert outcome("Add", a + b * 1.7, self=a, other=b, alpha=1.7) == "passed"


def test_a_lone_input_of_a_steep_function_warns_and_excuses_only_a_few_ulp():
    x = uniform(5e3, 1e4)
    assert outcome("Sin", (x * (1 + 2**-23)).sin(), self=x) == "ill_conditioned"
    assert outcome("Sin", (x * (1 + 2**-16)).sin(), self=x) == "failed"


def test_a_formula_that_loses_a_little_more_than_that_is_told_what_to_say():
    x = uniform(-10, 10)
    actual = x * tanh_by_exp((1 + x.exp()).log())
    assert judged("Mish", actual, self=x).reason.endswith("`magnitude: 1`")
    assert outcome("Mish", actual, self=x, options={"magnitude": 1}) == "passed"


def attention(q, k, v, p_dtype=None):
    weights = (q @ k.T / 8).softmax(-1)
    return (weights if p_dtype is None else weights.to(p_dtype).float()) @ v


@pytest.mark.parametrize(("dtype", "name"), [(torch.bfloat16, "bf16"), (torch.float16, "fp16")])
@pytest.mark.parametrize("output", ["narrow", "fp32"])
def test_a_rounded_intermediate_is_suggested_and_then_allowed(dtype, name, output):
    inputs = {key: normal(96, 64, seed=seed).to(dtype) for seed, key in enumerate("qkv")}
    actual = attention(*(each.float() for each in inputs.values()), dtype)
    if output == "narrow":
        actual = actual.to(dtype)
    else:
        inputs = {key: each.float() for key, each in inputs.items()}
    assert judged(attention, actual, **inputs).reason.endswith(f"by design, say `intermediate: {name}`")
    assert outcome(attention, actual, options={"intermediate": name}, **inputs) == "passed"
    assert outcome(attention, actual * 1.1, options={"intermediate": name}, **inputs) == "failed"
    assert "intermediate" not in judged(attention, actual * 1.1, **inputs).reason


def test_a_golden_may_round_the_intermediate_itself():
    inputs = {key: normal(96, 64, seed=seed) for seed, key in enumerate("qkv")}

    def golden(q, k, v):
        return (q @ k.T / 8).softmax(-1).to(torch.bfloat16).to(v.dtype) @ v

    actual = attention(*inputs.values(), torch.bfloat16)
    assert outcome(golden, actual, **inputs) == "passed"
    assert outcome(golden, actual * 1.02, **inputs) == "failed"


def test_options_say_what_they_said():
    x = normal(8, 100)
    x = torch.cat([x, -x], -1)
    sums = {"golden": lambda x: x.double().sum(-1).to(x.dtype), "actual": in_order(x)}.values()
    assert outcome(*sums, x=x, options={"magnitude": 0}) == "failed"
    assert outcome(*sums, x=x, options={"magnitude": 10}) == "passed"
    assert outcome(*sums, x=x, options={"noise": "2**-20"}) == "failed"
    y = uniform(1, 2)
    assert outcome("Exp", y.exp().half().float(), self=y, options={"noise": "2**-10"}) == "passed"
    assert outcome("Exp", y.exp() * (1 + 2**-16), self=y, options={"noise": "2**-18"}) == "failed"
    assert (
        outcome("Cast", y.bfloat16().nextafter(y.bfloat16() * 2), self=y, dtype="bf16", options={"ulps": 1}) == "passed"
    )


def counted(function):
    calls = []

    def golden(x):
        calls.append(x.dtype)
        return function(x)

    return golden, calls


@pytest.mark.parametrize("dtype", FLOATS)
@pytest.mark.parametrize("function", [torch.exp, torch.floor, lambda x: x.float().sigmoid().to(x.dtype)])
def test_the_golden_runs_again_only_for_a_miss(function, dtype):
    x = uniform(-5, 5).to(dtype)
    golden, calls = counted(function)
    actual = function(x.double() * (1 + 2**-22)) if function is not torch.floor else x.floor()
    assert (outcome(golden, actual.to(dtype), x=x), calls) == ("passed", [dtype, torch.float64])


def test_a_few_results_that_cancel_cost_a_run_or_two():
    x = normal(200, 300)
    golden, calls = counted(lambda x: x @ x.flip(1).T)
    assert outcome(golden, x @ x.flip(1).T, x=x) == "passed"
    assert 3 <= len(calls) <= 5


@pytest.mark.parametrize("how", ["raises", "changes shape", "gives NaN", "runs out of memory", "is slow"])
def test_a_golden_that_cannot_run_again_excuses_nothing(how):
    x = normal(8, 512)
    x -= x.mean(-1, keepdim=True)

    def function(given):
        if torch.equal(given.float(), x) and len(calls) <= 2:
            return given.sum(-1)
        if how in ("raises", "runs out of memory"):
            raise ValueError("not these") if how == "raises" else MemoryError
        return {"changes shape": given.sum(0), "gives NaN": given.sum(-1) * math.nan}.get(how, given.sum(-1) * math.inf)

    golden, calls = counted(function)
    assert outcome(golden, in_order(x), x=x, settings={"timeout": 1e-9} if how == "is slow" else None) == "failed"
    assert (len(calls) == 3) == (how == "is slow")


def test_reruns_leave_the_inputs_and_the_goldens_constants_alone():
    table = torch.linspace(0, 1, 512, dtype=torch.float64)
    x = normal(8, 512)
    before = x.clone(), table.clone()

    def golden(x):
        return x.mul_(table[:512].to(x.dtype).detach()).sum(-1)

    with warnings.catch_warnings():
        warnings.simplefilter("error")
        assert outcome(golden, torch.zeros(8), x=x) == "failed"
    assert (torch.equal(x, before[0]), torch.equal(table, before[1])) == (True, True)


def test_a_gradient_by_autograd_can_be_rerun():
    def golden(x, grad):
        with torch.enable_grad():
            leaf = x.detach().requires_grad_()
            return torch.autograd.grad(leaf.softmax(-1), leaf, grad)[0].sum(-1)

    x, grad = normal(8, 300), normal(8, 300, seed=1)
    y = x.softmax(-1)
    assert outcome(golden, in_order(y * grad - y * in_order(y * grad)[:, None]), x=x, grad=grad) == "passed"
    assert outcome(golden, torch.full((8,), 1e-3), x=x, grad=grad) == "failed"


def test_misses_beyond_the_most_that_are_kept_fail_or_warn_by_their_size(monkeypatch):
    monkeypatch.setattr(strict, "MOST_MISSES", 10)
    x = torch.cat([torch.full((2**17,), 1e-8), torch.ones(1)])
    small = judged("Log1p", (1 + x).log(), self=x)
    assert (small.passed, small.findings[0].message.split()[0]) == (True, str(2**17))
    actual = (1 + x).log()
    actual[-2] = 1e-3
    assert (judged("Log1p", actual, self=x).mismatches, judged("Log1p", x + 1, self=x).mismatches) == (1, 2**17 + 1)


@pytest.mark.parametrize("dtype", ["fp16", "bf16"])
def test_add_rms_norm_may_round_its_sum_unless_the_case_says_otherwise(run_yaml, dtype):
    cases = f"""
        op: AddRmsNorm
        defaults: {{dtype: {dtype}, inputs: {{x1: {{shape: [64, 3]}}, x2: {{shape: [64, 3]}}, gamma: {{shape: [3]}}}}}}
        cases:
          - {{name: by_design, params: {{epsilon: 1.0e-6}}}}
          - {{name: held_to_fp32, params: {{epsilon: 1.0e-6}}, standard: {{strict: {{ulps: 1}}}}}}
    """
    assert [result.status for result in run_yaml(cases).values()] == ["passed", "failed"]


def test_a_users_add_rms_norm_gets_no_allowance_that_its_case_does_not_ask_for(run_yaml):
    plugin = """
        import harness

        @harness.kernel("aclnnAddRmsNorm")
        def rounding(x1, x2, gamma, epsilon):
            x = (x1 + x2).float()
            rstd = (x.square().mean(-1, keepdim=True) + epsilon).rsqrt()
            return (x * rstd).to(x1.dtype).float() * gamma.float(), rstd, x
    """
    cases = """
        op: AddRmsNorm
        defaults: {dtype: bf16, inputs: {x1: {shape: [64, 3]}, x2: {shape: [64, 3]}, gamma: {shape: [3]}}}
        cases:
          - {name: unsaid, params: {epsilon: 1.0e-6}}
          - {name: said, params: {epsilon: 1.0e-6}, intermediate: bf16}
    """
    assert [result.status for result in run_yaml(cases, plugin).values()] == ["failed", "passed"]
