"""Guards for the text that ATK plugins hand to `eval`: a case's `name`, and sometimes a string attribute.

A plugin does `eval(name)(*arguments)`, so a name is dangerous both for what it holds and for what it stands for.
"""

from __future__ import annotations

import ast
import builtins
import re
import sys
import unicodedata
import warnings
from collections.abc import Mapping
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

from harness.core.case import AttrSpec, Case, Constant, ListSpec
from harness.core.errors import CaseError

# Many suites use the name as a label, such as `MatMul_PT2.1-perf`. None of these characters can make a call.
_LABEL = re.compile(r"[\w.+/ -]*")
_SYSTEM_MODULES = re.compile(
    r"(?:^|\.)_?(?:os|sys|posix|subprocess|shutil|builtins|importlib|runpy|pickle|marshal|ctypes|socket|pathlib"
    r"|tempfile|io|pty|code|timeit|pdb|webbrowser|urllib|multiprocessing)\."
)
_SYSTEM_BUILTINS = ("eval", "exec", "open", "compile", "input", "breakpoint", "exit", "quit", "help")

_NUMERIC_LIBRARIES = ("numpy", "scipy", "tensorflow", "torchvision", "einops", "math")
_REACHES_OUTSIDE = re.compile(r"save|load|dump|file|write|read|open|txt|regex|memmap|test|lib|util|\bio\b|data", re.I)


@cache
def name_problem(name: str) -> str | None:
    """Why this name must not reach a plugin. It needs neither torch nor the plugin."""
    text = unicodedata.normalize("NFKC", name).strip()  # as Python reads identifiers
    if not _LABEL.fullmatch(text) or "__" in text or (" " in text and _parse(text)):
        return "could run code, because ATK plugins evaluate it"
    if text in _SYSTEM_BUILTINS or _SYSTEM_MODULES.search(text):
        return "is not an operator, and ATK plugins call what it names"
    return None


def holds_a_call(text: str) -> bool:
    tree = _parse(text) if "(" in text else None
    return tree is not None and any(isinstance(node, ast.Call) for node in ast.walk(tree))


def _parse(text: str) -> ast.AST | None:
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            return ast.parse(text.strip(), mode="eval")
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None


def check_case(case: Case, namespace: Mapping[str, Any]) -> None:
    """Raise CaseError if a plugin with these globals could run code by evaluating text from this case."""
    if not _uses_eval(namespace.get("__file__")):
        return
    for argument in case.arguments:
        for spec in argument.spec.items if isinstance(argument.spec, ListSpec) else (argument.spec,):
            if isinstance(spec, AttrSpec) and isinstance(spec.data, Constant) and holds_a_call(str(spec.data.value)):
                raise CaseError(f"{argument.name} would run code in a plugin that evaluates it")
    if case.api:
        _check_target(case.api, namespace)


def _check_target(name: str, namespace: Mapping[str, Any]) -> None:
    if problem := name_problem(name):
        raise CaseError(f"the name '{name}' {problem}")
    name = unicodedata.normalize("NFKC", name).strip()
    root, *attributes = name.split(".")
    # A module that the plugin imports inside a method is in sys.modules, or else it is not a loaded library.
    target = namespace.get(root, vars(builtins).get(root, sys.modules.get(root)))
    if target is None and root in sys.stdlib_module_names and attributes:
        raise CaseError(f"the name '{name}' is not an operator, and the plugin would call it")
    library = getattr(target, "__name__", root)
    for attribute in attributes:
        target = getattr(target, attribute, None)
    if callable(target) and not _only_computes(target, ".".join([library, *attributes]), namespace):
        raise CaseError(f"the name '{name}' is not an operator, and the plugin would call it")


@cache
def _uses_eval(file: str | None) -> bool:
    return file is not None and re.search(rb"(?<![.\w])(eval|exec)\s*\(", Path(file).read_bytes()) is not None


def _only_computes(target: Any, full_name: str, namespace: Mapping[str, Any]) -> bool:
    from harness.registry.torch_names import resolve

    library = full_name.partition(".")[0]
    home = getattr(target, "__module__", None) or type(target).__module__
    if home == namespace["__name__"] or full_name.startswith("torch_npu.npu_"):
        return True
    if library in _NUMERIC_LIBRARIES:
        return home.partition(".")[0] == library and not _REACHES_OUTSIDE.search(full_name)
    # A name that the plugin took with `from torch... import` is known by where it was defined.
    for path in (full_name, f"{home}.{full_name}", f"torch.nn.{full_name}"):
        with suppress(CaseError):
            if resolve(path) == target:
                return True
    return False
