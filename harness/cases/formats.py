"""What a file format supplies. Formats are found by file suffix, through entry points."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from harness.core import extensions
from harness.core.case import Case

if TYPE_CHECKING:
    from harness.core.results import Result
    from harness.trial.workbench import Workbench


class Format(ABC):
    @abstractmethod
    def claims(self, path: Path) -> bool:
        """Whether a file met in a folder is meant as a case file.

        A broken case file must be claimed too: passing over it would turn a run green.
        """

    @abstractmethod
    def read(self, path: Path, plugins: tuple[Path, ...]) -> list[Case]:
        """The file's cases, or InvalidFiles with all its problems. Plugins may be read, never run."""

    def read_checked(self, path: Path, plugins: tuple[Path, ...], aliases: Mapping[str, str]) -> list[Case]:
        """As `read`, for a format in which an unknown name makes the file invalid, not just its case an error."""
        return self.read(path, plugins)

    def prepare(self, cases: Sequence[Case], notify: Callable[[str], None]) -> None:  # noqa: B027  (optional hook)
        """One-off work before the workers start, which no case's time limit should count."""

    def execute(self, case: Case, workbench: Workbench) -> Result | None:
        """A format whose tests are programs runs them here. None takes the usual golden-and-device path."""
        return None


def suffixes() -> list[str]:
    return [f".{name}" for name in extensions.names("formats")]


def format_of(path: Path) -> Format | None:
    return _by_suffix(path.suffix.lower())


@cache
def _by_suffix(suffix: str) -> Format | None:
    return extensions.load("formats", suffix[1:])() if suffix in suffixes() else None


def prepare(cases: Iterable[Case], notify: Callable[[str], None]) -> None:
    """Let each format do its one-off work for these cases."""
    by_suffix: defaultdict[str, list[Case]] = defaultdict(list)
    for case in cases:
        by_suffix[case.file.suffix.lower()].append(case)
    for suffix, its_cases in by_suffix.items():
        if file_format := _by_suffix(suffix):
            file_format.prepare(its_cases, notify)
