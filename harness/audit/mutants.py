"""The wrong outputs that faulty kernels commonly give, made from a right one."""

from __future__ import annotations

from collections.abc import Iterator

import torch

from harness.comparison.chunks import sample, split
from harness.core import dtypes

_BLOCK_BYTES = 32
# From this mantissa in [0.5, 1) on, 1% of a bf16 value is two steps.
_BF16_SHOWS_ONE_PERCENT = 2 * 2**-8 / 0.01


def from_golden(right: torch.Tensor, expected: torch.Tensor) -> Iterator[tuple[str, torch.Tensor]]:
    """The mutants that apply to an output, one at a time. `right` is `expected` in the output's dtype, contiguous."""
    yield "zeros", _from_rows(torch.zeros_like(_rows(right)), right)
    if error := _scale_error(right):
        scaled = _computable(expected) * (1 - error)  # downwards, so that no overflow gives the mutant away
        yield "scaled", (scaled.round() if dtypes.from_torch(right.dtype).is_integer else scaled).to(right.dtype)
    if right.numel() > 1:
        yield "constant", _from_rows(_rows(_typical(right)).repeat(right.numel(), 1), right)
        yield "shifted", _from_rows(_rows(right).roll(1, 0), right)
        yield "tail_dropped", _without_tail(right)
    if right.is_floating_point() or right.is_complex():
        lost = _computable(right).isnan().view(-1, 1)
        if lost.any():
            yield "nan_lost", _from_rows(_rows(right).masked_fill(lost, 0), right)


def passed_through(given: torch.Tensor, right: torch.Tensor) -> torch.Tensor | None:
    """An input copied to the output, if its bytes fit there."""
    if given.dtype != right.dtype or given.numel() != right.numel():
        return None
    return given.detach().reshape(right.shape)


def same_values(first: torch.Tensor, second: torch.Tensor) -> bool:
    """NaN equals NaN, and the two zeros are one."""
    if not (first.is_floating_point() or first.is_complex()):
        return torch.equal(_rows(first), _rows(second))
    return all(
        torch.allclose(_computable(ours), _computable(theirs), rtol=0, atol=0, equal_nan=True)
        for ours, theirs in split([first, second])
    )


def _rows(tensor: torch.Tensor) -> torch.Tensor:
    """A row of bytes for each element, since torch can do little with fp8, complex32 and the wide unsigned types."""
    flat = tensor.reshape(-1)
    dense = flat if flat.stride(0) == 1 else flat.clone(memory_format=torch.contiguous_format)
    return dense.view(torch.uint8).view(-1, tensor.element_size())


def _from_rows(rows: torch.Tensor, like: torch.Tensor) -> torch.Tensor:
    return rows.view(-1).view(like.dtype).view(like.shape)


def _computable(tensor: torch.Tensor) -> torch.Tensor:
    if tensor.is_complex():
        return tensor.to(torch.complex128)
    return tensor.float() if tensor.is_floating_point() and tensor.element_size() <= 4 else tensor.double()


def _scale_error(right: torch.Tensor) -> float | None:
    """1%, where the dtype can tell that from rounding. Bool, fp8 and integers below 100 are too coarse."""
    dtype = dtypes.from_torch(right.dtype)
    if dtype.is_integer:
        return 0.01 if _computable(right).abs().max() >= 100 else None
    if dtype == dtypes.BF16:
        mantissas = torch.frexp(sample(right).float().nan_to_num(0, 0, 0)).mantissa
        return 0.01 if mantissas.abs().max() >= _BF16_SHOWS_ONE_PERCENT else 0.02
    return 0.01 if dtype.size > 1 else None


def _typical(right: torch.Tensor) -> torch.Tensor:
    """The median finite element: the constant that comes nearest to most of the output."""
    some = sample(right).reshape(-1)
    values = _computable(some).real
    finite = values.isfinite()
    ranked = values.masked_fill(~finite, torch.inf).argsort()
    return some[int(ranked[int(finite.sum()) // 2])]


def _without_tail(right: torch.Tensor) -> torch.Tensor:
    """The last 32-byte block holds what was there before: zeros, or ones where zeros are right."""
    per_block = _BLOCK_BYTES // right.element_size()
    length = 1 if right.numel() <= per_block else right.numel() % per_block or per_block
    mutant = right.clone()
    tail = mutant.view(-1)[-length:]
    stale = 0 if _computable(tail).any() else 1
    tail.copy_(torch.full((length,), stale, dtype=torch.float32).to(right.dtype))
    return mutant
