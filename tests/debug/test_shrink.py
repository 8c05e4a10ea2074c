import json
import shlex
from pathlib import Path

import pytest
import standin

import harness
from harness.core.case import Layout
from harness.debug import sizes

MINIMAL = Path("harness-out/minimal.yaml")
PLUGIN = """
    import os, torch, harness

    harness.golden("copy", op="aclnnMine")(lambda x: x.clone())

    @harness.kernel("aclnnMine", "tensor x, out out")
    def mine(x):
        {}
"""


@pytest.fixture
def shrink(cli, zoo):
    """Gives the output and the minimal case, once the printed command has failed with the same findings."""

    def kinds(outcome):
        return {finding["kind"] for finding in outcome.report()["cases"][0]["findings"]}

    def shrink(path, *words, plugin=zoo, backend="emu"):
        outcome = cli("debug", path, "--shrink", "--backend", backend, *(["-p", plugin] if plugin else []), *words)
        found = kinds(outcome)
        assert outcome.status == 1
        assert "which fails in the same way" in outcome.out
        command = shlex.split(outcome.out.splitlines()[-1])
        assert command[:3] == ["harness", "run", str(MINIMAL)]
        again = cli("debug", *command[2:])
        assert (again.status, kinds(again)) == (1, found)
        plugins = [command[at + 1] for at, word in enumerate(command) if word == "-p"]
        return outcome.out, harness.load(MINIMAL, plugins=plugins)[0]

    return shrink


@pytest.fixture
def shrink_mine(shrink, case_file, write):
    def shrink_mine(body, *words, **case):
        write("suite/executor_mine.py", PLUGIN.format(body))
        return shrink(case_file("aclnnMine", **case), *words, plugin=None)

    return shrink_mine


def test_a_tail_fault_shrinks_to_17_elements_or_fewer(shrink, case_file, monkeypatch, cli):
    standin.use(monkeypatch)
    path = case_file("aclnnPlusTail", x=[7, 33, 129], y=[7, 33, 129])
    text, case = shrink(path, plugin=standin.PLUGIN, backend="cann")
    assert case.elements <= 17
    assert "fails, 16 passes" in text
    assert cli("run", MINIMAL, "-p", standin.PLUGIN, "--backend", "cann", "--jobs", 1).status == 1


def test_the_dimensions_of_a_matrix_product_stay_linked(shrink, case_file):
    _, case = shrink(case_file("aclnnZooMatmulInputTail", x=[19, 19], y=[19, 19]))
    assert case.spec("x").shape[-1] == case.spec("y").shape[0] <= 17
    assert case.elements <= 34


def test_the_one_value_that_matters_is_kept(shrink_mine):
    text, case = shrink_mine("return torch.where(x > 4.98, -x, x)", x=[20, 100], dtype="fp32")
    assert case.spec("x").shape == (1,)
    assert case.spec("x").data.values == (5.0,)
    assert "nearest that passes" in text


@pytest.mark.parametrize(
    ("body", "values", "dtype"),
    [
        ("return torch.where(x.sum() > 60000, -x, x)", [2.0, 40000.0, 40000.0, 3.0], "fp32"),
        ("return x * 2 if len(x.unique()) < x.numel() else x", [1.5, 7.0, 2.0, 7.0], "fp32"),
        ("return x * 2 if x.max() - x.min() > 1000 else x", [5, -700, 700, 3], "int32"),
    ],
)
def test_no_size_is_blamed_for_a_failure_that_depends_on_values(shrink_mine, body, values, dtype):
    text, case = shrink_mine(body, x={"values": values}, dtype=dtype, range=None)
    assert case.elements == 2
    assert "the same sizes pass with other values" in text
    assert "fails, 1 passes" not in text


def test_a_candidate_that_fails_in_another_way_is_not_taken(shrink_mine):
    text, case = shrink_mine("return os.abort() if x.numel() < 6 else x * 2", x=[64])
    assert case.spec("x").shape == (6,)
    assert "no case near it passes" in text


def test_a_crash_shrinks_to_its_threshold(shrink_mine):
    text, case = shrink_mine("return os.abort() if x.shape[-1] > 10 else x", x=[2, 24])
    assert case.spec("x").shape == (11,)
    assert "width 11 fails, 10 passes" in text


def test_strides_from_the_flag_are_written_into_the_case(shrink, case_file):
    text, case = shrink(case_file("aclnnZooCopyFirstDense", x=[5, 9]), "--strided")
    assert "--strided" not in text.splitlines()[-1]
    assert (case.spec("x").shape, case.spec("x").layout.strides) == ((2,), (2,))


def test_an_atk_case_shrinks_with_its_axis(shrink, write):
    def entry(name, kind, dtype, values, shape=None):
        return {"name": name, "type": kind, "required": True, "dtype": dtype, "shape": shape, "range_values": values}

    write(
        "suite/executor_sum.py",
        """
        import harness

        @harness.kernel("aclnnMySum", "tensor x, int64 dim, out out")
        def my_sum(x, dim):
            return x.double().sum(dim) * 2
        """,
    )
    inputs = [entry("input", "tensor", "fp32", [-5, 5], [6, 5, 40]), entry("dim", "attr", "int", 2)]
    case = {"id": 7, "name": "torch.sum", "aclnn_name": "MySum", "inputs": inputs}
    _, case = shrink(write("suite/atk_sum.json", json.dumps([case, case | {"id": 17}])), "-k", "7", plugin=None)
    assert (case.name, case.spec("input").shape, case.spec("dim").data.value) == ("7", (1,), 0)


def test_the_time_budget_ends_the_search(shrink, case_file):
    text, case = shrink(case_file("aclnnZooCopyHalved", x=[50]), "--shrink-seconds", "1e-9")
    assert "--shrink-seconds ran out" in text
    assert case.elements == 50


def test_a_passing_case_is_not_shrunk(cli, case_file, zoo):
    outcome = cli("debug", case_file("aclnnZooCopy", x=[4]), "-p", zoo, "--backend", "emu", "--shrink")
    assert outcome.status == 0
    assert "nothing to shrink" in outcome.out
    assert not MINIMAL.exists()


@pytest.mark.parametrize(("old", "new"), [((1, 4), (1, 4)), ((13, 1), (6, 1)), ((20, 2), (6, 2)), ((0, 1), (0, 1))])
def test_a_resized_view_keeps_its_order_and_gaps(case_file, zoo, old, new):
    (case,) = harness.load(case_file("aclnnZooCopy", x={"shape": [4, 10], "strides": list(old)}), plugins=[zoo])
    width = next(dimension for dimension in sizes.dimensions(case) if dimension.size == 10)
    assert sizes.resized(case, width, 3).spec("x").layout == Layout(strides=new)
