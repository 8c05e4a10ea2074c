"""torch:npu against the fake torch_npu in fake/. Nothing here has met an NPU."""

import importlib
import json
import sys
import textwrap
from pathlib import Path

import pytest
from torch.utils import backend_registration

import harness
from harness.core.settings import Settings
from harness.registry.backend import create_backend

FAKE = Path(__file__).with_name("fake")

pytestmark = pytest.mark.skipif(
    not hasattr(backend_registration, "_setup_privateuseone_for_python_backend"),
    reason="this torch cannot host a device written in Python",
)

CASES = """
    op: Double
    defaults: {dtype: fp16, inputs: {x: {shape: [3, 17]}}}
    cases:
      - {name: on_the_device, golden: on_the_device}
      - {name: nothing_raised, golden: on_the_device, dtype: int32}
      - {name: fetched_afterwards, golden: fetched_afterwards}
      - {name: only_a_view, golden: only_a_view}
      - {name: on_the_host, golden: on_the_host}
      - {name: host_and_back, golden: host_and_back}
      - {name: through_numpy, golden: through_numpy}
      - {name: cast_on_the_host, golden: cast_on_the_host}
      - {name: host_constant, golden: host_constant}
      - {name: expected_refusal, golden: refuses, expect: {message: too wide}}
      - {name: unexpected_refusal, golden: refuses}
      - {name: poisons, golden: poisons}
      - {name: after_the_poison, golden: on_the_device}
      - {name: convolution, golden: convolves, dtype: fp32}
      - {name: switches_hf32_on, golden: switches_hf32_on, dtype: fp32}
      - {name: convolution_again, golden: convolves, dtype: fp32}
      - {name: atomic_sum, golden: atomic_sum, dtype: fp32}
      - {name: dead_queue, golden: dead_queue, expect: {message: .}}
      - {name: after_the_dead_queue, golden: on_the_device}
      - {name: refused_in_the_queue, golden: refused_in_the_queue, expect: {message: '161002'}}
      - {name: after_the_refusal, golden: on_the_device}
      - {name: dies_quietly, golden: dies_quietly}
      - {name: after_the_quiet_death, golden: on_the_device}
      - {name: card_is_full, golden: card_is_full, expect: {message: .}}
      - {name: absurd_request, golden: absurd_request}
      - {name: process_id, golden: process_id, expect: {message: too wide}}
      - {name: no_binary, golden: no_binary, expect: {message: .}}
      - {name: widened, golden: fetched_afterwards}
      - {name: backward, golden: on_the_device, backward: true}
      - {name: backward_on_the_host, golden: on_the_host, backward: true}
      - {name: transdata, op: Transdata, standard: equal, params: {transdataType: 2}}
      - name: transdata_back
        op: Transdata
        standard: equal
        inputs: {x: {shape: [1, 2, 16, 16]}}
        params: {transdataType: 1, outCrops: [5, 20]}
"""
PLUGIN = """
    import json
    import sys
    from types import SimpleNamespace

    import torch
    from atk.tasks.api_execute import register
    from atk.tasks.api_execute.base_api import BaseApi
    from harness import golden
    from harness.operators.transdata import transdata_golden

    poisoned = []

    @golden("on_the_device")
    def on_the_device(x):
        assert str(x.device) in ("cpu", "npu:1") and not poisoned
        return x * 2

    golden("fetched_afterwards")(lambda x: (x.float() * 2).cpu().to(x.dtype).t())
    golden("only_a_view")(lambda x: x.t())
    golden("on_the_host")(lambda x: x.cpu() * 2)
    golden("host_and_back")(lambda x: (x.cpu() * 2).to(x.device).t().contiguous())
    golden("through_numpy")(lambda x: torch.from_numpy(x.cpu().numpy() * 2).to(x.device))
    golden("cast_on_the_host")(lambda x: x.cpu().int())
    golden("host_constant")(lambda x: x * torch.ones(17, dtype=x.dtype))

    @golden("refuses")
    def refuses(x):
        if x.device.type == "npu":
            raise RuntimeError("x is too wide")
        return x

    @golden("poisons")
    def poisons(x):
        if x.device.type == "npu":
            poisoned.append(True)
            raise RuntimeError("stream synchronize failed, error code is 507015")
        return x

    def raising(name, message, in_queue=False):
        @golden(name)
        def raises(x):
            if x.device.type == "npu" and in_queue:
                sys.modules["torch_npu"].fail_in_queue(message)
            if x.device.type == "npu":
                raise RuntimeError(message)
            return x

    INNER = "The Inner error is reported as above. The process exits for this inner error. "
    raising("dead_queue", INNER + "EZ9999: tiling failed", in_queue=True)
    raising("refused_in_the_queue", INNER + "call aclnnDouble failed, error code is 161002", in_queue=True)
    raising("dies_quietly", "something went wrong", in_queue=True)
    raising("card_is_full", "NPU out of memory. Tried to allocate 20.00 MiB (NPU 1; 60.97 GiB total capacity)")
    raising("absurd_request", "NPU out of memory. Tried to allocate 131072.00 GiB (NPU 1; 60.97 GiB total capacity)")
    raising("process_id", "EZ1001: [PID: 507123] x is too wide\\n[ERROR] (PID:507015, Device:1, RankID:-1)")
    raising("no_binary", "call aclnnDouble failed, error code is 561103: Op Double does not has any binary")

    @golden("convolves")
    def convolves(x):
        return torch.nn.functional.conv1d(x[:, None], x[:1, None, :3])

    @golden("switches_hf32_on")
    def switches_hf32_on(x):
        torch.npu.conv.allow_hf32 = True
        return x * 2

    golden("atomic_sum")(lambda x: x.index_add(0, torch.arange(3).to(x.device), x))

    @register("atk_unfold")
    class AtkUnfold(BaseApi):
        def __call__(self, input_data, with_output=False):
            scale = {"cpu": 1, "npu": 2}[self.device]
            return (input_data.kwargs["x"] * scale).cpu()

    class AtbOperation:
        def __init__(self, name):
            assert name == "TransdataOperation"

        def set_param(self, text):
            self.parameters = json.loads(text)

        def execute(self, tensors):
            assert getattr(tensors[0], "npu_format", 2) == (29 if self.parameters["transdataType"] == 1 else 2)
            return [transdata_golden(*tensors, **self.parameters)]

    def load_library(path):
        assert path.endswith("/lib/libatb_test_framework.so")
        torch.classes.OperationTorch = SimpleNamespace(OperationTorch=AtbOperation)

    torch.classes.load_library = load_library
"""
ATK_CASE = {
    "id": 0,
    "name": "torch.nn.functional.unfold",
    "aclnn_name": "Im2col",
    "api_type": "atk_unfold",
    "standard": {"acc": "default"},
    "inputs": [{"name": "x", "type": "tensor", "dtype": "fp32", "shape": [4, 5], "range_values": [1, 2]}],
}


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    importlib.import_module("torch._dynamo")  # or each replaced worker spends seconds on it
    folder = tmp_path_factory.mktemp("npu")
    (folder / "cases.yaml").write_text(textwrap.dedent(CASES))
    (folder / "atk_unfold.json").write_text(json.dumps([ATK_CASE]))
    (folder / "executor_npu.py").write_text(textwrap.dedent(PLUGIN))
    (folder / "lib").mkdir()
    (folder / "lib" / "libatb_test_framework.so").touch()
    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(FAKE)
        patch.setenv("PYTHONPATH", str(FAKE))
        patch.setenv("ATB_HOME_PATH", str(folder))
        options = {"backend": "torch:npu", "devices": (1,), "jobs": 1, "perf": True, "repeat": 2}
        report = harness.run(folder, out=tmp_path_factory.mktemp("out"), **options)
    return {result.id.partition("::")[2]: result for result in report.cases}


