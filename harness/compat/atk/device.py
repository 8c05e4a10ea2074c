"""An ATK aclnn executor class as a device executor of the core."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import torch

from harness.backends.aclnn import prefill
from harness.backends.aclnn.call import Call
from harness.backends.aclnn.runtime import Operator
from harness.compat.atk.acl_types import running
from harness.compat.atk.base_api import AclnnBaseApi
from harness.compat.atk.environment import environment_for, is_plugin
from harness.compat.atk.golden import ATK_KEYS, AtkGolden, construct, copies_of, dataset_of, device_task
from harness.compat.atk.influence import Replay, shows_stale_elements, unmoved_elements
from harness.compat.atk.memory import Memory, Mirror, Reading, ReplayedMemory
from harness.compat.atk.own_call import run_own_call
from harness.compat.atk.pyaclnn import PyAclnnBackend, ReplayedBackend
from harness.core import dtypes
from harness.core.dtypes import DType
from harness.core.errors import CaseError, Refusal, Unverified
from harness.core.results import Finding
from harness.registry.backend import DeviceExecutor, DeviceRun, Job, Slot
from harness.tensors import data
from harness.tensors.nested import leaves


class AtkDevice(DeviceExecutor):
    prepares_inputs = True
    reads = ATK_KEYS

    def __init__(self, api_class: type[AclnnBaseApi]) -> None:
        self._class = api_class

    def __call__(self, call: Call, job: Job) -> DeviceRun:
        plugin_runs = is_plugin(self._class) or (isinstance(job.golden, AtkGolden) and job.golden.is_plugin)
        memory = Memory(call, plugin_runs)
        try:
            outputs = self._execute(PyAclnnBackend, call, memory, plugin_runs)
        except (Unverified, Refusal) as error:
            # There is no such operator, or the case's inputs are not its arguments.
            if is_plugin(self._class) or (isinstance(error, Refusal) and (error.fatal or not error.malformed)):
                raise
            return _in_the_goldens_shapes(run_own_call(call, job, error), job.slots)
        return _report(call, memory, outputs, partial(self._replay, call, memory))

    def _replay(
        self, first: Call, memory: Memory, alter: Callable[[Reading], torch.Tensor]
    ) -> list[torch.Tensor] | None:
        """From the start, since executors keep state and may read results at any point."""
        call = Call(first.runtime, first.job, first.backend)
        data.seed_globals(call.job.case, call.job.settings.seed)
        try:
            return self._execute(ReplayedBackend, call, ReplayedMemory(call, memory, alter), plugin_runs=True)
        except Exception:  # it may well reject the made-up results
            return None
        finally:
            call.release()

    def _execute(self, kind: type[PyAclnnBackend], call: Call, memory: Memory, plugin_runs: bool) -> list[torch.Tensor]:
        job, operator = call.job, call.operator()
        call.descriptors.formats_by_rank = False  # ATK sends ND
        task = device_task(job)
        if isinstance(job.structure, list):
            task.output_info_list = _grouped(task.output_info_list, job, operator)
        inputs = copies_of(job.inputs) if plugin_runs else job.inputs
        with environment_for(plugin_runs):
            if isinstance(job.golden, AtkGolden):
                golden, input_data = job.golden.prepare(task, inputs)
            else:
                golden, input_data = None, dataset_of(job.case, inputs)
            backend = kind(call, task, input_data, memory)
            token = running.set(backend)
            try:
                api = construct(self._class, task, backend)
                backend.executors = [api, golden] if golden else [api]
                return _run(api, backend)
            finally:
                running.reset(token)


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
    outputs = list(leaves(api.after_call(packages)))
    for output in outputs:
        if not isinstance(output, torch.Tensor):
            raise CaseError(f"{label}.after_call must return tensors, not a {type(output).__name__}")
    return [memory.current(output) for output in outputs]


def _report(call: Call, memory: Memory, outputs: list[torch.Tensor], replay: Replay) -> DeviceRun:
    read = [mirror for mirror in memory.mirrors.values() if mirror.result is not None]
    names = [
        next((mirror.device.name for mirror in read if mirror.result is output), f"output_{position}")
        for position, output in enumerate(outputs)
    ]
    run = call.report([output.detach().cpu() for output in outputs], names)
    if not any(mirror.device.dynamic for mirror in read):
        run = _in_the_goldens_shapes(run, call.job.slots)
    findings = _weighed(run.findings, names, outputs, memory, replay)
    overruled = _overruled_dtypes(outputs, read, call.job.slots)
    return replace(run, findings=findings, dtypes=overruled) if findings or overruled else run


def _weighed(
    findings: tuple[Finding, ...], names: list[str], outputs: list[torch.Tensor], memory: Memory, replay: Replay
) -> tuple[Finding, ...]:
    """The findings, in the light of what the executor did to the results."""
    as_read = [not output.numel() or memory.is_as_read(output) for output in outputs]
    readings = [reading for reading in memory.readings.values() if reading.is_result]
    stale = sum(reading.stale.size for reading in readings if reading.stale is not None)
    is_masked = bool(stale) and not shows_stale_elements(outputs, replay)
    if all(as_read) or (stale and not is_masked):
        unmoved = [0] * len(outputs)
    else:
        unmoved = [0 if same else count for same, count in zip(as_read, unmoved_elements(outputs, replay), strict=True)]
    if any(unmoved) and unmoved == [output.numel() for output in outputs]:
        if stale and stale == sum(reading.values.numel() for reading in readings):
            return findings  # the operator wrote nothing at all, which is its fault whatever the executor does
        raise CaseError("nothing that after_call returned comes from the device, so there is nothing to compare")
    if is_masked:  # what the operator left undefined, the executor has masked or dropped
        findings = tuple(replace(f, warning=True) if f.kind in prefill.KINDS else f for f in findings)
    for name, output, count in zip(names, outputs, unmoved, strict=True):
        part = "" if count == output.numel() else f" in {count} of {output.numel()} elements"
        message = f"{name} was not checked{part}: the executor supplied it"
        findings += (Finding("masked_output", message, warning=True),) if count else ()
    return findings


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
    return replace(run, outputs=tuple(outputs), findings=tuple(findings)) if findings else run
