"""A task's nodes, from the command line or from a nodes file."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from harness.cases import yaml_values as read
from harness.compat.atk.command.flags import REFUSED_ON_NODE
from harness.compat.atk.command.syntax import Subcommand, listed, one_of, whole
from harness.compat.atk.notes import Notes
from harness.core.errors import HarnessError
from harness.core.text import read_text
from harness.core.yaml_nodes import Invalid, parse
from harness.core.yaml_nodes import Node as YamlNode

# ATK's backend -> ours.
BACKENDS = {"pyaclnn": "auto", "aclnn": "auto", "npu": "torch:npu", "gpu": "torch:cuda", "cpu": "torch:cpu"}
TASKS = ("accuracy", "accuracy_dc", "accuracy_load", "run", "performance_device")

_TRUE, _FALSE = ("true", "t", "yes", "y", "on", "1"), ("false", "f", "no", "n", "off", "0")
_REFUSED_KEYS = {name[2:]: advice for names, advice in REFUSED_ON_NODE.items() for name in names.split()}
_LOCAL = {"host": ("127.0.0.1", "localhost"), "port": ("9090",)}


@dataclass(frozen=True)
class Node:
    backend: str
    devices: tuple[int, ...] = (0,)
    name: str = ""
    task: tuple[str, ...] = ()
    output_path: Path | None = None
    is_compare: bool = True

    @property
    def label(self) -> str:
        return f"{self.backend}_{self.name}"


def read_tasks(text: str) -> tuple[str, ...]:
    if not listed(text):
        raise ValueError("names no task")
    for name in listed(text.lower()):
        if name not in TASKS:
            raise ValueError(f"the task {name} is not supported; expected one of: {', '.join(TASKS)}")
    return tuple(listed(text.lower()))


def _devices(text: str) -> tuple[int, ...]:
    return tuple(dict.fromkeys(map(whole, listed(text)))) or (0,)


def _name(text: str) -> str:
    if not re.fullmatch(r"[^/\x00-\x1f]{1,60}", text):
        raise ValueError("it names a folder, so it takes 1 to 60 characters and no '/'")
    return text


def _local(key: str) -> Callable[[str], None]:
    def require(text: str) -> None:
        if text not in _LOCAL[key]:
            raise ValueError("remote nodes are not supported; store their outputs and use the task accuracy_load")

    return require


_READERS: dict[str, Callable[[str], Any]] = {
    "backend": one_of(BACKENDS),
    "devices": _devices,
    "name": _name,
    "task": read_tasks,
    "output_path": lambda text: Path(text).expanduser(),
    "is_compare": lambda text: one_of(_TRUE + _FALSE)(text) in _TRUE,
    **{key: _local(key) for key in _LOCAL},
}


def nodes_of(links: list[Subcommand], task: Subcommand) -> list[Node]:
    """The nodes that a command line gives, each with its name and its tasks."""
    file = task.last("nodes", Path)
    if task.name != "task":
        own = {key: task.values[key] for key in ("devices", "output_path") if key in task}
        tested = Subcommand("node", own | {"backend": ["pyaclnn" if task.name == "aclnn" else "npu"]})
        nodes = [_from_flags(tested), Node(task.last("compare_backend", one_of(["cpu"])) or "cpu")]
    elif bool(links) == bool(file):
        raise HarnessError(
            "a task needs its nodes either as 'node --backend ...' before it, or in a file given with -n"
        )
    else:
        nodes = _from_file(file, task) if file else [_from_flags(link) for link in links]
    tasks = task.last("task", read_tasks) or ("accuracy",)
    named: list[Node] = []
    for node in nodes:
        taken = {earlier.name for earlier in named if earlier.backend == node.backend}
        if node.name in taken:
            raise HarnessError(f"two nodes are labelled {node.label}; give one another --name")
        names = (node.name, nodes[0].name, *map(str, range(len(nodes))))
        name = next(name for name in names if name and name not in taken)
        named.append(replace(node, name=name, task=node.task or tasks))
    return named


def _node(values: dict[str, Any]) -> Node:
    return Node(**{key: value for key, value in values.items() if value is not None})


def _from_flags(flags: Subcommand) -> Node:
    if "backend" not in flags:
        raise HarnessError("each node needs --backend")
    return _node({key: flags.last(key, reader) for key, reader in _READERS.items()})


def _from_file(file: Path, task: Subcommand) -> list[Node]:
    problems = Notes(file)
    root = parse(read_text(file), problems)
    items = root.value.get("nodes") if root and root.is_mapping else None
    if not (root and items and items.is_list and items.value):
        problems.stop("a nodes file needs a list under 'nodes'", 1)
    problems.check_keys(root.value, ["nodes"])
    nodes = [problems.attempt(_from_mapping, item, problems) for item in items.value]
    problems.raise_any(())
    task.ignored |= {warning.key: str(warning) for warning in problems.warnings}
    return [node for node in nodes if node]


def _from_mapping(item: YamlNode, problems: Notes) -> Node | None:
    fields = read.mapping(item, "{backend: cpu}")
    before = problems.count
    problems.check_keys(fields, [*_READERS, *_REFUSED_KEYS])
    values = {}
    for key, node in fields.items():
        if node.is_null or node.value == []:
            continue
        if key in _REFUSED_KEYS and str(node.value).lower() not in _FALSE:
            problems.add(node, "is not supported", _REFUSED_KEYS[key])
        elif key in _READERS:
            try:
                values[key] = _READERS[key](",".join(read.texts(node)))
            except ValueError as error:
                problems.add(node, f"{read.describe(node)}: {error}")
    if problems.count > before:
        return None
    if "backend" not in values:
        raise Invalid(item.missing("backend"), "is missing")
    return _node(values)
