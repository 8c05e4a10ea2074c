import sys

import pytest

from harness.core.settings import Settings
from harness.registry.backend import create_backend

CASES = """
    op: Double
    golden: double
    defaults: {dtype: fp16, inputs: {x: {shape: [3, 17]}}}
    cases:
      - {name: raised}
      - {name: nothing_to_raise, dtype: fp64}
      - {name: integers, dtype: int32}
      - {name: judged_as_declared, standard: equal}
      - {name: status, expect: {status: 161002}}
      - {name: message, expect: {message: anything}}
      - {name: wrong, op: Wrong}
      - {name: scribbles, op: Scribbles}
      - {name: in_place, golden: double_in_place}
      - {name: drifts, op: Drifts}
      - {name: broken, op: Broken}
      - {name: refuses, op: Refuses}
      - {name: layout, op: Layout, inputs: {x: {strides: [1, 4], offset: 2}}}
      - {name: spread, op: Spread}
"""
PLUGIN = """
    import itertools
    from harness import golden, torch_executor

    runs = itertools.count()

    @golden("double")
    def double(x):
        return x * 2

    @golden("double_in_place")
    def double_in_place(x):
        return x.mul_(2)

    @torch_executor("wrong", op="Wrong")
    def wrong(x):
        return x * 2.1

    @torch_executor("scribbles", op="Scribbles")
    def scribbles(x):
        return x.mul_(2).clone()

    @torch_executor("drifts", op="Drifts")
    def drifts(x):
        return x * 2 + next(runs)

    @torch_executor("broken", op="Broken")
    def broken(x):
        return x.no_such_method()

    @torch_executor("refuses", op="Refuses")
    def refuses(x):
        return x.view(5)

    @torch_executor("layout", op="Layout")
    def layout(x):
        assert (x.stride(), x.storage_offset()) == ((1, 4), 2)
        return x + x

    @torch_executor("spread", op="Spread")
    def ignores_strides(x):
        return x.as_strided(x.shape, (17, 1)) * 2
"""


def kinds(result):
    return [finding.kind for finding in result.findings]


def test_only_a_raised_golden_makes_a_comparison(run_yaml):
    results = run_yaml(CASES, PLUGIN, backend="torch:cpu")
    assert {name: result.status for name, result in results.items()} == {
        "raised": "passed",
        "nothing_to_raise": "unverified",
        "integers": "unverified",
        "judged_as_declared": "unverified",
        "status": "skipped",
        "message": "skipped",
        "wrong": "failed",
        "scribbles": "failed",
        "in_place": "passed",
        "drifts": "passed",
        "broken": "error",
        "refuses": "failed",
        "layout": "passed",
        "spread": "passed",
    }
    assert kinds(results["scribbles"]) == ["input_modified"]


def test_repeat_and_strided_find_what_one_plain_run_does_not(run_yaml):
    results = run_yaml(CASES, PLUGIN, backend="torch:cpu", repeat=2, strided=True)
    assert [results[name].status for name in ("raised", "layout", "spread")] == ["passed", "passed", "failed"]
    assert kinds(results["drifts"]) == ["nondeterministic"]


def test_built_in_operators(run_yaml):
    results = run_yaml(
        """
        defaults: {dtype: bf16}
        cases:
          - {name: im2col, op: Im2col, inputs: {self: {shape: [2, 4, 5]}}, params: {kernelSize: [2], stride: []}}
          - {name: transdata, op: Transdata, inputs: {x: {shape: [3, 20]}}, params: {transdataType: 2}}
        """,
        backend="torch:cpu",
    )
    assert (results["im2col"].status, results["im2col"].device.name) == ("passed", "torch_im2col")
    assert results["transdata"].status == "unverified"


@pytest.mark.parametrize(("name", "words"), [("torch", "names no device"), ("torch:npuu", "did you mean 'npu'")])
def test_an_unknown_device_is_unusable(name, words):
    state = create_backend(name, Settings()).probe()
    assert not state.usable
    assert words in state.reason


def test_without_torch_npu_the_fix_is_the_install_command(monkeypatch):
    monkeypatch.setitem(sys.modules, "torch_npu", None)
    state = create_backend("torch:npu", Settings()).probe()
    assert (state.usable, state.installed, state.fix) == (False, False, "pip install '.[npu]' in the harness checkout")
