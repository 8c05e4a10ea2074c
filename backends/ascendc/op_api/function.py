"""One hand-written aclnn function, with the sources that its calls turn out to need.

A function may name dozens of helpers, of which a case reaches two or three. So it is linked with these left open, and
a helper's source is built when a call first arrives there.
"""

from __future__ import annotations

import json
import re
from collections.abc import Callable, Collection, Iterable, Sequence
from functools import cached_property, partial
from pathlib import Path
from typing import Any

from harness.backends.ascendc.host.functions import Function, function_named
from harness.backends.ascendc.host.program import HostProgram, MissingSymbol
from harness.backends.ascendc.op_api import headers
from harness.backends.ascendc.project import Project, Workshop, users_own
from harness.backends.ascendc.source import selection
from harness.backends.ascendc.source.catalog import Catalog, OperatorSource
from harness.backends.ascendc.source.functions import FunctionSource, functions_in, owning_folder
from harness.backends.ascendc.source.includes import Surroundings
from harness.backends.ascendc.source.repository import Repository
from harness.backends.ascendc.source.text import code_of, folded
from harness.core.build_cache import Built
from harness.core.errors import Unverified
from harness.core.toolchain import BuildFailed

_HELPER = re.compile(r"\bl0op::(\w+)\s*\(")
_LAUNCHED = re.compile(r"\bADD_TO_LAUNCHER_LIST_AICORE\s*\(\s*(\w+)|\baclnnInner(\w+)GetWorkspaceSize")
_INFERRED = re.compile(r"\bINFER_SHAPE\s*\(\s*(\w+)")


