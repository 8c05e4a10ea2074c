"""What ATK's users write, though its guide does not show it."""

import json

import pytest
from compat.atk.suites import IMPORTS, assert_ended, assert_passed, case, entry, tensor, write_suite

import harness
from harness.compat.atk.spelling import meant_by
from harness.core.settings import Settings
from harness.registry.plugins import plugin_scope
from harness.tensors import data
from harness.trial.trial import Trial


@pytest.mark.parametrize("text", ["bound must be in [-5, 0)", "rank(x) + 1 is too high", "a * b?"])
def test_an_expected_error_is_matched_as_text_too(run_atk, text):
    plugin = f'harness.kernel("aclnnNo", "tensor x, out y")(lambda x: harness.refuse({text!r}))'
    same, other = run_atk([case(aclnn_name="No", expected_error_msg=each) for each in (text, f"{text} [")], plugin)
    assert (same.status, other.status) == ("passed", "failed")


@pytest.mark.parametrize("function", ["torch.abs", "torch.ops.aten.abs", "(lambda input: input.abs())", "wants_it"])
def test_a_non_param_is_left_out_of_kwargs_only_for_a_function_that_refuses_it(run_atk, function):
    plugin = f"""
        def wants_it(input, format):
            return input.abs()

        @register("passes_on")
        class PassesOn(BaseApi):
            def init_by_input_data(self, input_data):
                input_data.args[0] += torch.rand(1)

            def get_format(self, input_data, index=None, name=None):
                return getattr(AclFormat, "ACL_FORMAT_" + input_data.kwargs["format"])

            def __call__(self, input_data, with_output=False):
                assert input_data.kwargs["format"] == input_data.kwargs.get("format") == "ND"
                return {function}(*input_data.args, **input_data.kwargs)
    """
    inputs = tensor(), entry("attr", "non_param", "ND", "format")
    assert_passed(*run_atk([case(*inputs, aclnn_name="Abs", api_type="passes_on")], plugin))


def test_a_plugins_own_types_make_the_data_of_both_sides(run_atk):
    plugin = """
        from atk.case_generator.generator.data_types import DATATYPE_REGISTRY, DataTypeFactory
        from atk.case_generator.generator.data_types.data_base import BaseDataType
        from atk.case_generator.generator.parameter_types import PARAMETER_REGISTRY
        from atk.case_generator.generator.parameter_types.parameter_base import InputBaseGenerator

        @DATATYPE_REGISTRY.register("Shuffled")
        class Shuffled(BaseDataType):
            def gen_data(self):
                return torch.randperm(self.config.shape[0]).half()

        @PARAMETER_REGISTRY.register("sorted")
        class Sorted(InputBaseGenerator):
            @staticmethod
            def generate_data(config):
                return DataTypeFactory.create_customer_datatype(config.dtype)(config).gen_data().sort().values

        @register("checks")
        class Checks(Twice):
            def __call__(self, input_data, with_output=False):
                x = input_data.kwargs["x"]
                assert x.sort().values.tolist() == list(range(50)) or (x.diff() > 0).all()
                return 2 * x
    """
    inputs = tensor("x", [50], "Shuffled"), tensor("x", [50], type="sorted"), tensor("x", [50], "unheard_of")
    *known, unknown = run_atk([case(each, api_type="checks") for each in inputs], plugin)
    assert_passed(*known)
    assert_ended(unknown, "error", "unknown dtype")


def test_generated_cases_wait_for_their_plugin_and_say_so(cli, write, tmp_path):
    write_suite(tmp_path, [case()], "")
    write("result/op/json/all_op.json", json.dumps([case()]))
    outcome = cli("run", ".", "--backend", "emu", "-j", 1)
    assert (outcome.status, outcome.report()["summary"]["unverified"]) == (0, 1)
    assert "run it with -p executor_test.py" in " ".join(outcome.out.split())
    write("other/api.py", IMPORTS)
    assert cli("run", "result", "-p", "other/api.py", "--backend", "emu", "-j", 1).status == 0


