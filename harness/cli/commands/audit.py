"""Find what a suite cannot catch, with no device."""

from __future__ import annotations

import math
import sys
import time
from argparse import ArgumentParser, ArgumentTypeError, Namespace

from harness.cli import options

_MIN_SCORE = """fail if a suite scores less: a percentage (95, 95%%) or a fraction (0.95).
A bare number up to 1 is a fraction, so 1 is 100%%"""
# Options of `run` that would change which cases count or what fails, so that ignoring them must not be silent.
_WITHOUT_EFFECT = ("baseline", "resume", "last_failed", "ray")
_SECONDS_BETWEEN_LINES = 10


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("--min-score", type=percentage, metavar="SCORE", help=_MIN_SCORE)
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


def execute(arguments: Namespace) -> int:
    from harness.audit.report import NAME, AuditReport
    from harness.audit.session import audit_cases
    from harness.cases.loader import load_cases
    from harness.cases.profile import make_settings
    from harness.reports import folder
    from harness.reports.text import printable

    settings = make_settings(**options.given(arguments))
    cases = load_cases(arguments.paths, settings)
    for name in _WITHOUT_EFFECT:
        if getattr(settings, name):
            print(f"--{name.replace('_', '-')} has no effect on an audit", file=sys.stderr)
    print(f"backend: none (an audit runs goldens and standards only), seed: {settings.seed}", flush=True)
    with folder.claim(settings.out):
        report = AuditReport(audit_cases(cases, settings, _Progress()), settings.seed, arguments.min_score)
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
