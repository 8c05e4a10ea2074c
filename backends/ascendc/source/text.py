"""Reading C++ files."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from pathlib import Path

SOURCE_SUFFIXES = (".cpp", ".cc", ".cxx", ".asc")
# Folders that never hold an operator's own source.
_PASSED_OVER = re.compile(
    r"\..*|build|build_out|tests?|third_party|cmake|scripts|docs|framework|node_modules|harness-out"
)
_STRING_OR_COMMENT = re.compile(r'"(?:\\.|[^"\\\n])*"|\'(?:\\.|[^\'\\\n])\'|//[^\n]*|/\*.*?\*/', re.S)


def read(file: Path) -> str:
    """Any bytes survive being written back."""
    return os.fsdecode(file.read_bytes().removeprefix(b"\xef\xbb\xbf"))


def without_comments(text: str) -> str:
    """With every other character in its place."""
    return _STRING_OR_COMMENT.sub(
        lambda found: re.sub(r"[^\n]", " ", found[0]) if found[0][0] == "/" else found[0], text
    )


def code_of(file: Path) -> str:
    return without_comments(read(file))


def walk(folder: Path) -> Iterator[tuple[Path, list[str], list[str]]]:
    """As os.walk, in a fixed order, and past builds, tests and the like."""
    for parent, folders, files in os.walk(folder):
        folders[:] = sorted(name for name in folders if not _PASSED_OVER.fullmatch(name))
        yield Path(parent), folders, sorted(files)


def sources_under(folder: Path) -> list[Path]:
    return [parent / name for parent, _, files in walk(folder) for name in files if name.endswith(SOURCE_SUFFIXES)]


def folded(name: str) -> str:
    """What `AddCustom`, `add_custom` and `addCustom` have in common."""
    return name.replace("_", "").casefold()
