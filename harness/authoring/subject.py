"""The operator that a suite is written for, as far as its header or source tells."""

from __future__ import annotations

import re
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from harness.core.case import Case, Shape
from harness.core.dtypes import DType
from harness.core.signature import Parameter, Signature, plain

# The names of tensors that usually hold one number.
ONE_NUMBER = re.compile(
    r"lr|learningrate|alpha|beta\d(power)?|epsilon|eps|rho|momentum|l[12]|lrpower|weightdecay|value|fillvalue|step"
    r"|(clipvalue)?(min|max)|start|stop|end|limit|delta|num|threshold|depth|(on|off)value|maxgradnorm"
)


@dataclass(frozen=True)
class Column:
    """The dtypes that its tensors may have together. One that is not named has the first tensor's, or the golden's."""

    dtypes: Mapping[str, DType]
    formats: Mapping[str, str] = field(default_factory=dict)  # where not ND
    params: Mapping[str, Any] = field(default_factory=dict)  # those that name an output's dtype


@dataclass(frozen=True)
class Plan:
    """What the operator's host code makes of a call."""

    refusal: str = ""  # its words
    status: int | None = None
    broke: bool = False  # it crashed or hung
    key: int = 0
    cores: int = 0
    data: bytes = b""
    shapes: tuple[Shape, ...] = ()  # of the outputs, where they are inferred


class Tiling(ABC):
    cores: int

    @abstractmethod
    def plan(self, case: Case, column: int, shapes: Sequence[Shape] | None) -> Plan:
        """`shapes` are the outputs', where the golden has told them."""

    @abstractmethod
    def renamed(self, names: Mapping[str, str]) -> Tiling:
        """For cases that call the parameters otherwise."""

    @abstractmethod
    def keys(self, column: int) -> set[int]:
        """Those that have a kernel."""


@dataclass(frozen=True)
class Subject:
    name: str
    origin: Path
    signature: Signature
    columns: tuple[Column, ...]
    lists_dtypes: bool  # whether any other dtype must be refused
    defaults: Mapping[str, Any] = field(default_factory=dict)
    words: tuple[str, ...] = ()  # that a parameter of text may take
    notes: tuple[str, ...] = ()
    tiling: Tiling | None = None
    folder: Path | None = None  # of its source
    is_generated: bool = False  # whether its function adds nothing to its definition

    @property
    def tensors(self) -> list[Parameter]:
        return [each for each in self.signature.inputs if each.type in ("tensor", "tensors")]

    @property
    def main_tensor(self) -> Parameter | None:
        """The input whose shape the others' are guessed from."""
        likely = [each for each in self.tensors if not ONE_NUMBER.fullmatch(plain(each.name))]
        return next(iter(likely or self.tensors), None)

    @property
    def parameters(self) -> list[Parameter]:
        return [each for each in self.signature.inputs if each.type not in ("tensor", "tensors")]

    @property
    def written(self) -> list[Parameter]:
        return [each for each in self.signature.parameters if each.is_written]

    def renamed(self, signature: Signature) -> Subject:
        """Under other names for the same parameters."""
        names = dict(zip(self.signature.names, signature.names, strict=True))

        def keyed(mapping: Mapping[str, Any]) -> dict[str, Any]:
            return {names[name]: value for name, value in mapping.items()}

        return replace(
            self,
            signature=signature,
            columns=tuple(
                Column(keyed(column.dtypes), keyed(column.formats), keyed(column.params)) for column in self.columns
            ),
            defaults=keyed(self.defaults),
            tiling=self.tiling and self.tiling.renamed(names),
        )

    @property
    def stem(self) -> str:
        """`add_rms_norm` for aclnnAddRmsNorm."""
        return re.sub(r"(?<=[a-z0-9])(?=[A-Z])", "_", self.name.removeprefix("aclnn")).lower()
