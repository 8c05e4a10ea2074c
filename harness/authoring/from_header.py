"""The operators in an aclnn header."""

from __future__ import annotations

import re
from contextlib import suppress
from pathlib import Path

from harness.authoring.subject import Column, Subject
from harness.core import dtypes, headers
from harness.core.dtypes import DType
from harness.core.errors import HarnessError
from harness.core.opspec import OpSpec, with_roles
from harness.core.text import read_text
from harness.registry.names import Registry

_ASSUMED = (dtypes.FP16, dtypes.BF16, dtypes.FP32)
_DTYPE_WORD = re.compile(
    r"(?<![A-Za-z0-9_])(?:B?FLOAT\d*|BF16|FP\d+|DOUBLE|U?INT\d+|BOOL|COMPLEX\d+)(?![A-Za-z0-9_])", re.I
)


def subjects_in(header: Path, registry: Registry) -> list[Subject]:
    text = read_text(header)
    names = dict.fromkeys(re.findall(r"\b(acl\w+)GetWorkspaceSize\s*\(", text))
    specs = [spec for name in names if (spec := headers.parse_prototype(name, header, text))]
    if not specs:
        problem = (
            f"{next(iter(names))} takes a C type that a case cannot give"
            if names
            else "it declares no aclnnXGetWorkspaceSize"
        )
        raise HarnessError(f"no suite can be written from {header}: {problem}")
    return [_subject(spec, header, text, registry.spec(spec.name)) for spec in specs]


def _subject(spec: OpSpec, header: Path, text: str, declared: OpSpec) -> Subject:
    signature = with_roles(spec, declared)
    tensors = [each for each in signature.parameters if each.type in ("tensor", "tensors")]
    # The comment that precedes the prototype.
    comment = (
        text[: text.index(f"{spec.name}GetWorkspaceSize(")].rpartition(");")[2]
        if f"{spec.name}GetWorkspaceSize(" in text
        else ""
    )
    documented = {each.name: _documented(comment, (each.aliases or (each.name,))[0]) for each in tensors}
    first = signature.first_tensor
    if documented.get(first):
        leading, note = documented[first], "The dtypes are those in the header's comment."
    elif declared.leading_dtypes():
        leading, note = declared.leading_dtypes(), "The header names no dtypes: these are the declared operator's."
    else:
        leading, note = _ASSUMED, "The header names no dtypes: these are assumed."
    columns = tuple(
        Column({name: own[0] for name, own in documented.items() if own and dtype not in own} | {first: dtype})
        for dtype in leading
    )
    return Subject(spec.name, header, signature, columns, leading is not _ASSUMED, notes=(note,))


def _documented(comment: str, name: str) -> tuple[DType, ...]:
    entry = re.search(rf"@param\s*(?:\[[^\]]*\])?\s*{re.escape(name)}(?![A-Za-z0-9_])(.*?)(?=@|\Z)", comment, re.S)
    found = []
    for word in _DTYPE_WORD.findall(entry[1]) if entry else ():
        with suppress(ValueError):
            found.append(dtypes.parse(word))
    return tuple(dict.fromkeys(found))
