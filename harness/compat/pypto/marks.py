"""The pytest marks that decide whether a test runs, and with which arguments. pytest itself need not be installed."""

from __future__ import annotations

import inspect
from collections.abc import Callable
from typing import Any

from harness.core.errors import CaseError, Skipped


def argument_sets(test: Callable[..., Any], *owners: object) -> list[dict[str, Any]]:
    """The keyword arguments of each call of a test, by its own marks and those of its module and class."""
    sets: list[dict[str, Any]] = [{}]
    for mark in (mark for owner in (*owners, test) for mark in _marks(owner)):
        if _skips(mark):
            raise Skipped(mark.kwargs.get("reason") or (mark.name == "skip" and "".join(mark.args)) or "marked skip")
        if mark.name == "parametrize":
            rows = _rows(*mark.args, **mark.kwargs)
            sets = [{**given, **row} for given in sets for row in rows]
    if not sets:
        raise Skipped("every set of its parameters is marked skip")
    for name, parameter in inspect.signature(test).parameters.items():
        is_required = parameter.default is parameter.empty and parameter.kind == parameter.POSITIONAL_OR_KEYWORD
        if is_required and name not in sets[0]:
            raise CaseError(f"the test needs the pytest fixture '{name}', and the harness supplies no fixtures")
    return sets


def is_skip(error: BaseException) -> bool:
    """Whether this is what `pytest.skip()` or unittest raise."""
    return type(error).__name__ in ("Skipped", "SkipTest")


def _marks(owner: object) -> list[Any]:
    marks = getattr(owner, "pytestmark", [])
    return list(marks) if isinstance(marks, list | tuple) else [marks]


def _skips(mark: Any) -> bool:
    if mark.name != "skipif":
        return mark.name == "skip"
    conditions = [*mark.args, mark.kwargs.get("condition")]
    if any(isinstance(condition, str) for condition in conditions):
        raise CaseError("skipif has a condition in quotes; write it as an expression")
    return any(conditions)


def _rows(argnames: Any, argvalues: Any, **_: Any) -> list[dict[str, Any]]:
    is_text = isinstance(argnames, str)
    names = argnames.replace(",", " ").split() if is_text else list(argnames)
    rows = []
    for row in argvalues:
        if type(row).__name__ != "ParameterSet":  # what pytest.param() makes
            rows.append([row] if is_text and len(names) == 1 else row)
        elif not any(map(_skips, row.marks)):
            rows.append(row.values)
    return [dict(zip(names, row, strict=True)) for row in rows]
