"""The words and figures that the terminal, JUnit, Markdown and pytest reports share."""

from __future__ import annotations

import math
import re
from collections.abc import Iterator, Mapping
from pathlib import Path

from harness.core.results import TRACE_SECTION, Diagnosis, Finding, Result, launches_text

# Control characters and what XML forbids. Shown as escapes, they can neither steer a terminal nor break a parser.
_UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")

# The metrics cover the positions where both sides are finite, so under these they understate the error.
NONFINITE_KINDS = ("nonfinite_mismatch", "unwritten_output")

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


def error_figure(value: float | None) -> str:
    return figure(value) if value is None or math.isfinite(value) else "non-finite"


def duration(microseconds: float) -> str:
    if microseconds < 1000:
        return f"{microseconds:.1f} us"
    return f"{microseconds / 1e3:.2f} ms" if microseconds < 1e6 else f"{microseconds / 1e6:,.2f} s"


def elapsed(seconds: float) -> str:
    minutes, rest = divmod(round(seconds), 60)
    return f"{minutes:,} min {rest} s" if minutes else f"{seconds:.1f} s"


def share(value: float | None) -> str:
    if value is None or not math.isfinite(value):
        return figure(value)
    return f"{value:.0%}" if value < 100 else f"{value:,.0f}x" if value < 1e6 else f"{value:.2g}x"


def counted(count: int, one: str, several: str = "") -> str:
    return f"{count:,} {one if count == 1 else several or f'{one}s'}"


def shortened(text: str, length: int) -> str:
    return text if len(text) <= length else f"{text[:length]}..."


def is_nonfinite(result: Result) -> bool:
    """Whether an output holds a NaN or an infinity that the golden lacks, or was left unwritten."""
    return any(finding.kind in NONFINITE_KINDS and not finding.warning for finding in result.findings)


def largest(result: Result, metric: str) -> float | None:
    """A metric's highest value among a case's outputs."""
    if result.findings and is_nonfinite(result):
        return math.inf
    return max((value for output in result.outputs if (value := getattr(output, metric)) is not None), default=None)


def is_told_by_a_finding(result: Result) -> bool:
    """Whether its reason only repeats one."""
    without_output = result.reason.partition(": ")[2] or result.reason
    return any(result.reason.startswith(f.message) or f.message.startswith(without_output) for f in result.findings)


def debug_command(result: Result) -> str:
    """`debug` takes the options of `run`. It has something to add only where the device side failed."""
    return result.rerun.replace("harness run ", "harness debug ", 1) if result.status in ("failed", "xfailed") else ""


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


def diagnosis_text(diagnosis: Diagnosis) -> str:
    causes = "; ".join(f"{finding.kind}: {finding.message}" for finding in diagnosis.findings)
    return causes or diagnosis.note or "no known pattern"


def failure_lines(result: Result) -> list[str]:
    """All that there is to say about a case that did not pass."""
    return observed_lines(result) + [printable(f"rerun: {result.rerun}")] * bool(result.rerun)


def observed_lines(result: Result) -> list[str]:
    """Its reason first."""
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
    lines += _diagnosis_lines(result.diagnosis) if result.diagnosis else ()
    for role, source in (("golden", result.golden), ("device executor", result.device), ("kernel", result.kernel)):
        if source and source.is_supplied:
            lines.append(f"{role} {source.name} from {source.file}")
    if result.launched:
        lines.append(f"launched: {launches_text(result.launched)}")
    lines += result.detail.splitlines()
    if result.saved:
        lines.append(f"saved: {result.saved}")
    return [printable(line) for line in lines]


def _diagnosis_lines(diagnosis: Diagnosis) -> Iterator[str]:
    yield f"diagnosis: {diagnosis_text(diagnosis)}"
    if trace := dict(diagnosis.sections).get(TRACE_SECTION):
        yield from (f"{TRACE_SECTION.lower()}:", *(f"  {line}" for line in trace))


def from_here(text: str) -> str:
    """With the paths below the working folder made relative."""
    return re.sub(rf"(?<![^\s(\"]){re.escape(str(Path.cwd()))}/", "", text)
