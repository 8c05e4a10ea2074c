"""The next case to try: one that ran, with a change or two."""

from __future__ import annotations

import math
from collections import Counter, defaultdict
from collections.abc import Hashable
from dataclasses import dataclass, replace
from random import Random

from harness.cases import relations
from harness.cases.arithmetic import words_in
from harness.core.case import AttrSpec, Case, Constant, DataFile, Derived, Output, Shape, Values, fixed_names
from harness.core.operands import operands, tensor_operands
from harness.core.results import Result
from harness.debug import sizes
from harness.debug.sizes import Dimension
from harness.fuzz import changes, lengths
from harness.fuzz.attempt import VARIANT_MARK

_ATTEMPTS = 20
_USUAL_ELEMENTS = 2**15
_LARGE_ELEMENTS = 2**21
_LARGE_SHARE = 0.08
_SWEEP_SHARE = 0.55
_MOST_FLATTENED = 4


@dataclass(frozen=True)
class Parent:
    """A case whose outputs were compared."""

    case: Case
    result: Result
    outputs: tuple[str, ...]  # those that may be given strides


@dataclass(frozen=True)
class Variant:
    case: Case
    parent: Parent
    guesses: tuple[Hashable, ...]  # the dimensions that were taken to be free


@dataclass(frozen=True)
class _Choice:
    dimension: Dimension
    key: Hashable
    validity: float  # the share of the variants that it gave which were valid
    is_width: bool

    def is_apart_from(self, other: _Choice) -> bool:
        mine, theirs = self.dimension, other.dimension
        return mine.name != theirs.name if mine.name or theirs.name else not {*mine.places} & {*theirs.places}


def can_vary(case: Case) -> bool:
    is_refused = case.expect is not None and case.expect.required
    is_recorded = any(output.file for output in case.outputs)
    return bool(case.arguments) and not (is_refused or is_recorded or case.xfail is not None)


class Variants:
    """What it gives depends on the seed and on what it has been told, in the order in which it was told."""

    def __init__(self, seed: int, max_elements: int | None) -> None:
        self._seed = seed
        self._max_elements = max_elements
        self._sweeps = lengths.Sweeps(seed)
        self._parents: defaultdict[Hashable, list[Parent]] = defaultdict(list)  # by file and operator
        self._tried: Counter[Hashable] = Counter()
        self._accepted: Counter[Hashable] = Counter()
        self._made = 0

    def __bool__(self) -> bool:
        return bool(self._parents)

    def add(self, parent: Parent) -> None:
        case = parent.case
        shapes = {output.name: output.shape for output in parent.result.outputs}
        outputs = tuple(_resizable(output, shapes.get(output.name)) for output in case.outputs)
        self._parents[case.file, case.op].append(replace(parent, case=replace(case, outputs=outputs)))

    def note(self, variant: Variant, was_valid: bool) -> None:
        """Only running a case shows which of its equal sizes must stay equal."""
        self._tried.update(variant.guesses)
        self._accepted.update(variant.guesses if was_valid else ())

    def next(self) -> Variant:
        self._made += 1
        rng = Random(f"{self._seed}/{self._made}")
        family = list(self._parents.values())[self._made % len(self._parents)]
        for _ in range(_ATTEMPTS):
            parent = rng.choice(family)
            if variant := self._changed(parent, [each.case for each in family], rng):
                break
        else:  # other data is all that can change
            variant = Variant(parent.case, parent, ())
        name = f"{parent.case.name.partition(VARIANT_MARK)[0]}{VARIANT_MARK}{self._made}"
        label = parent.case.id.partition("::")[0]
        return replace(
            variant, case=replace(variant.case, name=name, id=f"{label}::{name}", seed=f"{self._seed}/{self._made}")
        )

    def _changed(self, parent: Parent, siblings: list[Case], rng: Random) -> Variant | None:
        case: Case | None = parent.case
        if rng.random() < 0.08:
            is_allowed = "strides" not in fixed_names(siblings)
            case = changes.with_output_strides(parent.case, parent.result, parent.outputs, rng) if is_allowed else None
            return Variant(case, parent, ()) if case else None
        guesses: list[Hashable] = []
        if rng.random() < _SWEEP_SHARE:
            case = self._swept(parent.case, siblings, guesses, rng)
            return Variant(case, parent, tuple(guesses)) if case else None
        for share in (0.65, 0.2):
            if case and rng.random() < share:
                case = self._resized(case, siblings, guesses, rng)
        for change in (changes.other_values, changes.other_parameter, changes.other_input_strides):
            if case and rng.random() < (0.15 if guesses else 0.45):
                case = change(case, siblings, rng) or case
        return Variant(case, parent, tuple(guesses)) if case and case is not parent.case else None

    def _swept(self, case: Case, siblings: list[Case], guesses: list[Hashable], rng: Random) -> Case | None:
        """With the other dimensions at 1 where they may be, so that the number of elements is swept too."""
        choices = self._choices(case, siblings) if case.elements else []
        widths = [choice for choice in choices if choice.is_width and choice.dimension.size > 1]
        choices = widths if widths and rng.random() < 0.9 else choices
        if not choices:
            return None
        (chosen,) = rng.choices(choices, [choice.validity**4 for choice in choices])
        for _ in range(_MOST_FLATTENED):
            others = [
                each
                for each in self._choices(case, siblings, "1")
                if each.is_apart_from(chosen) and each.validity > 0.3
            ]
            if others := [each for each in others if each.dimension.size > 1]:
                other = max(others, key=lambda each: each.validity)
                if flatter := _with_size(case, other.dimension, 1):
                    case = flatter
                    guesses.append(other.key)
        room = min(max(case.elements, _USUAL_ELEMENTS), self._max_elements or _USUAL_ELEMENTS)
        sweep = (case.file, case.op, chosen.dimension.name or ("width" if chosen.is_width else chosen.dimension.places))
        most = _most(case, chosen.dimension, room)
        size = (
            self._sweeps.next(sweep, most) if most >= lengths.SWEPT else lengths.drawn(chosen.dimension.size, most, rng)
        )
        return self._sized(case, siblings, chosen, size, guesses)

    def _resized(self, case: Case, siblings: list[Case], guesses: list[Hashable], rng: Random) -> Case | None:
        if not (choices := self._choices(case, siblings)):
            return case
        (chosen,) = rng.choices(choices, [each.validity**2 * (1 + each.is_width) for each in choices])
        room = max(case.elements, _LARGE_ELEMENTS if rng.random() < _LARGE_SHARE else _USUAL_ELEMENTS)
        most = _most(case, chosen.dimension, min(room, self._max_elements or room))
        return self._sized(case, siblings, chosen, lengths.drawn(chosen.dimension.size, most, rng), guesses)

    def _sized(
        self, case: Case, siblings: list[Case], chosen: _Choice, size: int, guesses: list[Hashable]
    ) -> Case | None:
        size -= size % 32 if chosen.is_width and "shape" in fixed_names(siblings) else 0
        changed = _with_size(case, chosen.dimension, size)
        if changed is None or changed.elements > (self._max_elements or max(2 * _LARGE_ELEMENTS, case.elements)):
            return None
        guesses.append(chosen.key)
        return changed

    def _choices(self, case: Case, siblings: list[Case], purpose: str = "") -> list[_Choice]:
        fixed, widths = fixed_names(siblings), _widths(case)
        choices = []
        for each in sizes.dimensions(case):
            if _is_free(case, each, fixed):
                key = (case.file, case.op, each.name or each.places, purpose)
                validity = (self._accepted[key] + 0.5) / (self._tried[key] + 1)
                choices.append(_Choice(each, key, validity, each.is_width or each.name in widths))
        return choices


