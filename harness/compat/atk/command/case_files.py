"""Writing generated or converted cases: whole or not at all, and only what can be read back."""

from __future__ import annotations

import json
import sys
from collections.abc import Collection
from pathlib import Path
from typing import Any

from harness.cases import yaml_writer
from harness.cases.formats import Suite
from harness.cases.yaml_format import read_cases
from harness.compat.atk.case_format import MAX_FILE_MB, AtkFormat
from harness.compat.atk.executor_names import BUILT_IN_EXECUTORS
from harness.compat.atk.reader import CaseReader
from harness.core import opspec
from harness.core.case import Case
from harness.core.errors import HarnessError, InvalidFiles
from harness.core.text import MAX_FILE_BYTES
from harness.registry.plugins import plugins_for
from harness.reports.folder import replacing, writing
from harness.reports.text import printable


def warn(message: object) -> None:
    print(printable(f"warning: {message}"), file=sys.stderr)


def require_target(target: Path, suffixes: Collection[str], source: Path) -> None:
    with writing(target):
        if target.exists() and source.exists() and target.samefile(source):
            raise HarnessError(f"{target} is the input file; give -o another name")
        if target.is_dir() or target.suffix.lower() not in suffixes:
            raise HarnessError(f"-o {target}: expected a file whose name ends in {' or '.join(suffixes)}")


def read_json(source: Path) -> list[Case]:
    if source.suffix.lower() != ".json":
        raise HarnessError(f"{source} is not ATK's case JSON; a design is expanded to that with 'harness gen'")
    return AtkFormat().read(source, Suite())


def write_records(records: list[dict[str, Any]], target: Path) -> None:
    if target.suffix.lower() == ".json":
        text = "[\n" + ",\n".join(json.dumps(record, allow_nan=False) for record in records) + "\n]\n"
        _require_size(text, MAX_FILE_MB << 20, target)
        _write(text, target, len(records))
        return
    reader = CaseReader(target)
    cases = [reader.read(record, str(record["id"])) for record in records]
    if defect := next((case.defect for case in cases if case.defect), None):
        raise HarnessError(f"these cases can only be written as .json: {defect}")
    write_yaml(cases, target)


def write_yaml(cases: list[Case], target: Path, earlier_plugins: tuple[Path, ...] = ()) -> None:
    text = yaml_writer.dump(cases, target.parent)
    _require_size(text, MAX_FILE_BYTES, target)
    try:
        read_cases(text, target)
    except InvalidFiles as invalid:
        raise HarnessError(f"these cases cannot be written as YAML: {invalid.problems[0].message}") from None
    _write(text, target, len(cases))
    _warn_of_plugins(cases, target, earlier_plugins)


def _warn_of_plugins(cases: list[Case], target: Path, earlier: tuple[Path, ...]) -> None:
    """Plugins load by themselves only from beside a case file."""
    beside = {plugin.resolve() for plugin in plugins_for(target, ())}
    built_in = {name for spec in opspec.built_in().values() for name in (spec.golden, spec.device)}
    executors = {name for case in cases for name in (case.golden, case.device)} - built_in - {*BUILT_IN_EXECUTORS}
    if flags := " ".join(f"-p {plugin}" for plugin in earlier if plugin.resolve() not in beside):
        warn(f"{target} does not lie beside its plugins; run it with {flags}")
    elif not beside and (names := ", ".join(sorted(filter(None, executors)))):
        warn(f"{target} needs the plugin that registers {names}; put that beside it, or run it with -p")


def _require_size(text: str, limit: int, target: Path) -> None:
    if len(text.encode(errors="backslashreplace")) > limit:
        raise HarnessError(f"{target} would be larger than the limit of {limit >> 20} MiB; write fewer cases")


def _write(text: str, target: Path, count: int) -> None:
    with writing(target):
        target.parent.mkdir(parents=True, exist_ok=True)
    with replacing(target) as stream:
        stream.write(text)
    print(printable(f"wrote {count:,} case{'s' * (count != 1)} to {target}"))