@pytest.mark.parametrize(("op", "function"), [("RemainderTensorTensor", "torch.remainder"), ("GeTensor", "torch.ge")])
@pytest.mark.parametrize("order", [1, -1])
def test_an_integer_operand_is_rounded_to_the_float_dtype_before_the_golden_is_widened(run_atk, op, function, order):
    inputs = [tensor(shape=[2000], dtype=dtype, values=[1000, 1100]) for dtype in ("bf16", "int32")][::order]
    assert_passed(*run_atk([case(*inputs, name=function, aclnn_name=op, api_type="function")]))


POWER = """
    @harness.kernel("aclnnPower", "tensor x, tensor n, out y")
    def power(x, n):
        return x ** n if x.is_floating_point() else x ** n.abs()

    @register("power")
    class Power(BaseApi):
        def __call__(self, input_data, with_output=False):
            x, n = input_data.kwargs.values()
            return x ** n.item()
"""


def test_a_lone_minus_1_becomes_0_only_where_the_golden_rejects_it(run_atk, tmp_path):
    def cases(dtype, shape=(1,)):
        inputs = tensor("x", dtype=dtype, values=[2, 5]), tensor("n", shape, "int32", [-1, 1])
        return [case(*inputs, aclnn_name="Power", api_type="power")] * 12

    assert_passed(*run_atk(cases("int32"), POWER))
    path = write_suite(tmp_path / "floats", cases("fp32"), POWER)
    with plugin_scope():
        exponents = [Trial(each, Settings()).inputs()["n"].item() for each in harness.load(path)]
    assert exponents == [data.generate(each, Settings().seed)["n"].item() for each in harness.load(path)]
    assert set(exponents) == {-1, 0, 1}


@pytest.mark.parametrize("is_drawn", [False, True])
def test_outliers_change_a_seeds_data_only_where_the_entry_asks(run_atk, tmp_path, is_drawn):
    x = tensor("x") | {"outlier_values": [0.1, 1000]} | ({"draw_outliers": True} if is_drawn else {})
    (result,) = run_atk([case(x)], "")
    assert (result.status, [finding.kind for finding in result.findings]) == ("passed", ["no_effect"] * (not is_drawn))
    (read,) = harness.load(write_suite(tmp_path / "again", [case(x)], ""))
    assert (data.generate(read, 0)["x"].abs().max() > 5) == is_drawn


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        *[("aclnn_nmae", "aclnn_name"), ("AclnnName", "aclnn_name"), ("dtype", "dtypes"), ("--taks", "--task")],
        *[("op_type", None), ("atb_api_type", None), ("--task_id", None)],
    ],
)
def test_a_misspelling_is_told_from_another_name(written, meant):
    assert meant_by(written, ["aclnn_name", "api_type", "aclnn_api_type", "dtypes", "--task"]) == meant


UNUSED = """
    import atk.tasks.backends.npu_backend as unused
    from atk.common.utils import (
        safe_equal,
        seed_everything,
    )
    from atk.configs.nodes_config import Node
    try:
        from atk.moved.log import Logger
    except ImportError:
        from atk.common.log import Logger

    Logger().get_logger(), safe_equal
"""


def test_a_part_of_atk_that_we_lack_matters_only_where_it_is_used(run, tmp_path):
    plugins = {"a": UNUSED, "b": UNUSED + "    seed_everything()", "c": UNUSED + "    Node"}
    for name, plugin in plugins.items():
        write_suite(tmp_path / "suites" / name, [case(id=ord(name))], plugin)
    unused, name, module = run(tmp_path / "suites", jobs=1).values()
    assert_passed(unused)
    assert_ended(name, "error", "does not supply this part of ATK: cannot import name 'seed_everything'")
    assert_ended(module, "error", "does not supply this part of ATK: No module named 'atk.configs.nodes_config'")


def test_a_plugin_can_read_a_key_of_its_case_that_we_do_not_know(run_atk):
    plugin = """
        @register("scaled")
        class Scaled(BaseApi):
            def __call__(self, input_data, with_output=False):
                assert not hasattr(self.task_result.case_config, "absent")
                return self.task_result.case_config.factor * input_data.kwargs["x"]
    """
    assert_passed(*run_atk([case(api_type="scaled", factor=2)], plugin))
