"""ATK's run modes. A plugin that defines one imports; only the `--run_modes` flag would ever select it."""

from __future__ import annotations

from collections.abc import Callable
from typing import TypeVar

Class = TypeVar("Class", bound=type)


class BaseRunMode:
    pass


def register(name: str) -> Callable[[Class], Class]:
    return lambda run_mode: run_mode
