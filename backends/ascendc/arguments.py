"""The checks that a generated aclnn function makes before tiling: NULL pointers, dtypes and formats."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import torch

from harness.backends.aclnn import abi
from harness.backends.aclnn.host_runtime import HostRuntime
from harness.backends.aclnn.runtime import TensorDescriptor
from harness.backends.ascendc.host.definition import ND, Allowed, Attribute, Definition, Port
from harness.backends.ascendc.host.functions import Function
from harness.backends.ascendc.host.program import HostTensor
from harness.backends.ascendc.kernel.build import Kinds
from harness.backends.ascendc.kernel.constants import dtype_names, format_names
from harness.core import dtypes, statuses
from harness.core.case import Shape, contiguous_strides, span
from harness.core.errors import Refusal, Unverified
from harness.core.signature import DESCRIPTOR_TYPES, Parameter, Signature
from harness.tensors.raw import bytes_of

_PLAIN_FORMATS = {dtypes.FORMATS[name] for name in ("ND", "NC", "NCL", "NCHW", "NHWC", "HWCN", "NCDHW", "NDHWC")}
_MAX_RANK = 8
_COLUMNS_LISTED = 12


@dataclass(frozen=True, eq=False)
class Operand:
    """One tensor that the kernel will get."""

    name: str
    elements: torch.Tensor  # or its bytes, for a packed dtype and where a hand-written function launches the kernel
    dtype: int
    format: int
    shape: Shape
    storage_shape: Shape
    handle: int | None = None  # of the caller's descriptor
    on_host: bool = False
    strides: Shape | None = None  # where it goes to the kernel as it lies, although it is not contiguous

    @property
    def address(self) -> int:
        return address_of(self.elements)

    @property
    def size(self) -> int:
        """In bytes."""
        if self.handle and (self.is_blocked or self.strides):
            return math.prod(self.storage_shape) * self.elements.element_size()
        return self.elements.numel() * self.elements.element_size()

    @property
    def needs_copy(self) -> bool:
        return self.on_host or not (self.is_blocked or self.strides or self.elements.is_contiguous())

    def described(self, with_data: bool = False) -> HostTensor:
        data = bytes_of(self.elements).tobytes() if with_data or self.on_host else None
        return HostTensor(self.dtype, self.format, self.shape, self.storage_shape, data, self.strides or ())

    @property
    def is_blocked(self) -> bool:
        """Whether its format lays it out, so that strides mean nothing."""
        return self.format not in _PLAIN_FORMATS


@dataclass(frozen=True)
class Arguments:
    """In the definition's order. Each input and output has a list, which is empty where it is absent."""

    inputs: list[list[Operand]]
    outputs: list[list[Operand]]
    attributes: list[tuple[Attribute, Any]]
    kinds: Kinds


def bind(runtime: HostRuntime, definition: Definition, function: Function, passed: Sequence[Any]) -> Arguments:
    """Raises Refusal."""
    parameters = function.signature.parameters
    # NULL stands for the default of any attribute that has one.
    checked = [
        replace(p, type="string") if p.optional and _is_null(a) else p for p, a in zip(parameters, passed, strict=False)
    ]
    if problem := abi.mismatch(Signature((*checked, *parameters[len(checked) :])), passed):
        raise Refusal(statuses.PARAM_INVALID, problem, malformed=True)
    tensors: dict[str, list[Operand]] = {}
    from_host: dict[str, tuple[str, Any]] = {}
    values = {attribute.name: attribute.default for attribute in definition.attributes}
    for parameter, declared, argument in zip(parameters, function.declared, passed, strict=True):
        if _is_null(argument) and (parameter.optional or parameter.type in (*DESCRIPTOR_TYPES, "string")):
            if not parameter.optional:
                raise Refusal(statuses.PARAM_NULLPTR, f"{parameter.name} is NULL")
        elif parameter.type in ("tensor", "tensors"):
            tensors[declared.name] = _tensors(runtime, declared.name, parameter, abi.handle_of(argument) or 0)
        elif isinstance(declared, Port):
            from_host[declared.name] = (parameter.type, _value(runtime, parameter, argument))
        else:
            values[declared.name] = _value(runtime, parameter, argument)
    members = [[_for_port(one, port) for one in tensors.get(port.name, [])] for port in definition.ports]
    return assemble(definition, members, from_host, [(a, values[a.name]) for a in definition.attributes])


