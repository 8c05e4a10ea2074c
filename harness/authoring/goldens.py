"""Where a new suite's golden may come from, the likeliest first."""

from __future__ import annotations

import keyword
import re
import textwrap
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, reduce
from pathlib import Path

import torch

from harness.authoring.draft import Fields
from harness.authoring.subject import Subject
from harness.core import opspec
from harness.core.errors import CaseError, HarnessError
from harness.core.signature import Signature, plain
from harness.registry import torch_names, ttk_plugins
from harness.registry.names import Registry

_SPACES = ("torch", "torch.nn.functional", "torch.special", "torch.linalg")
_SYNONYMS = {"axis": "dim", "axes": "dim", "dims": "dim", "epsilon": "eps", "keepdims": "keepdim", "lambda": "lambd"}


@dataclass(frozen=True)
class Choice:
    fields: Fields  # of the suite
    note: str
    is_guess: bool = False  # and so dropped if no call suits both it and the operator
    is_stub: bool = False
    plugins: tuple[Path, ...] = ()  # that a run needs beside those that were given


def choices(subject: Subject, asked: str | None, registry: Registry) -> Iterator[Choice]:
    if asked:
        yield _asked_for(subject, asked, registry)
        return
    declared = registry.spec(subject.name)
    if declared.golden and (not declared.signature or _takes_as_many(subject.signature, declared.signature)):
        is_built_in = declared.golden == getattr(opspec.built_in().get(subject.name), "golden", None)
        note = f"The golden is {declared.golden}, " + (
            "the built-in one of that name." if is_built_in else "from a plugin."
        )
        yield Choice({"golden": declared.golden}, note, is_guess=is_built_in)
    if subject.folder and (found := ttk_plugins.find(subject.folder, subject.name)):
        yield Choice(
            {"golden": found[1]},
            f"The golden is {found[1]}, from the operator's own TTK plugin.",
            True,
            plugins=found[0],
        )
    unversioned = re.sub(r"V\d+$", "", subject.name.replace("aclnnInner", "aclnn", 1))
    for path in _torch_operators(unversioned.removeprefix("aclnn").removeprefix("Inplace")):
        if arguments := _torch_arguments(subject, path):
            note = f"The golden is {path}, chosen by its name: check that the operator means the same."
            yield Choice({"golden": path, "golden_args": arguments}, note, is_guess=True)
    twin = opspec.built_in().get(opspec.full_name(unversioned))
    if twin and twin.golden and twin.name != subject.name and _takes_as_many(subject.signature, twin.signature):
        yield Choice(
            {"golden": twin.golden},
            f"The golden is that of the built-in {twin.name}: check that it means the same.",
            True,
        )
    note = f"Every case that compares is an error until the golden in {plugin_name(subject)} is filled in."
    yield Choice({"golden": f"golden_{subject.stem}"}, note, is_stub=True)


def plugin_name(subject: Subject) -> str:
    return f"function_{subject.stem}.py"


def plugin_text(subject: Subject, with_stub: bool, declares: bool) -> str:
    lines = [f'"""{subject.name} for the harness."""', "", "import harness"]
    if declares:
        parts = textwrap.wrap(str(subject.signature), 110, drop_whitespace=False, break_long_words=False)
        lines += ["", "# A header does not say which tensors are written: check each `out`.", "harness.operator("]
        lines += [f'    "{subject.name}",', *(f'    "{part}"' for part in parts[:-1]), f'    "{parts[-1]}",', ")"]
    if with_stub:
        names = [each.name for each in subject.signature.inputs]
        usable = [name for name in names if not keyword.iskeyword(name)]
        results = ", ".join(each.name for each in subject.written)
        lines += ["", "", f'@harness.golden("golden_{subject.stem}")']
        lines += [f"def golden({', '.join(usable + ['**others'] * (usable != names))}):"]
        lines += [f'    """Return {results}, computed with torch."""']
        lines += [f'    raise NotImplementedError("the golden in {plugin_name(subject)} is not written yet")']
    return "\n".join(lines) + "\n"


def _asked_for(subject: Subject, name: str, registry: Registry) -> Choice:
    if "." not in name or registry.find("golden", name):
        return Choice({"golden": name}, f"The golden is {name}.")
    try:
        torch_names.resolve(name)
    except CaseError as error:
        raise HarnessError(f"--golden: {error}") from None
    arguments = _torch_arguments(subject, name)
    arguments = arguments or [each.name for each in subject.signature.inputs]
    return Choice({"golden": name, "golden_args": arguments}, f"The golden is {name}.")


def _takes_as_many(mine: Signature, theirs: Signature) -> bool:
    """The same kinds of argument in the same order, whether a number comes plain or as an aclScalar."""
    kinds = (
        [(each.type if "tensor" in each.type else "", each.is_pure_output) for each in signature.parameters]
        for signature in (mine, theirs)
    )
    return next(kinds) == next(kinds)


@cache
def _by_plain_name(space: str) -> dict[str, str]:
    module = reduce(getattr, space.split(".")[1:], torch)
    return {name.replace("_", ""): name for name in dir(module) if name.islower() and "_" not in (name[0], name[-1])}


def _torch_operators(name: str) -> Iterator[str]:
    for space in _SPACES:
        if found := _by_plain_name(space).get(name.lower()):
            try:
                torch_names.resolve(f"{space}.{found}")
            except CaseError:
                continue
            yield f"{space}.{found}"


def _torch_arguments(subject: Subject, path: str) -> list[str] | None:
    """Tensors by position, and each parameter under torch's name for it. None where one has none."""
    known = torch_names.keywords(path)
    tensors = [each.name for each in subject.tensors]
    own = {
        each.name: known.get(plain(each.name)) or known.get(_SYNONYMS.get(plain(each.name), ""))
        for each in subject.parameters
    }
    if list(own.values()) == [None]:  # the only parameter can only come next
        return [*tensors, *own]
    return None if None in own.values() else [*tensors, *(f"{theirs}={name}" for name, theirs in own.items())]
