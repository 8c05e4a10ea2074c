"""From the paths on a command line to validated cases with ids."""

from __future__ import annotations

import os
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cache, partial
from pathlib import Path

from harness.cases import formats
from harness.cases.formats import Suite
from harness.core.case import Case
from harness.core.collector import collector_paused
from harness.core.errors import InvalidFiles, Problem, suggest
from harness.core.settings import Settings
from harness.registry import plugins

OUT_MARKER = ".harness-lock"
FOUND = "found.yaml"
_NEVER_SEARCHED = ("__pycache__", "node_modules")


def load_cases(paths: Iterable[Path], settings: Settings, thorough: bool = False) -> list[Case]:
    """Every case below these paths, or InvalidFiles with the problems of all files."""
    problems: list[Problem] = []
    given_plugins = plugins.expand(settings.plugins)
    files: dict[Path, tuple[Path, int]] = {}
    for path in paths:
        for file, depth in _case_files(path, problems):
            files.setdefault(file.resolve(), (file, depth))
    cases: list[Case] = []
    suite_with = cache(partial(Suite, settings=settings, thorough=thorough))
    for file, label in _labels(list(files.values())).items():
        try:
            own = file_format.plugins_of(file) if (file_format := formats.format_of(file)) else ()
            with collector_paused():
                cases += read_file(file, label, suite_with(plugins.plugins_for(file, (*own, *given_plugins))))
        except InvalidFiles as invalid:
            problems += invalid.problems
        except OSError as error:
            problems.append(Problem(Path(error.filename or file), error.strerror or str(error)))
    if problems:
        raise InvalidFiles(problems)
    return cases


def read_file(file: Path, label: str, suite: Suite) -> list[Case]:
    file_format = formats.format_of(file)
    assert file_format is not None
    cases = file_format.read(file, suite)
    for index, case in enumerate(cases):  # in place, so that a large file is not held twice
        cases[index] = replace(case, id=f"{label}::{case.name}", plugins=suite.plugins)
    return cases


def _case_files(path: Path, problems: list[Problem]) -> Iterator[tuple[Path, int]]:
    """Each file, with the number of its path's last parts that go into its id."""
    if path.is_dir():
        found = [file for file in _walk(path, problems) if _is_claimed(file, problems)]
        if not found:
            problems.append(Problem(path, "no case files in this folder"))
        yield from ((file, len(file.relative_to(path).parts)) for file in found)
    elif not path.exists():
        neighbours = [entry.name for entry in path.parent.iterdir()] if path.parent.is_dir() else []
        hint = suggest(path.name, neighbours)
        problems.append(Problem(path, "no such file or folder", suggestion=hint if hint.startswith("did") else ""))
    elif not path.is_file() or formats.format_of(path) is None:
        problems.append(Problem(path, "not a case file", suggestion=f"those end in {', '.join(formats.suffixes())}"))
    else:
        yield path, 1


def _is_claimed(file: Path, problems: list[Problem]) -> bool:
    file_format = formats.format_of(file)
    try:
        return file_format is not None and not file.is_fifo() and file_format.claims(file)
    except OSError as error:
        problems.append(Problem(file, error.strerror or str(error)))
        return False


def _walk(root: Path, problems: list[Problem]) -> Iterator[Path]:
    def unreadable(error: OSError) -> None:
        problems.append(Problem(Path(error.filename), error.strerror or str(error)))

    visited = set()
    suffixes = tuple(formats.suffixes())
    for folder, folders, names in os.walk(root, onerror=unreadable, followlinks=True):
        real = os.path.realpath(folder)
        if real in visited or "pyvenv.cfg" in names:
            folders.clear()
            continue
        visited.add(real)
        folders[:] = sorted(name for name in folders if not name.startswith(".") and name not in _NEVER_SEARCHED)
        files = (Path(folder, name) for name in sorted(names) if name.lower().endswith(suffixes))
        yield from (file for file in files if not is_ignored(file))


def is_ignored(file: Path) -> bool:
    """Hidden files, and the case files that an earlier run left in its output folder."""
    if file.name in ("minimal.yaml", FOUND):
        return (file.parent / OUT_MARKER).exists()
    if file.parent.parent.name == "failures":
        return (file.parents[2] / OUT_MARKER).exists()
    return file.name.startswith(".")


def _labels(files: list[tuple[Path, int]]) -> dict[Path, str]:
    """The first half of each file's ids. Parent folders are added until no two files share one."""
    parts = {file: Path(os.path.abspath(file)).parts[1:] for file, _ in files}  # noqa: PTH100  (keeps links' names)
    depths = dict(files)
    while True:
        labels = {file: "/".join(parts[file][-depth:]) for file, depth in depths.items()}
        counts = Counter(labels.values())
        shared = [file for file, label in labels.items() if counts[label] > 1 and depths[file] < len(parts[file])]
        if not shared:
            return labels
        for file in shared:
            depths[file] += 1