@pytest.mark.parametrize("name", ["on_the_device", "nothing_raised", "fetched_afterwards", "only_a_view"])
def test_a_result_from_the_device_is_compared_and_timed_by_events(results, name):
    assert (results[name].status, results[name].device_time_us) == ("passed", 250)


@pytest.mark.parametrize("name", ["on_the_host", "host_and_back", "through_numpy", "cast_on_the_host", "host_constant"])
def test_a_golden_that_computes_on_the_cpu_verifies_nothing(results, name):
    assert results[name].status == "unverified"
    assert "CPU" in results[name].reason


def test_an_error_from_torch_is_a_refusal(results):
    assert [results[name].status for name in ("expected_refusal", "unexpected_refusal")] == ["passed", "failed"]


def test_a_poisoned_worker_is_replaced(results):
    assert [results[name].status for name in ("poisons", "after_the_poison")] == ["failed", "passed"]


def test_convolutions_run_without_hf32_even_after_an_executor_switched_it_on(results):
    assert [results[name].status for name in ("convolution", "convolution_again")] == ["passed", "passed"]


def test_repeated_runs_are_made_in_deterministic_mode(results):
    assert (results["atomic_sum"].status, results["atomic_sum"].findings) == ("passed", ())


@pytest.mark.parametrize(
    ("name", "status", "successor"),
    [
        ("dead_queue", "failed", "after_the_dead_queue"),
        ("refused_in_the_queue", "passed", "after_the_refusal"),
        ("dies_quietly", "failed", "after_the_quiet_death"),
    ],
)
def test_a_worker_whose_task_queue_has_died_is_replaced(results, name, status, successor):
    assert (results[name].status, results[successor].status) == (status, "passed")


