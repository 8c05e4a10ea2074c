"""Finding operators in the folders that `--source` names."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from harness.backends.ascendc.source.functions import FunctionSource, functions_named, is_api_source
from harness.backends.ascendc.source.text import SOURCE_SUFFIXES, code_of, folded, sources_under, walk
from harness.core.errors import CaseError, HarnessError
from harness.core.opspec import short_name

_HOST_PARTS = ("op_host", "op_api")
_OP_ADD = re.compile(r"^(?![ \t]*#)[^\n\\]*?\bOP_ADD\s*\(\s*(\w+)[^\n\\]*$", re.M)


@dataclass(frozen=True)
class OperatorSource:
    name: str  # its type, or its file's name where a macro hides the type
    folder: Path
    definition_file: Path

    @property
    def host_folder(self) -> Path:
        return self._part("op_host")

    @property
    def kernel_folder(self) -> Path:
        return self._part("op_kernel")

    def _part(self, name: str) -> Path:
        return self.folder / name if (self.folder / name).is_dir() else self.folder


Found = TypeVar("Found", OperatorSource, FunctionSource)


class Catalog:
    def __init__(self, roots: Sequence[Path]) -> None:
        self.roots = tuple(dict.fromkeys(_operator_folder(root) for root in roots))
        self.operators: list[OperatorSource] = []
        self.api_files: list[Path] = []
        for root in self.roots:
            found, api_files = _contents(root)
            self.api_files += [file for file in api_files if file not in self.api_files]
            if not found and not api_files:
                raise HarnessError(f"--source {root}: no operator is defined there; looked for OP_ADD in op_host/")
            self.operators += [operator for operator in found if operator not in self.operators]

    def find(self, op: str, case_file: Path | None = None) -> OperatorSource | None:
        """The operator whose generated aclnn function this may be."""
        name = folded(short_name(op))
        for wanted in (name, name.removeprefix("inner"), re.sub(r"(v\d+)?(tensor)?$", "", name)):
            if matches := [operator for operator in self.operators if folded(operator.name) == wanted]:
                return self._nearest(matches, case_file)
        return None

    def find_hand_written(self, op: str, case_file: Path) -> FunctionSource | None:
        """None too where an operator that would generate the function is nearer."""
        if not (matches := functions_named(op, self.api_files)):
            return None
        function = self._nearest(matches, case_file)
        rivals = [one for one in self.operators if folded(one.name) == folded(short_name(op))]
        nearness = self._nearness(function.folder, case_file)
        return None if any(self._nearness(one.folder, case_file) > nearness for one in rivals) else function

    def _nearness(self, folder: Path, case_file: Path | None) -> tuple[bool, bool]:
        return folder in self.roots, bool(case_file and case_file.resolve().is_relative_to(folder))

    def _nearest(self, matches: Sequence[Found], case_file: Path | None) -> Found:
        best = max(self._nearness(one.folder, case_file) for one in matches)
        nearest = [one for one in matches if self._nearness(one.folder, case_file) == best]
        if len(nearest) == 1:
            return nearest[0]
        files = " and ".join(str(one.definition_file) for one in nearest)
        raise CaseError(f"{matches[0].name} is defined in both {files}; name the one to test with --source")


def enclosing_operator(case_file: Path) -> Path | None:
    parents = case_file.resolve().parents
    return next((folder for folder in parents if any((folder / part).is_dir() for part in _HOST_PARTS)), None)


def defined_in(file: Path) -> list[str]:
    names = _OP_ADD.findall(code_of(file))
    return names or ([file.stem.removesuffix("_def")] if file.stem.endswith("_def") else [])


def _operator_folder(root: Path) -> Path:
    if not root.is_dir():
        raise HarnessError(f"--source {root}: " + ("give the operator's folder" if root.exists() else "no such folder"))
    root = root.resolve()
    return root.parent if root.name in (*_HOST_PARTS, "op_kernel") else root


def _contents(root: Path) -> tuple[list[OperatorSource], list[Path]]:
    """The operators under a folder, and the sources of hand-written functions."""
    operators: list[OperatorSource] = []
    api_files: list[Path] = []
    for folder, children, names in walk(root):
        if parts := [part for part in _HOST_PARTS if part in children]:
            sources = [file for part in parts for file in sources_under(folder / part)]
            api_files += filter(is_api_source, sources)
            files = [file for file in sources if "op_api" not in file.parts[len(folder.parts) :]]
            files = [file for file in files if file.stem.endswith("_def") or _may_define(file, files)]
            children[:] = [name for name in children if not name.startswith("op_") and name != "examples"]
        else:  # host and kernel side by side
            files = [folder / name for name in names if name.endswith(SOURCE_SUFFIXES)]
            files = [file for file in files if b"OP_ADD" in file.read_bytes()]
        operators += [OperatorSource(name, folder, file) for file in files for name in dict.fromkeys(defined_in(file))]
    return operators, api_files


def _may_define(file: Path, neighbours: Sequence[Path]) -> bool:
    """Repositories hold thousands of tiling files, which need not be read."""
    beside_definition = "_tiling" in file.stem and any(other.stem.endswith("_def") for other in neighbours)
    return not beside_definition and b"OP_ADD" in file.read_bytes()
