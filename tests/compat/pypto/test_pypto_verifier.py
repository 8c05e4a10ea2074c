"""PyPTO tests in the real package's graph verifier."""

import sys
import textwrap
from pathlib import Path

import pytest

import harness
from harness.backends.pypto import availability

_STATE = availability.probe(on_board=False)
pytestmark = pytest.mark.skipif(not _STATE.usable, reason=_STATE.reason)

EXAMPLE = Path(__file__).parents[3] / "examples" / "pypto"
SUITE = """
    import contextlib
    import os
    import signal
    import struct

    import numpy as np
    import pypto
    import pytest
    import torch
    from st.pypto_test import TestBuilder

    def once(body):
        def kernel(params, *tensors):
            for _ in pypto.loop(1, name="once", idx_name="i"):
                body(*tensors)
        return kernel

    add_one = once(lambda a, b: b.move(a + 1))

    class Check(TestBuilder):
        def __init__(self, kernel, golden=lambda params, a, b: a + 1):
            super().__init__((), kernel, golden, tiling=16)

        def get_input_from_param(self):
            a = np.random.rand(16, 16).astype(np.float32)
            self.setup_inputs(a)
            return (a,)

    def test_right():
        Check(add_one)()

    def test_wrong():
        Check(once(lambda a, b: b.move(a + 1.01)))()

    def test_wrong_off_the_board():
        Check(once(lambda a, b: b.move(a + 2)))(False)

    def test_padding_never_written():
        Check(once(lambda a, b: pypto.assemble(a + 0, [0, 0], b)), lambda params, a, b: np.pad(a, (0, 4)))()

    def test_value_equal_to_the_fill():
        (fill,) = struct.unpack("f", bytes([0xFE] * 4))
        Check(once(lambda a, b: b.move(pypto.full([16, 16], fill, pypto.DT_FP32))), lambda p, a, b: a * 0 + fill)()

    def test_golden_writes_to_its_input():
        Check(add_one, lambda params, a, b: np.add(a, 1, out=a))()

    def test_write_past_the_output():
        Check(once(lambda a, b: pypto.assemble(a + 1, [8, 8], b)))()

    def test_tile_of_too_low_a_rank():
        Check(once(lambda a, b: (pypto.set_vec_tile_shapes(16), b.move(a + 1))))()

    def test_swallowed_error():
        Check(add_one)()
        with contextlib.suppress(Exception):
            Check(once(lambda a, b: 1 / 0))()

    def test_own_check():
        check = Check(add_one)
        check()
        assert check.get_output_data_list()[0].max() < 1

    def test_missing_operator():
        Check(once(lambda a, b: b.move(pypto.tan(a))))()

    def test_broken_golden():
        Check(add_one, lambda params, a, b: 1 / 0)()

    def test_compares_nothing():
        Check(add_one)

    def test_crash():
        Check(once(lambda a, b: os.kill(os.getpid(), signal.SIGKILL)))()

    @pytest.mark.skipif(True, reason="not today")
    def test_marked_skip():
        Check(add_one)()

    def test_fixture(tmp_path):
        Check(add_one)()

    class TestInAClass:
        @pytest.mark.parametrize("step", [1, pytest.param(2), pytest.param(3, marks=pytest.mark.skip)])
        def test_steps(self, step):
            Check(once(lambda a, b: b.move(a + step)), lambda params, a, b: a + step)()
"""


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("pypto")


@pytest.fixture(scope="module")
def results(folder, tmp_path_factory):
    (folder / "test_suite.py").write_text(textwrap.dedent(SUITE))
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        report = harness.run(folder, backend="emu", jobs=1, out=tmp_path_factory.mktemp("out"))
    return {result.id.partition("::test_")[2]: result for result in report.cases}


@pytest.mark.parametrize(
    ("name", "status", "words"),
    [
        ("right", "passed", ""),
        ("wrong", "failed", "out0"),
        ("wrong_off_the_board", "failed", "out0"),
        ("padding_never_written", "failed", "never written in 144 of 400 elements, the first at [0, 16]"),
        ("value_equal_to_the_fill", "passed", ""),
        ("golden_writes_to_its_input", "passed", ""),
        ("write_past_the_output", "failed", "the kernel failed"),
        ("tile_of_too_low_a_rank", "failed", "the kernel failed"),
        ("swallowed_error", "failed", "ZeroDivisionError"),
        ("own_check", "failed", "the test's own check"),
        ("missing_operator", "skipped", "unsupported: pypto 0.2.0 has no 'tan'"),
        ("broken_golden", "error", "the golden failed"),
        ("compares_nothing", "unverified", "called no TestBuilder"),
        ("crash", "failed", "signal 9"),
        ("marked_skip", "skipped", "not today"),
        ("fixture", "error", "fixture 'tmp_path'"),
        ("steps", "passed", ""),
    ],
)
def test_verdicts(results, name, status, words):
    assert results[name].status == status
    assert words in results[name].reason


def test_every_builder_of_a_test_is_judged(results):
    assert [output.name for output in results["steps"].outputs] == ["out0", "out1"]


def test_nothing_is_left_behind(results, folder):
    assert [path.name for path in folder.iterdir()] == ["test_suite.py"]
    assert not {"st", "pypto"} & set(sys.modules)


def test_the_example_passes(run):
    assert [result.status for result in run(EXAMPLE).values()] == ["passed"] * 3


def test_golden_only_runs_no_kernel(run):
    (result,) = run(EXAMPLE, golden_only=True, first=1).values()
    assert (result.status, result.golden_ran, result.outputs) == ("unverified", True, ())


@pytest.mark.parametrize(
    ("old", "new", "status"),
    [
        ("", "", "passed"),
        ("value=pad_val", "value=float('inf')", "failed"),
        ("value=val", "value=1.0", "failed"),
        ("(0, 4, 0, 4), 0)", "(0, 4, 0, 4), 5)", "failed"),  # pypto 0.2.0 cannot pad with 5
    ],
)
def test_upstream_pad_passes_until_its_fill_is_changed(run, write, upstream, old, new, status):
    source = (upstream / "pypto" / "test_pad.py").read_text(encoding="utf-8")
    assert old in source
    assert run(write("test_pad.py", source.replace(old, new)))["test"].status == status
