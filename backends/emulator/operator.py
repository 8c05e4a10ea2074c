"""The two phases of an emulated operator: from C arguments to a kernel, and its results into device memory."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import torch

from harness.backends.aclnn import abi
from harness.backends.aclnn.host_runtime import HostRuntime
from harness.backends.aclnn.runtime import Operator, Plan
from harness.backends.emulator.kernel import Kernel, dtype_of, refuse, require, require_dtype, require_shape
from harness.core import dtypes, statuses
from harness.core.case import contiguous_strides
from harness.core.dtypes import DType
from harness.core.errors import DeviceFailure, Refusal, Skipped, Unverified, describe, skip_if_out_of_memory
from harness.core.opspec import OpSpec
from harness.core.results import BUILT_IN
from harness.core.signature import DESCRIPTOR_TYPES, Parameter
from harness.tensors.nested import leaves

MAX_RANK = 8


class EmulatedOperator(Operator):
    def __init__(self, runtime: HostRuntime, spec: OpSpec, kernel: Kernel, file: str) -> None:
        self.name = spec.name
        self.file = file
        self.signature = kernel.signature
        self._runtime = runtime
        self._kernel = kernel
        self._leading_dtypes = spec.leading_dtypes()

    def plan(self, arguments: Sequence[Any]) -> Plan:
        try:
            writes = self._compute(arguments)
        except Refusal as refusal:
            text = f"{self.name} refused the call with {statuses.status_text(refusal.status or 0)}: {refusal}"
            raise Refusal(refusal.status, text, malformed=refusal.malformed, misshapen=refusal.misshapen) from None
        return Plan(0, self._runtime.create("executor", writes))

    def launch(self, plan: Plan, workspace: int | None) -> None:
        for write in self._runtime.content("executor", plan.executor):
            self._runtime.enqueue(write)
        self.discard(plan)

    def discard(self, plan: Plan) -> None:
        self._runtime.destroy("executor", plan.executor)

    def _compute(self, arguments: Sequence[Any]) -> list[Callable[[], Any]]:
        kernel = self._kernel
        if problem := abi.mismatch(kernel.signature, arguments):
            raise Refusal(statuses.PARAM_INVALID, problem, malformed=True)
        passed = zip(kernel.signature.parameters, arguments, strict=True)
        values = [(parameter, self._decode(parameter, argument)) for parameter, argument in passed]
        _check_tensors(self._leading_dtypes, values, takes_coded=self.file != BUILT_IN)
        inputs = [value for parameter, value in values if not parameter.is_pure_output]
        outputs = {p.name: value for p, value in values if p.name in kernel.wanted_outputs}
        try:
            with torch.no_grad():
                results = kernel.function(*inputs, **outputs)
        except (Refusal, Unverified, Skipped, MemoryError):
            raise
        except Exception as error:
            skip_if_out_of_memory(error)
            # Not a refusal: a kernel that merely breaks must not satisfy a case that expects one.
            raise DeviceFailure(f"the emulator's {self.name} kernel raised {describe(error)}") from error
        written = [
            (parameter, argument, value)
            for (parameter, value), argument in zip(values, arguments, strict=True)
            if parameter.is_written
        ]
        targets = leaves([value for _, _, value in written])
        encodings = [partial(self._runtime.write_back, each) for each in targets if dtype_of(each).is_coded]
        if results is None:
            return [*encodings]
        results = [results] if len(written) == 1 else list(results)
        if len(results) != len(written):
            raise DeviceFailure(f"the {self.name} kernel returned {len(results)} results for {len(written)} outputs")
        writes = [
            write
            for (parameter, argument, target), result in zip(written, results, strict=True)
            if result is not None and target is not None
            for write in self._writes(parameter, abi.handle_of(argument) or 0, target, result)
        ]
        return [*writes, *encodings]

    def _decode(self, parameter: Parameter, argument: Any) -> Any:
        kind = parameter.type
        runtime = self._runtime
        if kind in DESCRIPTOR_TYPES or kind == "string":
            handle = abi.handle_of(argument)
            if handle is None:
                require(parameter.optional, f"{parameter.name} is NULL", statuses.PARAM_NULLPTR)
                return None
            if kind == "string":
                return abi.pointer("string", handle).value.decode()
            if kind == "tensor":
                return runtime.view(handle)
            content = runtime.content(kind, handle)
            if kind == "tensors":
                return [runtime.view(member) for member in content]
            return [runtime.content("scalar", member) for member in content] if kind == "scalars" else content
        if kind in ("float", "double"):
            return argument.value
        number = int(argument.value) if argument else 0
        if kind != "dtype":
            return bool(number) if kind == "bool" else number
        if number in dtypes.CODED_BY_ACL and self.file != BUILT_IN:
            return dtypes.CODED_BY_ACL[number].name
        if number not in dtypes.BY_ACL:
            require(parameter.optional and number == -1, f"{parameter.name} is {number}, not a known aclDataType")
            return None
        return dtypes.BY_ACL[number].to_torch()

    def _writes(self, parameter: Parameter, handle: int, target: Any, result: Any) -> list[Callable[[], Any]]:
        name = parameter.name
        if parameter.type == "tensors":
            if len(result) != len(target):
                message = f"{name} holds {len(target)} tensors and must hold {len(result)}"
                raise Refusal(statuses.PARAM_INVALID, message, misshapen=name)
            return [_write(f"{name}[{i}]", *pair) for i, pair in enumerate(zip(target, result, strict=True))]
        if parameter.role != "dynamic":
            return [_write(name, target, result)]
        if result.numel() > target.numel():
            refuse(f"{name} has room for {target.numel()} elements and needs {result.numel()}")
        require(target.is_contiguous(), f"{name} must be contiguous")
        shape = tuple(result.shape)
        strides = contiguous_strides(shape)
        reshape = partial(self._runtime.reshape, handle, shape, strides)
        return [_write(name, target.as_strided(shape, strides), result), reshape]


def _write(name: str, target: torch.Tensor, result: torch.Tensor) -> Callable[[], Any]:
    require_shape(target, name, result.shape)
    if result.dtype == target.dtype == torch.bool:  # as bytes, or torch would turn a kernel's 0xFF into 1
        result, target = result.view(torch.uint8), target.view(torch.uint8)
    if result.untyped_storage().data_ptr() == target.untyped_storage().data_ptr():
        result = result.clone()
    return partial(target.copy_, result.detach())


def _check_tensors(
    leading_dtypes: tuple[DType, ...], values: Sequence[tuple[Parameter, Any]], takes_coded: bool
) -> None:
    """What every aclnn operator checks before its own rules."""
    first = True
    for parameter, value in values:
        if value is None or parameter.type not in ("tensor", "tensors"):
            continue
        for tensor in value if parameter.type == "tensors" else [value]:
            if first and leading_dtypes:
                require_dtype(tensor, parameter.name, leading_dtypes)
            if dtype_of(tensor).is_coded and not takes_coded:
                raise Unverified(f"the emulator's built-in kernels take no {dtype_of(tensor)}, so nothing was compared")
            if tensor.dim() > MAX_RANK:
                refuse(f"{parameter.name} has rank {tensor.dim()}, above {MAX_RANK}")
        first = False
