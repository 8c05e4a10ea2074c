"""An ATK aclnn executor class as a device executor of the core."""

from __future__ import annotations

import math
from dataclasses import replace
from typing import Any

import torch

from harness.backends.aclnn.buffers import FILLS, still_filled
from harness.backends.aclnn.call import Call
from harness.backends.aclnn.runtime import Operator
from harness.compat.atk.acl_types import running
from harness.compat.atk.base_api import AclnnBaseApi
from harness.compat.atk.environment import environment_for, is_plugin
from harness.compat.atk.golden import AtkGolden, construct, copies_of, dataset_of, device_task
from harness.compat.atk.memory import Memory, Mirror
from harness.compat.atk.pyaclnn import PyAclnnBackend
from harness.core import dtypes
from harness.core.dtypes import DType
from harness.core.errors import CaseError, Unverified
from harness.core.results import Finding
from harness.registry.backend import DeviceExecutor, DeviceRun, Job, Slot
from harness.tensors.nested import leaves
from harness.tensors.raw import bytes_of


class AtkDevice(DeviceExecutor):
    prepares_inputs = True

    def __init__(self, api_class: type[AclnnBaseApi]) -> None:
        self._class = api_class

    def __call__(self, call: Call, job: Job) -> DeviceRun:
        operator = call.operator()
        if job.case.backward:
            raise Unverified("an aclnn call has no backward pass; run this case on a torch backend")
        task = device_task(job)
        if isinstance(job.structure, list):
            task.output_info_list = _grouped(task.output_info_list, job, operator)
        plugin_runs = is_plugin(self._class) or (isinstance(job.golden, AtkGolden) and job.golden.is_plugin)
        inputs = copies_of(job.inputs) if plugin_runs else job.inputs
        with environment_for(plugin_runs):
            if isinstance(job.golden, AtkGolden):
                golden, input_data = job.golden.prepare(task, inputs)
            else:
                golden, input_data = None, dataset_of(job.case, inputs)
            backend = PyAclnnBackend(call, task, input_data, plugin_runs)
            token = running.set(backend)
            try:
                api = construct(self._class, task, backend)
                backend.executors = [api, golden] if golden else [api]
                outputs = _run(api, backend)
            finally:
                running.reset(token)
        return _report(call, backend.memory, outputs)


def _grouped(descriptions: list[Any], job: Job, operator: Operator) -> list[Any]:
    """Builds of ATK differ on what it means when a golden returns a list, so the operator's outputs decide."""
    parameters = operator.signature.parameters if operator.signature else ()
    types = [p.type for p in parameters if p.is_pure_output or p.name in operator.likely_outputs]
    if types == ["tensors"] and not isinstance(job.golden, AtkGolden):
        return [list(leaves(descriptions))]
    if types == ["tensors"] * len(descriptions):
        return [list(leaves(item)) for item in descriptions]
    return descriptions


def _run(api: AclnnBaseApi, backend: PyAclnnBackend) -> list[torch.Tensor]:
    label = type(api).__name__
    prepared = api.init_by_input_data(backend.input_data)
    if not (isinstance(prepared, tuple | list) and len(prepared) == 2):
        raise CaseError(f"{label}.init_by_input_data must return (input_args, output_packages)")
    backend.input_args, packages = prepared
    api()
    memory = backend.memory
    if not any(map(memory.was_launched_with, memory.mirrors.values())):
        raise CaseError(f"{label} never launched the operator, so there is nothing to compare")
    if type(api).after_call is AclnnBaseApi.after_call:
        return list(leaves(api.after_call(packages)))
    memory.provenance.add_host(backend.input_data.values())
    if any(mirror.result is not None for mirror in memory.mirrors.values()):
        memory.provenance.left_torch = True  # it was read before anything could follow it
    else:
        memory.provenance.add_host(leaves(vars(api)))
    with memory.provenance:
        returned = api.after_call(packages)
    outputs = list(leaves(returned))
    for output in outputs:
        if not isinstance(output, torch.Tensor):
            raise CaseError(f"{label}.after_call must return tensors, not a {type(output).__name__}")
    return [memory.current(output) for output in outputs]


def _report(call: Call, memory: Memory, outputs: list[torch.Tensor]) -> DeviceRun:
    read = [mirror for mirror in memory.mirrors.values() if mirror.result is not None]
    names = [
        next((mirror.device.name for mirror in read if mirror.result is output), f"output_{position}")
        for position, output in enumerate(outputs)
    ]
    replaced = _replaced(outputs, names, memory)
    run = call.report([output.detach().cpu() for output in outputs], names)
    if not any(mirror.device.dynamic for mirror in read):
        run = _in_the_goldens_shapes(run, call.job.slots)
    findings = run.findings
    untouched = {id(output) for output in outputs if not output._version}
    if any(id(mirror.result) not in untouched for mirror in read) and not any(map(_shows_fill, run.outputs)):
        # What the operator left undefined, the executor has masked or dropped.
        findings = tuple(replace(f, warning=True) if f.kind == "unwritten_output" else f for f in findings)
    return replace(run, findings=(*findings, *replaced), dtypes=_overruled_dtypes(outputs, read, call.job.slots))


def _replaced(outputs: list[torch.Tensor], names: list[str], memory: Memory) -> list[Finding]:
    filled = [(name, output) for name, output in zip(names, outputs, strict=True) if output.numel()]
    replaced = [name for name, output in filled if not memory.provenance.is_from_device(output)]
    if filled and len(replaced) == len(filled):
        raise CaseError("nothing that after_call returned comes from the device, so there is nothing to compare")
    return [Finding("masked_output", f"{name} was not checked: the executor supplied it", True) for name in replaced]


def _overruled_dtypes(outputs: list[torch.Tensor], read: list[Mirror], slots: tuple[Slot, ...]) -> tuple[DType, ...]:
    """An output has the dtype that the executor allocated it with, or that of the input that was written in place."""
    if len(outputs) != len(slots):
        return ()
    chosen = {mirror.device.dtype for mirror in read}
    actual = [dtypes.from_torch(output.dtype) for output in outputs]
    expected = tuple(dtype if dtype in chosen else slot.dtype for dtype, slot in zip(actual, slots, strict=True))
    return () if expected == tuple(slot.dtype for slot in slots) else expected


def _in_the_goldens_shapes(run: DeviceRun, slots: tuple[Slot, ...]) -> DeviceRun:
    """ATK compares outputs flattened. That hides nothing where the executor chose the shapes, not the operator."""
    outputs, findings = list(run.outputs), list(run.findings)
    for position, (output, slot) in enumerate(zip(run.outputs, slots, strict=False)):
        if output.shape != slot.shape and output.numel() == math.prod(slot.shape):
            outputs[position] = output.reshape(slot.shape)
            shapes = f"{list(output.shape)} and the golden {list(slot.shape)}"
            message = f"{run.names[position]} has the shape {shapes}, so they were compared in row-major order"
            findings.append(Finding("reshaped_output", message, warning=True))
    return replace(run, outputs=tuple(outputs), findings=tuple(findings))


def _shows_fill(output: torch.Tensor) -> bool:
    return bool(still_filled(bytes_of(output), dtypes.from_torch(output.dtype), FILLS[0]).size)
