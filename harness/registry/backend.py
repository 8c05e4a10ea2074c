"""The contracts that goldens, device executors and backends meet."""

from __future__ import annotations

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

from harness.core import extensions
from harness.core.case import Case, Inputs, Shape, span
from harness.core.dtypes import DType
from harness.core.errors import HarnessError, unknown
from harness.core.opspec import OpSpec
from harness.core.results import BackendLabel, Finding, Source
from harness.core.settings import Settings
from harness.registry.names import Registry

if TYPE_CHECKING:
    import torch


@dataclass(frozen=True, slots=True)
class Slot:
    """Room for one output: the shape, dtype and strides of the golden's result at the declared dtypes."""

    shape: Shape
    dtype: DType
    strides: Shape | None = None  # None is contiguous


@dataclass(frozen=True)
class Job:
    """One device-side computation. The golden's values are withheld, so they cannot leak into it."""

    case: Case
    inputs: Inputs  # not to be modified
    slots: tuple[Slot, ...]
    structure: Any  # the same slots, nested in tuples and lists as the golden returned them
    golden: Golden | None
    registry: Registry
    settings: Settings
    raised: bool = False  # whether the reference was computed from inputs wider than the declared ones
    prefill: int | None = None  # a byte for the outputs to start with, in place of the usual junk
    # For each output that is defined only in part, a mask of that part.
    defined: Mapping[str, torch.Tensor] = field(default_factory=dict)

    @property
    def size(self) -> int:
        """About how many bytes its inputs and outputs take."""
        size = sum(math.prod(slot.shape) * slot.dtype.size for slot in self.slots)
        for tensor in self.case.tensors():
            size += max(tensor.stored_elements, math.prod(tensor.layout.storage_shape or ())) * tensor.dtype.size
        largest = max((slot.shape for slot in self.slots), key=math.prod, default=())
        for output in self.case.outputs:  # the case may give one more room than the golden's result needs
            shape, layout = output.shape or largest, output.layout
            strides = layout.strides if layout.strides and len(layout.strides) == len(shape) else None
            room = max(span(shape, strides, layout.offset), math.prod(layout.storage_shape or ()))
            size += room if room > math.prod(largest) else 0
        return size


@dataclass(frozen=True)
class DeviceRun:
    """What the device side produced: host tensors in the order of the job's slots."""

    outputs: tuple[torch.Tensor, ...]
    names: tuple[str, ...] = ()  # of the outputs, where the operator names them
    dtypes: tuple[DType, ...] = ()  # what the outputs should be, where the executor overruled the slots
    findings: tuple[Finding, ...] = ()
    dropped: tuple[str, ...] = ()  # input tensors in whose place the operator got NULL
    device: Source | None = None
    kernel: Source | None = None
    device_time_us: float | None = None
    launched: tuple[Source, ...] = ()


@dataclass(frozen=True)
class Mode:
    """Why a golden is being called."""

    raised: bool = False  # the inputs were widened, and the result is the reference
    shapes_only: bool = False  # a raised run follows, and this one fixes shapes and dtypes
    device: str = "cpu"  # a torch backend calls it with inputs on its own device, such as `npu:0`


class Golden(ABC):
    """Computes a case with torch. It returns a tensor, or tensors in tuples and lists."""

    # The input whose dtype all outputs have. Knowing it saves the run at the declared dtypes.
    dtype_of: str | None = None
    # A golden that leaves its inputs alone is given them uncopied.
    pure = False
    # Its own tool runs it on the inputs as they are, so only `strict` and a double benchmark widen them.
    prefers_declared_dtypes = False
    # Those of a case's optional keys for goldens, such as `golden_args` and `backward`, that it acts on.
    reads: tuple[str, ...] = ()

    @abstractmethod
    def __call__(self, case: Case, inputs: Inputs, mode: Mode) -> Any: ...

    def built_inputs(self, case: Case, inputs: Inputs, registry: Registry) -> Inputs:
        """The inputs of both sides, where the golden's plugin makes some in its own way. `inputs` may be modified."""
        return inputs

    def spare_inputs(self, case: Case, inputs: Inputs) -> Inputs | None:
        """What both sides get if it rejects these, where they hold a value that its own tool never draws."""
        return None

    def unused_keys(self, case: Case) -> Sequence[Finding]:
        """A warning for each thing in the case or the plugin that its own tool would act on, and we do not."""
        return ()

    def device_inputs(self, job: Job) -> Inputs:
        """What the device side gets. A golden that rewrites its inputs first must rewrite these alike."""
        return job.inputs


class DeviceExecutor(ABC):
    """Turns a case into an aclnn call."""

    # Whether it sees to the golden's `device_inputs` itself.
    prepares_inputs = False
    reads: tuple[str, ...] = ()  # as on a Golden

    @abstractmethod
    def __call__(self, call: Any, job: Job) -> DeviceRun:
        """`call` is the Call of the aclnn path."""


@dataclass(frozen=True)
class Availability:
    """What `harness doctor` says of a backend."""

    usable: bool
    reason: str
    installed: bool = True  # installed yet unusable is an error under `auto`, never a fall-back
    tried: tuple[str, ...] = ()
    fix: str = ""


