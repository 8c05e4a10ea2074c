"""Values that lie in lists, tuples and dicts, as the outputs of goldens and executors do."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import Any

_CONTAINERS = (list, tuple, dict)


def leaves(value: Any) -> Iterator[Any]:
    """What it holds, in order, without None."""
    for item in value.values() if isinstance(value, dict) else value if isinstance(value, _CONTAINERS) else (value,):
        if isinstance(item, _CONTAINERS):
            yield from leaves(item)
        elif item is not None:
            yield item


def map_leaves(change: Callable[[Any], Any], value: Any) -> Any:
    if not isinstance(value, _CONTAINERS):
        return None if value is None else change(value)
    if isinstance(value, dict):
        return {key: map_leaves(change, item) for key, item in value.items()}
    items = [map_leaves(change, item) for item in value]
    return items if isinstance(value, list) else tuple(items)
