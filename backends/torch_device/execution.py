"""One case on a torch device: the executor's run, the checks around it, and who is to blame for an exception."""

from __future__ import annotations

import re
import statistics
import time
from dataclasses import replace
from typing import Any, NoReturn

import numpy as np
import torch

from harness.backends.torch_device.origins import Origin, Origins
from harness.backends.torch_device.placement import Copy, Placement, same_values
from harness.backends.torch_device.state import DEAD_QUEUE, is_device_fault
from harness.core import dtypes
from harness.core.errors import (
    CaseError,
    DeviceFailure,
    HarnessError,
    Refusal,
    Skipped,
    Unverified,
    describe,
    out_of_memory,
)
from harness.core.results import BUILT_IN, Finding, Source, dtype_changed
from harness.core.statuses import NO_KERNEL_PACKAGE, PARAM_INVALID, PARAM_NULLPTR
from harness.registry.backend import DeviceRun, Golden, Job, Mode
from harness.registry.executors import FunctionGolden
from harness.registry.gradients import GRADIENT, WithGradients, differentiated, with_backward
from harness.registry.names import Entry
from harness.registry.results import matched, needs_matching, written_outputs
from harness.tensors import data
from harness.tensors.nested import leaves

_HOST_ONLY = re.compile(r"to be on the same device|device type tensor to numpy")
_NO_KERNEL = re.compile(r"not implemented for '|Could not run '.*' with arguments from")
_BAD_ARGUMENTS = re.compile(rf"\b({PARAM_NULLPTR}|{PARAM_INVALID})\b")


def execute(job: Job, device: torch.device) -> DeviceRun:
    expect = job.case.expect
    if expect and expect.required and expect.status is not None:
        raise Skipped(f"the case expects the status {expect.statuses[0]}, and torch reports no statuses")
    if device.type == "cpu" and expect and expect.required:
        raise Skipped("the case expects a refusal, which needs a device other than the golden's CPU")
    if device.type == "cpu" and not job.raised:
        raise Unverified("the golden ran at the declared precision, so torch:cpu would only repeat it")
    declared = [*(tensor.dtype for tensor in job.case.tensors()), *(output.dtype for output in job.case.outputs)]
    if coded := [dtype for dtype in declared if dtype and dtype.is_coded]:
        raise Skipped(f"torch has no {coded[0]}")
    executor = _executor(job)
    if executor.value is not job.golden and job.golden:
        job = replace(job, inputs=job.golden.device_inputs(job))
    return Execution(job, device, executor.value).run(executor.source)


def _executor(job: Job) -> Entry:
    name = job.registry.spec(job.case.op).torch
    entry = job.registry.get("torch", name) if name else None
    # A golden that is more than a function, such as an ATK executor, has its own way of running on a device.
    forward = job.golden.forward if isinstance(job.golden, WithGradients) else job.golden
    if entry and (entry.source.file != BUILT_IN or forward is None or isinstance(forward, FunctionGolden)):
        if job.case.backward and forward is job.golden and forward:
            raise Unverified("this golden runs a backward pass of its own, which a torch executor cannot repeat")
        return Entry(with_backward(entry.value, job.case), entry.source)
    if job.golden is None:
        raise Unverified(f"{job.case.op} has neither a torch executor nor a golden to run on the device")
    return Entry(job.golden, Source("the golden, on the device", BUILT_IN))


def _output_names(job: Job, count: int) -> tuple[str, ...]:
    """By the operator's signature or else the case, since torch names none."""
    case = job.case
    gradients = [name + GRADIENT for name in differentiated(case)] if isinstance(job.golden, WithGradients) else []
    count -= len(gradients)
    absent = {output.name for output in case.outputs if output.absent or output.ignore}
    declared = [output.name for output in case.outputs if output.name not in absent]
    parameters = job.registry.spec(case.op).signature.parameters
    written = [p.name for p in parameters if p.name in declared or (p.is_written and p.name not in absent)]
    for names in (written, declared) if declared and set(declared) <= set(written) else (declared,):
        if len(names) == count:
            return (*names, *gradients)
    if len(declared) == 1 and len(written) <= 1 and isinstance(job.structure, list):
        return tuple(f"{declared[0]}[{index}]" for index in range(count))
    return (*(["out"] if count == 1 else (f"out{index}" for index in range(count))), *gradients)


