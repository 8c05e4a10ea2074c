"""An ATK executor class as a golden of the core."""

from __future__ import annotations

import random
import re
import sys
from collections.abc import Collection, Iterator, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import torch

from harness.compat.atk.base_api import BaseApi
from harness.compat.atk.entries import DRAW_OUTLIERS
from harness.compat.atk.environment import as_in_atk, environment_for, is_plugin
from harness.compat.atk.evaluated import check_case
from harness.compat.atk.npu import is_named_in
from harness.compat.atk.reader import FIELDS, IDLE_OUTLIERS, keyword_name, non_params
from harness.compat.atk.task import InputDataset, OutputData, TaskResult
from harness.core.case import Case, Inputs, ListSpec, Spec, TensorSpec, Uniform, contiguous_strides
from harness.core.errors import CaseError
from harness.core.results import Finding, no_effect
from harness.registry.backend import Golden, Job, Mode, Slot
from harness.registry.gradients import followed_by_gradients
from harness.registry.names import Registry
from harness.tensors.arrays import from_numpy
from harness.tensors.nested import leaves, map_leaves

ATK_KEYS = ("api", "positional", "constructor", "receiver", "result_from", "compute_times", "extra")
_NODE_NAMES = {"cuda": "gpu"}
_TOO_MANY = r"expected at most \d+ argument|takes no keyword arguments|keyword argument"


class AtkGolden(Golden):
    reads = (*ATK_KEYS, "backward")

    def __init__(self, api_class: type[BaseApi], node: str | None = None) -> None:
        self._class, self._node = api_class, node
        self.device_functions: set[str] = set()  # of other packages, which it has called on a device node alone
        self.is_plugin = is_plugin(api_class)
        self._edits_inputs = api_class.init_by_input_data is not BaseApi.init_by_input_data

    @cached_property
    def _names_the_npu(self) -> bool:
        # A module that lay beside the plugin is no longer in sys.modules, but it shares the plugin's folder.
        files = [namespace.get("__file__") for namespace in _plugin_namespaces(self._class)]
        return not files or any(file is None or is_named_in(Path(file).parent) for file in files)

    def on_node(self, node: str) -> AtkGolden:
        """The same executor with `node` as its `device`, wherever its tensors lie."""
        return AtkGolden(self._class, node)

    def built_inputs(self, case: Case, inputs: Inputs, registry: Registry) -> Inputs:
        from harness.compat.atk.design.custom_types import with_custom_data  # pydantic is slow to import

        with as_in_atk():
            return with_custom_data(case, inputs, registry)

    def spare_inputs(self, case: Case, inputs: Inputs) -> Inputs | None:
        """One integer is a parameter, such as an exponent. ATK truncates, so [-1, 1] never gives it a -1."""
        spare = {
            argument.name: torch.zeros_like(inputs[argument.name])
            for argument in case.arguments
            if isinstance(spec := argument.spec, TensorSpec)
            and spec.dtype.name in ("int32", "int64")
            and (spec.elements, spec.data) == (1, Uniform(-1, 1))
            and inputs[argument.name] == -1
        }
        return inputs | spare if spare and FIELDS in dict(case.extra) else None

    def unused_keys(self, case: Case) -> Sequence[Finding]:
        is_idle = IDLE_OUTLIERS in dict(case.extra)
        return [no_effect("`outlier_values`", f'its entry lacks "{DRAW_OUTLIERS}": true')] if is_idle else ()

    def __call__(self, case: Case, inputs: Inputs, mode: Mode) -> Any:
        hidden = non_params(case) if self.is_plugin else set()
        if not hidden:
            return self._call(case, inputs, mode, hidden)
        # Only trying tells whether `**kwargs` goes to a function that wants the `non_param` inputs, or to torch.
        spare, states = copies_of(inputs), (random.getstate(), np.random.get_state(), torch.get_rng_state())
        try:
            return self._call(case, inputs, mode, ())
        except (TypeError, RuntimeError) as error:
            if not re.search(
                "|".join([_TOO_MANY, *(rf"'{name}'|\b{name}=" for name in map(re.escape, hidden))]), str(error)
            ):
                raise
        random.setstate(states[0])
        np.random.set_state(states[1])
        torch.set_rng_state(states[2])
        return self._call(case, spare, mode, hidden)

    def _call(self, case: Case, inputs: Inputs, mode: Mode, hidden: Collection[str]) -> Any:
        family, _, card = mode.device.partition(":")
        task = TaskResult(case, self._node or _NODE_NAMES.get(family, family), int(card or 0))
        task.is_get_output_task = mode.shapes_only
        task.is_benchmark_task = mode.raised and "double_benchmark" in case.standard.name
        with environment_for(self.is_plugin, self._names_the_npu):
            if mode.raised and self._edits_inputs:
                api, input_data = self._prepare_then_widen(task, inputs)
            else:
                api, input_data = self.prepare(task, inputs)
            if hidden:
                input_data.hide(hidden)
            with_output = True  # by position, since executors name this parameter freely
            result = map_leaves(_as_tensor, api(input_data, with_output))
            return _with_gradients(result, input_data) if case.backward else result

    def device_inputs(self, job: Job) -> Inputs:
        """For a device executor that is not ATK's: the inputs as this golden edits them for the device."""
        if not self._edits_inputs:
            return job.inputs
        with as_in_atk():
            _, input_data = self.prepare(device_task(job), copies_of(job.inputs))
        positional = [a.name for a in job.case.arguments if a.positional and a.use == "call"]
        return {**dict(zip(positional, input_data.args, strict=False)), **input_data.kwargs}

    def prepare(self, task: TaskResult, inputs: Inputs) -> tuple[BaseApi, InputDataset]:
        """An instance for this node, and the inputs after its `init_by_input_data`."""
        input_data = dataset_of(task.case, inputs)
        api = construct(self._class, task)
        api.init_by_input_data(input_data)
        return api, input_data

    def _prepare_then_widen(self, task: TaskResult, inputs: Inputs) -> tuple[BaseApi, InputDataset]:
        """Data that a plugin draws or derives must be rounded as it is for the device, so widening comes last."""
        wider: dict[torch.dtype, torch.dtype] = {}
        declared = {}
        for argument in task.case.arguments:
            value = inputs[argument.name]
            declared[argument.name] = narrow = _at_declared_dtype(value, argument.spec)
            pairs = zip(leaves(narrow), leaves(value), strict=True)
            wider |= {a.dtype: b.dtype for a, b in pairs if isinstance(a, torch.Tensor)}
        api, input_data = self.prepare(task, declared)
        input_data.convert(lambda v: v.to(wider.get(v.dtype, v.dtype)) if isinstance(v, torch.Tensor) else v)
        return api, input_data


