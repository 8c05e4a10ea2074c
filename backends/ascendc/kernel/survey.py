"""What a kernel declares, read from its preprocessed text as CANN's build reads it."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from harness.backends.ascendc.kernel.constants import evaluate
from harness.backends.ascendc.source.text import folded

ENTRY_SUFFIX = "_entry"  # added to a kernel's name, which may well be `exp` or `index`

_FUNCTION = re.compile(r"(?:\btemplate\s*<([^;{}]*?)>[^;{}<>]*?)?\b__global__\b[^;{}]*?\b(\w+)\s*\(([^(){};]*)\)\s*\{")
_TOKEN = re.compile(r'"(?:\\.|[^"\\])*"|[(),]')


@dataclass(frozen=True)
class Entry:
    """A `__global__` function."""

    name: str
    parameters: tuple[str, ...]
    takes_type: tuple[bool, ...]  # for each template parameter


class Survey:
    def __init__(self, text: str) -> None:
        self.text = text

    def entry(self, names: Sequence[str]) -> Entry | None:
        """The function with one of these names, or else the only one."""
        entries = {}
        for template, name, parameters in _FUNCTION.findall(self.text):
            takes_type = tuple(bool(re.match(r"(typename|class)\b", each)) for each in split(template))
            entries[folded(name.removesuffix(ENTRY_SUFFIX))] = Entry(name, tuple(split(parameters)), takes_type)
        named = [entries[folded(name)] for name in reversed(names) if folded(name) in entries]
        return next(iter(named or (entries.values() if len(entries) == 1 else ())), None)

    @cached_property
    def tested_keys(self) -> list[int] | None:
        """Those in TILING_KEY_IS; None where one of them cannot be worked out."""
        written = [key for _, keys in calls(self.text, "TILING_KEY_(?:IS|LIST)") for key in keys]
        try:
            return sorted({evaluate(key, self.text) for key in written})
        except ValueError:
            return None

    @cached_property
    def registered_struct(self) -> str | None:
        """As C++ that picks among the registered structs by TILING_KEY_VAR."""
        chosen = next((", ".join(words) for _, words in calls(self.text, "REGISTER_TILING_DEFAULT")), None)
        for _, (condition, *words) in calls(self.text, "REGISTER_TILING_FOR_TILINGKEY") if chosen else ():
            chosen = f"std::conditional_t<bool({condition.replace(chr(34), '')}), {', '.join(words)}, {chosen}>"
        return chosen

    def defines_struct(self, name: str) -> bool:
        return bool(
            re.search(rf"\b(?:struct|class)\s+(?:alignas\(\w+\)\s*)?{name}\s*[{{:]|\busing\s+{name}\s*=", self.text)
        )


def calls(text: str, name: str) -> Iterator[tuple[str, list[str]]]:
    """Each use of a macro whose name fits the pattern, with its arguments."""
    for found in re.finditer(rf"({name})\s*\(", text):  # far quicker with no \b in front
        if not text[found.start() - 1 : found.start()].isidentifier():
            yield found[1], split(text, found.end())


def split(text: str, start: int = 0) -> list[str]:
    """What lies between commas, up to an unmatched closing parenthesis or the end."""
    pieces, depth, end = [], 0, len(text)
    for token in _TOKEN.finditer(text, start):
        depth += {"(": 1, ")": -1}.get(token[0], 0)
        if depth < 0:
            end = token.start()
            break
        if token[0] == "," and not depth:
            pieces.append(text[start : token.start()])
            start = token.end()
    return [" ".join(piece.split()) for piece in (*pieces, text[start:end]) if piece.strip()]
