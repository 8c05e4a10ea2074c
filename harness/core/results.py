"""Verdicts as data. They hold no tensors, so they travel between processes and into reports."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, get_args

Status = Literal["passed", "failed", "error", "skipped", "unverified", "xfailed"]
STATUSES: tuple[Status, ...] = get_args(Status)
RED: tuple[Status, ...] = ("failed", "error")

# What a Source has in place of a file.
BUILT_IN, TORCH = "built-in", "torch"

STAND_IN = "stand-in"
EMULATOR_CAVEAT = "CPU emulation: it checks cases, goldens and calls, and says nothing about a real kernel"
GOLDEN_ONLY = "the golden ran; --golden-only leaves nothing to compare it with"
TRACE_SECTION = "Where the worst element came from"  # of a diagnosis, where the backend can follow an element
PASSED_XFAIL = "passed, although marked xfail"
NO_BACKWARD = "an aclnn call has no backward pass; run this case on a torch backend"

Element = int | float | complex | bool


@dataclass(frozen=True)
class RelatedPlace:
    """Another line that a finding involves, such as the other of two accesses."""

    note: str
    location: str
    source: str = ""  # the text of that line


@dataclass(frozen=True)
class Finding:
    """A named fault. It fails the case unless it is only a warning."""

    kind: str
    message: str
    warning: bool = False
    location: str | None = None  # PATH:LINE in a kernel's source
    calls: tuple[str, ...] = ()  # the lines that led there, innermost first
    core: int | None = None
    related: tuple[RelatedPlace, ...] = ()
    source: str = ""  # the text of the line at `location`

    @property
    def headline(self) -> str:
        return f"{self.message} ({self.location})" if self.location else self.message


def no_effect(what: str, why: str) -> Finding:
    return Finding("no_effect", f"{what} has no effect: {why}", warning=True)


def dtype_changed(name: str, declared: object, sent: object) -> Finding:
    return Finding("dtype_changed", f"the case declares {name} as {declared}, but the executor sent {sent}", True)


@dataclass(frozen=True)
class WorstElement:
    """The element that went furthest past its limit, or came nearest to it."""

    index: tuple[int, ...]
    actual: Element
    expected: Element
    error: int | float
    limit: int | float | None  # None where the standard sets no limit per element

    def __str__(self) -> str:
        limit = "" if self.limit is None else f", limit {self.limit:.3g}"
        actual, expected = (f"{v:.9g}" if isinstance(v, float) else v for v in (self.actual, self.expected))
        return f"at {list(self.index)}: actual {actual}, expected {expected}, error {self.error:.3g}{limit}"


@dataclass(frozen=True)
class Comparison:
    """The verdict on one output. Metrics are None where shape or dtype already differed."""

    name: str
    passed: bool
    standard: str  # the rule that was applied, after aliases
    reason: str = ""  # why it failed, in one line that leaves the worst element to `worst`
    dtype: str = ""
    shape: tuple[int, ...] = ()
    max_abs_error: int | float | None = None
    mean_abs_error: float | None = None
    max_rel_error: float | None = None
    mean_rel_error: float | None = None
    rmse: float | None = None
    error_balance: float | None = None
    cosine: float | None = None
    max_ulp: float | None = None
    mismatches: int | None = None
    limit_used: float | None = None  # the share of its tightest limit that the output took; above 1 fails
    worst: WorstElement | None = None
    findings: tuple[Finding, ...] = ()


@dataclass(frozen=True)
class Source:
    """A registry name and the file that supplied it."""

    name: str
    file: str

    @property
    def is_supplied(self) -> bool:
        """By a plugin or a library, and so worth naming in a report."""
        return self.file not in (BUILT_IN, TORCH)


def launches_text(launched: Sequence[Source]) -> str:
    return ", ".join(f"{one.name} ({STAND_IN if one.file == STAND_IN else 'from source'})" for one in launched)


@dataclass(frozen=True)
class Diagnosis:
    """What a closer look at a failure showed. It has no bearing on a verdict or a baseline."""

    findings: tuple[Finding, ...] = ()  # none where no known pattern fits
    sections: tuple[tuple[str, tuple[str, ...]], ...] = ()  # a title and lines each, as `harness debug` prints them
    note: str = ""


@dataclass(frozen=True)
class Result:
    """The verdict on one case."""

    id: str
    file: str
    op: str
    status: Status
    reason: str = ""
    standard: str = ""
    outputs: tuple[Comparison, ...] = ()
    findings: tuple[Finding, ...] = ()
    dtype: str = ""
    tags: tuple[str, ...] = ()
    golden: Source | None = None
    device: Source | None = None
    kernel: Source | None = None  # the library or emulator module that held the operator
    golden_ran: bool = False
    golden_cached: bool = False
    accepted: bool = False  # whether the operator took the call
    seconds: float = 0.0
    device_time_us: float | None = None
    detail: str = ""  # a plugin's traceback, or the last words of a worker that died
    saved: str | None = None  # the folder that holds this failure's tensors
    rerun: str = ""
    ran_after: str | None = None  # the id of the case that its worker ran just before
    depends_on: tuple[str, ...] = ()  # files and `$VARIABLES` that the case does not name itself
    fingerprint: str = ""  # changes with all that the result depends on
    coverage: tuple[Any, ...] = ()  # records, which core.coverage reads
    shape: tuple[int, ...] | None = None  # of the first input tensor, as `dtype` is
    elements: int = 0  # in all inputs
    inputs: tuple[str, ...] = ()  # of a case with a rerun command: each argument in a few words
    diagnosis: Diagnosis | None = None
    launched: tuple[Source, ...] = ()  # on a model: each kernel with its source file, or with STAND_IN

    @property
    def died(self) -> bool:
        return any(finding.kind in ("crash", "timeout") for finding in self.findings)


@dataclass(frozen=True)
class RunWarning:
    """A reason to doubt a run that no single case shows. It leaves the exit status as it is."""

    kind: str
    message: str


@dataclass
class Observations:
    """What has been seen of a case so far, whichever step ends it. The verdict is given on this alone."""

    outputs: tuple[Comparison, ...] = ()
    findings: tuple[Finding, ...] = ()  # apart from those of the outputs
    accepted: bool = False  # whether the operator took the call
    error: BaseException | None = None  # what ended the case early
    why_not_compared: str = "nothing was compared"
    facts: dict[str, Any] = field(default_factory=dict)  # further fields of its Result

    @property
    def all_findings(self) -> tuple[Finding, ...]:
        return (*self.findings, *(finding for output in self.outputs for finding in output.findings))


@dataclass(frozen=True)
class BackendLabel:
    """What every report says of where it came from."""

    name: str = "none"  # as under --golden-only
    emulated: bool = False  # whether a model on the CPU stood in for the chip
    caveat: str = "--golden-only: goldens run, and nothing is compared"

    def __str__(self) -> str:
        return f"backend: {self.name} ({self.caveat})" if self.caveat else f"backend: {self.name}"

    @staticmethod
    def stored(record: dict[str, Any]) -> BackendLabel:
        """From a report or a saved failure. The first release stored no caveat."""
        name, emulated = str(record["backend"]), bool(record["emulated"])
        implied = BackendLabel.caveat if name == "none" else EMULATOR_CAVEAT if emulated else ""
        return BackendLabel(name, emulated, str(record.get("caveat", implied)))


@dataclass(frozen=True)
class Earlier:
    """A case as the baseline has it."""

    status: Status
    op: str = ""
    dtype: str = ""
    max_abs_error: float | None = None
    limit_used: float | None = None


@dataclass(frozen=True)
class Change:
    """How a case stands against a baseline."""

    id: str
    kind: Literal[
        "new_failure", "got_worse", "no_longer_verified", "gone", "error_grew", "slower", "known_failure", "fixed"
    ]
    message: str
    before: Earlier | None = field(default=None, compare=False)  # None for a new case

    @property
    def is_regression(self) -> bool:
        return self.kind not in ("known_failure", "fixed")
