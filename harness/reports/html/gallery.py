"""Which failures get a picture. Those that a reader opens first come first."""

from __future__ import annotations

import math
from itertools import islice
from pathlib import Path
from typing import Any

from harness.core import codec
from harness.core.results import Result
from harness.reports.report import Report

PICTURES = 24
PICTURED_ELEMENTS = 2**24  # in all pictures together
_CANDIDATES = 200


class Gallery:
    """Draws from the saved tensors, while its budget lasts."""

    def __init__(self, report: Report) -> None:
        self._pictures: dict[str, Any] = {}
        self._elements_left = PICTURED_ELEMENTS
        for is_known in (False, True):
            groups = [group for group in report.overview.groups if group.is_known == is_known]
            others = (report.cases[position] for group in groups for position in group.positions)
            for result in (*(group.smallest for group in groups), *islice(others, _CANDIDATES)):
                self._draw(result)

    def picture(self, result: Result) -> Any:
        """Of the first output that failed, or why there is none. None where no output is at fault."""
        if not _has_wrong_output(result):
            return None
        if result.id in self._pictures:
            return self._pictures[result.id]
        if not _is_saved(result):
            return "No heat map: the tensors of this failure are not saved here."
        budget = f"{PICTURES} failures and {PICTURED_ELEMENTS:,} elements"
        return f"No heat map: a report draws at most {budget}. The rerun command draws this one alone."

    def _draw(self, result: Result) -> None:
        elements = sum(math.prod(output.shape) for output in result.outputs)
        has_room = len(self._pictures) < PICTURES and elements <= self._elements_left
        if has_room and result.id not in self._pictures and _has_wrong_output(result) and _is_saved(result):
            from harness.reports.html import pictures  # imports torch

            self._elements_left -= elements
            position = next(position for position, output in enumerate(result.outputs) if not output.passed)
            self._pictures[result.id] = codec.plain(pictures.of_saved_failure(str(result.saved), result.id, position))


def _has_wrong_output(result: Result) -> bool:
    return result.status == "failed" and not all(output.passed for output in result.outputs)


def _is_saved(result: Result) -> bool:
    return result.saved is not None and Path(result.saved).is_dir()
