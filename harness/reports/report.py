"""A whole run's outcome, and report.json."""

from __future__ import annotations

import json
import math
import os
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

from harness.core import codec
from harness.core.coverage import Coverage, merged, percent_of_lines
from harness.core.errors import HarnessError
from harness.core.results import STATUSES, BackendLabel, Change, Result, RunWarning
from harness.reports.folder import replacing
from harness.reports.journal import StoredResults
from harness.reports.overview import ACCEPTED_NO_CALL, Overview

NAME = "report.json"
GOOD, FAILED, BAD_USAGE, NOTHING_VERIFIED, INTERRUPTED = 0, 1, 2, 5, 130
_NO_VERDICT = "no_verdict"  # the key that marks a placeholder, and holds its reason


@dataclass(frozen=True)
class Shard:
    index: int
    count: int
    selection: str  # a digest of the cases that all the shards split between them
    positions: Sequence[int]  # of this shard's cases among those


@dataclass(frozen=True, kw_only=True)
class Report:
    """What a run found."""

    backend: str  # `none` under --golden-only
    emulated: bool
    caveat: str = ""  # the backend's own
    cases: Sequence[Result]
    summary: Mapping[str, int]  # how many cases have each status
    goldens_ran: int = 0
    complete: bool = True  # False after an interruption
    seconds: float = 0.0
    resumed: int = 0  # how many results an earlier run gave
    resumed_seconds: float = 0.0  # the sum of those cases' own times
    settings: Mapping[str, Any] = field(default_factory=dict)
    versions: Mapping[str, str] = field(default_factory=dict)
    shard: Shard | None = None
    changes: Sequence[Change] | None = None  # against the baseline, if there was one
    setup_warnings: Sequence[RunWarning] = ()  # those that cannot be read off the cases

    @cached_property
    def overview(self) -> Overview:
        known = {change.id for change in self.changes or () if change.kind == "known_failure"}
        return Overview(self.cases, known, self.fails_unverified)

    @property
    def is_golden_only(self) -> bool:
        return bool(self.settings.get("golden_only"))

    @property
    def fails_unverified(self) -> bool:
        return bool(self.settings.get("fail_unverified")) and not self.is_golden_only

    @cached_property
    def coverage(self) -> list[Coverage] | None:
        """None where it was not measured."""
        if not self.settings.get("coverage") and self.settings.get("min_coverage") is None:
            return None
        return merged(record for result in self.cases for record in result.coverage)

    @property
    def coverage_shortfall(self) -> str:
        """A shard holds only part of the coverage, so the minimum applies when the shards are merged."""
        least = self.settings.get("min_coverage")
        if least is None or self.shard or (reached := percent_of_lines(self.coverage or ())) >= least:
            return ""
        return f"line coverage is {math.floor(10 * reached) / 10:g}%, below --min-coverage {least:g}"

    @property
    def warnings(self) -> list[RunWarning]:
        return [*self.setup_warnings, *self.overview.run_warnings]

    @property
    def seed(self) -> int | None:
        return self.settings.get("seed")

    @property
    def exit_status(self) -> int:
        if not self.complete:
            return INTERRUPTED
        if self.changes is not None:
            is_red = any(change.is_regression for change in self.changes)
        else:
            is_red = bool(self.summary["failed"] or self.summary["error"])
        is_red |= bool(self.coverage_shortfall)
        if is_red or (self.summary["unverified"] and self.fails_unverified):
            return FAILED
        return GOOD if (self.goldens_ran if self.is_golden_only else self.summary["passed"]) else NOTHING_VERIFIED

    @property
    def backend_line(self) -> str:
        return str(BackendLabel(self.backend, self.emulated, self.caveat))

    def write(self, path: Path) -> None:
        head = {
            "schema": codec.SCHEMA,
            "backend": self.backend,
            "emulated": self.emulated,
            "caveat": self.caveat,
            "summary": dict(self.summary),
            "exit_status": self.exit_status,
            "complete": self.complete,
            "seconds": round(self.seconds, 3),
            "resumed": self.resumed,
            "resumed_seconds": round(self.resumed_seconds, 3),
            "seed": self.seed,
            "settings": dict(self.settings),
            "versions": dict(self.versions),
            "shard": self.shard,
            "changes": self.changes,
            "warnings": self.warnings,
        }
        lines = self.cases.as_json() if isinstance(self.cases, StoredResults) else map(codec.dumps, self.cases)
        with replacing(path) as stream:
            stream.write("{" + "".join(f'"{key}": {codec.dumps(value)},\n ' for key, value in head.items()))
            stream.write('"cases": [')
            for number, line in enumerate(lines):
                stream.write(f"{',' * bool(number)}\n  {line}")
            stream.write("\n]}\n")


def summarise(counts: Mapping[Any, int]) -> dict[str, int]:
    return {status: counts.get(status, 0) for status in STATUSES}


def write_placeholder(path: Path, reason: str, exit_status: int) -> None:
    head = {"schema": codec.SCHEMA, _NO_VERDICT: reason, "complete": False, "exit_status": exit_status}
    with replacing(path) as stream:
        json.dump({**head, "backend": "none", "emulated": False, "summary": summarise({}), "cases": []}, stream)


def is_placeholder(path: Path) -> bool:
    with path.open("rb") as stream:
        return f'"{_NO_VERDICT}":'.encode() in stream.read(32)


def file_of(path: str | os.PathLike[str]) -> Path:
    return Path(path, NAME) if Path(path).is_dir() else Path(path)


def load_report(path: str | os.PathLike[str]) -> Report:
    """Read a report.json, given the file or its folder."""
    file = file_of(path)
    try:
        document = json.loads(file.read_text(encoding="utf-8-sig"))
        if document["schema"] != codec.SCHEMA:
            raise HarnessError(f"{file} has schema {document['schema']}, and this release reads {codec.SCHEMA}")
        if _NO_VERDICT in document:
            raise HarnessError(f"{file} is not complete, and holds no verdict: {document[_NO_VERDICT]}")
        warnings = [RunWarning(each["kind"], each["message"]) for each in document.get("warnings", ())]
        cases = [codec.result_from(record) for record in document["cases"]]
        changes = document.get("changes")
        return Report(
            backend=document["backend"],
            emulated=document["emulated"],
            caveat=BackendLabel.stored(document).caveat,
            cases=cases,
            summary=summarise(Counter(case.status for case in cases)),
            goldens_ran=sum(case.golden_ran for case in cases),
            complete=document.get("complete", True),
            seconds=document.get("seconds", 0.0),
            resumed=document.get("resumed", 0),
            resumed_seconds=document.get("resumed_seconds", 0.0),
            settings={**document.get("settings", {}), "seed": document.get("seed")},
            versions=document.get("versions", {}),
            shard=Shard(**document["shard"]) if document.get("shard") else None,
            changes=None if changes is None else list(map(codec.change_from, changes)),
            setup_warnings=tuple(warning for warning in warnings if warning.kind != ACCEPTED_NO_CALL),
        )
    except OSError as error:
        raise HarnessError(f"cannot read {file}: {error.strerror}") from None
    except KeyError as error:
        raise HarnessError(f"{file} is not a harness report: it lacks {error}") from None
    except (TypeError, ValueError, AttributeError, RecursionError) as error:
        raise HarnessError(f"{file} is not a harness report: {error}") from None
