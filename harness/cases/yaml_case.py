"""One case, from its fields after defaults and matrix have been applied."""

from __future__ import annotations

from collections.abc import Callable, Collection
from dataclasses import replace
from functools import partial
from typing import Any

from harness.cases import yaml_values as read
from harness.cases.arithmetic import words_in
from harness.cases.yaml_arguments import INHERITED_KEYS, MAX_READ_CHARACTERS, ArgumentReader
from harness.cases.yaml_data import DataReader, data_key
from harness.cases.yaml_dims import conditions, read_dims, with_numbers
from harness.cases.yaml_layers import SECTIONS, Fields
from harness.cases.yaml_outputs import input_named, read_outputs, with_inputs
from harness.cases.yaml_settings import (
    SETTINGS,
    STANDARD_KEYS,
    distinct_names,
    read_expectation,
    read_standard,
)
from harness.core import dtypes
from harness.core.case import Argument, Case, Spec, contiguous_strides
from harness.core.errors import suggest
from harness.core.operands import tensor_operands
from harness.core.yaml_nodes import MAX_DEPTH, Invalid, Node, Problems, Reported

ROLE_KEYS = ("order", "positional", "constructor", "receiver")
CASE_KEYS = (
    "name",
    "matrix",
    "dims",
    "where",
    *SECTIONS,
    *INHERITED_KEYS,
    *STANDARD_KEYS,
    "expect",
    *SETTINGS,
    *ROLE_KEYS,
)

_DIMS_DISCOUNT = 4  # working out formulas costs less than reading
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

    def check_settings(self, fields: Fields, dims: Collection[str]) -> None:
        """Of a layer by itself. What mentions one of these dims has no value yet."""
        self._settings({key: node for key, node in fields.items() if not (dims and words_in(node.source) & {*dims})})

    def _settings(self, fields: Fields) -> dict[str, Any]:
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
        dims = self._problems.attempt(read_dims, fields) or {}
        if dims:
            self._spend(sum(len(node.source) for node in fields.values()) // _DIMS_DISCOUNT)
            fields = self._problems.attempt(with_numbers, fields, dims) or fields
        if self._problems.count > before:  # every formula would be blamed for it
            fields = {key: node for key, node in fields.items() if key in ("op", "golden", "device")}
        values = self._settings(fields)
        if "dims" in fields or "where" in fields:
            values |= {"dims": tuple(dims.items()), "where": self._problems.attempt(conditions, fields) or ()}
        if "op" not in values:
            self._missing_op = self._missing_op or node.missing("op")  # one line at the top fixes them all
            self._problems.add(self._missing_op, "no operator is named", "add a line such as 'op: aclnnAdd'")
        specs = self._specs(fields, taken)
        if self._problems.count == before and "outputs" in values:
            values["outputs"] = self._problems.attempt(with_inputs, values["outputs"], fields["outputs"], specs)
        arguments = self._problems.attempt(_arguments, specs, fields) or ()
        given: dict[str, Any] = {"op": ""} | {key: value for key, value in values.items() if value is not None}
        case = Case(name, self._problems.file, arguments=arguments, line=node.line, **given)
        return _as_views(case) if case.strided else case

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
        entries: dict[str, tuple[Node, bool]] = {}
        for section, example in (("inputs", "{x: {shape: [2, 3]}}"), ("params", "{axis: 1}")):
            if section not in fields or fields[section].is_null:
                continue
            for name, node in (self._problems.attempt(read.mapping, fields[section], example) or {}).items():
                if name in entries:
                    self._problems.add(node, f"'{name}' is under both 'inputs' and 'params'", "keep one")
                entries[name] = node, section == "inputs"
        specs: dict[str, Spec] = dict.fromkeys(entries)
        done: dict[str, bool] = {}  # whether each could be read

        def read_entry(name: str, waiting: tuple[str, ...] = ()) -> None:
            node, is_input = entries[name]
            done[name], model = False, None
            if like := node.value.get("like") if node.is_mapping else None:
                other = read.text(like)
                if other in (*waiting, name) or len(waiting) > MAX_DEPTH:
                    raise Invalid(like, f"'like' goes round in a circle: {' -> '.join((*waiting, name, other))}")
                if other in entries and other not in done:
                    read_entry(other, (*waiting, name))
                if not done.get(other, True):
                    raise Reported
                model = input_named(like, specs)
            specs[name], keys = reader.read(name, node, is_input, inherited, model)
            done[name] = True
            taken.update(keys)

        for name in entries:
            if name not in done:
                self._problems.attempt(read_entry, name)
        return specs


def _as_views(case: Case) -> Case:
    """Transposed and with gaps by turns, since a kernel may get either right, or only operands that are alike."""
    free = {o: spec for o, spec in tensor_operands(case).items() if spec.layout.may_be_strided and spec.elements > 1}
    for turn, (operand, spec) in enumerate(free.items()):
        if turn % 2 == 0 and sum(size > 1 for size in spec.shape) > 1:
            strides = contiguous_strides(spec.shape[::-1])[::-1]
        else:
            strides = tuple(2 * stride for stride in contiguous_strides(spec.shape))
        case = operand.with_spec(case, replace(spec, layout=replace(spec.layout, strides=strides)))
    return case


def _shaped_like(name: str, fields: Fields) -> str | None:
    node = fields["inputs"].value.get(name) if "inputs" in fields and fields["inputs"].is_mapping else None
    own = node.value if node and node.is_mapping else {}
    return own["like"].value if "like" in own and not own.keys() & {"shape", "shapes", "count"} else None


def _arguments(specs: dict[str, Spec], fields: Fields) -> tuple[Argument, ...]:
    arguments = {name: Argument(name, spec, like=_shaped_like(name, fields)) for name, spec in specs.items()}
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
