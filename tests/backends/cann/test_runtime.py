"""Cards, timing, runtimes that lack functions, and ownership on every error path."""

import pytest
import standin

from harness.backends.cann.library import DESCRIPTOR_FUNCTIONS, RUNTIME_FUNCTIONS
from harness.cases.loader import load_cases
from harness.core.errors import HarnessError
from harness.core.settings import Settings
from harness.registry.backend import choose_backend
from harness.runner.pool import Pool
from harness.trial.steps import run_case

PLUS = "op: aclnnPlus\ncases: [{name: a, shape: [5], inputs: {x: {}, y: {}}}]"
LEAST = {"aclInit", "aclrtSetDevice", "aclrtCreateStream", "aclrtMalloc", "aclrtFree", "aclrtMemcpy"}
LEAST |= {"aclCreateTensor", "aclDestroyTensor"}


@pytest.mark.parametrize("synchronize", ["aclrtSynchronizeStream", "aclrtSynchronizeStreamWithTimeout"])
def test_an_old_runtime_with_the_fewest_functions(run_cann, tmp_path, log, synchronize):
    omit = sorted({*RUNTIME_FUNCTIONS, *DESCRIPTOR_FUNCTIONS} - LEAST - {synchronize})
    root = standin.install(tmp_path / "cann", old_layout=True, headers=False, omit=omit)
    cases = """
        defaults: {shape: [5]}
        cases:
          - {name: right, op: aclnnPlus, inputs: {x: {}, y: {}}}
          - {name: unwritten, op: aclnnPlusSkipsOneStore, inputs: {x: {}, y: {}}}
          - {name: refused, op: aclnnPlus, inputs: {x: {}, y: {shape: [1]}}, expect: {status: 161002}}
          - {name: scalar, op: aclnnAdd, inputs: {self: {}, other: {}}, params: {alpha: {value: 1, dtype: fp32}}}
          - name: dynamic
            op: aclnnMaskedSelect
            inputs: {self: {}, mask: {dtype: bool}}
            outputs: {out: {shape: [5], dynamic: true}}
    """
    results = run_cann(cases, root, repeat=2, perf=True)
    assert [result.status for result in results.values()] == ["passed", "failed", "passed", "error", "unverified"]
    assert results["right"].kernel.file == str(root / "lib64" / "libopapi.so")
    assert results["right"].device_time_us is None
    assert results["scalar"].reason == "this CANN has no aclCreateScalar"
    assert standin.events(log, "misuse") == []


def test_a_runtime_without_an_essential_function_is_unusable(run_cann, tmp_path):
    with pytest.raises(HarnessError, match="lack aclrtMalloc"):
        run_cann(PLUS, standin.install(tmp_path / "cann", headers=False, omit=["aclrtMalloc"]))


def test_each_worker_takes_a_card(run_cann, log):
    cases = "op: aclnnPlus\ncases: [{name: a, matrix: {shape: [[1], [2], [3], [4]]}, inputs: {x: {}, y: {}}}]"
    assert {result.status for result in run_cann(cases, jobs=2, devices="0,1").values()} == {"passed"}
    taken = standin.events(log, "card")
    assert sorted(event.number for event in taken) == [0, 1]
    assert len({event.pid for event in taken}) == 2


def test_a_card_that_is_not_there_ends_the_run(run_cann):
    with pytest.raises(HarnessError, match="cannot open card 2: this machine has 2 NPU cards"):
        run_cann(PLUS, devices="2")


def test_device_time_is_the_first_run_or_the_median(run_cann):
    # The stand-in's clock gives every fourth launch 100 us, and the others 10.
    assert run_cann(PLUS)["a"].device_time_us == pytest.approx(100)
    assert run_cann(PLUS, perf=True)["a"].device_time_us == pytest.approx(10)
    assert run_cann(PLUS, perf=True, perf_warmup=3, perf_repeats=1)["a"].device_time_us == pytest.approx(100)


def test_deterministic_mode_is_on_only_where_runs_must_agree(run_cann, log):
    run_cann(PLUS)
    assert standin.events(log, "deterministic") == []
    run_cann(PLUS, repeat=2)
    assert [event.number for event in standin.events(log, "deterministic")] == [1]


def fail_each_call_in_turn(case, workbench):
    """In the worker. For each call that was made to fail: the status, and the handles left over."""
    counters = standin.counters()
    idle = counters.standin_live()
    outcomes = []
    while True:
        counters.standin_fail_after(len(outcomes) + 1)
        status = run_case(case, workbench).status
        if counters.standin_fail_after(0):
            return outcomes, status, counters.standin_misuses()
        outcomes.append((status, counters.standin_live() - idle))


def test_nothing_leaks_whichever_call_fails(write, monkeypatch):
    standin.use(monkeypatch)
    file = write(
        "a.yaml",
        """
        defaults: {shape: [3]}
        cases:
          - {name: workspace, op: aclnnAdd, inputs: {self: {}, other: {}}, params: {alpha: 1}}
          - {name: lists, op: aclnnScaleEach, inputs: {x: [{}, {}]}, params: {factors: [1, 2]}}
          - {name: array, op: aclnnConstantPadNd, inputs: {self: {}}, params: {pad: [1, 1], value: 0}}
          - name: dynamic
            op: aclnnMaskedSelect
            inputs: {self: {}, mask: {dtype: bool}}
            outputs: {out: {shape: [3], dynamic: true}}
        """,
    )
    settings = Settings(backend="cann", plugins=(standin.PLUGIN,), repeat=2, jobs=1)
    with Pool(settings, choose_backend(settings), fail_each_call_in_turn) as pool:
        for case in load_cases([file], settings):
            outcomes, undisturbed, misuses = pool.run_one(case)
            assert len(outcomes) > 20
            assert set(outcomes) == {("error", 0), ("failed", 0)}
            assert (undisturbed, misuses) == ("passed", 0)