def assemble(
    definition: Definition,
    members: Sequence[list[Operand]],
    from_host: dict[str, tuple[str, Any]],
    attributes: list[tuple[Attribute, Any]],
) -> Arguments:
    """`members` are the tensors of each port, and `from_host` the values in place of some. Raises NoColumn."""
    kinds = _kinds(definition, members, from_host)
    operands = []
    for port, given, (dtype, layout) in zip(definition.ports, members, kinds, strict=True):
        present = [_on_host(port.name, from_host[port.name][1], dtype)] if port.name in from_host else given
        operands.append([replace(one, format=layout) for one in present])
    count = len(definition.inputs)
    return Arguments(operands[:count], operands[count:], attributes, kinds)


def address_of(elements: torch.Tensor) -> int:
    """torch gives an empty tensor none."""
    return elements.untyped_storage().data_ptr() + int(elements.storage_offset()) * elements.element_size()


def is_dense(shape: Shape, strides: Shape) -> bool:
    pairs = zip(shape, strides, contiguous_strides(shape), strict=False)
    return 0 in shape or all(size == 1 or stride == dense for size, stride, dense in pairs)


def _for_port(operand: Operand, port: Port) -> Operand:
    if port.strides != "kept" or not operand.needs_copy:
        return operand
    strides = tuple(operand.elements.stride())
    return replace(operand, strides=strides, storage_shape=(span(operand.shape, strides, 0),))


def _is_null(argument: Any) -> bool:
    return abi.type_of(argument) in (*DESCRIPTOR_TYPES, "pointer", "string") and abi.handle_of(argument) is None


def _value(runtime: HostRuntime, parameter: Parameter, argument: Any) -> Any:
    if parameter.type == "string":
        return abi.pointer("string", abi.handle_of(argument)).value.decode()
    if parameter.type not in DESCRIPTOR_TYPES:
        return abi.C_TYPES[parameter.type](argument.value).value
    content = runtime.content(parameter.type, abi.handle_of(argument) or 0)
    return [runtime.content("scalar", member) for member in content] if parameter.type == "scalars" else content


def _tensors(runtime: HostRuntime, name: str, parameter: Parameter, handle: int) -> list[Operand]:
    is_list = parameter.type == "tensors"
    operands = []
    for index, member in enumerate(runtime.content("tensors", handle) if is_list else [handle]):
        descriptor = runtime.content("tensor", member)
        title = f"{name}[{index}]" if is_list else name
        if len(descriptor.shape) > _MAX_RANK:
            raise Refusal(statuses.PARAM_INVALID, f"{title} has rank {len(descriptor.shape)}, above {_MAX_RANK}")
        stored = descriptor.shape if descriptor.format in _PLAIN_FORMATS else descriptor.storage_shape
        kind = (descriptor.dtype.acl, descriptor.format)
        elements = _packed(runtime, title, descriptor) if descriptor.dtype.is_coded else runtime.view(member)
        operands.append(Operand(title, elements, *kind, descriptor.shape, stored, member))
    return operands


def _packed(runtime: HostRuntime, name: str, descriptor: TensorDescriptor) -> torch.Tensor:
    """The bytes of a tensor whose dtype torch lacks."""
    if (
        descriptor.offset
        or descriptor.format not in _PLAIN_FORMATS
        or not is_dense(descriptor.shape, descriptor.strides)
    ):
        raise Unverified(f"{name} is {descriptor.dtype} and not contiguous, which is not modelled")
    return runtime.memory(descriptor.address, descriptor.dtype.bytes_for(math.prod(descriptor.shape)))


