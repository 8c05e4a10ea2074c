"""YAML text as a tree that knows its lines. Scalars stay text: only the key that reads one knows its type.

The tree is built from the parser's events without recursion, so that limits apply before harm is done.
"""

from __future__ import annotations

import itertools
import re
from collections.abc import Callable, Collection, Sequence
from pathlib import Path
from typing import Any, NoReturn, TypeVar

import yaml

from harness.core.errors import InvalidFiles, Problem, suggest

MAX_DEPTH = 32
MAX_ALIAS_CHARACTERS = 32 * 2**20
MAX_PROBLEMS = 1000

NULL_WORDS = ("", "~", "null", "Null", "NULL", "None")

_LOADER = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
_CORE = "tag:yaml.org,2002:"
_HARMLESS_TAGS = {None, "!", *(_CORE + name for name in ("str", "int", "float", "bool", "null", "seq", "map"))}
# What editors and chat windows leave behind. The parser notices it on that line or the next, and names another cause.
_LOOKALIKES = (
    (r"^[ -]*\t", "a tab", "indent with spaces"),
    (r"(?:^|:) *[\xa0\u3000]", "a no-break or full-width space", "type an ordinary space"),
    (r"^[ -]*\w+：", "a full-width colon", "type ': '"),
    (r"[!-~] *[，、]", "a full-width comma", "type ', '"),
    (r"^```", "a Markdown fence", "remove it"),
)
# YAML takes what a full-width comma joins for one item. Among Chinese words, such a comma is meant as text.
_JOINED_ITEMS = re.compile(r"[ -~，、]+")

T = TypeVar("T")
Place = tuple[Any, str | int] | None  # the parent's place, and a key or an index within it


class Node:
    """Text, a list of nodes or a mapping to nodes."""

    __slots__ = ("_source", "line", "number", "place", "quoted", "value")

    def __init__(self, value: Any, line: int, place: Place, quoted: bool = False) -> None:
        self.value = value
        self.line = line
        self.place = place
        self.quoted = quoted
        self.number: int | None = None  # what its text came to, where that is a formula
        self._source: str | None = None

    @property
    def is_text(self) -> bool:
        return isinstance(self.value, str)

    @property
    def is_list(self) -> bool:
        return isinstance(self.value, list)

    @property
    def is_mapping(self) -> bool:
        return isinstance(self.value, dict)

    @property
    def is_null(self) -> bool:
        return not self.quoted and self.value in NULL_WORDS

    @property
    def key(self) -> str:
        """Where the node stands, such as `cases[2].inputs.x`."""
        key, place = "", self.place
        while place:
            place, step = place
            key = (f"[{step}]" if isinstance(step, int) else f".{step}") + key
        return key.removeprefix(".")

    @property
    def source(self) -> str:
        """The same text for nodes that are written alike, by which what they mean is cached."""
        if self._source is None:
            if self.is_text:
                self._source = repr((self.value,) if self.quoted else self.value)
            elif self.is_list:
                self._source = "[" + ",".join([item.source for item in self.value]) + "]"
            else:
                self._source = "{" + ",".join([f"{key!r}:{item.source}" for key, item in self.value.items()]) + "}"
        return self._source

    def holding(self, value: Any) -> Node:
        """Another value at this node's place."""
        return Node(value, self.line, self.place)

    def worked_out(self, number: int) -> Node:
        node = self.holding(str(number))
        node.number, node._source = number, f"{self.source}={number}"
        return node

    def missing(self, key: str) -> Node:
        """Where `key` should have been."""
        return Node("", self.line, (self.place, key))


class Invalid(Exception):
    """What is wrong with one node."""

    def __init__(self, node: Node, message: str, suggestion: str = "") -> None:
        super().__init__(message)
        self.node = node
        self.message = message
        self.suggestion = suggestion


class Reported(Exception):
    """Reading cannot go on here, for a reason that is already listed."""


