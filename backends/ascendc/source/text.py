"""Reading C++ files."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from harness.core.results import Finding, RelatedPlace

SOURCE_SUFFIXES = (".cpp", ".cc", ".cxx", ".asc")
_LONGEST_QUOTE = 200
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


def quoting(finding: Finding) -> Finding:
    """With the text of the lines that it names, which a report can then show on any machine."""
    related = tuple(RelatedPlace(place.note, *_real_line(place.location)) for place in finding.related)
    location, source = _real_line(finding.location) if finding.location else (None, "")
    calls = tuple(_real_line(call)[0] for call in finding.calls)
    return replace(finding, location=location, source=source, calls=calls, related=related)


def _real_line(location: str) -> tuple[str, str]:
    """A sibling's header is compiled through a link."""
    path, _, line = location.rpartition(":")
    file = Path(path).resolve()
    lines = file.read_text("utf-8-sig", "replace").split("\n") if file.is_file() else []
    return f"{file}:{line}", "".join(lines[int(line) - 1 : int(line)]).strip()[:_LONGEST_QUOTE]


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
