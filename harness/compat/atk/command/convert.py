"""Convert ATK's case JSON to YAML."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from pathlib import Path


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("source", type=Path, metavar="ATK.json", help="the cases")
    parser.add_argument("-o", "--output", type=Path, required=True, metavar="FILE.yaml", help="the file to write")


def execute(arguments: Namespace) -> int:
    return convert(arguments.source, arguments.output)


def convert(source: Path, target: Path, plugins: Sequence[Path] = ()) -> int:
    from harness.compat.atk.command import case_files
    from harness.registry.plugins import expand, plugins_for

    case_files.require_target(target, (".yaml", ".yml"), source)
    cases = case_files.read_json(source)
    for case in cases:
        if case.defect:
            case_files.warn(f"{source}:{case.line}: case {case.name} stays an error: {case.defect}")
    case_files.write_yaml(cases, target, plugins_for(source, expand(plugins)))
    return 0
