"""Pad a matrix on the right and at the bottom, one view at a time.

    harness run examples/pypto

Only the last view along an axis is padded, so every output element is written exactly once and the
order of the loops does not matter. Every view lies wholly inside the input.
"""

import itertools
import math
from typing import NamedTuple

import pypto
import torch
from st.pypto_test import TestBuilder


class Params(NamedTuple):
    shape: tuple[int, int]
    view: tuple[int, int]
    bottom: int
    right: int
    fill: float  # pypto 0.2.0 pads with 0, inf or -inf only
    dtype: torch.dtype = torch.float32


class Stretch(NamedTuple):
    """Views of one size that follow each other along an axis."""

    start: int
    count: int
    size: int
    padding: int


def stretches(length, view, padding):
    """The whole views before the last one, then the last, which may be shorter and takes the padding."""
    whole = (length - 1) // view
    last = Stretch(whole * view, 1, length - whole * view, padding)
    return [Stretch(0, whole, view, 0), last] if whole else [last]


def pad_region(name, rows, columns, fill, source, target):
    for i in pypto.loop(rows.count, name=f"{name}_rows", idx_name=f"{name}_i"):
        for j in pypto.loop(columns.count, name=f"{name}_columns", idx_name=f"{name}_j"):
            offsets = [i * rows.size + rows.start, j * columns.size + columns.start]
            pypto.set_vec_tile_shapes(8, 16)
            block = pypto.view(source, [rows.size, columns.size], offsets)
            if rows.padding or columns.padding:
                block = block.pad((0, columns.padding, 0, rows.padding), mode="constant", value=fill)
            pypto.assemble(block, offsets, target)


def tiled_pad(params, source, target):
    down = stretches(source.shape[0], params.view[0], params.bottom)
    across = stretches(source.shape[1], params.view[1], params.right)
    for number, (rows, columns) in enumerate(itertools.product(down, across)):
        pad_region(f"region{number}", rows, columns, params.fill, source, target)


def pad_golden(params, source, target):
    return torch.nn.functional.pad(source, (0, params.right, 0, params.bottom), value=params.fill)


class TiledPad(TestBuilder):
    def __init__(self, params):
        super().__init__(params, tiled_pad, pad_golden, tiling=16)

    def get_input_from_param(self):
        source = (torch.rand(self.params.shape) + 1).to(self.params.dtype)
        self.setup_inputs(source)
        self.set_tol(rtol=0, atol=0)  # padding only moves data
        return (source,)


def test_whole_views():
    TiledPad(Params(shape=(48, 32), view=(16, 16), bottom=4, right=8, fill=0.0))()


def test_short_last_views():
    TiledPad(Params(shape=(37, 75), view=(16, 32), bottom=5, right=3, fill=-math.inf))()


def test_input_smaller_than_a_view():
    TiledPad(Params(shape=(10, 7), view=(16, 16), bottom=21, right=2, fill=math.inf, dtype=torch.float16))()
