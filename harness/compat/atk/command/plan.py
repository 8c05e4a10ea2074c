"""What a task's nodes and flags ask for, in the harness's own terms. All that can refuse a task does so here."""

from __future__ import annotations

from dataclasses import dataclass, replace
from pathlib import Path

from harness.cases.profile import make_settings
from harness.compat.atk.command.log import now
from harness.compat.atk.command.nodes import BACKENDS, Node
from harness.compat.atk.command.syntax import Subcommand, one_of, positive, whole
from harness.core.errors import HarnessError
from harness.core.settings import Settings
from harness.registry.backend import backend_for
from harness.runner.pool import default_jobs

DETERMINISM_RUNS = 50
DEFAULT_TIMEOUT = 650

_TIMED = "performance_device"
_SAVED_KINDS = ("input", "input_final", "output", "profile")


@dataclass(frozen=True)
class Plan:
    file: Path
    root: Path
    tested: Node
    golden: Node  # for a lone cpu node, that node itself
    rivals: tuple[Node, ...]  # further devices, which are only timed
    settings: dict[Node, Settings]  # for the tested node and each rival
    compares: bool
    stored_outputs: Path | None  # a folder for each case, in place of running the golden
    stored_inputs: Path | None
    saved: dict[str, frozenset[str]]  # the forms in which each kind of data is to be kept
    disable_id_seed: bool

    @property
    def is_timed(self) -> bool:
        return self.settings[self.tested].perf


def make_plan(nodes: list[Node], flags: Subcommand) -> Plan:
    file = flags.last("case", Path)
    if file is None or file.suffix.lower() != ".json" or file.is_dir():
        raise HarnessError(f"atk {flags.name} needs a case file in ATK's JSON; for other formats use 'harness run'")
    flags.last("bm_device", one_of(["cpu"]))
    tested, *others = nodes
    tasks = {task for node in nodes for task in node.task}
    stored = {node: folder for node in others if (folder := _stored_outputs(node, file))}
    if "accuracy_load" in tasks and not stored:
        raise HarnessError("accuracy_load needs a node after the first, with the stored outputs as its --output_path")
    goldens = [node for node in others if node in stored or node.backend == "cpu"]
    rivals = tuple(node for node in others if node not in goldens)
    compared = [node for node in goldens if node.is_compare]
    wants_verdict = any(task.startswith("accuracy") for task in tasks)
    if len(compared) > 1:
        raise HarnessError(f"{' and '.join(node.label for node in compared)} are both goldens; keep one")
    for rival in rivals:
        if rival.task != (_TIMED,):
            advice = "store its outputs with --save_data output, and use accuracy_load"
            raise HarnessError(f"a second device node, {rival.label}, is supported only for {_TIMED}; {advice}")
    is_alone = tested.backend == "cpu" and not goldens
    golden = tested if is_alone else (compared or goldens or [Node("cpu", name=tested.name)])[0]
    parent = next((node.output_path for node in nodes if node.output_path and node not in stored), Path())
    root = parent / "atk_output" / f"{file.stem}_{now():%Y-%m-%d-%H-%M-%S-%f}"
    common = _settings(flags, tasks, root, is_alone)
    # With no rival, times decide nothing, so the accuracy task need not be refused for want of them.
    settings = {tested: _for_node(tested, common, flags, may_go_untimed=wants_verdict and not rivals)}
    settings |= {node: _for_node(node, replace(common, out=root / node.label), flags) for node in rivals}
    compares = wants_verdict and golden.is_compare and not is_alone
    stored_inputs = flags.last("input_data", lambda text: _input_folder(Path(text).expanduser(), file))
    rest = stored.get(golden), stored_inputs, _saved(flags), "disable_id_seed" in flags
    return Plan(file, root, tested, golden, rivals, settings, compares, *rest)


