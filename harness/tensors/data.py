"""A case's input values. They depend on the seed and the case alone, and a seed's data never changes."""

from __future__ import annotations

import hashlib
import math
import random
from collections.abc import Callable
from typing import Any

import numpy as np
import torch
from numpy.random import SFC64, Generator
from numpy.typing import NDArray

from harness.core import dtypes, grids
from harness.core.case import (
    AttrSpec,
    Case,
    Constant,
    Data,
    DataFile,
    Derived,
    FullRange,
    Inputs,
    ListSpec,
    Normal,
    Parts,
    Permutation,
    ScalarSpec,
    Shape,
    Spec,
    TensorSpec,
    Uniform,
    Values,
    overlaps,
    span,
)
from harness.core.dtypes import DType
from harness.core.errors import CaseError, HarnessError
from harness.tensors import coded, file_headers, related, tensor_files, uniform

_CHUNK = 1 << 16  # elements drawn at a time, so that the temporaries stay in cache
_PARTS = {"complex32": dtypes.FP16, "complex64": dtypes.FP32, "complex128": dtypes.FP64}
_ATTR_DTYPES = {"float": dtypes.FP32, "double": dtypes.FP64, "bool": dtypes.BOOL}


def generate(case: Case, seed: int) -> Inputs:
    key = _case_key(case, seed)
    return {argument.name: _value(argument.spec, f"{key}\0{argument.name}") for argument in case.arguments}


def seed_globals(case: Case, seed: int) -> None:
    """Seed the generators that an executor may draw from."""
    number = _digest(_case_key(case, seed)) % 2**32
    random.seed(number)
    np.random.seed(number)
    torch.default_generator.manual_seed(number)


def generator(case: Case, seed: int) -> Generator:
    """For a plugin that makes inputs. No argument's data comes from it."""
    return Generator(SFC64(_digest(_case_key(case, seed))))


def from_file(file: DataFile, dtype: DType | None, shape: Shape | None = None) -> torch.Tensor:
    """As it is stored. `dtype` and `shape` say what bare bits are."""
    try:
        stored = tensor_files.read(file.path, dtype, shape, file.key, file_headers.kind_of(file.path))
    except OSError as error:
        raise CaseError(f"cannot read {file.path}: {error.strerror}") from None
    except HarnessError as error:
        raise CaseError(str(error)) from None
    if dtype and dtype.coded_bits == 8 and stored.dtype == torch.uint8:  # as torch_npu holds them
        return coded.decode(stored.numpy(), dtype)
    return stored.float() if str(stored.dtype) == "torch.float8_e8m0fnu" else stored


def _case_key(case: Case, seed: int) -> str:
    return f"{seed}\0{case.name if case.seed is None else case.seed}"


def _digest(key: str) -> int:
    return int.from_bytes(hashlib.blake2b(key.encode(errors="surrogatepass"), digest_size=16).digest(), "little")


def _value(spec: Spec, key: str) -> Any:
    if isinstance(spec, TensorSpec):
        return _tensor(spec, key)
    if isinstance(spec, ScalarSpec):
        return _draw(spec.data, spec.dtype, 1, Generator(SFC64(_digest(key)))).item()
    if isinstance(spec, AttrSpec):
        return _attribute(spec, key)
    if isinstance(spec, ListSpec):
        if spec.drawn:
            items = _tensor(spec.drawn, key).tolist()
        else:
            items = [_value(item, f"{key}[{index}]") for index, item in enumerate(spec.items)]
        return tuple(items) if spec.as_tuple else items
    return None


def _attribute(spec: AttrSpec, key: str) -> Any:
    data = spec.data
    if not isinstance(data, Constant):
        whole = isinstance(data, Uniform) and isinstance(data.low, int) and isinstance(data.high, int)
        name = spec.type or ("int64" if whole else "double")
        dtype = _ATTR_DTYPES.get(name) or (dtypes.parse(name) if "int" in name else dtypes.FP64)
        return _value(ScalarSpec(dtype, data), key)
    if isinstance(data.value, str) and spec.type == "dtype":
        return dtypes.parse(data.value).for_plugins()
    if isinstance(data.value, str) and spec.type in ("layout", "memory_format"):
        value = vars(torch).get(data.value.removeprefix("torch."))
        if not isinstance(value, getattr(torch, spec.type)):
            raise CaseError(f"'{data.value}' is not a torch.{spec.type}")
        return value
    return int(data.value) if isinstance(data.value, Derived) else data.value


