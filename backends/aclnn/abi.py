"""The C types and status numbers of aclnn, and the check of an argument list against a signature."""

from __future__ import annotations

import ctypes
from collections.abc import Sequence
from typing import Any

from harness.core import dtypes
from harness.core.errors import CaseError
from harness.core.signature import C_NAMES, DESCRIPTOR_TYPES, INTEGER_TYPES, Parameter, Signature

PARAM_NULLPTR = 161001
PARAM_INVALID = 161002
RUNTIME_ERROR = 361001
INNER = 561000

STATUS_NAMES = {
    100000: "ACL_ERROR_INVALID_PARAM",
    100001: "ACL_ERROR_UNINITIALIZE",
    107000: "ACL_ERROR_RT_PARAM_INVALID",
    107001: "ACL_ERROR_RT_INVALID_DEVICEID",
    107002: "ACL_ERROR_RT_CONTEXT_NULL",
    PARAM_NULLPTR: "ACLNN_ERR_PARAM_NULLPTR",
    PARAM_INVALID: "ACLNN_ERR_PARAM_INVALID",
    200000: "ACL_ERROR_BAD_ALLOC",
    207000: "ACL_ERROR_RT_FEATURE_NOT_SUPPORT",
    207001: "ACL_ERROR_RT_MEMORY_ALLOCATION",
    207004: "ACL_ERROR_RT_NO_DEVICE",
    207006: "ACL_ERROR_RT_NO_PERMISSION",
    207018: "ACL_ERROR_RT_DEVICE_OOM",
    RUNTIME_ERROR: "ACLNN_ERR_RUNTIME_ERROR",
    507000: "ACL_ERROR_RT_INTERNAL_ERROR",
    507008: "ACL_ERROR_RT_SOC_VERSION",
    507010: "ACL_ERROR_RT_LOST_HEARTBEAT",
    507011: "ACL_ERROR_RT_MODEL_EXECUTE",
    507013: "ACL_ERROR_RT_SYS_DMA",
    507014: "ACL_ERROR_RT_AICORE_TIMEOUT",
    507015: "ACL_ERROR_RT_AICORE_EXCEPTION",
    507016: "ACL_ERROR_RT_AICORE_TRAP_EXCEPTION",
    507017: "ACL_ERROR_RT_AICPU_TIMEOUT",
    507018: "ACL_ERROR_RT_AICPU_EXCEPTION",
    507033: "ACL_ERROR_RT_DEV_SETUP_ERROR",
    507034: "ACL_ERROR_RT_VECTOR_CORE_TIMEOUT",
    507035: "ACL_ERROR_RT_VECTOR_CORE_EXCEPTION",
    507036: "ACL_ERROR_RT_VECTOR_CORE_TRAP_EXCEPTION",
    507042: "ACL_ERROR_RT_AICORE_TRAP_READ_OVERFLOW",
    507043: "ACL_ERROR_RT_AICORE_TRAP_WRITE_OVERFLOW",
    507044: "ACL_ERROR_RT_VECTOR_CORE_TRAP_READ_OVERFLOW",
    507045: "ACL_ERROR_RT_VECTOR_CORE_TRAP_WRITE_OVERFLOW",
    507046: "ACL_ERROR_RT_STREAM_SYNC_TIMEOUT",
    507047: "ACL_ERROR_RT_EVENT_SYNC_TIMEOUT",
    507048: "ACL_ERROR_RT_FFTS_PLUS_TIMEOUT",
    507049: "ACL_ERROR_RT_FFTS_PLUS_EXCEPTION",
    507053: "ACL_ERROR_RT_DEVICE_MEM_ERROR",
    507054: "ACL_ERROR_RT_HBM_MULTI_BIT_ECC_ERROR",
    507899: "ACL_ERROR_RT_DRV_INTERNAL_ERROR",
    INNER: "ACLNN_ERR_INNER",
    561001: "ACLNN_ERR_INNER_INFERSHAPE_ERROR",
    561002: "ACLNN_ERR_INNER_TILING_ERROR",
    561003: "ACLNN_ERR_INNER_FIND_KERNEL_ERROR",
    561101: "ACLNN_ERR_INNER_CREATE_EXECUTOR",
    561102: "ACLNN_ERR_INNER_NOT_TRANS_EXECUTOR",
    561103: "ACLNN_ERR_INNER_NULLPTR",
    561107: "ACLNN_ERR_INNER_OPP_PATH_NOT_FOUND",
    561108: "ACLNN_ERR_INNER_LOAD_JSON_FAILED",
    561112: "ACLNN_ERR_INNER_OPP_KERNEL_PKG_NOT_FOUND",
}


def status_text(status: int) -> str:
    return f"{status} ({STATUS_NAMES[status]})" if status in STATUS_NAMES else str(status)


def is_device_fault(status: int) -> bool:
    """Whether later calls in this process can no longer be trusted."""
    return status // 1000 == 507


class AclTensor(ctypes.Structure):
    pass


class AclTensorList(ctypes.Structure):
    pass


