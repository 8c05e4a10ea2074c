"""Generator plugins."""

import textwrap

import pytest
from compat.atk.command.designs import attr, column, tensor

HEAD = """import random
import numpy as np
import torch
from atk.case_generator.generator.base_generator import CaseGenerator
from atk.case_generator.generator.generate_types import GENERATOR_REGISTRY
from atk.configs.case_config import CaseConfig, InputCaseConfig

@GENERATOR_REGISTRY.register("mine")
class Mine(CaseGenerator):
"""


def generator(body):
    return {"generate": "mine", "plugin": HEAD + textwrap.indent(textwrap.dedent(body).strip("\n"), "    ")}


def test_hooks_run_in_order_on_ordinary_and_boundary_cases(gen):
    hooks = generator("""
        def __init__(self, config):
            super().__init__(config)
            self.calls = []

        def after_input_config(self, index, input_case):
            self.calls.append([index, input_case[0].name + "[]" if isinstance(input_case, list) else input_case.name])
            return input_case

        def after_case_config(self, case_config):
            case_config.api, self.calls = [self.calls, case_config.id, self.index, self.config.name], []
            return case_config
    """)
    inputs = tensor("x"), attr("axes", ["int"], [0], type="attrs")
    cases = gen(*inputs, tensor_input=tensor("self"), dtype_numbers=2, extra_numbers=1, **hooks).cases
    calls = [[0, "self"], [1, "x"], [2, "axes[]"]]
    assert [case["api"] for case in cases] == [[calls, 0, index, "torch.abs"] for index in (1, 2, 3)]


def test_what_a_hook_changes_is_written_and_repeatable(gen, cli):
    hooks = generator("""
        def after_case_config(self, case_config):
            x, y = case_config.inputs
            x.range_values[0] -= 1
            y.shape = (np.random.randint(1, 99), random.randint(1, 99), torch.randint(1, 99, ()), np.int64(2))
            y.dtype, y.range_values = torch.float16, [np.float32(0), float("inf")]
            case_config.inputs.append(InputCaseConfig(type="attr", dtype="int", range_values=[x.numel()]))
            case_config.standard.acc = "md5"
            return case_config
    """)
    cases = gen(tensor(), tensor(), **hooks).cases
    assert cases == gen(tensor(), tensor(), **hooks).cases
    assert column(cases, "range_values") == [[-2, 1]] * 20
    assert cases[0]["inputs"][1].items() >= {"dtype": "float16", "range_values": [0, "inf"]}.items()
    assert (len(cases[0]["inputs"]), cases[0]["standard"]["acc"]) == (3, "md5")
    assert cli("check", "cases.json").status == 0


def test_generate_and_the_count_can_be_overridden(gen):
    hooks = generator("""
        def __init__(self, config):
            super().__init__(config)
            self.shapes = [[2], [3, 4]]

        def _get_case_numbers(self):
            return len(self.shapes)

        def generate(self):
            case = super().generate()
            case.inputs[0].shape = self.shapes[self.index - 1]
            return case
    """)
    assert column(gen(tensor(), **hooks).cases, "shape") == [[2], [3, 4]]


def test_reduce_is_built_in(gen):
    inputs = tensor(ranks=[1, 2, 3]), attr(None, ["int"], [9], type="attrs", tuple_numbers=[2])
    for case in gen(*inputs, generate="reduce").cases:
        rank, axes = len(case["inputs"][0]["shape"]), [entry["range_values"] for entry in case["inputs"][1]]
        assert all(-rank <= axis < rank for axis in axes) and len({axis % rank for axis in axes}) == min(rank, 2)


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("return 1 / 0", "generator.py:11: the generator 'mine' failed on case 0: ZeroDivisionError"),
        ("case.inputs[0].shap = [1]", "generator.py:11: the generator 'mine' failed on case 0: ValueError"),
        ("raise SystemExit(0)", "sys.exit(0) was called"),
        ("next(iter([]))", "StopIteration"),
        ("pass", "must return the case, not NoneType"),
        ("case.inputs[0].shape = [-1]; return case", "case 0 is not valid: inputs[0]: shape"),
        ("case.api = object(); return case", "cannot hold a object"),
        ("case.api = case; return case", "nested deeper"),
        ("return (", "generator.py:11: the plugin failed to import: SyntaxError"),
    ],
)
def test_a_failing_plugin_gives_a_message(gen, line, words):
    outcome = gen(tensor(), **generator(f"def after_case_config(self, case):\n    {line}"))
    assert outcome.status == 2 and words in outcome.err


def test_a_folder_may_hold_a_plugin_that_does_not_import(gen, write):
    write("plugins/generator.py", generator("pass")["plugin"])
    write("plugins/executor.py", "import absent_module")
    outcome = gen(tensor(), generate="mine", flags=["-p", "plugins"])
    assert outcome.status == 0 and "'absent_module' is not installed" in outcome.err
    assert "unknown generator 'mine'" in gen(tensor(), generate="mine").err


def test_a_plugins_own_type_and_dtype(gen, cli):
    plugin = """
        from atk.case_generator.generator.data_types import DATATYPE_REGISTRY
        from atk.case_generator.generator.data_types.data_base import BaseDataType
        from atk.case_generator.generator.parameter_types import PARAMETER_REGISTRY
        from atk.case_generator.generator.parameter_types.parameter_base import InputBaseGenerator
        from atk.configs.case_config import InputCaseConfig

        @DATATYPE_REGISTRY.register("even")
        class Even(BaseDataType):
            def gen_data(self):
                return 2 * self.config.range_values

        @PARAMETER_REGISTRY.register("pair")
        class Pair(InputBaseGenerator):
            def generate_with_index(self, index):
                dtype, value = self.cases[index]
                return InputCaseConfig(type=self.config.type, dtype=dtype, range_values=value)

            def generate_with_random(self, **kwargs):
                return InputCaseConfig(type=self.config.type, dtype=self.config.dtypes.get_values(), range_values=0)
    """
    outcome = gen(attr(None, ["int"], [1, 2], type="pair"), attr(None, ["even"], [3]), dtype_numbers=3, plugin=plugin)
    assert column(outcome.cases, "range_values") == [1, 2, 0]
    assert column(outcome.cases, "dtype", 1) == ["even"] * 3
    assert "only be written as .json" in cli("gen", "design.yaml", "-p", "generator.py", "-o", "x.yaml").err
