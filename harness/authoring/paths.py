"""A seeded search for the tiling keys and kinds of tiling data that need several things changed at once."""

from __future__ import annotations

import math
from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import combinations
from random import Random
from typing import Any

from harness.authoring import guesses
from harness.authoring.draft import Draft, Fields, Item
from harness.authoring.examiner import Examiner
from harness.authoring.first_call import other_ranks
from harness.authoring.sizes import LARGE, fields_of
from harness.authoring.subject import Plan
from harness.core.case import AttrSpec, Case, Constant, ListSpec, Spec
from harness.core.errors import InvalidFiles
from harness.core.signature import is_axis, plain

_MOST_ELEMENTS = 2**21
_MOST_CHECKED_AT_ONCE = 2**14  # the golden sees a larger call only once that is chosen
_TRIES, _TRIES_IF_FLAT, _MOST_TRIES = 600, 120, 3000  # a new key earns as many tries again
_COST_OF_A_CRASH = 20  # in tries, since it may be a hang
_MOST_CASES, _MOST_CASES_IF_FLAT = 40, 4  # beside the one for each key
_MOST_LARGE = 3
_LEAST_NEWS = 3  # the traits that such a case must add, where tiling data has traits

Traits = frozenset[Hashable]


@dataclass(frozen=True)
class _Call:
    """The suite's first call with any of its parts changed. An absent input has the shape None."""

    column: int
    dims: Mapping[str, int]
    shapes: Mapping[str, Any]
    data: Mapping[str, Fields]  # of the inputs that list their values, or whose range names a dim
    params: Fields
    is_doubtful: bool = False  # nothing shows that the operator takes these shapes, unless it has a key for them

    @staticmethod
    def of(draft: Draft, column: int) -> _Call:
        inputs = draft.inputs
        shapes = {name: inputs[fields.get("like", name)].get("shape") for name, fields in inputs.items()}
        data: dict[str, Fields] = {
            name: {key: fields[key] for key in ("range", "values") if key in fields}
            for name, fields in inputs.items()
            if guesses.has_tied_data(fields)
        }
        return _Call(column, draft.dims, {name: shape or () for name, shape in shapes.items()}, data, draft.params)


@dataclass(frozen=True)
class _Find:
    call: _Call
    key: int
    traits: Traits
    elements: int