def device_task(job: Job) -> TaskResult:
    described = map_leaves(_describe, job.structure)
    items = [item for item in (described if isinstance(described, list | tuple) else [described]) if item is not None]
    outputs = [list(leaves(item)) if isinstance(item, list | tuple) else item for item in items]
    return TaskResult(job.case, "pyaclnn", output_info_list=outputs)


def _describe(slot: Slot) -> OutputData:
    strides = slot.strides or contiguous_strides(slot.shape)
    return OutputData(str(slot.dtype.to_torch()), list(slot.shape), list(strides))


def copies_of(inputs: Inputs) -> Inputs:
    return map_leaves(lambda value: value.clone() if isinstance(value, torch.Tensor) else value, inputs)


def construct(api_class: Any, task: TaskResult, *more: Any) -> Any:
    for namespace in _plugin_namespaces(api_class):
        check_case(task.case, namespace)
    return api_class(task, *more)


def _plugin_namespaces(api_class: type) -> Iterator[dict[str, Any]]:
    for base in api_class.__mro__[:-1]:
        if is_plugin(base) and base.__module__ in sys.modules:
            yield vars(sys.modules[base.__module__])


def dataset_of(case: Case, inputs: Inputs) -> InputDataset:
    data = InputDataset(require_grad=case.backward)
    for argument in case.arguments:
        value = inputs[argument.name]
        if case.backward:
            _require_gradients(value, argument.spec)
        args, kwargs = (data.args, data.kwargs) if argument.use == "call" else (data.method_args, data.method_kwargs)
        if argument.use == "receiver":
            data.tensor_args = value
        elif argument.positional:
            args.append(value)
        else:
            kwargs[keyword_name(argument)] = value
    return data


def _require_gradients(value: Any, spec: Spec) -> None:
    if isinstance(spec, ListSpec):
        for item, item_spec in zip(value, spec.items, strict=True):
            _require_gradients(item, item_spec)
    elif isinstance(spec, TensorSpec) and spec.requires_grad:
        value.requires_grad_()


def _at_declared_dtype(value: Any, spec: Spec) -> Any:
    if isinstance(spec, ListSpec):
        return type(value)(_at_declared_dtype(*pair) for pair in zip(value, spec.items, strict=True))
    return value.to(spec.dtype.to_torch()) if isinstance(spec, TensorSpec) else value


def _as_tensor(value: Any) -> Any:
    return from_numpy(value) if isinstance(value, np.ndarray | np.generic) else value


def _with_gradients(result: Any, input_data: InputDataset) -> tuple[Any, ...]:
    """The results, then the gradient of their sum for each input that asks for one."""
    wanted = [value for value in input_data.values() if isinstance(value, torch.Tensor) and value.requires_grad]
    if results := followed_by_gradients(result, wanted, lambda output, _: torch.ones_like(output)):
        return results
    raise CaseError("backward: no result depends on a float input that has backward set")
