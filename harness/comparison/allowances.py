"""What reruns of the golden show about the elements that missed: how far good arithmetic could have moved each."""

from __future__ import annotations

import math
from collections.abc import Iterator
from functools import cached_property

import numpy as np
import torch

from harness.comparison import scale
from harness.comparison.chunks import Array, round_to, sample, take, to_array
from harness.comparison.metrics import grid_of
from harness.comparison.standard import FP32_NOISE, Limits, Outputs, Pair, Reruns
from harness.core.results import Finding

# Each round draws other errors, and an element keeps the largest allowance that any of them gave it.
_MOST_ROUNDS = 12
_MOST_GLANCES = 4
_FEW = 8
_FAR = 64  # times its limit

# A kernel may err this many times as much as the golden does in fp32.
_OF_FP32_ERROR = 4
# Jitter that is large enough to change every rounding of an fp32 run, and little else.
_OTHER_ROUNDINGS = 2**-7

# How near a step a value must lie, as a share of itself: the first for values up to 128, the second from 2,048 on.
_NEAR_A_STEP = (2**-17, 2**-21)


class Misses:
    """Values of one output that are past the first limit. A complex element has two values."""

    def __init__(self, pair: Pair, places: Array, error: Array, limit: Array) -> None:
        self.pair = pair
        self.parts = 2 if pair.actual.is_complex() or pair.expected.is_complex() else 1
        self.places = places  # among the output's values, in rising order
        self.error = error.astype(np.float64)
        self.limit = limit.astype(np.float64)
        self._first_limit = limit

    @cached_property
    def actual(self) -> Array:
        return self._values(self.pair.actual)

    @cached_property
    def expected(self) -> Array:
        return self._values(self.pair.expected)

    @property
    def open(self) -> Array:
        return self.error > self.limit

    def count(self, chosen: Array) -> int:
        """How many elements the chosen values belong to."""
        return int(np.count_nonzero(chosen)) if self.parts == 1 else len(np.unique(self.places[chosen] // 2))

    def furthest(self) -> int:
        used = self.error / self.limit
        return int(np.where(used == used.max(), self.error, 0).argmax())

    def read(self, outputs: Outputs) -> Array:
        """These values in a rerun. Those of a run that failed are NaN, which allows nothing."""
        return self._values(outputs[self.pair.position]) if outputs else np.full(len(self.places), math.nan)

    def allow(self, extra: Array) -> None:
        np.maximum(self.limit, self._first_limit + np.where(np.isfinite(extra), extra, 0), out=self.limit)

    def accept(self, chosen: Array) -> None:
        self.limit[chosen] = np.maximum(self.limit, self.error)[chosen]

    def _values(self, tensor: torch.Tensor) -> Array:
        if tensor.dtype in (torch.float32, torch.float64) and tensor.is_contiguous() and self.parts == 1:
            return tensor.numpy().ravel()[self.places].astype(np.float64, copy=False)  # the usual case, and quicker
        values = to_array(take(tensor, self.places // self.parts), (torch.float64, torch.complex128)[self.parts - 1])
        return values if self.parts == 1 else np.where(self.places % 2, values[1::2], values[::2])


def at_a_glance(misses: Misses, noise: float, of_the_output: float, small_error: float) -> None:
    """Settles the usual misses, a few results that cancel, in a run or two.

    It does not tell a step from a slope, so it allows no more than an error that is small for the whole output.
    """
    reruns, in_fp32 = _reruns(misses), noise == FP32_NOISE
    reach = max(of_the_output, small_error)
    jitter = noise
    for draw in range(_MOST_GLANCES):
        left = misses.open & (misses.error <= misses.limit + reach)
        if not left.any():
            return
        moved = np.abs(misses.read(reruns.jittered(jitter, draw, in_fp32, as_written=True)) - misses.expected)
        if not jitter:  # all of the movement is the golden's own error
            misses.allow(np.minimum(_OF_FP32_ERROR * moved, reach))
            return
        misses.allow(np.minimum(moved / 2, of_the_output))
        # Where jitter does not help, the formula itself loses digits, as 1 + erf(x) does.
        if np.count_nonzero(misses.open & left) > max(np.count_nonzero(left) / 2, _FEW) or draw == _MOST_GLANCES - 2:
            jitter = 0.0


def in_depth(misses: Misses, limits: Limits, noise: float, only_warns: float) -> tuple[Finding, ...]:
    """Allows each element what errors in its terms, errors in each operation, and plain fp32 do to it."""
    reruns = _reruns(misses)
    misses.accept(np.abs(misses.read(reruns.with_narrow_scalars()) - misses.actual) <= misses.limit)
    terms = reruns.terms(misses.pair.position)
    # The error of a sum in order grows with the root of its length, as a share of its terms' own size.
    size = limits.coarseness or noise * min(max(math.sqrt(terms) / 128, 1 / 64), 1)
    has_one_term = terms <= 1 and len(reruns.float_inputs) == 1 and not limits.coarseness

    for draw in _rounds(misses, only_warns):
        if not has_one_term:
            _allow_for_jitter(misses, size, draw)
        if noise == FP32_NOISE:
            _allow_for_fp32(misses, terms, draw)
            for sign in (1, -1):
                _allow_as_far_as(misses, misses.read(reruns.shaken(sign * size, draw, limits.grid)))
    if not has_one_term:
        return ()
    # A lone input is exact, so a kernel need not lose this much. Yet one that scales its argument first does.
    steep = misses.error > misses.limit + only_warns
    for draw in _rounds(misses, only_warns):
        _allow_for_jitter(misses, size, draw)
    if (misses.error > misses.limit + only_warns).any() or not steep.any():
        return ()
    message = f"{misses.count(steep)} elements of {misses.pair.name} are right only for an input a few ULP away"
    return (Finding("ill_conditioned", f"{message}, where the function is steep", warning=True),)


def _allow_for_jitter(misses: Misses, size: float, draw: int) -> None:
    still, far, near = (misses.read(_reruns(misses).jittered(size * share, draw)) for share in (0, 1, 0.25))
    far, near = np.abs(far - still), np.abs(near - still)
    # A slope moves less under less jitter. A step does not, and so floor(3.0) never gets to be 2.
    misses.allow(np.where(near <= 0.4 * far, np.minimum(far, 4 * near), 0))


def _allow_for_fp32(misses: Misses, terms: float, draw: int) -> None:
    reruns, jitter = _reruns(misses), _OTHER_ROUNDINGS if draw else 0.0
    in_fp64, in_fp32 = (misses.read(reruns.jittered(jitter, draw, narrow)) for narrow in (False, True))
    # The sums of a golden that is not written in torch cannot be made to run in order.
    times = _OF_FP32_ERROR * (max(math.sqrt(terms) / 4, 1) if reruns.leaves_torch else 1)
    misses.allow(times * np.abs(in_fp32 - in_fp64))


def at_steps(misses: Misses, limits: Limits, *, between: bool) -> tuple[Finding, ...]:
    """Accepts an element that the golden also gives when its arithmetic errs a little, or one `between` those."""
    pair, reruns = misses.pair, misses.pair.reruns
    if reruns is None:
        return ()
    grid = grid_of(pair.actual.dtype)

    def consider(outputs: Outputs) -> None:
        values = misses.read(outputs)
        if between:
            _allow_as_far_as(misses, values)
        else:  # the second test is for integers that fp64 cannot tell apart
            values = round_to(values, grid.dtype) if grid.is_float else values
            misses.accept((values == misses.actual) & (values != misses.expected))

    consider(reruns.with_narrow_scalars())
    if misses.open.any() and (pair.exact or pair.actual.dtype == torch.bool):
        consider(reruns.as_declared())
    if pair.exact or not misses.open.any():
        return ()
    consider(reruns.jittered(0, 0, in_fp32=True, as_written=True))
    usual = _sampled(pair.expected)
    steps = 1 if grid.is_float and pair.actual.element_size() == 1 else np.abs(usual[np.isfinite(usual)]).max(initial=1)
    size = limits.coarseness or min(max(2**-10 / float(steps), _NEAR_A_STEP[1]), _NEAR_A_STEP[0])
    unstable = np.zeros(len(usual), bool)
    for draw in _rounds(misses, patience=4):
        for sign in (1, -1):
            outputs = reruns.shaken(sign * size, draw, limits.grid)
            if pair.quantised or (reruns.leaves_torch and _is_quantiser(misses)):
                consider(reruns.jittered(sign * size, draw, as_written=True))
            consider(outputs)
            if outputs:
                unstable |= np.abs(_sampled(outputs[pair.position]) - usual) > np.abs(usual) / 256
    if misses.open.any() or unstable.mean() <= 0.5 or limits.coarseness:
        return ()
    where = f"the golden is unstable at {unstable.mean():.0%} of {pair.name}: its own rounding errors decide"
    return (Finding("unstable_golden", f"{where} on which side of a step they land, so either side passes", True),)


def _reruns(misses: Misses) -> Reruns:
    assert misses.pair.reruns is not None
    return misses.pair.reruns


def _rounds(misses: Misses, only_warns: float = 0.0, patience: int = 2) -> Iterator[int]:
    """Until nothing fails, or it is plain after `patience` rounds that something will go on failing."""
    counts = []
    for draw in range(_MOST_ROUNDS):
        used = misses.error / (misses.limit + only_warns)
        counts.append(np.count_nonzero(used > 1))
        if not counts[-1]:
            return
        if draw and np.count_nonzero(used > _FAR) > max(0.75 * counts[0], _FEW):
            return
        if draw >= patience:
            are_many = counts[-1] > max(0.75 * counts[-1 - patience], _FEW)
            if are_many or (counts[-1] == counts[0] and used.max() > _FAR):
                return
        yield draw


def _allow_as_far_as(misses: Misses, values: Array) -> None:
    """On that side of the golden only."""
    misses.allow(np.maximum((values - misses.expected) * np.sign(misses.actual - misses.expected), 0))


def _sampled(tensor: torch.Tensor) -> Array:
    return to_array(sample(tensor), torch.complex128 if tensor.is_complex() else torch.float64)


def _is_quantiser(misses: Misses) -> bool:
    """Eight-bit integers, off by one, that are not simply an input rounded."""
    pair = misses.pair
    if pair.actual.dtype not in (torch.int8, torch.uint8) or (misses.error != 1).any():
        return False
    return not any(scale.is_rounding_of(pair.expected, given) for given in _reruns(misses).float_inputs)
