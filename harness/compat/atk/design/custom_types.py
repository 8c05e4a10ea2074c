"""A plugin's own parameter types and dtypes: their base classes, and their data."""

from __future__ import annotations

import itertools
import json
import random
from abc import ABC, abstractmethod
from pathlib import Path
from typing import Any

from harness.compat.atk.case_config import InputCaseConfig
from harness.compat.atk.design.inputs import InputDesignConfig
from harness.compat.atk.design.registries import DATATYPE_REGISTRY, PARAMETER_REGISTRY
from harness.compat.atk.entries import ATTR_TYPES, KINDS, read_entry
from harness.compat.atk.wording import words_of
from harness.core.case import Argument, Case, Inputs
from harness.core.errors import CaseError, unknown
from harness.registry.names import Registry


class InputBaseGenerator(ABC):
    """Yields an entry for each of `cases`, and random ones after that."""

    def __init__(self, config: InputDesignConfig, dtype_numbers: int, length: int) -> None:
        self.config = config
        self.dtype_numbers = dtype_numbers
        self.length = length
        self.index = 0
        self.cases = list(itertools.product(config.dtypes.values, config.ranges.valid.values))

    def __next__(self) -> Any:
        self.index += 1
        if self.index <= len(self.cases):
            return self.generate_with_index(self.index - 1)
        return self.generate_with_random()

    def get_random_values(self) -> Any:
        return self.config.ranges.valid.get_values()

    @abstractmethod
    def generate_with_index(self, index: int) -> Any: ...

    @abstractmethod
    def generate_with_random(self, **kwargs: Any) -> Any: ...

    @staticmethod
    def generate_data(input_config: InputCaseConfig) -> Any:
        return DataTypeFactory.create_customer_datatype(str(input_config.dtype))(input_config).gen_data()


class BaseDataType(ABC):
    def __init__(self, input_config: InputCaseConfig) -> None:
        self.config = input_config

    @abstractmethod
    def gen_data(self) -> Any: ...

    def get_data(self, data: Any) -> Any:
        return data

    @staticmethod
    def get_base_dtype(dtype: str) -> type:
        return bool if "bool" in dtype else int if "int" in dtype else str if dtype == "string" else float


class _BuiltInDataType(BaseDataType):
    """For a plugin's type that asks for data of an ordinary dtype."""

    def gen_data(self) -> Any:
        from harness.tensors import data  # imports torch

        entry = dict(self.config)
        kind = "tensor" if entry["shape"] is not None else "attr" if entry["dtype"] in ATTR_TYPES else "scalar"
        spec, _ = read_entry(entry | {"type": kind}, False, lambda _: False)
        return data.generate(Case("", Path(), "", (Argument("x", spec),)), random.getrandbits(64))["x"]


class DataTypeFactory:
    @staticmethod
    def create_customer_datatype(dtype: str) -> Any:
        return DATATYPE_REGISTRY.get(dtype, _BuiltInDataType)


def with_custom_data(case: Case, inputs: Inputs, suite: Registry) -> Inputs:
    """The reader has left each such entry's JSON in the place of its data."""
    PARAMETER_REGISTRY.restore(suite)
    DATATYPE_REGISTRY.restore(suite)
    for position, argument in enumerate(case.arguments):
        words, value = words_of(case, position), inputs[argument.name]
        if any(written.is_custom for written in words):
            items = value if isinstance(value, list | tuple) else [value]
            made = [_made(item) if written.is_custom else item for item, written in zip(items, words, strict=True)]
            inputs[argument.name] = type(value)(made) if items is value else made[0]
    return inputs


def _made(entry: str) -> Any:
    config = InputCaseConfig.model_construct(**json.loads(entry))
    if config.type not in KINDS and config.type not in PARAMETER_REGISTRY:
        raise CaseError(unknown("type", config.type, [*KINDS, *PARAMETER_REGISTRY]))
    return PARAMETER_REGISTRY.get(config.type, InputBaseGenerator).generate_data(config)