class Problems:
    """A file's problems. A node is blamed once, however many cases inherit it."""

    def __init__(self, file: Path) -> None:
        self.file = file
        self.count = 0  # with repeats, so a caller can tell whether its own step went wrong
        self._by_place: dict[tuple[int, str], Problem] = {}

    def add(self, node: Node, message: str, suggestion: str = "") -> None:
        self.count += 1
        self._by_place.setdefault((node.line, node.key), Problem(self.file, message, node.line, node.key, suggestion))
        if len(self._by_place) >= MAX_PROBLEMS:
            self.stop(f"stopped reading after {MAX_PROBLEMS} problems")

    def attempt(self, read: Callable[..., T], *arguments: Any) -> T | None:
        """What `read` returns, or None with its problem listed."""
        try:
            return read(*arguments)
        except Invalid as error:
            self.add(error.node, error.message, error.suggestion)
        except Reported:
            self.count += 1
        return None

    def check_keys(self, fields: dict[str, Node], known: Collection[str]) -> bool:
        unknown = [key for key in fields if key not in known]
        for key in unknown:
            self.add(fields[key], f"unknown key '{key}'", suggest(key, known) or f"expected one of: {', '.join(known)}")
        return not unknown

    def stop(self, message: str, line: int | None = None, suggestion: str = "") -> NoReturn:
        raise InvalidFiles([*self._listed(), Problem(self.file, message, line, suggestion=suggestion)])

    def raise_any(self, others: Sequence[Problem]) -> None:
        if self._by_place or others:
            raise InvalidFiles(self._listed(others))

    def _listed(self, others: Sequence[Problem] = ()) -> list[Problem]:
        return sorted([*self._by_place.values(), *others], key=lambda problem: problem.line or 0)


def parse(text: str, problems: Problems) -> Node | None:
    """The one document in `text`, or None where there is none."""
    try:
        return _Builder(problems).build(_LOADER(text))
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        for number, written in itertools.islice(enumerate(text.split("\n"), 1), max(line - 2, 0), line):
            for pattern, what, advice in _LOOKALIKES:
                if re.search(pattern, written.partition("#")[0]):
                    problems.stop(f"not valid YAML: the line holds {what}", number, advice)
        context = f" ({error.context} from line {error.context_mark.line + 1})" if error.context_mark else ""
        problems.stop(f"not valid YAML: {error.problem}{context}", line, "check brackets, quotes and indentation")
    except yaml.reader.ReaderError as error:
        character = chr(error.character)
        line = text.count("\n", 0, max(text.find(character), 0)) + 1
        problems.stop(f"not valid YAML: the control character {character!r}", line, "save the file as UTF-8 text")


class _Open:
    """A list or mapping whose end has not come yet."""

    __slots__ = ("anchor", "deepest", "key", "merged", "node", "start")

    def __init__(self, node: Node, anchor: str | None, start: int, depth: int) -> None:
        self.node = node
        self.anchor = anchor
        self.start = start
        self.deepest = depth
        self.key: str | None = None
        self.merged: list[Node] = []


