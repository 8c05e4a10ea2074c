"""The words and figures that the terminal, JUnit, Markdown and pytest reports share."""

from __future__ import annotations

import re
from collections.abc import Mapping

from harness.core.results import Finding, Result, launches_text

# Control characters and what XML forbids. Shown as escapes, they can neither steer a terminal nor break a parser.
_UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")

CHANGE_TITLES = {
    "new_failure": "new failures",
    "got_worse": "known failures that got worse",
    "no_longer_verified": "no longer verified",
    "gone": "gone",
    "error_grew": "error grew",
    "slower": "slower",
    "known_failure": "known failures",
    "fixed": "fixed",
}


def printable(text: str) -> str:
    return _UNPRINTABLE.sub(lambda match: ascii(match[0])[1:-1], text)


def figure(value: float | None) -> str:
    return "-" if value is None else f"{value:.3g}"


def duration(microseconds: float) -> str:
    return f"{microseconds:.1f} us" if microseconds < 1000 else f"{microseconds / 1000:,.2f} ms"


def share(value: float | None) -> str:
    if value is None:
        return "-"
    return f"{value:.0%}" if value < 100 else f"{value:.2g}x"


def largest(result: Result, metric: str) -> float | None:
    """A metric's highest value among a case's outputs."""
    return max((value for output in result.outputs if (value := getattr(output, metric)) is not None), default=None)


def counts_text(summary: Mapping[str, int]) -> str:
    return ", ".join(f"{count:,} {status}" for status, count in summary.items() if count) or "no cases"


def place_lines(finding: Finding) -> list[str]:
    """Where in a kernel's source it lies."""
    if not finding.location:
        return []
    core = "" if finding.core is None else f", on core {finding.core}"
    lines = [
        f"at {finding.location}{core}",
        f"    {finding.source}",
        *(f"called from {call}" for call in finding.calls),
    ]
    for place in finding.related:
        lines += [f"{place.note}: {place.location}", f"    {place.source}"]
    return [line for line in lines if line.strip()]


def failure_lines(result: Result) -> list[str]:
    """All that there is to say about a case that did not pass."""
    lines = [result.reason]
    for finding in result.findings:
        lines.append(f"{finding.kind}{' (warning)' * finding.warning}: {finding.message}")
        lines += [f"  {line}" for line in place_lines(finding)]
    for output in result.outputs:
        if not output.passed:
            if output.reason not in result.reason:
                lines.append(f"{output.name}: {output.reason}")
            if output.worst:
                lines.append(f"{output.name}: worst element {output.worst} ({output.standard})")
    for role, source in (("golden", result.golden), ("device executor", result.device), ("kernel", result.kernel)):
        if source and source.is_supplied:
            lines.append(f"{role} {source.name} from {source.file}")
    if result.launched:
        lines.append(f"launched: {launches_text(result.launched)}")
    lines += result.detail.splitlines()
    if result.saved:
        lines.append(f"saved: {result.saved}")
    if result.rerun:
        lines.append(f"rerun: {result.rerun}")
    return [printable(line) for line in lines]
