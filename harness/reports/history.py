"""The last whole run in an output folder, for a later look at one of its cases."""

from __future__ import annotations

import os
from pathlib import Path

from harness.cases.loader import OUT_MARKER
from harness.core.case import Case
from harness.core.results import Result
from harness.reports import journal

RERUN = "rerun"


def rerun_folder(out: Path) -> Path:
    """Apart from the run's own, so that trying one case leaves the reports on all the others."""
    return out if out.name == RERUN and (out.parent / OUT_MARKER).exists() else out / RERUN


class History:
    def __init__(self, out: Path) -> None:
        self._by_id = {result.id: result for result in journal.read(rerun_folder(out).parent)}

    @staticmethod
    def key(item: Case | Result) -> tuple[str, str]:
        """The file and the name. An id would change with the PATH that a run is given."""
        return os.path.realpath(item.file), item.id.partition("::")[2]

    def result_of(self, case: Case) -> Result | None:
        namesakes = (result for result in self._by_id.values() if result.id.endswith(f"::{case.name}"))
        return next((result for result in namesakes if self.key(result) == self.key(case)), None)

    def before(self, case: Case) -> list[Result]:
        """What its worker had run, the oldest first."""
        chain: dict[str, Result] = {}
        result = self.result_of(case)
        while result and (result := self._by_id.get(result.ran_after or "")) and result.id not in chain:
            chain[result.id] = result
        return list(reversed(chain.values()))
