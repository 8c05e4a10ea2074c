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

    Its parameters come from `signature`, or from its prototype in an aclnn `header`. `dtypes` lists what the first
    tensor may be: dtype names, `floats`, `ints`, `uints`, `complex`, `fp8`. `standard` serves cases that name none.
    """
    registry, file = layer_for()
    if header is not None:
        if signature:
            raise CaseError(f"give {name} a signature or a header, not both")
        declared = headers.parse_prototype(name, Path(header), read_text(Path(header)))
        if declared is None:
            raise CaseError(f"{header} does not declare {name}GetWorkspaceSize in types that the harness knows")
        facts = {field: getattr(declared, field) for field in ("signature", "file", "likely_outputs", "dtypes")}
        registry.declare(name, **facts)
    declare_operator(registry, file, name, signature, dtypes)
    if standard:
        registry.declare(name, standard=StandardSpec(standard))


def declare_operator(registry: Registry, file: str, name: str, signature: str | None, dtypes: str) -> None:
    if signature:
        registry.declare(name, signature=Signature.parse(signature), file=file, likely_outputs=frozenset(), dtypes={})
    if dtypes:
        known = registry.spec(name).signature
        if not known:
            raise CaseError(f"{name} needs a signature before its dtypes, such as 'tensor x, out y'")
        registry.declare(name, dtypes=opspec.leading_combination(known, dtypes))
