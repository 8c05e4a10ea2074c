"""What a file format supplies. Formats are found by file suffix, through entry points."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache, cached_property
from pathlib import Path

from harness.core import extensions, opspec
from harness.core.case import Case
from harness.core.opspec import OpSpec
from harness.core.results import Observations
from harness.core.settings import Settings
from harness.registry.backend import Backend, source_reader
from harness.registry.declarations import Declarations, read_declarations
from harness.registry.workbench import Workbench


@dataclass(frozen=True)
class Suite:
    """What a case file is read with."""

    plugins: tuple[Path, ...] = ()
    settings: Settings = Settings()
    thorough: bool = False  # `check` also refuses what a run would leave to fail case by case

    @cached_property
    def declared(self) -> Declarations:
        return read_declarations(self.plugins)

    def spec(self, spelling: str) -> OpSpec:
        registry = self.declared.registry
        return registry.spec(registry.full_name(opspec.full_name(spelling)))

    def source_spec(self, spelling: str, case_file: Path) -> OpSpec | None:
        """Where `--source` defines the operator: the spec from there, with the defaults that are declared for it."""
        declared = self.spec(spelling)
        built = self._source_reader.spec(declared.name, case_file) if self._source_reader else None
        if built is None or built.signature is None:
            return None
        name = declared.name if declared.name in self.declared.registry.operators() else built.name
        signature = built.signature.also_named_as(declared.signature)
        return replace(
            declared,
            name=name,
            signature=signature,
            file=built.file,
            dtypes=built.dtypes,
            likely_outputs=built.likely_outputs,
        )

    @cached_property
    def _source_reader(self) -> Backend | None:
        return source_reader(self.settings)


class Format(ABC):
    @abstractmethod
    def claims(self, path: Path) -> bool:
        """Whether a file met in a folder is meant as a case file.

        A broken case file must be claimed too: ignoring it would turn a run green.
        """

    @abstractmethod
    def read(self, path: Path, suite: Suite) -> list[Case]:
        """The file's cases, or InvalidFiles with all its problems."""

    def plugins_of(self, path: Path) -> tuple[Path, ...]:
        """Those that load by themselves, besides the usual ones beside the file."""
        return ()

    def prepare(self, notify: Callable[[str], None]) -> None:  # noqa: B027  (optional hook)
        """One-off work before the workers start, which no case's time limit should count."""

    @staticmethod
    def bind(case: Case, workbench: Workbench) -> Case:
        """Complete a case with what only a worker can find out."""
        return case

    @staticmethod
    def run_program(case: Case, workbench: Workbench, seen: Observations) -> bool:
        """A format whose tests are programs runs one here, and notes its comparisons. It gives no verdict.

        False takes the usual way, through a golden and the backend.
        """
        return False


def suffixes() -> list[str]:
    return [f".{name}" for name in extensions.names("formats")]


def format_of(path: Path) -> Format | None:
    return _by_suffix(path.suffix.lower())


def bound(case: Case, workbench: Workbench) -> Case:
    return (format_of(case.file) or Format).bind(case, workbench)


@cache
def _by_suffix(suffix: str) -> Format | None:
    return extensions.load("formats", suffix[1:])() if suffix in suffixes() else None
