"""Where an operator's headers are: in its folder, with its siblings, or in its repository's common code.

CMake is not run. Each `#include` is followed through the text, and a header that is not beside its includer is
looked for nearest first. The compiler then gets the folders that were needed.
"""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from harness.backends.ascendc.source.text import read, walk

_INCLUDE = re.compile(r'^[ \t]*#[ \t]*include[ \t]*(?:"([^"\n]+)"|<([^>\n]+\.h\w*)>)', re.M)
_SHARED_FOLDERS = ("common", "utils", "inc", "include")
_MARKS_OF_A_ROOT = (".git/HEAD", ".git", "build.sh")
_MOST_LEVELS = 5


@dataclass
class SearchPath:
    folders: list[Path] = field(default_factory=list)
    # An installed kernel lies beside all the others, and `../rms_norm/base.h` counts on that: names and their folders.
    installed: dict[str, Path] = field(default_factory=dict)
    files: list[Path] = field(default_factory=list)  # the sources and all that they may include
    missing: list[str] = field(default_factory=list)  # as they are spelt

    def flags(self) -> list[str]:
        return [f"-I{folder}" for folder in self.folders]


class Surroundings:
    """What lies around one operator's folder."""

    def __init__(self, operator: Path) -> None:
        self._operator = operator
        parents = list(operator.parents)[:-1][:_MOST_LEVELS]
        roots = [folder for folder in (operator, *parents) if any((folder / m).exists() for m in _MARKS_OF_A_ROOT)]
        self.root = roots[-1] if roots else None
        # Outside a repository, only the nearest folders can belong to the operator.
        self.ancestors = [folder for folder in parents if folder.is_relative_to(roots[-1])] if roots else parents[:3]

    def landmarks(self) -> list[Path]:
        """The files by which a copy of the repository's root is known."""
        return [file for name in _MARKS_OF_A_ROOT if self.root and (file := self.root / name).is_file()]

    @cached_property
    def shared_folders(self) -> list[Path]:
        return [shared for folder in self.ancestors for name in _SHARED_FOLDERS if (shared := folder / name).is_dir()]

    def search_path(self, sources: Iterable[Path], side: str, is_ours: Callable[[str], bool]) -> SearchPath:
        """`side` is `op_host`, `op_api` or `op_kernel`. What `is_ours` is looked for only inside the operator."""
        path = SearchPath(files=list(sources))
        elsewhere: dict[str, Path | None] = {}
        for file in path.files:  # it grows on the way
            for quoted, angled in _INCLUDE.findall(read(file)):
                spelling = quoted or angled
                header: Path | None = file.parent / spelling
                if not (quoted and os.path.isfile(file.parent / spelling)):  # noqa: PTH113
                    if spelling not in elsewhere:
                        is_system = bool(angled) and "/" not in spelling
                        elsewhere[spelling] = self._find(spelling, side, is_ours(spelling) or is_system, path)
                        path.missing += [spelling] * (elsewhere[spelling] is None)
                    header = elsewhere[spelling]
                if header and (header := header.resolve()) not in path.files:
                    path.files.append(header)
        return path

    def _find(self, spelling: str, side: str, stays_inside: bool, path: SearchPath) -> Path | None:
        if side == "op_kernel" and (installed := re.fullmatch(r"(?:\.\./)+(\w+)/(.+)", spelling)):
            for folder in self._installed_as(installed[1]):
                if (folder / installed[2]).is_file():
                    path.installed.setdefault(installed[1], folder)
                    return folder / installed[2]
        for folder in self._own_folders if stays_inside else self._candidates(side):
            if os.path.isfile(f"{folder}/{spelling}"):  # noqa: PTH113
                if folder not in path.folders:
                    path.folders.append(folder)
                return folder / spelling
        return None

    def _candidates(self, side: str) -> Iterator[Path]:
        yield from sorted(self._own_folders, key=lambda folder: side not in folder.parts)
        yield from self.ancestors
        yield from self._shared_subfolders
        yield from (sibling / side for sibling in self._siblings)
        if side == "op_api":
            yield from (sibling / "op_host" / side for sibling in self._siblings)
            # Here a repository declares the helper operators that another one defines.
            yield from (shared / "stub" / side for shared in self.shared_folders)

    def _installed_as(self, name: str) -> Iterator[Path]:
        for ancestor in self.ancestors:
            for pattern in (f"{name}/op_kernel", f"*/{name}/op_kernel", f"{name}/*/op_kernel"):
                yield from sorted(ancestor.glob(pattern))
        if name in ("inc", "common"):
            yield from (folder for folder in self._shared_subfolders if "kernel" in folder.name)

    @cached_property
    def _own_folders(self) -> list[Path]:
        return [folder for folder, _, _ in walk(self._operator) if _is_product(folder, self._operator)]

    @cached_property
    def _shared_subfolders(self) -> list[Path]:
        return [folder for top in self.shared_folders for folder, _, _ in walk(top) if _is_product(folder, top)]

    @cached_property
    def _siblings(self) -> list[Path]:
        return sorted({folder.parent for folder in self._operator.parent.glob("*/op_*")})


def _is_product(folder: Path, top: Path) -> bool:
    """Stubs and examples hold stand-ins for real headers."""
    return not {"stub", "examples"} & set(folder.relative_to(top).parts)
