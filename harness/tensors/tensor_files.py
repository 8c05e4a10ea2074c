"""Single tensors in ordinary files. Reading one never runs anything from it."""

from __future__ import annotations

import math
from pathlib import Path
from typing import Any

import numpy as np
import safetensors.torch
import torch
from safetensors import SafetensorError

from harness.core.case import Shape
from harness.core.dtypes import DType
from harness.core.errors import HarnessError, unknown
from harness.tensors import coded
from harness.tensors.file_headers import RAW_SUFFIXES, TORCH_SUFFIXES
from harness.tensors.raw import on_host, tensor_of
from harness.tensors.torch_files import named_tensors, read_torch


def for_numpy(tensor: torch.Tensor) -> torch.Tensor:
    """The same values in a dtype that numpy has."""
    if tensor.dtype == torch.complex32:
        return tensor.to(torch.complex64)
    return tensor.float() if suffix_for(tensor) == ".safetensors" else tensor


def suffix_for(tensor: torch.Tensor) -> str:
    """Only safetensors keeps bf16 and the 8-bit floats as they are."""
    is_exotic = tensor.dtype == torch.bfloat16 or (tensor.is_floating_point() and tensor.element_size() == 1)
    return ".safetensors" if is_exotic else ".npy"


def write(path: Path, tensor: torch.Tensor) -> None:
    tensor = on_host(tensor).contiguous()
    if path.suffix == ".npy":
        np.save(path, for_numpy(tensor).numpy(force=True), allow_pickle=False)
    else:
        path.write_bytes(safetensors.torch.save({"tensor": tensor}))


def read(
    path: Path, dtype: DType | None = None, shape: Shape | None = None, key: str | None = None, suffix: str = ""
) -> torch.Tensor:
    """`dtype` and `shape` describe a raw file, and `key` picks from a file that holds several tensors.

    `suffix` says the file's kind, where its name may not.
    """
    suffix = suffix or path.suffix.lower()
    try:
        if suffix == ".npy":
            return _from_npy(path, dtype)
        if suffix == ".safetensors":
            return _one_of(safetensors.torch.load(path.read_bytes()), key, path)
        if suffix in TORCH_SUFFIXES:
            return _one_of(read_torch(path), key, path)
        if suffix in RAW_SUFFIXES:
            return _from_bytes(path.read_bytes(), dtype, shape, path)
    except OSError as error:
        raise HarnessError(f"cannot read {path}: {error.strerror or error}") from None
    except (ValueError, TypeError, LookupError, EOFError, RuntimeError, MemoryError, SafetensorError) as error:
        raise HarnessError(f"cannot read {path} as a {suffix} file: {error or 'it ends too early'}") from None
    raise HarnessError(f"{path} is not a tensor file: those end in .npy, .safetensors, .pt or .bin")


def holds_several(path: Path) -> bool:
    """Whether a file that can be read needs a key."""
    suffix = path.suffix.lower()
    if suffix == ".safetensors":
        return len(safetensors.torch.load(path.read_bytes())) > 1
    return suffix in TORCH_SUFFIXES and len(named_tensors(read_torch(path))) > 1


def _from_npy(path: Path, dtype: DType | None) -> torch.Tensor:
    with path.open("rb") as stream:
        array = np.lib.format.read_array(stream, allow_pickle=False)
    if array.dtype.kind == "V" and array.dtype.names is None:  # how numpy stores add-on types such as bfloat16
        if dtype and dtype.is_coded and array.itemsize == 1:
            return coded.decode(array.view(np.uint8), dtype)
        return _from_bytes(array.tobytes(), dtype, array.shape, path)
    return torch.from_numpy(array.astype(array.dtype.newbyteorder("="), order="C", copy=False))


def _from_bytes(data: bytes, dtype: DType | None, shape: Shape | None, path: Path) -> torch.Tensor:
    if dtype is None:
        raise HarnessError(f"{path} does not say what its elements are: give --dtype")
    shape = (len(data) * 8 // dtype.bits,) if shape is None else shape
    needed = dtype.bytes_for(math.prod(shape))
    if len(data) != needed:
        raise HarnessError(f"{path} holds {len(data):,} bytes, and {dtype} {list(shape)} takes {needed:,}")
    if dtype.is_coded:
        return coded.decode(coded.unpack(np.frombuffer(data, np.uint8), dtype, math.prod(shape)), dtype).view(shape)
    return tensor_of(np.frombuffer(bytearray(data), np.uint8), shape, dtype)


def _one_of(content: Any, key: str | None, path: Path) -> torch.Tensor:
    tensors = named_tensors(content)
    if not tensors:
        raise HarnessError(f"{path} holds no tensor")
    if len(tensors) == 1:
        return next(iter(tensors.values()))
    if key is None:
        raise HarnessError(f"{path} holds {len(tensors)} tensors: pick one with --key ({', '.join([*tensors][:20])})")
    if key not in tensors:
        raise HarnessError(f"{path}: {unknown('key', key, tensors)}")
    return tensors[key]
