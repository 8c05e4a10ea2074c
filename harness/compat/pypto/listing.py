"""Finding the tests in a PyPTO test file from its syntax tree, running none of it."""

from __future__ import annotations

import ast
import re
import warnings
from collections.abc import Iterator
from pathlib import Path

from harness.core.errors import InvalidFiles, Problem

MAX_BYTES = 4 << 20
_IMPORTS_BUILDER = re.compile(
    rb"^(?:\xef\xbb\xbf)?[ \t]*(?:from|import)[ \t][\w. \t]*\bpypto_test\b", flags=re.MULTILINE
)


def is_builder_test(path: Path) -> bool:
    """Whether pytest would collect the file and it imports TestBuilder's module. Broken syntax makes no difference."""
    name = path.stem.lower()
    if not (name.startswith("test") or name.endswith("_test")):
        return False
    try:
        with path.open("rb") as file:
            return _IMPORTS_BUILDER.search(file.read(MAX_BYTES)) is not None
    except OSError:
        return True  # it may be one, and reading it says what is wrong


def list_tests(path: Path) -> dict[str, int]:
    """The line of each test by its name, which is `function` or `Class::method`."""
    try:
        with path.open("rb") as file:
            source = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise InvalidFiles([Problem(path, f"cannot be read: {error.strerror}")]) from None
    if len(source) > MAX_BYTES:
        raise InvalidFiles([Problem(path, f"is larger than the limit of {MAX_BYTES >> 20} MiB for a PyPTO test")])
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            module = ast.parse(source, str(path))
    except SyntaxError as error:
        raise InvalidFiles([Problem(path, f"is not valid Python: {error.msg}", error.lineno)]) from None
    except (ValueError, RecursionError, MemoryError) as error:
        raise InvalidFiles([Problem(path, f"is not valid Python: {error or 'it is nested too deeply'}")]) from None
    if not _IMPORTS_BUILDER.search(source):
        suggestion = "a PyPTO test imports TestBuilder from st.pypto_test, and a plugin is given with --plugin"
        raise InvalidFiles([Problem(path, "is not a PyPTO TestBuilder test", suggestion=suggestion)])

    tests: dict[str, int] = {}
    problems = []
    for name, line in _tests(module.body):
        if name in tests:
            problems.append(Problem(path, f"replaces the test on line {tests[name]}", line, name, "rename one of them"))
        tests[name] = line
    if not tests:
        problems.append(Problem(path, "holds no test", suggestion="write a function whose name starts with 'test'"))
    if problems:
        raise InvalidFiles(problems)
    return tests


def _tests(body: list[ast.stmt], prefix: str = "") -> Iterator[tuple[str, int]]:
    for node in body:
        if isinstance(node, ast.FunctionDef) and node.name.startswith("test"):
            yield prefix + node.name, node.lineno
        elif isinstance(node, ast.ClassDef) and node.name.startswith("Test"):
            yield from _tests(node.body, f"{prefix}{node.name}::")
