"""Declaring an operator from a plugin or a program."""

from __future__ import annotations

import os
from pathlib import Path

from harness.core import headers, opspec
from harness.core.case import StandardSpec
from harness.core.errors import CaseError
from harness.core.signature import Signature
from harness.core.text import read_text
from harness.registry.names import Registry, layer_for


def operator(
    name: str,
    signature: str | None = None,
    *,
    header: str | os.PathLike[str] | None = None,
    dtypes: str = "",
    standard: str | None = None,
) -> None:
    """Say what an operator is, whether or not it has a kernel here. What is left out stays as it was.

    Its parameters come from `signature`, or from its prototype in an aclnn `header`, whose path starts at the
    plugin's folder. `dtypes` lists what the first tensor may be: dtype names, `floats`, `ints`, `uints`, `complex`,
    `fp8`. `standard` serves cases that name none.
    """
    declare_operator(*layer_for(), name, signature, header, dtypes, standard)


def declare_operator(
    registry: Registry,
    file: str,
    name: str,
    signature: str | None = None,
    header: str | os.PathLike[str] | None = None,
    dtypes: str | None = None,
    standard: str | None = None,
) -> None:
    registry.declare(name)
    if header and signature:
        raise CaseError(f"give {name} a signature or a header, not both")
    if header:
        path = Path(file).parent / header
        parsed = headers.parse_prototype(name, path, read_text(path))
        if parsed is None:
            raise CaseError(f"{path} does not declare {name}GetWorkspaceSize in types that the harness knows")
        registry.declare(name, signature=parsed.signature, file=file, likely_outputs=parsed.likely_outputs, dtypes={})
    if signature:
        registry.declare(name, signature=Signature.parse(signature), file=file, likely_outputs=frozenset(), dtypes={})
    if dtypes:
        if not (known := registry.spec(name).signature):
            raise CaseError(f"{name} needs a signature before its dtypes, such as 'tensor x, out y'")
        registry.declare(name, dtypes=opspec.leading_combination(known, dtypes))
    if standard:
        registry.declare(name, standard=StandardSpec(standard))
