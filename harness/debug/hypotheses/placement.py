"""Errors that keep to the edges: the tail after the last full block, and rows that end off a 32-byte boundary."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import torch

from harness.core.results import Finding
from harness.debug.evidence import Evidence
from harness.debug.numbers import Array, Mask, block_of, round_up, same, tensor_like, values_of

TILES = tuple(2**power for power in range(4, 17))
_PADDING = 1024  # adding this to a width keeps its remainder for every usual block and tile
_WITHOUT_CHANCE = 1e-3


def at_the_edge(evidence: Evidence) -> Finding | None:
    if not evidence.count or not evidence.shape:
        return None
    return _flat_tail(evidence) or _row_ends(evidence) or _axis_tails(evidence)


def all_edge(evidence: Evidence) -> Finding | None:
    """An output too small to hold one full block is wrong throughout. A wider one shows the edge."""
    if not evidence.shape or evidence.shape[-1] >= _PADDING or evidence.count < evidence.size / 4:
        return None
    wider = evidence.with_width(evidence.shape[-1] + _PADDING)
    if wider is None or wider.count > evidence.size or not (finding := at_the_edge(wider)):
        return None
    text = f"{evidence.name} is too small for a full block, and with the shape {list(wider.shape)}"
    return replace(finding, message=f"{text} {finding.message}")


def input_tail(evidence: Evidence) -> Finding | None:
    """A reduction that stops at the last full block spoils every result."""
    if not evidence.actual.any():
        return None
    for operand, tensor in evidence.tensors.items():
        values = values_of(tensor)
        for axis in (*reversed(range(values.ndim)), *([None] if values.ndim > 1 else [])):
            lines = values.ravel() if axis is None else np.moveaxis(values, axis, -1)
            for start, block in _boundaries(lines.shape[-1], _blocks(evidence)).items():
                # Zeros drop out of a sum, and a repeated element out of a maximum.
                for filler in (0, lines[..., :1]):
                    cut = np.where(np.arange(lines.shape[-1]) < start, lines, filler)
                    cut = cut.reshape(values.shape) if axis is None else np.moveaxis(cut, -1, axis)
                    inputs = operand.with_value(evidence.lab.inputs, tensor_like(cut, tensor))
                    if evidence.is_explained_by(evidence.predict(inputs)):
                        where = "" if axis is None else f" along axis {axis}"
                        lost = f"the last {lines.shape[-1] - start} of {lines.shape[-1]} elements of {operand}{where}"
                        return Finding("tail", f"{evidence.name} is the golden without {lost}: {_after(block)}")
    return None


def fails_only_off_boundaries(evidence: Evidence) -> Finding | None:
    """Whatever the errors look like, they go when the rows are whole blocks and come back when they are not."""
    if not evidence.is_gross or evidence.count < evidence.size / 20:
        return None
    block = max(_byte_blocks(evidence))
    widths = {tensor.shape[-1]: operand for operand, tensor in reversed(evidence.tensors.items()) if tensor.dim()}
    for width, operand in widths.items():
        if width % block == 0:
            continue
        aligned = round_up(width, max(block, 16))
        sizes = (aligned, 2 * aligned, aligned + width % block)
        runs = [evidence.with_size(width, size, lambda dimension, _: dimension.is_width) for size in sizes]
        if not (runs[0] and runs[1] and runs[2]) or runs[0].count or runs[1].count or not runs[2].is_gross:
            continue
        text = f"widths {width} and {sizes[2]} of {operand} fail, and {sizes[0]} and {sizes[1]} pass"
        is_reduced = runs[0].shape == evidence.shape
        if is_reduced and evidence.size > 1 and not evidence.wrong.reshape(evidence.shape[0], -1)[:2, 0].any():
            continue  # a wrong pitch would spoil the second row
        if (is_reduced and evidence.wrong.flat[0]) or evidence.tensors[operand].numel() == width:
            return Finding("tail", f"{text}: the fault needs a last block that is not full")
        return Finding("row_alignment", f"{text}: the fault needs rows that are not a multiple of 32 bytes")
    return None


def _byte_blocks(evidence: Evidence) -> set[int]:
    """The elements in 32 bytes, for the output and for each input that may be moved along with it."""
    alike = [tensor.dtype for tensor in evidence.tensors.values() if tensor.numel() >= evidence.size]
    return {block_of(dtype) for dtype in (evidence.dtype, *alike)}


def _blocks(evidence: Evidence) -> list[int]:
    return [16, *sorted({*_byte_blocks(evidence), *TILES} - {16})]


def _boundaries(size: int, blocks: list[int]) -> dict[int, int]:
    """Where the last full block ends, and the first of the blocks that end there. The nearest comes first."""
    found = {size // block * block: block for block in reversed(blocks) if block < size and size % block}
    return dict(sorted(found.items(), reverse=True))


def _after(block: int) -> str:
    return f"the tail after the last full {block}-element {'block' if block <= 32 else 'tile'}"


def _suspect(evidence: Evidence) -> Mask:
    """The wrong elements, and those that hold the same filler and are right only by luck."""
    values: Array = evidence.actual[evidence.wrong]
    return evidence.wrong | same(evidence.actual, values[0]) if same(values, values[0]).all() else evidence.wrong


def _is_confined_to(evidence: Evidence, region: Mask) -> bool:
    """Whether all wrong elements lie in the region and fill it, where a few strays would lie there by chance."""
    region = np.broadcast_to(region, evidence.shape)
    if (evidence.wrong & ~region).any():
        return False
    is_unlikely = evidence.wrong[region].all() or region.mean() ** evidence.count < _WITHOUT_CHANCE
    filled = _suspect(evidence)[region].mean()
    return bool(filled > 0.9 or (is_unlikely and filled > (0.3 if evidence.dtype == torch.bool else 0.6)))


def _starts_at(suspect: Mask, start: int) -> bool:
    """Whether the run of right elements after `start` is no longer than others in the tail would lead one to expect."""
    gap = int(suspect[start:].argmax())
    return gap <= 1 or bool((1 - suspect[start + gap :].mean()) ** gap > _WITHOUT_CHANCE)


def _flat_tail(evidence: Evidence) -> Finding | None:
    size, count = evidence.size, evidence.count
    flat = np.arange(size).reshape(evidence.shape)
    first = int(evidence.wrong.argmax())
    starts = {
        start: _after(block)
        for start, block in _boundaries(size, _blocks(evidence)).items()
        if _starts_at(_suspect(evidence).ravel(), start)
    }
    # Other tilings, such as a split between 40 cores, leave a short tail too.
    if count >= 2 and size - first <= size / 4 and evidence.wrong.ravel()[first:].mean() > 0.9:
        starts.setdefault(first, f"a tail that starts at element {first}")
    for start, text in starts.items():
        if _is_confined_to(evidence, flat >= start) and not _stays_put(evidence, start):
            subject = f"all {count} wrong elements are" if count > 1 else "the only wrong element is"
            among = "among " * (count < size - start)
            return Finding("tail", f"{subject} {among}the last {size - start} of {size}: {text}")
    return None


def _stays_put(evidence: Evidence, start: int) -> bool:
    """Whether the errors start at a fixed position, as when an index overflows, and do not follow the end."""
    rows = evidence.size // evidence.shape[-1]
    wider = evidence.with_width(evidence.shape[-1] + round_up(-(-start // rows), 16))
    return wider is not None and wider.count > 0 and int(wider.wrong.argmax()) < evidence.size


def _row_ends(evidence: Evidence) -> Finding | None:
    width = evidence.shape[-1]
    if evidence.size == width:
        return None
    rows, columns = np.divmod(np.arange(evidence.size).reshape(evidence.shape), width)
    for block in sorted(_byte_blocks(evidence)):
        for text, region in _misaligned_parts(rows, columns, width, block):
            if _is_confined_to(evidence, region) and _is_right_at_32_bytes(evidence):
                row = f"a row of {width} elements is not a multiple of 32 bytes"
                return Finding("row_alignment", f"all {evidence.count} wrong elements are {text}, and {row}")
    return None


def _misaligned_parts(rows: Array, columns: Array, width: int, block: int) -> Iterator[tuple[str, Mask]]:
    rest = width % block
    if rest and width > block:
        ends = columns >= width - rest
        text = f"in the last {rest} of their row, after its last full block"
        # Where one row's last block spills into the next, the first or the last row is spared.
        yield from ((text, ends), (text, ends & (rows < rows.max())))
        if rows.max() > 1:
            yield text, ends & (rows > 0)
    if rest and width > block - rest and rows.max() > 1:
        spill = (columns < block - rest) & (rows > 0)
        yield f"in the first {block - rest} of their row, where the last block of the row before ends", spill
    misaligned = rows * width % block > 0
    if rest and rows.max() >= block and misaligned.mean() < 0.8:
        yield "in rows that start off a 32-byte boundary", misaligned


def _is_right_at_32_bytes(evidence: Evidence) -> bool:
    """Rows of an odd number of whole blocks still have a tail after a larger tile."""
    block = max(_byte_blocks(evidence))
    aligned = evidence.with_width((evidence.shape[-1] // block + 1 | 1) * block)
    return aligned is None or not aligned.count


def _axis_tails(evidence: Evidence) -> Finding | None:
    """The last tile along one axis, or along both axes of a matrix."""
    grid = np.indices(evidence.shape, sparse=True)
    rank = len(evidence.shape)
    for axes in [*([axis] for axis in reversed(range(rank))), [rank - 2, rank - 1]] if rank > 1 else ():
        for block in _blocks(evidence):
            starts = {axis: evidence.shape[axis] // block * block for axis in axes}
            if not all(0 < start < evidence.shape[axis] for axis, start in starts.items()):
                continue
            region = np.any(np.broadcast_arrays(*(grid[axis] >= start for axis, start in starts.items())), axis=0)
            if _is_confined_to(evidence, region):
                ends = (
                    f"the last {evidence.shape[a] - s} of {evidence.shape[a]} along axis {a}" for a, s in starts.items()
                )
                return Finding(
                    "tail", f"all {evidence.count} wrong elements lie in {' or '.join(ends)}: {_after(block)}"
                )
    return None
