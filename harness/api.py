"""Loading and running cases from Python. The command line calls these too."""

from __future__ import annotations

import os
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any

from harness.cases import selection
from harness.cases.loader import load_cases
from harness.cases.profile import make_settings, places
from harness.core.case import Case
from harness.core.errors import HarnessError
from harness.core.settings import Settings

if TYPE_CHECKING:
    from harness.reports.observer import Observer
    from harness.reports.report import Report

PathLike = str | os.PathLike[str]


def load(paths: PathLike | Iterable[PathLike], **options: Any) -> list[Case]:
    """The cases that `harness list` would show. Nothing runs; an invalid file raises HarnessError."""
    settings = make_settings(**options)
    return selection.shard(selection.select(load_cases(_paths(paths), settings), settings), settings)


def run(
    cases: PathLike | Iterable[PathLike] | Iterable[Case], *, _observer: Observer | None = None, **options: Any
) -> Report:
    """Do what `harness run` does, for paths or for cases from `load`. Options are named like profile keys.

    A failed case is a status in the report. Bad usage, an invalid file or an unusable backend raises HarnessError.
    """
    from harness.reports import stale

    with stale.replaced_by_run(places(**options)):
        return _run(cases, make_settings(**options), _observer)


def _run(
    cases: PathLike | Iterable[PathLike] | Iterable[Case], settings: Settings, observer: Observer | None
) -> Report:
    from harness.debug.quick import diagnose
    from harness.runner.session import run_cases

    given: list[Any] = [cases] if isinstance(cases, str | os.PathLike) else list(cases)
    if not all(isinstance(case, Case) for case in given):
        return run_cases(load_cases(_paths(given), settings), settings, observer, diagnose=diagnose)
    if settings.plugins:
        raise HarnessError("loaded cases already have their plugins: pass `plugins` to load()")
    if len({case.id for case in given}) < len(given):
        raise HarnessError("two cases share an id: load all their files in one call")
    return run_cases(given, settings, observer, diagnose=diagnose)


def _paths(paths: PathLike | Iterable[PathLike]) -> list[Path]:
    return [Path(paths)] if isinstance(paths, str | os.PathLike) else [Path(path) for path in paths]
