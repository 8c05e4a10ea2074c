"""The search for one call that both the operator and its golden accept. Every case is a change to that call."""

from __future__ import annotations

import heapq
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import Any

from harness.authoring import guesses
from harness.authoring.draft import Draft, Fields, Item
from harness.authoring.examiner import Answer, Examiner
from harness.authoring.subject import Subject
from harness.core import dtypes

TYPICAL = Item("typical")
_MOST_TRIES = 150
_MOST_TRIES_AT_A_RANK = 12
_MOST_RUNS = 16
_ROUND_SIZES = {"B": 1, "C": 2, "D": 1, "R": 8, "N": 32}


def first_draft(subject: Subject, file: Path, golden: Fields) -> Draft:
    return next(_drafts(subject, file, golden))


def find_call(subject: Subject, file: Path, golden: Fields, examiner: Examiner) -> tuple[Draft, str]:
    """With no objection where one was found, and else the likeliest call with what was said against it."""
    objection, accepted = "", list[Draft]()
    for draft in islice(_drafts(subject, file, golden), _MOST_TRIES):
        if any(replace(draft, dims=each.dims) == each for each in accepted):
            continue
        answer = examiner.ask(draft, TYPICAL, draft.columns[0])
        if not _is_found(subject, answer):
            objection = objection or answer.objection or "the golden gives another number of outputs"
        elif examiner.has_golden or not subject.tensors[1:] or not _overruns(draft, examiner):
            accepted = [draft]
            break
        elif len(accepted := [*accepted, draft]) == _MOST_RUNS:
            break
    if not accepted:
        return first_draft(subject, file, golden), objection
    return _with_columns(_in_domain(accepted[0], examiner), examiner), ""


def _overruns(draft: Draft, examiner: Examiner) -> bool:
    """Tiling seldom checks that shapes go together. At round sizes, a kernel overruns mostly where they do not."""
    if draft.subject.tiling is None:
        return False
    rounded = replace(draft, dims={axis: _ROUND_SIZES[axis] for axis in draft.dims})
    answer = examiner.ask(rounded, TYPICAL, draft.columns[0])
    return bool(answer.case and answer.is_valid and examiner.computed(answer.case).overruns)


def other_ranks(draft: Draft, examiner: Examiner) -> Iterator[Draft]:
    """A call that is accepted at each other rank that has one. It keeps the draft's data, unless that names a dim."""
    for rank in (each for each in guesses.AXES if each != len(draft.dims)):
        for other in islice(_drafts(draft.subject, draft.file, draft.golden, [rank]), _MOST_TRIES_AT_A_RANK):
            inputs = {name: _with_data_of(draft.inputs[name], fields) for name, fields in other.inputs.items()}
            other = replace(draft, dims=other.dims, inputs=inputs, params=other.params)
            if _is_found(draft.subject, examiner.ask(other, TYPICAL, draft.columns[0])):
                yield other
                break


def _with_data_of(model: Fields, fields: Fields) -> Fields:
    return fields | {"range": model["range"]} if "range" in model and not guesses.has_tied_data(model) else fields


def _is_found(subject: Subject, answer: Answer) -> bool:
    return answer.is_valid and not (answer.plan and answer.plan.broke) and _has_every_output(subject, answer)


def _has_every_output(subject: Subject, answer: Answer) -> bool:
    has_list = any(each.type == "tensors" for each in subject.written)
    return answer.computed is None or has_list or len(answer.computed.shapes) == len(subject.written)


