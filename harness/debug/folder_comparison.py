"""`harness compare` on two folders: files are paired by their paths, whatever their suffixes."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from harness.core.case import StandardSpec
from harness.core.errors import HarnessError
from harness.debug.file_comparison import TensorFile, compare_files
from harness.reports.text import figure
from harness.tensors import file_headers

_SUFFIXES = (".npy", ".safetensors", *file_headers.TORCH_SUFFIXES, *file_headers.RAW_SUFFIXES)


def compare_folders(
    actual: TensorFile, expected: TensorFile, benchmark: TensorFile | None, standard: StandardSpec
) -> tuple[bool, list[str]]:
    """Each argument's path is a folder. A tensor that only one side has fails."""
    sides = [side for side in (actual, expected, benchmark) if side]
    if lone := [side.path for side in sides if not side.path.is_dir()]:
        raise HarnessError(f"{lone[0]} is not a folder: compare two files, or two folders")
    found = [dict(_tensors(side)) for side in sides]
    lines, failures = [], 0
    names = sorted({*found[0], *found[1]})
    for name in names:
        if lacking := [side.path for side, tensors in zip(sides, found, strict=True) if name not in tensors]:
            passed, text = False, f"{lacking[0]} has no such tensor"
        else:
            passed, text = _verdict([tensors[name] for tensors in found], standard)
        failures += not passed
        lines.append(f"{'passed' if passed else 'FAILED'}  {name}: {text}")
    return not failures, [*lines, f"{len(names) - failures} passed, {failures} failed"]


def _verdict(files: list[TensorFile], standard: StandardSpec) -> tuple[bool, str]:
    if not any(file.is_raw for file in files):  # in a folder, what was said of the tensors is for the raw ones
        files = [replace(file, dtype=None, shape=None) for file in files]
    comparison, _ = compare_files(files[0], files[1], files[2] if files[2:] else None, standard)
    if comparison.passed:
        return True, f"{comparison.standard}, largest error {figure(comparison.max_abs_error)}"
    return False, f"{comparison.standard}: {comparison.reason}"


def _tensors(folder: TensorFile) -> Iterator[tuple[str, TensorFile]]:
    paths = sorted(path for path in folder.path.rglob("*") if path.suffix.lower() in _SUFFIXES and path.is_file())
    paths = [path for path in paths if not path.name.startswith(".")]
    if not paths:
        raise HarnessError(f"{folder.path} holds no tensor file: those end in .npy, .safetensors, .pt or .bin")
    seen: dict[str, Path] = {}
    for path in paths:
        name = path.relative_to(folder.path).with_suffix("").as_posix()
        if seen.setdefault(name, path) != path:
            raise HarnessError(f"{seen[name]} and {path} have the same name, so either could be meant; move one")
        try:
            keys = list(file_headers.contents(path))
        except (HarnessError, OSError, ValueError) as error:
            raise HarnessError(f"cannot read {path}: {error}") from None
        if len(keys) == 1 or folder.key:
            yield name, replace(folder, path=path)
        else:
            yield from ((f"{name}:{key}", replace(folder, path=path, key=key)) for key in keys)