def _on_host(name: str, value: Any, dtype: int) -> Operand:
    if dtype not in dtypes.BY_ACL:
        raise Unverified(f"passing {name} as DT_{dtype_names()[dtype]} is not modelled")
    numbers = value if isinstance(value, list) else [value]
    wide = torch.float64 if any(isinstance(number, float) for number in numbers) else None
    elements = torch.tensor(value, dtype=wide).to(dtypes.BY_ACL[dtype].to_torch())
    return Operand(name, elements, dtype, ND, tuple(elements.shape), tuple(elements.shape), on_host=True)


def _kinds(definition: Definition, tensors: Sequence[list[Operand]], from_host: dict[str, tuple[str, Any]]) -> Kinds:
    """The column that the tensors fit. Of several, the first that needs the fewest changes."""
    columns = list(definition.columns())
    fitting = []
    for column in columns:
        if kinds := _fit(definition, column, tensors):
            each = zip(definition.ports, kinds, tensors, strict=True)
            fitting.append((sum(_changes(*one, from_host) for one in each), kinds))
    if fitting:
        return min(fitting, key=lambda each: each[0])[1]
    present = list(map(bool, tensors))
    given = ", ".join(
        dict.fromkeys(f"{one.name} {label([one.dtype], [one.format])}" for each in tensors for one in each)
    )
    rows = dict.fromkeys(
        f"({', '.join(label(*allowed) for allowed, shown in zip(column, present, strict=True) if shown)})"
        for column in columns
    )
    listed = ", ".join(list(rows)[:_COLUMNS_LISTED]) + (", ..." if len(rows) > _COLUMNS_LISTED else "")
    raise NoColumn(statuses.PARAM_INVALID, f"{definition.type} does not take {given}; its definition lists {listed}")


class NoColumn(Refusal):
    """The definition does not list these dtypes and formats together."""


def _fit(definition: Definition, column: Sequence[Allowed], tensors: Sequence[list[Operand]]) -> Kinds | None:
    kinds: list[tuple[int, int]] = []
    for port, members, (allowed_dtypes, allowed_formats) in zip(definition.ports, tensors, column, strict=True):
        if port.dtype_follows and (leader := definition.input_named(port.dtype_follows)) < len(kinds):
            allowed_dtypes = [kinds[leader][0]]
        given = members[0].dtype if members else next(iter(allowed_dtypes), dtypes.FP32.acl)
        formats = [each for each in allowed_formats if all(_passes_as(one, each, definition) for one in members)]
        if not formats or (members and (given not in allowed_dtypes or any(one.dtype != given for one in members))):
            return None
        kinds.append((given, members[0].format if members and members[0].format in formats else formats[0]))
    for position, port in enumerate(definition.inputs):
        if (target := port.converted_to) is not None:
            converted = target if isinstance(target, int) else kinds[definition.input_named(target)][0]
            kinds[position] = (converted, kinds[position][1])
    return tuple(kinds)


def _passes_as(operand: Operand, layout: int, definition: Definition) -> bool:
    return operand.format == layout or (not definition.strict_formats and {operand.format, layout} <= _PLAIN_FORMATS)


def _changes(port: Port, kind: tuple[int, int], members: list[Operand], from_host: dict[str, tuple[str, Any]]) -> float:
    if port.name not in from_host:
        return sum(one.format != kind[1] for one in members)
    passed_as, value = from_host[port.name]
    dtype = dtypes.BY_ACL.get(kind[0])
    has_fractions = any(isinstance(number, float) for number in (value if isinstance(value, list) else [value]))
    if dtype is None or (has_fractions and dtype.kind != "float"):
        return math.inf
    return passed_as == "ints" and dtype != dtypes.INT64


def label(numbers: Sequence[int], formats: Sequence[int] = (ND,)) -> str:
    names = "/".join(str(dtypes.BY_ACL.get(number) or dtype_names()[number].lower()) for number in numbers)
    return names if list(formats) == [ND] else f"{names} {'/'.join(format_names()[each] for each in formats)}"
