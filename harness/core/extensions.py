"""Entry points: how the core reaches backends, file formats and compatibility layers without importing them."""

from __future__ import annotations

from functools import cache
from importlib.metadata import EntryPoint, entry_points
from typing import Any


@cache
def _entries(group: str) -> dict[str, EntryPoint]:
    return {entry.name: entry for entry in _installed() if entry.group == f"harness.{group}"}


@cache
def _installed() -> list[EntryPoint]:
    found = entry_points()  # one scan of the installed packages serves every group
    return [entry for group in found.groups if group.startswith("harness.") for entry in found.select(group=group)]


def names(group: str) -> list[str]:
    return list(_entries(group))


@cache
def load(group: str, name: str) -> Any:
    return _entries(group)[name].load()


def load_all(group: str) -> list[Any]:
    return [load(group, name) for name in names(group)]
