"""Every report file of a run."""

from __future__ import annotations

from pathlib import Path

from harness.reports import html, junit, markdown, report
from harness.reports.report import Report


def write_reports(finished: Report, folder: Path) -> None:
    finished.write(folder / report.NAME)
    junit.write(finished, folder / junit.NAME)
    markdown.write(finished, folder / markdown.NAME)
    html.write(finished, folder / html.NAME)
