"""One case, from its fields after defaults and matrix have been applied."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

from harness.cases import yaml_values as read
from harness.cases.yaml_arguments import INHERITED_KEYS, MAX_READ_CHARACTERS, ArgumentReader
from harness.cases.yaml_data import DataReader, data_key
from harness.cases.yaml_layers import SECTIONS, Fields
from harness.cases.yaml_settings import (
    SETTINGS,
    STANDARD_KEYS,
    distinct_names,
    read_expectation,
    read_outputs,
    read_standard,
)
from harness.core import dtypes
from harness.core.case import Argument, Case, Spec
from harness.core.errors import suggest
from harness.core.yaml_nodes import Invalid, Node, Problems

ROLE_KEYS = ("order", "positional", "constructor", "receiver")
CASE_KEYS = ("name", "matrix", *SECTIONS, *INHERITED_KEYS, *STANDARD_KEYS, "expect", *SETTINGS, *ROLE_KEYS)

_ANY_NUMBERS = DataReader(dtypes.COMPLEX128)


class CaseReader:
    """Reads the cases of one file. What is written alike is read once and shared."""

    def __init__(self, problems: Problems) -> None:
        self._problems = problems
        self._readers: dict[str, Callable[[Node], Any]] = {
            **SETTINGS,
            "expect": lambda node: read_expectation(node, problems),
            "outputs": lambda node: read_outputs(node, problems),
        }
        # These are read again for each tensor that takes them, with its dtype.
        self._checks: dict[str, Callable[[Node], Any]] = {
            "dtype": read.dtype,
            "shape": read.shape,
            "specials": lambda node: tuple(map(_ANY_NUMBERS.real, read.sequence(node, "[nan, inf, 0]"))),
            **{key: partial(_ANY_NUMBERS.drawn, key) for key in ("range", "normal", "value")},
        }
        self._known: dict[tuple[str, str], Any] = {}
        self._argument_readers: dict[tuple[tuple[str, str], ...], ArgumentReader] = {}
        self._characters_read = 0
        self._missing_op: Node | None = None

    def settings(self, fields: Fields) -> dict[str, Any]:
        """The fields of Case that need no argument. `null` takes back what the defaults say."""
        values = {}
        for key, node in fields.items():
            if node.is_null:
                continue
            if key in self._readers:
                values[key] = self._once(key, self._readers[key], node)
            elif key in self._checks:
                self._once(key, self._checks[key], node)
        if parts := {key: fields[key] for key in STANDARD_KEYS if key in fields and not fields[key].is_null}:
            node = Node(parts, 0, None)
            values["standard"] = self._once("standard", lambda _: read_standard(parts, self._problems), node)
        self._problems.attempt(data_key, fields)
        return values

    def case(self, name: str, node: Node, fields: Fields, taken: set[str]) -> Case:
        """As much of it as can be read, so that its names are checked even where it has other problems.

        `taken` gains the keys that its tensors took from it.
        """
        before = self._problems.count
        values = self.settings(fields)
        if "op" not in values:
            self._missing_op = self._missing_op or node.missing("op")  # one line at the top mends them all
            self._problems.add(self._missing_op, "no operator is named", "add a line such as 'op: aclnnAdd'")
        specs = self._specs(fields, taken)
        if self._problems.count == before:
            self._problems.attempt(_check_in_place, specs, fields)
        arguments = self._problems.attempt(_arguments, specs, fields) or ()
        given: dict[str, Any] = {"op": ""} | {key: value for key, value in values.items() if value is not None}
        return Case(name, self._problems.file, arguments=arguments, line=node.line, **given)

    def _once(self, key: str, read_node: Callable[[Node], Any], node: Node) -> Any:
        known_as = (key, node.source)
        if known_as not in self._known:
            self._spend(len(node.source))
            if (value := self._problems.attempt(read_node, node)) is None:
                return None
            self._known[known_as] = value
        return self._known[known_as]

    def _spend(self, characters: int) -> None:
        """A matrix can multiply a long list of values as surely as an alias can."""
        self._characters_read += characters
        if self._characters_read > MAX_READ_CHARACTERS:
            self._problems.stop(f"the cases expand to more than the limit of {MAX_READ_CHARACTERS:,} characters")

    def _specs(self, fields: Fields, taken: set[str]) -> dict[str, Spec]:
        inherited = {key: fields[key] for key in INHERITED_KEYS if key in fields and not fields[key].is_null}
        source = tuple([(key, node.source) for key, node in inherited.items()])
        if source not in self._argument_readers:
            self._argument_readers[source] = ArgumentReader(self._problems, self._spend)
        reader = self._argument_readers[source]
        specs: dict[str, Spec] = {}
        for section, example in (("inputs", "{x: {shape: [2, 3]}}"), ("params", "{axis: 1}")):
            if section not in fields or fields[section].is_null:
                continue
            for name, node in (self._problems.attempt(read.mapping, fields[section], example) or {}).items():
                if name in specs:
                    self._problems.add(node, f"'{name}' is under both 'inputs' and 'params'", "keep one")
                specs[name], keys = self._problems.attempt(reader.read, node, section == "inputs", inherited) or (
                    None,
                    (),
                )
                taken.update(keys)
        return specs


def _arguments(specs: dict[str, Spec], fields: Fields) -> tuple[Argument, ...]:
    arguments = {name: Argument(name, spec) for name, spec in specs.items()}
    for key in ROLE_KEYS:
        if key not in fields or fields[key].is_null:
            continue
        names = distinct_names(fields[key])
        for name in names:
            if name not in specs:
                raise Invalid(fields[key], f"the case has no input or parameter '{name}'", suggest(name, specs))
            change: dict[str, Any] = {"order": {}, "positional": {"positional": True}}.get(key, {"use": key})
            arguments[name] = replace(arguments[name], **change)
        if key == "order":
            arguments = {name: arguments[name] for name in names} | arguments
    return tuple(arguments.values())


def _check_in_place(specs: dict[str, Spec], fields: Fields) -> None:
    outputs = fields["outputs"].value if "outputs" in fields and fields["outputs"].is_mapping else {}
    for name in outputs.keys() & specs.keys():
        if outputs[name].is_null:
            raise Invalid(outputs[name], f"'{name}' is an input, so it cannot be an absent output", "write {}")
        for key, node in outputs[name].value.items():
            if key not in STANDARD_KEYS:
                raise Invalid(node, f"'{key}' has no effect on an output written in place", "put it on the input")
