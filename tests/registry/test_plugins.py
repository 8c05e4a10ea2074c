import pytest

from harness.core.errors import CaseError
from harness.registry import torch_names

SCALE = """
op: aclnnScale
golden: function_aclnn_scale
cases:
  - name: only
    inputs: {x: {shape: [2, 3]}, scale: {shape: [3]}, bias: null}
    params: {axis: 1, numAxes: 1, scaleFromBlob: true}
"""
TIMES = """
import harness
from utils import FACTOR

@harness.golden("function_aclnn_scale")
def golden(x, scale, **rest):
    return x * scale * FACTOR
"""


def statuses(outcome):
    return [case["status"] for case in outcome.report()["cases"]]


def test_a_plugin_wins_for_its_own_suite_only(cli, write):
    for folder, factor in (("a", 2), ("b", None), ("c", 1)):
        write(f"{folder}/scale.yaml", SCALE)
        if factor:
            write(f"{folder}/function_mine.py", TIMES)
            write(f"{folder}/utils.py", f"FACTOR = {factor}")
    outcome = cli("run", "a", "b", "c", "--jobs", 1)
    assert statuses(outcome) == ["failed", "passed", "passed"]
    files = [case["golden"]["file"] for case in outcome.report()["cases"]]
    assert files == ["a/function_mine.py", "built-in", "c/function_mine.py"]


@pytest.mark.parametrize(
    ("source", "reason"),
    [("import not_there", "'not_there' is not installed"), ("def (", "SyntaxError"), ("exit(0)", "sys.exit")],
)
def test_a_plugin_that_fails_to_import_never_falls_back(cli, write, source, reason):
    write("executor_broken.py", source)
    outcome = cli("run", write("scale.yaml", SCALE))
    assert (outcome.status, statuses(outcome), reason in outcome.out) == (1, ["error"], True)


def test_two_plugins_of_one_folder_may_not_share_a_name(cli, write):
    write("utils.py", "FACTOR = 1")
    write("executor_a.py", TIMES)
    write("executor_b.py", TIMES)
    assert "registered by both" in cli("run", write("scale.yaml", SCALE)).out


def test_a_given_plugin_wins_over_one_beside_the_file(cli, write):
    for folder, factor in (("suite", 2), ("mine", 1)):
        write(f"{folder}/executor_a.py", TIMES)
        write(f"{folder}/utils.py", f"FACTOR = {factor}")
    assert cli("run", write("suite/scale.yaml", SCALE), "-p", "mine/executor_a.py").status == 0
    assert cli("run", "suite", "-p", "absent.py").status == 2


NOT_OPERATORS = [
    "os.mkdir",
    "torch.os.mkdir",
    "torch.save",
    "torch.load",
    "torch.from_file",
    "torch.ops.aten.from_file",
    "torch.ops.load_library",
    "torch.hub.load",
    "torch.nn.functional.importlib.import_module",
    "torch.add.__call__",
    "torch.Tensor.apply_",
    "torch.set_default_dtype",
]


@pytest.mark.parametrize("path", NOT_OPERATORS)
def test_a_dotted_golden_that_is_no_torch_operator_makes_the_file_invalid(cli, write, path):
    outcome = cli("check", write("scale.yaml", SCALE.replace("function_aclnn_scale", path)))
    assert (outcome.status, "not a torch operator" in outcome.err) == (2, True)


@pytest.mark.parametrize(
    "path", ["torch.os", "torch.typename", "torch._import_dotted_name", "torch.nn.init", "torch.sinn"]
)
def test_what_only_torch_can_tell_is_refused_when_resolved(path):
    with pytest.raises(CaseError):
        torch_names.resolve(path)


def test_a_dotted_golden_gets_tensors_by_position_and_parameters_by_torch_s_names(run_yaml):
    cases = """
    op: aclnnAmax
    golden: torch.amax
    cases:
      - {name: by_name, inputs: {self: {shape: [3, 5]}}, params: {dim: [1], keepDim: true}}
      - {name: spelt_out, golden_args: [self, dim, keepdim=keepDim], inputs: {self: {shape: [3, 5]}},
         params: {dim: [0], keepDim: false}}
    """
    assert {result.status for result in run_yaml(cases).values()} == {"passed"}
