"""Expand an ATK design file to cases."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from pathlib import Path

from harness.compat.atk.command import convert
from harness.compat.atk.command.flags import DESIGN
from harness.compat.atk.command.syntax import Subcommand
from harness.core.errors import HarnessError


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("source", type=Path, metavar="DESIGN.yaml", help="a design; or ATK JSON, to be converted")
    output_help = "FILE.json for ATK's format, FILE.yaml for ours"
    parser.add_argument("-o", "--output", type=Path, required=True, metavar="FILE", help=output_help)
    for flag in DESIGN:
        spellings = [spelling for name in flag.spellings.split() for spelling in (name, name.replace("_", "-"))]
        unique = dict.fromkeys(spellings)
        parser.add_argument(*unique, dest=flag.key, action="append", metavar=flag.metavar, help=flag.help)


def execute(arguments: Namespace) -> int:
    from harness.compat.atk.command import case, case_files

    flags = Subcommand("gen", {flag.key: given for flag in DESIGN if (given := getattr(arguments, flag.key))})
    if arguments.source.suffix.lower() == ".json":
        if unused := [key for key in flags.values if key != "plugin_path"]:
            raise HarnessError(f"--{unused[0]} applies to a design, and {arguments.source} holds finished cases")
        return convert.convert(arguments.source, arguments.output, flags.all("plugin_path", Path))
    case_files.require_target(arguments.output, (".json", ".yaml", ".yml"), arguments.source)
    records = case.expand_design(arguments.source, flags)
    case_files.write_records(records, arguments.output)
    return 0
