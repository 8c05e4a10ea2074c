"""`--coverage`: the compiler counts lines, and its gcov reads the counts after each case."""

from __future__ import annotations

import ctypes
import itertools
import os
import re
import subprocess
import tempfile
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from harness.backends.ascendc.arguments import label
from harness.backends.ascendc.kernel.build import Kinds, NoKernelForKey, Variant
from harness.backends.ascendc.project import Project
from harness.core.build_cache import Built
from harness.core.coverage import Coverage, Reach
from harness.core.errors import CaseError, Unverified
from harness.core.toolchain import gcov_command

_MOST_VARIANTS = 64  # built only to learn their lines
_MOST_KEYS = 4096
_ROW = re.compile(r"^ *([\d#]+)\*?: *(\d+):|^ *-: *0:Source:(.*)$", re.M)


def columns_of(project: Project) -> list[Kinds]:
    """With each of the dtypes that go with every column, and the first of such formats."""
    definition = project.definition
    found: dict[Kinds, None] = {}
    for column in definition.columns():
        choices = [
            allowed.dtypes[: 1 if port.dtype_follows else None]
            for port, allowed in zip(definition.ports, column, strict=True)
        ]
        for chosen in itertools.islice(itertools.product(*choices), _MOST_KEYS):
            dtypes = list(chosen)
            for position, port in enumerate(definition.ports):
                dtypes[position] = dtypes[
                    definition.input_named(port.dtype_follows) if port.dtype_follows else position
                ]
            found[tuple((dtype, allowed.formats[0]) for dtype, allowed in zip(dtypes, column, strict=True))] = None
    return list(found)


def keys_of(project: Project, kinds: Kinds) -> list[int]:
    """The tiling keys that have a kernel in this column; none for a kernel that does not depend on its key."""
    if template := project.kernels.template_keys(kinds):
        return list(dict.fromkeys(itertools.islice(template.keys(), _MOST_KEYS)))
    return project.kernels.survey(kinds).tested_keys or []


class Meter:
    """What one case reaches."""

    def __init__(self) -> None:
        self.records: list[dict[str, object]] = []  # of the case that ran last
        self._reached: dict[Project, list[tuple[Kinds, int, Variant]]] = {}

    @contextmanager
    def measuring(self) -> Iterator[None]:
        self.records, self._reached = [], {}
        with tempfile.TemporaryDirectory(prefix="harness-counts-") as counts:
            os.environ["GCOV_PREFIX"] = counts
            try:
                yield
            finally:
                for project, launches in self._reached.items():
                    with project.workshop.clock.paused(), suppress(CaseError, Unverified):
                        self.records.append(_measure(project, launches, Path(counts)).record())
                del os.environ["GCOV_PREFIX"]

    def called(self, project: Project) -> None:
        self._reached.setdefault(project, [])

    def launched(self, project: Project, kinds: Kinds, key: int, variant: Variant) -> None:
        self._reached[project].append((kinds, key, variant))


def _measure(project: Project, launches: list[tuple[Kinds, int, Variant]], counts: Path) -> Coverage:
    libraries = {library for _, _, variant in launches for library in variant.libraries}
    for library in libraries:
        ctypes.CDLL(str(library.path)).npu_glue_write_counts()
    keys = frozenset(key for _, key, _ in launches)
    columns = frozenset(_column_text(project, kinds) for kinds, _, _ in launches)
    files = _read(project, [project.host.library, *libraries], counts)
    found = Coverage(f"aclnn{project.definition.type}", Reach(keys, keys), Reach(columns, columns), files)
    found.add(project.workshop.once((project.source, "all lines"), lambda: _everything(project)))
    return found


def _everything(project: Project) -> Coverage:
    """A variant that no case reaches holds lines too, so each key and each column is built once."""
    columns = columns_of(project)
    keys = {kinds: keys_of(project, kinds) for kinds in columns[:_MOST_VARIANTS]}
    built: list[tuple[Kinds, int, Built]] = []
    wanted = [(kinds, key) for kinds, its_keys in keys.items() for key in its_keys or [0]]
    attempts = 0
    for is_new in (
        lambda _, key: all(key != k for _, k, _ in built),
        lambda kinds, _: all(kinds != c for c, _, _ in built),
    ):
        for kinds, key in wanted:
            if attempts < _MOST_VARIANTS and is_new(kinds, key):
                attempts += 1
                with suppress(CaseError, Unverified, NoKernelForKey):  # a key need not compile in every column
                    built.extend((kinds, key, library) for library in project.variant(kinds, key).libraries)
    return Coverage(
        "",
        Reach(frozenset(key for each in keys.values() for key in each)),
        Reach(frozenset(_column_text(project, kinds) for kinds in columns)),
        _read(project, [library for _, _, library in built], None),
    )


def _column_text(project: Project, kinds: Kinds) -> str:
    """Only what a case chooses: not the dtypes of scalars and arrays, which follow from it."""
    pairs = zip(project.definition.ports, kinds, strict=True)
    return " ".join(
        f"{port.name}={label([dtype])}" for port, (dtype, _) in pairs if not (port.passed_as or port.value_needed)
    )


def _read(project: Project, libraries: Iterable[Built], counts: Path | None) -> dict[str, Reach]:
    cache = project.workshop.cache
    with tempfile.TemporaryDirectory(prefix="harness-gcov-") as scratch:
        notes = []
        for number, unit in enumerate({unit for library in libraries for unit in library.objects}):
            if unit.with_suffix(".gcno").exists():
                notes.append(Path(scratch, f"{number}.gcno"))
                notes[-1].symlink_to(unit.with_suffix(".gcno"))
                # An object writes its counts under the path at which it was compiled, inside its recipe's folder.
                for data in Path(f"{counts}{unit.parents[1]}").glob("*/*/unit.gcda") if counts else ():
                    notes[-1].with_suffix(".gcda").symlink_to(data)
        command = [*gcov_command(cache.compiler), "-t", *map(str, notes)]
        listing = subprocess.run(command, capture_output=True, cwd=scratch).stdout if notes else b""
    known, reached = defaultdict(set), defaultdict(set)
    own, path = {str(file) for file in project.own_files()}, ""
    for count, line, source in _ROW.findall(os.fsdecode(listing)):
        if source:
            path = os.path.realpath(source)
        elif path in own:
            known[path].add(int(line))
            if count.strip("#0"):
                reached[path].add(int(line))
    return {path: Reach(frozenset(lines), frozenset(reached[path])) for path, lines in known.items()}
