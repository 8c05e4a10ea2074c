"""The lines of a kernel's source that the page quotes, or annotates with their coverage."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from harness.core.coverage import Coverage
from harness.core.results import Finding
from harness.reports import coverage


class Sources:
    def __init__(self) -> None:
        self._files: dict[str, list[str] | None] = {}

    def place(self, location: str, quoted: str = "", around: int = 0, beside: Finding | None = None) -> dict[str, Any]:
        """A file may have changed since the run, so it is used only if it still holds the line that a finding quotes.

        A call comes without a quote, and goes by that of the finding `beside` it.
        """
        path, line = _split(location)
        place = {"location": location, "path": path, "line": line}
        witness = (beside.location or "", beside.source) if beside else (location, quoted)
        if not (self._still_holds(*witness) and (lines := self._lines(path))):
            return place | {"first": line, "lines": [quoted] if quoted else []}
        first = max(line - around, 1)
        shown = lines[first - 1 : line + around]
        indent = min((len(text) - len(text.lstrip()) for text in shown if text.strip()), default=0)
        return place | {"first": first, "lines": [text[indent:] for text in shown]}

    def annotated(self, operators: Sequence[Coverage]) -> list[dict[str, Any]]:
        return [
            coverage.as_json(operator)
            | {
                "files": [
                    {"path": path, "reached": sorted(each.reached), "missed": each.missed, "lines": self._lines(path)}
                    for path, each in sorted(operator.files.items())
                ]
            }
            for operator in operators
        ]

    def _still_holds(self, location: str, quoted: str) -> bool:
        path, line = _split(location)
        return bool(quoted) and "".join((self._lines(path) or [])[line - 1 : line]).strip().startswith(quoted)

    def _lines(self, path: str) -> list[str] | None:
        if path not in self._files:
            try:
                self._files[path] = Path(path).read_text("utf-8-sig", "replace").removesuffix("\n").split("\n")
            except (OSError, ValueError):
                self._files[path] = None
        return self._files[path]


def _split(location: str) -> tuple[str, int]:
    path, _, line = location.rpartition(":")
    return (path, int(line)) if line.isdecimal() else (location, 0)
