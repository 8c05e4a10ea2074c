"""The names of ATK's `acl_wrapper` module. Plugins that import `*` from it also count on `ctypes`, `np` and `torch`."""

from __future__ import annotations

import ctypes

import numpy as np
import torch

from harness.backends.aclnn import abi
from harness.backends.aclnn.abi import (
    AclBoolArray,
    AclFloatArray,
    AclIntArray,
    AclScalar,
    AclScalarList,
    AclTensor,
    AclTensorList,
)
from harness.compat.atk.acl_types import (
    AclDataType,
    AclFormat,
    AclrtMemcpyKind,
    AclrtMemMallocPolicy,
    AclTensorlistStruct,
    AclTensorStruct,
)
from harness.compat.atk.entries import ATTR_TYPES
from harness.compat.atk.libraries import Acl, Aclnn, Ascendcl, Nnopbase
from harness.core import dtypes

__all__ = [
    "PYTYPE_TO_ACLTYPE",
    "PYTYPE_TO_CTYPE",
    "TORCH_TO_ACLTYPE",
    "AclBoolArray",
    "AclDataType",
    "AclFloatArray",
    "AclFormat",
    "AclIntArray",
    "AclScalar",
    "AclScalarList",
    "AclTensor",
    "AclTensorList",
    "AclTensorStruct",
    "AclTensorlistStruct",
    "AclnnStatus",
    "AclrtMemMallocPolicy",
    "AclrtMemcpyKind",
    "AclrtStream",
    "Int64",
    "OpExecutor",
    "TensorPtr",
    "Uint64",
    "VoidPtr",
    "acl",
    "aclnn",
    "ascendcl",
    "ctypes",
    "nnopbase",
    "np",
    "torch",
]


class OpExecutor(ctypes.Structure):
    pass


TensorPtr = abi.C_TYPES["tensor"]
Int64 = ctypes.c_int64
Uint64 = ctypes.c_uint64
VoidPtr = AclrtStream = ctypes.c_void_p
AclnnStatus = ctypes.c_int32

TORCH_TO_ACLTYPE = {f"torch.{dtype.torch_name}": AclDataType(dtype.acl) for dtype in dtypes.ALL}
PYTYPE_TO_ACLTYPE = {dtype.name: AclDataType(dtype.acl) for dtype in dtypes.ALL}
PYTYPE_TO_CTYPE = {spelling: abi.C_TYPES[name] for spelling, name in ATTR_TYPES.items() if name in abi.C_TYPES}

acl = Acl()
aclnn = Aclnn()
ascendcl = Ascendcl()
nnopbase = Nnopbase()
