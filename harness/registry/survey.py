"""What importing a suite's plugins shows. A child process imports them, since the parent runs no plugin."""

from __future__ import annotations

from dataclasses import dataclass
from functools import partial
from pathlib import Path

from harness.core.errors import CaseError
from harness.core.isolation import in_child
from harness.core.opspec import OpSpec
from harness.registry import dependencies
from harness.registry.names import program_registry, shared_registry
from harness.registry.plugins import load_registry


@dataclass(frozen=True)
class Survey:
    operators: tuple[OpSpec, ...] = ()
    read: tuple[str, ...] = ()  # the dependencies that importing the plugins showed
    problem: str = ""  # why they could not be imported


def survey(plugins: tuple[Path, ...], seconds: float) -> Survey:
    """Imports torch, unless there are no plugins."""
    if not plugins:
        return Survey(tuple(map(program_registry().spec, program_registry().operators())))
    shared_registry()  # once, and not in each child
    listed = ", ".join(map(str, plugins))
    try:
        return in_child(partial(_look, plugins), seconds)
    except TimeoutError:
        return Survey(problem=f"importing {listed} took more than {seconds:g} s")
    except EOFError:
        return Survey(problem=f"the process that imported {listed} died")


def _look(plugins: tuple[Path, ...]) -> Survey:
    dependencies.watch()
    try:
        registry = load_registry(plugins)
    except CaseError as error:
        return Survey((), tuple(dependencies.observed(plugins)), str(error))
    return Survey(tuple(map(registry.spec, registry.operators())), tuple(dependencies.observed(plugins)))
