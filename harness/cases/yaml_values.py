"""Reading one node as text, a number, a shape and so on. Each raises Invalid with what it expected."""

from __future__ import annotations

import math
import re
from collections.abc import Callable, Collection
from typing import Any, TypeVar

from harness.cases import arithmetic
from harness.core import dtypes
from harness.core.case import Derived, Number, Shape
from harness.core.errors import suggest
from harness.core.yaml_nodes import NULL_WORDS, Invalid, Node

T = TypeVar("T")
Literal = Number | complex | bool | str

MAX_RANK = 32
_FLAGS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}
_INTEGER = re.compile(r"[-+]?(?:[0-9][0-9_]{0,400}|0x[0-9a-f_]{1,100}|0o[0-7_]{1,100}|0b[01_]{1,400})")
_REAL = r"(?:(?:[0-9][0-9_]*(?:\.[0-9_]*)?|\.[0-9]+)(?:e[-+]?[0-9]+)?|inf|nan)"
_FLOAT = re.compile(rf"[-+]?{_REAL}")
_COMPLEX = re.compile(rf"[-+]?(?:{_REAL}[-+])?{_REAL}j")
_NON_FINITE = re.compile(r"([-+]?)\.?(inf|nan)(?:inity)?")
_POWER = re.compile(r"([-+]?)([0-9]{1,3}) ?\*\* ?([-+]?[0-9]{1,4})")


def describe(node: Node) -> str:
    if not node.is_text:
        return "a list" if node.is_list else "a mapping"
    if isinstance(node.number, Derived):
        return f"{node.number.formula}, which is {node.number}"
    return "nothing" if node.is_null else repr(node.value[:60])


def mapping(node: Node, example: str = "") -> dict[str, Node]:
    if not node.is_mapping:
        raise Invalid(node, f"expected a mapping, found {describe(node)}", example and f"write it like {example}")
    return node.value


def sequence(node: Node, example: str = "") -> list[Node]:
    if not node.is_list:
        raise Invalid(node, f"expected a list, found {describe(node)}", example and f"write it like {example}")
    return node.value


def text(node: Node) -> str:
    """As written, so that `010`, `1.10`, `no` and dates are names like any other."""
    if not node.is_text or node.is_null or not node.value.strip():
        raise Invalid(node, f"expected text, found {describe(node)}")
    return node.value


def texts(node: Node) -> tuple[str, ...]:
    """A list of texts, or one alone."""
    return tuple(map(text, node.value)) if node.is_list else (text(node),)


def choice(node: Node, what: str, known: Collection[str]) -> str:
    word = text(node).lower()
    if word not in known:
        raise Invalid(node, f"unknown {what} {describe(node)}", suggest(word, known))
    return word


def flag(node: Node) -> bool:
    if not node.is_text or node.value.lower() not in _FLAGS:
        raise Invalid(node, f"expected true or false, found {describe(node)}")
    return _FLAGS[node.value.lower()]


def dtype(node: Node) -> dtypes.DType:
    if node.is_list:
        raise Invalid(node, "expected one dtype, found a list", "for several, write matrix: {dtype: [fp16, fp32]}")
    return _parsed(node, dtypes.parse)


def memory_format(node: Node) -> str:
    return _parsed(node, dtypes.parse_format)


def _parsed(node: Node, parse: Callable[[str], T]) -> T:
    try:
        return parse(text(node))
    except ValueError as error:
        message, _, suggestion = str(error).rpartition("; ")
        raise Invalid(node, message, suggestion) from None


def parse_literal(written: str) -> Literal:
    """The truth value or number that unquoted text spells, or else the text. ValueError where it is ambiguous."""
    word = written.strip().lower()
    if _INTEGER.fullmatch(word):
        if re.fullmatch(r"[-+]?0[0-9_]+", word):
            raise ValueError(f"{written} could be octal or decimal")
        return int(word, 0)
    if word in _FLAGS:
        return _FLAGS[word]
    if match := _NON_FINITE.fullmatch(word):
        return math.nan if match[2] == "nan" else float(match[1] + "inf")
    if _FLOAT.fullmatch(word):
        if math.isinf(value := float(word)):
            raise ValueError(f"{written[:60]} is beyond the largest float")
        return value
    if match := _POWER.fullmatch(word):
        try:
            power = int(match[2]) ** int(match[3])
            float(power)
        except ArithmeticError:
            raise ValueError(f"{written} is beyond the largest float") from None
        return -power if match[1] == "-" else power
    return complex(word) if _COMPLEX.fullmatch(word) else written


def is_plain_text(written: str) -> bool:
    """Whether text needs no quotes to be read as itself."""
    try:
        return written.isprintable() and written not in NULL_WORDS and isinstance(parse_literal(written), str)
    except ValueError:
        return False


def literal(node: Node) -> Literal:
    """A value whose type only its spelling tells. Quotes make it text."""
    if not node.is_text or node.is_null:
        raise Invalid(node, f"expected a single value, found {describe(node)}")
    return node.value if node.quoted else _unquoted(node)


def _unquoted(node: Node) -> Literal:
    if node.number is not None:
        return node.number
    try:
        return parse_literal(node.value)
    except ValueError as error:
        raise Invalid(node, str(error), "write a plain decimal number, or put text in quotes") from None


def element(node: Node) -> Number | complex | bool:
    """What a tensor can hold. Quotes make no difference, since text cannot be meant."""
    value = _unquoted(node) if node.is_text else ""
    if not isinstance(value, str):
        return value
    try:
        return arithmetic.evaluate(value, {})
    except arithmetic.BadArithmetic as error:
        hint = f"{error}: {error.suggestion}".removesuffix(": ") if value and not node.is_null else ""
        raise Invalid(node, f"expected a number, found {describe(node)}", hint) from None


def number(node: Node) -> Number:
    value = element(node)
    if isinstance(value, bool | complex):
        raise Invalid(node, f"expected a real number, found {describe(node)}")
    return value


def count(node: Node) -> int:
    value = number(node)
    if not 0 <= value < 2**63 or value != int(value):
        raise Invalid(node, f"expected a whole number from 0 to 2**63-1, found {describe(node)}")
    return value if isinstance(value, int) else int(value)


def shape(node: Node) -> Shape:
    sizes = sequence(node, "[2, 3]")
    if len(sizes) > MAX_RANK:
        raise Invalid(node, f"{len(sizes)} dimensions are more than the limit of {MAX_RANK}")
    return tuple(map(count, sizes))


def frozen(node: Node) -> Any:
    """Any data, with lists as tuples and mappings as tuples of pairs."""
    if node.is_mapping:
        return tuple((key, frozen(item)) for key, item in node.value.items())
    if node.is_list:
        return tuple(map(frozen, node.value))
    return None if node.is_null else literal(node)
