"""Registers the executors that ATK has built in."""

from harness.compat.atk import function_api
from harness.compat.atk.adapters import register
from harness.compat.atk.executor_names import BUILT_IN_EXECUTORS

for _name, _class_name in BUILT_IN_EXECUTORS.items():
    register(_name)(getattr(function_api, _class_name))
