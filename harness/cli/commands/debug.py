"""Explain one failure, and shrink it to the smallest case that fails alike.

PATH is a case file, or the folder of a saved failure, which needs no device.
"""

from __future__ import annotations

import math
from argparse import ArgumentParser, Namespace

from harness.cli import options, standard_option
from harness.core.errors import HarnessError

_SHRINK_SECONDS = 60.0

withdrawing = options.withdrawing_reports


def configure(parser: ArgumentParser) -> None:
    options.add_run_options(parser)
    parser.add_argument("--shrink", action="store_true", help="write the smallest such failure to OUT/minimal.yaml")
    text = f"the time budget of --shrink, which it implies (default {_SHRINK_SECONDS:g})"
    parser.add_argument("--shrink-seconds", type=float, metavar="SECONDS", help=text)
    parser.add_argument("--pdb", action="store_true", help="run in this process, and stop in the device executor")
    parser.add_argument("--gdb", action="store_true", help="ascendc: run under gdb, and stop inside the kernel")
    standard_option.add_to(parser, "judge by this standard instead of the case's own")


def execute(arguments: Namespace) -> int:
    from harness.cases.profile import make_settings
    from harness.runner.worker import import_torch

    seconds = _SHRINK_SECONDS if arguments.shrink and arguments.shrink_seconds is None else arguments.shrink_seconds
    if seconds is not None and not 0 < seconds < math.inf:
        raise HarnessError(f"--shrink-seconds must be a number above 0, not {seconds:g}")
    if arguments.gdb and (seconds or arguments.pdb):
        raise HarnessError("--gdb goes with neither --pdb nor --shrink: use one at a time")
    if arguments.pdb and seconds:
        raise HarnessError("--pdb keeps the device in this process, and --shrink needs workers: use one at a time")
    if arguments.resume or arguments.ray:
        raise HarnessError("debug runs one case on this machine, so it has no use for --resume or --ray")
    settings = make_settings(**options.given(arguments))
    standard = standard_option.chosen(arguments)

    if arguments.gdb:
        from harness.debug import gdb

        if not gdb.is_attached():
            return gdb.run_again(settings, arguments.words)

    import_torch()
    from harness.debug.session import Debugger, Request
    from harness.reports.terminal import Terminal

    debugger = Debugger(settings, Request(standard, seconds, arguments.pdb, arguments.gdb), Terminal().say)
    return debugger.debug(arguments.paths).exit_status
