"""The `ascendc` backend."""

from __future__ import annotations

import shutil
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext, suppress
from functools import cached_property
from pathlib import Path
from types import MappingProxyType
from typing import TYPE_CHECKING, Any

from harness.backends.aclnn.backend import AclnnBackend, bound_by_name
from harness.backends.ascendc.chips import chip_named
from harness.core.case import Case
from harness.core.errors import CaseError, DeviceFailure, Unverified
from harness.core.opspec import OpSpec
from harness.core.results import STAND_IN
from harness.core.signature import Signature
from harness.core.toolchain import INSTALL, NoCompiler, find_compiler, gcov_command
from harness.registry.backend import Availability, DeviceRun, Job, Slot
from harness.registry.names import Entry, Registry

if TYPE_CHECKING:
    from harness.backends.ascendc.op_api.function import HandWritten
    from harness.backends.ascendc.project import Project
    from harness.backends.ascendc.runtime import SourceRuntime
    from harness.backends.ascendc.shelf import Shelf

# These end one operator's cases, and each case then meets them again and reports them.
_OF_ONE_OPERATOR = (CaseError, DeviceFailure, Unverified)


class AscendCBackend(AclnnBackend):
    emulated = True
    builds_source = True
    idle_settings = MappingProxyType({"perf": "the model says nothing of the chip's speed"})
    runtime: SourceRuntime

    @property
    def caveat(self) -> str:  # type: ignore[override]
        chip = chip_named(self.settings.soc).name
        return f"the source runs on a CPU model of an {chip}: not the chip's own approximations, nor its speed"

    @cached_property
    def _shelf(self) -> Shelf:
        from harness.backends.ascendc.shelf import Shelf

        return Shelf(self.settings)

    def probe(self) -> Availability:
        if self.name != "ascendc":
            return Availability(False, "the chip is chosen with --soc", fix="use --backend ascendc --soc ascend910b")
        chip_named(self.settings.soc)
        try:
            compiler = find_compiler()
        except NoCompiler as error:
            return Availability(False, str(error), fix=INSTALL)
        if not shutil.which("addr2line"):
            return Availability(False, "addr2line was not found", fix="install it with `sudo apt install binutils`")
        return Availability(True, f"builds Ascend C source for a CPU model of the chip, with {compiler}")

    def spec(self, op: str, case_file: Path) -> OpSpec | None:
        with suppress(*_OF_ONE_OPERATOR):
            if hand_written := self._shelf.hand_written(op, case_file):
                return hand_written.source.spec
            project, function = self._shelf.function(op, case_file)
            combinations = {chip: function.combinations(each) for chip, each in project.definitions().items()}
            return OpSpec(function.name, function.signature, str(project.source.definition_file), dtypes=combinations)
        return None

    def prepare(self, cases: Sequence[Case], notify: Callable[[str], None]) -> None:
        """A kernel is built later, in a worker, since only tiling can say which variant a case reaches."""
        workshop = self._shelf.workshop
        if self.settings.measures_coverage:
            gcov_command(workshop.cache.compiler)
        with workshop.cache.announcing(notify, "building Ascend C; what has been built is kept for later runs"):
            for project in self._projects(cases):
                with suppress(*_OF_ONE_OPERATOR):
                    project.require_chip()
                    _ = project.host, project.kernels
            for function in self._hand_written(cases):
                with suppress(*_OF_ONE_OPERATOR):
                    function.program()
        workshop.once("pruning", workshop.cache.prune)

    def open(self, card: int) -> None:
        from harness.backends.ascendc.runtime import SourceRuntime

        self.runtime = SourceRuntime(self._shelf)

    def run(self, job: Job) -> DeviceRun:
        self._shelf.workshop.clock = self.clock
        self.runtime.job = job
        with self._measuring():
            run = super().run(job)
        is_sound = all(finding.warning for finding in run.findings)
        none_ran = all(kernel.file == STAND_IN for kernel in run.launched)
        should_refuse = job.case.expect and job.case.expect.required
        if is_sound and none_ran and not should_refuse and self._shelf.hand_written(job.case.op, job.case.file):
            names = ", ".join(kernel.name for kernel in run.launched)
            only = f"only stand-ins ({names})" if names else "nothing"
            raise Unverified(f"{job.case.op} launched {only}, so no kernel ran from source")
        return run

    def inferred_outputs(self, case: Case, registry: Registry) -> tuple[Slot | list[Slot], ...]:
        from harness.backends.ascendc.inquiry import inferred_outputs

        self._shelf.workshop.clock = self.clock
        with suppress(*_OF_ONE_OPERATOR), self._measuring():  # which keeps the counts out of the build cache
            return inferred_outputs(self._shelf, case, registry.spec(case.op))
        return ()

    def _measuring(self) -> AbstractContextManager[None]:
        return self.runtime.meter.measuring() if self.settings.measures_coverage else nullcontext()

    def covered(self) -> Sequence[Mapping[str, Any]]:
        meter = self.runtime.meter
        records, meter.records = meter.records, []
        return records

    def trace(self, output: str, index: Sequence[int], is_nan: bool) -> bool:
        self.runtime.watched = (output, tuple(index), is_nan)
        return True

    def executor_for(self, job: Job) -> Entry:
        """A built-in operator of the same name may take other arguments than the source does."""
        executor = super().executor_for(job)
        spec = job.registry.spec(job.case.op)
        if job.case.device or executor.source.is_supplied or not spec.signature:
            return executor
        operator = self.runtime.operator(job.case.op, job.registry)
        signature = operator.signature or Signature()
        if operator.other_names or signature.takes_the_same_as(spec.signature):
            return executor
        names = {argument.name for argument in job.case.arguments}
        if names <= set(spec.signature.names) and not names <= set(signature.spelt_as(names).names):
            raise Unverified(f"the case is for {spec.name}({spec.signature}), and the source takes ({signature})")
        return bound_by_name()

    def loaded(self, case: Case) -> Sequence[str]:
        """The folder stands for files that are added to it, and the list for those from outside it."""
        workshop = self._shelf.workshop
        names = [workshop.cache.compiler.command[0], "$CXX"]
        functions, projects = list(self._hand_written([case])), list(self._projects([case]))
        if not functions and not projects:
            names += map(str, self._shelf.catalog(case.file).roots)
        for function in functions:
            names += sorted(map(str, function.own_files()))
            projects += function.projects
        for project in dict.fromkeys([*projects, *(workshop.projects if case.device else ())]):  # it may call others
            folders = {project.source.host_folder, project.source.kernel_folder} - {project.source.folder}
            names += sorted(map(str, {*folders, *project.own_files()}))
        return names

    def needs(self, cases: Sequence[Case]) -> Sequence[Path]:
        self.prepare(cases, lambda _: None)
        projects = list(self._projects(cases))
        files: list[Path] = []
        for function in self._hand_written(cases):
            with suppress(*_OF_ONE_OPERATOR):
                files += function.within_reach()
                projects += function.projects
        for project in projects:
            with suppress(*_OF_ONE_OPERATOR):
                _ = project.definition, project.kernels
            files += [*project.own_files(), *project.landmarks()]
        for catalog in {self._shelf.catalog(case.file) for case in cases}:  # each `--source` must still hold something
            held = [*(operator.definition_file for operator in catalog.operators), *catalog.api_files]
            files += [next(file for file in held if file.is_relative_to(root)) for root in catalog.roots]
        return files

    def _hand_written(self, cases: Sequence[Case]) -> Iterator[HandWritten]:
        for op, file in dict.fromkeys((case.op, case.file) for case in cases):
            with suppress(*_OF_ONE_OPERATOR):
                if function := self._shelf.hand_written(op, file):
                    yield function

    def _projects(self, cases: Sequence[Case]) -> Iterator[Project]:
        """Those whose generated functions the cases call."""
        for op, file in dict.fromkeys((case.op, case.file) for case in cases):
            with suppress(*_OF_ONE_OPERATOR):
                if not self._shelf.hand_written(op, file) and (project := self._shelf.project(op, file)):
                    yield project
