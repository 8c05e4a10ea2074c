"""Show the known operators, with their signatures and default executors."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from pathlib import Path

from harness.core.errors import CaseError, HarnessError, unknown


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("text", nargs="?", default="", help="only operators whose name contains this")
    parser.add_argument("-p", "--plugin", type=Path, action="append", default=[], help="import it, and add its own")


def execute(arguments: Namespace) -> int:
    from harness.registry import catalog, plugins

    operators = catalog.operators()
    if arguments.plugin:
        try:
            registry = plugins.load_registry(plugins.expand(arguments.plugin))
        except CaseError as error:
            raise HarnessError(str(error)) from None
        operators = {op: catalog.describe_operator(registry, op) for op in registry.operators()}
    matching = [op for op in operators if arguments.text.casefold() in op.casefold()]
    if not matching:
        raise HarnessError(unknown("operator", arguments.text, operators))
    for op in matching:
        facts = dict(operators[op])
        signature = facts.pop("signature", None)
        print(f"{op}({signature})" if signature else f"{op}: no emulator kernel")
        if facts:
            print("    " + ", ".join(f"{kind}: {name}" for kind, name in facts.items()))
    return 0
