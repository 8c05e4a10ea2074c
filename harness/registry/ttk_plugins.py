"""Finding TTK's golden plugins, by their syntax alone."""

from __future__ import annotations

import ast
import os
import re
import warnings
from collections.abc import Collection
from pathlib import Path

from harness.core import opspec
from harness.core.text import MAX_FILE_BYTES, skim
from harness.registry.names import Registry

GOLDENS, SPECS, INPUTS = TABLES = ("__golden__", "__spec__", "__input__")
_MAX_BYTES = 4 * 2**20
# Some goldens ask another machine, which nobody expects of running a folder. This is a courtesy, and no sandbox.
_NETWORKED = re.compile(rb"^\s*(?:import|from)\s+(?:socket|requests|urllib|http)\b", re.MULTILINE)


def find(folder: Path, op: str) -> tuple[tuple[Path, ...], str] | None:
    """The plugin files in an operator's folder that serve `op`, and the golden's name. An aclnn golden comes first."""
    plugins = _plugins(folder / "tests" / "assets")
    own = [key for keys in plugins.values() for key in keys if _plain(key) == _plain(op)]
    if not own:
        return None
    key = min(own, key=lambda key: not is_aclnn(key))
    return tuple(file for file, keys in plugins.items() if key in keys), key


def serving(case_file: Path) -> tuple[Path, ...]:
    """Those beside a case file or in its operator's `tests/assets` that serve an operator which it names.

    A built-in aclnn function keeps its golden unless the plugin is given.
    """
    tests = _tests_folder(case_file)
    plugins = (_plugins(tests / "assets") if tests else {}) | _plugins(case_file.parent)
    words = set(re.findall(r"\w+", skim(case_file, MAX_FILE_BYTES))) if plugins else set()
    return tuple(file for file, keys in plugins.items() if words.intersection(keys) - opspec.built_in().keys())


def operator_folder(case_file: Path) -> Path | None:
    tests = _tests_folder(case_file)
    return tests and Path(os.path.normpath(tests / ".."))


def table_keys(tree: ast.Module, tables: Collection[str] = TABLES) -> dict[str, str]:
    """The operators in these tables, each with the name of its function or class."""
    found = {}
    for statement in tree.body:
        if isinstance(statement, ast.Assign | ast.AnnAssign) and isinstance(table := statement.value, ast.Dict):
            target = statement.targets[0] if isinstance(statement, ast.Assign) else statement.target
            for part in ast.walk(table) if getattr(target, "id", None) in tables else ():
                for key, value in zip(part.keys, part.values, strict=True) if isinstance(part, ast.Dict) else ():
                    if isinstance(key, ast.Constant) and isinstance(value, ast.Constant | ast.Name):
                        found[str(key.value)] = str(value.value) if isinstance(value, ast.Constant) else value.id
    return {key: name for key, name in found.items() if key.isidentifier()}  # a dotted one is a torch function


def add_golden(registry: Registry, key: str, name: str, golden: object, file: str) -> None:
    """Under its key and its function's name. A kernel need not take what a built-in aclnn function of its name does."""
    op = operator_of(key)
    is_default = is_aclnn(key) or not (op in opspec.built_in() or registry.spec(op).golden)
    registry.add("golden", key, golden, file, op if is_default else None)
    if not registry.find("golden", name):
        registry.add("golden", name, golden, file)


def is_aclnn(key: str) -> bool:
    return key.startswith("aclnn")


def operator_of(key: str) -> str:
    """`aclnnRmsNorm` for the kernel `rms_norm`."""
    words = (word[:1].upper() + word[1:] for word in key.split("_"))
    return key if is_aclnn(key) else opspec.full_name("aclnn" + "".join(words))


def _plain(name: str) -> str:
    return name.lower().replace("_", "").removeprefix("aclnn")


def _tests_folder(case_file: Path) -> Path | None:
    """Relative where the case file's path is, even from inside the folder."""
    names = [parent.name for parent in case_file.resolve().parents][:4]
    if "tests" not in names:
        return None
    return Path(os.path.normpath(case_file.parent.joinpath(*[".."] * names.index("tests"))))


def _plugins(folder: Path) -> dict[Path, Collection[str]]:
    """Each with the operators that it serves."""
    found: dict[Path, Collection[str]] = {}
    for file in sorted(folder.glob("*.py")):
        source = file.read_bytes() if file.is_file() and file.stat().st_size <= _MAX_BYTES else b""
        if any(table.encode() in source for table in TABLES) and not _NETWORKED.search(source):
            try:
                with warnings.catch_warnings():
                    warnings.simplefilter("ignore")
                    found[file] = table_keys(ast.parse(source))
            except (SyntaxError, ValueError):  # importing it will say so, where passing it over would change the golden
                found[file] = re.findall(r"""["'](\w+)["']""", source.decode("latin-1"))
    return found
