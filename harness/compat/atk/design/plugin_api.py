"""The names that generator plugins import from `atk`."""

from harness.compat.atk.design.choices import RandomConfig
from harness.compat.atk.design.config import DesignConfig
from harness.compat.atk.design.custom_types import BaseDataType, DataTypeFactory, InputBaseGenerator
from harness.compat.atk.design.generator import CaseGenerator
from harness.compat.atk.design.inputs import InputDesignConfig
from harness.compat.atk.design.registries import DATATYPE_REGISTRY, GENERATOR_REGISTRY, PARAMETER_REGISTRY

__all__ = [
    "DATATYPE_REGISTRY",
    "GENERATOR_REGISTRY",
    "PARAMETER_REGISTRY",
    "BaseDataType",
    "CaseGenerator",
    "DataTypeFactory",
    "DesignConfig",
    "InputBaseGenerator",
    "InputDesignConfig",
    "RandomConfig",
]
