"""Run cases and report their precision."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from pathlib import Path

from harness.cli import options

withdrawing = options.withdrawing_reports


def configure(parser: ArgumentParser) -> None:
    options.add_run_options(parser)
    parser.add_argument("-q", "--quiet", dest="verbosity", action="store_const", const=-1, help="no line per case")
    parser.add_argument("-v", "--verbose", dest="verbosity", action="store_const", const=1, help="one for every case")


def execute(arguments: Namespace) -> int:
    from harness import api
    from harness.reports.terminal import Terminal

    terminal = Terminal(arguments.verbosity or 0)
    report = api.run(arguments.paths, _observer=terminal, **options.given(arguments))
    terminal.show(report, Path(report.settings["out"]))
    return report.exit_status
