"""ATK's built-in executors. They call torch operators and layers, and nothing else that a name could stand for."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import torch

from harness.compat.atk.base_api import AclnnBaseApi, BaseApi
from harness.compat.atk.reader import non_params
from harness.compat.atk.task import InputDataset
from harness.core.errors import CaseError
from harness.registry.torch_names import resolve
from harness.tensors.nested import leaves


class FunctionApi(BaseApi):
    """Calls the operator that the case's `name` names."""

    def __call__(self, input_data: InputDataset, with_output: bool = False) -> Any:
        return _apply(self, resolve(_name(self)), input_data)


class WidenedFunctionApi(FunctionApi):
    """The same, with fp16 inputs widened to fp32 on the CPU and the results rounded back."""

    def __call__(self, input_data: InputDataset, with_output: bool = False) -> Any:
        if self.device == "cpu":
            input_data.convert(lambda value: self.change_data_dtype(value, torch.float16, torch.float32))
        result = super().__call__(input_data, with_output)
        return self.change_data_dtype(result, torch.float32, torch.float16) if self.change_flag else result


class MethodApi(BaseApi):
    """Builds the layer `name` from `method_inputs`, and calls it."""

    def __call__(self, input_data: InputDataset, with_output: bool = False) -> Any:
        layer = resolve(_name(self))(*input_data.method_args, **input_data.method_kwargs)
        if not isinstance(layer, torch.nn.Module):
            raise CaseError(f"the executor 'method' needs a layer of torch.nn, and {self.api_name} is not one")
        tensors = [value for value in leaves([input_data.args, input_data.kwargs]) if isinstance(value, torch.Tensor)]
        floats = [tensor for tensor in tensors if tensor.is_floating_point()]
        declared = [spec.dtype for spec in self.task_result.case.tensors() if spec.dtype.kind == "float"]
        if floats and declared:
            # Weights are rounded to the declared dtype first, so that a raised run has the same ones.
            layer.to(declared[0].to_torch()).to(floats[0].dtype)
        return _apply(self, layer.to(tensors[0].device) if tensors else layer, input_data)


class TensorApi(BaseApi):
    """Calls the method `name` of `tensor_input`."""

    def __call__(self, input_data: InputDataset, with_output: bool = False) -> Any:
        method = _name(self).removeprefix("torch.").removeprefix("Tensor.").removeprefix("tensor.")
        resolve(f"torch.Tensor.{method}")
        receiver = next(leaves(input_data.tensor_args), None)
        if not isinstance(receiver, torch.Tensor):
            raise CaseError("the executor 'tensor' needs a tensor_input")
        return _apply(self, getattr(receiver, method), input_data)


class AclnnFunctionApi(AclnnBaseApi):
    pass


def _name(api: BaseApi) -> str:
    if not api.api_name:
        raise CaseError("ATK's built-in executors call the case's `name`, and this case has none")
    return api.api_name


def _apply(api: BaseApi, function: Callable[..., Any], input_data: InputDataset) -> Any:
    hidden = non_params(api.task_result.case)
    result = function(*input_data.args, **{k: value for k, value in input_data.kwargs.items() if k not in hidden})
    if api.output is None:
        return result
    try:
        if isinstance(api.output, int):
            return input_data.args[api.output]
        return input_data.kwargs[api.output]
    except LookupError:
        kind = "unnamed input" if isinstance(api.output, int) else "input named"
        raise CaseError(f"outputs: the case has no {kind} {api.output!r}") from None
