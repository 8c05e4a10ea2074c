"""junit.xml, for CI systems' test pages."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from xml.sax.saxutils import escape, quoteattr

from harness.core.results import Change, Result
from harness.reports.folder import replacing
from harness.reports.report import Report
from harness.reports.text import failure_lines, printable

NAME = "junit.xml"
_DECLARATION = '<?xml version="1.0" encoding="utf-8"?>\n'
_ELEMENTS = {"failed": "failure", "error": "error", "skipped": "skipped", "unverified": "skipped", "xfailed": "skipped"}


def write(report: Report, path: Path) -> None:
    """What turns the run red is a failure or an error here too, and nothing else is."""
    changes = _by_id(report.changes or ())
    gone = [change for change in changes.values() if change.kind == "gone"]
    interrupted = int(not report.complete)
    counts = {"failure": len(gone), "error": interrupted, "skipped": 0, None: 0}
    for status, count in report.summary.items():
        counts[_element(report, status)] += count
    for result in report.cases if changes else ():
        counts[_element(report, result.status)] -= 1
        counts[_element(report, result.status, changes.get(result.id))] += 1
    totals = _attributes(
        tests=len(report.cases) + len(gone) + interrupted,
        failures=counts["failure"],
        errors=counts["error"],
        skipped=counts["skipped"],
        time=f"{report.seconds:.3f}",
    )
    with replacing(path) as stream:
        stream.write(f"{_DECLARATION}<testsuites {totals}>\n")
        stream.write(f"<testsuite {_attributes(name=f'harness on {report.backend}')} {totals}>\n<properties>\n")
        for name, value in (("backend", report.backend), ("emulated", report.emulated), ("seed", report.seed)):
            stream.write(f"<property {_attributes(name=name, value=str(value).lower())}/>\n")
        for warning in report.warnings:
            stream.write(f"<property {_attributes(name='warning', value=warning.message)}/>\n")
        stream.write("</properties>\n")
        for result in report.cases:
            change = changes.get(result.id)
            stream.write(_test_case(result, _element(report, result.status, change), change))
        for change in gone:
            stream.write(_test_case(Result(change.id, "", "", "failed"), "failure", change))
        if interrupted:
            stream.write(_no_verdict("the run was interrupted; go on with --resume"))
        if text := "\n".join(f"warning: {printable(warning.message)}" for warning in report.warnings):
            stream.write(f"<system-err>{escape(text)}</system-err>\n")
        stream.write("</testsuite>\n</testsuites>\n")


def placeholder(reason: str) -> str:
    totals = _attributes(tests=1, failures=0, errors=1, skipped=0)
    suite = f'<testsuite name="harness" {totals}>\n{_no_verdict(reason)}</testsuite>'
    return f"{_DECLARATION}<testsuites {totals}>\n{suite}\n</testsuites>\n"


def _no_verdict(reason: str) -> str:
    return _test_case(Result("harness::run", "", "", "error", reason), "error", None)


def _by_id(changes: Iterable[Change]) -> dict[str, Change]:
    """A case can be both less exact and slower."""
    found: dict[str, Change] = {}
    for change in changes:
        first = found.get(change.id)
        found[change.id] = replace(first, message=f"{first.message}; {change.message}") if first else change
    return found


def _element(report: Report, status: str, change: Change | None = None) -> str | None:
    if change and change.kind == "known_failure":
        return "skipped"
    if change and change.is_regression and status != "error":
        return "failure"
    if status == "unverified" and report.fails_unverified:
        return "failure"
    return _ELEMENTS.get(status)


def _test_case(result: Result, element: str | None, change: Change | None) -> str:
    head = _attributes(classname=result.id.partition("::")[0], name=result.id, time=f"{result.seconds:.4f}")
    inside = ""
    if result.device_time_us is not None:
        timed = _attributes(name="device_time_us", value=f"{result.device_time_us:.3f}")
        inside += f"<properties><property {timed}/></properties>"
    if element:
        message = f"{change.kind}: {change.message}" if change else f"{result.status}: {result.reason}"
        body = escape("\n".join(failure_lines(result))) if element != "skipped" else ""
        inside += f"<{element} {_attributes(message=message)}>{body}</{element}>"
    return f"<testcase {head}>{inside}</testcase>\n" if inside else f"<testcase {head}/>\n"


def _attributes(**values: object) -> str:
    return " ".join(f"{name}={quoteattr(printable(str(value)))}" for name, value in values.items())
