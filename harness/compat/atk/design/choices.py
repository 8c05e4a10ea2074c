"""A design's choice blocks: values, and how often each is drawn."""

from __future__ import annotations

import math
import random
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

from harness.cases import yaml_values as read
from harness.compat.atk.notes import Notes
from harness.core.yaml_nodes import Invalid, Node

MAX_CHOICES = 10_000
DEFAULT_NORMAL = {"name": "nd", "mean": [-100, 100], "std": [1, 25]}

_RANGE_KEYS = ("invalid_values", "random_types", "custom_dist_ratio")
_BLOCK_KEYS = ("values", "weights", "type", *_RANGE_KEYS)


@dataclass
class RandomConfig:
    values: list[Any] = field(default_factory=list)
    weights: list[float] | None = None
    type: str = "choices"
    invalid_values: list[Any] = field(default_factory=list)
    outlier_shares: tuple[float, ...] = (0, 0)  # of the uniform and of the normal tensors

    def weighted(self) -> list[tuple[Any, float]]:
        """The values that can come up."""
        pairs = zip(self.values, self.weights or [1.0] * len(self.values), strict=True)
        return [(value, weight) for value, weight in pairs if weight > 0]

    def get_values(self) -> Any:
        """For plugins: one of the values, or a number from it if it is an interval."""
        value = random.choices(self.values, self.weights)[0]
        if isinstance(value, list) and len(value) == 2 and all(type(end) in (int, float) for end in value):
            return random.randint(*sorted(value)) if set(map(type, value)) == {int} else random.uniform(*value)
        return value


def draw(pairs: Sequence[tuple[Any, float]], rng: random.Random) -> Any:
    return rng.choices(pairs, [weight for _, weight in pairs])[0][0]


def apportion(total: int, weights: Sequence[float]) -> list[int]:
    """Whole numbers in these proportions that add up to the total."""
    whole = sum(weights)
    exact = [total * weight / whole for weight in weights]
    counts = [int(share) for share in exact]
    by_remainder = sorted(range(len(exact)), key=lambda position: counts[position] - exact[position])
    for position in by_remainder[: total - sum(counts)]:
        counts[position] += 1
    return counts


def plain(node: Node) -> Any:
    """A node as JSON would hold it, where infinities and NaN are words."""
    if node.is_mapping:
        return {key: plain(item) for key, item in node.value.items()}
    if node.is_list:
        return [plain(item) for item in node.value]
    if node.is_null and node.value != "None":
        return None
    try:
        value = node.value if node.quoted else read.parse_literal(node.value)
    except ValueError as error:
        raise Invalid(node, str(error), "write a plain decimal number, or put text in quotes") from None
    if isinstance(value, float) and not math.isfinite(value):
        return str(value)
    return node.value if isinstance(value, complex) else value


def weight(node: Node) -> float:
    value = read.number(node)
    if not 0 <= value <= 1e18:
        raise Invalid(node, f"expected a number from 0 to 1e18, found {read.describe(node)}")
    return value


def read_block(node: Node, read_value: Callable[[Node], Any], notes: Notes) -> RandomConfig:
    block, fields = _block(node, read_value, notes)
    for key in _RANGE_KEYS:
        if key in fields and fields[key].value != []:
            notes.warn(fields[key], "has no effect outside 'ranges'")
    if not block.values:
        raise Invalid(fields.get("values") or node.missing("values"), "there is nothing to choose from", "list values")
    return block


def read_range_block(node: Node, default: RandomConfig, notes: Notes) -> RandomConfig:
    """Normal distributions join the values, in the form that a case file gives them."""
    block, fields = _block(node, _range, notes)
    if "values" not in fields:
        block = RandomConfig([value for value in default.values if not isinstance(value, dict)])
    if "invalid_values" in fields:
        block.invalid_values = [_range(item) for item in read.sequence(fields["invalid_values"])]
    kinds = [_random_type(item, notes) for item in _items(fields.get("random_types"))]
    normals = [kind for kind in kinds if kind]
    if "custom_dist_ratio" in fields:
        groups = _groups(fields["custom_dist_ratio"])
        _mix(block, normals or [DEFAULT_NORMAL], *map(sum, groups))
        block.outlier_shares = tuple(group[-1] / sum(group) if group[1:] and group[-1] else 0 for group in groups)
    elif len(kinds) == len(block.values):
        block.values = [kind or value for kind, value in zip(kinds, block.values, strict=True)]
    elif normals:
        _mix(block, normals, len(kinds) - len(normals), len(normals))
    return block


def _block(node: Node, read_value: Callable[[Node], Any], notes: Notes) -> tuple[RandomConfig, dict[str, Node]]:
    fields = {"values": node} if node.is_list else notes.fields(node, _BLOCK_KEYS, "{values: [...]}")
    if "type" in fields:
        read.choice(fields["type"], "kind of choice", ["choices"])
    block = RandomConfig([read_value(item) for item in _items(fields.get("values"))])
    if "weights" in fields:
        block.weights = [weight(item) for item in _items(fields["weights"])]
        if len(block.weights) != len(block.values):
            counts = f"{len(block.weights)} weights for {len(block.values)} values"
            raise Invalid(fields["weights"], f"there are {counts}", "give each value one")
        if block.values and not any(block.weights):
            raise Invalid(fields["weights"], "all weights are 0")
    return block, fields


def _items(node: Node | None) -> list[Node]:
    items = [] if node is None else read.sequence(node, "[a, b]")
    if node and len(items) > MAX_CHOICES:
        raise Invalid(node, f"{len(items):,} items are more than the limit of {MAX_CHOICES:,}")
    return items


def _range(node: Node) -> Any:
    value = plain(node)
    if value == []:
        raise Invalid(node, "a range is empty", "write a value, or an interval such as [-1, 1]")
    # Without quotes, YAML takes the keyword for an empty tensor as its own null.
    return ["null"] if value in (None, [None]) else value


def _random_type(node: Node, notes: Notes) -> dict[str, Any] | None:
    """None is the uniform distribution."""
    fields = notes.fields(node, DEFAULT_NORMAL, "{name: nd, mean: [-1, 1], std: [1]}")
    if "name" not in fields or read.choice(fields["name"], "distribution", ["default", "nd"]) == "default":
        return None
    return DEFAULT_NORMAL | {key: _moment(fields[key]) for key in ("mean", "std") if key in fields}


def _moment(node: Node) -> list[float]:
    ends = [read.number(item) for item in (node.value if node.is_list else [node])]
    if len(ends) not in (1, 2) or not all(abs(end) < 1e308 for end in ends):
        raise Invalid(node, "expected one finite number, or two as an interval")
    return ends


def _groups(node: Node) -> list[list[float]]:
    example = "[[0.5, 0], [0.5, 0]]"
    groups = [[weight(item) for item in read.sequence(group, example)] for group in read.sequence(node, example)]
    if len(groups) != 2 or not any(map(any, groups)):
        raise Invalid(node, "expected the shares of a uniform and of a normal group", f"write it like {example}")
    return groups


def _mix(block: RandomConfig, normals: list[dict[str, Any]], uniform_share: float, normal_share: float) -> None:
    uniform = block.weighted()
    whole = sum(share for _, share in uniform)
    block.values = [value for value, _ in uniform] + normals
    block.weights = [uniform_share * share / whole for _, share in uniform]
    block.weights += [normal_share / len(normals)] * len(normals)
