"""The keys of a case that describe no argument: the standard, the outputs, an expected refusal and so on."""

from __future__ import annotations

import math
import re
from collections.abc import Callable
from typing import Any

from harness.cases import yaml_values as read
from harness.cases.yaml_arguments import read_fields
from harness.cases.yaml_layers import Fields
from harness.core import chips, opspec
from harness.core.case import Expectation, StandardSpec
from harness.core.errors import suggest
from harness.core.statuses import STATUS_NAMES
from harness.core.yaml_nodes import Invalid, Node, Problems, Reported

TOLERANCE_STANDARD = "allclose"
STANDARD_KEYS = ("standard", "rtol", "atol", "intermediate")
EXPECT_KEYS = ("status", "message", "required")


def _operator(node: Node) -> str:
    name = opspec.full_name(read.text(node))
    if not re.fullmatch(r"\w+(\.\w+)*", name, re.ASCII):
        raise Invalid(node, f"{read.describe(node)} is not an operator's name", "write it like aclnnAdd")
    return name


def _reason(node: Node) -> str | None:
    word = read.text(node).lower()
    if word in ("true", "yes") and not node.quoted:
        raise Invalid(node, "a reason is needed", "write why in place of 'true'")
    return None if word in ("false", "no") and not node.quoted else node.value


def _chip(node: Node) -> str:
    name = chips.plain_name(read.text(node))
    if not chips.is_chip(name):
        advice = f"write one of {', '.join(chips.FAMILIES)}, or a variant such as Ascend910B3"
        raise Invalid(node, f"{read.describe(node)} is not a chip's name", advice)
    return name


def _position_or_name(node: Node) -> int | str:
    return read.count(node) if not node.quoted and read.text(node).isdecimal() else read.text(node)


# Keys that become the field of Case with the same name.
SETTINGS: dict[str, Callable[[Node], Any]] = {
    "op": _operator,
    "golden": read.text,
    "device": read.text,
    "golden_args": read.texts,
    "tags": lambda node: tuple(dict.fromkeys(read.texts(node))),
    "skip": _reason,
    "xfail": _reason,
    "seed": read.text,
    "strided": read.flag,
    "prepare": read.text,
    "soc": lambda node: tuple(map(_chip, node.value if node.is_list else [node])),
    "api": read.text,
    "result_from": _position_or_name,
    "backward": read.flag,
    "compute_times": read.count,
    "extra": lambda node: read.frozen(node.holding(read.mapping(node))),
    "defect": read.text,
}


def read_standard(fields: Fields, problems: Problems) -> StandardSpec | None:
    """The other keys are options of the standard beside them, or else choose the rule that has them."""
    name, options = _name_and_options(fields["standard"]) if "standard" in fields else (None, {})
    readers: dict[str, Callable[[Node], Any]] = dict.fromkeys(options, read.frozen)
    for key, reader in (("rtol", _tolerance), ("atol", _tolerance), ("intermediate", read.text)):
        if key in fields and key in options:
            raise Invalid(fields[key], f"'{key}' is also given inside 'standard'", "keep one")
        if key in fields:
            options[key], readers[key] = fields[key], reader
    if name is None and not options:
        return None
    name = name or ("strict" if list(options) == ["intermediate"] else TOLERANCE_STANDARD)
    return StandardSpec(name, tuple(read_fields(options, readers, problems).items()))


def _name_and_options(node: Node) -> tuple[str | None, Fields]:
    if not node.is_mapping:
        return None if node.is_null else read.text(node), {}
    options = dict(node.value)
    if "name" in options:
        return read.text(options.pop("name")), options
    if "rtol" in options or "atol" in options:
        return None, options
    if len(options) == 1 and (only := next(iter(options.values()))).is_mapping:
        return next(iter(options)), dict(only.value)
    raise Invalid(node, "the standard has no name", "write it like {name: single_bm, type: high_precision}")


def _tolerance(node: Node) -> float:
    value = read.number(node)
    if not 0 <= value < math.inf:
        raise Invalid(node, f"a tolerance must be finite and not negative, found {read.describe(node)}")
    return value


def read_expectation(node: Node, problems: Problems) -> Expectation:
    fields = read.mapping(node, "{status: 161002}")
    keys_are_known = problems.check_keys(fields, EXPECT_KEYS)
    values = read_fields(fields, {"status": _statuses, "message": _pattern, "required": read.flag}, problems)
    if not keys_are_known:
        raise Reported
    if "status" not in values and "message" not in values:
        raise Invalid(node, "any refusal at all would pass", "add 'status' or 'message'")
    return Expectation(**values)


def _statuses(node: Node) -> int | tuple[int, ...]:
    if not node.is_list:
        return _status(node)
    if not node.value:
        raise Invalid(node, "no status is listed", "write it like [161001, 161002]")
    return tuple(map(_status, node.value))


def _status(node: Node) -> int:
    word = read.text(node).upper()
    if word[0].isalpha():
        by_name = {name: status for status, name in STATUS_NAMES.items() if status}
        for name in (word, f"ACLNN_ERR_{word}"):
            if name in by_name:
                return by_name[name]
        raise Invalid(node, f"unknown status {read.describe(node)}", suggest(word, by_name))
    if (status := read.count(node)) == 0:
        raise Invalid(node, "status 0 is success, not a refusal", "remove 'expect'")
    return status


def _pattern(node: Node) -> str:
    pattern = read.text(node)
    try:
        re.compile(pattern)
    except (re.error, OverflowError, RecursionError) as error:
        raise Invalid(node, f"not a regular expression: {error}", "put a backslash before ( ) [ ] * + ?") from None
    return pattern


def distinct_names(node: Node) -> tuple[str, ...]:
    names = read.texts(node)
    if len(set(names)) < len(names):
        raise Invalid(node, "a name is repeated in this list", "keep one")
    return names
