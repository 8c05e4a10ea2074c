"""Settings from their three sources: a flag wins over the profile, and the profile over the default."""

from __future__ import annotations

import os
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import yaml

from harness.comparison import names as standards
from harness.core.case import StandardSpec
from harness.core.errors import HarnessError, InvalidFiles, Problem, suggest, unknown
from harness.core.settings import Settings

VERSION = 1
_MAX_BYTES = 64_000
_TRUTHS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}
_OTHER_SPELLINGS = {"k": "keyword"} | {flag: f"{flag}s" for flag in ("plugin", "tag", "exclude_tag", "op", "dtype")}


def _text(value: Any) -> str:
    if not isinstance(value, str | os.PathLike):
        raise ValueError(f"expected text, not {value!r}")
    return str(value)


def _path(value: Any) -> Path:
    return Path(_text(value)).expanduser()


def _switch(value: Any) -> bool:
    if str(value).lower() not in _TRUTHS:
        raise ValueError(f"expected true or false, not {value!r}")
    return _TRUTHS[str(value).lower()]


def _whole(least: int | None) -> Callable[[Any], int]:
    def read(value: Any) -> int:
        try:
            number = int(str(value)) if "e" not in str(value).lower() else float(value)
        except (TypeError, ValueError):
            number = 0.5
        if number % 1 != 0 or (least is not None and number < least):
            raise ValueError(f"expected a whole number{'' if least is None else f' from {least}'}, not {value!r}")
        return int(number)

    return read


def _above(least: float) -> Callable[[Any], float]:
    def read(value: Any) -> float:
        try:
            if float(value) > least:
                return float(value)
        except (TypeError, ValueError):
            pass
        raise ValueError(f"expected a number above {least:g}, not {value!r}")

    return read


def _several(read_one: Callable[[Any], Any], separator: str | None = ",") -> Callable[[Any], tuple[Any, ...]]:
    def read(value: Any) -> tuple[Any, ...]:
        items = value if isinstance(value, list | tuple) else [value]
        if separator:
            items = [part.strip() for item in items for part in str(item).split(separator) if part.strip()]
        return tuple(map(read_one, items))

    return read


def _devices(value: Any) -> tuple[int, ...]:
    cards = _several(_whole(0))(value)
    if not cards or len(set(cards)) < len(cards):
        raise ValueError(f"expected different card numbers, such as 0,1, not {value!r}")
    return cards


def _shard(value: Any) -> tuple[int, int]:
    parts = [str(part).strip() for part in (value if isinstance(value, list | tuple) else str(value).split("/"))]
    if len(parts) != 2 or not all(map(str.isdecimal, parts)) or not 1 <= int(parts[0]) <= int(parts[1]) <= 10_000:
        raise ValueError(f"expected I/N with I from 1 to N, such as 2/3, not {value!r}")
    return int(parts[0]), int(parts[1])


def _standard_names(value: Any) -> dict[str, str]:
    if not isinstance(value, Mapping):
        raise ValueError("expected a mapping of names, such as {default: single_bm}")
    aliases = {_text(name).lower(): _text(rule).lower() for name, rule in value.items()}
    for name in (*aliases, *aliases.values()):
        standards.resolve(StandardSpec(name))
    return aliases


READERS: dict[str, Callable[[Any], Any]] = {
    **dict.fromkeys(("backend", "require_backend", "keyword", "ray"), _text),
    **dict.fromkeys(("out", "baseline", "golden_cache"), _path),
    **dict.fromkeys(("tags", "exclude_tags", "ops", "dtypes"), _several(_text)),
    **dict.fromkeys(("first", "repeat", "perf_repeats", "jobs", "memory_mb", "golden_cache_mb"), _whole(1)),
    **dict.fromkeys(("max_elements", "perf_warmup", "save_failures_mb"), _whole(0)),
    **dict.fromkeys(("last_failed", "resume", "golden_only", "strided", "memory_checks", "perf"), _switch),
    **dict.fromkeys(("fail_unverified", "strict_xfail"), _switch),
    "seed": _whole(None),
    "timeout": _above(0),
    "error_growth": _above(1),
    "plugins": _several(_path, separator=None),
    "devices": _devices,
    "shard": _shard,
    "standards": _standard_names,
}


