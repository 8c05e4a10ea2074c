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
from functools import lru_cache
from pathlib import Path

from harness.backends.ascendc.arguments import label
from harness.backends.ascendc.kernel.build import Kinds, NoKernelForKey, Variant
from harness.backends.ascendc.project import Project
from harness.backends.ascendc.source.text import read
from harness.core.build_cache import Built
from harness.core.coverage import Coverage, Reach
from harness.core.errors import CaseError, Unverified
from harness.core.toolchain import gcov_command

_MOST_VARIANTS = 64  # built only to learn their lines
_MOST_KEYS = 4096
_MEMORY = "/dev/shm"
_MOST_KEPT = 256  # readings of one object
_DECLARATION = re.compile(r"^[ \t]*(?:ASCENDC_TPL_ARGS_DECL|BEGIN_TILING_DATA_DEF|TILING_DATA_FIELD_DEF\w*)\s*\(", re.M)
_ROW = re.compile(r"^ *([\d#]+)\*?: *(\d+):", re.M)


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
        with _scratch() as counts:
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


def _scratch() -> tempfile.TemporaryDirectory[str]:
    """In memory where that can be. Each case's counts make a dozen folders, which a disk is slow to remove."""
    return tempfile.TemporaryDirectory(prefix="harness-counts-", dir=_MEMORY if os.access(_MEMORY, os.W_OK) else None)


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

    def text_of(kinds: Kinds) -> str:
        """A kernel that takes its dtypes from the key is the same in every column."""
        return project.kernels.survey(kinds).text

    for is_new in (
        lambda _, key: all(key != k for _, k, _ in built),
        lambda kinds, _: all(text_of(kinds) != text_of(c) for c, _, _ in built),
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
    files: defaultdict[str, Reach] = defaultdict(Reach)
    for unit in {unit for library in libraries for unit in library.objects}:
        # An object writes its counts under the path at which it was compiled, inside its recipe's folder.
        data = next(Path(f"{counts}{unit.parents[1]}").glob("*/*/unit.gcda"), None) if counts else None
        for path, lines in _lines_of(project, unit, data.read_bytes() if data else b"").items():
            files[path] |= lines
    return dict(files)


@lru_cache(maxsize=_MOST_KEPT)  # most cases leave the same counts in most of the host's objects
def _lines_of(project: Project, unit: Path, counts: bytes) -> dict[str, Reach]:
    if not unit.with_suffix(".gcno").exists():
        return {}
    with _scratch() as scratch:
        Path(scratch, "unit.gcno").symlink_to(unit.with_suffix(".gcno"))
        if counts:
            Path(scratch, "unit.gcda").write_bytes(counts)
        command = [*gcov_command(project.workshop.cache.compiler), "-t", "unit.gcno"]
        listing = os.fsdecode(subprocess.run(command, capture_output=True, cwd=scratch).stdout)
    own, files = {str(file) for file in project.own_files()}, defaultdict[str, Reach](Reach)
    for section in listing.split(" 0:Source:")[1:]:
        if (path := os.path.realpath(section.partition("\n")[0])) in own:
            declarations = _declarations(project, path)
            rows = [(int(line), count) for count, line in _ROW.findall(section) if int(line) not in declarations]
            reached = frozenset(line for line, count in rows if count.strip("#0"))
            files[path] |= Reach(frozenset(line for line, _ in rows), reached)
    return {path: lines for path, lines in files.items() if lines.known}


def _declarations(project: Project, path: str) -> frozenset[int]:
    """The lines of macros that only declare. The functions that the model makes of them are not the user's code."""

    def find() -> frozenset[int]:
        text, lines = read(Path(path)), set[int]()
        for found in _DECLARATION.finditer(text):
            depths = itertools.accumulate({"(": 1, ")": -1}.get(each, 0) for each in text[found.end() - 1 :])
            end = found.end() + next((position for position, depth in enumerate(depths) if not depth), 0)
            lines.update(range(text.count("\n", 0, found.end()) + 1, text.count("\n", 0, end) + 2))
        return frozenset(lines)

    return project.workshop.once((path, "declarations"), find)
