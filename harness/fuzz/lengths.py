"""Which sizes to try for one dimension."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Hashable
from random import Random

_SWEPT = 512  # consecutive lengths that are all tried before the next ones
_BLOCKS = (8, 16, 32, 64, 128, 256, 1024, 2048, 4096)
_CORES = (8, 20, 24, 40, 48)


class Lengths:
    """Half of the sizes come from a sweep, since drawing alone needs thousands of tries for one length in 500."""

    def __init__(self, seed: int) -> None:
        self._seed = seed
        self._swept: Counter[Hashable] = Counter()

    def draw(self, dimension: Hashable, size: int, most: int, rng: Random) -> int:
        """`dimension` is the same for all the cases that share a sweep."""
        if most < 2:
            return rng.randint(0, 1)
        way = rng.random()
        if way < 0.5 and most >= _SWEPT:
            return self._next_in_sweep(dimension, most)
        if way < 0.7:
            return _on_a_log_scale(most, rng)
        if way < 0.9:
            unit = rng.choice(_BLOCKS) * rng.choice((1, 1, rng.choice(_CORES)))
            edge = unit * _on_a_log_scale(max(most // unit, 1), rng) + rng.choice((-1, 0, 0, 1, 1))
            return edge if edge <= most else rng.randint(1, most)
        return min(max(rng.choice((0, 1, 2, size - 1, size + 1, size // 2, 2 * size)), 0), most)

    def _next_in_sweep(self, dimension: Hashable, most: int) -> int:
        stretch, position = divmod(self._swept[dimension], _SWEPT)
        self._swept[dimension] += 1
        order = Random(f"{self._seed}/{stretch}").sample(range(1, _SWEPT + 1), _SWEPT)
        return stretch % (most // _SWEPT) * _SWEPT + order[position]


def _on_a_log_scale(most: int, rng: Random) -> int:
    return min(int(math.exp(rng.uniform(0, math.log(most + 1)))), most)
