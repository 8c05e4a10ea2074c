"""A cell as the Python literal that it spells. The text is parsed and never evaluated."""

from __future__ import annotations

import ast
import math
from functools import lru_cache
from typing import Any

MAX_DEPTH = 32
_NAMES = {"inf": math.inf, "nan": math.nan, "true": True, "false": False, "none": None}


class HoldsCode(ValueError):
    """The cell would call something if it were evaluated, as TTK does."""


@lru_cache(maxsize=4096)
def parse(cell: str) -> Any:
    """Lists come back as tuples. Raises ValueError for anything but a literal."""
    try:
        tree = ast.parse(cell.strip(), mode="eval")
    except SyntaxError as error:
        raise ValueError(f"{cell[:60]!r} is not a Python literal ({error.msg})") from None
    except (RecursionError, MemoryError):
        raise ValueError(f"nested deeper than the limit of {MAX_DEPTH} levels") from None
    if any(isinstance(node, ast.Call) and _named_float(node) is None for node in ast.walk(tree)):
        raise HoldsCode(f"{cell[:60]!r} holds a call, and only literals are read")
    return _value(tree.body, MAX_DEPTH)


def _named_float(node: ast.expr | None) -> float | None:
    """As in `float("-inf")`."""
    match node:
        case ast.Call(func=ast.Name(id="float"), args=[ast.Constant(value=str() as text)], keywords=[]):
            return float(text) if text.lower().lstrip("+-") in ("inf", "nan") else None
    return None


def _value(node: ast.expr | None, levels: int) -> Any:
    if levels < 0:
        raise ValueError(f"nested deeper than the limit of {MAX_DEPTH} levels")
    if (number := _named_float(node)) is not None:
        return number
    match node:
        case ast.Constant(value=int() | float() | complex() | str() | None as value):
            return value
        case ast.Name(id=name) if name.lower() in _NAMES:
            return _NAMES[name.lower()]
        case ast.Name(id=name):
            raise ValueError(f"{name[:60]} is not a literal; text needs quotes")
        case ast.Tuple(elts=items) | ast.List(elts=items):
            return tuple(_value(item, levels - 1) for item in items)
        case ast.Dict(keys=keys, values=values):
            names = [_value(key, levels - 1) for key in keys]
            if not all(isinstance(name, str) for name in names) or len(set(names)) < len(names):
                raise ValueError("the keys of a dict must be distinct texts")
            return {name: _value(item, levels - 1) for name, item in zip(names, values, strict=True)}
        case ast.UnaryOp(op=ast.UAdd(), operand=operand):
            return _number(operand, levels)
        case ast.UnaryOp(op=ast.USub(), operand=operand):
            return -_number(operand, levels) or -0.0
        case ast.BinOp(left=real, op=ast.Add() | ast.Sub() as sign, right=ast.Constant(value=complex() as imaginary)):
            return _number(real, levels) + (imaginary if isinstance(sign, ast.Add) else -imaginary)
    raise ValueError("only literals are read, and this cell holds an expression")


def _number(node: ast.expr, levels: int) -> int | float | complex:
    value = _value(node, levels - 1)
    if not isinstance(value, int | float | complex):
        raise ValueError("a sign needs a number after it")
    return value
