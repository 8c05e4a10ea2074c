"""A suite's files as one value, and the suite as seen from another machine's scratch folder."""

from __future__ import annotations

import os
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from harness.core.case import Case, DataFile, ListSpec, Spec, TensorSpec
from harness.core.errors import HarnessError
from harness.registry import dependencies
from harness.registry.survey import survey

Bundle = dict[Path, bytes]  # by absolute path

_MAX_NEIGHBOUR_BYTES = 16 * 2**20
_MAX_BYTES = 2**30


def pack(cases: Sequence[Case], seconds: float, sources: Sequence[Path] = ()) -> Bundle:
    """All that the results are known to depend on, and what lies beside the plugins, for a golden to read later."""
    first = cases[0]
    imported = (Path(name) for name in survey(first.plugins, seconds).read if not name.startswith("$"))
    files = {
        *sources,
        *(file for case in cases for file in dependencies.declared(case)),
        *(file for file in imported if file.is_file()),
        *(file for program in dependencies.programs(first) for file in _neighbours(program.parent)),
    }
    try:
        if sum(file.stat().st_size for file in files) > _MAX_BYTES:
            raise HarnessError(f"{first.file} and the files that it needs hold over 1 GiB, too much to send to Ray")
        return {absolute(file): file.read_bytes() for file in files}
    except OSError as error:
        raise HarnessError(f"cannot send {error.filename} to Ray: {error.strerror}") from None


def _neighbours(folder: Path) -> Iterator[Path]:
    for parent, folders, names in os.walk(folder):
        folders[:] = [name for name in folders if name.isidentifier() and not Path(parent, name, "pyvenv.cfg").exists()]
        for file in (Path(parent, name) for name in names if not name.startswith(".")):
            if file.is_file() and (
                file.suffix == ".py" or (file.parent == folder and file.stat().st_size <= _MAX_NEIGHBOUR_BYTES)
            ):
                yield file


def absolute(path: Path) -> Path:
    return Path(os.path.abspath(path))  # noqa: PTH100  (drops `..`, but keeps a link's name)


def below(root: Path, path: Path) -> Path:
    return root / path.relative_to(path.anchor)


def unpack(bundle: Bundle, root: Path) -> None:
    for path, content in bundle.items():
        copy = below(root, path)
        if not copy.exists():
            copy.parent.mkdir(parents=True, exist_ok=True)
            copy.write_bytes(content)


def moved(case: Case, start: Path, root: Path) -> Case:
    """The case with its paths, which are relative to the folder `start` of the first machine, below `root`."""

    def path_of(path: Path) -> Path:
        return below(root, absolute(start / path))

    def file_of(file: DataFile) -> DataFile:
        return replace(file, path=path_of(file.path))

    def spec_of(spec: Spec) -> Spec:
        if isinstance(spec, ListSpec):
            return replace(spec, items=tuple(map(spec_of, spec.items)))
        if isinstance(spec, TensorSpec) and isinstance(spec.data, DataFile):
            return replace(spec, data=file_of(spec.data))
        return spec

    arguments = tuple(replace(argument, spec=spec_of(argument.spec)) for argument in case.arguments)
    outputs = tuple(replace(output, file=output.file and file_of(output.file)) for output in case.outputs)
    plugins = tuple(map(path_of, case.plugins))
    return replace(case, file=path_of(case.file), plugins=plugins, arguments=arguments, outputs=outputs)