class PathSearch:
    def __init__(self, draft: Draft, examiner: Examiner, does_broadcast: bool) -> None:
        assert draft.subject.tiling is not None
        self._draft, self._examiner, self._tiling = draft, examiner, draft.subject.tiling
        self._does_broadcast = does_broadcast
        self._random = Random(0)
        self._first = _Call.of(draft, draft.columns[0])
        self._parameters = [
            each
            for each in draft.subject.signature.inputs
            if each.name in draft.params or "values" in draft.inputs.get(each.name, {})
            if each.name not in draft.subject.columns[0].params
        ]
        self._optional = [each.name for each in draft.subject.tensors if each.optional]
        self.missed_keys: set[int] = set()

    def items(self, written: Sequence[Item], reached: set[int], is_flat: bool) -> Iterator[Item]:
        """Cases for what those that are written do not reach. `is_flat`: tiling sees only a number of elements."""
        keys = set[int]().union(*map(self._tiling.keys, self._draft.columns))
        self.missed_keys = keys - reached
        is_flat = is_flat and not self._does_broadcast
        if is_flat and not (self.missed_keys or self._parameters or self._optional):
            return
        covered = self._traits_of(written, is_flat)
        finds = self._search(set(covered), is_flat)
        for key in sorted(self.missed_keys):
            own = sorted((each for each in finds if each.key == key), key=lambda each: each.elements)
            if find := next(filter(self._is_valid, own[:10]), None):
                self.missed_keys.discard(key)
                covered |= find.traits
                yield self._item(f"key_{key}", "", [find])
        groups: dict[tuple[int, bool], list[_Find]] = {}
        for find in self._fewest(finds, covered, is_flat):
            groups.setdefault((find.call.column, find.elements > LARGE), []).append(find)
        comment = "Sizes and parameters that together give other kinds of tiling data."
        for number, ((column, is_large), own) in enumerate(sorted(groups.items(), key=lambda pair: pair[0])):
            yield self._item(f"mixed_{self._draft.label(column)}" + "_large" * is_large, comment * (not number), own)

    def _item(self, name: str, comment: str, finds: Sequence[_Find]) -> Item:
        entries = {f"call_{number}": self._changes(each.call) for number, each in enumerate(finds, 1)}
        fields = {"tags": "large"} if finds[0].elements > LARGE else {}
        return Item(name, comment, fields, (finds[0].call.column,), {"variant": entries})

    def _traits_of(self, written: Sequence[Item], is_flat: bool) -> set[Hashable]:
        """In one column of each element size."""
        traits: set[Hashable] = set()
        for column in {self._draft.main_dtype(each).bits: each for each in reversed(self._draft.columns)}.values():
            for item in (each for each in written if column in (each.columns or (column,))):
                for case in self._draft.cases(replace(item, columns=(column,))):
                    traits |= self._traits(case, column, self._tiling.plan(case, column, None), is_flat)
        return traits

    def _search(self, seen: set[Hashable], is_flat: bool) -> list[_Find]:
        starts = [self._first]
        if self.missed_keys or not is_flat:
            starts += [_Call.of(each, self._first.column) for each in other_ranks(self._draft, self._examiner)]
        finds: list[_Find] = []
        wanted = set(self.missed_keys)
        patience = _TRIES_IF_FLAT if is_flat else _TRIES
        spent, limit = 0, patience
        while spent < min(limit, _MOST_TRIES):
            spent += 1
            call = self._changed(self._parent(starts, finds))
            if not (case := self._case(call)):
                continue
            plan = self._tiling.plan(case, call.column, None)
            spent += _COST_OF_A_CRASH * plan.broke
            traits = self._traits(case, call.column, plan, is_flat)
            elements = max((case.elements, *map(math.prod, plan.shapes)))
            is_new_key = bool(traits) and plan.key in wanted
            if not (is_new_key or (traits - seen and not call.is_doubtful)) or elements > 2 * _MOST_ELEMENTS:
                continue
            find = _Find(replace(call, is_doubtful=False), plan.key, traits, elements)
            if (is_new_key or elements <= _MOST_CHECKED_AT_ONCE) and not self._is_valid(find):
                continue
            finds.append(find)
            seen |= traits
            if is_new_key:
                wanted.discard(plan.key)
                limit = spent + patience if wanted else limit
        return finds

    def _parent(self, starts: Sequence[_Call], finds: Sequence[_Find]) -> _Call:
        """Each key gets as many tries, however rare its calls are."""
        if not finds or self._random.random() < 0.4:
            return self._random.choice(starts)
        key = self._random.choice(sorted({each.key for each in finds}))
        return self._random.choice([each.call for each in finds if each.key == key])

    def _changed(self, call: _Call) -> _Call:
        random, subject, axes = self._random, self._draft.subject, list(call.dims)
        share = random.choice((0.3, 0.6, 1))

        def is_picked(weight: float = 1) -> bool:
            return random.random() < share * weight

        dims = {axis: guesses.any_size(random) if is_picked() else size for axis, size in call.dims.items()}
        while math.prod(dims.values()) > _MOST_ELEMENTS:
            axis = random.choice(axes)
            dims[axis] = min(dims[axis], random.randint(1, 4))
        params, data, shapes = dict(call.params), dict(call.data), dict(call.shapes)
        for each in (each for each in self._parameters if is_picked(min(1, 2 / len(self._parameters)))):
            if each.name in params:
                params[each.name] = guesses.any_value(subject, each, params[each.name], axes, random)
            elif values := data.get(each.name, {}).get("values"):
                data[each.name] = {"values": guesses.any_value(subject, each, values, axes, random)}
        arrays = {name: value for name, value in params.items() if isinstance(value, list)}
        if (count := next((len(arrays[name]) for name in arrays if is_axis(plain(name))), 0)) and random.random() < 0.8:
            params |= {name: (value * count)[:count] for name, value in arrays.items()}  # one number for each axis
        shapes |= {name: None for name in self._optional if is_picked(0.3)}
        free = [name for name, shape in shapes.items() if shape and name not in data]
        is_doubtful = call.is_doubtful
        if free[1:] and (self._does_broadcast or self.missed_keys) and is_picked(0.6):
            name = random.choice(free if self._does_broadcast else free[1:])
            is_doubtful |= not (self._does_broadcast and self._first.shapes[name] == list(self._first.dims))
            ones = [1 if random.random() < 0.5 else axis for axis in axes]
            shapes[name] = random.choice((ones, ones, axes, axes[random.randrange(len(axes)) :], [1]))
            shapes[name] = [random.choice(axes)] if is_doubtful and is_picked() else shapes[name]
        column = random.choice(self._draft.columns) if is_picked(0.7) else call.column
        return _Call(column, dims, shapes, data, params, is_doubtful)

    def _changes(self, call: _Call) -> Fields:
        """As an entry of a matrix, with only what differs from the suite's first call."""
        draft, first = self._draft, self._first
        dims = {axis: size for axis, size in call.dims.items() if size != draft.dims.get(axis)}
        changes: Fields = {"dims": dims} if dims else {}
        for name, shape in call.shapes.items():
            model = draft.inputs[name].get("like")
            if shape is None:
                changes[f"inputs.{name}"] = None
                continue
            if shape and shape != (call.shapes[model] if model else first.shapes[name]):
                changes[f"inputs.{name}.shape"] = shape
            if (own := call.data.get(name, {})) != first.data.get(name):
                changes |= {f"inputs.{name}.{key}": value for key, value in own.items()}
        return changes | {f"params.{name}": value for name, value in call.params.items() if value != first.params[name]}

    def _case(self, call: _Call) -> Case | None:
        changes = self._changes(call)
        try:
            return self._draft.cases(Item("tried", "", {}, (call.column,), {"call": [changes]}))[0] if changes else None
        except InvalidFiles:
            return None

    def _is_valid(self, find: _Find) -> bool:
        case = self._case(find.call)
        answer = self._examiner.about(self._draft, case, find.call.column) if case else None
        return bool(answer and answer.is_valid and answer.plan and answer.plan.key == find.key)

    def _fewest(self, finds: list[_Find], covered: set[Hashable], is_flat: bool) -> Iterator[_Find]:
        """Those that add the most for their size, in turn."""
        left, taken, large = list(finds), 0, 0
        most, least_news = (_MOST_CASES_IF_FLAT, 1) if is_flat else (_MOST_CASES, _LEAST_NEWS)
        for _ in range(3 * most):
            left = [each for each in left if len(each.traits - covered) >= least_news]
            if not left or taken == most:
                return
            best = max(left, key=lambda each: len(each.traits - covered) / math.log2(each.elements + 1024) ** 2)
            left.remove(best)
            if self._is_valid(best):
                covered |= best.traits
                taken, large = taken + 1, large + (best.elements > LARGE)
                left = [each for each in left if each.elements <= LARGE or large < _MOST_LARGE]
                yield best

    def _traits(self, case: Case, column: int, plan: Plan, is_flat: bool) -> Traits:
        """What a kernel is likely to branch on: the choices in the call, and the kind of number in each field."""
        if plan.refusal or not plan.cores:
            return frozenset()
        choices = [(each.name, choice) for each in case.arguments if (choice := _choice_in(each.spec)) is not None]
        traits: list[Hashable] = [None, *((choice, plan.cores > 1) for choice in choices)]
        if not is_flat:
            traits += enumerate(map(_kind_of_number, fields_of(plan)))
            traits += _sizes_around_axes(case)
        return frozenset((plan.key, self._draft.main_dtype(column).bits, each) for each in traits)


