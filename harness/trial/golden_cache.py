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
from pathlib import Path
from typing import Any

import numpy as np
import torch

from harness.backends.aclnn.buffers import bytes_of, tensor_of
from harness.core import dtypes
from harness.core.case import Inputs
from harness.core.errors import CaseError
from harness.core.results import Finding
from harness.registry.backend import Slot
from harness.registry.names import program_registry
from harness.runner.planning import file_digest
from harness.trial.dependencies import Dependencies, library_folders
from harness.trial.reference import Reference
from harness.trial.trial import Trial

_VERSION = 1
_SUFFIX = ".golden.npz"
_PACKAGE = Path(__file__).parents[1]


class GoldenCache:
    """Made in a worker, before any plugin is imported."""

    def __init__(self, folder: Path, megabytes: int) -> None:
        self._folder = folder.absolute()
        self._megabytes = megabytes
        self._written = 0
        self._installation = _installation()
        ours = [str(_PACKAGE), str(self._folder)]
        self._dependencies = Dependencies([*library_folders(), *ours])

    def reference(self, trial: Trial, inputs: Inputs) -> tuple[Reference, bool]:
        """The reference, and whether it came from the cache."""
        # A function of the running program has state that no file shows.
        if trial.golden is None or program_registry().find("golden", trial.golden.source.name):
            return trial.reference(inputs), False
        with self._dependencies.paused():
            entry = self._folder / f"{self._key(trial)}{_SUFFIX}"
            if reference := self._read(entry):
                return reference, True
        reference = trial.reference(inputs)
        with self._dependencies.paused(), suppress(OSError, CaseError):  # a cache that cannot be written is only slow
            self._write(entry, reference)
        return reference, False

    def _key(self, trial: Trial) -> str:
        case = trial.case
        plugins = [(plugin.resolve(), sorted(plugin.resolve().parent.glob("*.py"))) for plugin in case.plugins]
        parts = (
            self._installation,
            replace(case, id="", line=None, file=case.file.resolve(), plugins=()),
            plugins,
            Path.cwd() if plugins else None,
            trial.settings.seed,
            trial.precision,
            trial.needs_benchmark,
        )
        return hashlib.sha256(ascii(parts).encode()).hexdigest()

    def _read(self, entry: Path) -> Reference | None:
        try:
            with np.load(entry, allow_pickle=False) as stored:
                header = json.loads(stored["header"].tobytes())
                if not self._dependencies.still_hold(header["dependencies"]):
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

    def _write(self, entry: Path, reference: Reference) -> None:
        tensors = (*reference.expected, *(reference.benchmark or ()))
        size = sum(tensor.numel() * tensor.element_size() for tensor in tensors)
        if size > self._megabytes * 2**20 // 4:
            return
        header = {
            "dependencies": self._dependencies.seen,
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


def _installation() -> str:
    """The harness's own source, every installed package's version, and the processor's instruction set."""
    # os.walk follows the link to backends/ in a checkout, which rglob does not.
    files = [Path(folder, name) for folder, _, names in os.walk(_PACKAGE, followlinks=True) for name in names]
    source = [file_digest(file) for file in sorted(files) if file.suffix == ".py"]
    packages = sorted(entry.name for folder in library_folders() for entry in Path(folder).glob("*-info"))
    machine = (sys.version, platform.machine(), torch.backends.cpu.get_cpu_capability())
    parts = (_VERSION, source, packages, torch.__version__, np.__version__, machine, sys.path)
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
