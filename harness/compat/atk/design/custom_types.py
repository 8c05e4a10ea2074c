"""The base classes of a plugin's own parameter types and dtypes."""

from __future__ import annotations

import itertools
from abc import ABC, abstractmethod
from typing import Any

from harness.compat.atk.case_config import InputCaseConfig
from harness.compat.atk.design.inputs import InputDesignConfig
from harness.compat.atk.design.registries import DATATYPE_REGISTRY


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


class BaseDataType(ABC):
    def __init__(self, input_config: InputCaseConfig) -> None:
        self.config = input_config

    @abstractmethod
    def gen_data(self) -> Any: ...


class DataTypeFactory:
    @staticmethod
    def create_customer_datatype(dtype: str) -> Any:
        return DATATYPE_REGISTRY[dtype]
