"""A view that the kernel takes for a contiguous tensor."""

from __future__ import annotations

from dataclasses import replace

import numpy as np
import torch

from harness.backends.aclnn.buffers import AROUND_INPUT
from harness.backends.aclnn.layouts import layout_of
from harness.core.case import Inputs, Layout, Shape, contiguous_strides, span
from harness.core.operands import Operand, tensor_operands
from harness.core.results import Finding
from harness.debug.evidence import Evidence
from harness.debug.hypotheses.layout import Sources, is_output_from
from harness.debug.numbers import tensor_like, values_of
from harness.tensors.nested import map_leaves
from harness.trial.trial import Trial


def strides_ignored(evidence: Evidence) -> Finding | None:
    text = _stride_mistake(evidence)
    if text is None:
        return None
    dense = _on_dense_tensors(evidence)
    if dense and dense.count > evidence.count / 2:
        return None
    return Finding("strides_ignored", text + (", and contiguous tensors come out right" if dense else ""))


def fails_only_with_strides(evidence: Evidence) -> Finding | None:
    views = [*map(str, _input_views(evidence)), *([evidence.name] if _output_view(evidence) else [])]
    if not views or not evidence.is_gross or evidence.count < evidence.size / 4:
        return None
    dense = _on_dense_tensors(evidence)
    if dense is None or dense.count:
        return None
    text = f"{evidence.count} of {evidence.size} elements are wrong with a view for {', '.join(views)}"
    return Finding("strides_ignored", f"{text}, and none with the same values in contiguous tensors")


def _is_view(shape: Shape, layout: Layout) -> bool:
    pairs = zip(shape, layout.strides or (), contiguous_strides(shape), strict=False)
    return layout.offset > 0 or any(size > 1 and stride != dense for size, stride, dense in pairs)


def _input_views(evidence: Evidence) -> dict[Operand, Layout]:
    specs, strided = tensor_operands(evidence.lab.case), evidence.lab.trial.settings.strided
    layouts = {
        operand: layout_of(tensor, specs[operand].layout, strided) for operand, tensor in evidence.tensors.items()
    }
    return {operand: layout for operand, layout in layouts.items() if _is_view(specs[operand].shape, layout)}


def _output_view(evidence: Evidence) -> Layout | None:
    declared = evidence.lab.case.output(evidence.name.partition("[")[0])
    layout = declared.layout if declared else Layout()
    strides = layout.strides or evidence.lab.reference.slots[evidence.position].strides
    layout = replace(layout, strides=strides)
    return (
        layout if _is_view(evidence.shape, layout) and len(strides or evidence.shape) == len(evidence.shape) else None
    )


def _positions(shape: Shape, strides: Shape | None, offset: int) -> Sources:
    """Where each element lies in its storage."""
    grid = np.indices(shape, sparse=True)
    return np.asarray(
        offset + sum(along * stride for along, stride in zip(grid, strides or contiguous_strides(shape), strict=True))
    )


def _mistakes(layout: Layout) -> list[Layout]:
    """What a kernel that ignores the strides, the offset or both takes the layout for."""
    return [Layout(offset=layout.offset), Layout(), Layout(strides=layout.strides)]


def _misread(inputs: Inputs, operand: Operand, layout: Layout, assumed: Layout) -> Inputs:
    tensor = operand.value(inputs)
    shape = tuple(tensor.shape)
    gap = torch.full((tensor.element_size(),), AROUND_INPUT, dtype=torch.uint8).view(tensor.dtype)
    storage = values_of(gap).repeat(span(shape, layout.strides, layout.offset) + tensor.numel())
    storage[_positions(shape, layout.strides, layout.offset)] = values_of(tensor)
    return operand.with_value(inputs, tensor_like(storage[_positions(shape, assumed.strides, assumed.offset)], tensor))


def _stride_mistake(evidence: Evidence) -> str | None:
    views = _input_views(evidence)
    groups = [[operand] for operand in views] + ([list(views)] if len(views) > 1 else [])
    for mistake in range(3 if any(layout.offset for layout in views.values()) else 1):
        for group in groups:
            inputs = evidence.lab.inputs
            for operand in group:
                inputs = _misread(inputs, operand, views[operand], _mistakes(views[operand])[mistake])
            if evidence.is_explained_by(evidence.predict(inputs)):
                read = "from the start of the storage" if mistake else "as if contiguous"
                return f"{evidence.name} is what the golden gives for {' and '.join(map(str, group))} read {read}"
    if layout := _output_view(evidence):
        sources = _positions(evidence.shape, layout.strides, layout.offset)
        if is_output_from(evidence, sources) or is_output_from(evidence, sources - layout.offset):
            return f"{evidence.name} holds the golden's values, stored as if it were contiguous"
    return None


def _on_dense_tensors(evidence: Evidence) -> Evidence | None:
    lab, case = evidence.lab, evidence.lab.case
    for operand, spec in tensor_operands(case).items():
        case = operand.with_spec(case, replace(spec, layout=Layout(spec.layout.format)))
    case = replace(case, outputs=tuple(replace(out, layout=Layout(out.layout.format)) for out in case.outputs))
    trial = Trial(case, replace(lab.trial.settings, strided=False))
    structure = map_leaves(lambda slot: replace(slot, strides=None), lab.reference.structure)
    return evidence.in_lab(replace(lab, trial=trial, reference=replace(lab.reference, structure=structure)))
