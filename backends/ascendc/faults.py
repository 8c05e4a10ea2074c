"""Turns the model's faults, whose places are code addresses, into findings that name lines of the user's source."""

from __future__ import annotations

import os
import re
import subprocess
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from harness.core.results import Finding, RelatedPlace

_OUR_SOURCES = str(Path(__file__).resolve().parent / "cpp")
_LINE = re.compile(r"(?P<path>.+):(?P<line>[1-9]\d*)( \(discriminator \d+\))?")

Frame = tuple[Path, int]  # a kernel's library, and an offset into it

# Reading a library's debug information takes far longer than a launch, and a suite repeats the same warnings.
_known: dict[Frame, tuple[str, ...]] = {}


@dataclass(frozen=True)
class Place:
    note: str
    frames: tuple[Frame, ...]  # innermost call first


@dataclass(frozen=True)
class Fault:
    kind: str
    message: str
    warning: bool
    core: int
    places: tuple[Place, ...]  # where it happened, then the other accesses and allocations involved


def as_findings(faults: Sequence[Fault]) -> list[Finding]:
    """One finding for each kind and set of lines, however many calls led there."""
    new = {frame for fault in faults for place in fault.places for frame in place.frames if frame not in _known}
    for kernel in {kernel for kernel, _ in new}:
        _look_up([offset for library, offset in new if library == kernel], kernel)
    findings: dict[object, Finding] = {}
    for fault in faults:
        calls, *others = [[line for frame in place.frames for line in _known[frame]] for place in fault.places]
        related = [
            RelatedPlace(place.note, lines[0]) for place, lines in zip(fault.places[1:], others, strict=True) if lines
        ]
        location = calls[0] if calls else None
        finding = Finding(
            fault.kind, fault.message, fault.warning, location, tuple(calls[1:]), fault.core, tuple(related)
        )
        findings.setdefault((fault.kind, fault.warning, location, fault.places[0].note), finding)
    return list(findings.values())


def _look_up(new: Sequence[int], kernel: Path) -> None:
    command = ["addr2line", "--addresses", "--inlines", "--exe", str(kernel), *map(hex, new)]
    listing = subprocess.run(command, capture_output=True, text=True, errors="replace", check=True).stdout
    for frame, lines in zip(new, re.split(r"^0x[0-9a-f]+\n", listing, flags=re.MULTILINE)[1:], strict=True):
        matches = filter(None, map(_LINE.fullmatch, lines.splitlines()))
        _known[kernel, frame] = tuple(
            f"{os.path.normpath(match['path'])}:{match['line']}"
            for match in matches
            if _is_users(match["path"], kernel)
        )


def _is_users(path: str, kernel: Path) -> bool:
    """False for our headers, the standard library's, and the glue that is generated beside the library."""
    resolved = Path(path).resolve()
    return not (
        resolved.is_relative_to(_OUR_SOURCES)
        or "/include/c++/" in str(resolved)
        or resolved.is_relative_to(kernel.resolve().parent)
    )
