"""Write a starter project: a new operator in one YAML file and one short plugin."""

from __future__ import annotations

import shlex
from argparse import ArgumentParser, Namespace
from pathlib import Path

from harness.core.errors import HarnessError

_PACKAGE = Path(__file__).parents[2]
_FILES = {
    "axpy.yaml": _PACKAGE / "cli/starter/axpy.yaml",
    "executor_axpy.py": _PACKAGE / "cli/starter/executor_axpy.py.txt",
    "case.schema.json": _PACKAGE / "cases/case.schema.json",
}


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("folder", nargs="?", type=Path, default=Path(), metavar="DIR", help="default: this folder")


def execute(arguments: Namespace) -> int:
    from harness.reports.folder import writing

    folder: Path = arguments.folder
    with writing(folder):
        if taken := [str(folder / name) for name in _FILES if (folder / name).exists()]:
            raise HarnessError(f"nothing was written, because these exist: {', '.join(taken)}")
        folder.mkdir(parents=True, exist_ok=True)
        for name, source in _FILES.items():
            (folder / name).write_bytes(source.read_bytes())
            print(f"wrote {folder / name}")
    print(f"next: harness run {shlex.quote(str(folder))}")
    return 0
