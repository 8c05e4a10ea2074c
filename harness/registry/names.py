"""The registry: one per suite, on top of the built-in names."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, Literal

from harness import extensions
from harness.errors import CaseError, unknown
from harness.results import Source

# golden and torch: executors.Golden; device: executors.DeviceExecutor; kernel: the emulator's Kernel,
# under its operator's name; standard: a function from a Case and a StandardSpec to a Standard.
Kind = Literal["golden", "device", "torch", "kernel", "standard"]
BUILT_IN = "built-in"


@dataclass(frozen=True)
class Entry:
    value: Any
    source: Source


class Registry:
    def __init__(self, parent: Registry | None = None) -> None:
        self._parent = parent
        self._entries: dict[tuple[Kind, str], Entry] = {}
        self._defaults: dict[tuple[Kind, str], str] = {}

    def add(self, kind: Kind, name: str, value: Any, file: str, op: str | None = None) -> None:
        """Register a name; with `op`, also as that operator's default."""
        earlier = self._entries.get((kind, name))
        # Within a plugin the later definition wins, as in Python. Between files the order is an accident.
        if earlier and self._parent and earlier.source.file != file:
            raise CaseError(f"the {kind} '{name}' is registered by both {earlier.source.file} and {file}")
        self._entries[kind, name] = Entry(value, Source(name, file))
        if op:
            self._defaults[kind, op] = name

    def find(self, kind: Kind, name: str) -> Entry | None:
        entry = self._entries.get((kind, name))
        return entry or (self._parent.find(kind, name) if self._parent else None)

    def get(self, kind: Kind, name: str) -> Entry:
        if entry := self.find(kind, name):
            return entry
        raise CaseError(unknown(kind if kind != "device" else "device executor", name, self.names(kind)))

    def default(self, kind: Kind, op: str) -> str | None:
        name = self._defaults.get((kind, op))
        return name or (self._parent.default(kind, op) if self._parent else None)

    def names(self, kind: Kind) -> list[str]:
        inherited = self._parent.names(kind) if self._parent else []
        return sorted({*inherited, *(name for entry_kind, name in self._entries if entry_kind == kind)})

    def operators(self) -> list[str]:
        """Every operator with a kernel or a default executor."""
        inherited = self._parent.operators() if self._parent else []
        return sorted({*inherited, *self.names("kernel"), *(op for _, op in self._defaults)})


# Built-in names, and whatever a program registers outside any plugin: every suite sees these.
_shared = Registry()
_targets: list[tuple[Registry, str]] = [(_shared, BUILT_IN)]


@cache
def shared_registry() -> Registry:
    """Imports torch."""
    extensions.load_all("builtins")
    return _shared


def register(kind: Kind, name: str, value: Any, op: str | None = None) -> None:
    """Add a name to the suite whose plugin is being imported, or else to the shared names."""
    registry, file = _targets[-1]
    registry.add(kind, name, value, file, op)


@contextmanager
def registering_into(registry: Registry, plugin: Path) -> Iterator[None]:
    _targets.append((registry, str(plugin)))
    try:
        yield
    finally:
        _targets.pop()
