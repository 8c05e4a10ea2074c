import importlib
import sys

import pytest
import torch
from compat.atk.suites import assert_ended, assert_passed, case, write_suite

from harness.compat.atk.npu import is_named_in
from harness.compat.atk.scope import MODULES, atk_importable


def stand_ins():
    return [name for name in sys.modules if name.partition(".")[0] in ("atk", "tasks", "torch_npu")]


def test_every_module_imports_inside_and_none_outside():
    with atk_importable():
        with atk_importable():
            for name, (_, exported) in MODULES.items():
                module = importlib.import_module(name)
                assert all(hasattr(module, word) for word in exported.split() if word != "*")
        assert importlib.import_module("atk.common.log").Logger().get_logger().name == "atk"
    assert stand_ins() == []
    with pytest.raises(ModuleNotFoundError):
        importlib.import_module("atk")


def test_an_installed_atk_is_hidden_and_then_put_back(write, monkeypatch):
    write("site/atk/common/__init__.py", "")
    monkeypatch.syspath_prepend(write("site/atk/__init__.py", "REAL = True").parents[1])
    real = importlib.import_module("atk.common")
    try:
        with atk_importable():
            assert not hasattr(importlib.import_module("atk"), "REAL")
            assert importlib.import_module("atk.common") is not real
        assert sys.modules["atk.common"] is real
        assert sys.modules["atk"].REAL
    finally:
        del sys.modules["atk"], sys.modules["atk.common"]


def test_the_npu_is_the_cpu_inside_only():
    with atk_importable():
        import torch_npu

        torch_npu.npu.set_compile_mode(jit_compile=False)
        made = [
            torch.ones(2).npu(),
            torch.ones(2).to("npu:0"),
            torch.ones(2, device="npu"),
            torch.ones(2).to(torch.device("npu", 0)),
            torch.nn.ReLU().npu().to("npu")(torch.ones(2)),
        ]
        packed = torch_npu.npu_convert_weight_to_int4pack(torch.tensor([[1, 2, 3, 4, 5, 6, 7, -8]], dtype=torch.int32))
    assert [tensor.tolist() for tensor in made] == [[1, 1]] * 5
    assert packed.item() == 0x87654321 - 2**32
    assert stand_ins() == []
    assert not hasattr(torch, "npu")
    assert not hasattr(torch.Tensor, "npu")


def test_a_real_torch_npu_is_left_alone(monkeypatch):
    monkeypatch.setitem(sys.modules, "torch_npu", json := importlib.import_module("json"))
    with atk_importable():
        importlib.import_module("atk")
        assert importlib.import_module("torch_npu") is json
        assert not hasattr(torch.Tensor, "npu")


def test_plugins_that_use_the_npu_or_throw_switches(run_atk):
    plugin = """
    import torch_npu
    torch.npu.set_compile_mode(jit_compile=False)

    @register("moving")
    class Moving(Twice):
        def init_by_input_data(self, input_data):
            assert torch.get_default_dtype() == torch.float32 and torch.is_grad_enabled()
            torch.set_default_dtype(torch.float64)
            torch.set_grad_enabled(False)
            from atk.common.log import Logger
            input_data.kwargs["x"] = input_data.kwargs["x"].npu().to(f"npu:{self.device_id}")

    @register("on_the_npu")
    class OnTheNpu(BaseApi):
        def __call__(self, input_data, with_output=False):
            return torch_npu.npu_rms_norm(input_data.kwargs["x"])
    """
    *moved, computed = run_atk([case(api_type="moving"), case(api_type="moving"), case(api_type="on_the_npu")], plugin)
    assert_passed(*moved)
    assert_ended(computed, "error", "torch_npu.npu_rms_norm needs the real torch_npu")


def test_suites_keep_their_own_names_and_their_own_faults(tmp_path, cli):
    thrice = """
    @register("twice")
    class Thrice(BaseApi):
        def __call__(self, input_data, with_output=False):
            return 3 * input_data.kwargs["x"]
    """
    for folder, plugin in {"a": "", "b": thrice, "c": "import no_such_library", "d": ""}.items():
        write_suite(tmp_path / "suites" / folder, [case()], plugin)
    outcome = cli("run", "suites", "--backend", "emu", "--jobs", "1")
    results = outcome.report()["cases"]
    assert [result["status"] for result in results] == ["passed", "failed", "error", "passed"]
    assert "'no_such_library' is not installed" in results[2]["reason"]


@pytest.mark.parametrize(
    ("source", "named"),
    [
        ("x.to(f'npu:{card}')", True),
        ("device = 'npu' if node != 'cpu' else 'cpu'", True),
        ("x.to('npu').sum() > 0", True),
        ("x = input.npu() if node == 'npu' or node in ['npu', 'gpu'] else input", False),
    ],
)
def test_only_a_golden_that_names_the_device_has_its_torch_calls_watched(write, source, named):
    assert is_named_in(write("helper.py", source).parent) is named
