import pytest
import torch
from compat.atk.suites import assert_ended, assert_passed, attr, case, entry, tensor

from harness.compat.atk.reader import CaseReader
from harness.core.errors import CaseError
from harness.registry.backend import Mode
from harness.registry.names import shared_registry
from harness.tensors import data


def compute(fields):
    """The inputs, and what the case's built-in executor makes of them."""
    read = CaseReader(None).read(fields, "0")
    assert read.defect is None
    golden = shared_registry().get("golden", read.golden).value
    return data.generate(read, 0), golden(read, data.generate(read, 0), Mode())


X = tensor(None, [3, 5], values=[-5, 5])


def test_function_passes_by_position_and_keyword_and_leaves_out_non_params():
    fields = case(
        X, X, attr("alpha", "int", 3), attr("format", "non_param", "ND"), name="torch.add", api_type="function"
    )
    inputs, result = compute(fields)
    torch.testing.assert_close(result, inputs["arg0"] + 3 * inputs["arg1"])


def test_outputs_picks_the_argument_that_was_written():
    inputs, result = compute(case(X, X | {"name": "out"}, name="torch.neg", api_type="function", outputs="out"))
    assert result.equal(-inputs["arg0"])
    group = [X | {"type": "tensors"}] * 2
    inputs, result = compute(case(group, name="torch._foreach_neg_", api_type="function", outputs=0))
    assert result[1].equal(-inputs["arg0"][1])
    with pytest.raises(CaseError, match="no unnamed input 4"):
        compute(case(X, name="torch.neg", api_type="function", outputs=4))


def test_method_builds_a_layer():
    inputs, result = compute(case(X, name="torch.nn.Softmax", api_type="method", method_inputs=[attr("dim", "int", 0)]))
    assert result.equal(inputs["arg1"].softmax(0))


@pytest.mark.parametrize(("name", "receiver"), [("torch.Tensor.sub", X), ("sub", [X])])
def test_tensor_calls_a_method(name, receiver):
    inputs, result = compute(case(entry("scalar", "fp32", 2), name=name, api_type="tensor", tensor_input=receiver))
    assert result.equal(inputs["arg0"] - 2)


def test_function_fp162fp32_rounds_once():
    inputs, result = compute(case(X | {"dtype": "fp16"}, name="torch.exp", api_type="function_fp162fp32"))
    assert result.equal(inputs["arg0"].float().exp().half())


def test_backward_adds_the_gradients(run_atk):
    half = X | {"dtype": "fp16"}
    fields = case(
        half, half | {"backward": False}, name="torch.mul", aclnn_name="Mul", api_type="function", backward=True
    )
    inputs, (product, gradient) = compute(fields)
    assert product.equal(inputs["arg0"] * inputs["arg1"])
    assert gradient.equal(inputs["arg1"])
    assert_ended(run_atk([fields])[0], "unverified", "backward")
    [on_torch] = run_atk([fields], backend="torch:cpu")
    assert_passed(on_torch)
    assert len(on_torch.outputs) == 2


def test_the_order_of_calls_and_what_each_sees(tmp_path, run_atk):
    plugin = f"""
    def note(*words):
        with open({str(tmp_path / "calls")!r}, "a") as file:
            print(*words, file=file)

    @register("golden")
    class Golden(Twice):
        def init_by_input_data(self, input_data):
            note("init", self.device, [(o.dtype, o.shape) for o in self.task_result.output_info_list])

        def __call__(self, input_data, wanted):
            task = self.task_result
            note("call", wanted, input_data.kwargs["x"].dtype, task.is_get_output_task, task.is_benchmark_task)
            return super().__call__(input_data)

    @register("device")
    class Device(AclnnBaseApi):
        def init_by_input_data(self, input_data):
            config = self.task_result.case_config
            note("device init", config.id, config.aclnn_name, config.inputs[0].dtype, config.inputs[0].range_values)
            return super().init_by_input_data(input_data)

        def after_call(self, output_packages):
            note("after")
            return super().after_call(output_packages)
    """
    fields = case(tensor("x", dtype="fp16"), api_type="golden", aclnn_api_type="device")
    assert_passed(*run_atk([fields | {"standard": {"acc": "cv_fused_double_benchmark"}}], plugin))
    assert (tmp_path / "calls").read_text().splitlines() == [
        "init cpu []",
        "call True torch.float16 True False",
        "init cpu []",
        "call True torch.float64 False True",
        "init pyaclnn [('torch.float16', [3, 5])]",
        "device init 0 Twice fp16 [-5, 5]",
        "after",
    ]


DRAWING = """
import random
from atk.tasks.dataset.base_dataset import OpsDataset

@register("drawing")
class Drawing(Twice):
    def init_by_input_data(self, input_data):
        x = input_data.kwargs["x"]
        input_data.kwargs["x"] = (torch.randn(x.shape, dtype=x.dtype) + np.random.rand() + random.random()).to(x.dtype)

@register("reseeding")
class Reseeding(Drawing):
    def __init__(self, task_result):
        super().__init__(task_result)
        OpsDataset.seed_everything()

@register("in_place")
class InPlace(BaseApi):
    def __call__(self, input_data, with_output=False):
        return input_data.kwargs["x"].mul_(2).float().numpy()
"""


def test_both_sides_get_the_data_that_a_plugin_draws(run_atk):
    exact = {"acc": {"allclose": {"rtol": 0, "atol": 0}}}
    cases = [case(tensor("x", dtype="bf16"), api_type=name, standard=exact) for name in ("drawing", "reseeding")]
    results = run_atk([*cases, case(api_type="in_place")], DRAWING)
    assert_passed(*results)
    assert not any(result.findings for result in results)


def test_atk_and_native_executors_mix_in_yaml(tmp_path, write, run, run_atk):
    native = """
@harness.golden("native_golden")
def native_golden(x):
    return 2 * x

@harness.device("native_device")
def native_device(call, x):
    y = call.output("y")
    call.run(call.tensor(x, "x"), y)
    return y
"""
    assert_passed(*run_atk([case(api_type="drawing", aclnn_api_type="native_device")], DRAWING + native))
    suite = """
    op: aclnnTwice
    defaults: {dtype: fp16, range: [-5, 5]}
    cases:
      - {name: bound, golden: drawing, inputs: {x: {shape: [9]}}}
      - {name: atk, golden: drawing, device: aclnn_function, inputs: {x: {shape: [9]}}}
      - {name: native_golden, golden: native_golden, device: aclnn_function, inputs: {x: {shape: [9]}}}
    """
    assert_passed(*run(write("suite/mixed.yaml", suite)).values())
