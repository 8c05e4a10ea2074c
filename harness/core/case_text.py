"""A case's arguments in a few words each, for a report."""

from __future__ import annotations

from harness.core.case import Case, Constant, ListSpec, Spec, TensorSpec

_ITEMS = 8
_LENGTH = 200


def arguments_text(case: Case) -> tuple[str, ...]:
    return tuple(f"{argument.name} {_text(argument.spec)}"[:_LENGTH] for argument in case.arguments)


def _text(spec: Spec) -> str:
    if spec is None:
        return "absent"
    if isinstance(spec, ListSpec):
        more = [f"and {len(spec.items) - _ITEMS:,} more"] if spec.items[_ITEMS:] else []
        return f"[{', '.join([*map(_text, spec.items[:_ITEMS]), *more])}]"
    if isinstance(spec, TensorSpec):
        strides = f" strides {list(spec.layout.strides)}" if spec.layout.strides else ""
        return f"{spec.dtype} {list(spec.shape)}{strides}"
    return repr(spec.data.value) if isinstance(spec.data, Constant) else "drawn"
