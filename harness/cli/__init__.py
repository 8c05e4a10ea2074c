"""The `harness` command.

A command is a module with a docstring, `configure(parser)` and `execute(arguments) -> exit status`.
It imports what is heavy only in `execute`, so that `--help` stays quick.
One that leaves results in OUT also has `withdrawing(arguments)`, a context in which the earlier ones are withdrawn.
"""

from __future__ import annotations

import argparse
import atexit
import importlib
import io
import os
import pkgutil
import sys
from collections.abc import Sequence
from contextlib import nullcontext, suppress
from types import ModuleType
from typing import NoReturn

from harness import __version__
from harness.cli import commands, options, signals
from harness.core import extensions
from harness.core.errors import HarnessError, InvalidFiles

_BAD_USAGE, _INTERRUPTED, _CLOSED_PIPE = 2, 130, 141
_EPILOG = """exit status: 0 good; 1 a case failed or errored; 2 bad usage, an invalid case file or an unusable
backend; 5 nothing was verified"""


def script() -> NoReturn:
    """The installed command. Taking torch apart object by object would add half a second to every run."""
    status = main()
    atexit._run_exitfuncs()
    for stream in (sys.stdout, sys.stderr):
        with suppress(OSError):
            stream.flush()
    os._exit(status)


def main(argv: Sequence[str] | None = None) -> int:
    words = list(sys.argv[1:] if argv is None else argv)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")  # a case's name must not end a run in an ASCII locale
    try:
        with signals.as_interrupts():
            status = _dispatch(words)
        sys.stdout.flush()
        return status
    except HarnessError as error:
        from harness.reports.text import printable

        many = f"{len(error.problems)} problems:\n" if isinstance(error, InvalidFiles) and error.problems[1:] else ""
        print(printable(f"harness: error: {many}{error}"), file=sys.stderr)
        return _BAD_USAGE
    except KeyboardInterrupt:
        return _INTERRUPTED
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return _CLOSED_PIPE


def _dispatch(words: list[str]) -> int:
    names = sorted(
        {module.name for module in pkgutil.iter_modules(commands.__path__)} | {*extensions.names("commands")}
    )
    if words and words[0] in names:
        command = _command(words[0])
        if hasattr(command, "main"):  # it has a syntax of its own
            return command.main(words[1:])
        parser = argparse.ArgumentParser(f"harness {words[0]}", description=command.__doc__, allow_abbrev=False)
        command.configure(parser)
        return _execute(command, parser, words)
    description = "A precision test harness for Ascend NPU operators."
    parser = argparse.ArgumentParser("harness", description=description, epilog=_EPILOG)
    parser.add_argument("--version", action="version", version=f"harness {__version__}")
    subcommands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for name in names:
        subcommands.add_parser(name, help=(_command(name).__doc__ or "").partition("\n")[0])
    parser.parse_args(words)
    return _BAD_USAGE


def _execute(command: ModuleType, parser: argparse.ArgumentParser, words: list[str]) -> int:
    withdrawing = getattr(command, "withdrawing", nullcontext)
    try:
        arguments = parser.parse_intermixed_args(words[1:], argparse.Namespace(words=words))
    except SystemExit as stop:
        if stop.code:
            with suppress(HarnessError), withdrawing(options.places_among(words[1:])):
                raise HarnessError("its command line was not understood") from None
        raise
    with withdrawing(arguments):
        return command.execute(arguments)


def _command(name: str) -> ModuleType:
    if name in extensions.names("commands"):
        return extensions.load("commands", name)
    return importlib.import_module(f"{commands.__name__}.{name}")
