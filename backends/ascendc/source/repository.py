"""What an aclnn function may reach beyond the folders that `--source` names: the rest of its repository."""

from __future__ import annotations

import os
from collections.abc import Iterable
from functools import cached_property
from pathlib import Path

from harness.backends.ascendc.source.catalog import OperatorSource, defined_in
from harness.backends.ascendc.source.functions import is_api_source, owning_folder
from harness.backends.ascendc.source.text import SOURCE_SUFFIXES, folded, walk

# These hold second versions of operators, which only their neighbours use.
_APART = {"experimental", "examples"}
_NOT_HOST_CODE = {"op_kernel", "op_kernel_aicpu", "op_graph", "config", "stub"}


class Repository:
    def __init__(self, root: Path) -> None:
        self._root = root

    @cached_property
    def _sources(self) -> list[Path]:
        found = []
        for folder, children, names in walk(self._root):
            children[:] = [name for name in children if name not in _NOT_HOST_CODE]
            found += [folder / name for name in names if name.endswith(SOURCE_SUFFIXES)]
        return found

    @cached_property
    def _api_files(self) -> list[Path]:
        return list(filter(is_api_source, self._sources))

    def api_files(self, near: Path) -> list[Path]:
        return self._by_distance(self._api_files, near)

    def operator(self, op_type: str, near: Path) -> OperatorSource | None:
        """Only the files that are named after it are read."""
        named = [file for file in self._sources if folded(file.stem.removesuffix("_def")) == folded(op_type)]
        files = [file for file in named if op_type in defined_in(file)]
        nearest = self._by_distance(files, near)
        return OperatorSource(op_type, owning_folder(nearest[0]), nearest[0]) if nearest else None

    def is_visible(self, path: Path, near: Path) -> bool:
        depth = len(self._root.parts)
        return (_APART - set(near.parts[depth:])).isdisjoint(path.parts[depth:])

    def _by_distance(self, files: Iterable[Path], near: Path) -> list[Path]:
        visible = [file for file in files if self.is_visible(file, near)]
        return sorted(visible, key=lambda file: -len(os.path.commonpath([near, file])))
