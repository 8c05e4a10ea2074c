"""One case, step by step: inputs, reference, device run, comparison. The debugger replays these steps."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any

import torch

from harness.comparison import names as standards
from harness.comparison.general import Strict
from harness.comparison.judge import judge
from harness.comparison.standard import Outputs, Pair, Precision, Standard
from harness.core import dtypes
from harness.core.case import Case, Inputs, Output, StandardSpec, TensorSpec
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
from harness.core.shortage import raise_if_out_of_memory
from harness.registry.backend import Backend, DeviceRun, Golden, Job, Mode, Slot
from harness.registry.gradients import GRADIENT, with_backward
from harness.registry.names import Entry
from harness.registry.plugins import load_registry
from harness.registry.results import needs_matching
from harness.registry.torch_names import TorchGolden
from harness.tensors import data
from harness.tensors.nested import leaves
from harness.tensors.raw import on_host
from harness.trial import reference, ties
from harness.trial.declared import DeclaredGolden
from harness.trial.jitter import float_tensors
from harness.trial.preparation import prepared
from harness.trial.reference import Reference
from harness.trial.reruns import GoldenReruns

_PRECISIONS: tuple[Precision, ...] = ("declared", "fp32", "fp64")
_INDEX_DTYPES = {torch.int32, torch.int64}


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
            entry = Entry(TorchGolden(name), Source(name, TORCH))
        else:
            entry = self.registry.get("golden", name)
        return Entry(with_backward(entry.value, self.case), entry.source)

    @cached_property
    def declared(self) -> DeclaredGolden | None:
        golden = self.golden.value if self.golden else None
        return DeclaredGolden(self.case, self.spec, golden) if needs_matching(self.case) else None

    @property
    def golden_source(self) -> Source | None:
        files = [output.file.path for output in self.case.outputs if output.file]
        if files and self.declared and self.declared.is_recorded:
            return Source("recorded outputs", str(files[0]))
        return self.golden.source if self.golden else None

    @property
    def reference_golden(self) -> Golden | None:
        """What gives the values that are compared."""
        return self.declared or (self.golden.value if self.golden else None)

    @property
    def precision(self) -> Precision:
        used: tuple[Standard, ...] = (self.standard, *self._standards.values())
        if self.golden and self.golden.value.prefers_declared_dtypes:
            used = tuple(each for each in used if isinstance(each, Strict) or each.needs_benchmark)
        return max((each.precision for each in used), key=_PRECISIONS.index, default="declared")

    @property
    def needs_benchmark(self) -> bool:
        return any(standard.needs_benchmark for standard in (self.standard, *self._standards.values()))

    @property
    def rounded_scalars(self) -> list[str]:
        """Those that an exact operator meets in its tensors' dtype. Another tool's golden runs as it would there."""
        is_ours = isinstance(self.standard, Strict) or (self.golden and self.golden.source.file == BUILT_IN)
        parameters = self.spec.signature.inputs if self.spec.exact and is_ours and not self.spec.either_scalar else ()
        return [parameter.name for parameter in parameters if parameter.type in ("scalar", "scalars")]

    @cached_property
    def _promotes_operands(self) -> bool:
        """Whether it is a built-in operator on `self` and `other`, under a golden that leaves their dtypes to torch."""
        second = [(parameter.name, parameter.type) for parameter in self.spec.signature.parameters[1:2]]
        is_plain = self.golden is not None and not self.golden.source.is_supplied
        return is_plain and self.spec.file == BUILT_IN and second == [("other", "tensor")]

    def standard_for(self, output: str) -> Standard:
        return self._standards.get(output.partition("[")[0], self.standard)

    def inputs(self) -> Inputs:
        case, seed = self.case, self.settings.seed
        inputs = data.generate(case, seed)
        if golden := self.registry.find("golden", case.golden or self.spec.golden or ""):
            inputs = self._accepted(golden.value, self._built(golden.value, inputs))
        return (
            prepared(case, inputs, self.registry.get("prepare", case.prepare).value, seed) if case.prepare else inputs
        )

    def _accepted(self, golden: Golden, inputs: Inputs) -> Inputs:
        """A seed's data never changes, so the golden's spare inputs serve only where it would end in an error."""
        spare = None if self.case.expect else golden.spare_inputs(self.case, inputs)
        if spare is not None:
            try:
                self.reference(inputs)
            except CaseError:
                return spare
        return inputs

    def _built(self, golden: Golden, inputs: Inputs) -> Inputs:
        if not self.registry.has_any("inputs"):
            return inputs
        data.seed_globals(self.case, self.settings.seed)
        try:
            return golden.built_inputs(self.case, inputs, self.registry)
        except (CaseError, Skipped):
            raise
        except (Exception, SystemExit) as error:
            skip_if_out_of_memory(error)
            raise CaseError(f"the plugin failed to make the inputs: {describe(error)}") from error

    def reference(self, inputs: Inputs) -> Reference:
        golden, seed = self.reference_golden, self.settings.seed
        if golden is None:
            raise CaseError(f"{self.case.op} has no default golden, and the case names none")
        inputs = reference.with_promoted_operands(inputs) if self._promotes_operands else inputs
        given = reference.with_rounded_scalars(inputs, self.rounded_scalars)
        return replace(
            reference.compute(self.case, golden, given, self.precision, self.needs_benchmark, seed), inputs=inputs
        )

    def stand_in_reference(self, inputs: Inputs) -> Reference:
        """Room for the outputs of a call that should be refused, where the golden rejects it too."""
        first = next((leaf for leaf in leaves(inputs) if isinstance(leaf, torch.Tensor)), None)
        slot = Slot((1,), dtypes.FP32) if first is None else Slot(tuple(first.shape), dtypes.from_torch(first.dtype))
        return Reference((), slot)

    def inferred_reference(self, error: CaseError, backend: Backend | None) -> Reference | None:
        """Room for the outputs, with no values, where the golden failed only because it is not written yet."""
        if not (backend and isinstance(error.__cause__, NotImplementedError)):
            return None
        outputs = backend.inferred_outputs(self.case, self.registry)
        return Reference((), outputs) if outputs else None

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

    def job(self, inputs: Inputs, expected: Reference) -> Job:
        golden = self.golden.value if self.golden else None
        job = Job(
            self.case, inputs, expected.slots, expected.structure, golden, self.registry, self.settings, expected.raised
        )

        def run_golden(whole: Golden, as_reference: bool) -> Any:
            mode = Mode(raised=as_reference and expected.raised)
            precision = self.precision if mode.raised else "declared"
            return reference.call(self.case, whole, inputs, mode, precision, self.settings.seed)

        return self.declared.completed(job, run_golden) if expected.expected and self.declared else job

    def on_device(self, backend: Backend, inputs: Inputs, expected: Reference) -> DeviceRun:
        return self.run(backend, self.job(inputs, expected))

    def run(self, backend: Backend, job: Job) -> DeviceRun:
        run = run_job(backend, job)
        return (
            self.declared.cut(run, job, self.declared.names(job.structure))
            if isinstance(job.structure, tuple) and self.declared
            else run
        )

    def compare(self, run: DeviceRun, expected: Reference) -> tuple[Comparison, ...]:
        if len(run.outputs) != len(expected.expected):
            counts = f"{len(run.outputs)} outputs and the golden {len(expected.expected)}"
            raise CaseError(f"the device side gave {counts}")
        names = self.output_names(len(run.outputs), run.names)
        comparisons = []
        for pair, slot in zip(self.pairs(run.outputs, names, expected), expected.slots, strict=True):
            dtype = run.dtypes[pair.position] if run.dtypes else self.dtype_of(pair.name, slot)
            comparison = judge(self._standard_of_run(run, pair.name), pair, dtype)
            if comparison.passed and not self.spec.ties and pair.expected is not expected.expected[pair.position]:
                message = f"{pair.name} has equal values in another order than the golden, which promises none"
                warning = Finding("other_ties", f"{message}; declare `ties`, or sort with stable=True", warning=True)
                comparison = replace(comparison, findings=(*comparison.findings, warning))
            comparisons.append(comparison)
        return tuple(comparisons)

    def _standard_of_run(self, run: DeviceRun, output: str) -> Standard:
        """Where our own emulator kernel rounds by design, that is allowed for. Any other kernel's case must say so."""
        standard, dtype = self.standard_for(output), str(self.case.dtype)
        is_ours = self.spec.narrow_intermediates and run.kernel is not None and run.kernel.file == BUILT_IN
        is_default = standard is self.standard and self.case.standard == StandardSpec("strict")
        if is_ours and is_default and dtype in ("fp16", "bf16"):
            return self._resolve(StandardSpec("strict", (("intermediate", dtype),)))
        return standard

    def dtype_of(self, name: str, slot: Slot) -> dtypes.DType:
        """What an output must be: as the case declares it, or else as the golden's result."""
        base, bracket, index = name.partition("[")
        declared = self.case.output(base) or Output(base)
        home = self.case.item_spec((declared.same_as or base) + bracket + index)
        is_homed = isinstance(home, TensorSpec) and (home.dtype.is_coded or declared.file or declared.same_as)
        return declared.dtype or (home.dtype if isinstance(home, TensorSpec) and is_homed else slot.dtype)

    def pairs(self, outputs: Outputs, names: Sequence[str], expected: Reference) -> list[Pair]:
        """Each output with its golden, and with all else that a standard may want to know."""
        inputs, spec = expected.inputs or {}, self.spec
        values = self._with_ties_settled(outputs, names, expected)
        computes = spec.computes_on_complex and any(tensor.is_complex() for tensor in float_tensors(inputs))
        reruns = self._reruns_of(expected)
        recorded = {output.name for output in self.case.outputs if output.file}
        reruns = reruns if reruns and reruns.float_inputs else None
        return [
            Pair(
                name,
                outputs[position],
                values[position],
                expected.benchmark[position] if expected.benchmark else None,
                position,
                self.case.compute_times,
                exact=spec.exact and not computes and not name.endswith(GRADIENT),  # a gather's gradient is a sum
                quantised=spec.quantised,
                fail_small_errors=self.settings.fail_small_errors,
                # A rerun would break the ties in the golden's way again, and tells nothing about a file.
                reruns=reruns if values[position] is expected.expected[position] and name not in recorded else None,
            )
            for position, name in enumerate(names)
        ]

    def _with_ties_settled(self, outputs: Outputs, names: Sequence[str], expected: Reference) -> Outputs:
        values = expected.expected
        if not all(isinstance(self.standard_for(name), Strict) for name in names):
            return values
        if self.spec.ties or self.spec.exact:
            return ties.settled(self.case, self.spec, expected.inputs or {}, outputs, names, values)
        for position, (chosen, indices) in enumerate(zip(outputs, values, strict=True)):
            if not {chosen.dtype, indices.dtype} <= _INDEX_DTYPES or _same_values(on_host(chosen), indices):
                continue
            reruns = self._reruns_of(expected)
            followed = reruns.following(position, on_host(chosen)) if reruns else ()
            if followed and not _same_values(followed[position], indices):
                return tuple(old if _same_values(old, new) else new for old, new in zip(values, followed, strict=True))
        return values

    def _reruns_of(self, expected: Reference) -> GoldenReruns | None:
        if not (self.golden and expected.inputs):
            return None
        if not (self._reruns and self._reruns.first is expected):
            golden = replace(self.golden, value=self.reference_golden)
            self._reruns = GoldenReruns(self.case, golden, self.spec.signature, expected, self.settings)
        return self._reruns

    def output_names(self, count: int, from_device: Sequence[str] = ()) -> Sequence[str]:
        declared = [output.name for output in self.case.outputs if not (output.absent or output.ignore)]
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


def run_job(backend: Backend, job: Job) -> DeviceRun:
    data.seed_globals(job.case, job.settings.seed)
    try:
        return backend.run(job)
    except (DeviceFailure, HarnessError, Unverified):
        raise
    except SystemExit as error:
        raise DeviceFailure(f"the device side stopped: {describe(error)}", fatal=True) from error
    except Exception as error:
        raise_if_out_of_memory(error, job.size)
        if isinstance(error, CaseError | Skipped):
            raise
        raise CaseError(f"the device executor failed: {describe(error)}") from error


def _same_values(first: torch.Tensor, second: torch.Tensor) -> bool:
    return first.shape == second.shape and bool(((first == second) | (first != first) & (second != second)).all())
