"""Naming the cause of a wrong output."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import replace

import numpy as np

from harness.core.results import Finding
from harness.debug.evidence import Evidence
from harness.debug.hypotheses import accumulation, affine, layout, operand, padding, placement, rounding, strides

Hypothesis = Callable[[Evidence], Finding | None]


def _at_the_edge(evidence: Evidence) -> Finding | None:
    finding = placement.at_the_edge(evidence)
    return finding and (padding.cured_by_whole_tiles(evidence) or finding)


# The first that holds is the diagnosis, so each stands before those that it can be mistaken for: a transposed view
# read as contiguous looks transposed, and an ignored factor looks like a scale.
_PREDICTING_VALUES: tuple[Hypothesis, ...] = (
    rounding.unstable_golden,
    strides.strides_ignored,
    rounding.integer_through_float,
    rounding.rounding_mode,
    operand.operand_ignored,
    layout.transposed,
    accumulation.summed_in_order,
    affine.scaled_or_offset,
    layout.row_pitch,
    layout.shifted,
    padding.left_from_the_tile_before,
)
_PREDICTING_PLACES: tuple[Hypothesis, ...] = (_at_the_edge, placement.input_tail, placement.all_edge)
# These predict neither, but find a change to the case that makes the fault go away.
_CIRCUMSTANTIAL: tuple[Hypothesis, ...] = (
    accumulation.on_a_narrow_grid,
    strides.fails_only_with_strides,
    placement.fails_only_off_boundaries,
    padding.cured_by_whole_tiles,
    accumulation.exact_on_easy_sums,
)
# These try many predictions, one of which may fit an output of few different values by chance.
_MET_BY_CHANCE = (
    rounding.rounding_mode,
    rounding.integer_through_float,
    layout.transposed,
    layout.row_pitch,
    layout.shifted,
    accumulation.summed_in_order,
    placement.input_tail,
    padding.left_from_the_tile_before,
)
_ENOUGH_VALUES = 4
_FEW = 0.01


def diagnose(failed: Iterable[Evidence]) -> tuple[Finding, ...]:
    """At most one finding for each output, and each kind once."""
    found: dict[str, Finding] = {}
    for evidence in failed:
        if finding := _cause(evidence):
            found.setdefault(finding.kind, finding)
    return tuple(found.values())


def _cause(evidence: Evidence) -> Finding | None:
    if not evidence.differs.any():
        return None
    if not evidence.count:  # only a very strict standard, or a bias, fails such small errors
        return _first((rounding.rounding_mode, affine.scaled_or_offset, accumulation.summed_in_order), evidence)
    direct = (*_PREDICTING_VALUES, *_PREDICTING_PLACES)
    if evidence.count < evidence.size * _FEW:  # an edge is then the likeliest cause, and the cheapest to test
        direct = (_at_the_edge, *direct)
    finding = _first(direct, evidence)
    if finding is None and evidence.is_gross:
        evidence = replace(evidence, coarse=True)
        finding = _first(direct, evidence)
    return finding or _first(_CIRCUMSTANTIAL, evidence)


def _first(hypotheses: Iterable[Hypothesis], evidence: Evidence) -> Finding | None:
    for test in hypotheses:
        if (finding := test(evidence)) and (test not in _MET_BY_CHANCE or _holds_again(test, evidence)):
            return finding
    return None


def _holds_again(test: Hypothesis, evidence: Evidence) -> bool:
    if np.unique(evidence.actual[evidence.differs]).size >= _ENOUGH_VALUES:
        return True
    failing = [other for other in evidence.on_other_data(3) if other.count]
    return not failing or sum(bool(test(other)) for other in failing) > len(failing) / 2
