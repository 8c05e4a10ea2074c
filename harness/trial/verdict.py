"""The one function that gives a verdict. Whatever runs a case hands it what was seen."""

from __future__ import annotations

import re

from harness.core.case import Expectation
from harness.core.errors import CaseError, DeviceFailure, Refusal, Skipped, Unverified, describe, out_of_memory
from harness.core.results import Observations, Status

_MEANINGS: dict[type, Status] = {
    Skipped: "skipped",
    Unverified: "unverified",
    DeviceFailure: "failed",
    CaseError: "error",
}


def verdict(seen: Observations, expect: Expectation | None = None) -> tuple[Status, str]:
    """The status, and its reason. A case passes only by a comparison, or by a refusal that it expects."""
    # A wrong value outweighs whatever ended the case later.
    faults = [finding.headline for finding in seen.findings if not finding.warning]
    faults += [f"{output.name}: {output.reason}" for output in seen.outputs if not output.passed]
    if faults:
        return "failed", faults[0] + (f" (and {len(faults) - 1} more)" if faults[1:] else "")
    if isinstance(seen.error, Refusal) and not seen.error.fatal:
        return _on_refusal(seen.error, expect)
    if seen.error:
        return meaning(seen.error)
    if expect and expect.required and seen.accepted:
        return "failed", f"expected {_wanted(expect)}, but the operator accepted the call"
    if not seen.outputs:
        return "unverified", seen.why_not_compared
    return "passed", ""


def meaning(error: BaseException) -> tuple[Status, str]:
    """The status and reason of a case that ended with this exception."""
    error = out_of_memory(error) or error
    for kind, status in _MEANINGS.items():
        if isinstance(error, kind):
            return status, str(error)
    return "error", describe(error)


def _on_refusal(refusal: Refusal, expect: Expectation | None) -> tuple[Status, str]:
    if expect is None or refusal.malformed:
        return "failed", str(refusal)
    status_matches, message = not expect.statuses or refusal.status in expect.statuses, expect.message
    if status_matches and (message is None or message in str(refusal) or re.search(message, str(refusal))):
        return "passed", f"as expected, {refusal}"
    return "failed", f"expected {_wanted(expect)}, but {refusal}"


def _wanted(expect: Expectation) -> str:
    status = f" with status {' or '.join(map(str, expect.statuses))}" if expect.statuses else ""
    return f"a refusal{status}" + ("" if expect.message is None else f" that matches '{expect.message}'")
