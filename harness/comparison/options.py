"""Reading a standard's options, as people write them."""

from __future__ import annotations

import math
import re
from collections.abc import Collection, Iterable, Mapping
from contextlib import suppress
from typing import Any

from harness.core import dtypes
from harness.core.errors import unknown

_POWER = re.compile(r"([\d.]+)\s*(?:\*\*|\^)\s*(?:([-+]?\s*[\d.]+)|\(\s*([-+]?\s*[\d.]+)\s*\))")


def parse_number(value: Any) -> float:
    """Read 0.001, "1e-3", "2**-8" or "2^(-8)". Anything else gives NaN."""
    if isinstance(value, bool):
        return math.nan
    try:
        if isinstance(value, str) and (power := _POWER.fullmatch(value.strip())):
            return math.pow(float(power[1]), float("".join((power[2] or power[3]).split())))
        return float(value)
    except (TypeError, ValueError, OverflowError):
        return math.nan


class Options:
    """A standard takes the options that it understands. Whatever is left over is an error."""

    def __init__(self, standard: str, items: Iterable[tuple[str, Any]]) -> None:
        self.standard = standard
        self.shown: list[str] = []  # the settings in force, for the name in reports
        self._offered: list[str] = []
        self._left: dict[str, Any] = {}
        for key, value in items:
            folded = str(key).strip().lower()
            if folded in self._left:
                raise self.invalid(folded, "is given twice")
            self._left[folded] = value

    def invalid(self, key: str, problem: str) -> ValueError:
        return ValueError(f"{self.standard}: option '{key}' {problem}")

    def take(self, key: str, *other_spellings: str) -> Any:
        self._offered.append(key)
        values = [self._left.pop(spelling) for spelling in (key, *other_spellings) if spelling in self._left]
        if len(values) > 1:
            raise self.invalid(key, "is given twice, under different spellings")
        return values[0] if values else None

    def excuse(self, other: Options) -> None:
        """Ignore the options that another standard took from the same list."""
        self._left = {key: value for key, value in self._left.items() if key in other._left}

    def _checked(self, key: str, value: Any, most: float) -> float:
        number = parse_number(value)
        if not (0 <= number <= most and math.isfinite(number)):
            wanted = "of 0 or more, such as 1e-3 or 2**-8" if most == math.inf else f"from 0 to {most:g}"
            raise self.invalid(key, f"must be a number {wanted}, not {value!r}")
        return number

    def number(self, key: str, *other_spellings: str, most: float = math.inf) -> float | None:
        value = self.take(key, *other_spellings)
        if value is None:
            return None
        number = self._checked(key, value, most)
        self.shown.append(f"{key}={number:g}")
        return number

    def numbers(self, keys: Iterable[str], *, most: float = math.inf) -> dict[str, float]:
        """Those of the keys that are given."""
        return {key: number for key in keys if (number := self.number(key, most=most)) is not None}

    def per_output(self, key: str, *, most: float = math.inf) -> tuple[float | None, ...]:
        """One number, or a list with one for each output, in which null keeps the default."""
        value = self.take(key)
        values = value if isinstance(value, list | tuple) and value else [value]
        numbers = tuple(None if item is None else self._checked(key, item, most) for item in values)
        if value is not None:
            self.shown.append(f"{key}=" + "/".join("default" if n is None else f"{n:g}" for n in numbers))
        return numbers

    def choice(self, key: str, choices: Collection[str], default: str) -> str:
        value = self.take(key)
        chosen = default if value is None else self.one_of(key, value, choices)
        self.shown.append(chosen)
        return chosen

    def dtype(self, key: str, choices: Collection[str]) -> str | None:
        """One of these dtypes, under any of its spellings."""
        value = self.take(key)
        if value is None:
            return None
        with suppress(ValueError):
            value = dtypes.parse(str(value)).name
        chosen = self.one_of(key, value, choices)
        self.shown.append(f"{key}={chosen}")
        return chosen

    def one_of(self, key: str, value: Any, choices: Collection[str]) -> str:
        for choice in choices:
            if str(value).strip().lower() == choice.lower():
                return choice
        raise ValueError(f"{self.standard}: {unknown(key, str(value), choices)}")

    def choice_by_output(self, key: str, choices: Collection[str]) -> dict[int, str]:
        """A mapping from the position of an output to one of the choices."""
        value = self.take(key) or {}
        try:
            items = value.items() if isinstance(value, Mapping) else value
            by_position = {int(position): choice for position, choice in items}
        except (TypeError, ValueError):
            raise self.invalid(key, "must map the positions of outputs to dtypes, as in {0: fp16}") from None
        chosen = {position: self.one_of("dtype", choice, choices) for position, choice in by_position.items()}
        self.shown += [f"output {position} as {choice}" for position, choice in chosen.items()]
        return chosen

    def finish(self) -> None:
        for key in self._left:
            if not self._offered:
                raise ValueError(f"{self.standard} takes no options, but '{key}' is given")
            raise ValueError(f"{self.standard}: {unknown('option', key, self._offered)}")
