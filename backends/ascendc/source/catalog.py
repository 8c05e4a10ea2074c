"""Finding operators in the folders that `--source` names."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from harness.backends.ascendc.source.text import SOURCE_SUFFIXES, code_of, folded, sources_under, walk
from harness.core.errors import CaseError, HarnessError
from harness.core.opspec import short_name

_OP_ADD = re.compile(r"^(?![ \t]*#)[^\n\\]*?\bOP_ADD\s*\(\s*(\w+)[^\n\\]*$", re.M)
_HAND_WRITTEN = re.compile(r"\baclnnStatus\s+(aclnn\w+)GetWorkspaceSize\s*\(")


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

    def hand_written_functions(self) -> dict[str, Path]:
        """The aclnn functions that its `op_api` code defines, in place of a generated one."""
        files = [*sources_under(self.folder / "op_api"), *sources_under(self.host_folder / "op_api")]
        return {name: file for file in files for name in _HAND_WRITTEN.findall(code_of(file))}


class Catalog:
    def __init__(self, roots: Sequence[Path]) -> None:
        self.roots = tuple(dict.fromkeys(_operator_folder(root) for root in roots))
        self.operators: list[OperatorSource] = []
        for root in self.roots:
            if not (found := list(_operators_under(root))):
                raise HarnessError(f"--source {root}: no operator is defined there; looked for OP_ADD in op_host/")
            self.operators += [operator for operator in found if operator not in self.operators]

    def find(self, op: str, case_file: Path | None = None) -> OperatorSource | None:
        """The operator whose generated aclnn function this may be."""
        name = folded(short_name(op))
        for wanted in (name, name.removeprefix("inner"), re.sub(r"(v\d+)?(tensor)?$", "", name)):
            if matches := [operator for operator in self.operators if folded(operator.name) == wanted]:
                return self._nearest(matches, case_file)
        return None

    def _nearest(self, matches: Sequence[OperatorSource], case_file: Path | None) -> OperatorSource:
        named = [one for one in matches if one.folder in self.roots]
        around = [one for one in matches if case_file and case_file.resolve().is_relative_to(one.folder)]
        for choice in (matches, [one for one in named if one in around], named, around):
            if len(choice) == 1:
                return choice[0]
        files = " and ".join(str(one.definition_file) for one in matches)
        raise CaseError(f"{matches[0].name} is defined in both {files}; name the one to test with --source")


def enclosing_operator(case_file: Path) -> Path | None:
    return next((folder for folder in case_file.resolve().parents if (folder / "op_host").is_dir()), None)


def defined_in(file: Path) -> list[str]:
    names = _OP_ADD.findall(code_of(file))
    return names or ([file.stem.removesuffix("_def")] if file.stem.endswith("_def") else [])


def _operator_folder(root: Path) -> Path:
    if not root.is_dir():
        raise HarnessError(f"--source {root}: " + ("give the operator's folder" if root.exists() else "no such folder"))
    root = root.resolve()
    return root.parent if root.name in ("op_host", "op_kernel") else root


def _operators_under(root: Path) -> Iterator[OperatorSource]:
    for folder, children, names in walk(root):
        if "op_host" in children:
            files = [
                file for file in sources_under(folder / "op_host") if "op_api" not in file.parts[len(folder.parts) :]
            ]
            files = [file for file in files if file.stem.endswith("_def") or _may_define(file, files)]
            children[:] = [name for name in children if not name.startswith("op_") and name != "examples"]
        else:  # host and kernel side by side
            files = [folder / name for name in names if name.endswith(SOURCE_SUFFIXES)]
            files = [file for file in files if b"OP_ADD" in file.read_bytes()]
        yield from (OperatorSource(name, folder, file) for file in files for name in dict.fromkeys(defined_in(file)))


def _may_define(file: Path, neighbours: Sequence[Path]) -> bool:
    """Repositories hold thousands of tiling files, which need not be read."""
    beside_definition = "_tiling" in file.stem and any(other.stem.endswith("_def") for other in neighbours)
    return not beside_definition and b"OP_ADD" in file.read_bytes()
