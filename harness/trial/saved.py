"""Failed cases on disk: a folder each, with a manifest, the case as YAML and one file per tensor."""

from __future__ import annotations

import fcntl
import hashlib
import json
import os
import re
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import torch

from harness.cases import yaml_writer
from harness.core import codec, dtypes
from harness.core.case import AttrSpec, Constant, DataFile, Inputs, ListSpec, ScalarSpec
from harness.core.errors import HarnessError
from harness.core.operands import operands, tensor_operands
from harness.core.results import BackendLabel, Comparison, Finding
from harness.registry.backend import Backend, DeviceRun
from harness.tensors import tensor_files
from harness.tensors.raw import bytes_of, on_host

if TYPE_CHECKING:
    from harness.trial.reference import Reference
    from harness.trial.trial import Trial

FOLDER = "failures"
MANIFEST = "manifest.json"
CASE_FILE = "case.yaml"
FORMAT, VERSION = "harness-saved-failure", 1

_LEDGER = ".bytes-used"
_FILE_OVERHEAD = 4096  # a header and the rest of a disk block, so that tiny failures count too
_ROLES = ("actual", "expected", "benchmark")


@dataclass(frozen=True)
class SavedFailure:
    folder: Path
    id: str
    backend: BackendLabel
    seed: int
    strided: bool
    standards: dict[str, str]  # the profile's aliases
    findings: tuple[Finding, ...]  # of the memory checks, which cannot be made again without the device
    names: tuple[str, ...]  # of the outputs
    dtypes: tuple[dtypes.DType, ...]  # what the outputs should be
    actual: tuple[torch.Tensor, ...]
    expected: tuple[torch.Tensor, ...]
    benchmark: tuple[torch.Tensor, ...] | None
    # The run's verdicts, which reruns of the golden went into. Empty if the tensors have changed since.
    comparisons: tuple[Comparison, ...]


def save_failure(
    trial: Trial,
    inputs: Inputs,
    reference: Reference,
    run: DeviceRun,
    backend: Backend,
    comparisons: Sequence[Comparison],
) -> str | None:
    """The folder that now holds the failure, or None where the cap or the disk leaves no room."""
    settings = trial.settings
    cap = settings.save_failures_mb * 2**20
    if not cap:
        return None
    folder = settings.out / FOLDER / _folder_name(trial.case.id)
    try:
        texts, tensors = _contents(trial, inputs, reference, run, backend, comparisons, folder)
        size = sum(len(text) for text in texts.values()) + _FILE_OVERHEAD * (len(texts) + len(tensors))
        size += sum(_stored_size(name, tensor) for name, tensor in tensors.items())
        if size > cap or not _make_room(folder, size, cap):
            return None
    except OSError:
        return None
    try:
        folder.mkdir(exist_ok=True)
        for name, text in texts.items():  # the manifest first, since it lists what is ours to remove
            (folder / name).write_bytes(text)
        for name, tensor in tensors.items():
            tensor_files.write(folder / name, tensor)
    except OSError:
        with suppress(OSError):
            (folder / MANIFEST).unlink(missing_ok=True)
            _remove_files(folder, [*texts, *tensors])
        return None
    return str(folder)


def clear(out: Path) -> None:
    """Remove the failures that earlier runs saved, and nothing else."""
    root = out / FOLDER
    with suppress(OSError):
        for folder in root.iterdir():
            _remove(folder)
        (root / _LEDGER).unlink(missing_ok=True)
        root.rmdir()


def find(path: Path) -> dict[str, Path]:
    """The failure that is saved in this folder, or those in a run's `failures`, by their ids."""
    if _is_ours(path):
        return {str(_manifest(path).get("id")): path}
    folders = sorted(path.iterdir()) if (path / _LEDGER).is_file() else []
    return {str(_manifest(folder).get("id")): folder for folder in folders if _is_ours(folder)}


