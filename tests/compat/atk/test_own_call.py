"""An executor whose own `__call__` is the device side."""

from pathlib import Path

import pytest
import standin
from compat.atk.suites import assert_ended, case, entry, tensor
from torch.utils import backend_registration

from harness.compat.atk import npu

PACKAGE = """
    import torch

    def right(x):
        return x + x

    def wrong(x):
        return x + x + 1

    def into(x, out):
        out.copy_(x + x)

    def refuses(x):
        raise ValueError("bound must be in [-5, 0)")

    def moved(x):
        return x.npu()

    def on_a_card(x):
        assert x.device.type == "npu" and not torch.npu.conv.allow_hf32
        return x + x

    def kills_the_queue(x):
        import torch_npu

        x + x
        torch_npu.fail_in_queue("the kernel trapped")

    def shared(x):
        return 2 * x

    @torch.library.custom_op("own_call_test::twice", mutates_args=())
    def registered(x: torch.Tensor) -> torch.Tensor:
        return x + x
"""
PLUGIN = """
    import my_ops

    def into(x):
        my_ops.into(x, out := torch.empty_like(x))
        return out

    def absent(x):
        import not_installed

    CALLS = {
        "into": into,
        "absent": absent,
        "inline": lambda x: x + x,
        "moved": lambda x: 2 * my_ops.moved(x),
        "registered": lambda x: torch.ops.own_call_test.twice(x),
    }

    @register("own")
    class Own(BaseApi):
        def __call__(self, input_data, with_output=False):
            x, call, node = (input_data.kwargs[name] for name in ("x", "call", "node"))
            if self.device == node:
                return (CALLS.get(call) or getattr(my_ops, call))(x.to("npu"))
            return my_ops.shared(x)
"""
VERDICTS = {
    "right": "passed",
    "wrong": "failed",
    "into": "passed",
    "registered": "passed",
    **dict.fromkeys(("inline", "moved", "shared", "absent"), "unverified"),
}


def own(call, node="pyaclnn", **fields):
    texts = [entry("attr", "non_param", value, name) for name, value in (("call", call), ("node", node))]
    return case(tensor("x"), *texts, **{"api_type": "own", "aclnn_name": "Unbuilt", **fields})


@pytest.fixture(autouse=True)
def package(write):
    write("suite/my_ops/__init__.py", PACKAGE)


@pytest.mark.parametrize(("backend", "node"), [("emu", "npu"), ("cann", "pyaclnn")])
def test_it_counts_only_where_it_reaches_code_that_the_golden_does_not(run_atk, monkeypatch, backend, node):
    standin.use(monkeypatch)
    results = run_atk([own(call, node) for call in VERDICTS], PLUGIN, backend=backend)
    assert {call: result.status for call, result in zip(VERDICTS, results, strict=True)} == VERDICTS
    assert (results[0].kernel.name, [finding.kind for finding in results[0].findings]) == ("my_ops.right", ["own_call"])
    assert "'not_installed' is not installed" in results[-1].reason


def test_what_the_package_raises_may_be_expected(run_atk):
    expecting = [own("refuses", expected_error_msg=text) for text in ("bound must be in [-5, 0)", "other")]
    assert [result.status for result in run_atk(expecting, PLUGIN)] == ["passed", "failed"]


def test_an_aclnn_call_comes_first_where_the_inputs_fit_it(run_atk):
    fitting, other = run_atk([own("wrong", aclnn_name="Twice"), own("wrong", aclnn_name="Add")], PLUGIN)
    assert fitting.status == "passed"
    assert_ended(other, "failed", "elements")


def test_labels_in_name_make_one_operator(run_atk):
    results = run_atk([own("right", name=name, aclnn_name=None) for name in ("small", "large")], PLUGIN)
    assert [(result.op, result.status) for result in results] == [("own", "passed")] * 2


@pytest.mark.skipif(
    not hasattr(backend_registration, "_setup_privateuseone_for_python_backend"), reason="the fake needs a newer torch"
)
def test_with_torch_npu_it_runs_on_the_card_and_a_dead_queue_costs_one_case(run_atk, monkeypatch):
    standin.use(monkeypatch)
    monkeypatch.syspath_prepend(Path(__file__).parents[2] / "backends/torch_device/fake")
    npu._is_installed_with_cann.cache_clear()
    calls = ("on_a_card", "wrong", "kills_the_queue", "on_a_card")
    try:
        results = run_atk([own(call) for call in calls], PLUGIN, backend="cann", jobs=1)
    finally:
        npu._is_installed_with_cann.cache_clear()
    assert [result.status for result in results] == ["passed", "failed", "failed", "passed"]
    assert results[0].findings == ()