@pytest.mark.parametrize(
    ("name", "status", "words"),
    [
        ("card_is_full", "skipped", "too big for device memory: could not allocate 20.0 MiB"),
        ("absurd_request", "failed", "asked for 128.0 TiB"),
        ("process_id", "passed", "as expected"),
        ("no_binary", "error", "kernel package is missing"),
    ],
)
def test_torch_npu_s_messages_are_told_apart(results, name, status, words):
    assert (results[name].status, words in results[name].reason) == (status, True), results[name].reason


def test_an_input_that_reaches_the_device_s_operators_in_another_dtype_is_named(results):
    assert [finding.message for finding in results["widened"].findings] == [
        "the case declares x as fp16, but the executor sent fp32"
    ]
    assert results["on_the_device"].findings == ()


def test_a_backward_pass_runs_on_the_device(results):
    result = results["backward"]
    assert (result.status, [output.name for output in result.outputs]) == ("passed", ["out", "x.grad"])
    assert results["backward_on_the_host"].status == "unverified"


def test_an_atk_executor_takes_its_npu_branch_in_place_of_the_built_in_executor(results):
    assert results["0"].status == "failed"
    assert results["0"].outputs[0].worst.actual == 2 * results["0"].outputs[0].worst.expected


@pytest.mark.parametrize("name", ["transdata", "transdata_back"])
def test_transdata_takes_atb_s_route(results, name):
    assert (results[name].status, results[name].device.name) == ("passed", "torch_transdata")


def test_the_parent_never_imports_torch_npu(results):
    assert "torch_npu" not in sys.modules


@pytest.mark.parametrize(
    ("package", "words"),
    [
        ("import torch; torch.npu = type('npu', (), {'device_count': lambda: 2})", "there is no npu card 2"),
        ("raise ImportError('libhccl.so is missing')", "libhccl.so is missing"),
    ],
)
def test_an_installed_but_unusable_npu_says_why(write, monkeypatch, package, words):
    write("site/torch.py", "")  # the child needs no more of torch than its name
    folder = write("site/torch_npu.py", package).parent
    monkeypatch.setenv("PYTHONPATH", str(folder))
    monkeypatch.syspath_prepend(FAKE)
    state = create_backend("torch:npu", Settings(devices=(0, 2))).probe()
    assert (state.usable, state.installed) == (False, True)
    assert words in state.reason
