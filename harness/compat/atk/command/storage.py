"""Inputs and outputs in ATK's folders. Loading a file never runs anything from it."""

from __future__ import annotations

import hashlib
import json
from pathlib import Path
from typing import Any

import torch

from harness.compat.atk.reader import keyword_name
from harness.core import dtypes
from harness.core.case import Case, Inputs, contiguous_strides
from harness.core.errors import CaseError, HarnessError, Unverified
from harness.registry.backend import Slot
from harness.reports.folder import replacing, writing
from harness.tensors import tensor_files, torch_files
from harness.tensors.nested import leaves, map_leaves
from harness.tensors.raw import bytes_of
from harness.trial.reference import Reference

VERSION = 1
INPUT_FILE = "input.bin"

_INFO = "output_info.json"
_ORIGIN = "harness.json"  # what ATK's own files do not say about stored outputs
_BY_NAME_ONLY = (torch.layout, torch.memory_format)  # the safe loader of older torch releases refuses these


def save(value: Any, path: Path, forms: frozenset[str]) -> None:
    """As `bin`, which is torch's format, or `txt`, or both."""
    value = map_leaves(_storable, value)
    with writing(path):
        path.parent.mkdir(parents=True, exist_ok=True)
        if "bin" in forms:
            with path.open("wb") as stream:
                torch.save(value, stream)
    if "txt" in forms:
        with replacing(path.with_suffix(".txt")) as text:
            text.write(json.dumps(map_leaves(_readable, value), default=str) + "\n")


def _storable(value: Any) -> Any:
    if isinstance(value, torch.Tensor):
        return value.detach().clone()  # a view would bring its whole storage along
    return str(value) if isinstance(value, _BY_NAME_ONLY) else value


def _readable(value: Any) -> Any:
    if not isinstance(value, torch.Tensor):
        return value
    return {"dtype": value.dtype, "shape": list(value.shape), "values": value.tolist()}


def load_inputs(path: Path, case: Case, generated: Inputs) -> Inputs:
    """The stored values, which must be of the kinds, dtypes and shapes that the case describes."""
    try:
        stored = torch_files.read_torch(path)
    except HarnessError as error:
        raise CaseError(str(error)) from None
    if isinstance(stored, dict):
        names = [keyword_name(argument) for argument in case.arguments]
        if set(stored) != set(names):
            raise CaseError(f"{path} names the inputs {list(stored)}, and the case {names}")
        stored = [stored[name] for name in names]
    values = stored if isinstance(stored, list | tuple) else [stored]
    if len(values) != len(generated):
        raise CaseError(f"{path} holds {len(values)} inputs, and the case has {len(generated)}")
    pairs = zip(generated.items(), values, strict=True)
    return {name: _matched(value, model, f"{path}: {name}") for (name, model), value in pairs}


def _matched(value: Any, model: Any, place: str) -> Any:
    if isinstance(model, _BY_NAME_ONLY):
        return model
    if isinstance(value, torch.Tensor) and value.ndim == 0 and isinstance(model, int | float | complex):
        value = value.item()
    if _kind(value) != _kind(model):
        raise CaseError(f"{place} is {_kind(value)}, and the case describes {_kind(model)}")
    if isinstance(model, list | tuple):
        return type(model)(_matched(*pair, place) for pair in zip(value, model, strict=True))
    return value.detach().contiguous() if isinstance(value, torch.Tensor) else value


def _kind(value: Any) -> str:
    if isinstance(value, torch.Tensor):
        return f"a tensor {value.dtype} {list(value.shape)}"
    if isinstance(value, list | tuple):
        return f"a list of {len(value)}"
    return "a number" if isinstance(value, int | float | complex) else f"a {type(value).__name__}"


def digest(inputs: Inputs) -> str:
    hashed = hashlib.sha256()
    for value in leaves(inputs):
        hashed.update(bytes_of(value).tobytes() if isinstance(value, torch.Tensor) else ascii(value).encode())
    return hashed.hexdigest()


def save_outputs(
    folder: Path, tensors: tuple[torch.Tensor, ...], structure: Any, forms: frozenset[str], origin: dict[str, Any]
) -> None:
    """`structure` holds a Slot for each tensor, nested as the golden returned them."""
    for position, tensor in enumerate(tensors):
        save(tensor, folder / f"output_{position}.pt", forms)
    info = map_leaves(_described, structure if isinstance(structure, list | tuple) else [structure])
    origin = {"version": VERSION, "returned": type(structure).__name__.lower(), **origin}
    for name, content in ((_INFO, info), (_ORIGIN, origin)):
        with writing(folder):
            folder.mkdir(parents=True, exist_ok=True)
        with replacing(folder / name) as stream:
            json.dump(content, stream)


def _described(slot: Slot) -> dict[str, Any]:
    strides = slot.strides or contiguous_strides(slot.shape)
    return {"dtype": str(slot.dtype.to_torch()), "shape": list(slot.shape), "stride": list(strides)}


def load_reference(folder: Path, inputs_digest: str) -> Reference:
    """Outputs that were stored for one case, by this harness or by ATK."""
    tensors: list[torch.Tensor] = []
    try:
        while (path := folder / f"output_{len(tensors)}.pt").exists():
            tensors.append(tensor_files.read(path))
        if not tensors:
            raise CaseError(f"no outputs are stored for this case: {path} is missing")
        origin = _json(folder / _ORIGIN) or {"version": VERSION}
        if origin["version"] != VERSION:
            raise CaseError(f"{folder / _ORIGIN} has version {origin['version']}, and this release reads {VERSION}")
        structure = _structure(_json(folder / _INFO), origin.get("returned"), tensors)
    except HarnessError as error:
        raise CaseError(str(error)) from None
    except (OSError, ValueError, TypeError, LookupError) as error:
        raise CaseError(f"cannot read the stored outputs in {folder}: {error}") from None
    if origin.get("emulated"):
        raise Unverified("the stored outputs came from the emulator, which is no golden")
    if origin.get("inputs", inputs_digest) != inputs_digest:
        raise CaseError(f"the outputs in {folder} were computed from other inputs; store them again")
    return Reference(tuple(tensors), structure, raised=bool(origin.get("raised")))


def _json(path: Path) -> Any:
    return json.loads(path.read_text(encoding="utf-8-sig")) if path.exists() else None


def _structure(info: Any, returned: str | None, tensors: list[torch.Tensor]) -> Any:
    """The description has the declared dtypes, where the tensors may have been computed with wider ones."""
    remaining = list(tensors)

    def slots(item: Any) -> Any:
        if not isinstance(item, dict):
            return None if item is None else tuple(map(slots, item))
        if not remaining:
            raise ValueError(f"{_INFO} describes more outputs than there are files")
        return Slot(tuple(remaining.pop(0).shape), dtypes.parse(str(item["dtype"])))

    described = info or [{"dtype": tensor.dtype} for tensor in tensors]
    structure = slots(described if isinstance(described, list) else [described])
    if remaining:
        raise ValueError(f"{_INFO} describes fewer outputs than there are files")
    return structure[0] if returned == "slot" else list(structure) if returned == "list" else structure
