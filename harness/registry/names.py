"""The registry: one per suite, on top of the built-in names."""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import Any, Literal

from harness.core import extensions, opspec
from harness.core.case import Case
from harness.core.collector import collector_paused
from harness.core.errors import CaseError, unknown
from harness.core.opspec import OpSpec
from harness.core.results import BUILT_IN, Source

# golden and torch: a Golden; device: a DeviceExecutor; kernel: the emulator's Kernel,
# under its operator's name; standard: a function from a Case and a StandardSpec to a Standard;
# prepare: a function from a Case, its drawn inputs and a generator to the inputs that it changes;
# inputs: what another tool's plugin makes data with, which only that tool's goldens look up.
Kind = Literal["golden", "device", "torch", "kernel", "standard", "prepare", "inputs"]


@dataclass(frozen=True)
class Entry:
    value: Any
    source: Source


class Registry:
    """One layer of names. What it lacks comes from its parent, and operators come from the built-in data at last."""

    def __init__(self, parent: Registry | None = None) -> None:
        self._parent = parent
        self._entries: dict[tuple[Kind, str], Entry] = {}
        self._kinds: set[Kind] = set()
        self._facts: dict[str, dict[str, Any]] = {}  # for each operator, the fields of OpSpec that this layer sets

    def add(self, kind: Kind, name: str, value: Any, file: str, op: str | None = None) -> None:
        """Register a name; with `op`, also as that operator's default."""
        earlier = self._entries.get((kind, name))
        # Within a plugin the later definition wins, as in Python. Between files the order is an accident.
        if earlier and self._parent and earlier.source.file != file:
            raise CaseError(f"the {kind} '{name}' is registered by both {earlier.source.file} and {file}")
        self._entries[kind, name] = Entry(value, Source(name, file))
        self._kinds.add(kind)
        if op:
            self.declare(op, **{str(kind): name})

    def declare(self, op: str, **facts: Any) -> None:
        """Set fields of an operator's OpSpec."""
        self._facts.setdefault(op, {}).update(facts)

    def find(self, kind: Kind, name: str) -> Entry | None:
        entry = self._entries.get((kind, name))
        return entry or (self._parent.find(kind, name) if self._parent else None)

    def has_any(self, kind: Kind) -> bool:
        return kind in self._kinds or (self._parent is not None and self._parent.has_any(kind))

    def owns(self, kind: Kind, name: str) -> bool:
        return (kind, name) in self._entries

    @property
    def is_empty(self) -> bool:
        return not (self._entries or self._facts)

    def get(self, kind: Kind, name: str) -> Entry:
        if entry := self.find(kind, name):
            return entry
        problem = unknown(kind if kind != "device" else "device executor", name, self.names(kind))
        raise CaseError(f"{problem} (a plugin that lies elsewhere needs -p)")

    def names(self, kind: Kind) -> list[str]:
        inherited = self._parent.names(kind) if self._parent else []
        return sorted({*inherited, *(name for entry_kind, name in self._entries if entry_kind == kind)})

    def spec(self, op: str) -> OpSpec:
        """An operator that nobody has declared has a spec that says nothing."""
        below = self._parent.spec(op) if self._parent else opspec.built_in().get(op) or OpSpec(op)
        return replace(below, **self._facts[op]) if op in self._facts else below

    def operators(self) -> list[str]:
        return sorted({*(self._parent.operators() if self._parent else opspec.built_in()), *self._facts})

    def completed(self, case: Case) -> Case:
        """The case with its operator's full name, and with that operator's standard unless it names one."""
        spec = self.spec(self.full_name(case.op))
        if spec.standard and case.standard.is_implied:
            case = replace(case, standard=spec.standard)
        return case if spec.name == case.op else replace(case, op=spec.name)

    def full_name(self, spelling: str) -> str:
        """`aclnnInc` for `Inc`, where that was declared here. A built-in's name is spelt out as its file is read."""
        if spelling in opspec.built_in():
            return spelling
        declared: list[str] = []
        layer = self
        while layer._parent:
            declared += layer._facts
            layer = layer._parent
        return opspec.full_name(spelling, declared)


_built_in = Registry()
_program = Registry(_built_in)
_loading: list[tuple[Registry, str]] = []


def program_registry() -> Registry:
    """The operators, and the names that the running program registered. Built-in names may not be loaded yet."""
    return _program


@cache
def shared_registry() -> Registry:
    """The names that every suite sees. Imports torch."""
    # torch would otherwise import torch_npu by itself, and the parent must stay clear of ACL.
    os.environ.setdefault("TORCH_DEVICE_BACKEND_AUTOLOAD", "0")
    with collector_paused():
        extensions.load_all("builtins")
    return _program


def register(kind: Kind, name: str, value: Any) -> None:
    """Add a name to the suite whose plugin is being imported, or else a built-in one."""
    registry, file = _loading[-1] if _loading else (_built_in, BUILT_IN)
    registry.add(kind, name, value, file)


def layer_for(function: Any = None) -> tuple[Registry, str]:
    """Where a decorator registers this function, and the file to name for it.

    Outside any plugin, a function of the running program serves all its suites.
    """
    if _loading:
        return _loading[-1]
    if str(getattr(function, "__module__", "")).startswith("harness."):
        return _built_in, BUILT_IN
    return _program, function.__code__.co_filename if hasattr(function, "__code__") else "the running program"


@contextmanager
def registering_into(registry: Registry, plugin: Path) -> Iterator[None]:
    _loading.append((registry, str(plugin)))
    try:
        yield
    finally:
        _loading.pop()
