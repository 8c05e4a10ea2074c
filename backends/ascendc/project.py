"""Operators built from source, each piece when it is first needed."""

from __future__ import annotations

import json
from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeVar

from harness.backends.ascendc.chips import Chip
from harness.backends.ascendc.compile_errors import blame
from harness.backends.ascendc.host.api_tools import ApiTools
from harness.backends.ascendc.host.build import HostTools, build_host
from harness.backends.ascendc.host.definition import Definition
from harness.backends.ascendc.host.program import HostProgram
from harness.backends.ascendc.kernel.build import KernelBuilder, KernelTools, Kinds, NoKernelForKey, Variant
from harness.backends.ascendc.launch import Model
from harness.backends.ascendc.source import selection
from harness.backends.ascendc.source.catalog import OperatorSource
from harness.backends.ascendc.source.includes import Surroundings
from harness.backends.ascendc.source.repository import Repository
from harness.backends.ascendc.source.text import folded
from harness.backends.ascendc.toolchain import CPP
from harness.core.build_cache import BuildCache
from harness.core.errors import CaseError, DeviceFailure, HarnessError, Unverified
from harness.core.toolchain import BuildFailed
from harness.registry.backend import Clock

T = TypeVar("T")
_DEFINITION_SECONDS = 10


@dataclass
class Workshop:
    """What the operators of one run share. A step is taken once, and its failure is kept like its result."""

    cache: BuildCache
    chip: Chip
    clock: Clock = field(default_factory=Clock)
    extra_flags: tuple[str, ...] = ()
    _outcomes: dict[Hashable, Any] = field(default_factory=dict)

    def once(self, key: Hashable, step: Callable[[], T]) -> T:
        if key not in self._outcomes:
            try:
                with self.clock.paused():
                    self._outcomes[key] = step()
            except BuildFailed as failure:
                self._outcomes[key] = blame(failure)
            except (CaseError, DeviceFailure, Unverified, NoKernelForKey) as error:
                self._outcomes[key] = error
        if isinstance(outcome := self._outcomes[key], Exception):
            raise outcome.with_traceback(None) from None
        return outcome

    @property
    def host_tools(self) -> HostTools:
        return self.once("host tools", lambda: self._ours(lambda: HostTools.build(self.cache)))

    @property
    def api_tools(self) -> ApiTools:
        return self.once("api tools", lambda: self._ours(lambda: ApiTools.build(self.cache, self.host_tools)))

    @property
    def kernel_tools(self) -> KernelTools:
        return self.once("kernel tools", lambda: self._ours(lambda: KernelTools.build(self.cache, self.chip.family)))

    @property
    def model(self) -> Model:
        """Loaded into this process, so only for a worker."""
        return self.once("model", lambda: Model(self.kernel_tools.runtime.path))

    @property
    def projects(self) -> list[Project]:
        return [outcome for outcome in self._outcomes.values() if isinstance(outcome, Project)]

    def project(self, source: OperatorSource) -> Project:
        return self.once(source, lambda: Project(self, source))

    def repository(self, root: Path) -> Repository:
        return self.once(root, lambda: Repository(root))

    def _ours(self, build: Callable[[], T]) -> T:
        try:
            return build()
        except BuildFailed as failure:
            cause = next(
                (f"{d.path}:{d.line}: {d.text}" for d in failure.diagnostics if d.is_error), failure.output[-500:]
            )
            raise HarnessError(f"{self.cache.compiler} cannot build the model, which needs C++17: {cause}") from None


def users_own(files: Iterable[Path], cache: BuildCache) -> set[Path]:
    ours = (f"{CPP}/", f"{cache.folder}/")  # as text, which is many times quicker, since every case asks
    return {file for file in files if not str(file).startswith(ours)}


