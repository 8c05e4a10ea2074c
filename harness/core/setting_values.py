"""Reading a setting from a flag's text, a profile's text or a Python value. A bad one raises ValueError."""

from __future__ import annotations

import os
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

Reader = Callable[[Any], Any]

_TRUTHS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}


def text(value: Any) -> str:
    if not isinstance(value, str | os.PathLike):
        raise ValueError(f"expected text, not {value!r}")
    return str(value)


def path(value: Any) -> Path:
    return Path(text(value)).expanduser()


def switch(value: Any) -> bool:
    if str(value).lower() not in _TRUTHS:
        raise ValueError(f"expected true or false, not {value!r}")
    return _TRUTHS[str(value).lower()]


def whole(least: int | None) -> Reader:
    def read(value: Any) -> int:
        try:
            number = int(str(value)) if "e" not in str(value).lower() else float(value)
        except (TypeError, ValueError):
            number = 0.5
        if number % 1 != 0 or (least is not None and number < least):
            raise ValueError(f"expected a whole number{'' if least is None else f' from {least}'}, not {value!r}")
        return int(number)

    return read


def above(least: float) -> Reader:
    def read(value: Any) -> float:
        try:
            if float(value) > least:
                return float(value)
        except (TypeError, ValueError):
            pass
        raise ValueError(f"expected a number above {least:g}, not {value!r}")

    return read


def percent(value: Any) -> float:
    number = above(-1)(value.strip().removesuffix("%") if isinstance(value, str) else value)
    if not 0 <= number <= 100:
        raise ValueError(f"expected a percentage from 0 to 100, got {value!r}")
    return number


def _several(read_one: Reader, separator: str | None = ",") -> Reader:
    def read(value: Any) -> tuple[Any, ...]:
        items = value if isinstance(value, list | tuple) else [value]
        if separator:
            items = [part.strip() for item in items for part in str(item).split(separator) if part.strip()]
        return tuple(map(read_one, items))

    return read


def cards(value: Any) -> tuple[int, ...]:
    cards = _several(whole(0))(value)
    if not cards or len(set(cards)) < len(cards):
        raise ValueError(f"expected different card numbers, such as 0,1, not {value!r}")
    return cards


def shard(value: Any) -> tuple[int, int]:
    parts = [str(part).strip() for part in (value if isinstance(value, list | tuple) else str(value).split("/"))]
    if len(parts) != 2 or not all(map(str.isdecimal, parts)) or not 1 <= int(parts[0]) <= int(parts[1]) <= 10_000:
        raise ValueError(f"expected I/N with I from 1 to N, such as 2/3, not {value!r}")
    return int(parts[0]), int(parts[1])


def names(value: Any) -> dict[str, str]:
    if not isinstance(value, Mapping):
        raise ValueError("expected a mapping of names, such as {default: single_bm}")
    return {text(name).lower(): text(rule).lower() for name, rule in value.items()}


words = _several(text)
paths = _several(path, separator=None)
# The flag of such a setting may be given several times.
REPEATABLE = (words, paths)
