"""The registry: one per suite, on top of the built-in names."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, Literal

from harness.core import extensions
from harness.core.errors import CaseError, unknown
from harness.core.results import BUILT_IN, Source

# golden and torch: executors.Golden; device: executors.DeviceExecutor; kernel: the emulator's Kernel,
# under its operator's name; standard: a function from a Case and a StandardSpec to a Standard.
Kind = Literal["golden", "device", "torch", "kernel", "standard"]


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

    def without_parent(self) -> Registry:
        alone = Registry()
        alone._entries, alone._defaults = self._entries, self._defaults
        return alone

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


_built_in = Registry()
_program = Registry(_built_in)
_loading: list[tuple[Registry, str]] = []


def program_registry() -> Registry:
    """What the running program registered outside any plugin, whether or not the built-ins are loaded yet."""
    return _program.without_parent()


@cache
def shared_registry() -> Registry:
    """The names that every suite sees. Imports torch."""
    extensions.load_all("builtins")
    return _program


def register(kind: Kind, name: str, value: Any, op: str | None = None) -> None:
    """Add a name to the suite whose plugin is being imported."""
    if _loading:
        registry, file = _loading[-1]
        registry.add(kind, name, value, file, op)
    else:
        _built_in.add(kind, name, value, BUILT_IN, op)


def register_for_user(kind: Kind, name: str, value: Any, function: Any, op: str | None = None) -> None:
    """As `register`, but a function of the running program, outside any plugin, serves all its suites."""
    code = getattr(function, "__code__", None)
    if _loading or code is None or function.__module__.partition(".")[0] in ("harness", "torch"):
        register(kind, name, value, op)
    else:
        _program.add(kind, name, value, code.co_filename, op)


@contextmanager
def registering_into(registry: Registry, plugin: Path) -> Iterator[None]:
    _loading.append((registry, str(plugin)))
    try:
        yield
    finally:
        _loading.pop()
