"""An operator's spec, from its prototype in an aclnn header.

A header does not say which tensors are written. The signature marks only what aclnn's naming makes certain.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from harness.core.errors import CaseError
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

# What phase two takes: these, and now and then some of phase one's arguments again, given by their positions.
LaunchOrder = tuple[str | int, ...]
USUAL_LAUNCH: LaunchOrder = ("workspace", "size", "executor", "stream")


def find_prototype(op: str, folders: tuple[Path, ...]) -> OpSpec | None:
    """None where no header declares the operator in types that the harness knows."""
    return next(filter(None, (parse_prototype(op, *found) for found in _mentions(op, folders))), None)


def find_launch_order(op: str, folders: tuple[Path, ...]) -> LaunchOrder:
    """By the header that declares phase one. Raises CaseError where phase two wants what no caller has."""
    for header, text in _mentions(op, folders):
        if first := _declarations(f"{op}GetWorkspaceSize", text):
            second = _declarations(op, text)
            try:
                return _launch_order(first[:-2], second) if second else USUAL_LAUNCH
            except ValueError as error:
                raise CaseError(f"{op} was not called, because by {header} its second phase {error}") from None
    return USUAL_LAUNCH


def _launch_order(first: list[str], second: list[str]) -> LaunchOrder:
    planned, taken = ([_typed_name(declaration) for declaration in phase] for phase in (first, second))
    if len(taken) < len(USUAL_LAUNCH) or not taken[0][0].endswith("*"):
        raise ValueError("does not take a workspace, its size, an executor and a stream")
    roles: dict[int, str | int] = {0: "workspace", 1: "size"}
    for role, type_text, usual in (("executor", "aclOpExecutor*", 2), ("stream", "aclrtStream", len(taken) - 1)):
        roles[next((i for i, (given, _) in enumerate(taken) if given == type_text), usual)] = role
    repeated = [position for position in range(len(taken)) if position not in roles]
    all_in_order = [taken[position][0] for position in repeated] == [given for given, _ in planned]
    by_name = all(taken[position][1] and taken[position] in planned for position in repeated)
    if not (by_name or all_in_order):
        stray = next(second[i] for i in repeated if not taken[i][1] or taken[i] not in planned)
        raise ValueError(f"takes '{' '.join(stray.split())}', which the first does not")
    for ordinal, position in enumerate(repeated):
        roles[position] = planned.index(taken[position]) if by_name else ordinal
    return tuple(roles[position] for position in range(len(taken)))


def _typed_name(declaration: str) -> tuple[str, str]:
    """The type, whether or not the harness knows it, and the name."""
    words = _words(declaration)
    name = words.pop() if words[1:] and words[-1].isidentifier() and not _type_of(words) else ""
    return _type_of(words) or "".join(words), name


def _mentions(op: str, folders: tuple[Path, ...]) -> Iterator[tuple[Path, str]]:
    symbol = op.encode() + _PHASE_ONE
    for folder in folders:
        yield from (
            (header, text.decode("utf-8-sig", "replace")) for header, text in _headers(folder) if symbol in text
        )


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


def _declarations(function: str, text: str) -> list[str]:
    """Those of its parameters."""
    code = _NOT_CODE.sub(" ", text.replace("\r\n", "\n"))
    match = re.search(rf"\b{re.escape(function)}\s*\(([^()]*)\)", code)
    return match[1].split(",") if match else []


def _words(declaration: str) -> list[str]:
    return [word for word in re.findall(r"\w+|\S", declaration.replace("std::", "")) if word not in _QUALIFIERS]


def parse_prototype(op: str, header: Path, text: str) -> OpSpec | None:
    declarations = _declarations(f"{op}GetWorkspaceSize", text)
    if len(declarations) < 2 or "*" not in declarations[-2] or "*" not in declarations[-1]:
        return None
    parameters: list[Parameter] = []
    likely_outputs = set()
    for position, declaration in enumerate(declarations[:-2]):
        type_name, name = _split(_words(declaration))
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
