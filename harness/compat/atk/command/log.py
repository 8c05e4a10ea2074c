"""A task's log, on the terminal and in log/atk.log."""

from __future__ import annotations

from datetime import datetime, timedelta, timezone
from pathlib import Path

from harness.core.results import Result
from harness.reports.folder import writing
from harness.reports.observer import Observer
from harness.reports.text import failure_lines, printable

LEVELS = {"debug": 0, "info": 1, "warn": 2, "warning": 2, "error": 3, "fatal": 4}

_LEVEL_OF_STATUS = {"passed": "info", "failed": "error", "error": "error"}


def now() -> datetime:
    """ATK names its files in China Standard Time, wherever it runs."""
    return datetime.now(timezone(timedelta(hours=8)))


class Log(Observer):
    """The level thins out the terminal's lines on single cases. The file gets them all."""

    def __init__(self, file: Path, level: str) -> None:
        self._file = file
        self._least = LEVELS[level]
        with writing(file):
            file.parent.mkdir(parents=True, exist_ok=True)

    def note(self, text: str) -> None:
        self.write("info", text)

    def result(self, result: Result) -> None:
        level = _LEVEL_OF_STATUS.get(result.status, "warning")
        first, *details = failure_lines(result) if level == "error" else [result.reason]
        text = "\n    ".join([f"{result.id} {result.status}" + (f": {first}" if first else ""), *details])
        self.write(level, text, shown=LEVELS[level] >= self._least)

    def write(self, level: str, text: str, shown: bool = True) -> None:
        line = printable(f"[{now():%Y-%m-%d %H:%M:%S}] [{level.upper()}] {text}")
        with writing(self._file), self._file.open("a", encoding="utf-8") as stream:
            stream.write(f"{line}\n")
        if shown:
            print(line, flush=True)
