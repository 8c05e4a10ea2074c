"""From the name of an aclnn function to the source that defines it."""

from __future__ import annotations

from functools import cached_property
from pathlib import Path

from harness.backends.ascendc.chips import chip_named
from harness.backends.ascendc.host.functions import Function, function_named
from harness.backends.ascendc.op_api.function import HandWritten
from harness.backends.ascendc.project import Project, Workshop
from harness.backends.ascendc.source.catalog import Catalog, enclosing_operator
from harness.backends.ascendc.source.functions import FunctionSource, functions_in, functions_named
from harness.backends.ascendc.source.includes import Surroundings
from harness.backends.ascendc.source.selection import is_generated
from harness.backends.ascendc.source.text import folded
from harness.core.build_cache import BuildCache
from harness.core.errors import HarnessError, Unverified, suggest
from harness.core.opspec import short_name
from harness.core.settings import Settings

_MOST_READ_FOR_A_HINT = 100


class Shelf:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._catalogs: dict[tuple[Path, ...], Catalog] = {}
        self._found: dict[tuple[str, Path], Project | None] = {}
        self._hand_written: dict[tuple[str, Path], HandWritten | None] = {}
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

    def hand_written(self, op: str, case_file: Path) -> HandWritten | None:
        if (op, case_file) not in self._hand_written:
            catalog, workshop = self.catalog(case_file), self.workshop
            source = catalog.find_hand_written(op, case_file) or self._hand_written_nearby(op, catalog, case_file)
            found = workshop.once((catalog, source), lambda: HandWritten(workshop, catalog, source)) if source else None
            self._hand_written[op, case_file] = found
        return self._hand_written[op, case_file]

    def _hand_written_nearby(self, op: str, catalog: Catalog, case_file: Path) -> FunctionSource | None:
        """The function that launches an operator, or that its suite calls, may lie with a sibling."""
        source = catalog.find(op, case_file)
        if source and folded(source.name) == folded(short_name(op)) and is_generated(source):
            return None
        folder = source.folder if source else enclosing_operator(case_file)
        if folder is None or not any(map(folder.is_relative_to, catalog.roots)):
            return None
        root = Surroundings(folder).root
        files = self.workshop.repository(root).api_files(folder) if root else []
        return next(iter(functions_named(op, files)), None)

    def project(self, op: str, case_file: Path) -> Project | None:
        if (op, case_file) not in self._found:
            source = self.catalog(case_file).find(op, case_file)
            self._found[op, case_file] = self.workshop.project(source) if source else None
        return self._found[op, case_file]

    def function(self, op: str, case_file: Path) -> tuple[Project, Function]:
        """A generated one. Raises Unverified where no source gives it: nothing else may stand in for it."""
        if (op, case_file) not in self._functions:
            project = self.project(op, case_file)
            if not (project and (function := function_named(project.definition, op))):
                raise Unverified(self._why_missing(op, self.catalog(case_file)))
            self._functions[op, case_file] = project, function
        return self._functions[op, case_file]

    def _why_missing(self, op: str, catalog: Catalog) -> str:
        written = [one.name for file in catalog.api_files[:_MOST_READ_FOR_A_HINT] for one in functions_in(file)]
        hint = suggest(op, [*written, *(f"aclnn{one.name}" for one in catalog.operators)])
        return (
            f"no source in {', '.join(map(str, catalog.roots))} defines {op}, so nothing was compared"
            + f"; {hint}" * bool(hint)
        )
