"""Findings that a profile accepts, by kind and place, each with its reason."""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import PurePath
from typing import Any

from harness.core.errors import unknown
from harness.core.results import Finding

# After any other finding of a model the kernel cannot go on, so there would be no result to accept.
WAIVABLE = (
    "local_memory_exceeded",
    "local_out_of_bounds",
    "misaligned",
    "out_of_bounds_read",
    "out_of_bounds_write",
    "uninitialised_read",
    "queue_misuse",
    "missing_sync",
    "core_race",
)
_KEYS = ("kind", "at", "reason")


@dataclass(frozen=True)
class Waiver:
    kind: str
    at: str  # the end of a path, with or without `:LINE`
    reason: str

    def covers(self, finding: Finding) -> bool:
        """Its place is the finding's own, or one of the calls that led there."""
        path, line = _split(self.at)
        parts = PurePath(path).parts
        places = map(_split, filter(None, (finding.location, *finding.calls)))
        return finding.kind == self.kind and any(
            PurePath(file).parts[-len(parts) :] == parts and line in (None, number) for file, number in places
        )


def waived(finding: Finding, waivers: Iterable[Waiver]) -> Finding:
    """As a warning that gives the reason, where a waiver covers it."""
    for waiver in () if finding.warning else waivers:
        if waiver.covers(finding):
            return replace(finding, warning=True, message=f"{finding.message} (waived: {waiver.reason})")
    return finding


def read_waivers(value: Any) -> tuple[Waiver, ...]:
    if not isinstance(value, list | tuple):
        raise ValueError("expected a list, each item with kind, at and reason")
    return tuple(item if isinstance(item, Waiver) else _waiver(item) for item in value)


def _waiver(item: Any) -> Waiver:
    given = {str(key).lower(): str(text).strip() for key, text in item.items()} if isinstance(item, dict) else {}
    for key in given.keys() - set(_KEYS):
        raise ValueError(unknown("key of a waiver", key, _KEYS))
    if missing := [key for key in _KEYS if not given.get(key)]:
        raise ValueError(f"a waiver needs {' and '.join(missing)}")
    kind = given["kind"].lower().replace("-", "_").replace("uninitialized", "uninitialised")
    if kind not in WAIVABLE:
        raise ValueError(unknown("kind to waive", given["kind"], WAIVABLE))
    if not PurePath(_split(given["at"])[0]).name:
        raise ValueError(f"a waiver's place is a file, such as op_kernel/add.h:40, not '{given['at']}'")
    return Waiver(kind, given["at"], given["reason"])


def _split(place: str) -> tuple[str, int | None]:
    found = re.fullmatch(r"(.*):(\d+)", place)
    return (found[1], int(found[2])) if found else (place, None)
