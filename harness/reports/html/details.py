"""What the page shows of one case beyond its row."""

from __future__ import annotations

import math
from typing import Any

from harness.core import codec
from harness.core.results import TRACE_SECTION, Comparison, Diagnosis, Finding, Result, launches_text
from harness.reports.html.sources import Sources
from harness.reports.text import NONFINITE_KINDS, is_told_by_a_finding, shortened

METRICS = ("limit_used", "max_abs_error", "max_rel_error", "max_ulp")
TEXT_LENGTH = 2000
_OUTPUTS = 16
_FINDINGS = 16


def details_of(result: Result, sources: Sources, picture: Any) -> dict[str, Any]:
    suppliers = (("golden", result.golden), ("device executor", result.device), ("kernel", result.kernel))
    more = [
        (role, f"{source.name} from {source.file}" if source.is_supplied else source.name)
        for role, source in suppliers
        if source
    ]
    more += [
        ("launched", launches_text(result.launched)),
        ("tags", ", ".join(result.tags)),
        ("saved", result.saved or ""),
    ]
    failed_first = sorted(result.outputs, key=lambda output: output.passed)
    faults_first = sorted(result.findings, key=lambda finding: (finding.warning, not finding.location))
    return _without_empty(
        inputs=result.inputs,
        repeatsFinding=is_told_by_a_finding(result),
        outputs=[_output(output) for output in failed_first[:_OUTPUTS]],
        moreOutputs=max(len(result.outputs) - _OUTPUTS, 0),
        findings=[_finding(finding, sources) for finding in faults_first[:_FINDINGS]],
        diagnosis=result.diagnosis and _diagnosis(result.diagnosis),
        trace=result.detail[-2 * TEXT_LENGTH :],
        picture=picture,
        more=[(name, text) for name, text in more if text],
    )


def rounded(value: float | None) -> float | str | None:
    return None if value is None else codec.plain(float(f"{value:.4g}"))


def _output(output: Comparison) -> dict[str, Any]:
    is_nonfinite = any(finding.kind in NONFINITE_KINDS for finding in output.findings)
    return _without_empty(
        name=output.name,
        passed=output.passed,
        what=f"{output.dtype} {list(output.shape)}",
        mismatches=output.mismatches,
        figures=[rounded(math.inf if is_nonfinite else getattr(output, metric)) for metric in METRICS],
        worst=str(output.worst) if output.worst and (output.max_abs_error or not output.passed) else "",
    ) | {"standard": output.standard}


def _finding(finding: Finding, sources: Sources) -> dict[str, Any]:
    places = _without_empty(
        place=finding.location and sources.place(finding.location, finding.source, around=3),
        calls=[sources.place(call, beside=finding) for call in finding.calls],
        related=[(other.note, sources.place(other.location, other.source, around=1)) for other in finding.related],
    )
    core = {} if finding.core is None else {"core": finding.core}
    message = shortened(finding.message, TEXT_LENGTH)
    return {"kind": finding.kind, "message": message, "warning": finding.warning, **places, **core}


def _diagnosis(diagnosis: Diagnosis) -> dict[str, Any]:
    causes = [(finding.kind, finding.message) for finding in diagnosis.findings]
    # The page has a table of worst elements, and two that differ in what they call worst would confuse.
    sections = [section for section in diagnosis.sections if not section[0].startswith("Worst elements")]
    trace = [section for section in sections if section[0] == TRACE_SECTION]
    rest = [section for section in sections if section not in trace]
    return {"causes": causes, "note": diagnosis.note, "trace": trace, "sections": rest}


def _without_empty(**values: Any) -> dict[str, Any]:
    return {key: value for key, value in values.items() if value}
