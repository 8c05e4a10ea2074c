"""Run cases and report their precision."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from pathlib import Path

from harness.cli import options

withdrawing = options.withdrawing_reports


def configure(parser: ArgumentParser) -> None:
    options.add_run_options(parser)
    for flags, verbosity, text in (
        (("-q", "--quiet"), -1, "no table of operators, and no progress in a pipe"),
        (("-v", "--verbose"), 1, "a line for every case and operator, and every group of failures in full"),
    ):
        parser.add_argument(*flags, dest="verbosity", action="store_const", const=verbosity, default=0, help=text)
    parser.add_argument("--watch", action="store_true", help="stay, and rerun what each edit touches, failures first")


def execute(arguments: Namespace) -> int:
    from harness import api
    from harness.reports.terminal import Terminal

    if arguments.watch:
        from harness.cli.watch import watch

        watch(arguments.paths, options.given(arguments), arguments.verbosity)
    terminal = Terminal(arguments.verbosity)
    with terminal.following():
        report = api.run(arguments.paths, _observer=terminal, **options.given(arguments))
    terminal.show(report, Path(report.settings["out"]))
    return report.exit_status
