"""Running one PyPTO test function in a worker, and what its outcome means."""

from __future__ import annotations

import sys
import tempfile
import traceback
from dataclasses import replace
from pathlib import Path
from typing import Any

from harness.backends.pypto import availability
from harness.backends.pypto.targets import Board, Target, Verifier
from harness.compat.pypto import marks
from harness.compat.pypto.bench import Bench, skip_if_unsupported
from harness.compat.pypto.builder import st_importable
from harness.core.case import Case
from harness.core.errors import DeviceFailure, HarnessError, Skipped
from harness.core.results import BUILT_IN, RED, Result, Source, Status, result_for
from harness.registry.plugins import describe, import_file
from harness.tensors import data
from harness.trial.verdict import meaning
from harness.trial.workbench import Workbench


def execute(case: Case, workbench: Workbench) -> Result:
    workbench.retire()
    with tempfile.TemporaryDirectory(prefix="harness-pypto-", ignore_cleanup_errors=True) as scratch:
        target = _target(workbench, Path(scratch))
        bench = Bench(workbench, target)
        error: BaseException | None = None
        try:
            with st_importable(bench, case.file):
                _call_test(case, workbench.settings.seed)
        except (HarnessError, KeyboardInterrupt):
            raise
        except BaseException as raised:  # pytest's skip and fail are no Exceptions
            error = raised
    error = bench.error or error
    status, reason = _verdict(bench, error, target, workbench)
    shown = (error.__cause__ or error) if error and status in RED else None
    return replace(
        result_for(case, status, reason),
        standard=bench.comparisons[0].standard if bench.comparisons else case.standard.name,
        outputs=tuple(bench.comparisons),
        findings=tuple(bench.findings),
        dtype=bench.dtype,
        golden_ran=bench.golden_ran,
        kernel=Source(target.name, BUILT_IN) if bench.comparisons else None,
        detail="".join(traceback.format_exception(shown, limit=-6))[:4000] if shown else "",
    )


def _target(workbench: Workbench, scratch: Path) -> Target:
    backend = workbench.backend
    if backend is None or backend.emulated:
        availability.require(on_board=False)
        return Verifier(scratch)
    if backend.name not in ("cann", "torch:npu"):
        raise Skipped(f"a PyPTO test runs on emu, cann or torch:npu, not on {backend.name}")
    availability.require(on_board=True)
    return Board(scratch, workbench.card)


def _call_test(case: Case, seed: int) -> None:
    data.seed_globals(case, seed)
    owners: list[Any] = [import_file(case.file)]
    sys.path.insert(0, str(case.file.resolve().parent))  # for imports inside functions; this process ends soon
    *classes, function = case.name.split("::")
    for name in classes:
        owners.append(getattr(owners[-1], name)())
    test = getattr(owners[-1], function)
    for arguments in marks.argument_sets(test, *owners):
        test(**arguments)


def _verdict(bench: Bench, error: BaseException | None, target: Target, workbench: Workbench) -> tuple[Status, str]:
    # A wrong value outweighs whatever ended the test later.
    reasons = [finding.message for finding in bench.findings if not finding.warning]
    reasons += [f"{output.name}: {output.reason}" for output in bench.comparisons if not output.passed]
    if reasons:
        return "failed", reasons[0]
    if error:
        return meaning(_explained(error, bench, target))
    if bench.comparisons:
        return "passed", ""
    if not bench.golden_ran:
        return "unverified", "the test called no TestBuilder, so nothing was compared"
    if workbench.settings.golden_only:
        return "unverified", "the golden ran; --golden-only leaves nothing to compare it with"
    return "unverified", "with on_board=False the kernel was only compiled, so nothing was compared"


def _explained(error: BaseException, bench: Bench, target: Target) -> BaseException:
    if marks.is_skip(error):
        return Skipped(str(error) or "the test skipped itself")
    if isinstance(error, AssertionError) and bench.comparisons:
        return DeviceFailure(f"the test's own check failed: {describe(error)}")
    try:
        skip_if_unsupported(error, target.pypto)
    except Skipped as skipped:
        return skipped
    return error
