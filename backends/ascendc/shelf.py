"""From the name of an aclnn function to the source that defines it."""

from __future__ import annotations

from functools import cached_property
from pathlib import Path

from harness.backends.ascendc.cache import BuildCache
from harness.backends.ascendc.chips import chip_named
from harness.backends.ascendc.host.functions import Function, function_named
from harness.backends.ascendc.project import Project, Workshop
from harness.backends.ascendc.source.catalog import Catalog, enclosing_operator
from harness.backends.ascendc.source.text import folded
from harness.core.errors import HarnessError, Unverified, suggest
from harness.core.opspec import short_name
from harness.core.settings import Settings


class Shelf:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._catalogs: dict[tuple[Path, ...], Catalog] = {}
        self._found: dict[tuple[str, Path], Project | None] = {}
        self._functions: dict[tuple[str, Path], tuple[Project, Function]] = {}

    @cached_property
    def workshop(self) -> Workshop:
        return Workshop(
            BuildCache(), chip_named(self._settings.soc), extra_flags=("--coverage",) * self._settings.measures_coverage
        )

    def catalog(self, case_file: Path) -> Catalog:
        """Without `--source`, that of the operator's folder in which the case file lies. Raises HarnessError."""
        roots = self._settings.sources
        if not roots:
            if not (folder := enclosing_operator(case_file)):
                raise HarnessError(f"backend ascendc needs --source, since {case_file} is not in an operator's folder")
            roots = (folder,)
        if roots not in self._catalogs:
            self._catalogs[roots] = Catalog(roots)
        return self._catalogs[roots]

    def project(self, op: str, case_file: Path) -> Project | None:
        if (op, case_file) not in self._found:
            source = self.catalog(case_file).find(op, case_file)
            self._found[op, case_file] = self.workshop.project(source) if source else None
        return self._found[op, case_file]

    def function(self, op: str, case_file: Path) -> tuple[Project, Function]:
        """Raises Unverified where no source gives it: nothing else may stand in for it."""
        if (op, case_file) not in self._functions:
            project = self.project(op, case_file)
            if not (project and (function := function_named(project.definition, op))):
                raise Unverified(self._why_missing(op, self.catalog(case_file), case_file))
            self._functions[op, case_file] = project, function
        return self._functions[op, case_file]

    def _why_missing(self, op: str, catalog: Catalog, case_file: Path) -> str:
        near = [
            one
            for one in catalog.operators
            if one.folder in catalog.roots or case_file.resolve().is_relative_to(one.folder)
        ]
        for source in near:
            for name, file in source.hand_written_functions().items():
                if folded(short_name(name)) == folded(short_name(op)):
                    return f"{name} is hand-written in {file}, which is not run; aclnn{source.name} calls the kernel"
        hint = suggest(op, [f"aclnn{one.name}" for one in catalog.operators])
        return (
            f"no source in {', '.join(map(str, catalog.roots))} defines {op}, so nothing was compared"
            + f"; {hint}" * bool(hint)
        )
