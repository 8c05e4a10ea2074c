"""What a worker does with a case of an ATK task: the usual steps, with data loaded and saved between them."""

from __future__ import annotations

from dataclasses import replace
from functools import cached_property, partial
from pathlib import Path

import torch

from harness.compat.atk.command import storage
from harness.compat.atk.command.nodes import Node
from harness.compat.atk.command.plan import Plan
from harness.compat.atk.environment import as_in_atk
from harness.compat.atk.golden import AtkGolden, copies_of
from harness.compat.atk.task import Request, TaskResult, requested
from harness.core import dtypes
from harness.core.case import Case, Inputs
from harness.core.results import Comparison, Observations, Result
from harness.core.settings import Settings
from harness.registry.backend import Backend, DeviceRun, Slot
from harness.registry.workbench import Workbench
from harness.tensors import data
from harness.trial.reference import Reference
from harness.trial.steps import run_case
from harness.trial.trial import Trial

RAN_ONLY = "it ran, and the task compares nothing"


def run_on_node(plan: Plan, node: Node, case: Case, workbench: Workbench) -> Result:
    requested.set(Request(node.task, plan.disable_id_seed))
    result = run_case(case, workbench, partial(_NodeTrial, plan, node))
    return replace(result, reason=RAN_ONLY) if result.reason == Observations.why_not_compared else result


class _NodeTrial(Trial):
    def __init__(self, plan: Plan, node: Node, case: Case, settings: Settings) -> None:
        super().__init__(case, settings)
        self._plan = plan
        self._node = node

    @cached_property
    def _inputs(self) -> Inputs:
        inputs = super().inputs()
        if folder := self._plan.stored_inputs:
            return storage.load_inputs(folder / self.case.name / storage.INPUT_FILE, self.case, inputs)
        return inputs

    @cached_property
    def _inputs_digest(self) -> str:
        return storage.digest(self._inputs)

    def inputs(self) -> Inputs:
        if forms := self._plan.saved.get("input"):
            storage.save(list(self._inputs.values()), self._folder("input") / storage.INPUT_FILE, forms)
        if forms := self._plan.saved.get("input_final"):
            storage.save(self._final_inputs(), self._folder("input_final") / storage.INPUT_FILE, forms)
        return self._inputs

    def reference(self, inputs: Inputs) -> Reference:
        if self._plan.stored_outputs:
            return self._load(self._plan.stored_outputs)
        reference = super().reference(inputs)
        golden = self._plan.golden
        if reference.benchmark:
            self._save(f"{golden.backend}_benchmark", reference.expected, reference.structure, raised=reference.raised)
            self._save(golden.label, reference.benchmark, reference.structure)
        else:
            self._save(golden.label, reference.expected, reference.structure, raised=reference.raised)
        return reference

    def on_device(self, backend: Backend, inputs: Inputs, expected: Reference) -> DeviceRun:
        run = super().on_device(backend, inputs, expected)
        slots = tuple(Slot(tuple(output.shape), dtypes.from_torch(output.dtype)) for output in run.outputs)
        structure = expected.structure if [s.dtype for s in slots] == [s.dtype for s in expected.slots] else slots
        self._save(self._node.label, run.outputs, structure, emulated=backend.emulated)
        return run

    def compare(self, run: DeviceRun, expected: Reference) -> tuple[Comparison, ...]:
        return super().compare(run, expected) if self._plan.compares and self._node == self._plan.tested else ()

    def _folder(self, *parts: str) -> Path:
        return self._plan.root.joinpath(*parts, self._plan.file.stem, self.case.name)

    def _save(self, label: str, tensors: tuple[torch.Tensor, ...], structure: object, **origin: bool) -> None:
        if forms := self._plan.saved.get("output"):
            folder = self._folder("output", label)
            storage.save_outputs(folder, tensors, structure, forms, {"inputs": self._inputs_digest, **origin})

    def _load(self, folder: Path) -> Reference:
        """Under a double benchmark a node's outputs are the competitor, and the truth lies beside them."""
        own = storage.load_reference(folder / self.case.name, self._inputs_digest)
        if not self.needs_benchmark:
            return own
        truth_folder = folder.parents[1] / "cpu_benchmark" / folder.name / self.case.name
        truth = storage.load_reference(truth_folder, self._inputs_digest)
        return replace(truth, structure=own.structure, benchmark=own.expected)

    def _final_inputs(self) -> list[object]:
        """As the golden's `init_by_input_data` leaves them."""
        if not (self.golden and isinstance(self.golden.value, AtkGolden)):
            return list(self._inputs.values())
        data.seed_globals(self.case, self.settings.seed)
        with as_in_atk():
            _, final = self.golden.value.prepare(TaskResult(self.case, "cpu"), copies_of(self._inputs))
        receiver = [] if final.tensor_args is None else [final.tensor_args]
        return [*receiver, *final.method_args, *final.method_kwargs.values(), *final.args, *final.kwargs.values()]
