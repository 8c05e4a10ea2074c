"""What plugins declare, read from their syntax. `list` and `check` run nothing, and that includes plugins."""

from __future__ import annotations

import ast
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from harness.core.errors import CaseError, HarnessError
from harness.core.signature import Signature
from harness.registry import ttk_plugins
from harness.registry.names import Kind, Registry, program_registry
from harness.registry.operators import declare_operator

_COMPUTED: Any = object()  # an argument whose value only running the plugin would show
_EXECUTOR_KINDS: dict[str, Kind] = {
    "golden": "golden",
    "device": "device",
    "torch_executor": "torch",
    "prepare": "prepare",
}
_MAX_BYTES = 4 * 2**20


@dataclass
class Declarations:
    registry: Registry  # the plugins' entries have no values
    has_unknown_names: bool = False  # of goldens, executors or standards
    has_unknown_operators: bool = False  # any operator may be declared anew, or have an executor of its own


def read_declarations(plugins: tuple[Path, ...]) -> Declarations:
    found = Declarations(program_registry())
    visited: set[Path] = set()
    for plugin in plugins:
        for file, tree in _modules(plugin, plugin.parent, visited):
            found.registry = Registry(found.registry)
            if tree is None:  # running its cases will say what is wrong with it
                found.has_unknown_names = found.has_unknown_operators = True
                continue
            for function, arguments, keywords in _calls(tree):
                _take(found, str(file), function, arguments, keywords)
            for key, name in ttk_plugins.table_keys(tree, (ttk_plugins.GOLDENS, ttk_plugins.SPECS)).items():
                ttk_plugins.add_golden(found.registry, key, name, None, str(file))
    return found


def _take(found: Declarations, file: str, function: str, arguments: list[Any], keywords: dict[Any, Any]) -> None:
    registry = found.registry
    name = arguments[0] if arguments else keywords.get("op" if function == "kernel" else "name", _COMPUTED)
    if function in ("operator", "kernel"):
        signature = arguments[1] if arguments[1:] else keywords.get("signature")
        if not isinstance(name, str) or None in keywords:
            found.has_unknown_operators = True
            return
        given = {"signature": signature, **{key: keywords.get(key) for key in ("header", "dtypes", "standard")}}
        try:
            declare_operator(registry, file, name, **{key: v for key, v in given.items() if v is not _COMPUTED})
            is_known = _COMPUTED not in (signature, given["header"])
        except (CaseError, HarnessError, TypeError, ValueError, AttributeError):
            is_known = False
        if not is_known:
            registry.declare(name, signature=Signature())
        return
    op = keywords.get("op", _COMPUTED if None in keywords else None)
    found.has_unknown_names |= not isinstance(name, str)
    found.has_unknown_operators |= function == "device" and op is _COMPUTED
    # ATK's `register` serves several kinds, which only the class that it decorates tells apart.
    kinds: list[Kind] = ["golden", "device", "standard"] if function == "register" else [_EXECUTOR_KINDS[function]]
    for kind in kinds:
        registry.add(kind, name if isinstance(name, str) else "?", None, file, op if isinstance(op, str) else None)


def _modules(file: Path, folder: Path, visited: set[Path]) -> Iterator[tuple[Path, ast.Module | None]]:
    """The modules beside a plugin that it imports, and then the plugin. None for one that cannot be parsed."""
    if file.resolve() in visited:
        return
    visited.add(file.resolve())
    try:
        tree = ast.parse(file.read_bytes()) if file.stat().st_size <= _MAX_BYTES else None
    except (OSError, SyntaxError, ValueError, RecursionError, MemoryError):
        tree = None
    for dotted in _imports(tree).values() if tree else ():
        parts = dotted.split(".")
        for start in {folder, file.parent}:
            for stem in (start.joinpath(*parts[:length]) for length in range(1, len(parts) + 1)):
                for module in (Path(f"{stem}.py"), stem / "__init__.py"):
                    yield from _modules(module, folder, visited) if module.is_file() else ()
    yield file, tree


def _imports(tree: ast.Module) -> dict[str, str]:
    """Each imported name, and the dotted path that it stands for."""
    names = {}
    for node in ast.walk(tree):
        if isinstance(node, ast.Import | ast.ImportFrom):
            package = f"{node.module}." if isinstance(node, ast.ImportFrom) and node.module else ""
            for alias in node.names:
                names[alias.asname or alias.name.replace("*", package + "*")] = package + alias.name
    return names


def _calls(tree: ast.Module) -> Iterator[tuple[str, list[Any], dict[Any, Any]]]:
    """The calls that register something, in the order of their lines, with their arguments' values."""
    imports, values = _imports(tree), _Values(tree)
    calls = (node for node in ast.walk(tree) if isinstance(node, ast.Call))
    for call in sorted(calls, key=lambda call: call.lineno):
        if isinstance(call.func, ast.Attribute) and isinstance(call.func.value, ast.Name):
            dotted = f"{imports.get(call.func.value.id, '')}.{call.func.attr}"
        elif isinstance(call.func, ast.Name):
            dotted = imports.get(call.func.id) or ("harness." * ("harness.*" in imports) + call.func.id)
        else:
            continue
        package, _, function = dotted.rpartition(".")
        is_ours = package == "harness" and function in ("operator", "kernel", *_EXECUTOR_KINDS)
        if is_ours or (function == "register" and package.partition(".")[0] == "atk"):
            yield function, [*map(values.of, call.args)], {each.arg: values.of(each.value) for each in call.keywords}


class _Values:
    """Literals, and the module's names that are bound once to one."""

    def __init__(self, tree: ast.Module) -> None:
        bound = [n.id for n in ast.walk(tree) if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)]
        bound += [node.arg for node in ast.walk(tree) if isinstance(node, ast.arg)]
        self._constants = {
            target.id: statement.value
            for statement in tree.body
            if isinstance(statement, ast.Assign)
            for target in statement.targets
            if isinstance(target, ast.Name) and bound.count(target.id) == 1
        }

    def of(self, node: ast.expr) -> Any:
        node = self._constants.get(node.id, node) if isinstance(node, ast.Name) else node
        return node.value if isinstance(node, ast.Constant) else _COMPUTED
