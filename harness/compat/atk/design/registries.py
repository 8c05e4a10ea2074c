"""What generator plugins register."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any


class ClassRegistry(dict[str, Any]):
    def register(self, name: str) -> Callable[[Any], Any]:
        if not isinstance(name, str):
            raise TypeError('register needs a name, as in register("my_name")')

        def decorate(registered: Any) -> Any:
            self[name] = registered
            return registered

        return decorate


GENERATOR_REGISTRY = ClassRegistry()
PARAMETER_REGISTRY = ClassRegistry()
DATATYPE_REGISTRY = ClassRegistry()


def clear() -> None:
    """One design's plugins must not serve the next."""
    for registry in (GENERATOR_REGISTRY, PARAMETER_REGISTRY, DATATYPE_REGISTRY):
        registry.clear()
