"""The names of chips, as cases and settings spell them."""

from __future__ import annotations

import re
from collections.abc import Iterable

_NAME = re.compile(r"(ascend(?:910_9[35]|\d{3}[a-z]?))[\w-]*")
FAMILIES = tuple(f"ascend{name}" for name in ("310", "310b", "310p", "610", "910", "910b", "910_93", "950"))
_SAME_FAMILY = {
    "ascend910_95": "ascend950",
    "ascend950p": "ascend950",
    "ascend950d": "ascend950",
    "ascend910p": "ascend910",
    "ascend910a": "ascend910",
}


def plain_name(spelling: str) -> str:
    """`ascend910b3` for `Ascend910B3` and `910B3`."""
    return "ascend" + spelling.strip().lower().removeprefix("ascend")


def is_chip(name: str) -> bool:
    """Of a known family, since a case for a mistyped one would be skipped on every chip."""
    return _family(name) in FAMILIES


def is_among(chip: str, names: Iterable[str]) -> bool:
    """A family's name, such as `ascend910b`, stands for all its variants."""
    chip = plain_name(chip)
    return any(name == chip or (_is_family(name) and _family(name) == _family(chip)) for name in names)


def _family(name: str) -> str:
    match = _NAME.fullmatch(name)
    return _SAME_FAMILY.get(match[1], match[1]) if match else name


def _is_family(name: str) -> bool:
    match = _NAME.fullmatch(name)
    return match is not None and match[1] == name