def _drafts(subject: Subject, file: Path, golden: Fields, ranks: Sequence[int] = ()) -> Iterator[Draft]:
    """The fewest and smallest departures from the likeliest guesses first."""
    leading = [column.dtypes[subject.signature.first_tensor] for column in subject.columns]
    # The first column is the one that is searched in, so it is one that any golden can compute.
    columns = tuple(
        sorted(range(len(leading)), key=lambda index: (leading[index].kind != "float", leading[index] != dtypes.FP32))
    )
    ranks = ranks or guesses.ranks(subject)
    tensors = subject.tensors
    own_dtypes = subject.columns[columns[0]].dtypes

    def options(rank: int) -> list[Sequence[Any]]:
        axes = guesses.AXES[rank]
        return [
            guesses.SIZES,
            guesses.RANGES[::3],
            guesses.side_shapes(subject, axes),
            *(guesses.shapes(subject, each, axes, own_dtypes.get(each.name, leading[columns[0]])) for each in tensors),
            *(guesses.first_values(subject, each, axes) for each in subject.parameters),
        ]

    by_rank = {rank: options(rank) for rank in ranks}
    waiting = [(position, position, (0,) * len(by_rank[rank])) for position, rank in enumerate(ranks)]
    seen = set(waiting)
    while waiting:
        cost, position, picks = heapq.heappop(waiting)
        lists = by_rank[ranks[position]]
        sizes, values, side, *chosen = (each[pick] for each, pick in zip(lists, picks, strict=True))
        inputs = {each.name: fields for each, fields in zip(tensors, chosen, strict=False)}
        for each, pick in zip(tensors, picks[3:], strict=False):
            if side and not pick and guesses.is_side(each) and each is not subject.main_tensor:
                inputs[each.name] = {"shape": side} | {k: v for k, v in inputs[each.name].items() if k == "range"}
        params = {each.name: value for each, value in zip(subject.parameters, chosen[len(tensors) :], strict=True)}
        dims = {axis: sizes[axis] for axis in guesses.AXES[ranks[position]]}
        yield _with_range(Draft(subject, file, golden, dims, inputs, params, columns), values)
        for index, pick in enumerate(picks):
            further = (cost + 1, position, (*picks[:index], pick + 1, *picks[index + 1 :]))
            if pick + 1 < len(lists[index]) and further not in seen:
                seen.add(further)
                heapq.heappush(waiting, further)


def _with_range(draft: Draft, bounds: list[float] | None, only: str | None = None) -> Draft:
    """For the tensors that have no data of their own."""
    if bounds is None:
        return draft
    names = [
        name
        for name, fields in draft.inputs.items()
        if not fields.keys() & {"range", "values"} and only in (None, name)
    ]
    return replace(
        draft,
        inputs={name: fields | {"range": bounds} if name in names else fields for name, fields in draft.inputs.items()},
    )


def _in_domain(draft: Draft, examiner: Examiner) -> Draft:
    """With data on which the golden is finite, since NaN in half of an output checks little."""
    for bounds in guesses.RANGES if examiner.has_golden else ():
        computed = examiner.ask(ranged := _with_range(draft, bounds), TYPICAL, draft.columns[0]).computed
        if computed and not computed.error and computed.is_finite:
            return ranged
    return draft


def _with_columns(draft: Draft, examiner: Examiner) -> Draft:
    """Those that the golden can compute, in the definition's order. Integers may need data without 0."""
    subject = draft.subject
    order = range(len(subject.columns))
    options = [draft, *(_with_range(draft, [1, 5], name) for name in reversed([*draft.inputs]))]
    options.append(replace(draft, inputs={name: _with_whole_numbers(fields) for name, fields in draft.inputs.items()}))
    best: tuple[Draft, dict[int, Answer]] = draft, {}
    for option in options:
        answers = {column: examiner.ask(option, TYPICAL, column) for column in order}
        answers = {
            column: each
            for column, each in answers.items()
            if each.case and not (each.computed and each.computed.error)
        }
        best = max(best, (option, answers), key=lambda pair: len(pair[1]))
        if len(answers) == len(order):
            break
    draft, answers = best
    return replace(
        draft,
        columns=tuple(answers),
        states_outputs=examiner.reads_output_dtypes or not all(_agrees(draft, *pair) for pair in answers.items()),
    )


def _with_whole_numbers(fields: Fields) -> Fields:
    low, high = fields.get("range", (0, 0))
    is_between = isinstance(high, float) and 0 < low < high < 1
    return fields | {"range": [low, 1]} if is_between else fields


def _agrees(draft: Draft, column: int, answer: Answer) -> bool:
    """Whether the golden gives the outputs the dtypes that the column has for them."""
    written, stated = draft.subject.written, draft.subject.columns[column].dtypes
    if answer.computed is None:
        return all(
            draft.dtype(column, each.name) == draft.dtype(column, draft.subject.signature.first_tensor)
            for each in written
        )
    return all(
        stated.get(each.name, dtype) == dtype for each, dtype in zip(written, answer.computed.dtypes, strict=False)
    )