def _settings(flags: Subcommand, tasks: set[str], root: Path, is_alone: bool) -> Settings:
    if is_alone and (needy := sorted(tasks & {"accuracy_dc", _TIMED})):
        raise HarnessError(f"the task {needy[0]} needs a device node, such as pyaclnn or npu")
    warmup, repeats = flags.last("performance_data", _launches) or (None, None)
    return make_settings(
        out=root,
        plugins=flags.all("plugin_path", str),
        sources=flags.all("source", str),
        soc=flags.last("soc", str),
        golden_only=is_alone,
        repeat=DETERMINISM_RUNS if "accuracy_dc" in tasks else 1,
        strided=bool(flags.last("slice_input", one_of(["non_contiguous"]))),
        timeout=flags.last("timeout", str) or DEFAULT_TIMEOUT,
        max_elements=flags.last("max_elements", whole),
        perf=_TIMED in tasks,
        perf_warmup=warmup,
        perf_repeats=repeats,
    )


def _for_node(node: Node, common: Settings, flags: Subcommand, may_go_untimed: bool = False) -> Settings:
    settings = replace(common, backend=BACKENDS[node.backend], devices=node.devices)
    if settings.sources and not settings.golden_only:
        if node.backend not in ("pyaclnn", "aclnn", "npu"):
            raise HarnessError(f"--source takes the place of an NPU, and {node.label} is none")
        settings = replace(settings, backend="ascendc")
    backend = backend_for(settings)
    if settings.perf and backend and (backend.emulated or node.backend == "cpu"):
        model = "a model of the chip" if settings.sources else "the emulator, since CANN is not installed"
        where = model if backend.emulated else "the CPU"
        if not may_go_untimed:
            raise HarnessError(f"the task {_TIMED} needs a device, and {node.label} would run on {where}")
        settings = replace(settings, perf=False, perf_warmup=Settings.perf_warmup, perf_repeats=Settings.perf_repeats)
    most = flags.last("max_task", positive)
    jobs = 1 if "single_process" in flags else default_jobs(settings, backend)
    return replace(settings, jobs=min(jobs, most or jobs))


def _launches(text: str) -> tuple[int, int]:
    """Untimed and timed launches. ATK's runs that do not count are so much more warm-up."""
    parts = text.split(",")
    if len(parts) > 3:
        raise ValueError("expected at most three numbers: warm-up launches, runs, and how many of the last count")
    warmup, runs, counted = (whole(part) if part.strip() else None for part in (*parts, "", "")[:3])
    runs = runs or max(counted or 0, Settings.perf_repeats)
    counted = min(counted or runs, runs)
    return (Settings.perf_warmup if warmup is None else warmup) + runs - counted, counted


def _saved(flags: Subcommand) -> dict[str, frozenset[str]]:
    def read(text: str) -> tuple[str, str]:
        kind, _, form = text.partition(":")
        return one_of(_SAVED_KINDS)(kind), one_of(("bin", "txt"))(form or "bin")

    pairs = [pair for given in flags.all("save_data", lambda text: list(map(read, text.split(",")))) for pair in given]
    return {kind: frozenset(form for other, form in pairs if other == kind) for kind, _ in pairs}


def _stored_outputs(node: Node, file: Path) -> Path | None:
    """A node stands for stored outputs when its path holds some. Under accuracy_load it must."""
    path = node.output_path
    if path is None:
        return None
    places = [path / node.label, path / "output" / node.label, *[path] * (path.name == node.label)]
    found = next((place / file.stem for place in places if (place / file.stem).is_dir()), None)
    if found is None and "accuracy_load" in node.task:
        labels = sorted({folder.parent.name for folder in path.glob("*/*") if folder.name == file.stem})
        hint = f"; the nodes stored there are {', '.join(labels)}" if labels else ""
        raise HarnessError(f"accuracy_load: there is no folder {places[0] / file.stem}{hint}")
    return found


def _input_folder(folder: Path, file: Path) -> Path:
    """The folder of the cases' folders, given that or a level above it in an earlier task's output."""
    if not folder.is_dir():
        raise ValueError("no such folder")
    return next((place for place in (folder / file.stem, folder / "input" / file.stem) if place.is_dir()), folder)
