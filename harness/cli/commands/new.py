"""Write a suite from an operator's folder, its definition or its aclnn header."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from pathlib import Path

from harness.cli import options


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("source", type=Path, metavar="SOURCE", help="a folder, a file with OP_ADD, or aclnn_*.h")
    parser.add_argument("-o", "--out", dest="folder", type=Path, default=Path(), metavar="DIR", help="default: here")
    parser.add_argument("--golden", metavar="NAME", help="a registered golden or a torch operator")
    parser.add_argument("--op", dest="ops", action="append", metavar="OP", help="which of several operators")
    options.add(parser, "plugins", "soc")


def execute(arguments: Namespace) -> int:
    from harness.cases.profile import make_settings
    from harness.runner.worker import import_torch

    settings = make_settings(**options.given(arguments))
    import_torch()
    from harness.authoring.session import Request, write_suites
    from harness.reports.terminal import Terminal

    write_suites(Request(arguments.source, arguments.folder, arguments.golden), settings, Terminal().say)
    return 0
