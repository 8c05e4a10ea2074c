import pytest
from compat.atk.suites import assert_ended, assert_passed, attr, case, tensor, write_suite

from harness.compat.atk.evaluated import name_problem

EVALUATING = """
import logging, os
import torch.nn.functional as F
from os import mkdir as make

def own(x):
    return x + x

@register("evaluating")
class Evaluating(BaseApi):
    def __call__(self, input_data, with_output=False):
        return eval(self.api_name)(*input_data.args)
"""


@pytest.mark.parametrize(
    "name",
    [
        "print('x')",
        "torch.add if 1 else 0",
        "[torch.add][0]",
        "torch.add;1",
        "lambda: 0",
        "torch.add.__class__",
        "torch._＿dict_＿",
        "os.mkdir",
        "ｏｓ.mkdir",
        "torch.os.mkdir",
        "exec",
    ],
)
def test_names_that_could_run_code(name):
    assert name_problem(name)


@pytest.mark.parametrize("name", ["torch._foreach_add", "torch.", "tf.gather", "Mm_PT2.1_7b-perf", "层 归一化", "sum"])
def test_names_and_labels_that_suites_use(name):
    assert name_problem(name) is None


def test_such_a_name_stops_the_run_before_any_plugin_loads(tmp_path, cli):
    cases = [case(), case(name=f"open('{tmp_path}/made', 'w')", api_type="evaluating")]
    outcome = cli("run", write_suite(tmp_path, cases, EVALUATING), "--backend", "emu")
    assert outcome.status == 2
    assert "atk_test.json:1: [1].name" in outcome.out + outcome.err
    assert not (tmp_path / "made").exists()


def test_a_plugin_evaluates_only_names_that_compute(tmp_path, run_atk):
    target = attr(None, "string", str(tmp_path / "made"))
    refused = [
        case(target, name=name, api_type="evaluating")
        for name in ("make", "logging.FileHandler", "np.save", "torch.save", "torch.hub.set_dir", "zipfile.ZipFile")
    ]
    refused.append(case(target, name="torch.save", api_type="function"))
    allowed = [
        case(tensor(), name="own", api_type="evaluating"),
        *(case(tensor(), name=name, aclnn_name="Abs", api_type="evaluating") for name in ("torch.abs", "np.abs")),
        case(tensor(), name="F.relu", aclnn_name="Relu", api_type="evaluating"),
    ]
    results = run_atk(allowed + refused, EVALUATING)
    assert_passed(*results[: len(allowed)])
    for result in results[len(allowed) :]:
        assert_ended(result, "error", "operator")
    assert not list(tmp_path.glob("made*"))


def test_text_from_a_yaml_case_is_guarded_too(tmp_path, write, run):
    write_suite(tmp_path, [], EVALUATING)
    suite = """
    op: aclnnTwice
    golden: evaluating
    cases:
      - {name: call, inputs: {x: {shape: [2], dtype: fp32}}, params: {mode: "print(1)"}}
    """
    assert_ended(run(write("cases.yaml", suite))["call"], "error", "mode would run code")
