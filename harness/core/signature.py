"""An operator's C parameters: their names, types and roles.

Written as `tensor x, tensor? bias, int64 axis, out y`. A `?` marks a pointer that may be NULL.
A role word comes first and implies `tensor` unless a type follows, as in `out tensors results`.
"""

from __future__ import annotations

import re
from collections.abc import Collection
from dataclasses import dataclass, field, replace
from functools import cache
from typing import Literal, cast

from harness.core.errors import unknown

# `dynamic` is an output whose shape depends on the data: the operator rewrites its descriptor.
Role = Literal["in", "out", "inout", "dynamic"]

DESCRIPTOR_TYPES = {
    "tensor": "aclTensor*",
    "tensors": "aclTensorList*",
    "scalar": "aclScalar*",
    "scalars": "aclScalarList*",
    "ints": "aclIntArray*",
    "floats": "aclFloatArray*",
    "bools": "aclBoolArray*",
}
INTEGER_TYPES = ("int8", "int16", "int32", "int64", "uint8", "uint16", "uint32", "uint64")
PLAIN_TYPES = {name: f"{name}_t" for name in INTEGER_TYPES} | {
    "bool": "bool",
    "float": "float",
    "double": "double",
    "string": "char*",
    "dtype": "aclDataType",
}
C_NAMES = DESCRIPTOR_TYPES | PLAIN_TYPES

_PARAMETER = re.compile(r"(?:(out|inout|dynamic)(\?)? +)?(?:(\w+)(\?)? +)?(\w+)")


@dataclass(frozen=True, slots=True)
class Parameter:
    name: str
    type: str  # a key of C_NAMES
    role: Role = "in"
    optional: bool = False
    aliases: tuple[str, ...] = field(default=(), compare=False)  # other names under which a case may give it

    @property
    def is_written(self) -> bool:
        return self.role != "in"

    @property
    def is_pure_output(self) -> bool:
        return self.role in ("out", "dynamic")

    def __str__(self) -> str:
        role = f"{self.role} " if self.is_written else ""
        return f"{role}{self.type}{'?' * self.optional} {self.name}"


@dataclass(frozen=True, slots=True)
class Signature:
    """The parameters of `<op>GetWorkspaceSize`, without the closing workspace size and executor."""

    parameters: tuple[Parameter, ...] = ()

    @staticmethod
    @cache
    def parse(text: str) -> Signature:
        return Signature(tuple(_parse_parameter(part.strip()) for part in text.split(",")))

    def __bool__(self) -> bool:
        """No parameters at all stand for unknown ones."""
        return bool(self.parameters)

    @property
    def inputs(self) -> tuple[Parameter, ...]:
        """All that a caller gives a value for."""
        return tuple(parameter for parameter in self.parameters if not parameter.is_pure_output)

    @property
    def outputs(self) -> tuple[str, ...]:
        """The names of the tensors that are only written."""
        return tuple(parameter.name for parameter in self.parameters if parameter.is_pure_output)

    @property
    def first_tensor(self) -> str:
        return next((parameter.name for parameter in self.parameters if parameter.type in ("tensor", "tensors")), "")

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(parameter.name for parameter in self.parameters)

    def spelt_as(self, used: Collection[str]) -> Signature:
        """With the aliases that a case uses in place of the names."""
        free = set(used) - set(self.names)
        if not free:
            return self
        parameters = []
        for parameter in self.parameters:
            aliases = () if parameter.name in used else parameter.aliases
            name = next((alias for alias in aliases if alias in free), parameter.name)
            free.discard(name)
            parameters.append(replace(parameter, name=name))
        return Signature(tuple(parameters))

    def takes_the_same_as(self, other: Signature | None) -> bool:
        """Whether the two differ only in their names."""
        mine, theirs = ([(p.type, p.is_pure_output) for p in each.parameters] for each in (self, other or Signature()))
        return mine == theirs

    def also_named_as(self, other: Signature | None) -> Signature:
        """With the other's names as aliases, where the two differ in nothing else."""
        if other is None or not self.takes_the_same_as(other):
            return self
        pairs = zip(self.parameters, other.names, strict=True)
        return Signature(tuple(replace(p, aliases=(*p.aliases, name)) for p, name in pairs))

    def __str__(self) -> str:
        return ", ".join(map(str, self.parameters))

    def as_c(self) -> str:
        return ", ".join(f"{C_NAMES[parameter.type]} {parameter.name}" for parameter in self.parameters)


def _parse_parameter(text: str) -> Parameter:
    match = _PARAMETER.fullmatch(text)
    if not match or not (match[1] or match[3]):
        raise ValueError(f"cannot read the parameter '{text}': write it like 'tensor x' or 'out y'")
    role, role_optional, type_name, optional, name = match.groups()
    if type_name and type_name not in C_NAMES:
        raise ValueError(unknown("parameter type", type_name, C_NAMES))
    return Parameter(name, type_name or "tensor", cast(Role, role or "in"), bool(optional or role_optional))


def is_axis(name: str) -> bool:
    """Whether a parameter's name says that it holds an axis, or several."""
    return (
        re.fullmatch(r"(start|end|begin|concat|split|reduce)?_?(dims?|ax[ie]s)\d?(optional)?", name.lower()) is not None
    )


def plain(name: str) -> str:
    """What the spellings of a parameter have in common."""
    return re.sub(r"(optional|ref)$", "", name.lower().replace("_", "")) or name.lower()
