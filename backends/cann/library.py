"""CANN's shared libraries, with every function bound to its C signature."""

from __future__ import annotations

import ctypes
import os
from collections.abc import Sequence
from ctypes import (
    POINTER,
    c_bool,
    c_char_p,
    c_float,
    c_int,
    c_int32,
    c_int64,
    c_size_t,
    c_uint32,
    c_uint64,
    c_void_p,
)
from pathlib import Path
from typing import Any

# What follows aclCreate and aclDestroy for each kind of descriptor.
KINDS = {
    "tensor": "Tensor",
    "tensors": "TensorList",
    "scalar": "Scalar",
    "scalars": "ScalarList",
    "ints": "IntArray",
    "floats": "FloatArray",
    "bools": "BoolArray",
}
ITEM_TYPES: dict[str, Any] = {
    "tensors": c_void_p,
    "scalars": c_void_p,
    "ints": c_int64,
    "floats": c_float,
    "bools": c_bool,
}

_DIMS = POINTER(c_int64)
_OUT = POINTER(c_void_p)

# The result type, then the parameter types.
RUNTIME_FUNCTIONS: dict[str, tuple[Any, ...]] = {
    "aclInit": (c_int, c_char_p),
    "aclFinalize": (c_int,),
    "aclGetRecentErrMsg": (c_char_p,),
    "aclrtGetSocName": (c_char_p,),
    "aclrtGetDeviceCount": (c_int, POINTER(c_uint32)),
    "aclrtSetDevice": (c_int, c_int32),
    "aclrtResetDevice": (c_int, c_int32),
    "aclrtSetSysParamOpt": (c_int, c_int, c_int64),
    "aclrtCtxSetSysParamOpt": (c_int, c_int, c_int64),
    "aclrtCreateStream": (c_int, _OUT),
    "aclrtDestroyStream": (c_int, c_void_p),
    "aclrtSynchronizeStream": (c_int, c_void_p),
    "aclrtSynchronizeStreamWithTimeout": (c_int, c_void_p, c_int32),
    "aclrtMalloc": (c_int, _OUT, c_size_t, c_int),
    "aclrtFree": (c_int, c_void_p),
    "aclrtMemcpy": (c_int, c_void_p, c_size_t, c_void_p, c_size_t, c_int),
    "aclrtMemset": (c_int, c_void_p, c_size_t, c_int32, c_size_t),
    "aclrtCreateEvent": (c_int, _OUT),
    "aclrtCreateEventWithFlag": (c_int, _OUT, c_uint32),
    "aclrtRecordEvent": (c_int, c_void_p, c_void_p),
    "aclrtEventElapsedTime": (c_int, POINTER(c_float), c_void_p, c_void_p),
    "aclrtDestroyEvent": (c_int, c_void_p),
}
DESCRIPTOR_FUNCTIONS: dict[str, tuple[Any, ...]] = {
    "aclCreateTensor": (c_void_p, _DIMS, c_uint64, c_int, _DIMS, c_int64, c_int, _DIMS, c_uint64, c_void_p),
    "aclCreateScalar": (c_void_p, c_void_p, c_int),
    **{f"aclCreate{KINDS[kind]}": (c_void_p, POINTER(item), c_uint64) for kind, item in ITEM_TYPES.items()},
    **{f"aclDestroy{name}": (c_int32, c_void_p) for name in KINDS.values()},
    "aclGetViewShape": (c_int32, c_void_p, POINTER(_DIMS), POINTER(c_uint64)),
    "aclDestroyAclOpExecutor": (c_int32, c_void_p),
}


def open_library(path: Path | str, *, shared: bool = False) -> ctypes.CDLL:
    """Raises OSError.

    Binding is lazy because CANN's libraries refer to functions of packages that need not be installed.
    Only `shared` ones lend their symbols to later libraries, since vendors may reuse built-in names.
    """
    return ctypes.CDLL(str(path), os.RTLD_LAZY | (os.RTLD_GLOBAL if shared else os.RTLD_LOCAL))


def bind(library: ctypes.CDLL, name: str, types: Sequence[Any]) -> Any | None:
    """The function with these result and parameter types, or None where the library lacks it."""
    try:
        function = library[name]
    except AttributeError:
        return None
    function.restype, *function.argtypes = types
    return function


def bind_all(library: ctypes.CDLL, signatures: dict[str, tuple[Any, ...]]) -> dict[str, Any]:
    """Those of the functions that the library has."""
    return {name: function for name, types in signatures.items() if (function := bind(library, name, types))}


class _SymbolInfo(ctypes.Structure):
    _fields_ = (("file", c_char_p), ("base", c_void_p), ("symbol", c_char_p), ("address", c_void_p))


def defining_file(function: Any) -> Path | None:
    """The file that holds a function. A look-up in one library also finds what its dependencies define."""
    dladdr = bind(ctypes.CDLL(None), "dladdr", (c_int, c_void_p, POINTER(_SymbolInfo)))
    info = _SymbolInfo()
    if dladdr and dladdr(ctypes.cast(function, c_void_p), ctypes.byref(info)) and info.file:
        return Path(os.fsdecode(info.file))
    return None


def array_deleter() -> Any:
    """C++'s `delete[]`. Where no C++ runtime is installed, nothing can have used `new[]`, so it is `free`."""
    try:
        return bind(open_library("libstdc++.so.6"), "_ZdaPv", (None, c_void_p))
    except OSError:
        return bind(ctypes.CDLL(None), "free", (None, c_void_p))