def _tensor(spec: TensorSpec, key: str) -> torch.Tensor:
    rng = Generator(SFC64(_digest(key)))
    if spec.elements and isinstance(spec.data, Parts | Permutation):
        flat = related.whole_numbers(spec, rng)
    elif spec.elements and spec.unique:
        flat = related.unique(spec, lambda count: _draw(spec.data, spec.dtype, count, rng), rng)
    else:
        flat = _draw(spec.data, spec.dtype, spec.elements, rng)
    if spec.specials:
        _scatter(flat, _exactly(spec.specials, spec.dtype), rng)
    if spec.sorted and spec.elements:
        flat = related.in_order(flat, spec)
    if spec.layout.strides and flat.numel() and overlaps(spec.shape, spec.layout.strides):
        flat = _as_stored(flat, spec)
    return flat if len(spec.shape) == 1 else flat.view(spec.shape)


def _draw(data: Data, dtype: DType, count: int, rng: Generator) -> torch.Tensor:
    torch_dtype = dtype.to_torch()  # older releases lack some
    if not count:
        return torch.empty(0, dtype=torch_dtype)
    if isinstance(data, Constant):
        if isinstance(data.value, str):
            raise CaseError(f"'{data.value}' is not a {dtype} value")
        return _exactly((data.value,), dtype).expand(count).contiguous()
    if isinstance(data, Values):
        return _exactly(data.values, dtype)
    if isinstance(data, DataFile):
        return _from_file(data, dtype, count)
    if dtype.is_coded and dtype.kind == "float":
        return _coded_floats(data, dtype, count, rng)
    if dtype.kind == "complex":
        return _draw(data, _PARTS[dtype.name], 2 * count, rng).view(torch_dtype)
    if dtype.kind != "float":
        return torch.from_numpy(_whole_numbers(data, dtype, count, rng))
    if isinstance(data, FullRange):
        return _every_exponent(dtype, count, rng)
    assert isinstance(data, Uniform | Normal)
    draw = uniform.drawer(data, dtype, rng, count) if isinstance(data, Uniform) else _normal(data, dtype, rng)
    if count <= _CHUNK:
        return torch.from_numpy(draw(count)).to(torch_dtype)
    values = torch.empty(count, dtype=torch_dtype)
    for chunk in values.split(_CHUNK):
        chunk.copy_(torch.from_numpy(draw(chunk.numel())))
    return values


def _coded_floats(data: Data, dtype: DType, count: int, rng: Generator) -> torch.Tensor:
    values = grids.finite_values(dtype)
    if isinstance(data, FullRange):
        return torch.tensor(values)[torch.from_numpy(rng.integers(len(values), size=count))]
    low, high = sorted((data.low, data.high)) if isinstance(data, Uniform) else (-math.inf, math.inf)
    inside = [value for value in values if low <= value <= high] or values
    data = Uniform(max(low, values[0]), min(high, values[-1])) if isinstance(data, Uniform) else data
    return coded.rounded(_draw(data, dtypes.FP32, count, rng).clamp_(inside[0], inside[-1]), dtype)


def _mean_and_std(data: Normal, rng: Generator) -> tuple[float, float]:
    mean, std = (first + (last - first) * rng.random() for first, last in (data.mean, data.std))
    return mean, abs(std)


def _normal(data: Normal, dtype: DType, rng: Generator) -> Callable[[int], NDArray[Any]]:
    mean, std = _mean_and_std(data, rng)
    largest = torch.finfo(dtype.to_torch()).max

    def draw(count: int) -> NDArray[Any]:
        values = rng.standard_normal(count) if dtype.size == 8 else rng.standard_normal(count, np.float32)
        with np.errstate(over="ignore"):
            values *= std
            values += mean
        torch.from_numpy(values).clamp_(-largest, largest)
        return values

    return draw