def load(folder: str | os.PathLike[str]) -> SavedFailure:
    """Raises HarnessError for anything but a whole saved failure."""
    folder = Path(folder)
    try:
        manifest = _manifest(folder)
        if manifest["version"] != VERSION:
            raise HarnessError(f"{folder} has version {manifest['version']}, and this release reads {VERSION}")
        outputs = manifest["outputs"]
        if not outputs:
            raise ValueError("it lists no outputs")
        roles = _ROLES if "benchmark" in outputs[0] else _ROLES[:2]
        tensors = {role: tuple(_tensor(folder, output[role]) for output in outputs) for role in roles}
        is_as_judged = manifest.get("checksum") == _checksum([*tensors["actual"], *tensors["expected"]])
        return SavedFailure(
            folder=folder,
            id=str(manifest["id"]),
            backend=BackendLabel.stored(manifest),
            seed=int(manifest["seed"]),
            strided=bool(manifest["strided"]),
            standards=dict(manifest["standards"]),
            findings=codec.findings_from(manifest),
            names=tuple(str(output["name"]) for output in outputs),
            dtypes=tuple(dtypes.parse(output["dtype"]) for output in outputs),
            actual=tensors["actual"],
            expected=tensors["expected"],
            benchmark=tensors.get("benchmark"),
            comparisons=tuple(map(codec.comparison_from, manifest["comparisons"])) if is_as_judged else (),
        )
    except OSError as error:
        raise HarnessError(f"cannot read {folder / MANIFEST}: {error.strerror}") from None
    except KeyError as error:
        raise HarnessError(f"{folder / MANIFEST} is not a saved failure's manifest: it lacks {error}") from None
    except (TypeError, ValueError, AttributeError, RecursionError) as error:
        raise HarnessError(f"{folder / MANIFEST} is not a saved failure's manifest: {error}") from None


def _contents(
    trial: Trial,
    inputs: Inputs,
    reference: Reference,
    run: DeviceRun,
    backend: Backend,
    comparisons: Sequence[Comparison],
    folder: Path,
) -> tuple[dict[str, bytes], dict[str, torch.Tensor]]:
    """The text files and the tensor files, by name."""
    case, settings = trial.case, trial.settings
    tensors = {}
    for position, (operand, spec) in enumerate(tensor_operands(case).items()):
        name = f"input{position}-{_safe(str(operand))}.npy"
        tensors[name] = operand.value(inputs)
        case = operand.with_spec(
            case, replace(spec, data=DataFile(folder / name), specials=(), unique=None, sorted=None)
        )
    if case.prepare:  # its work is in the files, but for the parameters
        for operand, value in operands(case).items():
            if isinstance(value, ScalarSpec | AttrSpec) and isinstance(given := operand.value(inputs), int | float):
                case = operand.with_spec(case, replace(value, data=Constant(given)))
        plain = (
            replace(a, spec=replace(a.spec, drawn=None)) if isinstance(a.spec, ListSpec) else a for a in case.arguments
        )
        case = replace(case, prepare=None, arguments=tuple(plain))
    outputs = []
    for position, label in enumerate(trial.output_names(len(run.outputs), run.names)):
        dtype = run.dtypes[position] if run.dtypes else trial.dtype_of(label, reference.slots[position])
        output: dict[str, Any] = {"name": label, "dtype": dtype.name}
        for role, results in zip(_ROLES, (run.outputs, reference.expected, reference.benchmark), strict=True):
            if results:
                tensor = results[position]
                name = f"{role}{position}-{_safe(label)}{tensor_files.suffix_for(tensor)}"
                tensors[name] = tensor
                output[role] = {"file": name, "dtype": dtypes.from_torch(tensor.dtype).name}
        outputs.append(output)
    manifest = {
        "format": FORMAT,
        "version": VERSION,
        "id": case.id,
        "op": case.op,
        "backend": backend.name,
        "emulated": backend.emulated,
        "caveat": backend.caveat,
        "seed": settings.seed,
        "strided": settings.strided,
        "standards": settings.standards,
        "findings": codec.plain(run.findings),
        "outputs": outputs,
        "comparisons": codec.plain(comparisons),
        "checksum": _checksum([*run.outputs, *reference.expected]),
        "files": [CASE_FILE, *tensors],
    }
    texts = {MANIFEST: json.dumps(manifest, indent=2) + "\n", CASE_FILE: yaml_writer.dump([case], folder)}
    return {name: text.encode(errors="backslashreplace") for name, text in texts.items()}, tensors


