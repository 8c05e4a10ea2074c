"""ATK's chained command line. argparse cannot read it: subcommands repeat, and `-h` names a host."""

from __future__ import annotations

import re
from collections import deque
from collections.abc import Callable, Collection
from dataclasses import dataclass, field
from typing import TypeVar

from harness.compat.atk.command.flags import DECISIVE_WORDS, FLAGS, IGNORED, REFUSED, Flag
from harness.compat.atk.spelling import meant_by
from harness.core.errors import HarnessError, unknown

T = TypeVar("T")


@dataclass
class Subcommand:
    """One link of the chain, with every value that each of its flags was given."""

    name: str
    values: dict[str, list[str]] = field(default_factory=dict)
    ignored: dict[str, str] = field(default_factory=dict)  # flags as they were written, each with a warning

    def __contains__(self, key: str) -> bool:
        return key in self.values

    def all(self, key: str, read: Callable[[str], T]) -> list[T]:
        """`read` raises ValueError with what it expected."""
        results = []
        for text in self.values.get(key, ()):
            try:
                results.append(read(text))
            except ValueError as error:
                raise HarnessError(f"--{key} {text[:80]}: {error}") from None
        return results

    def last(self, key: str, read: Callable[[str], T]) -> T | None:
        return self.all(key, read)[-1] if key in self else None


def parse(words: list[str]) -> list[Subcommand]:
    chain: list[Subcommand] = []
    remaining = deque(words)
    while remaining:
        word = remaining.popleft()
        if word in FLAGS:
            chain.append(Subcommand(word))
        elif word == "server":
            raise HarnessError("atk server is not supported: to use several machines, see 'harness run --ray'")
        elif not chain:
            raise HarnessError(unknown("option" if word.startswith("-") else "subcommand", word, [*FLAGS, "--version"]))
        elif word.startswith("-"):
            _take_flag(word, remaining, chain[-1])
        elif chain[-1].name in ("aclnn", "pytorch") and "case" not in chain[-1]:
            chain[-1].values["case"] = [word]
        else:
            raise HarnessError(f"unexpected word '{word}' after '{chain[-1].name}'; put a value with spaces in quotes")
    return chain


def _take_flag(word: str, remaining: deque[str], subcommand: Subcommand) -> None:
    joined = re.fullmatch(r"([^=]+)=(.*)", word, re.DOTALL) or re.fullmatch(r"(-[a-z])(\d+)", word)
    written, value = joined.groups() if joined else (word, None)
    flag = _find(written, subcommand.name)
    if isinstance(flag, str):
        subcommand.ignored[written] = f"{written} is ignored: {flag}"
        while value is None and remaining and _is_a_value(remaining[0], subcommand):
            remaining.popleft()
        return
    if flag.is_always_on:  # whatever it is given, since builds of ATK differ on whether it takes a value
        if value is None and remaining and remaining[0].lower() in ("true", "false", "0", "1"):
            remaining.popleft()
        return
    if value is not None and not flag.metavar:
        raise HarnessError(f"{written} takes no value")
    if value is None and flag.metavar:
        if not remaining or remaining[0].startswith("--"):
            raise HarnessError(f"{written} needs a value, as in {written} {flag.metavar}")
        value = remaining.popleft()
    subcommand.values.setdefault(flag.key, []).append(value or "")


def _is_a_value(word: str, subcommand: Subcommand) -> bool:
    is_the_case = subcommand.name in ("aclnn", "pytorch") and "case" not in subcommand and word.endswith(".json")
    return not (re.match(r"--?[^\d.]", word) or word in FLAGS or is_the_case)


def _find(written: str, subcommand: str) -> Flag | str:
    """The flag, or why it is ignored."""
    spelling = written[:2] + written[2:].replace("-", "_")
    flags = {name: flag for flag in FLAGS[subcommand] for name in flag.spellings.split()}
    if spelling in flags:
        return flags[spelling]
    for spellings, advice in REFUSED[subcommand].items():
        if spelling in spellings.split():
            raise HarnessError(f"{written} is not supported: {advice}")
    if advice := next((advice for spellings, advice in IGNORED.items() if spelling in spellings.split()), ""):
        return advice
    problem = f"{written} is not supported by 'atk {subcommand}'"
    if meant := meant_by(spelling, flags):
        raise HarnessError(f"{problem}; did you mean '{meant}'?")
    if owners := [name for name, own in FLAGS.items() if any(spelling in flag.spellings.split() for flag in own)]:
        raise HarnessError(f"{problem}; it belongs after '{owners[0]}'")
    if DECISIVE_WORDS & set(spelling.lower().lstrip("-").split("_")):
        raise HarnessError(f"{problem}, and could change a verdict; see 'harness atk {subcommand} --help'")
    return f"'atk {subcommand}' has no such flag here"


def describe(subcommand: str) -> str:
    rows = [
        (f"{', '.join(flag.spellings.split())} {flag.metavar}", "always on: " * flag.is_always_on + flag.help)
        for flag in FLAGS[subcommand]
    ]
    width = max(len(left) for left, _ in rows)
    return "\n".join([f"flags of {subcommand}:", *(f"  {left:{width}}  {right}" for left, right in rows)])


def whole(text: str, least: int = 0) -> int:
    if not re.fullmatch(r"\s*[-+]?\d{1,20}\s*", text) or int(text) < least:
        raise ValueError(f"expected a whole number from {least}")
    return int(text)


def positive(text: str) -> int:
    return whole(text, 1)


def listed(text: str) -> list[str]:
    """The items of `a,b`, `[a, b]` or `["a", "b"]`."""
    items = (item.strip().strip("'\"") for item in text.strip().removeprefix("[").removesuffix("]").split(","))
    return [item for item in items if item]


def one_of(known: Collection[str]) -> Callable[[str], str]:
    def read(text: str) -> str:
        if text.strip().lower() not in known:
            raise ValueError(f"not supported; expected one of: {', '.join(known)}")
        return text.strip().lower()

    return read
