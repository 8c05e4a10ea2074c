"""Padding along an axis that is summed over, such as a matrix product's K, which should hold zeros and does not."""

from __future__ import annotations

from collections.abc import Iterator

import torch

from harness.core.results import Finding
from harness.debug import sizes
from harness.debug.evidence import Evidence
from harness.debug.numbers import Array, round_up

_TILES = (8, 16, 32, 64, 128, 256, 512)
_MOST_DIMENSIONS = 12


def left_from_the_tile_before(evidence: Evidence) -> Finding | None:
    for dimension in _summed_over(evidence):
        size = dimension.size
        for tile in (tile for tile in _TILES if tile < size and size % tile):
            for padded in dict.fromkeys((round_up(size, tile), round_up(size, min(tile, 16)))):
                if padded > size and evidence.is_explained_by(_with_stale(evidence, dimension, tile, padded)):
                    text = f"{dimension} padded from {size} to {padded} with what the {tile}-element tile before held"
                    return Finding("stale_padding", f"{evidence.name} is the golden with {text}")
    return None


def cured_by_whole_tiles(evidence: Evidence) -> Finding | None:
    """The first tiles of an output find their buffer clean, so such errors can look like that output's tail."""
    for dimension in _summed_over(evidence) if evidence.lab.has_device and evidence.is_gross else ():
        size = dimension.size

        def run(new: int, dimension: sizes.Dimension = dimension) -> Evidence | None:
            case = sizes.resized(evidence.resizable_case, dimension, new)
            return evidence.in_lab(evidence.lab.with_case(case))

        for whole in dict.fromkeys(round_up(size, tile) for tile in _TILES[1:-1] if size % tile):
            if (cured := run(whole)) and not cured.count and (again := run(whole + size)) and again.is_gross:
                text = f"with {evidence.name} of the same shape, sizes {size} and {whole + size} of {dimension} fail"
                cause = "the last tile along the summed axis is not padded with zeros"
                return Finding("stale_padding", f"{text}, and {whole} passes: {cause}")
    return None


def _summed_over(evidence: Evidence) -> Iterator[sizes.Dimension]:
    """Sizes of the inputs that leave the output's shape alone."""
    found = [each for each in sizes.dimensions(evidence.resizable_case) if each.size > 1 and each.size % _TILES[-1]]
    for dimension in found[:_MOST_DIMENSIONS]:
        is_of_inputs = all(place.axis and place.operand in evidence.tensors for place in dimension.places)
        if is_of_inputs and _with_stale(evidence, dimension, 1, dimension.size + 1) is not None:
            yield dimension


def _with_stale(evidence: Evidence, dimension: sizes.Dimension, tile: int, padded: int) -> Array | None:
    inputs, places = evidence.lab.inputs, torch.arange(padded)
    places[dimension.size :] -= tile
    for place in dimension.places:
        lines = place.operand.value(inputs).movedim(place.axis, 0)
        inputs = place.operand.with_value(inputs, lines[places].movedim(0, place.axis).contiguous())
    return evidence.predict(inputs)
