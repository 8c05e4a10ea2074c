"""What a device executor knows as `self.backend`: ATK's conversions to C arguments, made on the one call path."""

from __future__ import annotations

import ctypes
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import torch

from harness.backends.aclnn import abi
from harness.backends.aclnn.call import Call
from harness.backends.aclnn.invocation import Invocation
from harness.compat.atk.acl_types import AclTensorlistStruct, AclTensorStruct, number_of
from harness.compat.atk.base_api import BaseApi
from harness.compat.atk.entries import ATTR_TYPES, Written, element_type
from harness.compat.atk.environment import unwatched
from harness.compat.atk.memory import Memory
from harness.compat.atk.task import InputDataset, TaskResult
from harness.compat.atk.wording import words_of
from harness.core import dtypes, statuses
from harness.core.case import Layout, Shape, TensorSpec, overlaps
from harness.core.errors import CaseError, Refusal, briefly, unknown
from harness.core.headers import parse_prototype
from harness.core.signature import INTEGER_TYPES, Signature
from harness.registry.backend import Slot
from harness.tensors.nested import leaves

_ARRAY_KINDS = {"bool": "bools", "float": "floats", "double": "floats"} | dict.fromkeys(INTEGER_TYPES, "ints")
_ATTR_BY_VALUE = {bool: "bool", int: "int", float: "float", str: "string"}