class Execution:
    def __init__(self, job: Job, device: torch.device, executor: Golden) -> None:
        self._job = job
        self._device = device
        self._executor = executor
        self._warnings: list[Finding] = []
        self._streams: Any = None if device.type == "cpu" else getattr(torch, device.type)

    def run(self, source: Source | None) -> DeviceRun:
        settings = self._job.settings
        try:
            placement = Placement(self._job, self._device)
            results = self._results(placement)
            outputs = tuple(map(_on_host, results))
            findings = self._modified_inputs(placement) if settings.memory_checks else []
            findings += self._instability(outputs)
            device_time_us = self._median_time_us() if settings.perf else None
        except CaseError as error:
            # An ATK executor's own exceptions arrive wrapped.
            if isinstance(error.__cause__, RuntimeError | TypeError):
                self._blame(error.__cause__)
            raise
        except (DeviceFailure, HarnessError, Skipped, Unverified):
            raise
        except Exception as error:
            self._blame(error)
        return DeviceRun(
            outputs,
            _output_names(self._job, len(outputs)),
            # torch chooses the output dtypes itself, whichever ones the case declares for the aclnn call.
            dtypes=tuple(slot.dtype for slot in self._job.slots),
            findings=(*findings, *self._warnings),
            device=source,
            device_time_us=device_time_us,
        )

    def _call(self, placement: Placement) -> Any:
        case = self._job.case
        result = self._executor(case, placement.inputs, Mode(device=str(self._device)))
        if not needs_matching(case):
            return result
        spec = self._job.registry.spec(case.op)
        outputs = [replace(output, file=None) for output in written_outputs(case, spec.signature, spec.likely_outputs)]
        is_masked = self._executor is self._job.golden
        outputs = outputs if is_masked else [replace(output, defined=None) for output in outputs]
        return [each.value for each in matched(outputs, result) if not each.output.ignore]

    def _results(self, placement: Placement) -> list[Any]:
        data.seed_globals(self._job.case, self._job.settings.seed)
        if not self._streams:
            return list(leaves(self._call(placement)))
        self._streams.manual_seed(torch.initial_seed())
        origins = Origins({copy.name: copy.tensor for copy in placement.copies})
        with origins:
            results = list(leaves(self._call(placement)))
        self._streams.synchronize()
        self._warnings = [
            dtype_changed(copy.name, dtypes.from_torch(copy.tensor.dtype), dtypes.from_torch(used[0]))
            for copy in placement.copies
            if (used := origins.dtypes_used.get(copy.name)) and copy.tensor.dtype not in used
        ]
        if not results:
            raise Unverified(f"the executor returned nothing on {self._device.type}")
        for position, result in enumerate(results):
            if not isinstance(result, torch.Tensor) or origins.of(result) is Origin.HOST:
                raise Unverified(f"output {position} was computed on the CPU, not on {self._device.type}")
        return results

    def _modified_inputs(self, placement: Placement) -> list[Finding]:
        suspects = [copy for copy in placement.copies if not self._is_output(copy) and copy.is_modified]
        golden = self._job.golden
        if suspects and golden and not golden.pure:
            # The golden shows which inputs the operator is meant to write to.
            on_cpu = Placement(self._job, torch.device("cpu"))
            golden(self._job.case, on_cpu.inputs, Mode())
            meant = {copy.name for copy in on_cpu.copies if copy.is_modified}
            suspects = [copy for copy in suspects if copy.name not in meant]
        return [Finding("input_modified", f"the input {copy.name} was modified") for copy in suspects]

    def _is_output(self, copy: Copy) -> bool:
        return self._job.case.output(copy.name.partition("[")[0]) is not None

    def _instability(self, first: tuple[torch.Tensor, ...]) -> list[Finding]:
        for run in range(2, self._job.settings.repeat + 1):
            again = [_on_host(result) for result in self._results(Placement(self._job, self._device))]
            if len(again) != len(first) or not all(map(same_values, first, again)):
                return [Finding("nondeterministic", f"the outputs differ between run 1 and run {run}")]
        return []

    def _median_time_us(self) -> float:
        settings = self._job.settings
        times = [self._time_us() for _ in range(settings.perf_warmup + settings.perf_repeats)]
        return statistics.median(times[settings.perf_warmup :])

    def _time_us(self) -> float:
        placement = Placement(self._job, self._device)
        if not self._streams:
            started = time.perf_counter()
            self._call(placement)
            return (time.perf_counter() - started) * 1e6
        start, end = (self._streams.Event(enable_timing=True) for _ in range(2))
        self._streams.synchronize()
        start.record()
        self._call(placement)
        end.record()
        self._streams.synchronize()
        return start.elapsed_time(end) * 1e3

    def _blame(self, error: Exception) -> NoReturn:
        if shortage := out_of_memory(error):
            raise shortage from error
        kind, text = self._device.type, describe(error)
        if _HOST_ONLY.search(str(error)):
            raise Unverified(f"the executor works on the CPU only: {text}") from error
        if _NO_KERNEL.search(str(error)):
            raise Skipped(f"torch has no kernel for this on {kind}: {text}") from error
        if not isinstance(error, RuntimeError):
            raise CaseError(f"the executor failed on {kind}: {text}") from error
        if NO_KERNEL_PACKAGE.search(str(error)):
            raise CaseError(f"CANN's kernel package is missing: {text}") from error
        # The queue may run phase one too, and then a refusal ends it as well.
        if is_device_fault(str(error)) or (DEAD_QUEUE.search(str(error)) and not _BAD_ARGUMENTS.search(str(error))):
            raise DeviceFailure(f"{kind} failed: {text}", fatal=True) from error
        raise Refusal(None, f"torch refused the call on {kind}: {text}") from error


def _on_host(result: Any) -> torch.Tensor:
    """A copy, which a later run cannot change. Goldens may return numbers and numpy arrays too."""
    if isinstance(result, torch.Tensor):
        if result.dtype == torch.bool and result.layout == torch.strided:  # as bytes, or a true of 0xFF would become 1
            return result.view(torch.uint8).to("cpu", copy=True).view(torch.bool)
        return result.detach().to("cpu", copy=True)
    return torch.from_numpy(np.array(result))
