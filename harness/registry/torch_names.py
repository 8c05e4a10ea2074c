"""Goldens named by a dotted path. A case file may name a torch operator, and nothing else that can be called."""

from __future__ import annotations

import re
from collections.abc import Callable
from functools import cache, reduce
from typing import Any

from harness.core.case import Case, Inputs, ListSpec, Spec, TensorSpec
from harness.core.errors import CaseError, suggest
from harness.registry.backend import Golden, Mode

_PATH = re.compile(
    r"torch\.(?:(?P<space>nn\.functional|nn|linalg|special|fft|Tensor|_C\._nn)\.)?(?P<name>\w+)"
    r"|torch\.ops\.aten\.(?P<aten>\w+)(?:\.\w+)?",
    re.ASCII,
)
# Operators by torch's own tables, or plausible names for one, that touch files or run other code.
_NOT_COMPUTATIONS = re.compile(
    r"__\w*|from_file|_?print|save|load|compile|export|fork|wait|warn|breakpoint|manual_seed|seed|set_(?!$)\w+"
    r"|apply_|map2?_|register_\w+|share_memory_|backward"
)


def objection(path: str) -> str | None:
    """Why a dotted path cannot be a torch operator, as far as can be told without importing torch."""
    match = _PATH.fullmatch(path)
    if not match or _NOT_COMPUTATIONS.fullmatch(match["name"] or match["aten"]) or ".__" in path:
        return f"'{path}' is not a torch operator, and a case file may name no other code"
    return None


@cache
def resolve(path: str) -> Callable[..., Any]:
    """The torch operator, or the torch.nn layer, with this dotted name."""
    import torch

    if problem := objection(path):
        raise CaseError(problem)
    parent, _, name = path.rpartition(".")
    try:
        found: Any = reduce(getattr, path.split(".")[1:], torch)
    except (AttributeError, RuntimeError):
        hint = (
            "" if parent.startswith("torch.ops.") else suggest(name, dir(reduce(getattr, parent.split(".")[1:], torch)))
        )
        raise CaseError(f"torch {torch.__version__} has no {path}" + (f"; {hint}" if hint else "")) from None
    if parent == "torch.nn":
        is_operator = isinstance(found, type) and issubclass(found, torch.nn.Module)
    elif parent == "torch.nn.functional" and getattr(found, "__module__", "") == parent:
        is_operator = not name.startswith("_")
    else:
        is_operator = parent.startswith("torch.ops.") or hasattr(torch.ops.aten, name) or found in _overridable()
    if not (is_operator and callable(found)):
        raise CaseError(f"'{path}' is not a torch operator, and a case file may name no other code")
    return found


@cache
def _overridable() -> list[Any]:
    import torch

    return list(torch.overrides.get_testing_overrides())


class TorchGolden(Golden):
    """Calls a torch operator: by default with the tensors by position and the parameters by keyword."""

    reads = ("golden_args", "positional")

    def __init__(self, path: str, function: Callable[..., Any] | None = None) -> None:
        self._path = path
        self._function = function

    def __call__(self, case: Case, inputs: Inputs, mode: Mode) -> Any:
        function = self._function or resolve(self._path)
        positional, by_name = [], {}
        for item in case.golden_args or self._default_arguments(case):
            keyword, _, name = item.rpartition("=")
            if name not in inputs and case.golden_args:
                raise CaseError(f"golden_args names '{name}', which the case does not give")
            if not keyword:
                positional.append(inputs.get(name))
            elif inputs.get(name) is not None:
                by_name[keyword] = inputs[name]
        return function(*positional, **by_name)

    def _default_arguments(self, case: Case) -> list[str]:
        known = keywords(self._path)
        return [
            a.name if a.positional or _holds_tensors(a.spec) else f"{known.get(_plain(a.name), a.name)}={a.name}"
            for a in case.arguments
        ]


def _holds_tensors(spec: Spec) -> bool:
    if isinstance(spec, ListSpec):
        return any(isinstance(item, TensorSpec) for item in spec.items)
    return spec is None or isinstance(spec, TensorSpec)


def _plain(name: str) -> str:
    return name.lower().replace("_", "").removesuffix("optional")


@cache
def keywords(path: str) -> dict[str, str]:
    """aclnn writes `keepDim` and `kernelSize` where torch has `keepdim` and `kernel_size`."""
    import torch

    schemas = torch._C._jit_get_schemas_for_operator(f"aten::{path.rpartition('.')[2]}")
    return {_plain(argument.name): argument.name for schema in schemas for argument in schema.arguments}