def _with_size(case: Case, dimension: Dimension, size: int) -> Case | None:
    try:
        changed = (
            relations.with_dims(case, {dimension.name: size})
            if dimension.name
            else sizes.resized(case, dimension, size)
        )
    except relations.Unmet:
        return None
    return None if changed.defect else changed


def _most(case: Case, dimension: Dimension, room: int) -> int:
    """The size at which the inputs hold about `room` elements."""
    elements = case.elements or math.prod(size for tensor in case.tensors() for size in tensor.shape if size)
    return int(max(dimension.size, 1) * (room / max(elements, 1)) ** (1 / _degree(dimension)))


def _resizable(output: Output, shape: Shape | None) -> Output:
    """Strides need a shape to follow. A shape that only repeats the golden's would hold the sizes still."""
    if output.layout.strides:
        return replace(output, shape=shape) if output.shape is None else output
    is_needed = output.dynamic or output.like or output.defined or Derived in map(type, output.shape or ())
    return output if is_needed or output.shape != shape else replace(output, shape=None)


def _is_free(case: Case, dimension: Dimension, fixed: set[str]) -> bool:
    """Listed values and files were chosen for their size."""
    tensors, specs = tensor_operands(case), operands(case)
    for place in dimension.places:
        if (
            place.operand in tensors
            and not place.is_output
            and isinstance(tensors[place.operand].data, Values | DataFile)
        ):
            return False
        spec = specs.get(place.operand)
        if isinstance(spec, AttrSpec) and isinstance(spec.data, Constant) and place.operand.argument in fixed:
            return False
    return dimension.name not in fixed


def _widths(case: Case) -> set[str]:
    """The words in the formulas of last axes."""
    lasts = (tensor.shape[-1] for tensor in case.tensors() if tensor.shape)
    return {word for size in lasts if isinstance(size, Derived) for word in words_in(size.formula)}


def _degree(dimension: Dimension) -> int:
    return max(Counter(place.operand for place in dimension.places if not place.is_output).values(), default=1)
