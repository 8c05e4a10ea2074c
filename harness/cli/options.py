"""The flags that several commands share, made from the settings. None means not given."""

from __future__ import annotations

from argparse import ArgumentParser, BooleanOptionalAction, Namespace
from contextlib import AbstractContextManager
from dataclasses import fields
from pathlib import Path
from typing import Any

from harness.core.setting_values import REPEATABLE
from harness.core.settings import OPTIONS, Group, Settings, flags_of


def add_case_options(parser: ArgumentParser) -> None:
    """What to load, and which cases to take."""
    parser.add_argument("paths", nargs="+", type=Path, metavar="PATH", help="case files, or folders of them")
    parser.add_argument("--config", metavar="FILE", help="a profile of settings; flags override it")
    _add_groups(parser, "loading", "selection")


def add_run_options(parser: ArgumentParser) -> None:
    """The options of `run`, `debug` and `audit`."""
    add_case_options(parser)
    _add_groups(parser, "device side", "running", "gate")


def _add_groups(parser: ArgumentParser, *titles: Group) -> None:
    for title in titles:
        add(parser.add_argument_group(title), *(name for name, option in OPTIONS.items() if option.group == title))


def add(parser: Any, *names: str) -> None:
    """Add the flags of these settings to a parser, or to a group of one."""
    for name in names:
        option, default = OPTIONS[name], getattr(Settings(), name)
        if not option.help:
            continue
        if option.metavar:
            shown = ",".join(map(str, default)) if isinstance(default, tuple) else default
            shown = f"{shown:g}" if isinstance(shown, float) else shown
            kind = {"metavar": option.metavar, "action": "append" if option.read in REPEATABLE else "store"}
        else:
            shown, kind = "on" if default else None, {"action": BooleanOptionalAction}  # type: ignore[dict-item]
        text = option.help if shown in (None, "") else f"{option.help} (default {shown})"
        parser.add_argument(*flags_of(name), dest=name, help=text, **kind)


def places_among(words: list[str]) -> Namespace:
    """What can be told of the files that a command line names, when it cannot be parsed as a whole."""
    parser = ArgumentParser(add_help=False, allow_abbrev=False)
    for flags in (("-o", "--out"), ("--config",), ("--baseline",)):
        parser.add_argument(*flags, nargs="?")
    found, rest = parser.parse_known_args(words)
    return Namespace(**vars(found), paths=[Path(word) for word in rest])


def withdrawing_reports(arguments: Namespace) -> AbstractContextManager[None]:
    from harness.cases.profile import places
    from harness.reports import stale

    return stale.replaced_by_run(places(**given(arguments)))


def given(arguments: Namespace) -> dict[str, Any]:
    """The settings among the parsed arguments, for `make_settings` or the Python API."""
    return {field.name: getattr(arguments, field.name) for field in fields(Settings) if field.name in arguments}
