"""Whole-number arithmetic over a case's dims. Python only parses it: the tree is walked here, and nothing is run."""

from __future__ import annotations

import ast
import math
import operator
import re
import warnings
from collections.abc import Callable, Mapping
from fractions import Fraction
from functools import lru_cache
from typing import Any

from harness.core.case import Derived
from harness.core.errors import suggest

MAX_CHARACTERS = 200
SYNTAX = "use whole numbers, dims, + - * / // % **, brackets, ceil, floor, min and max"

_MAX_BITS = 128
_OPERATORS: dict[type, Callable[[Any, Any], Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.FloorDiv: operator.floordiv,
    ast.Mod: operator.mod,
    ast.Pow: operator.pow,
}
_COMPARISONS: dict[type, Callable[[Any, Any], bool]] = {
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
}
_ROUNDINGS = {"ceil": math.ceil, "floor": math.floor}
_CHOICES = {"min": min, "max": max}
FUNCTIONS = (*_ROUNDINGS, *_CHOICES)


class BadArithmetic(ValueError):
    def __init__(self, message: str, suggestion: str = "") -> None:
        super().__init__(message)
        self.suggestion = suggestion


def words_in(text: str) -> set[str]:
    return set(re.findall(r"[^\W\d]\w*", text))


def evaluate(formula: str, dims: Mapping[str, int]) -> int:
    """A formula that mentions a dim gives a number that remembers it."""
    value = _Walk(formula, dims).number(_parse(formula))
    if value.denominator != 1:
        message = f"{formula} is {value}{_given(formula, dims)}, which is not a whole number"
        raise BadArithmetic(message, "round it with //, ceil or floor")
    return Derived(int(value), formula) if words_in(formula) & dims.keys() else int(value)


def holds(condition: str, dims: Mapping[str, int]) -> bool:
    tree = _parse(condition)
    if not isinstance(tree, ast.Compare) or not all(type(each) in _COMPARISONS for each in tree.ops):
        raise BadArithmetic(f"{condition!r} is not a comparison", "write it like K <= N or H % 16 == 0")
    values = [_Walk(condition, dims).number(side) for side in (tree.left, *tree.comparators)]
    return all(_COMPARISONS[type(each)](*values[i : i + 2]) for i, each in enumerate(tree.ops))


def _given(formula: str, dims: Mapping[str, int]) -> str:
    used = [f"{name}={value}" for name, value in dims.items() if name in words_in(formula)]
    return f" for {', '.join(used)}" if used else ""


@lru_cache(maxsize=4096)
def _parse(formula: str) -> ast.expr:
    if len(formula) > MAX_CHARACTERS:
        raise BadArithmetic(f"a formula is longer than the limit of {MAX_CHARACTERS} characters")
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            return ast.parse(formula.strip(), mode="eval").body
    except (SyntaxError, ValueError, MemoryError, RecursionError):
        is_split = formula.count("(") != formula.count(")")
        hint = "inside [ ] or { }, put a formula that has a comma in quotes" if is_split else SYNTAX
        raise BadArithmetic(f"{formula[:60]!r} is not arithmetic", hint) from None


class _Walk:
    def __init__(self, formula: str, dims: Mapping[str, int]) -> None:
        self._formula = formula
        self._dims = dims

    def number(self, node: ast.expr) -> Fraction:
        if isinstance(node, ast.Constant) and type(node.value) is int:
            return Fraction(node.value)
        if isinstance(node, ast.Name):
            if node.id not in self._dims:
                hint = suggest(node.id, self._dims) or f"give it under 'dims', as in dims: {{{node.id}: 8}}"
                raise BadArithmetic(f"unknown dim '{node.id}'", hint)
            return Fraction(int(self._dims[node.id]))
        if isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.USub | ast.UAdd):
            return self.number(node.operand) * (-1 if isinstance(node.op, ast.USub) else 1)
        if isinstance(node, ast.BinOp) and type(node.op) in _OPERATORS:
            return self._apply(node.op, self.number(node.left), self.number(node.right))
        if isinstance(node, ast.Call) and isinstance(node.func, ast.Name) and not node.keywords:
            if node.func.id in _ROUNDINGS and len(node.args) == 1:
                return Fraction(_ROUNDINGS[node.func.id](self.number(node.args[0])))
            if node.func.id in _CHOICES and len(node.args) > 1:
                return _CHOICES[node.func.id](map(self.number, node.args))
        raise BadArithmetic(f"{self._formula[:60]!r} is not whole-number arithmetic", SYNTAX)

    def _apply(self, operation: ast.operator, left: Fraction, right: Fraction) -> Fraction:
        if isinstance(operation, ast.Pow) and not (right.denominator == 1 and 0 <= right <= _MAX_BITS):
            raise self._bad(f"has an exponent that is not a whole number from 0 to {_MAX_BITS}")
        try:
            result = Fraction(_OPERATORS[type(operation)](left, right))
        except ZeroDivisionError:
            raise self._bad("divides by zero") from None
        if max(result.numerator.bit_length(), result.denominator.bit_length()) > _MAX_BITS:
            raise self._bad(f"goes beyond 2**{_MAX_BITS}")
        return result

    def _bad(self, what: str) -> BadArithmetic:
        return BadArithmetic(f"{self._formula} {what}{_given(self._formula, self._dims)}")