def _checksum(tensors: Sequence[torch.Tensor]) -> list[int]:
    """Of the values, since a NaN's bits need not survive a file."""
    plain = (on_host(tensor) for tensor in tensors)
    return [zlib.crc32(bytes_of(_without_nan(tensor)).data) for tensor in plain]


def _without_nan(tensor: torch.Tensor) -> torch.Tensor:
    return tensor.float().nan_to_num() if tensor.is_floating_point() and tensor.element_size() < 4 else tensor


def _stored_size(name: str, tensor: torch.Tensor) -> int:
    stored = tensor_files.for_numpy(torch.empty(0, dtype=tensor.dtype)) if name.endswith(".npy") else tensor
    return tensor.numel() * stored.element_size()


def _safe(text: str) -> str:
    return re.sub(r"[^A-Za-z0-9]+", "_", text)[-60:].strip("_")


def _folder_name(case_id: str) -> str:
    """The digest keeps apart ids that differ only in letter case or punctuation."""
    return f"{_safe(case_id) or 'case'}-{hashlib.sha256(case_id.encode(errors='surrogatepass')).hexdigest()[:10]}"


def _make_room(folder: Path, size: int, cap: int) -> bool:
    """Book `size` bytes in the ledger that all workers share, in place of an earlier failure of the same case."""
    with _ledger(folder.parent) as ledger:
        used = int.from_bytes(os.pread(ledger, 8, 0), "little")
        used = max(used - _remove(folder), 0)
        fits = used + size <= cap
        os.pwrite(ledger, (used + size * fits).to_bytes(8, "little"), 0)
    return fits


@contextmanager
def _ledger(root: Path) -> Iterator[int]:
    root.mkdir(parents=True, exist_ok=True)
    ledger = os.open(root / _LEDGER, os.O_RDWR | os.O_CREAT, 0o666)
    try:
        fcntl.flock(ledger, fcntl.LOCK_EX)
        yield ledger
    finally:
        os.close(ledger)


def _remove(folder: Path) -> int:
    """Remove a saved failure, and give about the bytes that were booked for it."""
    if folder.is_symlink() or not _is_ours(folder):
        return 0
    listed = _manifest(folder).get("files", [])
    names = [file.name for file in folder.iterdir() if file.name == MANIFEST or file.name in listed]
    size = sum((folder / name).lstat().st_size + _FILE_OVERHEAD for name in names)
    _remove_files(folder, names)
    return size


def _remove_files(folder: Path, names: list[str]) -> None:
    for name in names:
        (folder / name).unlink(missing_ok=True)
    with suppress(OSError):  # somebody keeps files of their own there
        folder.rmdir()


def _manifest(folder: Path) -> dict[str, Any]:
    return json.loads((folder / MANIFEST).read_text(encoding="utf-8-sig"))


def _is_ours(folder: Path) -> bool:
    try:
        return (folder / MANIFEST).is_file() and _manifest(folder)["format"] == FORMAT
    except (OSError, ValueError, TypeError, KeyError, RecursionError):
        return False


def _tensor(folder: Path, entry: dict[str, str]) -> torch.Tensor:
    if Path(entry["file"]).name != entry["file"]:
        raise ValueError(f"'{entry['file']}' lies outside the folder")
    return tensor_files.read(folder / entry["file"]).to(dtypes.parse(entry["dtype"]).to_torch())
