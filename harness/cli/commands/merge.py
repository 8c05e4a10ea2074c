"""Join the reports of a run's shards into the reports of the whole run."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from contextlib import AbstractContextManager
from pathlib import Path

from harness.core.settings import Settings


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("paths", nargs="+", type=Path, metavar="REPORT", help="each shard's report.json, or its folder")
    parser.add_argument("-o", "--out", type=Path, default=Settings.out, metavar="DIR", help="default: %(default)s")


def withdrawing(arguments: Namespace) -> AbstractContextManager[None]:
    from harness.reports import stale

    return stale.withdrawn(Path(arguments.out or Settings.out), inputs=arguments.paths)


def execute(arguments: Namespace) -> int:
    from harness.reports import folder
    from harness.reports.files import write_reports
    from harness.reports.last_failed import LastFailed
    from harness.reports.merge import merge
    from harness.reports.report import load_report
    from harness.reports.terminal import Terminal

    report = merge([load_report(path) for path in arguments.paths])
    with folder.claim(arguments.out):
        LastFailed(arguments.out).record(report.cases)
        write_reports(report, arguments.out)
    terminal = Terminal(verbosity=-1)
    terminal.say(report.backend_line)
    terminal.show(report, arguments.out)
    return report.exit_status
