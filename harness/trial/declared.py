"""Outputs that a case ignores, records in a file or defines only in part.

The reference holds what is compared and nothing else, and a device run is cut down to the same.
"""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import replace
from typing import Any

import torch

from harness.core import dtypes
from harness.core.case import Case, Inputs, Output, Shape, TensorSpec
from harness.core.errors import CaseError
from harness.core.opspec import OpSpec
from harness.registry.backend import DeviceRun, Golden, Job, Mode, Slot
from harness.registry.results import Returned, matched, written_outputs
from harness.tensors import data
from harness.tensors.nested import leaves


class DeclaredGolden(Golden):
    """The golden's results, or the files', as far as they are defined."""

    def __init__(self, case: Case, spec: OpSpec, golden: Golden | None) -> None:
        if case.backward:
            raise CaseError("`backward` cannot be combined with `ignore`, `defined` or `file` on an output")
        self._outputs = written_outputs(case, spec.signature, spec.likely_outputs)
        compared = [output for output in self._outputs if not output.ignore]
        self.is_recorded = bool(compared) and all(output.file for output in compared)
        if golden is None and not self.is_recorded:
            missing = ", ".join(output.name for output in compared if not output.file) or "its outputs"
            raise CaseError(f"{case.op} has no default golden, and the case names none for {missing}")
        if not compared and spec.signature:
            raise CaseError("every output is ignored, so nothing could be compared")
        self._case, self._golden = case, golden
        self.pure = golden.pure if golden else True

    def __call__(self, case: Case, inputs: Inputs, mode: Mode) -> Any:
        result = None if self.is_recorded or self._golden is None else self._golden(case, inputs, mode)
        return tuple(self._defined_part(each) for each in matched(self._outputs, result) if not each.output.ignore)

    def completed(self, job: Job, run_golden: Callable[[Golden, bool], Any]) -> Job:
        """The job with room for whole outputs. `run_golden` calls one, widened as for the reference or not."""
        partial = [output for output in self._outputs if output.defined is not None]
        unsized = [o for o in self._outputs if o.ignore and o.shape is None and self._home(o) is None]
        needs_golden = unsized or any(output.defined == "golden" or self._shape(output) is None for output in partial)
        result = run_golden(self._golden, bool(partial)) if needs_golden and self._golden else None
        returned = {each.output.name: each for each in matched(self._outputs, result)} if result is not None else {}
        masks = {output.name: self._mask(output, returned.get(output.name)) for output in partial}
        outputs = tuple(self._with_room(output, returned.get(output.name), masks) for output in job.case.outputs)
        return replace(
            job, case=replace(job.case, outputs=outputs), defined=masks, raised=job.raised or self.is_recorded
        )

    def cut(self, run: DeviceRun, job: Job, names: list[str]) -> DeviceRun:
        def part(name: str, tensor: torch.Tensor) -> torch.Tensor:
            output, mask = self._case.output(name), job.defined.get(name)
            if output is None or mask is None or tensor.shape != mask.shape:
                return tensor
            return _first(tensor, output.defined) if isinstance(output.defined, tuple) else _marked(tensor, mask)

        if len(names) != len(run.outputs):
            return run
        if run.names and sorted(run.names) == sorted(names) and list(run.names) != names:
            raise CaseError(f"list `outputs` in the operator's order: {', '.join(run.names)}")
        return replace(run, outputs=tuple(map(part, names, run.outputs)))

    def names(self, structure: Any) -> list[str]:
        """One for each tensor of the reference."""
        compared = [output.name for output in self._outputs if not output.ignore]
        if not isinstance(structure, tuple) or len(structure) != len(compared):
            return []
        return [
            name if isinstance(item, Slot) else f"{name}[{index}]"
            for name, item in zip(compared, structure, strict=True)
            for index, _ in enumerate(leaves(item))
        ]

    def _defined_part(self, returned: Returned) -> Any:
        output = returned.output
        value = self._recorded(output) if output.file else returned.value
        if output.defined is None:
            return value
        if isinstance(value, list | tuple):
            raise CaseError(f"`defined` is for one tensor, and {output.name} is a list")
        if returned.mask is not None:
            return _marked(value, returned.mask)
        assert isinstance(output.defined, tuple)
        _require_inside(output, tuple(value.shape))
        return _first(torch.as_tensor(value), output.defined)

    def _recorded(self, output: Output) -> torch.Tensor:
        assert output.file is not None
        home = self._home(output)
        dtype, shape = output.dtype or (home.dtype if home else None), self._shape(output)
        tensor = data.from_file(output.file, dtype, None if output.dynamic else shape)
        return (
            tensor.reshape(shape)
            if shape is not None and tensor.dim() < 2 and tensor.numel() == math.prod(shape) and not output.dynamic
            else tensor
        )

    def _home(self, output: Output) -> TensorSpec | None:
        """The input in whose memory it lies."""
        spec = self._case.spec(output.same_as or output.name)
        return spec if isinstance(spec, TensorSpec) else None

    def _shape(self, output: Output) -> Shape | None:
        home = self._home(output)
        return home.shape if home else output.shape

    def _mask(self, output: Output, returned: Returned | None) -> torch.Tensor:
        if returned and returned.mask is not None:
            return returned.mask
        assert isinstance(output.defined, tuple)
        shape = self._shape(output)
        if shape is None:
            shape = tuple((returned.value if returned and not output.file else self._recorded(output)).shape)
        _require_inside(output, shape)
        mask = torch.zeros(shape, dtype=torch.bool)
        _first(mask, output.defined).fill_(True)
        return mask

    def _with_room(self, output: Output, returned: Returned | None, masks: dict[str, torch.Tensor]) -> Output:
        if self._home(output) or self._case.spec(output.name):
            return output
        if output.name in masks:
            return replace(output, shape=tuple(masks[output.name].shape))
        if not output.ignore or output.shape is not None:
            return output
        if returned is None or not isinstance(returned.value, torch.Tensor):
            raise CaseError(f"the golden does not return {output.name}, so give its `shape` and `dtype`")
        return replace(
            output, shape=tuple(returned.value.shape), dtype=output.dtype or dtypes.from_torch(returned.value.dtype)
        )


def _require_inside(output: Output, shape: Shape) -> None:
    sizes = output.defined
    assert isinstance(sizes, tuple)
    if len(sizes) != len(shape) or any(part > whole for part, whole in zip(sizes, shape, strict=True)):
        raise CaseError(f"the defined part {list(sizes)} of {output.name} does not lie in the shape {list(shape)}")


def _first(tensor: torch.Tensor, sizes: Shape) -> torch.Tensor:
    return tensor[tuple(slice(size) for size in sizes)]


def _marked(tensor: torch.Tensor, mask: torch.Tensor) -> torch.Tensor:
    """By its bits, since torch cannot index every dtype."""
    if tensor.is_complex():
        return tensor[mask]
    return tensor.view(getattr(torch, f"int{8 * tensor.element_size()}"))[mask].view(tensor.dtype)
