"""The cases of a new suite beside its sizes: parameters, optional inputs, shapes, values, strides and refusals."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import islice
from typing import Any

from harness.authoring import guesses
from harness.authoring.draft import Draft, Fields, Item, flow
from harness.authoring.examiner import Answer, Examiner
from harness.authoring.first_call import TYPICAL
from harness.authoring.paths import PathSearch
from harness.authoring.size_cases import SizeCases
from harness.authoring.subject import Plan
from harness.core import dtypes, statuses
from harness.core.case import TensorSpec
from harness.core.signature import is_axis

_MOST_REFUSALS = 6
_DEGENERATE = {"tags": "degenerate"}
_NAN, _INF = "nan", "inf"
_PAIRS = ([0, 0, -0.0, 1, 2, -2, _INF, _INF, _NAN, 1, 3], [0, 1, 0, 0, 2, 2, _INF, "-inf", 1, _NAN, -1])


class EdgeCases:
    def __init__(self, draft: Draft, examiner: Examiner) -> None:
        self._draft, self._examiner, self._subject = draft, examiner, draft.subject
        self._axes = list(draft.dims)
        self._main = draft.subject.main_tensor
        self._sizes = SizeCases(draft, examiner)
        self._refusals: dict[str, Item] = {}
        self._does_broadcast = False
        self._column = min(draft.columns, key=lambda column: draft.dtype(column, "").kind != "float")
        self._typical = self._ask({})
        self.missed_keys: set[int] = set()

    def items(self) -> Iterator[Item]:
        comment = "Every dtype" + ", with the default parameters" * bool(self._subject.defaults) + "."
        items = [replace(TYPICAL, comment=comment), *self._optional_arguments(), *self._parameters()]
        if self._main:
            items += [*self._small_shapes(), *self._broadcasts(), *self._sizes.items()]
        yield from items
        if self._subject.tiling:
            search = PathSearch(self._draft, self._examiner, self._does_broadcast)
            reached = set[int]().union(*self._sizes.keys.values())
            yield from search.items(items, reached, is_flat=bool(self._main) and self._sizes.is_flat)
            self.missed_keys = search.missed_keys
        if self._main:
            yield from self._values()
            yield from self._strides()
        yield from self._refused_calls()

    def _ask(self, changes: Fields, column: int | None = None) -> Answer:
        item = Item("tried", axes={"changes": [changes]} if changes else {})
        return self._examiner.ask(self._draft, item, self._column if column is None else column)

    def _valid(self, entries: Mapping[str, Fields]) -> dict[str, Fields]:
        """Those that can be compared. Those that the host code refuses are kept for later."""
        valid = {}
        for label, changes in entries.items():
            answer = self._ask(changes)
            if answer.is_valid:
                valid[label] = changes
            elif answer.plan and answer.is_refused:
                self._note_refusal(label, changes, answer.plan, self._column)
        return valid

    def _columns_for(self, entries: Mapping[str, Fields], among: tuple[int, ...] | None = None) -> tuple[int, ...]:
        columns = self._draft.columns if among is None else among
        answers = {column: [self._ask(changes, column) for changes in entries.values()] for column in columns}
        for column, own in answers.items():
            self._sizes.keys[column] |= {each.plan.key for each in own if each.plan and each.is_valid}
        return tuple(column for column, own in answers.items() if all(each.is_valid for each in own))

    def _item(
        self,
        name: str,
        comment: str,
        entries: Mapping[str, Fields],
        among: tuple[int, ...] | None = None,
        **fields: Any,
    ) -> Iterator[Item]:
        if entries and (columns := self._columns_for(entries, among)):
            yield Item(name, comment, fields, columns, _as_axis(entries))

    def _optional_arguments(self) -> Iterator[Item]:
        names = [each.name for each in self._subject.tensors if each.optional]
        entries: dict[str, Fields] = {f"no_{name}": {f"inputs.{name}": None} for name in names}
        entries |= {"none": {f"inputs.{name}": None for name in names}} if names[1:] else {}
        entries = self._valid(entries)
        yield from self._item("absent", "The optional inputs left out.", entries)

    def _parameters(self) -> Iterator[Item]:
        for parameter in (
            each for each in self._subject.parameters if each.name not in self._subject.columns[0].params
        ):
            values = guesses.other_values(self._subject, parameter, self._draft.params[parameter.name], self._axes)
            entries = self._valid(
                {f"{parameter.name}_{_word(value)}": {f"params.{parameter.name}": value} for value in values}
            )
            # A value that suits only some dtypes, such as 0.5, goes apart from those that suit all.
            groups: defaultdict[tuple[tuple[int, ...], bool], dict[str, Fields]] = defaultdict(dict)
            for label, changes in entries.items():
                is_zero = repr(*changes.values()) == "0.0" or (parameter.type == "scalar" and 0 in changes.values())
                is_fraction = parameter.type == "scalar" and any(type(each) is float for each in changes.values())
                among = tuple(each for each in self._draft.columns if not is_fraction or self._has_floats(each))
                if columns := self._columns_for({label: changes}, among):
                    groups[columns, is_zero][label] = changes
            for number, ((columns, is_zero), own) in enumerate(groups.items(), 1):
                name = f"other_{parameter.name}" + f"_{number}" * (len(groups) > 1)
                yield Item(name, "", _DEGENERATE if is_zero else {}, columns, _as_axis(own))

    def _has_floats(self, column: int) -> bool:
        return self._draft.main_dtype(column).kind in ("float", "complex")

    def _small_shapes(self) -> Iterator[Item]:
        assert self._main is not None
        shape = f"inputs.{self._main.name}.shape"
        entries: dict[str, Fields] = {"one_element": {f"dims.{axis}": 1 for axis in self._axes}}
        entries |= {f"empty_{axis}": {f"dims.{axis}": 0} for axis in dict.fromkeys((self._axes[0], self._axes[-1]))}
        is_elementwise = all(
            "like" in fields or fields.get("shape") == [1] or name == self._main.name
            for name, fields in self._draft.inputs.items()
        )
        sized = [name for name, fields in self._draft.inputs.items() if fields.get("shape", [1]) != [1]]
        axes = [name for name, value in self._draft.params.items() if is_axis(name) and type(value) is int]
        # Without a golden, nothing says what the other inputs of a 0-d one are.
        if is_elementwise or self._examiner.has_golden:
            entries["zero_d"] = {f"inputs.{name}.shape": [] for name in sized or [self._main.name]}
            entries["zero_d"] |= {f"params.{name}": 0 for name in axes}
        yield from self._item(
            "smallest", "One element, none, and no axis at all.", self._valid(entries), None, **_DEGENERATE
        )
        ranks: dict[str, Fields] = {
            "rank_1": {shape: self._axes[-1:]},
            "rank_8": {shape: [2, 1, 3, 1, 1, 2, *([1, *self._axes])[-2:]]},
        }
        yield from self._item(
            "ranks", "", self._valid(ranks) if is_elementwise and self._axes[1:] else {}, (self._column,)
        )

    def _broadcasts(self) -> Iterator[Item]:
        """Only where the operator shows that it broadcasts: most kernels that do not have no check either."""
        entries: dict[str, Fields] = {}
        for name in [name for name, fields in self._draft.inputs.items() if "like" in fields][:2]:
            shapes = {"one": [1], "row": self._axes[-1:], "column": [*self._axes[:-1], 1]}
            entries |= {
                f"{name}_{label}": {f"inputs.{name}.shape": shape}
                for label, shape in shapes.items()
                if shape != self._axes
            }
            assert self._main is not None
            entries[f"{self._main.name}_row"] = {
                f"inputs.{name}.shape": self._axes,
                f"inputs.{self._main.name}.shape": self._axes[-1:],
            }
            mismatch = self._ask(changes := {f"inputs.{name}.shape": [*self._axes[:-1], f"{self._axes[-1]}+1"]})
            if mismatch.plan and mismatch.is_refused:
                self._note_refusal("shapes_differ", changes, mismatch.plan, self._column)
        if self._main and self._main.is_written:  # what is written in place cannot grow
            entries.pop(f"{self._main.name}_row", None)
        entries, usual = self._valid(entries), self._typical.plan
        if usual and self._subject.is_generated:
            plans = {label: self._ask(changes).plan for label, changes in entries.items()}
            # A smaller first input changes the tiling of any operator, so the others tell.
            does = any(
                plan and (plan.key, plan.data) != (usual.key, usual.data)
                for label, plan in plans.items()
                if len(entries[label]) == 1
            )
            entries = entries if does else {}
        self._does_broadcast = bool(entries)
        if self._examiner.has_golden or usual:
            comment = "Remove this if the operator does not broadcast." * (usual is None)
            yield from self._item("broadcast", comment, entries)
        if usual and entries:  # aligned rows on every core often have a path of their own
            dims = {f"dims.{axis}": size for axis, size in zip(reversed(self._axes), (1024, 83), strict=False)}
            large = self._valid({label: changes | dims for label, changes in entries.items()})
            yield from self._item("broadcast_many_rows", "", large, (self._column,))

    def _values(self) -> Iterator[Item]:
        case = self._typical.case
        drawn = [name for name, fields in self._draft.inputs.items() if not guesses.has_tied_data(fields)]
        large = [name for name in drawn if self._draft.inputs[name].get("shape") != [1]][:3]
        for kind, title, comment, data in (
            ("float", "not_finite", "NaN and infinities among the values.", {"specials": [_NAN, _INF, "-inf"]}),
            (
                "float",
                "special_values",
                "Zeros, ties and the smallest normal number.",
                {"specials": [0, -0.0, 1, -1, 0.5, 2.5, "tiny"]},
            ),
            ("float", "wide_range", "", {"range": [-100, 100]}),
            ("int", "large_integers", "Beyond what fp32 and fp16 hold exactly.", {"range": "full"}),
        ):
            groups: defaultdict[tuple[str, ...], list[int]] = defaultdict(list)
            for column in self._draft.columns:
                names = (name for name in large if self._draft.dtype(column, name).kind.removeprefix("u") == kind)
                groups[
                    tuple(
                        name
                        for name in names
                        if "specials" in data or kind == "int" or "range" not in self._draft.inputs[name]
                    )
                ].append(column)
            for number, (names_of_kind, columns) in enumerate((each for each in groups.items() if each[0]), 1):
                ((key, value),) = data.items()
                changes = {f"inputs.{name}.{key}": value for name in names_of_kind}
                for item in self._item(title + f"_{number}" * (number > 1), comment, {"": changes}, tuple(columns)):
                    yield replace(item, axes={}, fields={"inputs": dict.fromkeys(names_of_kind, data)})
        twins = [name for name, fields in self._draft.inputs.items() if "like" in fields]
        if (
            case
            and self._main
            and len(twins) == 1 == len(self._draft.inputs) - 1
            and isinstance(case.spec(twins[0]), TensorSpec)
        ):
            floats = tuple(
                each
                for each in self._draft.columns
                if all(self._draft.dtype(each, name).kind == "float" for name in drawn)
            )
            shape = [1] * (len(self._axes) - 1) + [len(_PAIRS[0])]
            inputs = {self._main.name: {"shape": shape, "values": _PAIRS[0]}, twins[0]: {"values": _PAIRS[1]}}
            for item in self._item(
                "special_pairs", "Equal values, zeros and infinities that meet.", {"": {"inputs": inputs}}, floats
            ):
                yield replace(item, axes={}, fields={"inputs": inputs})

    def _strides(self) -> Iterator[Item]:
        case, computed = self._typical.case, self._typical.computed
        entries: dict[str, Fields] = {}
        for name, spec in case.named_tensors() if case else ():
            if spec.elements > 1 and name.isidentifier() and spec.dtype.bits >= 8:
                entries[name] = {f"inputs.{name}.strides": _column_major(spec.shape)}
        plan = self._typical.plan
        shapes = computed.shapes if computed else plan.shapes if plan else ()
        for output, shape in zip(self._subject.written, shapes, strict=False):
            if output.role == "out" and output.type == "tensor" and shape and len(shapes) == len(self._subject.written):
                sizes = [
                    next((axis for axis, value in self._draft.dims.items() if value == size), size) for size in shape
                ]
                entries[output.name] = {f"outputs.{output.name}": {"shape": sizes, "strides": _column_major(sizes)}}
        yield from self._item("strided", "One tensor at a time is not contiguous.", entries, (self._column,))

    def _note_refusal(self, label: str, changes: Fields, plan: Plan, column: int) -> None:
        if not self._subject.is_generated:  # a hand-written function may take another way, so only its own word counts
            computed = self._ask(changes, column).computed
            if computed is None or computed.refusal is None:
                return
            plan = computed.refusal
        words = re.sub(r"\s+", " ", plan.refusal)[:200]
        item = Item(
            f"refuses_{label}",
            f"The host code refuses this today: {words}",
            {"expect": {"status": plan.status}},
            (column,),
            _as_axis({"call": changes}),
        )
        self._refusals.setdefault("".join(filter(str.isalpha, plan.refusal)), item)

    def _refused_calls(self) -> Iterator[Item]:
        for column, dims, plan in self._sizes.refused.values():
            label = "_".join(f"{name}{size}" for name, size in dims.items())
            self._note_refusal(label, {f"dims.{name}": size for name, size in dims.items()}, plan, column)
        yield from islice(self._refusals.values(), _MOST_REFUSALS)
        only, subject = (self._column,), self._subject
        if self._main is None or self._main.type != "tensor":
            return
        needed = [each.name for each in subject.tensors if not each.optional and not each.is_written]
        if last := next(
            (
                name
                for name in reversed(needed)
                if all(fields.get("like") != name for fields in self._draft.inputs.values())
            ),
            None,
        ):
            null = {"matrix": None, "inputs": {last: None}, "expect": {"status": statuses.PARAM_NULLPTR}}
            yield Item("refuses_null", "", null)
        refused = {"expect": {"status": statuses.PARAM_INVALID}}
        listed = {self._draft.dtype(column, self._main.name) for column in range(len(subject.columns))}
        other = next(
            (each for each in map(dtypes.parse, ("fp64", "complex128", "uint16", "bool")) if each not in listed), None
        )
        if subject.lists_dtypes and other:
            key = "dtype" if self._draft.has_one_dtype else f"inputs.{self._main.name}.dtype"
            yield Item("refuses_dtype", "", refused, only, {key: [other.name]})
        if subject.is_generated:
            yield Item("refuses_rank_9", "", refused | {"inputs": {self._main.name: {"shape": [1] * 8 + [2]}}}, only)


def _as_axis(entries: Mapping[str, Fields]) -> Fields:
    """A plain list where every entry sets the same one field."""
    keys = {key for changes in entries.values() for key in changes}
    if len(keys) == 1 and not any(
        isinstance(value, dict) for changes in entries.values() for value in changes.values()
    ):
        (key,) = keys
        return {key: list({flow(changes[key]): changes[key] for changes in entries.values()}.values())}
    return {"variant": dict(entries)}


def _word(value: Any) -> str:
    return re.sub(r"[^\w.]+", "_", flow(value).replace("-", "minus")).strip("_") or "empty"


def _column_major(shape: Any) -> list[Any]:
    """As formulas where the sizes are. One axis alone gets gaps instead."""
    sizes = [str(getattr(size, "formula", size)) for size in shape]
    return [2] if len(sizes) == 1 else [1, *("*".join(sizes[:axis]) for axis in range(1, len(sizes)))]
