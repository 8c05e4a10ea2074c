"""The route to the board, against a fake pypto and torch_npu that check the order of the calls."""

import sys
from importlib import metadata

import pytest

from harness.backends.pypto import availability
from harness.backends.torch_device.backend import TorchBackend
from harness.registry.backend import Availability

FAKE_PYPTO = """
    from contextlib import contextmanager
    from types import SimpleNamespace as Tensor

    calls, program = [], []

    def tensor(shape, dtype, name):
        return Tensor(shape=shape)

    def from_torch(data, name=""):
        return Tensor(dtype=data.dtype, data=data)

    def set_vec_tile_shapes(*sizes):
        calls.append(sizes)

    @contextmanager
    def function(name, *tensors):
        yield [None]
        calls.append("compiled")

    def run_once(*tensors):
        assert calls[-3:] == ["init", (16, 16), "compiled"]
        program.pop()(*(tensor.data for tensor in tensors))

    runtime = Tensor(
        _device_init=lambda: calls.append("init"), _device_fini=calls.clear, _device_run_once_data_from_host=run_once
    )
"""
SUITE = """
    import pypto
    import torch
    import torch_npu
    from st.pypto_test import TestBuilder

    class Double(TestBuilder):
        def __init__(self, step):
            super().__init__((), lambda *_: pypto.program.append(step), lambda params, a, b: a * 2, tiling=16)

        def get_input_from_param(self):
            assert torch_npu.cards == [self.device_id] == [3]
            self.setup_inputs(a := torch.rand(4, 5))
            return (a,)

    def test_right():
        Double(lambda a, b: b.copy_(a + a))()

    def test_last_row_left_out():
        Double(lambda a, b: b[:3].copy_(a[:3] * 2))()

    def test_only_compiled():
        Double(None)(on_board=False)

    def test_accumulates():
        Double(lambda a, b: b.add_(a * 2))()
"""


@pytest.fixture
def suite(write, monkeypatch):
    write("site/pypto.py", FAKE_PYPTO)
    write("site/pypto-0.2.0.dist-info/METADATA", "Name: pypto\nVersion: 0.2.0\n")
    npu = write("site/torch_npu.py", "cards = []\nclass npu:\n    set_device = cards.append\n")
    monkeypatch.syspath_prepend(npu.parent)
    monkeypatch.setenv("ASCEND_HOME_PATH", str(npu.parent))
    monkeypatch.setattr(TorchBackend, "probe", lambda self: Availability(True, ""))
    monkeypatch.setattr(TorchBackend, "open", lambda self, card: None)
    return write("suite/test_double.py", SUITE)


def test_on_the_board(run, suite):
    results = run(suite, backend="torch:npu", devices=(3,))
    assert [result.status for result in results.values()] == ["passed", "failed", "unverified", "failed"]
    assert [finding.kind for finding in results["test_last_row_left_out"].findings][:1] == ["unwritten_output"]
    assert [finding.kind for finding in results["test_accumulates"].findings][:1] == ["uncleared_output"]


def test_options_that_do_not_apply_get_a_warning(run, suite):
    (result,) = run(suite, backend="torch:npu", devices=(3,), keyword="test_right", strided=True, perf=True).values()
    assert [finding.message.split()[0] for finding in result.findings] == ["--strided", "--perf"]


def test_other_backends_do_not_run_pypto(run, suite):
    assert {result.status for result in run(suite, backend="torch:cpu").values()} == {"skipped"}


def test_cann_without_torch_npu_is_no_board(suite, monkeypatch):
    monkeypatch.setitem(sys.modules, "torch_npu", None)
    state = availability.probe(on_board=True)
    assert not state.usable
    assert "[npu]" in state.fix


def test_without_the_extra_the_message_gives_the_install_command(cli, suite, monkeypatch):
    installed = metadata.version
    monkeypatch.setattr(metadata, "version", lambda name: installed("absent" if name == "pypto" else name))
    outcome = cli("run", suite, "--backend", "emu")
    assert outcome.status == 2
    assert "pip install '.[pypto]' in the harness checkout" in outcome.err