class Clock:
    """The time limit of the running case. This one has none."""

    def seconds_left(self) -> float | None:
        return None

    def paused(self) -> AbstractContextManager[None]:
        """For work that the limit should not count, such as a build."""
        return nullcontext()


class Backend(ABC):
    """Made in the parent process, which must not touch the device, and opened in each worker."""

    emulated = False  # whether a model on the CPU stands in for the chip
    caveat = ""  # what a pass here does not show; every report repeats it
    has_cards = False  # whether workers take turns on the cards in `settings.devices`
    builds_source = False
    clock = Clock()  # a worker puts its own here
    prefills = False  # whether it allocates the outputs, and so acts on `Job.prefill`
    runs_backward = False
    idle_settings: Mapping[str, str] = {}  # those that have no effect here, each with the reason
    broken = False  # set once this process can run no further case, whatever the verdict on the last one

    def __init__(self, name: str, settings: Settings) -> None:
        self.name = name  # in full, such as `torch:cuda`
        self.settings = settings

    @abstractmethod
    def probe(self) -> Availability:
        """Whether the backend can run here, found without initialising a device in this process."""

    def spec(self, op: str, case_file: Path) -> OpSpec | None:
        """What the operator's source says it is, for a backend that builds from source."""
        return None

    def needs(self, cases: Sequence[Case]) -> Sequence[Path]:
        """The user's files that another machine must be sent to run these cases."""
        return ()

    def prepare(self, cases: Sequence[Case], notify: Callable[[str], None]) -> None:  # noqa: B027  (optional hook)
        """One-off work before the workers start, which no case's time limit should count."""

    def open(self, card: int) -> None:  # noqa: B027  (optional hook)
        """Take a card. Raises HarnessError where that fails."""

    def close(self) -> None:  # noqa: B027  (optional hook)
        """Give the card back. Not called after a fatal failure."""

    @property
    def chip(self) -> str | None:
        """After `open`: the real chip's name, where there is one."""
        return None

    def unused_keys(self, case: Case) -> Sequence[Finding]:
        """A warning for each thing that the case says and that has no effect here."""
        return ()

    def loaded(self, case: Case) -> Sequence[str]:
        """After a case: the files, folders and `$VARIABLES` on which its device side depended."""
        return ()

    def covered(self) -> Sequence[Mapping[str, Any]]:
        """After a case under `--coverage`: a record of each operator that it called."""
        return ()

    def inferred_outputs(self, case: Case, registry: Registry) -> tuple[Slot | list[Slot], ...]:
        """Room for a case's outputs, where the operator's own source can say what they are."""
        return ()

    @abstractmethod
    def run(self, job: Job) -> DeviceRun:
        """Compute the outputs, or raise Refusal, DeviceFailure, Unverified, Skipped or CaseError."""


def label_of(backend: Backend | None) -> BackendLabel:
    return BackendLabel(backend.name, backend.emulated, backend.caveat) if backend else BackendLabel()


def create_backend(name: str, settings: Settings) -> Backend:
    family = name.partition(":")[0]
    if family not in extensions.names("backends"):
        raise HarnessError(unknown("backend", name, ["auto", *extensions.names("backends")]))
    return extensions.load("backends", family)(name, settings)


def asked_for(settings: Settings) -> str:
    """The backend's name, or `auto` where the machine decides."""
    name = settings.backend.lower()
    return "ascendc" if name == "auto" and settings.sources else name


def source_reader(settings: Settings) -> Backend | None:
    """The backend that can say what the operators in `--source` are, whichever one runs them."""
    if not settings.sources and asked_for(settings) != "ascendc":
        return None
    backend = create_backend("ascendc", settings)
    return backend if backend.probe().usable else None


def choose_backend(settings: Settings) -> Backend:
    """The usable backend that the settings ask for."""
    name = asked_for(settings)
    backend = create_backend("cann" if name == "auto" else name, settings)
    state = backend.probe()
    if name == "auto" and not state.installed:
        backend = create_backend("emu", settings)
        state = backend.probe()
    if not state.usable:
        tried = "".join(f"\n  tried {path}" for path in state.tried)
        fix = f"\n  {state.fix}" if state.fix else ""
        raise HarnessError(f"backend {backend.name} is not usable: {state.reason}{tried}{fix}")
    return backend


def require_backend(settings: Settings, backend: Backend | None) -> None:
    if settings.measures_coverage and not (backend and backend.builds_source):
        raise HarnessError("--coverage measures Ascend C source: give --source, and no other backend")
    required = settings.require_backend
    if required and (backend is None or required.lower() != backend.name):
        instead = f"it would run on {backend.name}" if backend else "--golden-only uses none"
        raise HarnessError(f"this run requires the backend {required}, but {instead}")


def backend_for(settings: Settings) -> Backend | None:
    """None under --golden-only."""
    backend = None if settings.golden_only else choose_backend(settings)
    require_backend(settings, backend)
    return backend
