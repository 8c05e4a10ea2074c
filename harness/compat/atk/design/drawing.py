"""The entries of one input, for case after case."""

from __future__ import annotations

import math
import random
from typing import Any, NamedTuple

from harness.compat.atk.case_config import InputCaseConfig, Parameter
from harness.compat.atk.design import values
from harness.compat.atk.design.choices import apportion, draw
from harness.compat.atk.design.config import DesignConfig
from harness.compat.atk.design.inputs import InputDesignConfig
from harness.compat.atk.design.shapes import BLOCK_BYTES, Shapes, Wish, intervals
from harness.core.yaml_nodes import Invalid

DEFAULT_OUTLIERS = (0.001, 1000)

Weighted = list[tuple[Any, float]]


class Pick(NamedTuple):
    """What is settled about an entry before it is drawn."""

    dtype: str
    range: Any
    rank: int | None = None
    aligned: bool | None = None
    shape: list[int] | None = None  # of a boundary case


class Window(NamedTuple):
    """The size that an input should have."""

    least: float = 0
    most: float = math.inf
    in_bytes: bool = False


class Drawer:
    """Each input has a generator of its own, so that editing one input leaves the others' draws alone."""

    def __init__(self, design: InputDesignConfig, config: DesignConfig, position: int) -> None:
        self.design = design
        self.rng = random.Random(f"{config.seed}/{position}")
        self.shapes = Shapes(design.shapes, bool(config.size_distributions or config.shape_distributions), self.rng)
        self.dtypes: dict[str, float] = {}
        for dtype, weight in design.dtypes.weighted():
            self.dtypes[dtype] = self.dtypes.get(dtype, 0) + weight
        self.misaligned = 0  # entries whose alignment is not the one that they were meant to have
        self._notes = config.notes
        self._ranges = {dtype: self._ranges_for(dtype) for dtype in self.dtypes}
        self._ranks: list[Any] = self._usable_ranks() if design.kind == "tensor" else [None]

    def plan(self, count: int) -> list[Pick]:
        """Each dtype gets its share of the cases, which first cover its combinations and then are drawn by weight."""
        picks: list[Pick] = []
        combinations = covered = 0
        for dtype, share in zip(self.dtypes, self._dtype_shares(count), strict=True):
            covering = self._covering(dtype)
            combinations += len(covering)
            covered += min(share, len(covering))
            own = covering[:share] + [self.any_pick(dtype) for _ in range(share - len(covering))]
            if self.design.align_32B and self.design.kind == "tensor":
                self.rng.shuffle(own)
                own = [pick._replace(aligned=position % 2 == 0) for position, pick in enumerate(own)]
            picks += own
        if 0 < covered < combinations:
            message = f"the cases cover {covered:,} of its {combinations:,} combinations"
            self._notes.warn(self.design.node, message, "raise dtype_numbers to cover them all")
        self.rng.shuffle(picks)
        return picks

    def any_pick(self, dtype: str | None = None, valid_only: bool = False) -> Pick:
        dtype = dtype or draw(list(self.dtypes.items()), self.rng)
        valid, invalid = self._ranges[dtype]
        is_valid = valid_only or not invalid or self.rng.random() < self.design.ranges.valid_weights
        return Pick(dtype, draw(valid if is_valid else invalid, self.rng))

    def parameter(self, pick: Pick, window: Window) -> Parameter:
        if not self.design.is_list:
            return self._entry(pick, 1, window)
        length = self.rng.randint(*draw(intervals(self.design.tuple_numbers), self.rng))
        # An array has one C type, and a boundary case one kind of tensor.
        is_free = self.design.kind == "tensor" and pick.shape is None
        others = [
            pick if pick.shape is not None else self.any_pick(None if is_free else pick.dtype)
            for _ in range(length - 1)
        ]
        return [self._entry(item._replace(aligned=pick.aligned), length, window) for item in (pick, *others)]

    def _entry(self, pick: Pick, sharers: int, window: Window) -> InputCaseConfig:
        design = self.design
        dtype = values.number_type(design.kind, pick.dtype)
        range_values = values.resolved(pick.range, dtype)
        is_tensor = design.kind == "tensor"
        return InputCaseConfig(
            name=design.name,
            type=design.type,
            required=design.required,
            dtype=pick.dtype,
            shape=self._shape(pick, sharers, window, dtype.size if dtype else 1) if is_tensor else None,
            range_values=range_values if is_tensor else values.concrete(range_values, dtype, self.rng),
            backward=design.backward and is_tensor,
            align_32B=pick.aligned,
            outlier_values=self._outliers(pick) if is_tensor else None,
        )

    def _outliers(self, pick: Pick) -> list[float] | None:
        valid = self.design.ranges.valid
        share = valid.outlier_shares[isinstance(pick.range, dict)]
        is_drawn = share and pick.shape is None and pick.range in valid.values and self.rng.random() < share
        return list(self.design.outlier_values or DEFAULT_OUTLIERS) if is_drawn else None

    def _shape(self, pick: Pick, sharers: int, window: Window, element_bytes: int) -> list[int]:
        if pick.shape is not None:
            return list(pick.shape)
        budget = self.shapes.budget // sharers
        if not self.shapes.fitting_ranks(budget):
            raise Invalid(self.design.node, f"max_length is too small for a list of {sharers} tensors", "raise it")
        unit = sharers * (element_bytes if window.in_bytes else 1)
        block = None if pick.aligned is None else BLOCK_BYTES // element_bytes
        wish = Wish(window.least / unit, window.most / unit, block, bool(pick.aligned))
        shape = self.shapes.draw(pick.rank, budget, wish)
        self.misaligned += bool(block and (math.prod(shape) % block == 0) != pick.aligned)
        return shape

    def _dtype_shares(self, count: int) -> list[int]:
        shares = apportion(count, list(self.dtypes.values()))
        while 0 in shares and max(shares) > 1:  # however light a dtype is, it is tried
            shares[shares.index(max(shares))] -= 1
            shares[shares.index(0)] += 1
        return shares

    def _covering(self, dtype: str) -> list[Pick]:
        """Rank by valid range, along diagonals so that even a few cases vary in both; then each invalid range."""
        valid, invalid = self._ranges[dtype]
        ranks = self.rng.sample(self._ranks, len(self._ranks))
        ranges = self.rng.sample([value for value, _ in valid], len(valid))
        diagonals = [(step, shift) for shift in range(len(ranges)) for step in range(len(ranks))]
        picks = [Pick(dtype, ranges[(step + shift) % len(ranges)], ranks[step]) for step, shift in diagonals]
        return picks + [Pick(dtype, value) for value, _ in invalid]

    def _ranges_for(self, dtype: str) -> tuple[Weighted, Weighted]:
        ranges = self.design.ranges
        listed = [(value, 1.0) for value in (*ranges.valid.invalid_values, *ranges.invalid.invalid_values)]
        number_type = values.number_type(self.design.kind, dtype)
        valid, invalid = (
            [pair for pair in pairs if values.suits(pair[0], number_type)]
            for pairs in (ranges.valid.weighted(), ranges.invalid.weighted() + listed)
        )
        if not valid:
            raise Invalid(self.design.node, f"{dtype} has no negative_tiny, and there is no other valid range")
        return valid, invalid if ranges.valid_weights < 1 else []

    def _usable_ranks(self) -> list[int]:
        ranks = [rank for rank, _ in self.shapes.fitting_ranks(self.shapes.budget)]
        node = self.design.node.value.get("shapes", self.design.node)
        if not ranks:
            raise Invalid(node, "no shape fits max_length", "raise it, or list smaller dim_values")
        if unusable := [rank for rank in self.shapes.ranks if rank not in ranks]:
            self._notes.warn(node, f"no shape of rank {', '.join(map(str, unusable))} fits max_length")
        return ranks
