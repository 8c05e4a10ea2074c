"""Running one PyPTO test function in a worker, and what was seen."""

from __future__ import annotations

import sys
import tempfile
from pathlib import Path
from typing import Any

from harness.backends.pypto import availability
from harness.backends.pypto.targets import Board, Target, Verifier
from harness.compat.pypto import marks
from harness.compat.pypto.bench import Bench, skip_if_unsupported
from harness.compat.pypto.builder import st_importable
from harness.core.case import Case
from harness.core.errors import DeviceFailure, HarnessError, Skipped, describe
from harness.core.results import BUILT_IN, GOLDEN_ONLY, Observations, Source
from harness.registry.plugins import import_file
from harness.registry.workbench import Workbench
from harness.tensors import data


def execute(case: Case, workbench: Workbench, seen: Observations) -> None:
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
    seen.error = _explained(error, bench, target) if error else None
    seen.outputs, seen.findings = tuple(bench.comparisons), tuple(bench.findings)
    seen.facts.update(dtype=bench.dtype, golden_ran=bench.golden_ran)
    if bench.comparisons:
        seen.facts.update(standard=bench.comparisons[0].standard, kernel=Source(target.name, BUILT_IN))
    elif not bench.golden_ran:
        seen.why_not_compared = "the test called no TestBuilder, so nothing was compared"
    elif workbench.settings.golden_only:
        seen.why_not_compared = GOLDEN_ONLY
    else:
        seen.why_not_compared = "with on_board=False the kernel was only compiled, so nothing was compared"


def _target(workbench: Workbench, scratch: Path) -> Target:
    backend = workbench.backend
    if backend is None or backend.name == "emu":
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


def _explained(error: BaseException, bench: Bench, target: Target) -> BaseException:
    if marks.is_skip(error):
        return Skipped(str(error) or "the test skipped itself")
    if isinstance(error, AssertionError) and bench.comparisons:
        failure = DeviceFailure(f"the test's own check failed: {describe(error)}")
        failure.__cause__ = error
        return failure
    try:
        skip_if_unsupported(error, target.pypto)
    except Skipped as skipped:
        return skipped
    return error
