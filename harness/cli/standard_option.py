"""`--standard`, which `debug` and `compare` share. Importing this does not import torch."""

from __future__ import annotations

import json
from argparse import ArgumentParser, Namespace

from harness.core.case import StandardSpec
from harness.core.errors import HarnessError


def add_to(parser: ArgumentParser, help_text: str) -> None:
    parser.add_argument("--standard", metavar="NAME", help=help_text)
    text = "an option of that standard, such as rtol=1e-3; repeatable"
    parser.add_argument("--option", action="append", default=[], metavar="KEY=VALUE", help=text)


def chosen(arguments: Namespace, default: str | None = None) -> StandardSpec | None:
    name = arguments.standard or default
    if name is None and arguments.option:
        raise HarnessError("--option needs --standard")
    return StandardSpec(name, tuple(map(_option, arguments.option))) if name else None


def _option(text: str) -> tuple[str, object]:
    key, equals, word = (part.strip() for part in text.partition("="))
    if not (key and equals):
        raise HarnessError(f"--option {text}: write it as KEY=VALUE")
    for read in (int, float, lambda word: json.loads(word.lower())):
        try:
            return key, read(word)
        except ValueError:
            continue
    return key, word
