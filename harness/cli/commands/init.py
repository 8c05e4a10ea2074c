"""Write a starter project: a new operator in one YAML file and one short plugin, or in Ascend C."""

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
_ASCENDC = _PACKAGE / "cli/starter/scaled_add"
# A whole tile is stored where only a part of one is left.
_FAULT = (b"DataCopyPad(target, z, Exactly(count));", b"DataCopy(target, z, tiling_.tile);")


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("folder", nargs="?", type=Path, default=Path(), metavar="DIR", help="default: this folder")
    parser.add_argument("--ascendc", action="store_true", help="an operator in Ascend C, with its tiling and its cases")
    parser.add_argument("--faulty", action="store_true", help="that operator with a fault in its kernel")


def execute(arguments: Namespace) -> int:
    from harness.reports.folder import writing

    folder: Path = arguments.folder
    is_ascendc = arguments.ascendc or arguments.faulty
    files = _ascendc_files() if is_ascendc else _FILES
    with writing(folder):
        if taken := [str(folder / name) for name in files if (folder / name).exists()]:
            raise HarnessError(f"nothing was written, because these exist: {', '.join(taken)}")
        for name, source in files.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            content = source.read_bytes()
            (folder / name).write_bytes(content.replace(*_FAULT) if arguments.faulty else content)
            print(f"wrote {folder / name}")
    print(f"next: harness run {shlex.join([str(folder), *['--source', str(folder)] * is_ascendc])}")
    return 0


def _ascendc_files() -> dict[str, Path]:
    sources = sorted(file for pattern in ("*.yaml", "op_*/*") for file in _ASCENDC.glob(pattern))
    return {str(file.relative_to(_ASCENDC)): file for file in sources}