def make_settings(config: str | os.PathLike[str] | None = None, **options: Any) -> Settings:
    """An option that is None was not given."""
    values = {} if config is None else {**read_profile(Path(config)), "config": Path(config)}
    for name, value in options.items():
        if name not in READERS:
            raise HarnessError(unknown("option", name, READERS))
        try:
            values |= {} if value is None else {name: READERS[name](value)}
        except ValueError as error:
            raise HarnessError(f"{name.replace('_', '-')}: {error}") from None
    return Settings(**values)


def read_profile(file: Path) -> dict[str, Any]:
    root = _compose(file)
    if root is None:  # a gate must not turn lenient because its profile was cut off
        raise InvalidFiles([Problem(file, "this profile is empty")])
    if not isinstance(root, yaml.MappingNode):
        raise InvalidFiles([Problem(file, "a profile is a mapping of settings, such as `repeat: 2`", 1)])
    values: dict[str, Any] = {}
    problems = []
    for key_node, value_node in root.value:
        key = str(key_node.value) if isinstance(key_node, yaml.ScalarNode) else "?"
        name = key.lower().replace("-", "_")
        name = _OTHER_SPELLINGS.get(name, name)
        line = key_node.start_mark.line + 1
        try:
            if name in values:
                raise ValueError("this key is given twice")
            if name != "version" and name not in READERS:
                problems.append(Problem(file, "unknown setting", line, key, suggest(name, READERS)))
                continue
            value = _content(value_node)
            values[name] = None if value is None else READERS.get(name, _version)(value)
        except ValueError as error:
            problems.append(Problem(file, str(error), line, key))
    if problems:
        raise InvalidFiles(problems)
    values.pop("version", None)
    # Inputs travel with the profile; `out` is where the command runs.
    if values.get("plugins"):
        values["plugins"] = tuple(file.parent / plugin for plugin in values["plugins"])
    if values.get("baseline"):
        values["baseline"] = file.parent / values["baseline"]
    return {name: value for name, value in values.items() if value is not None}


def _version(value: Any) -> int:
    if _whole(1)(value) > VERSION:
        raise ValueError(f"this release reads profiles up to version {VERSION}; upgrade it")
    return VERSION


def _compose(file: Path) -> yaml.Node | None:
    try:
        if file.stat().st_size > _MAX_BYTES:
            raise InvalidFiles([Problem(file, f"a profile may hold at most {_MAX_BYTES:,} bytes")])
        return yaml.compose(file.read_text(encoding="utf-8-sig"), Loader=yaml.SafeLoader)
    except OSError as error:
        problem = Problem(file, error.strerror or str(error))
    except UnicodeDecodeError:
        problem = Problem(file, "this is not UTF-8 text", suggestion="save it as UTF-8")
    except RecursionError:
        problem = Problem(file, "nested too deeply")
    except yaml.MarkedYAMLError as error:
        problem = Problem(file, str(error.problem), error.problem_mark.line + 1 if error.problem_mark else None)
    except yaml.YAMLError as error:
        problem = Problem(file, " ".join(str(error).split()))
    raise InvalidFiles([problem])


def _content(node: yaml.Node, nested: bool = False) -> Any:
    """Scalars stay text, for each setting to read in its own way. YAML would take 1e3 for a word."""
    if isinstance(node, yaml.ScalarNode):
        return None if node.tag.endswith(":null") else node.value
    if nested:
        raise ValueError("nested too deeply")
    if isinstance(node, yaml.SequenceNode):
        return [_content(item, nested=True) for item in node.value]
    mapping = {_content(key, nested=True): _content(value, nested=True) for key, value in node.value}
    if len(mapping) < len(node.value):
        raise ValueError("a key is given twice")
    return mapping
