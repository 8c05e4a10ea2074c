"""Our own case files. docs/cases.md describes them."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from harness.cases import validate
from harness.cases import yaml_values as read
from harness.cases.formats import Format, Suite
from harness.cases.yaml_arguments import INHERITED_KEYS
from harness.cases.yaml_case import CASE_KEYS, CaseReader
from harness.cases.yaml_dims import meets_conditions
from harness.cases.yaml_kinds import is_case_file, other_kind
from harness.cases.yaml_layers import SECTIONS, Fields, overlay
from harness.cases.yaml_matrix import Axes, dim_axes, expand, read_axes
from harness.core.case import Case, ListSpec, ScalarSpec, Spec, TensorSpec
from harness.core.errors import InvalidFiles, Problem
from harness.core.text import read_text
from harness.core.yaml_nodes import MAX_PROBLEMS, Invalid, Node, Problems, parse

VERSION = 1
MAX_CASES = 200_000
MAX_ARGUMENTS = 4_000_000
SHARED_KEYS = tuple(key for key in CASE_KEYS if key != "name")
FILE_KEYS = ("version", "anchors", "defaults", "cases", *SHARED_KEYS)


class YamlFormat(Format):
    def claims(self, path: Path) -> bool:
        return is_case_file(path)

    def read(self, path: Path, suite: Suite) -> list[Case]:
        return read_cases(read_text(path), path, lambda cases: validate.check_names(cases, suite))


def read_cases(text: str, path: Path, check_names: Callable[[list[Case]], list[Problem]] | None = None) -> list[Case]:
    problems = Problems(path)
    root = parse(text, problems)
    if root is None or not root.is_mapping or "cases" not in root.value:
        if kind := other_kind(text):
            raise InvalidFiles([Problem(path, f"this is {kind[0]}, not a case file", suggestion=kind[1])])
        if root is None or not root.is_mapping:
            problems.stop("the file has no cases", 1, "it needs 'op' and a list under 'cases'")
    file = _File(root, problems, "dims" in text)
    cases = file.cases()
    bad_names = check_names(cases) if check_names else []
    if problems.count:
        # A golden or a parameter may only seem to be missing, because its key could not be read.
        bad_names = [p for p in bad_names if p.key not in ("op", "params") or p.suggestion.startswith("did you mean")]
    problems.raise_any([file.located(problem) for problem in bad_names])
    return cases


@dataclass(frozen=True)
class _Template:
    """An item of `cases`, before its matrix is expanded."""

    node: Node
    fields: Fields  # with the defaults
    axes: Axes
    own_keys: Fields  # what it says itself for all its tensors

    @property
    def size(self) -> int:
        return math.prod(map(len, self.axes.values()))

    @property
    def width(self) -> int:
        """Roughly how many arguments each of its cases has."""
        return len(self.axes) + sum(len(self.fields[key].value) for key in SECTIONS if key in self.fields)


class _File:
    def __init__(self, root: Node, problems: Problems, has_dims: bool) -> None:
        self._has_dims = has_dims
        self._root = root
        self._problems = problems
        self._reader = CaseReader(problems)
        self._arguments = 0
        self._members: dict[int, tuple[ListSpec, int]] = {}  # by identity, since cases share their specs
        self._lines_by_name: dict[str, int] = {}
        self._templates_by_line: dict[int | None, _Template] = {}

    def cases(self) -> list[Case]:
        self._check_version()
        self._problems.check_keys(self._root.value, FILE_KEYS)
        shared = self._shared_fields()
        shared_axes = self._axes(shared, shared)
        templates = []
        total = 0
        for node in self._problems.attempt(self._items) or ():
            if template := self._problems.attempt(self._template, node, shared, shared_axes):
                templates.append(template)
                self._templates_by_line.setdefault(node.line, template)
                total += template.size
                self._arguments += template.size * template.width
            if total > MAX_CASES:
                self._stop_at_limit(f"{MAX_CASES:,} cases", node)
            self._check_arguments(node)
        return [case for template in templates for case in self._expanded(template)]

    def _check_arguments(self, node: Node) -> None:
        if self._arguments > MAX_ARGUMENTS:
            self._stop_at_limit(f"{MAX_ARGUMENTS:,} arguments, members of tensor lists included", node)

    def _stop_at_limit(self, limit: str, node: Node) -> None:
        message = f"with each matrix expanded, the file is over the limit of {limit}"
        self._problems.stop(message, node.line, "vary fewer fields or split the file")

    def _members_of(self, spec: Spec) -> int:
        """The tensors and scalars in a list, however deep. The numbers of an array are one argument."""
        if not isinstance(spec, ListSpec):
            return 0
        if id(spec) not in self._members:
            count = sum(isinstance(item, TensorSpec | ScalarSpec) or self._members_of(item) for item in spec.items)
            self._members[id(spec)] = (spec, count)
        return self._members[id(spec)][1]

    def located(self, problem: Problem) -> Problem:
        """A problem that knows only its case's line, moved to where its key or its argument is written."""
        fields = self._templates_by_line[problem.line].fields
        sections = [fields[key].value for key in SECTIONS if key in fields and fields[key].is_mapping]
        node = next((place[problem.key] for place in (*sections, fields) if problem.key in place), None)
        return replace(problem, line=node.line, key=node.key) if node else problem

    def _check_version(self) -> None:
        node = self._root.value.get("version")
        if node and self._problems.attempt(read.number, node) not in (None, VERSION):
            message = f"version {node.value} of the case format is not known; this harness reads version {VERSION}"
            raise InvalidFiles([Problem(self._problems.file, message, node.line, "version", "upgrade the harness")])

    def _items(self) -> list[Node]:
        node = self._root.value.get("cases") or self._root.missing("cases")
        if node.is_null or node.value == []:
            raise Invalid(node, "the file has no cases", "list them under 'cases'")
        return read.sequence(node, "a list whose items start with '- name:'")

    def _shared_fields(self) -> Fields:
        """The top of the file and `defaults` are one layer."""
        fields = {key: node for key, node in self._root.value.items() if key in SHARED_KEYS}
        node = self._root.value.get("defaults")
        if node and not node.is_null:
            defaults = self._problems.attempt(read.mapping, node, "{dtype: fp16}") or {}
            self._problems.check_keys(defaults, SHARED_KEYS)
            for key in fields.keys() & defaults.keys():
                self._problems.add(fields[key], f"'{key}' has no effect, as 'defaults' gives it too", "keep one")
            fields |= defaults
        self._reader.check_settings(fields, self._dim_names)
        return fields

    @cached_property
    def _dim_names(self) -> set[str]:
        """Of the whole file, since the defaults may mention dims that only the cases give."""
        names: set[str] = set()
        waiting = [self._root] if self._has_dims else []
        while waiting:
            node = waiting.pop()
            for key, item in node.value.items() if node.is_mapping else ():
                names |= set(item.value) if key == "dims" and item.is_mapping else set()
                names |= {key.removeprefix("dims.")} if key.startswith("dims.") else set()
            if not node.is_text:
                waiting += node.value.values() if node.is_mapping else node.value
        return names

    def _axes(self, own: Fields, fields: Fields) -> Axes:
        if "matrix" not in own or own["matrix"].is_null:
            return {}
        return self._problems.attempt(read_axes, own["matrix"], fields, self._problems) or {}

    def _template(self, node: Node, shared: Fields, shared_axes: Axes) -> _Template:
        own = read.mapping(node, "{name: small, inputs: {x: {shape: [4]}}}")
        keys_are_known = self._problems.check_keys(own, CASE_KEYS)
        fields = overlay(shared, own)
        own_axes = self._axes(own, fields)
        opted_out = "matrix" in own and own["matrix"].is_null
        axes = {key: axis for key, axis in shared_axes.items() if not opted_out and not _gives(own, key)}
        own_keys = {key: own[key] for key in INHERITED_KEYS if key in own and not own[key].is_null}
        if own_axes:
            self._reader.check_settings(fields, self._dim_names)  # the matrix may hide a bad value from every entry
            own_keys |= {key: own["matrix"].value[key] for key in INHERITED_KEYS if key in own_axes}
        axes |= own_axes
        axes |= dim_axes(fields, own, axes, self._problems)
        return _Template(node, fields, axes, own_keys if keys_are_known else {})

    def _expanded(self, template: _Template) -> list[Case]:
        before = self._problems.count
        name = self._problems.attempt(_name, template.node)
        cases = []
        unmet = None
        taken: set[str] = set()
        for suffix, fields in expand(template.fields, template.axes):
            if self._problems.attempt(meets_conditions, fields) is False:
                unmet = fields["where"]
                continue
            if name:
                self._claim_name(name + suffix, template.node.value["name"])
            cases.append(self._reader.case(f"{name}{suffix}", template.node, fields, taken))
            self._arguments += sum(self._members_of(argument.spec) for argument in cases[-1].arguments)
            self._check_arguments(template.node)
            if self._problems.count > before + MAX_PROBLEMS:
                break  # the same few problems, over and over
        if unmet and not cases:
            self._problems.add(unmet, f"no dims of the case '{name}' meet this", "change the dims, or the condition")
        if self._problems.count == before:
            for key in template.own_keys.keys() - taken:
                self._problems.add(template.own_keys[key], f"'{key}' has no effect: no input takes it", "remove it")
        return cases

    def _claim_name(self, name: str, node: Node) -> None:
        if name in self._lines_by_name:
            message = f"repeated case name '{name}', first on line {self._lines_by_name[name]}"
            self._problems.add(node, message, "rename one")
        self._lines_by_name.setdefault(name, node.line)


def _name(case: Node) -> str:
    if "name" not in case.value:
        raise Invalid(case.missing("name"), "the case has no name", "add 'name', which also seeds its data")
    node = case.value["name"]
    name = node.value if node.is_null and node.value else read.text(node)
    if len(name.splitlines()) > 1 or name != name.rstrip("\n"):
        raise Invalid(node, "a name must be one line")
    return name


def _gives(fields: Fields, dotted: str) -> bool:
    """Whether a case sets this field itself, which then no shared matrix varies."""
    for key in dotted.split("."):
        if key not in fields:
            return False
        if not fields[key].is_mapping:
            return True
        fields = fields[key].value
    return True
