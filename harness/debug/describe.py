"""The facts of a case as lines of text: its inputs, its C call, its worst elements and where the errors lie."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import zip_longest
from typing import Any

import numpy as np
import torch

from harness.backends.aclnn.call import Call
from harness.core.case import Case, Inputs, Layout, ScalarSpec, TensorSpec
from harness.core.operands import operands
from harness.core.signature import C_NAMES
from harness.debug.evidence import Evidence
from harness.debug.numbers import BLOCK_BYTES, Array, Mask, block_of, is_constant, is_whole, step_at, values_of

_WORST = 8
_LISTED = 8
_RANGES = 4
_TILES = (128, 1024)


def table(rows: Sequence[Sequence[str]]) -> list[str]:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return ["  ".join(cell.ljust(width) for cell, width in zip(row, widths, strict=True)).rstrip() for row in rows]


def inputs(case: Case, values: Inputs) -> list[str]:
    rows = []
    specs = operands(case)
    for argument in case.arguments:
        items = {operand: spec for operand, spec in specs.items() if operand.argument == argument.name}
        if not any(isinstance(spec, TensorSpec) for spec in items.values()):
            kind = f"{argument.spec.dtype} scalar" if isinstance(argument.spec, ScalarSpec) else ""
            rows.append((argument.name, kind, "absent" if argument.spec is None else repr(values[argument.name])))
        for operand, spec in items.items():
            if isinstance(spec, TensorSpec):
                kind = f"{spec.dtype} {list(spec.shape)}{_layout_text(spec.layout)}"
                rows.append((str(operand), kind, _contents(operand.value(values))))
    return table(rows)


def outputs(case: Case) -> list[str]:
    """Those that the case lays out itself."""
    return [f"{output.name} (output){text}" for output in case.outputs if (text := _layout_text(output.layout))]


def _layout_text(layout: Layout) -> str:
    text = f" {layout.format}" if layout.format else ""
    text += f" strides {list(layout.strides)}" if layout.strides else ""
    return text + (f" offset {layout.offset}" if layout.offset else "")


def c_calls(call: Call) -> list[str]:
    """Each call's arguments, beside the parameters that the operator declares."""
    lines = []
    for invocation in call.invocations:
        operator = invocation.operator
        declared = [
            f"{C_NAMES[parameter.type]} {parameter.name}" + f" ({parameter.role})" * parameter.is_written
            for parameter in (operator.signature.parameters if operator.signature else ())
        ]
        passed = [call.descriptors.label(argument) for argument in invocation.arguments]
        absent = "(none)" if operator.signature else "(no header)"
        rows = [
            (str(position), parameter or absent, argument or "(missing)")
            for position, (parameter, argument) in enumerate(zip_longest(declared, passed))
        ]
        lines += [
            f"{operator.name}GetWorkspaceSize, from {operator.file}",
            *table([("#", "signature", "passed"), *rows]),
        ]
    return lines


def worst_elements(evidence: Evidence) -> list[str]:
    rows: list[tuple[str, ...]] = [("index", "actual", "expected", "error", "steps")]
    excess = np.where(evidence.differs, evidence.excess, -1).ravel()
    for flat in np.argsort(-excess, kind="stable")[: min(_WORST, evidence.count or np.count_nonzero(evidence.differs))]:
        index = np.unravel_index(flat, evidence.shape) if evidence.shape else ()
        actual, expected = evidence.actual[index], evidence.expected[index]
        error = abs(actual - expected)
        steps = error / step_at(np.asarray(expected), evidence.dtype)
        numbers = (_number(value, is_whole(evidence.dtype)) for value in (actual, expected))
        rows.append((str([int(i) for i in index]), *numbers, f"{float(error):.3g}", f"{float(steps):.4g}"))
    return table(rows)


def error_map(evidence: Evidence) -> list[str]:
    wrong = evidence.wrong if evidence.count else evidence.differs
    flat = np.flatnonzero(wrong)
    what = "are off by more than rounding" if evidence.count else "differ from the rounded golden"
    lines = [f"{flat.size} of {evidence.size} elements {what}, at the flat positions {_ranges(flat)}"]
    for axis, size in enumerate(evidence.shape):
        along = np.flatnonzero(wrong.any(axis=tuple(other for other in range(wrong.ndim) if other != axis)))
        lines.append(f"axis {axis} of size {size}: at {'every index' if along.size == size else _ranges(along)}")
    return lines + table(
        [("blocks of", "counted", "hold errors", "errors after the last full one"), *_blocks(evidence, wrong)]
    )


def _blocks(evidence: Evidence, wrong: Mask) -> Iterator[tuple[str, ...]]:
    sizes = {"16 elements": 16, f"{BLOCK_BYTES} bytes": block_of(evidence.dtype)}
    sizes |= {f"{tile} elements": tile for tile in _TILES}
    views = {"flat": wrong.reshape(1, -1)}
    if evidence.shape and evidence.shape[-1] < evidence.size:
        views["in each row"] = wrong.reshape(-1, evidence.shape[-1])
    for counted, rows in views.items():
        width = rows.shape[1]
        for name, block in sizes.items():
            if block <= max(width, BLOCK_BYTES):
                hit = np.logical_or.reduceat(rows, np.arange(0, width, block), axis=1)
                rest = width % block
                tail = (
                    f"{rows[:, width - rest :].sum()} in {rest * len(rows)} elements" if rest else "none is left over"
                )
                yield name, counted, f"{hit.sum()} of {hit.size}", tail


def _ranges(indexes: Array) -> str:
    breaks = np.flatnonzero(np.diff(indexes) > 1)
    firsts, lasts = indexes[np.r_[0, breaks + 1]], indexes[np.r_[breaks, -1]]
    pairs = zip(firsts[:_RANGES], lasts, strict=False)
    text = ", ".join(str(first) if first == last else f"{first}-{last}" for first, last in pairs)
    return text + (f" ... {lasts[-1]}" if len(firsts) > _RANGES else "")


def _number(value: Any, whole: bool) -> str:
    if whole and np.isfinite(value) and value == np.rint(value):
        return str(int(value))
    return f"{complex(value) if np.iscomplexobj(value) else float(value):.8g}"


def _contents(tensor: torch.Tensor) -> str:
    values, whole = values_of(tensor).ravel(), is_whole(tensor.dtype)
    if values.size <= _LISTED:
        return f"[{', '.join(_number(value, whole) for value in values)}]"
    if is_constant(values):
        return f"all {_number(values[0], whole)}"
    finite = values[np.isfinite(values)]
    finite = np.abs(finite) if tensor.is_complex() else finite
    parts = [f"from {_number(finite.min(), whole)} to {_number(finite.max(), whole)}"] if finite.size else []
    counts = {"zero": np.count_nonzero(values == 0), "NaN": np.isnan(values).sum(), "infinite": np.isinf(values).sum()}
    return ", ".join(parts + [f"{count} {name}" for name, count in counts.items() if count])
