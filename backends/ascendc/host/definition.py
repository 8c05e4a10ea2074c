"""An operator's OpDef, as the host program reports it after running the constructor."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, fields, replace
from typing import Any, Literal, NamedTuple, TypeVar

from harness.core import dtypes
from harness.core.errors import CaseError

T = TypeVar("T")
ND = dtypes.FORMATS["ND"]


@dataclass(frozen=True)
class Port:
    """An input or an output. Dtypes and formats are their ACL numbers."""

    name: str
    presence: Literal["required", "optional", "list", "virtual"] = "required"
    dtypes: list[int] = field(default_factory=list)  # one for each column
    formats: list[int] = field(default_factory=list)
    any_dtypes: list[int] = field(default_factory=list)  # each goes with every column
    any_formats: list[int] = field(default_factory=list)
    dtype_follows: str | None = None
    format_follows: str | None = None
    shape_follows: str | None = None
    passed_as: Literal["scalar", "scalars"] | None = None
    converted_to: int | str | None = None  # a dtype, or the input that has it
    value_needed: bool = False
    strides: Literal["copied", "kept"] | None = None
    version: int = 0
    initial_values: list[tuple[str, float]] = field(default_factory=list)
    shape_is_computed: bool = False


@dataclass(frozen=True)
class Attribute:
    name: str
    presence: str = "required"
    type: str = "int64"  # of its parameter in the aclnn function
    default: Any = None
    version: int = 0


class StructField(NamedTuple):
    name: str
    type: str
    length: int  # 0 for a single value
    is_struct: bool


class Allowed(NamedTuple):
    """What one port may be in one column."""

    dtypes: list[int]
    formats: list[int]


@dataclass(frozen=True)
class Definition:
    """For one chip, whose configuration may override inputs and outputs."""

    type: str
    inputs: tuple[Port, ...]
    outputs: tuple[Port, ...]
    attributes: tuple[Attribute, ...]
    chips: Mapping[str, str]  # each with the place of its AddConfig
    kernel_names: tuple[str, ...]  # of its file and its function, the likeliest first
    inputs_read: frozenset[int]
    structs: Mapping[str, list[StructField]]  # each after those inside it
    struct_owners: Mapping[str, str]  # what REGISTER_TILING_DATA_CLASS gave each name
    strict_formats: bool
    launches_when_empty: bool

    @staticmethod
    def parse(reply: Mapping[str, Any], chip: str) -> Definition:
        config = reply["chips"].get(chip, {})
        names = (config.get("opFile.value"), config.get("opInterface.value"), reply["name"])
        by_owner = reply["tiling_structs"]
        return Definition(
            type=reply["name"],
            inputs=_ports(reply["inputs"], config.get("inputs", ())),
            outputs=_ports(reply["outputs"], config.get("outputs", ())),
            attributes=tuple(_made(Attribute, attribute) for attribute in reply["attributes"]),
            chips={name: each["location"] for name, each in reply["chips"].items()},
            kernel_names=tuple(filter(None, names)),
            inputs_read=frozenset(reply["inputs_read"]),
            structs={s["name"]: [StructField(**f) for f in s["fields"]] for each in by_owner.values() for s in each},
            struct_owners={owner: structs[-1]["name"] for owner, structs in by_owner.items()},
            strict_formats=reply.get("strict_formats", False),
            launches_when_empty=reply.get("launches_when_empty", False),
        )

    @property
    def ports(self) -> tuple[Port, ...]:
        return (*self.inputs, *self.outputs)

    def columns(self) -> Iterator[list[Allowed]]:
        """Each with one entry for each port."""
        lengths = {len(values) for port in self.ports for values in (port.dtypes, port.formats) if len(values) > 1}
        if len({len(port.dtypes) for port in self.ports if len(port.dtypes) > 1}) > 1:
            counts = ", ".join(f"{port.name} has {len(port.dtypes)}" for port in self.ports if port.dtypes)
            raise CaseError(f"the DataType lists of {self.type} differ in length: {counts}")
        for column in range(max((len(p.dtypes) for p in self.ports if len(p.dtypes) > 1), default=max(lengths or {1}))):
            yield [self._allowed(port, column) for port in self.ports]

    def input_named(self, name: str) -> int:
        for position, port in enumerate(self.inputs):
            if port.name == name:
                return position
        raise CaseError(f"the definition of {self.type} refers to the input '{name}', which it does not have")

    def _allowed(self, port: Port, column: int) -> Allowed:
        typed, formatted = self._leader(port, "dtype_follows"), self._leader(port, "format_follows")
        return Allowed(
            typed.any_dtypes or typed.dtypes[column : column + 1] or typed.dtypes[-1:],
            formatted.any_formats or formatted.formats[column : column + 1] or formatted.formats[-1:] or [ND],
        )

    def _leader(self, port: Port, link: str) -> Port:
        for _ in self.ports:
            if name := getattr(port, link):
                port = self.inputs[self.input_named(name)]
        return port


def _made(kind: type[T], declared: Mapping[str, Any]) -> T:
    known = {each.name for each in fields(kind)}  # type: ignore[arg-type]
    return kind(**{key: value for key, value in declared.items() if key in known})


def _ports(general: list[dict[str, Any]], for_chip: list[dict[str, Any]]) -> tuple[Port, ...]:
    ports = {declared["name"]: _made(Port, declared) for declared in general}
    for declared in for_chip:
        base = ports.get(declared["name"], Port(""))
        cleared: dict[str, Any] = {f"any_{key}": [] for key in ("dtypes", "formats") if key in declared}
        ports[declared["name"]] = replace(base, **(cleared | declared))
    return tuple(port for port in ports.values() if port.presence != "virtual")
