"""Builds that are made once: keyed on the compiler, the flags and the content of every file that was read.

A recipe (compiler, flags, source path) has a folder, with one entry for each state of the files that it read.
An entry appears by one rename and never changes, so readers take no lock; a lock only saves building twice.
"""

from __future__ import annotations

import hashlib
import json
import os
import re
import shutil
import tempfile
import time
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from filelock import FileLock

from harness.core import activity
from harness.core.errors import HarnessError
from harness.core.toolchain import BuildFailed, Compiler, find_compiler

FOLDER_VARIABLE = "HARNESS_BUILD_CACHE"
BASE_FLAGS = ("-std=c++17", "-fPIC", "-pipe")
_VERSION = "v1"
_ENTRIES_KEPT = 4  # for each recipe, so that undoing an edit costs no build
_UNUSED_SECONDS = 14 * 24 * 3600
_ATTEMPTS = 3
_MOST_COMPILERS = 8
_ERRORS = "errors.txt"


@dataclass(frozen=True)
class Built:
    path: Path  # it names the content, so it differs whenever the content may
    inputs: tuple[Path, ...]  # the source and its headers, other than the system's
    objects: tuple[Path, ...] = ()  # that were linked into it


def default_folder() -> Path:
    if chosen := os.environ.get(FOLDER_VARIABLE):
        return Path(chosen).absolute()
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "ascend-op-harness" / "ascendc"


class BuildCache:
    """Every method that builds raises BuildFailed, and adds BASE_FLAGS to the flags that it is given."""

    def __init__(self, compiler: Compiler | None = None, folder: Path | None = None) -> None:
        self.compiler = compiler or find_compiler()
        self.folder = (folder or default_folder()) / _VERSION
        self._announcements: list[Callable[[], None]] = []
        try:
            self.folder.mkdir(parents=True, exist_ok=True)
            tempfile.TemporaryFile(dir=self.folder).close()
        except OSError as error:
            raise HarnessError(f"cannot write the build cache: {error}; {FOLDER_VARIABLE} chooses its folder") from None

    @contextmanager
    def announcing(self, notify: Callable[[str], None], text: str) -> Iterator[None]:
        """Say this once, if anything has to be compiled meanwhile."""
        self._announcements = [partial(notify, text)]
        try:
            yield
        finally:
            self._announcements = []

    def write(self, name: str, text: str) -> Path:
        """Generated source as a file called `name`, alone in a folder that depends only on the name and the text."""
        return self.tree({name: text}) / name

    def tree(self, files: Mapping[str, str | Path]) -> Path:
        """A folder with these texts, and with links to these paths."""

        def make(scratch: Path) -> None:
            for name, content in files.items():
                (scratch / name).parent.mkdir(parents=True, exist_ok=True)
                if isinstance(content, Path):
                    (scratch / name).symlink_to(content)
                else:
                    (scratch / name).write_bytes(os.fsencode(content))

        return self._once(["tree", repr(sorted(files.items()))], make)

    def remember(self, words: Sequence[str], compute: Callable[[], str]) -> str:
        """Text that depends on these words alone. The path of something built is such a word."""
        entry = self._once(["text", *words], lambda scratch: (scratch / "text").write_bytes(os.fsencode(compute())))
        return os.fsdecode((entry / "text").read_bytes())

    def preprocess(self, source: Path, flags: Sequence[str] = ()) -> Built:
        return self._translate(source, [*flags, "-E", "-P"], "unit.ii")

    def compile(self, source: Path, flags: Sequence[str] = ()) -> Built:
        """An object file. Write a folder of headers as one word, `-IFOLDER`."""
        return self._translate(source, [*flags, "-c"], "unit.o")

    def precompile(self, header: Path, flags: Sequence[str] = ()) -> list[str]:
        """The flags that put `header`, precompiled, before a source that is otherwise compiled with `flags`."""
        # Compilers warn of `#pragma once` in the file that they are given, so they are given one that includes it.
        stub = self.write("prefix.h", f'#include "{header}"\n')
        timeless = ["-Xclang", "-fno-pch-timestamp"] if self.compiler.is_clang else []
        built = self._translate(stub, [*flags, *timeless, "-x", "c++-header"], "prefix.h.gch", beside=stub)
        return ["-include", str(built.path.with_suffix(""))]

    def link(self, parts: Sequence[Built], flags: Sequence[str] = (), name: str = "library.so") -> Built:
        """A shared library from objects and other libraries, or a program where `name` does not end in `.so`."""
        arguments = [*(["-shared"] if name.endswith(".so") else []), *(str(part.path) for part in parts), *flags]

        def make(scratch: Path) -> None:
            try:
                self.compiler.run([*arguments, "-o", scratch / name])
            except BuildFailed as failure:
                if not failure.undefined:
                    raise
                (scratch / _ERRORS).write_text(failure.output, "utf-8")

        inputs = tuple(dict.fromkeys(file for part in parts for file in part.inputs))
        linked = _outcome(self._once(["link", name, *arguments], make), name, inputs)
        return replace(linked, objects=tuple(part.path for part in parts if part.path.suffix == ".o"))

    def library(self, sources: Iterable[Path], flags: Sequence[str] = (), link_flags: Sequence[str] = ()) -> Built:
        """A shared library from sources that are compiled, and cached, one by one."""
        return self.link(self.compile_all(sources, flags), link_flags)

    def compile_all(self, sources: Iterable[Path], flags: Sequence[str] = ()) -> list[Built]:
        with ThreadPoolExecutor(min(os.cpu_count() or 1, _MOST_COMPILERS)) as pool:
            return list(pool.map(lambda source: self.compile(source, flags), sources))

    def prune(self) -> None:
        """Delete what no run has used for two weeks."""
        for recipe in self.folder.iterdir():
            if time.time() - _modified(recipe) > _UNUSED_SECONDS:
                shutil.rmtree(recipe, ignore_errors=True)

    def _recipe(self, *words: str) -> Path:
        recipe = self.folder / _digest(json.dumps([self.compiler.command, self.compiler.version, words]).encode())
        recipe.mkdir(parents=True, exist_ok=True)
        os.utime(recipe)
        return recipe

    def _translate(self, source: Path, flags: Sequence[str], name: str, beside: Path | None = None) -> Built:
        arguments = [*BASE_FLAGS, *flags, str(source.absolute())]
        recipe = self._recipe("compile", *arguments, *(os.environ.get(v, "") for v in ("CPATH", "CPLUS_INCLUDE_PATH")))
        searched = [flag[2:] for flag in flags if flag.startswith("-I")]
        if not (found := _current_entry(recipe, searched)):
            with FileLock(recipe / "lock"):
                found = _current_entry(recipe, searched) or self._add_entry(recipe, arguments, searched, name, beside)
        entry, inputs = found
        return _outcome(entry, name, inputs)

    def _add_entry(
        self, recipe: Path, arguments: Sequence[str], searched: Sequence[str], name: str, beside: Path | None
    ) -> tuple[Path, tuple[Path, ...]]:
        with suppress(IndexError):  # threads race for it
            self._announcements.pop()()
        for _ in range(_ATTEMPTS):
            with tempfile.TemporaryDirectory(dir=recipe, prefix=".") as temporary:
                scratch = Path(temporary, "entry")
                scratch.mkdir()
                started = scratch.stat().st_ctime_ns
                with activity.building(Path(arguments[-1]).name):
                    inputs = self._run_compiler(arguments, scratch, name)
                state = _state(inputs, searched)
                if any(os.stat(file).st_ctime_ns > started for file in inputs):  # noqa: PTH116
                    continue  # saved while the compiler ran, so it is unknown which text was built
                if beside:
                    shutil.copy(beside, scratch)
                (scratch / "inputs.json").write_text(json.dumps(inputs))
                for old in _entries(recipe)[_ENTRIES_KEPT - 1 :]:
                    shutil.rmtree(old, ignore_errors=True)
                shutil.rmtree(recipe / state, ignore_errors=True)
                return scratch.rename(recipe / state), tuple(map(Path, inputs))
        raise BuildFailed(f"{arguments[-1]} or one of its headers kept changing while it was built")

    def _run_compiler(self, arguments: Sequence[str], scratch: Path, name: str) -> list[str]:
        """The files that were read. An error in the source is kept as a result, and any other failure raised."""
        listing = scratch / "inputs.d"
        try:
            self.compiler.run([*arguments, "-MMD", "-MT", "unit", "-MF", listing, "-o", scratch / name])
        except BuildFailed as failure:
            passing = "fatal error" in failure.output or "internal compiler error" in failure.output
            if passing or not listing.exists() or not any(d.is_error for d in failure.diagnostics):
                raise
            (scratch / _ERRORS).write_text(failure.output, "utf-8")
        rule = os.fsdecode(listing.read_bytes()).replace("\\\n", " ").partition(":")[2]
        words = re.findall(r"(?:\\[ #]|\S)+", rule)
        return list(dict.fromkeys(re.sub(r"\\([ #])|\$(\$)", r"\1\2", word) for word in words))

    def _once(self, words: Sequence[str], make: Callable[[Path], object]) -> Path:
        """The folder that `make` fills, for a result that the words settle."""
        entry = self._recipe(*words) / "made"
        if not entry.exists():
            with FileLock(entry.with_name("lock")), tempfile.TemporaryDirectory(dir=entry.parent) as temporary:
                if not entry.exists():
                    scratch = Path(temporary, "entry")
                    scratch.mkdir()
                    make(scratch)
                    scratch.rename(entry)
        return entry


