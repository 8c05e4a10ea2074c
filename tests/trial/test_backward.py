"""`backward: true` is run where a backend can, and is never a pass where it cannot."""

import pytest

CASES = """
    op: aclnnSquare2
    defaults: {backward: true, inputs: {x: {shape: [3, 5]}, y: {shape: [3, 5]}}}
    cases:
      - {name: right}
      - {name: one_input, inputs: {y: {requires_grad: true}}}
      - {name: wrong_gradient, op: aclnnWrongGradient}
      - {name: wrong_forward, op: aclnnWrongForward}
      - {name: gradient_cut_off, op: aclnnDetached}
      - {name: ignores_upstream, op: aclnnIgnoresUpstream}
      - {name: torch_golden, op: aclnnMaximum2, golden: torch.maximum}
      - {name: integers, dtype: int32}
      - {name: refusal, op: aclnnRefuses, expect: {status: 161002}}
"""
PLUGIN = """
    import torch
    import harness

    def with_gradient(gradient):
        class Product(torch.autograd.Function):
            @staticmethod
            def forward(context, x, y):
                context.save_for_backward(x, y)
                return x * y

            @staticmethod
            def backward(context, upstream):
                return gradient(upstream, *context.saved_tensors)

        return lambda x, y: Product.apply(x, y)

    product = lambda x, y: x * y
    for op, on_torch, kernel in [
        ("Square2", with_gradient(lambda g, x, y: (g * y, g * x)), product),
        ("WrongGradient", with_gradient(lambda g, x, y: (g * x, g * y)), product),
        ("IgnoresUpstream", with_gradient(lambda g, x, y: (y, x)), product),
        ("WrongForward", lambda x, y: x * y + 1, lambda x, y: x * y + 1),
        ("Detached", lambda x, y: (x * y).detach(), product),
        ("Refuses", product, lambda x, y: harness.refuse("no")),
    ]:
        harness.golden(f"golden_{op}", op=f"aclnn{op}")(product)
        harness.torch_executor(f"torch_{op}", op=f"aclnn{op}")(on_torch)
        harness.kernel(f"aclnn{op}", "tensor x, tensor y, out out")(kernel)
    harness.kernel("aclnnMaximum2", "tensor x, tensor y, out out")(lambda x, y: torch.maximum(x, y))
"""


def test_a_torch_backend_compares_the_gradients(run_yaml):
    results = run_yaml(CASES, PLUGIN, backend="torch:cpu")
    seen = {name: (result.status, {out.name: out.passed for out in result.outputs}) for name, result in results.items()}
    wrong_gradients = ("failed", {"out": True, "x.grad": False, "y.grad": False})
    assert seen == {
        "right": ("passed", {"out": True, "x.grad": True, "y.grad": True}),
        "one_input": ("passed", {"out": True, "y.grad": True}),
        "wrong_gradient": wrong_gradients,
        "wrong_forward": ("failed", {"out": False, "x.grad": True, "y.grad": True}),
        "gradient_cut_off": ("unverified", {}),
        "ignores_upstream": wrong_gradients,
        "torch_golden": ("passed", {"out": True, "x.grad": True, "y.grad": True}),
        "integers": ("unverified", {}),
        "refusal": ("skipped", {}),
    }


def test_an_aclnn_call_checks_the_forward_pass_and_is_unverified(run_yaml):
    results = run_yaml(CASES, PLUGIN)
    assert (results.pop("wrong_forward").status, results.pop("refusal").status) == ("failed", "passed")
    assert {result.status for result in results.values()} == {"unverified"}
    assert results["right"].reason.startswith("the forward pass agrees, but an aclnn call has no backward pass")


@pytest.mark.parametrize(("backend", "status"), [("emu", 5), ("torch:cpu", 0)])
def test_the_exit_status_of_a_built_in_operator_s_backward_case(cli, write, backend, status):
    file = write(
        "a.yaml", "op: Softmax\ncases: [{name: a, backward: true, inputs: {self: {shape: [3, 5]}}, params: {dim: 1}}]"
    )
    assert cli("run", file, "--backend", backend, "-j", 1).status == status


def test_the_gradient_of_an_exact_operator_may_round(run_yaml):
    cases = """
        op: IndexSelect
        cases:
          - name: a
            backward: true
            inputs: {self: {shape: [2, 9], dtype: fp16}, index: {shape: [4000], dtype: int64, range: [0, 1]}}
            params: {dim: 0}
    """
    plugin = """
        import torch, harness

        @harness.torch_executor("one_step_off", op="aclnnIndexSelect")
        def select(self, dim, index):
            self.register_hook(lambda gradient: (gradient.view(torch.int16) ^ 1).view(gradient.dtype))
            return self.float().index_select(dim, index).to(self.dtype)
    """
    result = run_yaml(cases, plugin, backend="torch:cpu")["a"]
    assert (result.status, [output.max_abs_error > 0 for output in result.outputs]) == ("passed", [False, True])
