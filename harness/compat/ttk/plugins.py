"""Registers what a plugin's `__golden__`, `__spec__` and `__input__` tables name."""

from __future__ import annotations

import inspect
from collections.abc import Iterator
from typing import Any

from harness.core.errors import CaseError
from harness.core.results import BUILT_IN
from harness.registry.names import layer_for
from harness.registry.ttk_plugins import GOLDENS, INPUTS, SPECS, TABLES, add_golden


def register_tables(module: object) -> None:
    if not any(_table(module, name) for name in TABLES):
        return
    from harness.compat.ttk.executors import NoCall, ThroughBuiltIn
    from harness.compat.ttk.golden import TtkGolden  # imports torch

    registry, file = layer_for()
    for executor in (NoCall, ThroughBuiltIn):
        registry.add("device", executor.NAME, executor(), BUILT_IN)
    goldens = {key: (name, TtkGolden(key, function)) for key, name, function in _entries(module, GOLDENS)}
    builders = {key: function for key, _, function in _entries(module, INPUTS)}
    for key, name, spec in _entries(module, SPECS):
        if function := _member(spec, "golden") or (goldens[key][1].function if key in goldens else None):
            hooks = tuple(hook for hook in ("compare", "pre_compare") if getattr(spec, hook, None))
            goldens[key] = goldens.get(key, (name,))[0], TtkGolden(key, function, getattr(spec, "tolerance", {}), hooks)
        if builder := _member(spec, "customize_inputs") or _member(spec, "input"):
            builders[key] = builder
    for key, builder in builders.items():
        registry.add("inputs", key, builder, file)
    for key, (name, golden) in goldens.items():
        add_golden(registry, key, name, golden, file)


def _table(module: object, name: str) -> dict[str, Any]:
    """Python gives every module a `__spec__` of its own."""
    table = getattr(module, name, None)
    return table if isinstance(table, dict) else {}


def _entries(module: object, table: str) -> Iterator[tuple[str, str, Any]]:
    """Each operator, with the name and the value of its function or class."""
    given = _table(module, table)
    for part in [given] if table == SPECS else [given.get("kernel", {}), given.get("aclnn", {})]:
        for key, named in part.items():
            if isinstance(named, str) and key.isidentifier() and not hasattr(module, named):
                raise CaseError(f"{table} names '{named}', which the plugin does not define")
            if key.isidentifier():
                yield (key, named, getattr(module, named)) if isinstance(named, str) else (key, named.__name__, named)


def _member(spec: Any, name: str) -> Any:
    """Specs leave out both `self` and `@staticmethod`, and `self` is also the name of many a first tensor."""
    function = getattr(spec, name, None)
    is_plain = inspect.isfunction(inspect.getattr_static(spec, name, None))
    if function and is_plain and function.__qualname__.endswith(f".{name}") and isinstance(spec, type):
        return getattr(spec(), name) if function.__code__.co_varnames[:1] == ("self",) else function
    return function
