"""Telling a misspelt key or flag, which is refused, from one that a newer ATK has, which only warns."""

from __future__ import annotations

import difflib
import re
from collections.abc import Iterable


def meant_by(written: str, known: Iterable[str]) -> str | None:
    """A slip keeps each word nearly as it is. `op_type` and `atb_api_type` are other names than `api_type`."""
    close = difflib.get_close_matches(written.lower(), list(known), cutoff=0.75)
    return next((name for name in close if _is_a_slip(_words(written), _words(name))), None)


def _words(name: str) -> list[str]:
    return re.findall(r"[a-z\d]+", name.lower())


def _is_a_slip(written: list[str], meant: list[str]) -> bool:
    if len(written) != len(meant):
        return "".join(written) == "".join(meant)
    return all(difflib.SequenceMatcher(None, *pair).ratio() >= 0.65 for pair in zip(written, meant, strict=True))
