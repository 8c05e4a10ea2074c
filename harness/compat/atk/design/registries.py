"""What generator plugins register."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from harness.registry import names


class ClassRegistry(dict[str, Any]):
    def __init__(self, label: str) -> None:
        super().__init__()
        self._prefix = f"{label} "

    def restore(self, suite: names.Registry) -> None:
        """A worker serves many suites, which may use the same names."""
        self.clear()
        for name in suite.names("inputs"):
            if name.startswith(self._prefix):
                self[name.removeprefix(self._prefix)] = suite.get("inputs", name).value

    def register(self, name: str) -> Callable[[Any], Any]:
        if not isinstance(name, str):
            raise TypeError('register needs a name, as in register("my_name")')

        def decorate(registered: Any) -> Any:
            self[name] = registered
            names.register("inputs", self._prefix + name, registered)
            return registered

        return decorate


GENERATOR_REGISTRY = ClassRegistry("generator")
PARAMETER_REGISTRY = ClassRegistry("type")
DATATYPE_REGISTRY = ClassRegistry("dtype")


def clear() -> None:
    """One design's plugins must not serve the next."""
    for registry in (GENERATOR_REGISTRY, PARAMETER_REGISTRY, DATATYPE_REGISTRY):
        registry.clear()
