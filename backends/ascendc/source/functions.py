"""Hand-written aclnn functions, and the helper functions that they call."""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from harness.backends.ascendc.source.text import SOURCE_SUFFIXES, code_of, folded, read
from harness.core.errors import Unverified
from harness.core.headers import parse_prototype
from harness.core.opspec import OpSpec, short_name

_PHASE_ONE = re.compile(r"\baclnnStatus\s+(acl\w+)GetWorkspaceSize\s*\([^;{}]*\{")
_API_CODE = re.compile(rb"\bnamespace\s+l0op\b|\baclnnStatus\s+acl\w+GetWorkspaceSize\b")
_OTHER_HOST_CODE = re.compile(r"tiling|infershape|_def$")


@dataclass(frozen=True)
class FunctionSource:
    name: str
    definition_file: Path

    @property
    def folder(self) -> Path:
        return owning_folder(self.definition_file)

    @cached_property
    def spec(self) -> OpSpec:
        """From its header, whose names are the documented ones, or else from its definition."""
        for file in (
            self.definition_file.with_suffix(".h"),
            *sorted(self.definition_file.parent.glob("*.h")),
            self.definition_file,
        ):
            if file.is_file() and (prototype := parse_prototype(self.name, file, read(file))):
                return prototype
        raise Unverified(f"{self.name} in {self.definition_file} takes a C type that a case cannot give")


def is_api_source(file: Path) -> bool:
    """Older repositories keep these in `op_host/` itself."""
    if not file.name.endswith(SOURCE_SUFFIXES):
        return False
    if "op_api" in file.parts[-3:]:
        return True
    may_be = file.parent.name == "op_host" and not _OTHER_HOST_CODE.search(file.stem)
    return may_be and bool(_API_CODE.search(file.read_bytes()))


def owning_folder(file: Path) -> Path:
    """The operator's folder, for one of its host files."""
    parts = [folder for folder in list(file.parents)[:3] if folder.name in ("op_api", "op_host")]
    return parts[-1].parent if parts else file.parent


def functions_in(file: Path) -> list[FunctionSource]:
    return [FunctionSource(name, file) for name in dict.fromkeys(_PHASE_ONE.findall(code_of(file)))]


def functions_named(op: str, files: Iterable[Path]) -> list[FunctionSource]:
    """A repository has a thousand of these files, so most are ruled out by their bytes."""
    wanted = folded(short_name(op))
    likely = (file for file in files if f"{wanted}getworkspacesize".encode() in file.read_bytes().lower())
    return [one for file in likely for one in functions_in(file) if folded(short_name(one.name)) == wanted]
