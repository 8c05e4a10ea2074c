"""The two phases of a hand-written aclnn function.

The function runs in a process of its own, and only lists its steps. Each is then prepared here. Where the function
needs a step's outcome, an inferred shape or a failed tiling, it is called again and given that answer.
"""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

from harness.backends.aclnn import abi
from harness.backends.aclnn.host_runtime import HostRuntime
from harness.backends.aclnn.runtime import Plan
from harness.backends.ascendc.host.program import last_words
from harness.backends.ascendc.kernel_call import Bench
from harness.backends.ascendc.op_api.function import HandWritten
from harness.backends.ascendc.op_api.launches import Launch, Launches
from harness.backends.ascendc.op_api.protocol import Answer, Request, Step
from harness.backends.ascendc.op_api.storage import Storages
from harness.backends.ascendc.operator import SourceOperator
from harness.core import statuses
from harness.core.case import Shape, contiguous_strides
from harness.core.errors import DeviceFailure, Refusal, Unverified
from harness.core.signature import Signature


class HandWrittenOperator(SourceOperator):
    signature: Signature

    def __init__(self, runtime: HostRuntime, bench: Bench, function: HandWritten, declared: Signature) -> None:
        super().__init__(runtime, bench)
        self.name = function.source.name
        self.file = str(function.source.definition_file)
        self.follow(function.source.spec, declared)
        self._function = function
        self._reached: list[Path] = []
        self._steps: list[Step] = []
        self._launches: Launches | None = None
        self._printed: list[str] = []

    def plan(self, arguments: Sequence[Any]) -> Plan:
        try:
            if problem := abi.mismatch(self.signature, arguments):
                raise Refusal(statuses.PARAM_INVALID, problem, malformed=True)
            return self._plan(Request(self._runtime, self.signature, arguments))
        except Refusal as refusal:
            raise self._in_its_name(refusal) from None

    def explain(self) -> dict[str, list[str]]:
        steps = [
            f"{step.type}: " + ("a stand-in on the host" if step.unit == "host" else f"{step.unit} {step.place}")
            for step in self._steps
        ]
        sections = {f"Steps of {self.name}": steps, "Printed by the aclnn function": self._printed}
        kernels = self._launches.kernels if self._launches else []
        for number, kernel in enumerate(kernels, 1):
            which = f" (kernel {number}, {kernel.project.source.name})" * (len(kernels) > 1)
            sections |= {title + which: lines for title, lines in kernel.explain().items()}
        return {title: lines for title, lines in sections.items() if lines}

    def _plan(self, request: Request) -> Plan:
        answers: dict[int, Answer] = {}
        refusals: list[Refusal] = []
        while True:
            reply = self._function.call(request.words(answers), self._reached, self._bench.seconds)
            self._steps = list(map(Step.parse, reply["steps"]))
            self._printed = [f"{file}:{line}: {text}" for text, file, line in reply["errors"]]
            self._printed += reply["printed"].splitlines()
            if gap := reply.get("unmodelled"):
                raise Unverified(f"{gap} is not modelled")
            if status := reply.get("status"):
                cause = f"it returned an error{last_words(reply['errors'], reply['printed'])}"
                raise Refusal(status, str(refusals[0]) if refusals else cause.removeprefix("it returned an error: "))
            storages = Storages(self._runtime, request, reply["storages"])
            self._launches = launches = Launches(self._bench, self._function, storages)
            prepared = []
            for number, step in enumerate(self._steps):
                try:
                    if number in answers:
                        continue
                    if step.unit == "shape inference":
                        answers[number] = Answer(shapes=launches.inferred_shapes(step))
                        break
                    if "asks" not in reply:
                        prepared.append(launches.prepare(step))
                except Refusal as refusal:
                    refusals.append(refusal)
                    answers[number] = Answer(refusal.status or statuses.INNER)
                    break
            else:
                if refusals and any(self._steps[number].runs for number in answers):
                    raise DeviceFailure(f"{self.name} ignored the failure of a launch: {refusals[0]}")
                return self._planned(request, reply, storages, launches, [one for one in prepared if one.step.runs])

    def _planned(
        self, request: Request, reply: Mapping[str, Any], storages: Storages, launches: Launches, listed: list[Launch]
    ) -> Plan:
        """The launches take turns with one workspace. Intermediate tensors have memory of their own."""
        size = max((one.kernel.workspace_bytes for one in listed if one.kernel), default=0)
        if size > self._bench.workshop.chip.family.system_workspace_bytes and not reply["passes_workspace"]:
            raise DeviceFailure(f"{self.name} did not set workspaceSize, and its kernel needs {size:,} bytes")

        def work(workspace: int | None) -> None:
            if status := reply["second_status"]:
                raise DeviceFailure(f"{self.name} failed to launch, with {statuses.status_text(status)}")
            storages.find_unwritten([*self.likely_outputs, *self.signature.outputs])
            computed: dict[int, Shape] = {}
            for launch in listed:
                computed.update(launches.run(launch, workspace, partial(self._watched_address, request)))
            for passed, shape in zip(request.tensors, reply["shapes"], strict=True):
                one = passed.descriptor
                address = one.address + one.offset * one.dtype.size
                if address in computed or math.prod(shape) < math.prod(one.shape):
                    final = tuple(computed.get(address, shape))
                    self._runtime.reshape(passed.handle, final, contiguous_strides(final))

        return Plan(size, self._runtime.create("executor", work))

    def _watched_address(self, request: Request) -> int | None:
        output, index, _ = self._bench.watched or ("", (), False)
        name, bracket, member = output.partition("[")
        own = dict(zip(self.other_names, self.signature.names, strict=False)).get(name, name) + bracket + member
        for passed in (one for one in request.tensors if one.name == own):
            with suppress(IndexError):  # a computed shape is not yet the tensor's
                return self._runtime.view(passed.handle)[index].data_ptr()
        return None
