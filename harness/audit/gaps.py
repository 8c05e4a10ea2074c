"""What a file's cases never try. It reads the cases alone, and runs nothing."""

from __future__ import annotations

import hashlib
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

from harness.audit import edges
from harness.audit.model import Gap
from harness.core import dtypes
from harness.core.case import (
    AttrSpec,
    Case,
    Constant,
    ListSpec,
    ScalarSpec,
    Spec,
    TensorSpec,
    Uniform,
    Values,
    fixed_names,
)
from harness.core.opspec import OpSpec

_BLOCK_BYTES = 32
_NOT_PASSED = ("hidden", "layout", "memory_format")
_NAMED = 3


def find_gaps(cases: Sequence[Case], specs: Mapping[str, OpSpec], counts_edges: bool) -> list[Gap]:
    """The gaps of one file. Only a case that has its outputs compared covers anything."""
    by_operator: defaultdict[str, list[Case]] = defaultdict(list)
    for case in cases:
        refused = case.expect is not None and case.expect.required
        if case.arguments and not refused and case.skip is None and case.xfail is None and case.defect is None:
            by_operator[case.op].append(case)
    gaps: list[Gap] = []
    missed: list[Gap] = []
    for op, its_cases in by_operator.items():
        fixed = fixed_names(its_cases)
        untried = [*_constant_parameters(op, its_cases), *_optional_inputs(op, its_cases, specs.get(op))]
        missed += [
            gap for gap in edges.operator_gaps(op, its_cases, _in_all(op, its_cases)) if gap.parameter not in fixed
        ]
        gaps += [gap for gap in (*untried, *_alignment(op, its_cases)) if gap.parameter not in fixed]
        gaps += _repeats(op, its_cases)
    compared = [case for its_cases in by_operator.values() for case in its_cases]
    refusals = [case for case in cases if case.expect and case.expect.required and case.skip is None]
    missed += [gap for gap in edges.file_gaps(compared, refusals) if gap.parameter not in fixed_names(cases)]
    return [*gaps, *_untried_dtypes(by_operator, specs), *(replace(gap, counted=counts_edges) for gap in missed)]


def _argument_names(cases: Sequence[Case]) -> list[str]:
    return list(dict.fromkeys(argument.name for case in cases for argument in case.arguments))


def _in_all(op: str, cases: Sequence[Case]) -> str:
    return f"the only case of {op}" if len(cases) == 1 else f"all {len(cases):,} cases of {op}"


def _constant_parameters(op: str, cases: Sequence[Case]) -> Iterator[Gap]:
    for name in _argument_names(cases):
        specs = [case.spec(name) for case in cases]
        if not _is_parameter(specs[0]) or (len(cases) > 1 and _is_drawn(specs[0])):
            continue
        value = repr(_value(specs[0]))
        if all(repr(_value(spec)) == value for spec in specs):
            message = f"{name} is {value} in {_in_all(op, cases)}, so a kernel or golden that ignores it passes"
            yield Gap("constant_parameter", op, name, message)


def _is_parameter(spec: Spec) -> bool:
    if isinstance(spec, ListSpec):
        return all(_is_parameter(item) for item in spec.items)
    return isinstance(spec, ScalarSpec) or (isinstance(spec, AttrSpec) and spec.type not in _NOT_PASSED)


def _is_drawn(spec: Spec) -> bool:
    if isinstance(spec, ListSpec):
        return any(_is_drawn(item) for item in spec.items)
    if spec is None or isinstance(spec.data, Constant | Values):
        return False
    return not (isinstance(spec.data, Uniform) and spec.data.low == spec.data.high)


def _value(spec: Spec) -> Any:
    """A parameter's value, whichever way it was written."""
    if isinstance(spec, ListSpec):
        return [_value(item) for item in spec.items]
    if spec is None or isinstance(spec, TensorSpec):
        return spec
    if isinstance(spec.data, Constant):
        value = spec.data.value
    elif isinstance(spec.data, Uniform) and not _is_drawn(spec):
        value = spec.data.low
    else:
        return spec.data
    return int(value) if isinstance(value, float) and value.is_integer() else value


def _optional_inputs(op: str, cases: Sequence[Case], op_spec: OpSpec | None) -> Iterator[Gap]:
    names = _argument_names(cases)
    parameters = op_spec.signature.parameters if op_spec else ()
    # Cases with names of their own reach the operator through an executor, which may pass anything.
    if set(names) <= {parameter.name for parameter in parameters}:
        names = [parameter.name for parameter in parameters if parameter.optional and not parameter.is_pure_output]
    for name in names:
        if all(case.spec(name) is None for case in cases):
            yield Gap("optional_input", op, name, f"the optional {name} is left out in {_in_all(op, cases)}")


def _alignment(op: str, cases: Sequence[Case]) -> Iterator[Gap]:
    """By each case's largest tensors, since an odd-sized bias gives the main loop no tail."""
    rows = set()
    for case in cases:
        tensors = [tensor for tensor in case.tensors() if tensor.shape and tensor.elements]
        most = max((tensor.elements for tensor in tensors), default=0)
        rows |= {tensor.shape[-1] * tensor.dtype.size for tensor in tensors if tensor.elements == most}
    if rows and not any(row % _BLOCK_BYTES for row in rows):
        message = f"rows end on a {_BLOCK_BYTES}-byte boundary in {_in_all(op, cases)}, so no tail is tried"
        yield Gap("alignment", op, "shape", message)


def _repeats(op: str, cases: Sequence[Case]) -> Iterator[Gap]:
    firsts: dict[bytes, Case] = {}
    repeats = []
    for case in cases:
        content = ascii(replace(case, name="", id="", line=None, tags=()))
        first = firsts.setdefault(hashlib.sha256(content.encode()).digest(), case)
        if first is not case:
            repeats.append(f"{case.name} repeats {first.name}")
    if repeats:
        more = f", and {len(repeats) - _NAMED:,} more" if len(repeats) > _NAMED else ""
        yield Gap("repeated_cases", op, "", f"repeated cases of {op}: {', '.join(repeats[:_NAMED])}{more}")


def _untried_dtypes(by_operator: Mapping[str, Sequence[Case]], specs: Mapping[str, OpSpec]) -> Iterator[Gap]:
    supporter: dict[dtypes.DType, str] = {}
    tried = set()
    for op, cases in by_operator.items():
        op_spec = specs.get(op)
        tried |= {dtype for case in cases for dtype in _leading_dtypes(case, op_spec)}
        for dtype in op_spec.leading_dtypes() if op_spec else ():
            supporter.setdefault(dtype, op)
    if missing := [f"{dtype} ({supporter[dtype]})" for dtype in dtypes.ALL if dtype in supporter.keys() - tried]:
        yield Gap("dtype", "", "dtype", f"supported dtypes that no case tries: {', '.join(missing)}")


def _leading_dtypes(case: Case, op_spec: OpSpec | None) -> set[dtypes.DType | None]:
    """Those of the signature's first tensor, whose dtypes a spec lists."""
    name = op_spec.signature.first_tensor if op_spec else ""
    spec, output = case.spec(name), case.output(name)
    items = spec.items if isinstance(spec, ListSpec) else (spec,)
    leading: set[dtypes.DType | None] = {item.dtype for item in items if isinstance(item, TensorSpec)}
    return leading or {output.dtype if output else case.dtype}
