"""Vary a suite's cases to find a failure; the shrunk ones go to OUT/found.yaml."""

from __future__ import annotations

import math
from argparse import ArgumentParser, Namespace
from pathlib import Path

from harness.cli import options
from harness.core.errors import HarnessError

withdrawing = options.withdrawing_reports

_CASES = 2000
_SHRINK_SECONDS = 10.0


def configure(parser: ArgumentParser) -> None:
    options.add_run_options(parser)
    parser.add_argument(
        "--cases", type=int, metavar="N", help=f"how many variants (default {_CASES} without --seconds)"
    )
    parser.add_argument("--seconds", "--time", type=float, metavar="SECONDS", help="search for this long at most")
    text = f"for each cause of failure; 0 shrinks none (default {_SHRINK_SECONDS:g})"
    parser.add_argument("--shrink-seconds", type=float, default=_SHRINK_SECONDS, metavar="SECONDS", help=text)
    parser.add_argument("--save", type=Path, metavar="FILE", help="ascendc: the variants that reach new lines or keys")


def execute(arguments: Namespace) -> int:
    from harness.cases.profile import make_settings
    from harness.runner.worker import import_torch

    for flag, number in (("--cases", arguments.cases), ("--seconds", arguments.seconds)):
        if number is not None and not 0 < number < math.inf:
            raise HarnessError(f"{flag} must be a number above 0, not {number:g}")
    if not 0 <= arguments.shrink_seconds < math.inf:
        raise HarnessError(f"--shrink-seconds must be 0 or more, not {arguments.shrink_seconds:g}")
    settings = make_settings(**options.given(arguments))

    import_torch()
    from harness.fuzz.search import Budget
    from harness.fuzz.session import Request, fuzz
    from harness.reports.terminal import Terminal

    budget = Budget(arguments.cases or (None if arguments.seconds else _CASES), arguments.seconds)
    return fuzz(arguments.paths, settings, Request(budget, arguments.shrink_seconds, arguments.save), Terminal().say)
