"""results.jsonl: one line per result, written as it arrives. All but the first 16,384 stay on disk alone."""

from __future__ import annotations

import json
import os
import weakref
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from harness.core import codec
from harness.core.results import Result
from harness.reports.folder import temporary_for, writing

NAME = "results.jsonl"
_KEPT = 16384  # results, or about 50 MB, which spares most runs reading each back for every report


def read(folder: Path) -> Iterator[Result]:
    """The results that an earlier run left. A line that a kill or a full disk tore is ignored."""
    if not (folder / NAME).is_file():
        return
    with (folder / NAME).open("rb") as lines:
        for line in lines:
            try:
                yield codec.result_from(json.loads(line))
            except (TypeError, ValueError, KeyError, AttributeError):
                continue


class Journal:
    """An earlier journal is replaced only when this one has something in it, or the run ends."""

    def __init__(self, folder: Path) -> None:
        self._path = folder / NAME
        self._published = False
        self._end = 0
        self.kept: dict[str, Result] = {}
        self._places: dict[str, tuple[int, int]] = {}
        with writing(self._path):
            self._file = os.open(temporary_for(self._path), os.O_RDWR | os.O_CREAT | os.O_TRUNC, 0o666)
        weakref.finalize(self, os.close, self._file)

    def __contains__(self, case_id: str) -> bool:
        return case_id in self._places

    def earlier(self) -> Iterator[Result]:
        return (result for result in read(self._path.parent) if result.id not in self)

    def add(self, result: Result) -> None:
        line = f'{{"schema": {codec.SCHEMA}, {codec.dumps(result)[1:]}\n'.encode()
        with writing(self._path):
            written = 0
            while written < len(line):
                written += os.pwrite(self._file, line[written:], self._end + written)
        self._places[result.id] = (self._end, len(line))
        self._end += len(line)
        if len(self.kept) < _KEPT or result.id in self.kept:
            self.kept[result.id] = result

    def publish(self) -> None:
        if not self._published:
            with writing(self._path):
                temporary_for(self._path).replace(self._path)
            self._published = True

    def abandon(self) -> None:
        temporary_for(self._path).unlink(missing_ok=True)

    def line(self, case_id: str) -> bytes:
        start, size = self._places[case_id]
        return os.pread(self._file, size, start)

    def results(self, ids: Iterable[str], in_memory: Mapping[str, Result]) -> StoredResults:
        return StoredResults(self, list(ids), in_memory)


class StoredResults(Sequence[Result]):
    """A run's results in case order, read back on demand. Those `in_memory` override the journal's."""

    def __init__(self, journal: Journal, ids: list[str], in_memory: Mapping[str, Result]) -> None:
        self._journal = journal
        self._ids = ids
        self._in_memory = in_memory

    def __len__(self) -> int:
        return len(self._ids)

    def __getitem__(self, index: Any) -> Any:
        if isinstance(index, slice):
            return [self._result(case_id) for case_id in self._ids[index]]
        return self._result(self._ids[index])

    def __iter__(self) -> Iterator[Result]:
        return map(self._result, self._ids)

    def _result(self, case_id: str) -> Result:
        known = self._in_memory.get(case_id) or self._journal.kept.get(case_id)
        return known or codec.result_from(json.loads(self._journal.line(case_id)))

    def as_json(self) -> Iterator[str]:
        for case_id in self._ids:
            if case_id in self._in_memory:
                yield codec.dumps(self._in_memory[case_id])
            else:
                yield "{" + self._journal.line(case_id).decode().partition(", ")[2].rstrip()