class PyAclnnBackend:
    def __init__(self, call: Call, task_result: TaskResult, input_data: InputDataset, memory: Memory) -> None:
        self.call = call
        self.task_result = task_result
        self.input_data = input_data
        self.memory = memory
        self.executors: list[BaseApi] = []  # whose hooks apply; the first that defines one wins
        self.input_args: list[Any] = []
        self._planned: Invocation | None = None
        self._either_width: list[Any] = []  # attributes declared `float`
        called = [(each.name, at) for at, each in enumerate(task_result.case.arguments) if each.use == "call"]
        # In the case, of each argument of the call: by its name, and by its index in the call.
        self._positions: dict[Any, int] = dict(called) | {index: at for index, (_, at) in enumerate(called)}

    @property
    def case_config(self) -> Any:
        return self.task_result.case_config

    def convert_input_data(self, data: Any, index: int | None = None, name: str | None = None) -> list[Any]:
        """A list of the one C argument, or an empty list for a `non_param`."""
        return self._convert(data, index, name, name or self._positional_name(index))

    def convert_output_data(self, output_data: Any, index: int = 0) -> list[Any]:
        name = self._output_name(index)
        if not isinstance(output_data, list | tuple):
            return [self._output(output_data, index, name)]
        members = [self._output(item, index, f"{name}[{i}]") for i, item in enumerate(leaves(output_data))]
        return [self.pack(members)]

    def torch_tensor_to_acl(self, tensor: torch.Tensor, fmt: Any = None, storage_shape: Any = None) -> AclTensorStruct:
        return self._place(tensor, f"tensor{len(self.memory.mirrors)}", _layout(Layout(), fmt, storage_shape))

    def acl_tensor_to_torch(self, tensor_struct: Any) -> Any:
        if isinstance(tensor_struct, AclTensorlistStruct):
            return self.acl_tensorlist_to_torch(tensor_struct)
        return self.memory.tensor(self.memory.mirror_of(tensor_struct))

    def acl_tensorlist_to_torch(self, list_struct: AclTensorlistStruct) -> list[torch.Tensor]:
        if not isinstance(list_struct, AclTensorlistStruct):
            raise CaseError(f"the device executor takes {briefly(list_struct)} for a tensor list")
        return [self.acl_tensor_to_torch(member) for member in list_struct]

    def int4_acl_tensor_to_torch(self, tensor_struct: AclTensorStruct) -> torch.Tensor:
        packed = self.acl_tensor_to_torch(tensor_struct).flatten().view(torch.int8)
        values = torch.stack([packed << 4 >> 4, packed >> 4], dim=1).flatten()
        return values[: torch.Size(tensor_struct.shape).numel()].reshape(tuple(tensor_struct.shape))

    def aclnn_x_get_workspace_size(self) -> None:
        self.plan(self.input_args)

    def aclnn_x(self) -> None:
        planned, self._planned = self._planned, None
        if planned is None:
            raise CaseError("the operator was launched without a GetWorkspaceSize call before it")
        with unwatched():
            planned.launch()
        self.memory.note_launch(planned)

    def plan(self, arguments: Sequence[Any], op: str | None = None) -> None:
        c_arguments = [ctypes.c_void_p() if argument is None else _as_c(argument) for argument in arguments]
        operator = self.call.operator(op)
        signature = operator.signature or self._declared_signature(operator.name)
        for position, parameter in enumerate(signature.parameters[: len(c_arguments)] if signature else ()):
            c_arguments[position] = self._as_type(c_arguments[position], parameter.type)
        if signature and not operator.signature and (problem := abi.mismatch(signature, c_arguments)):
            message = f"{operator.name} was not called: by the executor's own prototype {problem}"
            raise Refusal(statuses.PARAM_INVALID, message, malformed=True)
        with unwatched():
            self.memory.upload_edits()
            self._planned = self.call.plan(c_arguments, op)

    def pack(self, items: Sequence[Any]) -> Any:
        """Converted items as the list or array that their type calls for."""
        if not items:
            return None
        kinds = {abi.type_of(_as_c(item)) or type(item).__name__ for item in items}
        kinds = {_ARRAY_KINDS.get(kind, kind) for kind in kinds}
        if kinds == {"tensor"}:
            members = [self.memory.mirror_of(item).device for item in items]
            return AclTensorlistStruct(self.call.tensor_list(members).pointer, list(items))
        if kinds == {"scalar"}:
            return self.call.descriptors.scalar_list(items)
        if len(kinds) == 1 and kinds <= set(_ARRAY_KINDS.values()):
            return self.call.descriptors.array(kinds.pop(), [item.value for item in items])
        raise CaseError(f"no aclnn list holds {' and '.join(sorted(kinds))}")

    def _hook(self, name: str) -> Any:
        """The method of that name which a plugin defined, on its device executor or else on its golden."""
        for api in self.executors:
            if getattr(type(api), name) is not getattr(BaseApi, name):
                return getattr(api, name)
        return None

    def _as_type(self, argument: Any, wanted: str) -> Any:
        # ATK's builds disagree on whether `float` is a C float or a double, so the operator decides.
        if wanted == "float" and any(argument is given for given in self._either_width):
            return ctypes.c_float(argument.value)
        # Cases write `int` for these too, and the 64 bits arrive unchanged.
        if wanted == "uint64" and abi.type_of(argument) == "int64":
            return ctypes.c_uint64(argument.value)
        return argument

    def _declared_signature(self, op: str) -> Signature | None:
        """The prototype that the plugin gives, which stands in where no header declares the operator."""
        hook = self._hook("get_cpp_func_signature_type")
        prototype = parse_prototype(op, Path(), hook() or "") if hook else None
        return prototype.signature if prototype else None

    def _convert(self, data: Any, index: int | None, name: str | None, label: str, member: int = 0) -> list[Any]:
        if isinstance(data, np.generic):
            data = data.item()
        if data is None:
            return [ctypes.c_void_p(0)]
        if isinstance(data, list | tuple):
            items = [c for i, item in enumerate(data) for c in self._convert(item, index, name, f"{label}[{i}]", i)]
            return [self.pack(items)] if items or not data else []
        if isinstance(data, torch.Tensor):
            spec = self.call.spec(label)
            declared = spec.layout if isinstance(spec, TensorSpec) else Layout()
            return [self._place(data, label, self._hooked_layout(declared, index, name))]
        if isinstance(data, torch.dtype):
            return [ctypes.c_int64(dtypes.from_torch(data).acl)]
        if not isinstance(data, int | float | complex | str):
            return [data]
        try:
            return self._number_or_text(data, self._declared(index, name, member))
        except (CaseError, ValueError) as error:
            raise CaseError(f"{label}: {error}") from None

    def _declared(self, index: int | None, name: str | None, member: int) -> tuple[str, str] | None:
        """The type and dtype of a case's entry. A plugin that asked for `case_config` may have edited them there."""
        if "case_config" in vars(self.task_result):
            entry = self.case_config.get_input_data_config(index, name)
            return entry and (entry.type, str(entry.dtype))
        case = self.task_result.case
        position = self._positions.get(index if name is None else name)
        words = () if position is None else words_of(case, position)
        return words[member if member < len(words) else 0][:2] if words else None

    def _number_or_text(self, data: Any, declared: tuple[str, str] | None) -> list[Any]:
        declared = None if declared and Written(*declared, "").is_custom else declared
        type_name, spelling = declared or ("attr", _ATTR_BY_VALUE.get(type(data), type(data).__name__))
        if spelling == "non_param":
            return []
        if "attr" not in type_name:
            return [self.call.descriptors.scalar(data, element_type(spelling))]
        if spelling not in ATTR_TYPES:
            raise CaseError(unknown("attribute dtype", spelling, ATTR_TYPES))
        argument = self.call.value(data, ATTR_TYPES[spelling])
        if spelling == "float":
            self._either_width.append(argument)
        return [argument]

    def _place(self, tensor: torch.Tensor, name: str, layout: Layout) -> AclTensorStruct:
        if not isinstance(tensor, torch.Tensor):
            raise CaseError(f"{name} must be a tensor, not {briefly(tensor)}")
        with unwatched():
            return self.memory.add(self.call.place(tensor.detach().cpu(), name, layout), tensor)

    def _output(self, description: Any, index: int, name: str) -> AclTensorStruct:
        shape = tuple(int(size) for size in description.shape)
        try:
            dtype = dtypes.parse(str(description.dtype))
        except ValueError as error:
            raise CaseError(f"{name}: {error}") from None
        declared = self.call.job.case.output(name)
        layout = self._hooked_layout(declared.layout if declared else Layout(), index, None)
        slot = Slot(shape, dtype, _usable_strides(shape, description.stride))
        return self.memory.add(self.call.allocate(name, slot, layout))

    def _hooked_layout(self, declared: Layout, index: int | None, name: str | None) -> Layout:
        hooks = (self._hook("get_format"), self._hook("get_storage_shape"))
        if not any(hooks):
            return declared
        return _layout(declared, *(hook and hook(self.input_data, index=index, name=name) for hook in hooks))

    def _positional_name(self, index: int | None) -> str:
        names = [a.name for a in self.call.job.case.arguments if a.positional and a.use == "call"]
        return names[index] if index is not None and index < len(names) else f"tensor{len(self.memory.mirrors)}"

    def _output_name(self, index: int) -> str:
        declared = self.call.job.case.outputs
        return declared[index].name if index < len(declared) else f"output_{index}"


