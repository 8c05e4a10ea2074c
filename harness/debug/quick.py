"""A run's own look at its failures: the examination of `harness debug`, within a small time budget."""

from __future__ import annotations

import time
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial

from harness.core.case import Case
from harness.core.errors import HarnessError
from harness.core.results import Diagnosis, Result
from harness.core.settings import Settings
from harness.registry.backend import Backend
from harness.registry.workbench import Workbench
from harness.runner.pool import Pool

_MOST_ELEMENTS = 2**22
# These say that values are wrong, and leave open why. Any other finding is a cause already.
_SYMPTOMS = ("nonfinite_mismatch", "unwritten_output")


def diagnose(
    failures: Iterable[tuple[Case, Result]], settings: Settings, backend: Backend
) -> Iterator[tuple[Result, Diagnosis]]:
    """None starts after `diagnose_seconds`, and none may take longer. The verdicts stand whatever happens here."""
    seconds = settings.diagnose_seconds
    deadline = time.monotonic() + seconds
    alone = replace(settings, jobs=1, timeout=min(seconds, settings.timeout))
    # Half, so that one slow golden leaves time for the next group.
    with Pool(alone, backend, partial(_examined, seconds=seconds / 2)) as pool:
        for case, result in failures:
            if time.monotonic() > deadline:
                return
            if _has_open_question(case, result):
                try:
                    answer = pool.run_one(case)
                except HarnessError:  # the backend would not open again
                    return
                if isinstance(answer, Diagnosis):
                    yield result, answer


def _has_open_question(case: Case, result: Result) -> bool:
    has_cause = any(not finding.warning and finding.kind not in _SYMPTOMS for finding in result.findings)
    has_wrong_values = any(not output.passed and output.worst for output in result.outputs)
    return has_wrong_values and not has_cause and bool(case.arguments) and case.elements <= _MOST_ELEMENTS


def _examined(case: Case, workbench: Workbench, seconds: float) -> Diagnosis:
    from harness.debug.examination import examine  # imports torch

    explanation = examine(case, workbench, "experiments", seconds)
    sections = tuple((title, tuple(lines)) for title, lines in explanation.sections.items())
    if explanation.ran_out_of_time:  # a later hypothesis may have been taken for one that was not tested
        return Diagnosis((), sections, "it needs more time than a run gives; harness debug has more")
    note = "the outputs were right when it ran again alone" if explanation.outputs_agree else ""
    return Diagnosis(explanation.findings, sections, note)
