"""Settings from their three sources: a flag overrides the profile, and the profile the default."""

from __future__ import annotations

import os
from contextlib import suppress
from pathlib import Path
from typing import Any

from harness.comparison import names as standards
from harness.core import setting_values
from harness.core.case import StandardSpec
from harness.core.errors import HarnessError, suggest, unknown
from harness.core.settings import OPTIONS, Settings, flags_of
from harness.core.text import read_text
from harness.core.yaml_nodes import Invalid, Node, Problems, parse

VERSION = 1
_MAX_BYTES = 64_000
_PLACES = ("out", "baseline")
# A key may be spelt like the setting or like its flag.
_NAMES = {spelling.lstrip("-").replace("-", "_"): name for name in OPTIONS for spelling in (*flags_of(name), name)}


def make_settings(config: str | os.PathLike[str] | None = None, **options: Any) -> Settings:
    """An option that is None was not given."""
    values = {} if config is None else {**_with_implied(_read_profile(Path(config), {})), "config": Path(config)}
    given: dict[str, Any] = {}
    for name, value in options.items():
        if name not in OPTIONS:
            raise HarnessError(unknown("option", name, OPTIONS))
        try:
            given |= {} if value is None else {name: _read(name, value)}
        except ValueError as error:
            raise HarnessError(f"{name.replace('_', '-')}: {error}") from None
    return Settings(**values | _with_implied(given))


def places(config: str | os.PathLike[str] | None = None, **options: Any) -> Settings:
    """Only `out` and `baseline`, as far as they can be read, whatever else is wrong. It refuses nothing."""
    values: dict[str, Any] = {}
    with suppress(HarnessError):
        if config is not None:
            _read_profile(Path(config), values)
    for name in _PLACES:
        with suppress(ValueError):
            values[name] = _read(name, options.get(name))
    return Settings(**{name: values[name] for name in _PLACES if values.get(name)})


def _with_implied(values: dict[str, Any]) -> dict[str, Any]:
    if "slowdown" not in values:
        return values
    if values.get("perf") is False:
        raise HarnessError("slowdown needs device times, and perf is switched off")
    return {**values, "perf": True}


def _read(name: str, given: Any) -> Any:
    value = OPTIONS[name].read(given)
    for rule in (*value, *value.values()) if name == "standards" else ():
        standards.resolve(StandardSpec(rule))
    return value


def _read_profile(file: Path, values: dict[str, Any]) -> dict[str, Any]:
    """`values` takes the valid settings, even if others are refused."""
    problems = Problems(file)
    root = parse(read_text(file, _MAX_BYTES), problems)
    if root is None:  # a gate must not turn lenient because its profile was cut off
        problems.stop("this profile is empty")
    if not root.is_mapping:
        problems.stop("a profile is a mapping of settings, such as `repeat: 2`", 1)
    for key, node in root.value.items():
        problems.attempt(_take, key.lower().replace("-", "_"), node, values, file.parent)
    problems.raise_any(())
    return {name: value for name, value in values.items() if value is not None}


def _take(key: str, node: Node, values: dict[str, Any], folder: Path) -> None:
    try:
        if key == "version":
            if not node.is_null and setting_values.whole(1)(node.value) > VERSION:
                raise ValueError(f"this release reads profiles up to version {VERSION}; upgrade it")
            return
        if key not in _NAMES:
            raise Invalid(node, "unknown setting", suggest(key, OPTIONS))
        name = _NAMES[key]
        if name in values:
            raise ValueError("this key is given twice")
        value = None if node.is_null else _read(name, _content(node, levels=2 if name == "waivers" else 1))
    except ValueError as error:
        raise Invalid(node, str(error)) from None
    if value and OPTIONS[name].beside_profile:  # inputs travel with the profile; `out` is where the command runs
        value = tuple(folder / path for path in value) if isinstance(value, tuple) else folder / value
    values[name] = value


def _content(node: Node, levels: int) -> Any:
    if node.is_text:
        return node.value
    if not levels:
        raise ValueError("nested too deeply")
    if node.is_list:
        return [_content(item, levels - 1) for item in node.value]
    return {key: _content(item, levels - 1) for key, item in node.value.items()}