class ReplayedBackend(PyAclnnBackend):
    """Calls no operator. Its memory has the results."""

    def plan(self, arguments: Sequence[Any], op: str | None = None) -> None:
        pass

    def aclnn_x(self) -> None:
        self.memory.note_launch(None)


def format_name(fmt: Any) -> str:
    if isinstance(fmt, str):
        return dtypes.parse_format(fmt)
    if number_of(fmt) not in dtypes.FORMAT_NAMES:
        raise CaseError(f"{fmt!r} is not a known aclFormat")
    return dtypes.FORMAT_NAMES[number_of(fmt)]


def _layout(declared: Layout, fmt: Any, storage_shape: Any) -> Layout:
    """What the case says of a tensor wins over what its executor says."""
    if declared.format is None and fmt is not None:
        declared = replace(declared, format=format_name(fmt))
    if declared.storage_shape is None and storage_shape is not None:
        declared = replace(declared, storage_shape=tuple(int(size) for size in storage_shape))
    return declared


def _usable_strides(shape: Shape, strides: Sequence[int] | None) -> Shape | None:
    """None where a plugin changed the shape and left strides under which elements would share memory."""
    if not strides or len(strides) != len(shape) or overlaps(shape, tuple(strides)):
        return None
    return tuple(strides)


def _as_c(argument: Any) -> Any:
    if isinstance(argument, AclTensorStruct):
        return argument.tensor
    return argument.tensorlist if isinstance(argument, AclTensorlistStruct) else argument
