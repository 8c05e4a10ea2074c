"""Executors are copied from each other, and so import parts of ATK that they never use. Those need not exist."""

from __future__ import annotations

import ast
import linecache
import sys
from typing import Any


def is_unused(name: str) -> bool:
    """Whether an import statement is asking for this dotted name, and its file never mentions what that binds."""
    frame: Any = sys._getframe(1)
    while frame and frame.f_globals.get("__name__", "").startswith(("importlib", "_frozen_importlib", __package__)):
        frame = frame.f_back
    if frame is None:
        return False
    linecache.checkcache(frame.f_code.co_filename)
    try:
        nodes = list(ast.walk(ast.parse("".join(linecache.getlines(frame.f_code.co_filename)))))
    except SyntaxError:  # it was edited meanwhile
        return False
    imports = (node for node in nodes if isinstance(node, ast.Import | ast.ImportFrom))
    bound = {
        alias.asname or alias.name.partition(".")[0]
        for node in imports
        if node.lineno <= frame.f_lineno <= (node.end_lineno or node.lineno)
        for alias in node.names
        if f"{_full_name(node, alias)}.".startswith(f"{name}.")
    }
    return bool(bound) and bound.isdisjoint({"*", *(node.id for node in nodes if isinstance(node, ast.Name))})


def _full_name(node: ast.Import | ast.ImportFrom, alias: ast.alias) -> str:
    return f"{node.module}.{alias.name}" if isinstance(node, ast.ImportFrom) else alias.name
