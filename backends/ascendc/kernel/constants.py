"""Whole-number constants in preprocessed C++: tiling keys and template arguments."""

from __future__ import annotations

import ast
import operator
import re
from collections.abc import Callable
from functools import cache

from harness.backends.ascendc.toolchain import CPP

_OPERATIONS: dict[type, Callable[[int, int], int]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.floordiv,
    ast.LShift: lambda value, bits: value << min(bits, 64),
    ast.RShift: operator.rshift,
    ast.BitOr: operator.or_,
    ast.BitAnd: operator.and_,
}
_CAST = re.compile(r"static_cast\s*<[^>]*>|\(\s*u?int(?:\d+_t)?\s*\)|\bu?int\d+_t(?=\s*\()|(?:\w*\s*::\s*)+")
_NUMBER = re.compile(r"\b(0[xX][0-9a-fA-F']+|0[bB][01']+|\d[\d']*)[uUlL]*\b")
_DEEPEST = 8


@cache
def dtype_names() -> dict[int, str]:
    """`FLOAT16` for 1, and so on."""
    return {int(number): name for name, number in re.findall(r"\bX\((\w+), (\d+),", _numbers_header())}


@cache
def dtype_bits() -> dict[int, int]:
    return {int(number): int(bits) for number, bits in re.findall(r"\bX\(\w+, (\d+), (\d+)", _numbers_header())}


@cache
def format_names() -> list[str]:
    return re.findall(r"\bX\((\w+)\)", _numbers_header())


def evaluate(expression: str, text: str, depth: int = 0) -> int:
    """`text` is searched for the named constants. Raises ValueError for anything but plain arithmetic."""

    def value(node: ast.expr) -> int:
        if isinstance(node, ast.Constant) and isinstance(node.value, int):
            return node.value
        if isinstance(node, ast.BinOp) and type(node.op) in _OPERATIONS:
            return _OPERATIONS[type(node.op)](value(node.left), value(node.right)) % 2**64
        if isinstance(node, ast.Name) and node.id in _known():
            return _known()[node.id]
        if isinstance(node, ast.Name) and depth < _DEEPEST:
            given = {found.strip() for found in re.findall(rf"\b{node.id}\s*=(?!=)([^;,}}]+)", text)}
            if len(given) == 1:
                return evaluate(given.pop(), text, depth + 1)
        raise ValueError(expression)

    plain = _NUMBER.sub(lambda found: re.sub(r"^0(?=\d)", "0o", found[1].replace("'", "")), _CAST.sub("", expression))
    try:
        return value(ast.parse(" ".join(plain.split()), mode="eval").body)
    except (SyntaxError, ZeroDivisionError):
        raise ValueError(expression) from None


@cache
def _known() -> dict[str, int]:
    dtypes = {f"C_DT_{name}": number for number, name in dtype_names().items()}
    return dtypes | {f"C_FORMAT_{name}": number for number, name in enumerate(format_names())} | {"true": 1, "false": 0}


def _numbers_header() -> str:
    return (CPP / "host" / "include" / "npu_host" / "numbers.h").read_text("utf-8")
