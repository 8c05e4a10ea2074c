"""A case's arguments one by one, with each item of a list counted as an operand of its own."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

from harness.core.case import Case, Inputs, ListSpec, Spec, TensorSpec


@dataclass(frozen=True)
class Operand:
    argument: str
    path: tuple[int, ...] = ()  # its position in a list, which may lie in another

    def __str__(self) -> str:
        return self.argument + "".join(f"[{index}]" for index in self.path)

    def value(self, inputs: Inputs) -> Any:
        value = inputs[self.argument]
        for index in self.path:
            value = value[index]
        return value

    def with_value(self, inputs: Inputs, value: Any) -> Inputs:
        return {**inputs, self.argument: _put_value(inputs[self.argument], self.path, value)}

    def with_spec(self, case: Case, spec: Spec) -> Case:
        arguments = (
            replace(argument, spec=_put_spec(argument.spec, self.path, spec))
            if argument.name == self.argument
            else argument
            for argument in case.arguments
        )
        return replace(case, arguments=tuple(arguments))


def operands(case: Case) -> dict[Operand, Spec]:
    """Every tensor, scalar and plain value that is not absent."""
    return dict(item for argument in case.arguments for item in _items(Operand(argument.name), argument.spec))


def tensor_operands(case: Case) -> dict[Operand, TensorSpec]:
    return {operand: spec for operand, spec in operands(case).items() if isinstance(spec, TensorSpec)}


def _items(operand: Operand, spec: Spec) -> Iterator[tuple[Operand, Spec]]:
    if isinstance(spec, ListSpec):
        for index, item in enumerate(spec.items):
            yield from _items(Operand(operand.argument, (*operand.path, index)), item)
    elif spec is not None:
        yield operand, spec


def _put_value(whole: Any, path: tuple[int, ...], value: Any) -> Any:
    if not path:
        return value
    items = list(whole)
    items[path[0]] = _put_value(items[path[0]], path[1:], value)
    return type(whole)(items)


def _put_spec(whole: Spec, path: tuple[int, ...], spec: Spec) -> Spec:
    if not path:
        return spec
    assert isinstance(whole, ListSpec)
    items = list(whole.items)
    items[path[0]] = _put_spec(items[path[0]], path[1:], spec)
    return replace(whole, items=tuple(items))
