"""A suite as it is being written: its fields, its text, and the cases that the text gives."""

from __future__ import annotations

import json
import math
import textwrap
from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any

from harness.authoring.subject import Subject
from harness.cases.yaml_format import read_cases
from harness.core.case import Case
from harness.core.dtypes import DType

Fields = dict[str, Any]

_WIDTH = 120


class Text(str):
    """A parameter's text, which no reader may take for a number or a formula."""


@dataclass(frozen=True)
class Item:
    """One entry of `cases`."""

    name: str
    comment: str = ""
    fields: Fields = field(default_factory=dict)
    columns: tuple[int, ...] | None = None  # None is all
    axes: Mapping[str, Any] = field(default_factory=dict)  # of its own matrix


@dataclass(frozen=True)
class Draft:
    subject: Subject
    file: Path
    golden: Fields  # the keys that name it
    dims: Mapping[str, int]
    inputs: Mapping[str, Fields]
    params: Fields
    columns: tuple[int, ...]  # those that the golden can compute
    states_outputs: bool = True  # whether the outputs' dtypes must be written, since the golden's may differ

    def text(self, items: Sequence[Item], comments: Sequence[str] = ()) -> str:
        lines = [line for comment in comments for line in _comment(comment, "")]
        columns = self.columns if items[1:] else items[0].columns or self.columns
        head = {"op": self.subject.name, **self.golden, "matrix": self._axis(columns), "dims": self.dims}
        params = {name: value for name, value in self.params.items() if name not in self.subject.columns[0].params}
        inputs = {name: fields | self._constant(name) for name, fields in self.inputs.items()}
        for key, value in (head | {"inputs": inputs, "params": params, "outputs": self._outputs()}).items():
            lines += _lines(key, value, "", spread=key == "inputs") if value else ()
        lines.append("cases:")
        for item in items:
            matrix = ({} if item.columns in (None, columns) else self._axis(item.columns or ())) | dict(item.axes)
            lines += [*_comment(item.comment, "  "), f"  - name: {item.name}"]
            for key, value in (({"matrix": matrix} if matrix else {}) | item.fields).items():
                lines += _lines(key, value, "    ")
        return "\n".join(lines) + "\n"

    def cases(self, item: Item) -> list[Case]:
        """Read from the text, so that what is tried is what is written. Raises InvalidFiles."""
        return read_cases(self.text([item]), self.file)

    def dtype(self, column: int, name: str) -> DType:
        dtypes = self.subject.columns[column].dtypes
        return dtypes.get(name) or dtypes[self._leader]

    def main_dtype(self, column: int) -> DType:
        return self.dtype(column, self.subject.main_tensor.name if self.subject.main_tensor else "")

    def label(self, column: int) -> str:
        """Its dtypes, each once unless that would name two columns alike."""
        words = [
            [str(value) for key, value in entry.items() if not key.startswith("params.")]
            + [self.dtype(index, name).name for name in self.subject.signature.outputs[:1] if own.params]
            for index, (entry, own) in enumerate(zip(self._entries, self.subject.columns, strict=True))
        ]
        short = ["_".join(dict.fromkeys(each)) for each in words]
        alike = {repr(entry) for label, entry in zip(short, self._entries, strict=True) if label == short[column]}
        return short[column] if len(alike) == 1 else "_".join(words[column])

    def with_few_columns(self, plans: Mapping[int, Hashable]) -> Draft:
        """Enough to give each tensor each of its dtypes, and to get each plan. Plain formats come first."""
        columns, kept, seen = self.subject.columns, list[int](), set[Hashable]()
        for column in sorted(self.columns, key=lambda column: len(columns[column].formats)):
            if not (traits := {plans[column], *columns[column].dtypes.items()}) <= seen:
                kept.append(column)
                seen |= traits
        return replace(self, columns=tuple(sorted(kept)))

    @property
    def has_one_dtype(self) -> bool:
        """Whether the columns differ in the case's `dtype` alone, and an input takes that."""
        is_taken = any("like" not in fields and not self._constant(name) for name, fields in self.inputs.items())
        return is_taken and all(len(entry) == 1 for entry in self._entries)

    @property
    def _leader(self) -> str:
        return self.subject.signature.first_tensor

    @cached_property
    def _stated(self) -> list[dict[tuple[str, str], str]]:
        """For each column, the dtypes and formats that do not follow from the first tensor's dtype."""
        columns, outputs = self.subject.columns, self.subject.signature.outputs
        stated: list[dict[tuple[str, str], str]] = [{} for _ in columns]
        for name in dict.fromkeys(name for column in columns for name in column.dtypes):
            model = self.inputs.get(name, {}).get("like", self._leader)
            follows = all(self.dtype(index, name) == self.dtype(index, model) for index in range(len(columns)))
            for index, column in enumerate(columns):
                if (self.states_outputs and name in column.dtypes) if name in outputs else not follows:
                    stated[index][name, "dtype"] = self.dtype(index, name).name
        for name in dict.fromkeys(name for column in columns for name in column.formats):
            for index, column in enumerate(columns):
                if name in column.formats:
                    stated[index][name, "format"] = column.formats[name]
        return stated

    @cached_property
    def _shared(self) -> dict[tuple[str, str], str]:
        first, *others = self._stated
        return {place: value for place, value in first.items() if all(other.get(place) == value for other in others)}

    @cached_property
    def _entries(self) -> list[Fields]:
        outputs = self.subject.signature.outputs
        return [
            {"dtype": self.dtype(column, self._leader).name}
            | {
                f"{'outputs' if name in outputs else 'inputs'}.{name}.{key}": value
                for (name, key), value in stated.items()
                if (name, key) not in self._shared
            }
            | {f"params.{name}": value for name, value in self.subject.columns[column].params.items()}
            for column, stated in enumerate(self._stated)
        ]

    def _constant(self, name: str) -> Fields:
        """What all columns say of a tensor."""
        return {key: value for (owner, key), value in self._shared.items() if owner == name}

    def _axis(self, columns: Sequence[int]) -> Fields:
        if self.has_one_dtype:
            return {"dtype": list(dict.fromkeys(self._entries[column]["dtype"] for column in columns))}
        return {"dtypes": {self.label(column): self._entries[column] for column in columns}}

    def _outputs(self) -> Fields:
        written = self.subject.written
        outputs = {each.name: self._constant(each.name) if each.is_pure_output else {} for each in written}
        is_plain = len(written) == 1 and written[0].role == "out" and not any(outputs.values())
        return {} if is_plain else outputs


def flow(value: Any) -> str:
    if isinstance(value, Mapping):
        return "{" + ", ".join(f"{key}: {flow(item)}" for key, item in value.items()) + "}"
    if isinstance(value, list | tuple):
        return "[" + ", ".join(map(flow, value)) + "]"
    if value == math.inf:
        return ".inf"
    if isinstance(value, Text) or value is None or isinstance(value, bool):
        return json.dumps(value)
    return json.dumps(value) if isinstance(value, str) and any(mark in value for mark in ",:#") else str(value)


def _lines(key: str, value: Any, indent: str, spread: bool = False) -> Iterator[str]:
    line = f"{indent}{key}: {flow(value)}"
    if isinstance(value, Mapping) and (spread or len(line) > _WIDTH):
        yield f"{indent}{key}:"
        for inner, item in value.items():
            yield from _lines(inner, item, f"{indent}  ")
    else:
        yield line


def _comment(text: str, indent: str) -> list[str]:
    printable = "".join(character if character.isprintable() else " " for character in text)
    start = f"{indent}# "
    return textwrap.wrap(
        printable, _WIDTH, initial_indent=start, subsequent_indent=start, break_long_words=False, break_on_hyphens=False
    )
