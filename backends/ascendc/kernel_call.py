"""One launch of a kernel that is built from source: its tiling in phase one, and its run in phase two."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field

from harness.backends.ascendc import explain
from harness.backends.ascendc.arguments import Arguments, Operand
from harness.backends.ascendc.coverage import Meter
from harness.backends.ascendc.host.program import Planned, Tiling
from harness.backends.ascendc.kernel.build import NoKernelForKey, Variant
from harness.backends.ascendc.kernel.glue import ENTRY
from harness.backends.ascendc.launch import ChipFigures, Launch, Options, Outcome, Role
from harness.backends.ascendc.memory import LaunchMemory
from harness.backends.ascendc.project import Project, Workshop
from harness.backends.ascendc.source.text import quoting
from harness.core.case import Shape
from harness.core.errors import CaseError, DeviceFailure, Refusal, Unverified
from harness.core.results import Finding, Source
from harness.core.settings import Settings
from harness.core.waivers import waived

STATUSES = {"shape inference": 561001, "tiling": 561002}
NO_KERNEL = 561003
MOST_BYTES = 2**36  # more than any of these chips has memory
_MOST_BLOCKS = 65535
_TILING_TAIL = 4096  # a kernel may copy a larger struct than tiling filled

# An output's name in the case, an element's index, and whether the element is NaN.
Watched = tuple[str, Shape, bool]


@dataclass
class Bench:
    """What the launches of one aclnn function share, and what they have seen."""

    workshop: Workshop
    settings: Settings
    meter: Meter
    watched: Watched | None
    findings: list[Finding] = field(default_factory=list)
    launched: list[Source] = field(default_factory=list)

    def warn(self, kind: str, message: str) -> None:
        self.findings.append(Finding(kind, message, warning=True))

    def seconds(self) -> float:
        """A little under what is left, so that an endless loop is stopped here, where its line is known."""
        left = self.workshop.clock.seconds_left()
        return self.settings.timeout if left is None else max(0.01, left - min(2.0, 0.3 * left))


class KernelCall:
    def __init__(self, bench: Bench, project: Project, arguments: Arguments) -> None:
        self.project = project
        self.arguments = arguments
        self.has_content: set[int] = set()  # the addresses of outputs that an earlier step or the caller has written
        self._bench = bench
        self._planned: Planned | None = None
        self._prepared: tuple[Tiling, Variant] | None = None
        self._outcome: Outcome | None = None

    @property
    def launches(self) -> bool:
        """CANN launches nothing where every output is empty."""
        outputs = [one for members in self.arguments.outputs for one in members]
        return self.project.definition.launches_when_empty or not outputs or any(one.size for one in outputs)

    @property
    def workspace_bytes(self) -> int:
        return self._prepared[0].workspace_bytes if self._prepared else 0

    def plan(self, is_generated: bool) -> Planned:
        """Run tiling, and for a generated function shape inference before it. Raises Refusal."""
        definition, arguments = self.project.definition, self.arguments
        infers = is_generated and bool(definition.outputs)
        is_read = [port.value_needed or index in definition.inputs_read for index, port in enumerate(definition.inputs)]
        inputs = zip(arguments.inputs, is_read, strict=True)
        tensors = (
            [[one.described(read and is_generated) for one in members] for members, read in inputs],
            [[one.described() for one in members] for members in arguments.outputs],
        )
        self._planned = planned = self.project.host.plan(
            definition.type, tensors, arguments.attributes, (infers, self.launches), self._bench.seconds()
        )
        if planned.refused_by:
            raise Refusal(STATUSES[planned.refused_by], f"{planned.refused_by} failed{planned.last_words}")
        return planned

    def build(self, planned: Planned) -> None:
        """The variant that tiling chose. Raises Refusal."""
        project = self.project
        if not self.launches:
            return
        if (tiling := planned.tiling) is None:
            raise CaseError(
                f"no tiling function is registered for {project.definition.type} in {project.source.host_folder}"
            )
        if not 0 < tiling.block_dim <= _MOST_BLOCKS:
            raise DeviceFailure(f"tiling set the block dim to {tiling.block_dim}, outside 1 to {_MOST_BLOCKS}")
        if tiling.workspace_bytes > MOST_BYTES:
            raise DeviceFailure(f"tiling asked for a workspace of {tiling.workspace_bytes:,} bytes")
        try:
            self._prepared = tiling, project.variant(self.arguments.kinds, tiling.key)
        except NoKernelForKey as missing:
            cause = planned.last_words if planned.errors else f": {missing}"
            raise Refusal(NO_KERNEL, f"no kernel is built for the tiling key {tiling.key}{cause}") from None

    def explain(self) -> dict[str, list[str]]:
        variant = self._prepared[1] if self._prepared else None
        return explain.sections(self.project.workshop.chip, self._planned, variant, self._outcome)

    def run(self, workspace: int | None, watched: Callable[[LaunchMemory], int | None]) -> list[tuple[Operand, Shape]]:
        """`watched` gives the address whose last store is traced. Returns the shapes that the kernel computed."""
        if self._prepared is None:
            return []
        (tiling, variant), project, bench = self._prepared, self.project, self._bench
        workshop = project.workshop
        chip, family = workshop.chip, workshop.chip.family
        memory = LaunchMemory(project.definition, self.arguments, tiling.needs_atomic, self.has_content)
        addresses = memory.tensor_addresses()
        if workspace:
            memory.add("the workspace", workspace, tiling.workspace_bytes, Role.WORKSPACE)
        if variant.takes_workspace:  # CANN's wrapper steps over the system's part
            addresses.append((workspace or 0) + family.system_workspace_bytes)
        addresses.append(memory.block("the tiling data", tiling.data, zeros_after=_TILING_TAIL).data_ptr())
        options = Options(
            checks=bench.settings.memory_checks,
            auto_sync=bench.settings.auto_sync and "--cce-auto-sync=off" not in project.options,
            padded=not bench.settings.fail_overruns,
            time_limit=0 if workshop.clock.seconds_left() is None else bench.seconds(),
            watched=watched(memory) if bench.watched else None,
            watch_nan=bool(bench.watched and bench.watched[2]),
        )
        figures = ChipFigures(family.architecture, chip.cores, family.buffers["ub_size"], family.system_workspace_bytes)
        cube = variant.cube_library.path if variant.cube_library else None
        launch = Launch(
            figures,
            tiling.block_dim,
            addresses,
            memory.regions,
            tiling.key,
            workspace,
            options,
            variant.cores.vectors,
            cube,
        )
        bench.meter.launched(project, self.arguments.kinds, tiling.key, variant)
        bench.launched.append(Source(project.definition.type, str(project.kernels.file)))
        self._judge(workshop.model.launch(variant.library.path, ENTRY, launch))
        memory.copy_back()
        return list(memory.computed_shapes())

    def _judge(self, outcome: Outcome) -> None:
        self._outcome = outcome
        findings = self._bench.findings
        if outcome.unmodelled:
            raise Unverified(outcome.unmodelled)
        findings += [waived(quoting(finding), self._bench.settings.waivers) for finding in outcome.findings]
        if outcome.refused:
            raise DeviceFailure(outcome.refused, findings=tuple(f for f in findings if f.warning))
        if not outcome.finished:
            raise DeviceFailure("the kernel did not run to its end", findings=tuple(dict.fromkeys(findings)))
