"""Declaring an operator from a plugin or a program."""

from __future__ import annotations

import os
from collections.abc import Mapping
from dataclasses import fields
from pathlib import Path
from typing import Any

from harness.core import headers, opspec
from harness.core.case import StandardSpec
from harness.core.errors import CaseError, unknown
from harness.core.opspec import Ties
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
    exact: bool | None = None,
    quantised: bool | None = None,
    ties: Mapping[str, Any] | None = None,
) -> None:
    """Say what an operator is, whether or not it has a kernel here. What is left out stays as it was.

    Its parameters come from `signature`, or from its prototype in an aclnn `header`, whose path starts at the
    plugin's folder. `dtypes` lists what the first tensor may be: dtype names, `floats`, `ints`, `uints`, `complex`,
    `fp8`. `standard` serves cases that name none.

    The rest is for `strict`: whether it only moves, casts, rounds, compares or selects; whether it is a quantiser;
    and which indices may break ties in any order, as in `{"indices": "out", "of": "x", "along": "dim"}`.
    """
    registry, file = layer_for()
    declare_operator(registry, file, name, signature, header, dtypes, standard)
    traits = {"exact": exact, "quantised": quantised}
    registry.declare(name, **{key: bool(value) for key, value in traits.items() if value is not None})
    if ties is not None:
        registry.declare(name, ties=_ties(name, registry.spec(name).signature, ties) if ties else None)


def _ties(name: str, signature: Signature, given: Mapping[str, Any]) -> Ties:
    keys = [field.name for field in fields(Ties)]
    if not isinstance(given, Mapping) or not {"indices", "of"} <= given.keys():
        raise CaseError(f"the ties of {name} need 'indices' and 'of', as in {{'indices': 'out', 'of': 'x'}}")
    parameters = [parameter.name for parameter in signature.parameters]
    for key, value in given.items():
        if key not in keys:
            raise CaseError(f"the ties of {name}: {unknown('key', str(key), keys)}")
        if parameters and value not in parameters and not (key == "along" and isinstance(value, int)):
            raise CaseError(f"the ties of {name}: {unknown('parameter', str(value), parameters)}")
    return Ties(**given)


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
