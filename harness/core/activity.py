"""Slow work that is going on in this process, for a progress line to name."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager

_being_built: list[str] = []


@contextmanager
def building(name: str) -> Iterator[None]:
    _being_built.append(name)
    try:
        yield
    finally:
        _being_built.remove(name)


def being_built() -> list[str]:
    return list(_being_built)
