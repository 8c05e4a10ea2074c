"""Every report file of a run."""

from __future__ import annotations

from pathlib import Path

from harness.reports import coverage, html, junit, markdown, report
from harness.reports.report import Report


def write_reports(finished: Report, folder: Path) -> None:
    finished.write(folder / report.NAME)
    junit.write(finished, folder / junit.NAME)
    markdown.write(finished, folder / markdown.NAME)
    html.write(finished, folder / html.NAME)
    if finished.coverage is not None:
        coverage.write(finished.coverage, folder)
    else:  # an earlier run's would be taken for this one's
        for name in coverage.NAMES:
            (folder / name).unlink(missing_ok=True)
