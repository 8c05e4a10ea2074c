"""Drawing shapes from a design's ranks and sizes."""

from __future__ import annotations

import math
import random
from collections import Counter
from typing import Any, NamedTuple

from harness.compat.atk.design.choices import RandomConfig, draw
from harness.compat.atk.design.inputs import ShapesConfig
from harness.compat.atk.entries import MAX_RANK

BLOCK_BYTES = 32
# Where a design says nothing about sizes, its cases stay quick to run.
DEFAULT_ELEMENTS = 2**18

_FREE_DRAWS = 8
_SEARCH_DRAWS = 300
_HOPELESS_DRAWS = 5
_MISSES_UNTIL_HOPELESS = 10


class Wish(NamedTuple):
    """What a shape should be like, as far as the design's sizes allow."""

    least: float = 0
    most: float = math.inf
    block: int | None = None  # elements in 32 bytes, where alignment matters
    aligned: bool = False

    def shortfall(self, shape: list[int]) -> int:
        """0 where the wish is met. An aligned shape should have aligned rows too, so that both readings hold."""
        elements = math.prod(shape)
        shortfall = 0 if self.least <= elements <= self.most else 4
        if self.block and (elements % self.block == 0) != self.aligned:
            shortfall += 2
        if self.block and self.aligned and shape and shape[-1] % self.block:
            shortfall += 1
        return shortfall


def intervals(block: RandomConfig) -> list[tuple[tuple[int, int], float]]:
    return [((v[0], v[-1]) if isinstance(v, list) else (v, v), weight) for v, weight in block.weighted()]


class Shapes:
    def __init__(self, config: ShapesConfig, has_quotas: bool, rng: random.Random) -> None:
        self._rng = rng
        self._is_by_axis = isinstance(config.dim_values, list)
        blocks = config.dim_values if isinstance(config.dim_values, list) else [config.dim_values]
        self._sizes = [intervals(blocks[min(axis, len(blocks) - 1)]) for axis in range(MAX_RANK)]
        self._smallest = [max(1, min(low for (low, _), _ in sizes)) for sizes in self._sizes]
        self._misses: Counter[Any] = Counter()
        self.budget = config.max_length
        if config.has_default_sizes and not has_quotas:
            self.budget = min(self.budget, DEFAULT_ELEMENTS)
        self.ranks: dict[int, float] = {}
        for (low, high), weight in intervals(config.dim_numbers):
            for rank in range(low, high + 1):
                self.ranks[rank] = self.ranks.get(rank, 0) + weight / (high - low + 1)

    def fitting_ranks(self, budget: float) -> list[tuple[int, float]]:
        return [(rank, weight) for rank, weight in self.ranks.items() if math.prod(self._smallest[:rank]) <= budget]

    def draw(self, rank: int | None, budget: int, wish: Wish) -> list[int]:
        """The best of some draws. At least one rank must fit the budget; one that does not is replaced."""
        ranks = self.fitting_ranks(budget)
        ranks = [pair for pair in ranks if pair[0] == rank] or ranks
        is_hopeless = self._misses[rank, wish] >= _MISSES_UNTIL_HOPELESS
        found = []
        for _ in range(_HOPELESS_DRAWS if is_hopeless else _SEARCH_DRAWS):
            drawn = draw(ranks, self._rng)
            shape = self.within(drawn, int(min(budget, wish.most)))
            if not wish.shortfall(shape):
                self._misses[rank, wish] = 0
                return shape
            found.append(shape)
        self._misses[rank, wish] += 1
        return min(found, key=wish.shortfall)

    def within(self, rank: int, budget: int) -> list[int]:
        """Free draws keep the design's weights. Where they overshoot, each size is drawn from what still fits."""
        for _ in range(_FREE_DRAWS):
            shape = [self._size(axis, math.inf) for axis in range(rank)]
            if math.prod(shape) <= budget:
                return shape
        shape = []
        for axis in range(rank):
            room = budget // math.prod(self._smallest[axis + 1 : rank])
            shape.append(self._size(axis, max(room, self._smallest[axis])))
            budget //= max(shape[-1], 1)
        if not self._is_by_axis:
            self._rng.shuffle(shape)
        return shape

    def empty_along(self, axis: int, rank: int) -> list[int]:
        shape = self.within(rank if self._is_by_axis else rank - 1, self.budget)
        return [*shape[:axis], 0, *shape[axis + self._is_by_axis :]]

    def _size(self, axis: int, limit: float) -> int:
        low, high = draw([pair for pair in self._sizes[axis] if pair[0][0] <= limit], self._rng)
        return self._rng.randint(low, int(min(high, limit)))
