"""The aclnn functions that CANN generates from a definition: their names and parameters."""

from __future__ import annotations

import re
from dataclasses import dataclass

from harness.backends.ascendc.host.definition import Attribute, Definition, Port
from harness.backends.ascendc.source.text import folded
from harness.core import dtypes
from harness.core.opspec import Combination, short_name
from harness.core.signature import Parameter, Role, Signature


@dataclass(frozen=True)
class Function:
    """Inputs, then attributes, then outputs. An output with an input's name is that input, written in place."""

    name: str
    signature: Signature
    declared: tuple[Port | Attribute, ...]  # what each parameter stands for

    def combinations(self, definition: Definition) -> tuple[Combination, ...]:
        pairs = zip(self.signature.parameters, self.declared, strict=True)
        names = {declared.name: p.name for p, declared in pairs if p.type in ("tensor", "tensors")}
        return tuple(
            {
                names[port.name]: tuple(dtypes.BY_ACL[number] for number in allowed.dtypes if number in dtypes.BY_ACL)
                for port, allowed in zip(definition.ports, column, strict=True)
                if port.name in names
            }
            for column in definition.columns()
        )


def function_named(definition: Definition, op: str) -> Function | None:
    wanted = folded(short_name(op))
    for function in functions(definition):
        if folded(short_name(function.name)) in (wanted, wanted.removeprefix("inner")):
            return function
    return None


def functions(definition: Definition) -> list[Function]:
    """One for each version, and one more each that takes value-dependent inputs as tensors."""
    newest = max([0, *(port.version for port in definition.ports), *(each.version for each in definition.attributes)])
    suffixes = ("", "Tensor") if any(port.value_needed for port in definition.inputs) else ("",)
    return [_function(definition, version, suffix) for version in range(newest + 1) for suffix in suffixes]


def _function(definition: Definition, version: int, suffix: str) -> Function:
    inputs, outputs = ({port.name for port in ports} for ports in (definition.inputs, definition.outputs))
    pure = [port for port in definition.outputs if port.name not in inputs]
    pairs: list[tuple[Parameter, Port | Attribute]] = [
        *((_input(port, port.name in outputs, as_tensor=bool(suffix)), port) for port in definition.inputs),
        *((_attribute(attribute), attribute) for attribute in definition.attributes),
        *((_output(port, alone=len(definition.outputs) == 1), port) for port in pure),
    ]
    pairs = [(parameter, declared) for parameter, declared in pairs if declared.version <= version]
    name = f"aclnn{definition.type}{f'V{version}' if version else ''}{suffix}"
    return Function(name, Signature(tuple(p for p, _ in pairs)), tuple(declared for _, declared in pairs))


def _input(port: Port, in_place: bool, as_tensor: bool) -> Parameter:
    kind: str = port.passed_as or ("tensors" if port.presence == "list" else "tensor")
    if port.value_needed and not as_tensor and not port.passed_as:
        given = set(port.dtypes or port.any_dtypes)
        kind = "floats" if dtypes.FP32.acl in given else "bools" if given == {dtypes.BOOL.acl} else "ints"
    optional = port.presence == "optional"
    name = _camel(port.name) + ("Ref" if in_place else "Optional" if optional else "")
    return Parameter(name, kind, "inout" if in_place else "in", optional, _aliases(port.name, name))


def _attribute(attribute: Attribute) -> Parameter:
    """A case may leave out one that has a default."""
    optional = attribute.presence == "optional"
    name = _camel(attribute.name) + ("Optional" if optional and attribute.type[-1] in "sg" else "")
    return Parameter(name, attribute.type, "in", optional, _aliases(attribute.name, name))


def _output(port: Port, alone: bool) -> Parameter:
    optional = port.presence == "optional"
    camel = _camel(port.name)
    suffixed = camel if camel.endswith("Out") else f"{camel}Out"
    name = ("out" if alone else suffixed) + "Optional" * optional
    role: Role = "dynamic" if port.shape_is_computed else "out"
    kind = "tensors" if port.presence == "list" else "tensor"
    return Parameter(name, kind, role, optional, _aliases(port.name, name, suffixed, f"{camel}Out"))


def _aliases(declared: str, name: str, *more: str) -> tuple[str, ...]:
    spellings = dict.fromkeys((declared, _camel(declared), name.removesuffix("Optional"), *more))
    return tuple(spelling for spelling in spellings if spelling != name)


def _camel(name: str) -> str:
    return re.sub(r"_+(\w)", lambda found: found[1].upper(), name)
