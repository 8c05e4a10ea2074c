"""Show what got worse and what was fixed between two reports; exit 1 if anything got worse."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace

from harness.cli import options


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("before", metavar="A", help="the earlier report.json, or its folder")
    parser.add_argument("after", metavar="B", help="the later one")
    options.add(parser, "error_growth", "slowdown")


def execute(arguments: Namespace) -> int:
    from harness.cases.profile import make_settings
    from harness.reports.baseline import diff
    from harness.reports.report import FAILED, GOOD, load_report
    from harness.reports.terminal import Terminal

    settings = make_settings(**options.given(arguments))
    before, after = load_report(arguments.before), load_report(arguments.after)
    changes = diff(before, after, error_growth=settings.error_growth, slowdown=settings.slowdown)
    Terminal().changes(changes)
    return FAILED if any(change.is_regression for change in changes) else GOOD
