"""Which sizes to try for one dimension."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Hashable
from random import Random

SWEPT = 512  # consecutive lengths that are all tried before the next ones
_BLOCKS = (8, 16, 32, 64, 128, 256, 1024, 2048, 4096)
_CORES = (8, 20, 24, 40, 48)


class Sweeps:
    """Every length in turn, since drawing needs thousands of tries to be sure of one length in 500."""

    def __init__(self, seed: int) -> None:
        self._seed = seed
        self._swept: Counter[Hashable] = Counter()

    def next(self, dimension: Hashable, most: int) -> int:
        """`dimension` is the same for all the cases that share a sweep."""
        stretch, position = divmod(self._swept[dimension], SWEPT)
        self._swept[dimension] += 1
        order = Random(f"{self._seed}/{stretch}").sample(range(1, SWEPT + 1), SWEPT)
        return stretch % max(most // SWEPT, 1) * SWEPT + order[position]


def drawn(size: int, most: int, rng: Random) -> int:
    """On a log scale, at the edge of some blocks, or beside `size`."""
    way = rng.random()
    if most < 2:
        return rng.randint(0, 1)
    if way < 0.4:
        return _on_a_log_scale(most, rng)
    if way < 0.8:
        unit = rng.choice(_BLOCKS) * rng.choice((1, 1, rng.choice(_CORES)))
        edge = unit * _on_a_log_scale(max(most // unit, 1), rng) + rng.choice((-1, 0, 0, 1, 1))
        return edge if edge <= most else rng.randint(1, most)
    return min(max(rng.choice((0, 1, 2, size - 1, size + 1, size // 2, 2 * size)), 0), most)


def _on_a_log_scale(most: int, rng: Random) -> int:
    return min(int(math.exp(rng.uniform(0, math.log(most + 1)))), most)