def _sizes_around_axes(case: Case) -> Iterator[Hashable]:
    """An operator along an axis sees three sizes: all before it, its own, and all after it."""
    shape = max((each.shape for each in case.tensors()), key=math.prod, default=())
    for argument in (each for each in case.arguments if is_axis(plain(each.name)) and shape):
        items = argument.spec.items if isinstance(argument.spec, ListSpec) else (argument.spec,)
        if axes := [value % len(shape) for value in map(_value_in, items) if isinstance(value, int)]:
            sizes = math.prod(shape[: max(axes)]), shape[max(axes)], math.prod(shape[max(axes) + 1 :])
            for one, other in combinations(enumerate(map(_kind_of_number, sizes)), 2):
                yield len(axes) > 1, one, other


def _value_in(spec: Spec) -> Any:
    return spec.data.value if isinstance(spec, AttrSpec) and isinstance(spec.data, Constant) else None


def _choice_in(spec: Spec) -> Hashable:
    """A truth value, a word, or that an argument is absent. None for anything else."""
    value = _value_in(spec)
    return "absent" if spec is None else value if isinstance(value, bool | str) else None


def _kind_of_number(value: int) -> Hashable:
    """A huge one is a float, or negative."""
    return value if value < 3 else "huge" if value >= 2**24 else (value % 8 == 0, value > 64, value > 8192)
