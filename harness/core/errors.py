"""The exceptions that decide a case's status or the exit status."""

from __future__ import annotations

import difflib
import re
import reprlib
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from harness.core.results import Finding, Source


class HarnessError(Exception):
    """Bad usage, an invalid file or an unusable backend: shown without a traceback, exit status 2."""


@dataclass(frozen=True)
class Problem:
    """One thing wrong in a file."""

    file: Path
    message: str
    line: int | None = None
    key: str = ""
    suggestion: str = ""

    def __str__(self) -> str:
        place = f"{self.file}:{self.line}" if self.line else str(self.file)
        text = ": ".join(part for part in (place, self.key, self.message) if part)
        return f"{text}; {self.suggestion}" if self.suggestion else text


class InvalidFiles(HarnessError):
    """Everything that is wrong in the files that were read."""

    def __init__(self, problems: Iterable[Problem]) -> None:
        self.problems = tuple(dict.fromkeys(problems))
        super().__init__(self.problems)

    def __str__(self) -> str:
        return "\n".join(map(str, self.problems))


class CaseError(Exception):
    """The case, its golden, a plugin or the machine is at fault: status `error`."""

    detail = ""  # more lines for the report, such as a compiler's


class Skipped(Exception):
    """The case cannot run here: status `skipped`."""


class OutOfMemory(Skipped):
    """An allocation failed. The size is None where the allocator did not say it."""

    def __init__(self, size: int | None, on_card: bool = False) -> None:
        memory = "device memory" if on_card else "memory"
        super().__init__(f"too big for {memory}: could not allocate {size_text(size) if size else 'enough'}")
        self.size = size
        self.on_card = on_card


class Unverified(Exception):
    """The backend has nothing to hold against the golden: status `unverified`."""


class DeviceFailure(Exception):
    """The device side broke: status `failed`. After a `fatal` one the worker is replaced."""

    # Who was running, where the backend knows.
    device: Source | None = None
    kernel: Source | None = None
    launched: tuple[Source, ...] = ()

    def __init__(self, message: str, *, fatal: bool = False, findings: tuple[Finding, ...] = ()) -> None:
        super().__init__(message)
        self.fatal = fatal
        self.findings = findings  # what was seen until it broke


class Refusal(DeviceFailure):
    """The operator rejected its arguments, which passes a case that expects it.

    A `malformed` call has the wrong argument count or C types. It never meets an expectation,
    because it did not reach the check that the case is about.
    `misshapen` names the tensor whose shape was the cause, where that is known.
    """

    def __init__(self, status: int | None, message: str, *, malformed: bool = False, misshapen: str = "") -> None:
        super().__init__(message)
        self.status = status
        self.malformed = malformed
        self.misshapen = misshapen


def suggest(word: str, known: Iterable[str]) -> str:
    """Name the closest known word, or all of them where there are few."""
    by_folded = {name.casefold(): name for name in known}
    if close := difflib.get_close_matches(word.casefold(), by_folded, n=1):
        return f"did you mean '{by_folded[close[0]]}'?"
    return f"expected one of: {', '.join(by_folded.values())}" if 0 < len(by_folded) <= 24 else ""


def unknown(what: str, word: str, known: Iterable[str]) -> str:
    """The message for a name that is not among the known ones."""
    hint = suggest(word, known)
    return f"unknown {what} '{word}'" + (f"; {hint}" if hint else "")


def describe(error: BaseException) -> str:
    """An exception in one line."""
    if isinstance(error, ImportError) and (error.name or "").startswith("atk."):
        return f"the harness does not supply this part of ATK: {str(error).removesuffix(' (unknown location)')}"
    if isinstance(error, ModuleNotFoundError) and error.name:
        return f"the module '{error.name}' is not installed"
    if isinstance(error, SystemExit):
        return f"sys.exit({error.code!r}) was called"
    text = " ".join(str(error).split())[:400]
    return text if isinstance(error, CaseError) else f"{type(error).__name__}: {text}"


def briefly(value: object) -> str:
    """A value for a message. A tensor or a long list would fill the screen."""
    if shape := getattr(value, "shape", None):
        return f"a {type(value).__name__} of shape {list(shape)}"
    return reprlib.repr(value)


def size_text(size: int) -> str:
    if size >= 2**70:
        return f"2^{size.bit_length() - 1} bytes"
    if size >= 2**40:
        return f"{size / 2**40:,.1f} TiB"
    return f"{size / 2**30:,.1f} GiB" if size >= 2**30 else f"{size / 2**20:,.1f} MiB"


def out_of_memory(error: BaseException) -> OutOfMemory | None:
    """Outputs can outgrow the estimate, and an allocation that fails is the machine's limit, not a fault."""
    if isinstance(error, OutOfMemory):
        return error
    text = str(error)
    on_card = re.search(r"\b(NPU|CUDA) out of memory", text) is not None
    if not (on_card or isinstance(error, MemoryError) or re.search(r"can't allocate memory|std::bad_alloc", text)):
        return None
    asked = re.search(r"to allocate (?:more than )?(\d+\.?\d*) ?(?:bytes|([KMGTPE])i?B)", text)
    size = int(float(asked[1]) * 1024 ** " KMGTPE".index(asked[2] or " ")) if asked else None
    return OutOfMemory(size, on_card)


def skip_if_out_of_memory(error: BaseException) -> None:
    if skipped := out_of_memory(error):
        raise skipped from None
