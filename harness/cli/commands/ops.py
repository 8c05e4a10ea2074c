"""Show the known operators, with their signatures and default executors."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from pathlib import Path

from harness.core.errors import HarnessError, unknown
from harness.core.settings import Settings


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("text", nargs="?", default="", help="only operators whose name contains this")
    parser.add_argument("-p", "--plugin", type=Path, action="append", default=[], help="add those that it declares")


def execute(arguments: Namespace) -> int:
    from harness.registry import plugins
    from harness.registry.survey import survey

    found = survey(plugins.expand(arguments.plugin), Settings.timeout)
    if found.problem:
        raise HarnessError(found.problem)
    operators = {spec.name: spec for spec in found.operators}
    matching = [op for op in operators if arguments.text.casefold() in op.casefold()]
    if not matching:
        raise HarnessError(unknown("operator", arguments.text, operators))
    for op in matching:
        spec = operators[op]
        print(f"{op}({spec.signature})" if spec.signature else f"{op}: no signature")
        defaults = {"golden": spec.golden, "device": spec.device, "torch": spec.torch}
        defaults["standard"] = spec.standard.name if spec.standard else None
        if any(defaults.values()):
            print("    " + ", ".join(f"{kind}: {name}" for kind, name in defaults.items() if name))
    return 0