class _Builder:
    def __init__(self, problems: Problems) -> None:
        self._problems = problems
        self._documents = Node([], 1, None)
        self._open = [_Open(self._documents, None, 0, 0)]
        self._anchors: dict[str, tuple[Node, int, int]] = {}  # with its size in characters, and its height
        self._aliased = 0  # characters that aliases have added
        self._key_line = 0

    def build(self, loader: Any) -> Node | None:
        handlers: dict[type, Callable[[Any], None]] = {
            yaml.ScalarEvent: self._scalar,
            yaml.AliasEvent: self._alias,
            yaml.MappingStartEvent: lambda event: self._start(event, {}),
            yaml.SequenceStartEvent: lambda event: self._start(event, []),
            yaml.MappingEndEvent: self._end,
            yaml.SequenceEndEvent: self._end,
        }
        while (event := loader.get_event()) is not None:
            if handle := handlers.get(type(event)):
                handle(event)
        documents = [document for document in self._documents.value if not document.is_null]
        if len(documents) > 1:
            self._problems.stop("a second YAML document starts here", documents[1].line, "give it a file of its own")
        return documents[0] if documents else None

    def _scalar(self, event: Any) -> None:
        parent = self._open[-1]
        if parent.key is None and parent.node.is_mapping and event.anchor is None and event.tag is None:
            parent.key, self._key_line = event.value, event.start_mark.line + 1
            return
        node = self._node(event, event.value)
        node.quoted = bool(event.style) or event.tag == _CORE + "str"
        if parent.node.is_list and not (event.value.isascii() or node.quoted) and _JOINED_ITEMS.fullmatch(event.value):
            self._problems.stop("the list holds a full-width comma", node.line, "type ', '")
        if event.anchor:
            self._anchors[event.anchor] = (node, len(event.value) + 1, 0)
        self._attach(node, node.line)

    def _alias(self, event: Any) -> None:
        line = event.start_mark.line + 1
        if event.anchor not in self._anchors:
            self._problems.stop(f"no finished anchor '&{event.anchor}' comes before this alias", line)
        node, size, height = self._anchors[event.anchor]
        self._aliased += size
        if self._aliased > MAX_ALIAS_CHARACTERS:
            self._problems.stop(f"aliases expand to more than the limit of {MAX_ALIAS_CHARACTERS:,} characters", line)
        self._reach(len(self._open) - 1 + height, line)
        self._attach(node, line)

    def _start(self, event: Any, empty: Any) -> None:
        node = self._node(event, empty)
        self._reach(len(self._open), node.line)
        self._attach(node, node.line)
        self._open.append(_Open(node, event.anchor, event.start_mark.index + self._aliased, len(self._open)))

    def _end(self, event: Any) -> None:
        closed = self._open.pop()
        self._reach(closed.deepest, closed.node.line)
        if closed.merged:
            closed.node.value = self._inherited(closed.merged) | closed.node.value
        if closed.anchor:
            size = event.end_mark.index + self._aliased - closed.start
            self._anchors[closed.anchor] = (closed.node, size, closed.deepest - len(self._open) + 1)

    def _reach(self, depth: int, line: int) -> None:
        if depth > self._open[-1].deepest:
            self._open[-1].deepest = depth
            if depth > MAX_DEPTH:
                self._problems.stop(f"nested deeper than the limit of {MAX_DEPTH} levels", line)

    def _node(self, event: Any, value: Any) -> Node:
        parent = self._open[-1]
        if parent.key is not None:
            node = Node(value, self._key_line, (parent.node.place, parent.key))
        else:
            place = None if parent.node is self._documents else (parent.node.place, len(parent.node.value))
            node = Node(value, event.start_mark.line + 1, place)
        if event.tag not in _HARMLESS_TAGS:
            self._problems.add(node, f"the tag {event.tag.replace(_CORE, '!!')} is not allowed", "write plain data")
        return node

    def _attach(self, node: Node, line: int) -> None:
        parent = self._open[-1]
        container, key, parent.key = parent.node.value, parent.key, None
        if isinstance(container, list):
            container.append(node)
        elif key is None:
            if not node.is_text:
                self._problems.stop("a key must be plain text, not a list or a mapping", line)
            parent.key, self._key_line = node.value, line
        elif key == "<<":
            parent.merged.append(node)
        elif key in container:
            repeat = Node("", self._key_line, (parent.node.place, key))
            self._problems.add(repeat, f"repeated key '{key}', first on line {container[key].line}", "keep one")
        else:
            container[key] = node

    def _inherited(self, merged: list[Node]) -> dict[str, Node]:
        """What `<<` brings in. The first mapping that has a key wins."""
        fields: dict[str, Node] = {}
        for source in (item for node in merged for item in (node.value if node.is_list else [node])):
            if not source.is_mapping:
                self._problems.stop("'<<' takes a mapping or a list of mappings", source.line)
            for key, node in source.value.items():
                fields.setdefault(key, node)
        return fields
