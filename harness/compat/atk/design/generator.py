"""The class that generator plugins derive from, and the built-in generators."""

from __future__ import annotations

import copy
import random
from functools import cached_property
from typing import Any

from harness.compat.atk.case_config import CaseConfig, InputCaseConfig, Parameter
from harness.compat.atk.design.config import CARRIED, DesignConfig
from harness.compat.atk.design.schedule import Schedule


class CaseGenerator:
    def __init__(self, config: DesignConfig) -> None:
        self.config = config
        self.index = 0

    @cached_property
    def length(self) -> int:
        """Asked for late, so that an override may use what its own constructor has set up."""
        return self._get_case_numbers()

    @cached_property
    def _schedule(self) -> Schedule:
        return Schedule(self.config, self.length)

    def _get_case_numbers(self) -> int:
        """How many cases come before the boundary cases."""
        dtypes = max(len(dict(design.dtypes.weighted())) for design in self.config.parameters)
        return dtypes * self.config.dtype_numbers

    def generate(self) -> CaseConfig:
        """The next case."""
        config = self.config
        parameters: list[Any] = []
        for position in range(len(config.parameters)):
            parameter = self.after_input_config(position, self._schedule.parameter(self.index, position))
            if parameter is None:
                raise TypeError("after_input_config must return the input")
            parameters.append(parameter)
        carried = {key: copy.deepcopy(getattr(config, key)) for key in CARRIED if key in CaseConfig.model_fields}
        case = CaseConfig(is_boundary=self._schedule.is_boundary(self.index)).model_copy(update=carried)
        if config.tensor_input:
            case.tensor_input = parameters.pop(0)
        if config.method_inputs is not None:
            case.method_inputs = [parameters.pop(0) for _ in config.method_inputs]
        case.inputs = parameters
        self.index += 1
        return self.after_case_config(case)

    def after_input_config(self, index: int, input_case: Parameter) -> Parameter:
        return input_case

    def after_case_config(self, case_config: CaseConfig) -> CaseConfig:
        return case_config


class ReduceGenerator(CaseGenerator):
    """The second input names axes of the first."""

    def after_case_config(self, case_config: CaseConfig) -> CaseConfig:
        inputs = [*filter(None, [case_config.tensor_input]), *case_config.inputs]
        tensor = inputs[0]
        if len(inputs) < 2 or not isinstance(tensor, InputCaseConfig) or tensor.shape is None:
            raise TypeError("it needs a tensor, and then the axes to reduce")
        rank = 1 if tensor.is_range_null() else max(len(tensor.shape), 1)
        entries = inputs[1] if isinstance(inputs[1], list) else [inputs[1]]
        del entries[rank:]
        for entry, axis in zip(entries, random.sample(range(rank), len(entries)), strict=True):
            entry.range_values = random.choice([axis, axis - rank])
        return case_config


BUILT_IN = {"default": CaseGenerator, "Default": CaseGenerator, "reduce": ReduceGenerator}
