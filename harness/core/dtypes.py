"""Element types and memory formats under every spelling. Importing this does not import torch."""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import cache
from typing import TYPE_CHECKING, Literal

from harness.core.errors import CaseError, Skipped, unknown

if TYPE_CHECKING:
    import torch


@dataclass(frozen=True, repr=False)
class DType:
    name: str
    torch_name: str = field(compare=False)
    acl: int = field(compare=False)  # the aclDataType number
    size: int = field(compare=False)  # bytes per element
    kind: Literal["float", "int", "uint", "bool", "complex"] = field(compare=False)
    # Set for a dtype that torch lacks. `torch_name` then holds its values on the host, and `size` is 1.
    coded_bits: int = field(default=0, compare=False)

    def __repr__(self) -> str:
        return self.name

    @property
    def is_coded(self) -> bool:
        return self.coded_bits > 0

    @property
    def bits(self) -> int:
        return self.coded_bits or 8 * self.size

    @property
    def mask(self) -> int:
        """The bits of a byte that one element uses."""
        return 2 ** min(self.bits, 8) - 1

    def bytes_for(self, elements: int) -> int:
        return -(-elements * self.bits // 8)

    @property
    def is_integer(self) -> bool:
        return self.kind in ("int", "uint")

    @property
    def integer_limits(self) -> tuple[int, int]:
        """The least and greatest value of an integer or bool type."""
        if self.kind == "bool":
            return 0, 1
        bits = self.bits
        return (0, 2**bits - 1) if self.kind == "uint" else (-(2 ** (bits - 1)), 2 ** (bits - 1) - 1)

    def to_torch(self) -> torch.dtype:
        return _torch_dtype(self.torch_name)

    def for_plugins(self) -> torch.dtype | str:
        """The torch dtype, or the name of a coded one."""
        return self.name if self.is_coded else self.to_torch()


@cache
def _torch_dtype(name: str) -> torch.dtype:
    import torch

    if not hasattr(torch, name):
        raise Skipped(f"torch {torch.__version__} has no {name}")
    return getattr(torch, name)


FP16 = DType("fp16", "float16", 1, 2, "float")
BF16 = DType("bf16", "bfloat16", 27, 2, "float")
FP32 = DType("fp32", "float32", 0, 4, "float")
FP64 = DType("fp64", "float64", 11, 8, "float")
INT64 = DType("int64", "int64", 9, 8, "int")
BOOL = DType("bool", "bool", 12, 1, "bool")
COMPLEX128 = DType("complex128", "complex128", 17, 16, "complex")
ALL = (
    FP16,
    BF16,
    FP32,
    FP64,
    DType("fp8_e4m3", "float8_e4m3fn", 36, 1, "float"),
    DType("fp8_e5m2", "float8_e5m2", 35, 1, "float"),
    DType("int8", "int8", 2, 1, "int"),
    DType("int16", "int16", 6, 2, "int"),
    DType("int32", "int32", 3, 4, "int"),
    INT64,
    DType("uint8", "uint8", 4, 1, "uint"),
    DType("uint16", "uint16", 7, 2, "uint"),
    DType("uint32", "uint32", 8, 4, "uint"),
    DType("uint64", "uint64", 10, 8, "uint"),
    BOOL,
    DType("complex32", "complex32", 33, 4, "complex"),
    DType("complex64", "complex64", 16, 8, "complex"),
    COMPLEX128,
)
CODED = (
    DType("int4", "int8", 29, 1, "int", 4),
    DType("hifloat8", "float32", 34, 1, "float", 8),
    DType("fp8_e8m0", "float32", 37, 1, "float", 8),
    DType("fp6_e3m2", "float32", 38, 1, "float", 6),
    DType("fp6_e2m3", "float32", 39, 1, "float", 6),
    DType("fp4_e2m1", "float32", 40, 1, "float", 4),
    DType("fp4_e1m2", "float32", 41, 1, "float", 4),
)
BY_ACL = {dtype.acl: dtype for dtype in ALL}
CODED_BY_ACL = {dtype.acl: dtype for dtype in CODED}

_NICKNAMES = {
    "half": "fp16",
    "f16": "fp16",
    "float": "fp32",
    "f32": "fp32",
    "double": "fp64",
    "f64": "fp64",
    "short": "int16",
    "int": "int32",
    "long": "int64",
    "c32": "complex32",
    "c64": "complex64",
    "c128": "complex128",
    "cfloat": "complex64",
    "cdouble": "complex128",
    "fp8e4m3fn": "fp8e4m3",
    "float8e4m3": "fp8e4m3",
    "hif8": "hifloat8",
    "hifp8": "hifloat8",
    "e8m0": "fp8e8m0",
    "float8e8m0fnu": "fp8e8m0",
    "fp4": "fp4e2m1",
}
_GROUPS = {
    "floats": "fp16 bf16 fp32",
    "ints": "int8 int16 int32 int64 uint8",
    "uints": "uint16 uint32 uint64",
    "complex": "complex64 complex128",
    "fp8": "fp8_e4m3 fp8_e5m2",
}
_BY_SPELLING = {name.replace("_", ""): dtype for dtype in ALL for name in (dtype.name, dtype.torch_name)}
_BY_SPELLING |= {
    name.replace("_", ""): dtype
    for dtype in CODED
    for name in (dtype.name, dtype.name.replace("fp", "float"), dtype.name.replace("fp", "float") + "fn")
}

# aclFormat numbers.
FORMATS = {
    "NCHW": 0,
    "NHWC": 1,
    "ND": 2,
    "NC1HWC0": 3,
    "FRACTAL_Z": 4,
    "NC1HWC0_C04": 12,
    "HWCN": 16,
    "NDHWC": 27,
    "FRACTAL_NZ": 29,
    "NCDHW": 30,
    "NDC1HWC0": 32,
    "FRACTAL_Z_3D": 33,
    "NC": 35,
    "NCL": 47,
    "FRACTAL_NZ_C0_16": 50,
    "FRACTAL_NZ_C0_32": 51,
    "FRACTAL_NZ_C0_2": 52,
    "FRACTAL_NZ_C0_4": 53,
    "FRACTAL_NZ_C0_8": 54,
}
PLAIN_FORMATS = ("ND", "NC", "NCL", "NCHW", "NHWC", "HWCN", "NCDHW", "NDHWC")  # the others are blocked
FORMAT_NAMES = {number: name for name, number in FORMATS.items()}


@cache
def parse(spelling: str) -> DType:
    """Read `fp16`, `FP16`, `float16`, `torch.float16`, `ACL_FLOAT16` and the like, or raise ValueError."""
    key = spelling.strip().lower()
    for prefix in ("torch.", "numpy.", "np.", "acl_", "dt_"):
        key = key.removeprefix(prefix)
    key = key.replace("_", "")
    if dtype := _BY_SPELLING.get(_NICKNAMES.get(key, key)):
        return dtype
    raise ValueError(unknown("dtype", spelling, (dtype.name for dtype in (*ALL, *CODED))))


@cache
def parse_set(words: str) -> tuple[DType, ...]:
    """Dtype names, and the groups `floats`, `ints`, `uints`, `complex` and `fp8`."""
    return tuple(parse(name) for word in words.split() for name in _GROUPS.get(word, word).split())


@cache
def from_torch(dtype: torch.dtype) -> DType:
    if found := next((each for each in ALL if f"torch.{each.torch_name}" == str(dtype)), None):
        return found
    raise CaseError(f"{dtype} has no aclDataType")


def parse_format(spelling: str) -> str:
    """Read `nd`, `NZ`, `ACL_FORMAT_NCHW` and the like, or raise ValueError."""
    name = spelling.strip().upper().removeprefix("ACL_").removeprefix("FORMAT_")
    name = "FRACTAL_NZ" if name == "NZ" else name
    if name not in FORMATS:
        raise ValueError(unknown("format", spelling, FORMATS))
    return name
