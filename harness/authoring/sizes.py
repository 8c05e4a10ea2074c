"""The sizes at which an operator changes its ways: by its tiling function, or else by the chip's usual figures."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np

from harness.authoring.subject import Plan

LARGE = 2**18  # elements, above which a case is tagged
MOST_ELEMENTS = 5 * 2**20  # enough for three tiles on each core
_BLOCK, _REPEAT = 32, 256  # bytes
_ASSUMED_TILE, _ASSUMED_CORES = 4096, (40, 48)
_MOST_EDGES = 6
_MOST_EXTRAS = 8
_MOST_FIELDS = 64
_SMALL_RUNGS = 12
_TILE_LENGTHS = range(64, 2**17)


@dataclass(frozen=True)
class Edge:
    sizes: tuple[int, ...]
    reason: str


def around_blocks(element_bytes: float) -> Edge:
    counts = (int(limit / element_bytes) for limit in (_BLOCK, _REPEAT))
    return Edge(
        tuple(count + step for count in counts for step in (-1, 0, 1) if count + step > 1),
        "both sides of 32 and 256 bytes",
    )


def assumed_edges(is_width: bool) -> list[Edge]:
    if is_width:
        return [Edge((_ASSUMED_TILE - 1, _ASSUMED_TILE, _ASSUMED_TILE + 1), "both sides of a usual tile")]
    return [
        Edge(tuple(cores + step for cores in _ASSUMED_CORES for step in (-1, 0, 1)), "both sides of the core counts")
    ]


class Scan:
    """One dim from 1 to `most`, with all else held still."""

    def __init__(self, plan_at: Callable[[int], Plan | None], most: int, cores: int) -> None:
        self._plan_at = plan_at
        self._cores = cores
        powers = [2**power for power in range(max(most.bit_length(), 1))]
        rungs = {*powers, *(power * 3 // 2 + 1 for power in powers), most - most % 64 - 1}
        self.plans = {size: plan for size in sorted(rungs) if 0 < size <= most and (plan := plan_at(size))}

    @property
    def refused(self) -> dict[int, Plan]:
        """The smallest size for each thing that it says."""
        firsts: dict[str, int] = {}
        for size, plan in sorted(self.plans.items()):
            if plan.status is not None:
                firsts.setdefault("".join(filter(str.isalpha, plan.refusal)), size)
        return {size: self.plans[size] for size in firsts.values()}

    def edges(self) -> Iterator[Edge]:
        chosen: set[int] = set()
        for describe in (self._acceptance, self._key, self._core_count, self._tiles):
            for low, high in self._changes(describe):
                if describe(self.plans[low]) is not None and describe(self.plans[high]) is not None:
                    sizes = tuple(size for size in (low, high) if self.plans[size].status is None)
                    chosen.update(sizes)
                    change = "another tiling key" if describe == self._key else describe(self.plans[high])
                    yield Edge(sizes, f"{change} from {high}")
        if self._counter is None and (sizes := self._around_tiles()):
            chosen.update(sizes)
            yield Edge(sizes, "both sides of a tile")
        if extras := self._with_other_fields(chosen):
            yield Edge(extras, "other loop counts and tails")

    def _accepted(self) -> dict[int, Plan]:
        return {size: plan for size, plan in sorted(self.plans.items()) if plan.status is None}

    def _acceptance(self, plan: Plan) -> str:
        return "a crash" if plan.broke else "accepted" if plan.status is None else "refused"

    def _key(self, plan: Plan) -> str | None:
        return None if plan.refusal else f"key {plan.key}"

    def _core_count(self, plan: Plan) -> str | None:
        return (
            None
            if plan.refusal
            else "1 core"
            if plan.cores < 2
            else "all cores"
            if plan.cores >= self._cores
            else "several cores"
        )

    def _tiles(self, plan: Plan) -> str | None:
        if plan.refusal or self._counter is None or self._counter[0] >= len(fields := fields_of(plan)):
            return None
        return "one tile" if fields[self._counter[0]] <= self._counter[1] else "several tiles"

    @cached_property
    def _counter(self) -> tuple[int, int] | None:
        """The field that counts tiles, and its first value. It is 0 or 1 for all small sizes, and only rises."""
        plans = [plan for plan in self._accepted().values() if not plan.broke]
        for index, values in enumerate(map(list, zip(*map(fields_of, plans), strict=False))):
            is_flat_at_first = len(set(values[:_SMALL_RUNGS])) == 1 and values[0] < 2
            if (
                is_flat_at_first
                and values[0] < values[-1]
                and values == sorted(values) != [plan.cores for plan in plans]
            ):
                return index, values[0]
        return None

    def _around_tiles(self) -> tuple[int, ...]:
        """Where the kernel counts tiles itself. Their length is a field that large sizes no longer change."""
        plans = [(size, plan) for size, plan in self._accepted().items() if not plan.broke]
        if len(plans) < _SMALL_RUNGS:
            return ()
        (_, before), (most, last) = plans[-2:]
        lengths = [a for a, b in zip(fields_of(before), fields_of(last), strict=False) if a == b and a in _TILE_LENGTHS]
        # The cores may share this dim out, or each take all of it.
        cores = last.cores if last.cores > plans[0][1].cores else 1
        tile = max(lengths, default=_ASSUMED_TILE)
        sizes = {tile, tile + 1, cores * tile, cores * tile + 1, 2 * cores * tile + 37} if lengths else {tile + 1}
        return tuple(sorted({min(size, most) for size in sizes} | (set() if lengths or cores == 1 else {most // 2})))

    def _changes(self, describe: Callable[[Plan], str | None]) -> list[tuple[int, int]]:
        """Neighbouring sizes that it tells apart, once for each pair of descriptions."""
        found: dict[frozenset[str | None], tuple[int, int]] = {}
        known = [size for size in sorted(self.plans) if describe(self.plans[size]) is not None]
        for low, high in pairwise(known):
            before, after = describe(self.plans[low]), describe(self.plans[high])
            if before == after or frozenset((before, after)) in found or len(found) >= _MOST_EDGES:
                continue
            while (
                high - low > 1 and (plan := self._plan_at(middle := (low + high) // 2)) and describe(plan) is not None
            ):
                self.plans[middle] = plan
                low, high = (middle, high) if describe(plan) == before else (low, middle)
            found[frozenset((before, after))] = (low, high)
        return list(found.values())

    def _with_other_fields(self, chosen: set[int]) -> tuple[int, ...]:
        """The fewest and smallest further sizes under which each field is 0, 1, 2 and more, where it can be."""
        traits = {
            size: {(plan.key, min(plan.cores, 2), index, min(value, 3)) for index, value in enumerate(fields_of(plan))}
            | {(plan.key,)}
            for size, plan in self._accepted().items()
        }
        # A field that is the size itself has its 1 and 2 in the suite's other cases.
        covered = set[object]().union(*(traits[size] for size in traits if size in chosen or size <= 2))
        extras: list[int] = []
        while traits and len(extras) < _MOST_EXTRAS:
            size = max(traits, key=lambda size: len(traits[size] - covered) / math.log2(size + 1024))
            if traits[size] <= covered:
                break
            covered |= traits[size]
            extras.append(size)
        return tuple(sorted(extras))


def fields_of(plan: Plan) -> list[int]:
    """The tiling data in words of 32 bits. The upper half of a wider field is one that never changes."""
    return np.frombuffer(plan.data[: min(len(plan.data) // 4, _MOST_FIELDS) * 4], np.uint32).tolist()
