"""Boundary cases: scalar, all-ones, huge, empty and non-finite tensors."""

from __future__ import annotations

import itertools
import random
from collections.abc import Sequence

from harness.compat.atk.design.drawing import Drawer, Pick
from harness.compat.atk.design.inputs import BoundaryConfig
from harness.compat.atk.design.shapes import Wish, intervals

UPPER_BORDER = 2**31 + 1

_NON_FINITE = ("nan", "inf", "-inf", ["-inf", "inf"])
_SHAPES_PER_VALUE = 4
_DRAWS_FOR_DISTINCT_SHAPES = 40

Row = dict[int, Pick]  # for the inputs that are special in a case, by position


def boundary_rows(drawers: dict[int, Drawer], wanted: int | str, rng: random.Random) -> list[Row]:
    """All of them, or a number that is spread evenly over the kinds. Past the last one they start again."""
    rows: list[Row] = []
    while wanted == "all" or len(rows) < int(wanted):
        kinds = [_rows(kind, drawers) for kind in vars(BoundaryConfig())]
        if wanted == "all" or not any(kinds):
            return [row for of_kind in kinds for row in of_kind]
        in_turn = itertools.zip_longest(*(rng.sample(of_kind, len(of_kind)) for of_kind in kinds))
        rows += [row for turn in in_turn for row in turn if row]
    return rows[: int(wanted)]


def _rows(kind: str, drawers: dict[int, Drawer]) -> list[Row]:
    """As many as the input with the most has. The others go round again."""
    picks = {
        position: [pick for dtype in drawer.dtypes for pick in _picks(kind, drawer, dtype)]
        for position, drawer in drawers.items()
        if drawer.design.kind == "tensor" and getattr(drawer.design.boundary, kind)
    }
    count = max(map(len, picks.values()), default=0)
    return [{position: own[row % len(own)] for position, own in picks.items() if own} for row in range(count)]


def _picks(kind: str, drawer: Drawer, dtype: str) -> list[Pick]:
    if kind == "has_infnan":
        return [Pick(dtype, value, shape=shape) for value in _NON_FINITE for shape in _distinct_shapes(drawer)]
    ranks = list(drawer.shapes.ranks)
    shapes: Sequence[list[int]]
    if kind == "has_scalar":
        shapes = [[]]
    elif kind == "has_lower_border":
        shapes = [[1] * rank for rank in ranks]
    elif kind == "has_upper_border":
        shapes = [_with([1] * (rank - 1), axis, UPPER_BORDER) for rank in ranks for axis in range(rank)]
    else:
        shapes = [drawer.shapes.empty_along(axis, rank) for rank in ranks for axis in range(rank)]
    return [drawer.any_pick(dtype, valid_only=True)._replace(shape=shape) for shape in shapes]


def _with(sizes: list[int], axis: int, size: int) -> list[int]:
    return [*sizes[:axis], size, *sizes[axis:]]


def _distinct_shapes(drawer: Drawer) -> list[list[int]]:
    longest = max(high for (_, high), _ in intervals(drawer.design.tuple_numbers)) if drawer.design.is_list else 1
    budget = drawer.shapes.budget // longest
    if not drawer.shapes.fitting_ranks(budget):
        budget = drawer.shapes.budget
    shapes: list[list[int]] = []
    for _ in range(_DRAWS_FOR_DISTINCT_SHAPES):
        shape = drawer.shapes.draw(None, budget, Wish())
        if shape not in shapes:
            shapes.append(shape)
        if len(shapes) == _SHAPES_PER_VALUE:
            break
    return [shapes[position % len(shapes)] for position in range(_SHAPES_PER_VALUE)]
