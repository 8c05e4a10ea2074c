"""The built-in names and signatures, readable without importing torch.

catalog.json is generated from the registry: `python -m harness.registry.catalog` rewrites it.
"""

from __future__ import annotations

import json
from functools import cache
from pathlib import Path
from typing import Any

from harness.core.signature import Signature
from harness.registry.names import Kind, Registry, shared_registry

PATH = Path(__file__).with_name("catalog.json")
_KINDS: tuple[Kind, ...] = ("golden", "device", "torch", "standard")


@cache
def _catalog() -> dict[str, Any]:
    return json.loads(PATH.read_text(encoding="utf-8"))


def operators() -> dict[str, dict[str, str]]:
    """For each operator, whichever it has of a `signature` and a default `golden`, `device` and `torch`."""
    return _catalog()["operators"]


def names(kind: Kind) -> list[str]:
    return _catalog()[kind]


def signature(op: str) -> Signature | None:
    text = operators().get(op, {}).get("signature")
    return Signature.parse(text) if text else None


def operator_name(spelling: str) -> str:
    """`Scale` and `aclnnscale` as `aclnnScale`. The name of an operator that is not built in stays as it is."""
    spelling = spelling.strip().removesuffix("GetWorkspaceSize")
    if spelling in operators():
        return spelling
    return _by_plain_name().get(spelling.lower().removeprefix("aclnn"), spelling)


@cache
def _by_plain_name() -> dict[str, str]:
    return {op.lower().removeprefix("aclnn"): op for op in operators()}


def describe_operator(registry: Registry, op: str) -> dict[str, str]:
    kernel = registry.find("kernel", op)
    described = {"signature": str(kernel.value.signature)} if kernel else {}
    return described | {kind: name for kind in _KINDS if (name := registry.default(kind, op))}


def render(registry: Registry) -> str:
    rows = ",\n".join(
        f"  {json.dumps(op)}: {json.dumps(describe_operator(registry, op))}" for op in registry.operators()
    )
    lists = "".join(f',\n"{kind}": {json.dumps(registry.names(kind), indent=2)}' for kind in _KINDS)
    return f'{{"operators": {{\n{rows}\n}}{lists}}}\n'


if __name__ == "__main__":
    PATH.write_text(render(shared_registry()), encoding="utf-8")
