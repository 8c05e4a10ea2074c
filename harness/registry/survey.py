"""What a suite's plugins declare, found out without running them in this process."""

from __future__ import annotations

from dataclasses import dataclass
from functools import partial, reduce
from pathlib import Path

from harness.core.errors import CaseError
from harness.core.isolation import in_child
from harness.registry import dependencies
from harness.registry.names import Outline, Registry, program_registry, shared_registry
from harness.registry.plugins import load_registry


@dataclass(frozen=True)
class Survey:
    registry: Registry  # the plugins' entries have no values
    problem: str = ""  # why the plugins' own names are missing from it
    read: tuple[str, ...] = ()  # the dependencies that importing them showed


def survey(plugins: tuple[Path, ...], seconds: float) -> Survey:
    """Imports torch, unless there are no plugins."""
    if not plugins:
        return Survey(program_registry())
    shared = shared_registry()  # before the fork, since a run needs it here anyway
    try:
        outlines, problem, read = in_child(partial(_look, plugins), seconds)
    except TimeoutError:
        return Survey(shared, f"importing {_listed(plugins)} took more than {seconds:g} s")
    except EOFError:
        return Survey(shared, f"the process that imported {_listed(plugins)} died")
    return Survey(reduce(Registry.with_outline, outlines, shared), problem, read)


def _look(plugins: tuple[Path, ...]) -> tuple[list[Outline], str, tuple[str, ...]]:
    try:
        outlines, problem = load_registry(plugins).outlines(), ""
    except CaseError as error:
        outlines, problem = [], str(error)
    return outlines, problem, tuple(dependencies.observed(plugins))


def _listed(plugins: tuple[Path, ...]) -> str:
    return ", ".join(map(str, plugins))
