"""The device executor of a case that names none: its arguments are bound to the operator's signature."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

import torch

from harness.backends.aclnn import abi
from harness.backends.aclnn.call import Call
from harness.backends.aclnn.descriptors import DeviceTensor, DeviceTensorList
from harness.backends.aclnn.runtime import Operator
from harness.core.case import AttrSpec, Layout, ListSpec, ScalarSpec, Spec, TensorSpec
from harness.core.errors import CaseError, suggest
from harness.core.signature import PLAIN_TYPES, Parameter, Signature
from harness.registry.backend import DeviceExecutor, DeviceRun, Job, Slot


class BindByName(DeviceExecutor):
    def __call__(self, call: Call, job: Job) -> DeviceRun:
        operator = call.operator()
        given = _passed(job)
        mentioned = [*given, *(output.name for output in job.case.outputs)]
        signature = _named_as(set(mentioned), operator) or _declared_signature(job)
        names = [parameter.name for parameter in signature.parameters]
        for name in mentioned:
            if name not in names:
                raise CaseError(f"{job.case.op} has no parameter '{name}'; {suggest(name, names)}")
        arguments = {}
        results = []
        for parameter in signature.parameters:
            name = parameter.name
            if name in given:
                arguments[name] = _input(call, parameter, job.inputs[name])
                if _is_in_place(job, parameter) and arguments[name] is not None:
                    results.append(name)
                    _skip_slots(call, arguments[name])
            elif parameter.is_pure_output or job.case.output(name) or _is_likely_output(call, operator, parameter):
                arguments[name] = _output(call, parameter, sum(not _is_ignored(job, each) for each in results))
                results.append(name)
            elif parameter.optional:
                arguments[name] = None
            else:
                may_be_output = operator.likely_outputs and parameter.type in ("tensor", "tensors")
                hint = "; if it is an output, list it under outputs" if may_be_output else ""
                raise CaseError(f"{job.case.op} needs '{parameter}', which the case does not give{hint}")
        call.run(*arguments.values())
        return call.collect([arguments[name] for name in results])


def _passed(job: Job) -> list[str]:
    hidden = ("hidden", "layout", "memory_format")
    return [a.name for a in job.case.arguments if not (isinstance(a.spec, AttrSpec) and a.spec.type in hidden)]


def _named_as(names: set[str], operator: Operator) -> Signature | None:
    """The operator's signature, under its spec's names where only those cover the case's."""
    signature = operator.signature
    if signature is None or not operator.other_names:
        return signature and signature.spelt_as(names)
    if names <= {parameter.name for parameter in signature.parameters} or not names <= set(operator.other_names):
        return signature
    pairs = zip(signature.parameters, operator.other_names, strict=True)
    return Signature(tuple(replace(parameter, name=name) for parameter, name in pairs))


def _is_likely_output(call: Call, operator: Operator, parameter: Parameter) -> bool:
    """An optional one counts only while the golden has a result left for it."""
    return parameter.name in operator.likely_outputs and (not parameter.optional or call.slots_left > 0)


def _is_in_place(job: Job, parameter: Parameter) -> bool:
    """A case that lists its outputs decides; otherwise the signature does."""
    return job.case.output(parameter.name) is not None if job.case.outputs else parameter.is_written


def _skip_slots(call: Call, written: DeviceTensor | DeviceTensorList) -> None:
    for tensor in written.members if isinstance(written, DeviceTensorList) else [written]:
        if tensor.defined is not False:
            call.take_slot(tensor.name)


def _is_ignored(job: Job, name: str) -> bool:
    declared = job.case.output(name)
    return declared is not None and declared.ignore


def _input(call: Call, parameter: Parameter, value: Any) -> Any:
    name, kind = parameter.name, parameter.type
    if value is None:
        return None
    if kind == "tensor":
        return call.tensor(value, name)
    if kind == "scalar":
        return call.scalar(value, name)
    if kind in ("tensors", "scalars"):
        if not isinstance(value, list | tuple) or any(item is None for item in value):
            raise CaseError(f"{name} must be a list of {kind}")
        items = [(item, f"{name}[{index}]") for index, item in enumerate(value)]
        if kind == "scalars":
            return call.descriptors.scalar_list([call.scalar(*item) for item in items])
        return call.tensor_list([tensor for item in items if (tensor := call.tensor(*item))])
    spec = call.spec(name)
    if isinstance(spec, AttrSpec) and spec.type and abi.same_bits(spec.type, kind):
        kind = spec.type
    try:
        return call.value(value, kind)
    except CaseError as error:
        advice = "; give its value under `params`" if isinstance(spec, TensorSpec) else ""
        raise CaseError(f"{name}: {error}{advice}") from None


def _output(call: Call, parameter: Parameter, position: int) -> DeviceTensor | DeviceTensorList | None:
    if parameter.type == "tensor":
        return call.output(parameter.name)
    declared = call.job.case.output(parameter.name)
    if declared and declared.absent:
        return None
    if declared and declared.same_as:
        shared = _input(call, replace(parameter, name=declared.same_as), call.job.inputs[declared.same_as])
        _skip_slots(call, shared)
        return shared
    if declared and declared.ignore:
        raise CaseError(
            f"{parameter.name} is a list, and `ignore` is for one tensor or a list that is written in place"
        )
    # The golden returns the list alone, or as one item among its results.
    structure = call.job.structure
    nested = not isinstance(structure, Slot) and position < len(structure) and not isinstance(structure[position], Slot)
    members = []
    for index in range(len(structure[position]) if nested else len(call.job.slots)):
        name = f"{parameter.name}[{index}]"
        slot = call.take_slot(name)
        dtype = declared.dtype if declared and declared.dtype else slot.dtype
        slot, layout = Slot(slot.shape, dtype), declared.layout if declared else Layout()
        members.append(call.allocate(name, slot, call.output_layout(name, slot, layout)))
    return call.tensor_list(members)


def _declared_signature(job: Job) -> Signature:
    """Without a header: the case's arguments in its own order and types, then its outputs."""
    case = job.case
    given = _passed(job)
    inputs = [Parameter(name, _declared_type(case.spec(name), job.inputs[name])) for name in given]
    names = [output.name for output in case.outputs]
    if not names and inputs and case.op.startswith("aclnnInplace"):
        return Signature((replace(inputs[0], role="inout"), *inputs[1:]))
    if isinstance(job.structure, list) and len(names) <= 1 and not set(names) & set(given):
        return Signature((*inputs, Parameter(names[0] if names else "out", "tensors", "out")))
    names = names or (["out"] if len(job.slots) == 1 else [f"out{i}" for i in range(len(job.slots))])
    return Signature((*inputs, *(Parameter(name, "tensor", "out") for name in names if name not in given)))


def _declared_type(spec: Spec, value: Any) -> str:
    if spec is None or isinstance(spec, TensorSpec):
        return "tensor"
    if isinstance(spec, ScalarSpec):
        return "scalar"
    if isinstance(spec, ListSpec):
        kinds = {_declared_type(item, member) for item, member in zip(spec.items, value, strict=True)}
        if kinds in ({"tensor"}, {"scalar"}, {"bool"}):
            return f"{kinds.pop()}s"
        return "floats" if kinds & {"float", "double"} else "ints"
    if spec.type in PLAIN_TYPES:
        return spec.type
    by_python_type = {bool: "bool", int: "int64", float: "double", torch.dtype: "dtype"}
    return by_python_type.get(type(value), "string")