class Project:
    """One operator. Its members raise CaseError for a fault in its source, and Unverified for a gap in the model."""

    def __init__(self, workshop: Workshop, source: OperatorSource) -> None:
        self.source = source
        self.workshop = workshop
        self._around = Surroundings(source.folder)
        self._family = workshop.chip.family
        self.host_files = selection.host_files(source, self._family)
        self.files_read = {
            *self.host_files,
            *selection.cmake_files(source),
            *selection.binary_lists(source, self._family),
        }  # grows as pieces are built

    @property
    def host(self) -> HostProgram:
        return self._once("host", lambda: self._program(self.host_files))

    @property
    def inference(self) -> HostProgram:
        """For shape inference, which a helper operator may need although its tiling is for another chip."""
        return self._once("inference", self._inference)

    @property
    def description(self) -> dict[str, Any]:
        return self._once("description", self._describe)

    @property
    def definition(self) -> Definition:
        return self._once("definition", lambda: Definition.parse(self.description, self._family.name))

    @property
    def kernels(self) -> KernelBuilder:
        return self._once("kernels", self._kernel_builder)

    @property
    def options(self) -> list[str]:
        return self._once("options", lambda: selection.kernel_options(self.source, self.definition.type, self._family))

    def variant(self, kinds: Kinds, key: int) -> Variant:
        return self._once((kinds, key), lambda: self.kernels.build(kinds, key))

    def definitions(self) -> dict[str, Definition]:
        """For each chip that it has a kernel for."""
        return {chip: Definition.parse(self.description, chip) for chip in self.definition.chips}

    def own_files(self) -> set[Path]:
        """All of the user's that building has read so far."""
        return users_own(self.files_read, self.workshop.cache)

    def landmarks(self) -> list[Path]:
        return self._around.landmarks()

    def require_chip(self) -> None:
        chips = self.definition.chips
        if self._family.name not in chips:
            place = f" ({next(iter(chips.values()))})" if chips else ""
            listed = f"only for {', '.join(chips)}" if chips else "for no chip"
            raise Unverified(f"{self.definition.type} has a kernel {listed}{place}, and --soc is {self._family.name}")

    def _once(self, key: Hashable, step: Callable[[], T]) -> T:
        return self.workshop.once((self.source, key), step)

    def _program(self, files: list[Path]) -> HostProgram:
        workshop, tools = self.workshop, self.workshop.host_tools
        try:
            library = build_host(workshop.cache, tools, files, self._around, self._family, workshop.extra_flags)
        except BuildFailed as failure:
            self.files_read.update(failure.inputs)
            raise
        self.files_read.update(file.resolve() for file in library.inputs)
        return HostProgram(tools.program.path, library, workshop.chip)

    def _inference(self) -> HostProgram:
        if selection.has_kernel(self.source, self._family):
            return self.host
        return self._program(selection.inference_files(self.source))

    def _describe(self) -> dict[str, Any]:
        try:
            return self._described_by(self.inference)
        except (CaseError, Unverified) as error:
            try:  # the definition may still say what the operator is, and that it is for another chip
                return self._described_by(self._program([self.source.definition_file]))
            except (BuildFailed, Unverified):
                raise error from None

    def _described_by(self, program: HostProgram) -> dict[str, Any]:
        def ask() -> str:
            types = program.types(_DEFINITION_SECONDS)
            named = [name for name in types if folded(name) == folded(self.source.name)]
            if not (named or len(types) == 1):
                raise CaseError(f"{self.source.definition_file} does not register {self.source.name} with OP_ADD")
            return json.dumps(program.describe((named or types)[0], _DEFINITION_SECONDS))

        words = [str(program.library.path), self.source.name, self.workshop.chip.name]
        return json.loads(self.workshop.cache.remember(words, ask))

    def _kernel_builder(self) -> KernelBuilder:
        definition, workshop = self.definition, self.workshop
        file = selection.kernel_file(self.source, self._family, definition.kernel_names)
        if file is None:
            raise Unverified(f"{self.source.kernel_folder} holds no Ascend C kernel for {definition.type}")
        tools = workshop.kernel_tools
        builder = KernelBuilder(
            workshop.cache, tools, definition, file, self._around, self.options, workshop.extra_flags
        )
        self.files_read.update(builder.files)
        return builder
