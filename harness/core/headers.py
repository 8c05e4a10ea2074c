"""An operator's spec, from its prototype in an aclnn header.

A header does not say which tensors are written. The signature marks only what aclnn's naming makes certain.
"""

from __future__ import annotations

import re
from functools import cache
from pathlib import Path

from harness.core.opspec import OpSpec
from harness.core.signature import C_NAMES, Parameter, Signature

_TYPES = {c_name: name for name, c_name in C_NAMES.items()} | {
    "int": "int32",
    "unsigned": "uint32",
    "unsigned int": "uint32",
    "long": "int64",
    "long long": "int64",
    "unsigned long": "uint64",
    "size_t": "uint64",
    "_Bool": "bool",
    "aclFormat": "int32",
}
_QUALIFIERS = ("const", "volatile", "struct", "enum", "restrict", "__restrict", "__restrict__")
_NOT_CODE = re.compile(r"/\*.*?\*/|//[^\n]*|^[ \t]*#(?:\\\n|[^\n])*", re.DOTALL | re.MULTILINE)
_PHASE_ONE = b"GetWorkspaceSize"
_OUTPUT_NAME = re.compile(r"(out|output|result)s?\d*(Optional)?|.*(Out|Output|_out)(Optional)?")


def find_prototype(op: str, folders: tuple[Path, ...]) -> OpSpec | None:
    """None where no header declares the operator in types that the harness knows."""
    symbol = op.encode() + _PHASE_ONE
    for folder in folders:
        for header, text in _headers(folder):
            if symbol in text and (prototype := parse_prototype(op, header, text.decode("utf-8-sig", "replace"))):
                return prototype
    return None


@cache
def _headers(folder: Path) -> list[tuple[Path, bytes]]:
    """A file's name does not tell its operators: aclnn_add.h also declares aclnnInplaceAdd."""
    found = []
    for pattern in ("*.h", "aclnn/*.h", "aclnnop/**/*.h"):
        for header in sorted(folder.glob(pattern)):
            try:
                text = header.read_bytes()
            except OSError:  # a link into a package that is not installed
                continue
            if _PHASE_ONE in text:
                found.append((header, text))
    return found


def parse_prototype(op: str, header: Path, text: str) -> OpSpec | None:
    code = _NOT_CODE.sub(" ", text.replace("\r\n", "\n"))
    match = re.search(rf"\b{re.escape(op)}GetWorkspaceSize\s*\(([^()]*)\)", code)
    if not match:
        return None
    declarations = match[1].split(",")
    if len(declarations) < 2 or "*" not in declarations[-2] or "*" not in declarations[-1]:
        return None
    parameters: list[Parameter] = []
    likely_outputs = set()
    for position, declaration in enumerate(declarations[:-2]):
        words = re.findall(r"\w+|\S", declaration.replace("std::", ""))
        type_name, name = _split([word for word in words if word not in _QUALIFIERS])
        if type_name is None:
            return None
        name = name or f"arg{position}"
        is_tensor = type_name in ("tensor", "tensors")
        in_place = is_tensor and (name.endswith("Ref") or (position == 0 and op.startswith("aclnnInplace")))
        parameters.append(Parameter(name, type_name, "inout" if in_place else "in", name.endswith("Optional")))
        is_const = "const" in declaration.partition("*")[0].split()
        if is_tensor and not in_place and (not is_const or _OUTPUT_NAME.fullmatch(name)):
            likely_outputs.add(name)
    tensors = [parameter.name for parameter in parameters if parameter.type in ("tensor", "tensors")]
    if not any(parameter.is_written for parameter in parameters):
        likely_outputs.update(tensors[-1:])  # every operator writes something
    return OpSpec(op, Signature(tuple(parameters)), str(header), frozenset(likely_outputs))


def _split(words: list[str]) -> tuple[str | None, str]:
    """A declaration's signature type and its name, which C allows to be left out."""
    if unnamed := _type_of(words):
        return unnamed, ""
    return (_type_of(words[:-1]), words[-1]) if words and words[-1].isidentifier() else (None, "")


def _type_of(words: list[str]) -> str | None:
    return _TYPES.get(" ".join(words).replace(" *", "*"))
