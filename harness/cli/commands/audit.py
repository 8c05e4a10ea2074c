"""Find what a suite cannot catch, with no device."""

from __future__ import annotations

import math
import sys
import time
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from contextlib import AbstractContextManager

from harness.cli import options

_MIN_SCORE = """fail if a suite scores less: a percentage (95, 95%%) or a fraction (0.95).
A bare number up to 1 is a fraction, so 1 is 100%%"""
# The options of `run` that an audit takes and ignores, beside those for the device side.
_WITHOUT_EFFECT = (
    *("baseline", "error_growth", "slowdown", "resume", "last_failed", "ray"),
    *("save_failures_mb", "diagnose_seconds", "require_backend", "fail_unverified", "strict_xfail"),
)
_SECONDS_BETWEEN_LINES = 10


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("--min-score", type=percentage, metavar="SCORE", help=_MIN_SCORE)
    parser.add_argument("--edges", action="store_true", help="an edge that no case reaches costs a point too")
    parser.add_argument("-v", "--verbose", action="store_true", help="list every weak case")
    options.add_run_options(parser)


def percentage(text: str) -> float:
    try:
        number = float(text.strip().removesuffix("%"))
    except ValueError:
        number = math.nan
    if not 0 <= number <= 100:
        raise ArgumentTypeError(f"'{text}' is neither a percentage from 0 to 100 nor a fraction from 0 to 1")
    return number if "%" in text or number > 1 else round(100 * number, 9)


def withdrawing(arguments: Namespace) -> AbstractContextManager[None]:
    from harness.audit.report import NAME
    from harness.cases.profile import places
    from harness.reports import stale

    return stale.withdrawn(places(**options.given(arguments)).out, lambda out, _: stale.set_aside(out / NAME))


def execute(arguments: Namespace) -> int:
    from harness.audit.report import NAME, AuditReport
    from harness.audit.session import audit_cases
    from harness.cases.loader import load_cases
    from harness.cases.profile import make_settings
    from harness.reports import folder
    from harness.reports.text import printable
    from harness.runner.idle import DEVICE_SIDE, because, idle_warnings

    settings = make_settings(**options.given(arguments))
    cases = load_cases(arguments.paths, settings)
    idle = because("an audit runs goldens and standards only", (*DEVICE_SIDE, *_WITHOUT_EFFECT))
    for line in idle_warnings(settings, None, idle):
        print(line, file=sys.stderr)
    print(f"backend: none (an audit runs goldens and standards only), seed: {settings.seed}", flush=True)
    with folder.claim(settings.out):
        report = AuditReport(
            audit_cases(cases, settings, _Progress(), arguments.edges), settings.seed, arguments.min_score
        )
        report.write(settings.out / NAME)
    for line in (*report.lines(arguments.verbose), f"report: {settings.out / NAME}", report.last_line):
        print(printable(line))
    return report.exit_status


class _Progress:
    def __init__(self) -> None:
        self._shown = time.monotonic()

    def __call__(self, done: int, total: int) -> None:
        if time.monotonic() - self._shown >= _SECONDS_BETWEEN_LINES:
            self._shown = time.monotonic()
            print(f"{done:,} of {total:,} cases", file=sys.stderr, flush=True)
