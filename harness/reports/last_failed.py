"""last-failed.jsonl: the cases that have failed in an output folder, and have not passed there since."""

from __future__ import annotations

import json
import os
from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from pathlib import Path

from harness.core.case import Case
from harness.core.errors import HarnessError
from harness.core.results import GOLDEN_ONLY, RED, Result
from harness.core.settings import Settings
from harness.reports import report, stale
from harness.reports.folder import replacing, writing

NAME = "last-failed.jsonl"
VERSION = 1
_CLEARING = ("passed", "xfailed")

# The case's file, relative to the folder, and its name. An id would change with the PATH that a run is given.
_Key = tuple[str, str]


class LastFailed:
    """Each change is appended as it happens, so a run that is killed or filtered forgets nothing."""

    def __init__(self, out: Path) -> None:
        self._path = out / NAME
        self._relative = cache(lambda file: os.path.relpath(os.path.realpath(file), os.path.realpath(out)))
        self._open: dict[_Key, tuple[str, str]] = {}  # the id and the status
        self._is_written = False
        self._has_history = self._read() or self._read_report()
        # Where the folder or the suite has moved, or the shards ran elsewhere, only the id is left to go by.
        is_there = cache(lambda file: Path(os.path.normpath(os.path.realpath(out) + os.sep + file)).exists())
        self._moved = {case_id: key for key, (case_id, _) in self._open.items() if not is_there(key[0])}

    def among(self, cases: Iterable[Case], settings: Settings) -> set[str]:
        """The ids of the cases that `--last-failed` takes."""
        if not self._has_history:
            raise HarnessError(f"--last-failed needs an earlier run in {self._path.parent}, and there was none")
        red = (*RED, "unverified") if settings.fail_unverified else RED
        failed = {key for key, (_, status) in self._open.items() if status in red}
        return {case.id for case in cases if {self._key(str(case.file), case.id), self._moved.get(case.id)} & failed}

    def record(self, results: Iterable[Result]) -> None:
        """The caller holds the folder."""
        if not self._is_written:  # afresh, which drops what was cleared and a torn line
            with replacing(self._path) as stream:
                stream.write(json.dumps({"version": VERSION}) + "\n")
                stream.writelines(_line(key, *entry) for key, entry in self._open.items())
            self._is_written = True
        if lines := [line for result in results for line in self._take(result)]:
            with writing(self._path), self._path.open("a", encoding="utf-8") as stream:
                stream.writelines(lines)

    def _key(self, file: str, case_id: str) -> _Key:
        return self._relative(file), case_id.partition("::")[2]

    def _take(self, result: Result) -> list[str]:
        key = self._key(result.file, result.id)
        keys = [key, self._moved.pop(result.id)] if result.status in _CLEARING and result.id in self._moved else [key]
        if result.reason == GOLDEN_ONLY:
            return []
        return [_line(each, result.id, result.status) for each in keys if self._apply(each, result.id, result.status)]

    def _apply(self, key: _Key, case_id: str, status: str) -> bool:
        """Whether that changed anything."""
        if status in _CLEARING:
            return self._open.pop(key, None) is not None
        if status in RED or (status == "unverified" and key not in self._open):
            self._open[key] = (case_id, status)
            return True
        return False

    def _read(self) -> bool:
        try:
            head, *lines = self._path.read_bytes().splitlines()
            version = json.loads(head)["version"]
        except (OSError, ValueError, TypeError, KeyError):
            return False
        if version != VERSION:
            raise HarnessError(f"{self._path} has version {version}, and this release reads {VERSION}")
        for line in lines:
            with suppress(ValueError, TypeError, KeyError):  # a kill tore it
                entry = json.loads(line)
                self._apply((str(entry["file"]), str(entry["name"])), str(entry["id"]), entry["status"])
        return True

    def _read_report(self) -> bool:
        """The first release kept no such file, and a report may have been copied here alone."""
        for name in (report.NAME, stale.PREVIOUS):
            with suppress(HarnessError):
                for result in report.load_report(self._path.with_name(name)).cases:
                    self._apply(self._key(result.file, result.id), result.id, result.status)
                return True
        return False


def _line(key: _Key, case_id: str, status: str) -> str:
    return json.dumps({"file": key[0], "name": key[1], "id": case_id, "status": status}) + "\n"
