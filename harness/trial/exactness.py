"""Telling that an operator only picks, moves or rounds values, where its OpSpec does not say so.

That a golden gives the same values in fp32 and fp64 is not enough: so does one that begins with `x.float()`.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable

import numpy as np
import torch

from harness.comparison import scale
from harness.comparison.chunks import Array, sample, to_array
from harness.comparison.standard import Outputs, Pair
from harness.core.case import Inputs
from harness.core.results import Comparison
from harness.trial import jitter

_ENOUGH_RESULTS = 32
_MOST_DRAWS = 8
# On the case's own data steps may be small beside the values. On other data the golden may round to fp32 unseen.
_OWN_JITTER, _OTHER_JITTER = 2**-40, 2**-21
# A result that moves more than this many times as much as the inputs is taken to have met a step.
_STEEPEST = 2**10


def looks_rounded(pair: Pair, comparison: Comparison) -> bool:
    """Signs that cost no run: an error as large as a step might be, or a golden with bits to spare."""
    if (comparison.max_abs_error or 0) >= 1 / 16 and (comparison.max_ulp or 0) > 4:
        return True
    if not _needs_no_rounding(pair, comparison):
        return False
    some = sample(pair.expected)
    narrower = (torch.float16, torch.bfloat16) if pair.actual.element_size() > 2 else ()
    in_sixteenths = scale.holds_whole_numbers(
        some.double() * 16, some.dtype if some.is_floating_point() else torch.double
    )
    return in_sixteenths or any(scale.fits(some, dtype) for dtype in narrower)


def looks_copied(pair: Pair, comparison: Comparison, inputs: Inputs) -> bool:
    """Whether most of a few results are values of the inputs, which also costs no run."""
    if not _needs_no_rounding(pair, comparison) or pair.actual.element_size() == 1:
        return False
    values = np.abs(to_array(sample(pair.expected), torch.float64))
    wanted = values[np.isfinite(values) & (values > 0)][:4]
    sources = [_real(tensor).to(pair.actual.dtype).abs() for tensor in jitter.float_tensors(inputs)]
    return 2 * sum(any(bool((source == value).any()) for source in sources) for value in wanted) >= len(wanted)


def has_no_slope(
    pair: Pair, inputs: Inputs, without_casts: Callable[[Hashable, Callable[[], Inputs]], Outputs]
) -> bool:
    """Whether under a tiny jitter every result stays, jumps, or is still a copy of an input.

    The case's own data may lie where the function is flat, so ordinary values are tried too.
    """
    seen: set[float] = set()
    for draw in range(1 + min(-(-_ENOUGH_RESULTS // pair.expected.numel()), _MOST_DRAWS)):
        size, data = (_OTHER_JITTER, jitter.redrawn(inputs, draw)) if draw else (_OWN_JITTER, inputs)
        altered = jitter.jittered(data, size, _MOST_DRAWS + draw)
        before, after = without_casts((draw, "before"), data.copy), without_casts((draw, "after"), altered.copy)
        if not (before and after) or before[pair.position].element_size() < 4:  # it rounds its result out of sight
            return False
        values, moved = (to_array(outputs[pair.position], torch.float64) for outputs in (before, after))
        given = np.abs(np.concatenate([to_array(_real(each), torch.float64) for each in jitter.float_tensors(altered)]))
        # The second term is for a result that cancels, and so is nothing but rounding errors.
        gentle = size * np.maximum(_STEEPEST * np.abs(values), 8 * given[np.isfinite(given)].max(initial=0))
        shift = np.abs(moved - values)
        if not _are_among(np.abs(moved[(shift > 0) & (shift <= gentle)]), given):
            return False
        finite = values[np.isfinite(values)]
        seen |= {finite.min(), finite.max()} if len(finite) else set()
    return len(seen) > 1


def _needs_no_rounding(pair: Pair, comparison: Comparison) -> bool:
    if comparison.worst is None or pair.expected.is_complex():
        return False
    worst = comparison.worst.expected.real
    # One value settles it for most goldens.
    may_fit = pair.actual.element_size() == 8 or float(np.float32(worst)) == worst
    return may_fit and scale.fits(pair.expected, pair.actual.dtype)


def _real(tensor: torch.Tensor) -> torch.Tensor:
    return torch.view_as_real(tensor) if tensor.is_complex() else tensor


def _are_among(values: Array, given: Array) -> bool:
    """The first value settles it for most goldens, without a sort."""
    return not len(values) or bool((given == values[0]).any() and np.isin(values, given).all())
