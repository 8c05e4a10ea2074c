"""One case, step by step: inputs, reference, device run, comparison. The debugger replays these steps."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property

import torch

from harness.comparison import names as standards
from harness.comparison.general import Strict
from harness.comparison.judge import judge
from harness.comparison.standard import Outputs, Pair, Precision, Standard
from harness.core import dtypes
from harness.core.case import Case, Inputs, Output, StandardSpec
from harness.core.errors import (
    CaseError,
    DeviceFailure,
    HarnessError,
    Skipped,
    Unverified,
    describe,
    skip_if_out_of_memory,
)
from harness.core.results import BUILT_IN, TORCH, Comparison, Finding, Source
from harness.core.settings import Settings
from harness.registry.backend import Backend, DeviceRun, Job, Slot
from harness.registry.names import Entry
from harness.registry.plugins import load_registry
from harness.registry.torch_names import TorchGolden
from harness.tensors import data
from harness.tensors.nested import leaves
from harness.trial import reference, ties
from harness.trial.jitter import float_tensors
from harness.trial.reference import Reference
from harness.trial.reruns import GoldenReruns

_PRECISIONS: tuple[Precision, ...] = ("declared", "fp32", "fp64")


class Trial:
    """Use it inside `plugin_scope()`."""

    def __init__(self, case: Case, settings: Settings) -> None:
        self.settings = settings
        self.registry = load_registry(case.plugins)
        self.case = case = self.registry.completed(case)
        self.spec = self.registry.spec(case.op)
        self._reruns: GoldenReruns | None = None
        self.standard = self._resolve(case.standard)
        self._standards = {output.name: self._resolve(output.standard) for output in case.outputs if output.standard}

    @cached_property
    def golden(self) -> Entry | None:
        name = self.case.golden or self.spec.golden
        if name is None:
            return None
        if "." in name and not self.registry.find("golden", name):
            return Entry(TorchGolden(name), Source(name, TORCH))
        return self.registry.get("golden", name)

    @property
    def precision(self) -> Precision:
        return max((s.precision for s in (self.standard, *self._standards.values())), key=_PRECISIONS.index)

    @property
    def needs_benchmark(self) -> bool:
        return any(standard.needs_benchmark for standard in (self.standard, *self._standards.values()))

    @property
    def rounded_scalars(self) -> list[str]:
        """Those that an exact operator meets in its tensors' dtype. Another tool's golden runs as it would there."""
        is_ours = isinstance(self.standard, Strict) or (self.golden and self.golden.source.file == BUILT_IN)
        parameters = self.spec.signature.inputs if self.spec.exact and is_ours else ()
        return [parameter.name for parameter in parameters if parameter.type in ("scalar", "scalars")]

    def standard_for(self, output: str) -> Standard:
        return self._standards.get(output.partition("[")[0], self.standard)

    def inputs(self) -> Inputs:
        return data.generate(self.case, self.settings.seed)

    def reference(self, inputs: Inputs) -> Reference:
        if self.golden is None:
            raise CaseError(f"{self.case.op} has no default golden, and the case names none")
        given = reference.with_rounded_scalars(inputs, self.rounded_scalars)
        golden, seed = self.golden.value, self.settings.seed
        return replace(
            reference.compute(self.case, golden, given, self.precision, self.needs_benchmark, seed), inputs=inputs
        )

    def stand_in_reference(self, inputs: Inputs) -> Reference:
        """Room for the outputs of a call that should be refused, where the golden rejects it too."""
        first = next((leaf for leaf in leaves(inputs) if isinstance(leaf, torch.Tensor)), None)
        slot = Slot((1,), dtypes.FP32) if first is None else Slot(tuple(first.shape), dtypes.from_torch(first.dtype))
        return Reference((), slot)

    def dropped_inputs(self, inputs: Inputs, expected: Reference, run: DeviceRun) -> Iterator[Finding]:
        """Inputs that the golden uses and the operator never got, however little they add on this case's data."""
        for name in run.dropped:
            tensor = inputs[name]
            other = torch.full_like(tensor, math.nan) if tensor.is_floating_point() else (tensor == 0).to(tensor.dtype)
            try:
                changed = self.reference({**inputs, name: other}).expected
            except CaseError:
                continue
            if not all(map(_same_values, changed, expected.expected)):
                message = f"the golden uses {name} of shape {list(tensor.shape)}, but the executor passed NULL for it"
                yield Finding("input_dropped", message)

    def on_device(self, backend: Backend, inputs: Inputs, expected: Reference) -> DeviceRun:
        golden = self.golden.value if self.golden else None
        job = Job(
            self.case, inputs, expected.slots, expected.structure, golden, self.registry, self.settings, expected.raised
        )
        data.seed_globals(self.case, self.settings.seed)
        try:
            return backend.run(job)
        except (CaseError, DeviceFailure, HarnessError, Skipped, Unverified):
            raise
        except SystemExit as error:
            raise DeviceFailure(f"the device side stopped: {describe(error)}", fatal=True) from error
        except Exception as error:
            skip_if_out_of_memory(error)
            raise CaseError(f"the device executor failed: {describe(error)}") from error

    def compare(self, run: DeviceRun, expected: Reference) -> tuple[Comparison, ...]:
        if len(run.outputs) != len(expected.expected):
            counts = f"{len(run.outputs)} outputs and the golden {len(expected.expected)}"
            raise CaseError(f"the device side gave {counts}")
        names = self.output_names(len(run.outputs), run.names)
        comparisons = []
        for pair, slot in zip(self.pairs(run.outputs, names, expected), expected.slots, strict=True):
            declared = self.case.output(pair.name.partition("[")[0]) or Output(pair.name)
            dtype = run.dtypes[pair.position] if run.dtypes else declared.dtype or slot.dtype
            comparisons.append(judge(self.standard_for(pair.name), pair, dtype))
        return tuple(comparisons)

    def pairs(self, outputs: Outputs, names: Sequence[str], expected: Reference) -> list[Pair]:
        """Each output with its golden, and with all else that a standard may want to know."""
        values, inputs, spec = expected.expected, expected.inputs or {}, self.spec
        if spec.ties:
            under_strict = [isinstance(self.standard_for(name), Strict) for name in names]
            values = ties.settled(self.case, spec, inputs, outputs, names, values) if all(under_strict) else values
        computes = spec.computes_on_complex and any(tensor.is_complex() for tensor in float_tensors(inputs))
        reruns = self._reruns_of(expected)
        return [
            Pair(
                name,
                outputs[position],
                values[position],
                expected.benchmark[position] if expected.benchmark else None,
                position,
                self.case.compute_times,
                exact=spec.exact and not computes,
                quantised=spec.quantised,
                fail_small_errors=self.settings.fail_small_errors,
                # A rerun would break the ties in the golden's way again.
                reruns=reruns if values[position] is expected.expected[position] else None,
            )
            for position, name in enumerate(names)
        ]

    def _reruns_of(self, expected: Reference) -> GoldenReruns | None:
        if not (self.golden and expected.inputs):
            return None
        if not (self._reruns and self._reruns.first is expected):
            self._reruns = GoldenReruns(self.case, self.golden, self.spec.signature, expected, self.settings)
        return self._reruns if self._reruns.float_inputs else None

    def output_names(self, count: int, from_device: Sequence[str] = ()) -> Sequence[str]:
        declared = [output.name for output in self.case.outputs if not output.absent]
        for names in (from_device, declared):
            if len(names) == count:
                return names
        return ["out"] if count == 1 else [f"out{position}" for position in range(count)]

    def _resolve(self, spec: StandardSpec) -> Standard:
        if custom := self.registry.find("standard", spec.name):
            return custom.value(self.case, spec)
        try:
            return standards.resolve(spec, self.settings.standards)
        except ValueError as error:
            raise CaseError(str(error)) from None


def _same_values(first: torch.Tensor, second: torch.Tensor) -> bool:
    return first.shape == second.shape and bool(((first == second) | (first != first) & (second != second)).all())