class HandWritten:
    """Its members raise CaseError for a fault in the source, and Unverified for a gap in the model."""

    def __init__(self, workshop: Workshop, catalog: Catalog, source: FunctionSource) -> None:
        self.source = source
        self.projects: list[Project] = []  # that its calls have reached so far
        self._workshop = workshop
        self._catalog = catalog
        self._around = Surroundings(source.folder)
        self._read = {source.definition_file}

    def program(self, reached: Sequence[Path] = ()) -> HostProgram:
        files = (*self._given_helpers, *reached)
        return self._workshop.once((self.source.definition_file, files), lambda: self._link(files))

    def call(self, words: Sequence[object], reached: list[Path], seconds: Callable[[], float]) -> dict[str, Any]:
        """`reached` collects the helpers' sources. Each case has its own, so that it never depends on another."""
        while True:
            try:
                return self.program(reached).ask(["call", self.source.name], words, seconds())
            except MissingSymbol as missing:
                key = (self.source.definition_file, missing.symbol)
                candidates = self._workshop.once(key, partial(self._defining, missing.symbol))
                if not (untried := [file for file in candidates if file not in reached]):
                    raise
                reached.append(untried[0])

    def project(self, op_type: str) -> Project | None:
        """The operator of this type, wherever it lies."""
        source = self._workshop.once(
            (self.source.definition_file, "operator", op_type), lambda: self._operator(op_type)
        )
        return self._used(source) if source else None

    def generated(self, name: str) -> tuple[Project, Function]:
        source = self._catalog.find(name, self.source.definition_file)
        project = self._used(source) if source else self.project(re.sub(r"^aclnn(Inner)?", "", name))
        if not (project and (function := function_named(project.definition, name))):
            raise Unverified(f"{self.source.name} calls {name}, which no source that was found defines")
        return project, function

    def own_files(self) -> set[Path]:
        """All of the user's that building has read so far."""
        return users_own(self._read, self._workshop.cache) | set(self._around.landmarks())

    def within_reach(self) -> set[Path]:
        """The files that any call may need, as far as the text tells. Their operators are added to `projects`."""
        sources = [self.source.definition_file, *self._given_helpers]
        types: set[str] = set()
        for file in sources:  # it grows on the way
            code = code_of(file)
            types.update(_types_launched(file), _INFERRED.findall(code))
            included = self._around.search_path([file], "op_api", _is_ours).files
            self._read.update(included)
            near = [twin for header in included if (twin := header.with_suffix(".cpp")).is_file()]
            near += [found for name in set(_HELPER.findall(code)) for found in self._defining(f"l0op::{name}")[:1]]
            sources += [
                each for each in dict.fromkeys(near) if each not in sources and users_own([each], self._workshop.cache)
            ]
        for op_type in sorted(types):
            self.project(op_type)
        return self.own_files()

    def _used(self, source: OperatorSource) -> Project:
        project = self._workshop.project(source)
        self.projects += [project] * (project not in self.projects)
        return project

    @cached_property
    def _repository(self) -> Repository:
        return self._workshop.repository(self._around.root or self.source.folder)

    @cached_property
    def _given_helpers(self) -> list[Path]:
        """Those that it calls and that launch a kernel in `--source`. They take the place of our stand-ins."""
        found = self._called([self.source.definition_file], self._given_with)
        folders = (self.source.folder, *self._catalog.roots)
        under_test = {one.name for one in self._catalog.operators if one.folder in folders}
        launched = {op_type for file in found for op_type in _types_launched(file)}
        if wanted := under_test - launched:  # a sibling's helper may choose among several kernels
            launchers = [file for file in self._repository.api_files(self.source.folder) if _launches(file, wanted)]
            found = self._called(found, lambda helper: [*self._given_with(helper), *launchers])
        return found[1:]

    def _called(self, callers: Sequence[Path], candidates: Callable[[str], list[Path]]) -> list[Path]:
        """The callers, and those among the candidates for each helper that they call, directly or not."""
        found = list(callers)
        for file in found:  # it grows on the way
            near = self._around.search_path([file], "op_api", _is_ours).files
            code = "".join(code_of(each) for each in near if each.parent == file.parent)
            for name in dict.fromkeys(_HELPER.findall(code)):
                files = selection.defining([name], candidates(name), self._workshop.chip.family)
                files.sort(key=lambda each: not each.is_relative_to(self.source.folder))
                found += [each for each in files[:1] if each not in found]
        return found

    def _given_with(self, helper: str) -> list[Path]:
        return [file for file in self._catalog.api_files if self._is_given(owning_folder(file), helper)]

    def _is_given(self, folder: Path, helper: str) -> bool:
        if folder == self.source.folder:
            return True
        if not folded(helper).startswith(folded(folder.name)):
            return False
        operators = [one for one in self._catalog.operators if one.folder == folder]
        is_visible = folder in self._catalog.roots or self._repository.is_visible(folder, self.source.folder)
        return is_visible and any(selection.has_kernel(one, self._workshop.chip.family) for one in operators)

    def _operator(self, op_type: str) -> OperatorSource | None:
        given = [one for one in self._catalog.operators if folded(one.name) == folded(op_type)]
        own = [one for one in given if one.folder == self.source.folder]
        named = [one for one in given if one.folder in self._catalog.roots]
        if own or named:
            return (own or named)[0]
        return self._repository.operator(op_type, self.source.folder) or next(iter(given), None)

    def _defining(self, symbol: str) -> list[Path]:
        """The files that seem to, the nearest first."""
        family = self._workshop.chip.family
        own = [file for file in self._catalog.api_files if file.is_relative_to(self.source.folder)]
        files = dict.fromkeys([*own, *self._repository.api_files(self.source.folder), *self._catalog.api_files])
        built = (self.source.definition_file, *self._given_helpers)
        found = selection.defining([symbol], (file for file in files if file not in built), family)
        if found or not symbol.startswith("aclnn"):
            return found
        name = symbol.removesuffix("GetWorkspaceSize")
        text = headers.generated_function(name, self.generated(name)[1], True)
        return [self._workshop.cache.write(f"{name}.cpp", text)]

    def _link(self, helpers: Iterable[Path]) -> HostProgram:
        workshop, file = self._workshop, self.source.definition_file
        entries = "".join(f"NPU_API_ENTRY({function.name})\n" for function in functions_in(file))
        text = f'#include {json.dumps(str(file), ensure_ascii=False)}\n#include "npu_api/entry.h"\n{entries}'
        objects = [self._compile(file, workshop.cache.write("entries.cpp", text))]
        objects += [self._compile(helper, helper) for helper in helpers]
        tools = [workshop.api_tools.runtime, workshop.host_tools.runtime]
        # Helpers that are built apart may each hold a definition from one header.
        library = workshop.cache.link([*objects, *tools], ["-Wl,-z,lazy", "-Wl,-z,muldefs"])
        return HostProgram(workshop.host_tools.program.path, library, workshop.chip)

    def _compile(self, file: Path, unit: Path) -> Built:
        """`unit` is `file`, or includes it."""
        cache = self._workshop.cache
        around = self._around if file.is_relative_to(cache.folder) else Surroundings(owning_folder(file))
        path = around.search_path([file], "op_api", _is_ours)
        ours = {name: text for name in path.missing if (text := self._our_header(name))}
        try:
            built = cache.compile(unit, [*self._workshop.api_tools.flags, f"-I{cache.tree(ours)}", *path.flags()])
        except BuildFailed as failure:
            self._read.update(failure.inputs)
            raise
        self._read.update(each.resolve() for each in built.inputs)
        return built

    def _our_header(self, spelling: str) -> str | None:
        if text := headers.forwarding_header(spelling) or headers.fallback_header(spelling):
            return text
        named = re.fullmatch(r"aclnn(Inner)?_(\w+)\.h", spelling)
        if not (named and (source := self._catalog.find(named[2], self.source.definition_file))):
            return None
        name = f"aclnn{named[1] or ''}{source.name}"
        return headers.generated_function(name, self.generated(name)[1], False)


def _types_launched(file: Path) -> set[str]:
    return {launched or inner for launched, inner in _LAUNCHED.findall(code_of(file))}


def _launches(file: Path, types: Collection[str]) -> bool:
    """A repository has a thousand of these files, so most are ruled out by their bytes."""
    content = file.read_bytes()
    return any(op_type.encode() in content for op_type in types) and not _types_launched(file).isdisjoint(types)


def _is_ours(spelling: str) -> bool:
    return headers.forwarding_header(spelling) is not None
