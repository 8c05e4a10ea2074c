"""What a tensor file holds, read without its data where the format allows. Only a .pt file needs torch."""

from __future__ import annotations

import os
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from harness.core import dtypes
from harness.core.case import Shape
from harness.core.dtypes import DType
from harness.core.errors import HarnessError

RAW_SUFFIXES = (".bin", ".raw")
TORCH_SUFFIXES = (".pt", ".pth")

_NPY_MAGIC = b"\x93NUMPY"
_SAFETENSORS_NAMES = {"F8_E4M3": "fp8_e4m3", "F8_E5M2": "fp8_e5m2", "F8_E8M0": "fp8_e8m0"} | {
    f"{letter}{bits}": f"{word}{bits}" for letter, word in (("I", "int"), ("U", "uint")) for bits in (8, 16, 32, 64)
}


@dataclass(frozen=True)
class Stored:
    dtype: DType | None = None  # None where the file holds bare bits
    shape: Shape | None = None  # None for a raw file
    size: int = 0  # of a raw file, in bytes


def kind_of(path: Path) -> str:
    """The suffix that says how a case's data file is read. An .npy file may have any name."""
    suffix = path.suffix.lower()
    with path.open("rb") as stream:
        is_npy = stream.read(len(_NPY_MAGIC)) == _NPY_MAGIC
    return suffix if suffix in (".safetensors", *TORCH_SUFFIXES, *RAW_SUFFIXES) and not is_npy else ".npy"


def contents(path: Path) -> dict[str, Stored]:
    """Its tensors by name. Raises HarnessError."""
    status = path.stat()
    return _contents(path, status.st_size, status.st_mtime_ns)


@lru_cache(maxsize=256)
def _contents(path: Path, size: int, _modified: int) -> dict[str, Stored]:
    kind = kind_of(path)
    if kind in RAW_SUFFIXES:
        return {"": Stored(size=size)}
    found = _in_torch(path) if kind in TORCH_SUFFIXES else _in_npy(path) if kind == ".npy" else _in_safetensors(path)
    if not found:
        raise HarnessError(f"{path} holds no tensor")
    return found


def _in_npy(path: Path) -> dict[str, Stored]:
    import numpy.lib.format

    try:
        array = numpy.lib.format.open_memmap(path, mode="r")  # which refuses pickles
        is_bits = array.dtype.kind == "V" and array.dtype.names is None
        return {"": Stored(None if is_bits else dtypes.parse(array.dtype.name), array.shape)}
    except Exception as error:  # numpy's header parser lets many kinds through
        hint = "write it with numpy.save, or name it .pt, .safetensors or .bin if it is one of those"
        raise HarnessError(f"not a .npy file of numbers ({str(error).replace('; ', ', ')}); {hint}") from None


def _in_safetensors(path: Path) -> dict[str, Stored]:
    import safetensors

    try:
        with safetensors.safe_open(path, "numpy") as file:
            parts = {name: file.get_slice(name) for name in file.keys()}  # noqa: SIM118  (it is no dict)
            return {
                name: Stored(
                    dtypes.parse(_SAFETENSORS_NAMES.get(part.get_dtype(), part.get_dtype())), (*part.get_shape(),)
                )
                for name, part in parts.items()
            }
    except safetensors.SafetensorError as error:
        raise HarnessError(f"not a .safetensors file ({error})") from None


def _in_torch(path: Path) -> dict[str, Stored]:
    os.environ.setdefault("TORCH_DEVICE_BACKEND_AUTOLOAD", "0")  # the parent must stay clear of torch_npu
    from harness.tensors.torch_files import named_tensors, read_torch

    tensors = named_tensors(read_torch(path))
    return {name: Stored(dtypes.parse(str(tensor.dtype)), tuple(tensor.shape)) for name, tensor in tensors.items()}
