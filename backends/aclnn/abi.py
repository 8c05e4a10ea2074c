"""The C types of aclnn, and the check of an argument list against a signature."""

from __future__ import annotations

import ctypes
from collections.abc import Sequence
from typing import Any

from harness.core import dtypes
from harness.core.errors import CaseError, briefly
from harness.core.signature import C_NAMES, DESCRIPTOR_TYPES, INTEGER_TYPES, Parameter, Signature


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
    return C_TYPES[kind].from_buffer_copy(ctypes.c_void_p(handle))  # several times quicker than ctypes.cast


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
    raise CaseError(f"{briefly(value)} cannot be passed as {C_NAMES.get(type_name, type_name)}")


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
