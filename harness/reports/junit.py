"""junit.xml, for CI systems' test pages."""

from __future__ import annotations

from pathlib import Path
from xml.sax.saxutils import escape, quoteattr

from harness.core.results import Change, Result
from harness.reports.folder import replacing
from harness.reports.report import Report
from harness.reports.text import failure_lines, printable

NAME = "junit.xml"
_ELEMENTS = {"failed": "failure", "error": "error", "skipped": "skipped", "unverified": "skipped", "xfailed": "skipped"}


def write(report: Report, path: Path) -> None:
    """What turns the run red is a failure or an error here too, and nothing else is."""
    changes = {change.id: change for change in report.changes or ()}
    gone = [change for change in changes.values() if change.kind == "gone"]
    counts = {"failure": len(gone), "error": 0, "skipped": 0, None: 0}
    for status, count in report.summary.items():
        counts[_element(report, status)] += count
    for result in report.cases if changes else ():
        counts[_element(report, result.status)] -= 1
        counts[_element(report, result.status, changes.get(result.id))] += 1
    totals = _attributes(
        tests=len(report.cases) + len(gone),
        failures=counts["failure"],
        errors=counts["error"],
        skipped=counts["skipped"],
        time=f"{report.seconds:.3f}",
    )
    with replacing(path) as stream:
        stream.write(f'<?xml version="1.0" encoding="utf-8"?>\n<testsuites {totals}>\n')
        stream.write(f"<testsuite {_attributes(name=f'harness on {report.backend}')} {totals}>\n<properties>\n")
        for name, value in (("backend", report.backend), ("emulated", report.emulated), ("seed", report.seed)):
            stream.write(f"<property {_attributes(name=name, value=str(value).lower())}/>\n")
        stream.write("</properties>\n")
        for result in report.cases:
            change = changes.get(result.id)
            stream.write(_test_case(result, _element(report, result.status, change), change))
        for change in gone:
            stream.write(_test_case(Result(change.id, "", "", "failed"), "failure", change))
        stream.write("</testsuite>\n</testsuites>\n")


def _element(report: Report, status: str, change: Change | None = None) -> str | None:
    if change and change.kind == "known_failure":
        return "skipped"
    if change and change.is_regression and status != "error":
        return "failure"
    if status == "unverified" and report.settings.get("fail_unverified") and not report.settings.get("golden_only"):
        return "failure"
    return _ELEMENTS.get(status)


def _test_case(result: Result, element: str | None, change: Change | None) -> str:
    head = _attributes(classname=result.id.partition("::")[0], name=result.id, time=f"{result.seconds:.4f}")
    if element is None:
        return f"<testcase {head}/>\n"
    message = f"{change.kind}: {change.message}" if change else f"{result.status}: {result.reason}"
    body = escape("\n".join(failure_lines(result))) if element != "skipped" else ""
    return f"<testcase {head}><{element} {_attributes(message=message)}>{body}</{element}></testcase>\n"


def _attributes(**values: object) -> str:
    return " ".join(f"{name}={quoteattr(printable(str(value)))}" for name, value in values.items())