class AclScalar(ctypes.Structure):
    pass


class AclScalarList(ctypes.Structure):
    pass


class AclIntArray(ctypes.Structure):
    pass


class AclFloatArray(ctypes.Structure):
    pass


class AclBoolArray(ctypes.Structure):
    pass


# The ctypes type of each parameter type in a signature.
C_TYPES: dict[str, Any] = {
    "tensor": ctypes.POINTER(AclTensor),
    "tensors": ctypes.POINTER(AclTensorList),
    "scalar": ctypes.POINTER(AclScalar),
    "scalars": ctypes.POINTER(AclScalarList),
    "ints": ctypes.POINTER(AclIntArray),
    "floats": ctypes.POINTER(AclFloatArray),
    "bools": ctypes.POINTER(AclBoolArray),
    **{name: getattr(ctypes, f"c_{name}") for name in INTEGER_TYPES},
    "bool": ctypes.c_bool,
    "float": ctypes.c_float,
    "double": ctypes.c_double,
    "string": ctypes.c_char_p,
    "dtype": ctypes.c_int32,
}
_TYPE_NAMES = {c_type: name for name, c_type in reversed(C_TYPES.items())} | {ctypes.c_void_p: "pointer"}
_WHOLE = (*INTEGER_TYPES, "bool", "dtype")


def type_of(argument: Any) -> str | None:
    """The signature type of a ctypes value; `pointer` for an untyped one, None for anything else."""
    return _TYPE_NAMES.get(type(argument))


def pointer(kind: str, handle: int | None) -> Any:
    return ctypes.cast(ctypes.c_void_p(handle), C_TYPES[kind])


def handle_of(argument: Any) -> int | None:
    """The address in a pointer argument; None for NULL."""
    return ctypes.c_void_p.from_buffer_copy(argument).value


def fits(value: int, type_name: str) -> bool:
    low, high = dtypes.parse("int32" if type_name == "dtype" else type_name).integer_limits
    return low <= value <= high


def plain(value: Any, type_name: str) -> Any:
    """A Python value as a plain C argument. ctypes alone would wrap 300 into an int8_t without a word."""
    if type_name == "string" and isinstance(value, str):
        return ctypes.c_char_p(value.encode())
    if type_name in ("float", "double") and isinstance(value, int | float):
        return C_TYPES[type_name](value)
    if type_name in _WHOLE and isinstance(value, int | float):
        if value % 1 or not fits(int(value), type_name):
            raise CaseError(f"{value} does not fit {C_NAMES[type_name]}")
        return C_TYPES[type_name](int(value))
    raise CaseError(f"{value!r} cannot be passed as {C_NAMES.get(type_name, type_name)}")


def mismatch(signature: Signature, arguments: Sequence[Any]) -> str | None:
    """Why a C function with this signature would misread these arguments, if it would."""
    if len(arguments) != len(signature.parameters):
        return f"it takes {len(signature.parameters)} arguments ({signature.as_c()}) and got {len(arguments)}"
    for position, (parameter, argument) in enumerate(zip(signature.parameters, arguments, strict=True)):
        if not _is_read_rightly(parameter, argument):
            given = type_of(argument) or ""
            shown = C_NAMES.get(given, "void*")
            if given in (*_WHOLE, "float", "double"):
                shown += f" {argument.value}"
            return f"argument {position} ({parameter.name}) must be {C_NAMES[parameter.type]} and got {shown}"
    return None


def converted(signature: Signature, arguments: Sequence[Any]) -> list[Any]:
    """Arguments without a `mismatch`, each in exactly its parameter's C type."""
    results = []
    for parameter, argument in zip(signature.parameters, arguments, strict=True):
        c_type = C_TYPES[parameter.type]
        if type(argument) is c_type:
            results.append(argument)
        elif parameter.type in _WHOLE:
            results.append(c_type(argument.value if argument else 0))
        else:
            results.append(pointer(parameter.type, handle_of(argument)))
    return results


def same_kind(first: str, second: str) -> bool:
    """Whether two signature types differ at most in the width of a number."""
    return first == second or any(first in kind and second in kind for kind in (_WHOLE, ("float", "double")))


def same_bits(first: str | None, second: str) -> bool:
    """Whether two word-sized types differ only in sign. C code passes -1 for a uint64_t on purpose."""
    return {first, second} in ({"int32", "uint32"}, {"int64", "uint64"})


def _is_read_rightly(parameter: Parameter, argument: Any) -> bool:
    given, wanted = type_of(argument), parameter.type
    if given == wanted or same_bits(given, wanted):
        return True
    is_null = (given == "pointer" or given in DESCRIPTOR_TYPES) and not argument
    if wanted in DESCRIPTOR_TYPES or wanted == "string":
        return is_null or given == "pointer"
    # Whole numbers of any width share a register or stack slot, so one that fits arrives intact.
    # float and double differ in their bits, and travel in other registers.
    return wanted in _WHOLE and (is_null or (given in _WHOLE and fits(argument.value, wanted)))