def _outcome(entry: Path, name: str, inputs: tuple[Path, ...]) -> Built:
    if (entry / _ERRORS).exists():
        raise BuildFailed((entry / _ERRORS).read_text("utf-8"), inputs)
    return Built(entry / name, inputs)


def _entries(recipe: Path) -> list[Path]:
    """The most recently used first."""
    return sorted((file.parent for file in recipe.glob("[!.]*/inputs.json")), key=_modified, reverse=True)


def _current_entry(recipe: Path, searched: Sequence[str]) -> tuple[Path, tuple[Path, ...]] | None:
    for entry in _entries(recipe):
        try:
            inputs = json.loads((entry / "inputs.json").read_bytes())
            if _state(inputs, searched) == entry.name:
                os.utime(entry)
                return entry, tuple(map(Path, inputs))
        except (OSError, ValueError):  # one of its files is gone
            continue
    return None


def _state(inputs: Sequence[str], searched: Sequence[str]) -> str:
    """Changes with any file that was read, and when a new file would be found in place of one of them."""
    folders = dict.fromkeys([*searched, *(file.rpartition("/")[0] for file in inputs)])
    spellings = {file[len(folder) :] for file in inputs for folder in folders if file.startswith(folder + "/")}
    first_parts = {spelling.split("/")[1] for spelling in spellings}
    rivals = []
    for folder in folders:
        present = first_parts.intersection([*os.listdir(folder), ".."]) if os.path.isdir(folder) else ()  # noqa: PTH112, PTH208
        rivals += [folder + s for s in spellings if s.split("/")[1] in present and os.path.exists(folder + s)]  # noqa: PTH110
    contents = [(file, _digest(Path(file).read_bytes())) for file in inputs]
    return _digest(json.dumps([contents, sorted(rivals)]).encode())


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:32]


def _modified(path: Path) -> float:
    try:
        return path.stat().st_mtime
    except OSError:
        return 0