def _every_exponent(dtype: DType, count: int, rng: Generator) -> torch.Tensor:
    """Random bit patterns, with the few that are not finite moved down to a finite exponent."""
    info = torch.finfo(dtype.to_torch())
    bits = rng.bit_generator.random_raw(-(-count * dtype.size // 8)).view(f"i{dtype.size}")[:count]
    largest = int(torch.tensor(info.max, dtype=torch.float64).to(dtype.to_torch()).view(_signed(dtype)))
    lowest_exponent_bit = bits.dtype.type(1 / info.eps)
    for start in range(0, count, _CHUNK):
        chunk = bits[start : start + _CHUNK]
        chunk -= ((chunk & np.iinfo(bits.dtype).max) > largest) * lowest_exponent_bit
    values = torch.from_numpy(bits).view(dtype.to_torch())
    if dtype.name != "fp8_e4m3":  # which has no infinity
        infinities = (math.inf, -math.inf) * 2
        _scatter(values, _exactly(infinities[: count // 4], dtype), rng)
    return values


def _whole_numbers(data: Data, dtype: DType, count: int, rng: Generator) -> NDArray[Any]:
    low, high = dtype.integer_limits
    kind: Any = np.dtype(dtype.torch_name)
    if isinstance(data, Normal):
        mean, std = _mean_and_std(data, rng)
        if dtype.kind == "bool":
            return rng.integers(0, 1, count, kind, endpoint=True) if std else np.full(count, bool(mean))
        # Rounded towards zero, the 64-bit limits stay inside the dtype.
        ceiling = float(high) if high < 2**53 else math.nextafter(float(high), 0)
        return np.clip(np.rint(rng.standard_normal(count) * std + mean), low, ceiling).astype(kind)
    if isinstance(data, Uniform):
        first, last = sorted((data.low, data.high))
        if dtype.kind == "bool":
            low, high = int(not first <= 0 <= last), int(bool(first or last))
        else:
            first, last = (min(max(bound, low), high) for bound in (first, last))
            low, high = math.ceil(first), math.floor(last)
            if low > high:  # no whole number lies between the bounds
                low = high = int(first)
    return rng.integers(low, high, count, kind, endpoint=True)


def _exactly(values: tuple[Any, ...], dtype: DType) -> torch.Tensor:
    if dtype.is_integer:
        low, high = dtype.integer_limits
        whole = [0 if value != value else int(min(max(value, low), high)) for value in values]
        return torch.from_numpy(np.array(whole, dtype.torch_name))
    wide = np.array(values, np.complex128 if dtype.kind == "complex" else np.float64)
    return coded.rounded(torch.from_numpy(wide), dtype)


def _from_file(data: DataFile, dtype: DType, count: int) -> torch.Tensor:
    stored = from_file(data, dtype, (count,)).reshape(-1)
    if stored.numel() != count:
        raise CaseError(f"{data.path} holds {stored.numel()} elements, and the shape needs {count}")
    values = coded.rounded(stored, dtype)
    if dtype.is_integer and not np.array_equal(values.numpy(), tensor_files.for_numpy(stored).numpy()):
        raise CaseError(f"{data.path} holds values that {dtype} cannot represent")
    return values


def _signed(dtype: DType) -> torch.dtype:
    return getattr(torch, f"int{8 * dtype.size}")


def _rows(flat: torch.Tensor) -> NDArray[np.uint8]:
    """One row of bytes per element: torch cannot index every dtype."""
    return flat.view(torch.uint8).numpy().reshape(flat.numel(), flat.element_size())


def _scatter(flat: torch.Tensor, values: torch.Tensor, rng: Generator) -> None:
    if count := min(flat.numel(), values.numel()):
        _rows(flat)[rng.choice(flat.numel(), count, replace=False)] = _rows(values)[:count]


def _as_stored(flat: torch.Tensor, spec: TensorSpec) -> torch.Tensor:
    """Where strides make elements share memory, they must share a value too."""
    strides = spec.layout.strides or ()
    size = flat.element_size()
    storage = np.zeros(span(spec.shape, strides) * size, np.uint8)
    view = np.ndarray((*spec.shape, size), np.uint8, storage, 0, (*(stride * size for stride in strides), 1))
    view[...] = _rows(flat).reshape(view.shape)
    return torch.from_numpy(view.copy().reshape(-1)).view(flat.dtype)
