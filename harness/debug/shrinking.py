"""The search for the smallest case that fails in the same way, and for its nearest passing neighbour."""

from __future__ import annotations

import hashlib
import re
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain, islice

from harness.core.case import Case, Constant, ScalarSpec, Values
from harness.core.operands import operands, tensor_operands
from harness.core.results import Result
from harness.debug import edits, sizes
from harness.debug.numbers import round_up
from harness.tensors import data

MOST_LISTED = 2**16  # the most input elements that are written out one by one
_WORTH_LISTING = 256  # more than this are listed only where that makes the case smaller
_SEARCH_SHARE = 0.8  # of the time; the rest is for the passing neighbour
_MOST_SIZES = 200
_BLOCKS = tuple(2**power for power in range(1, 11))


@dataclass(frozen=True)
class Symptom:
    """What two results must share to count as the same failure."""

    status: str
    kinds: frozenset[str]
    manner: str

    @staticmethod
    def of(result: Result) -> Symptom:
        kinds = frozenset(finding.kind for finding in result.findings if not finding.warning)
        if not result.outputs:
            # A refusal or a crash keeps its words and its six-digit status, but not its sizes.
            return Symptom(result.status, kinds, " ".join(re.findall(r"[^\W\d]+|\b\d{6}\b", result.reason)))
        failed = [output for output in result.outputs if not output.passed]
        manners = {"shape or dtype" if output.max_abs_error is None else "values" for output in failed}
        return Symptom(result.status, kinds, ", ".join(sorted(manners)))


@dataclass(frozen=True)
class Neighbour:
    case: Case
    contrast: str = ""  # such as "width 126 fails, 128 passes", where they differ in a size


class Shrinker:
    def __init__(self, case: Case, result: Result, judge: Callable[[Case], Result], seed: int, seconds: float) -> None:
        self.smallest = case
        self.ran_out = False
        self._result = result
        self._symptom = Symptom.of(result)
        self._judge = judge
        self._seed = seed
        self._seconds = seconds
        self._deadline = time.monotonic() + seconds * _SEARCH_SHARE
        self._outcomes: dict[bytes, bool] = {}

    @property
    def tried(self) -> int:
        return len(self._outcomes)

    def shrink(self) -> Case:
        """First with data drawn afresh for each size, then with the failing data itself, cut down."""
        if self._accept(self._resizable()):
            self._descend(edits.STRUCTURE)
        drawn = self.smallest
        if drawn.elements <= MOST_LISTED and self._accept(self._listed()):
            self._descend(edits.STRUCTURE)
            if self.smallest.elements > _WORTH_LISTING and self.smallest.elements == drawn.elements:
                self.smallest = drawn
        self._descend((edits.simpler_values, *edits.STRUCTURE))
        return self.smallest

    def nearest_passing(self, run: Callable[[Case], Result]) -> Neighbour | None:
        """`run` need not diagnose."""
        deadline = min(self._deadline, time.monotonic()) + self._seconds * (1 - _SEARCH_SHARE)
        case = self.smallest

        def passes(candidate: Case) -> bool:
            return time.monotonic() <= deadline and run(candidate).status == "passed"

        by_values = next(filter(passes, edits.ordinary_values(case, self._seed)), None)
        # A size is to blame only if its change cures the case without losing the values that it needs to fail.
        sized = islice(_other_sizes(case, keeping_values=by_values is not None), _MOST_SIZES)
        revalued = [Neighbour(by_values, "the same sizes pass with other values")] if by_values else []
        plainer = map(Neighbour, edits.plainer_layouts(case))
        others = (edits.simpler_parameters, edits.simpler_values, edits.fewer_operands, edits.lower_rank)
        simpler = (Neighbour(edited) for edit in others for edited in edit(case))
        for neighbour in chain(plainer, sized, revalued, simpler):
            if neighbour.case is by_values or passes(neighbour.case):
                return neighbour
        return None

    def _descend(self, steps: Sequence[edits.Edit]) -> None:
        before = None
        while self.smallest is not before:
            before = self.smallest
            for edit in steps:
                while self._accept_any(edit(self.smallest)):
                    pass

    def _accept_any(self, candidates: Iterator[Case]) -> bool:
        for candidate in candidates:
            # The relations may undo an edit.
            if repr(sizes.related(candidate)) != repr(self.smallest) and self._accept(candidate):
                return True
            if self.ran_out:
                break
        return False

    def _accept(self, candidate: Case) -> bool:
        candidate = sizes.related(candidate)
        if candidate.defect:
            return False
        if time.monotonic() > self._deadline:
            self.ran_out = True
        if self.ran_out or not self._fails_alike(candidate):
            return False
        self.smallest = candidate
        return True

    def _fails_alike(self, case: Case) -> bool:
        key = hashlib.sha256(ascii((case.arguments, case.outputs, case.dims, case.strided)).encode()).digest()
        if key not in self._outcomes:
            self._outcomes[key] = Symptom.of(self._judge(case)) == self._symptom
        return self._outcomes[key]

    def _resizable(self) -> Case:
        shapes = {output.name: output.shape for output in self._result.outputs}
        return sizes.resizable(self.smallest, data.generate(self.smallest, self._seed), shapes, MOST_LISTED)

    def _listed(self) -> Case:
        case = self.smallest
        inputs = data.generate(case, self._seed)
        for operand, tensor in tensor_operands(case).items():
            if (not isinstance(tensor.data, Constant) or tensor.specials) and not sizes.is_tied(case, operand):
                case = operand.with_spec(case, sizes.listed(tensor, operand, inputs))
        for operand, spec in operands(case).items():
            if isinstance(spec, ScalarSpec) and not sizes.is_tied(case, operand):
                case = operand.with_spec(case, replace(spec, data=Constant(operand.value(inputs))))
        return case


def _other_sizes(case: Case, keeping_values: bool) -> Iterator[Neighbour]:
    """One dimension a step or two away, or at a block boundary, the nearest first."""
    if keeping_values and not all(isinstance(spec.data, Values | Constant) for spec in case.tensors()):
        return
    options = []
    for dimension in sizes.dimensions(case):
        old = dimension.size
        boundaries = (size for block in _BLOCKS for size in (old // block * block, round_up(old, block)))
        near = {old - 2, old - 1, old + 1, old + 2, old // 2, *boundaries}
        near = {size for size in near if size > (old if keeping_values else 0) and size != old}
        options += [(dimension, size) for size in sorted(near) if dimension.growth(size) <= _BLOCKS[-1]]
    options.sort(key=lambda option: (abs(option[1] - option[0].size), not option[0].is_width))
    for dimension, size in options:
        name = "width" if all(place.axis in (-1, None) for place in dimension.places) else f"{dimension} at size"
        yield Neighbour(
            sizes.resized(case, dimension, size), f"{dimension.name or name} {dimension.size} fails, {size} passes"
        )
