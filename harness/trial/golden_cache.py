"""Goldens' outputs kept between runs. An entry is used only if nothing that went into it has changed."""

from __future__ import annotations

import hashlib
import json
import os
import platform
import sys
import zipfile
from contextlib import suppress
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import torch

from harness.core import dtypes
from harness.core.case import Inputs
from harness.core.errors import CaseError
from harness.core.results import Finding
from harness.registry import dependencies
from harness.registry.backend import Slot
from harness.registry.names import program_registry
from harness.tensors.raw import bytes_of, tensor_of
from harness.trial.reference import Reference
from harness.trial.trial import Trial

_SUFFIX = ".golden.npz"


def reference(trial: Trial, inputs: Inputs) -> tuple[Reference, bool]:
    """The reference, and whether it came from the cache."""
    settings = trial.settings
    # A function of the running program has state that no file shows.
    if not (settings.golden_cache and trial.golden) or program_registry().owns("golden", trial.golden.source.name):
        return trial.reference(inputs), False
    return _opened(settings.golden_cache.absolute(), settings.golden_cache_mb).reference(trial, inputs)


class _GoldenCache:
    def __init__(self, folder: Path, megabytes: int) -> None:
        self._folder = folder
        self._megabytes = megabytes
        self._written = 0

    def reference(self, trial: Trial, inputs: Inputs) -> tuple[Reference, bool]:
        entry = self._folder / f"{_key(trial)}{_SUFFIX}"
        if reference := self._read(entry):
            return replace(reference, inputs=inputs), True
        # The case's own text is in the key, so an edit of its neighbours in the file costs nothing.
        names = [str(file.resolve()) for file in dependencies.declared(trial.case)[1:]]
        for name in names:
            dependencies.note(name)
        reference = trial.reference(inputs)
        if trial.case.plugins:
            names += dependencies.observed(trial.case.plugins)
        with suppress(OSError, CaseError):  # a cache that cannot be written is only slow
            self._write(entry, reference, names)
        return reference, False

    def _read(self, entry: Path) -> Reference | None:
        try:
            with np.load(entry, allow_pickle=False) as stored:
                header = json.loads(stored["header"].tobytes())
                if dependencies.digest_now(header["depends_on"]) != header["fingerprint"]:
                    return None
                tensors = [
                    tensor_of(stored[f"tensor{index}"], tuple(shape), dtypes.parse(dtype))
                    for index, (shape, dtype) in enumerate(header["tensors"])
                ]
            os.utime(entry)
        except (OSError, ValueError, KeyError, EOFError, NotImplementedError, zipfile.BadZipFile):
            return None
        count = header["outputs"]
        findings = tuple(Finding(*finding) for finding in header["findings"])
        benchmark = tuple(tensors[count:]) or None
        return Reference(tuple(tensors[:count]), _structure(header["structure"]), benchmark, header["raised"], findings)

    def _write(self, entry: Path, reference: Reference, names: list[str]) -> None:
        tensors = (*reference.expected, *(reference.benchmark or ()))
        size = sum(tensor.numel() * tensor.element_size() for tensor in tensors)
        if size > self._megabytes * 2**20 // 4:
            return
        header = {
            "depends_on": names,
            "fingerprint": dependencies.digest_as_used(names),
            "tensors": [(tuple(tensor.shape), dtypes.from_torch(tensor.dtype).name) for tensor in tensors],
            "outputs": len(reference.expected),
            "structure": _described(reference.structure),
            "raised": reference.raised,
            "findings": [(finding.kind, finding.message, finding.warning) for finding in reference.findings],
        }
        arrays: dict[str, Any] = {f"tensor{index}": bytes_of(tensor) for index, tensor in enumerate(tensors)}
        self._folder.mkdir(parents=True, exist_ok=True)
        temporary = entry.with_name(f"{os.getpid()}-{entry.name}")
        try:
            np.savez(temporary, header=np.frombuffer(json.dumps(header).encode(), np.uint8), **arrays)
            self._written += temporary.stat().st_size
            temporary.replace(entry)
        finally:
            temporary.unlink(missing_ok=True)
        if self._written > self._megabytes * 2**20 // 16:
            self._written = 0
            prune(self._folder, self._megabytes)


def prune(folder: Path, megabytes: int) -> None:
    """Drop the entries used longest ago, until the rest fit."""
    entries = []
    for entry in folder.glob(f"*{_SUFFIX}"):
        with suppress(OSError):  # another worker may be pruning too
            status = entry.stat()
            entries.append((status.st_mtime_ns, status.st_size, entry))
    total = 0
    for _, size, entry in sorted(entries, reverse=True):
        total += size
        if total > megabytes * 2**20:
            with suppress(OSError):
                entry.unlink()


_opened = cache(_GoldenCache)


def _key(trial: Trial) -> str:
    case = trial.case
    machine = (platform.machine(), torch.backends.cpu.get_cpu_capability(), torch.__version__, np.__version__)
    parts = (
        dependencies.installation(),
        machine,
        replace(case, id="", line=None, file=case.file.resolve(), plugins=()),
        [file.resolve() for file in dependencies.declared(case)],
        (Path.cwd(), sys.path) if case.plugins else None,
        trial.settings.seed,
        trial.precision,
        trial.needs_benchmark,
        trial.rounded_scalars,
    )
    return hashlib.sha256(ascii(parts).encode()).hexdigest()


def _described(structure: Any) -> Any:
    if isinstance(structure, Slot):
        return {"slot": (structure.shape, structure.dtype.name, structure.strides)}
    return None if structure is None else {type(structure).__name__: [_described(item) for item in structure]}


def _structure(described: Any) -> Any:
    if described is None:
        return None
    ((kind, content),) = described.items()
    if kind == "slot":
        shape, dtype, strides = content
        return Slot(tuple(shape), dtypes.parse(dtype), None if strides is None else tuple(strides))
    items = [_structure(item) for item in content]
    return items if kind == "list" else tuple(items)
