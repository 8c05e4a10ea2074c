"""From a tiling key to a kernel's template arguments. cpp/host/src/tiling_data.cpp encodes them."""

from __future__ import annotations

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from harness.backends.ascendc.kernel.constants import evaluate
from harness.backends.ascendc.kernel.survey import calls

_LIST = 1  # ASCENDC_TPL_UI_LIST
_MOST_VALUES = 2**16


@dataclass(frozen=True)
class Field:
    name: str
    bits: int
    listed: list[int] | None  # for a whole number, which the key holds as its place in this list


@dataclass(frozen=True)
class Selection:
    """One ASCENDC_TPL_ARGS_SEL: a kernel is built for each combination of its values."""

    values: dict[str, list[int]]
    struct: str | None
    kernel_type: int | None


@dataclass(frozen=True)
class TemplateKeys:
    fields: tuple[Field, ...]
    selections: tuple[Selection, ...]

    @staticmethod
    def read(text: str) -> TemplateKeys | None:
        """Raises ValueError with an expression that cannot be worked out."""
        declared = next(calls(text, "ASCENDC_TPL_ARGS_DECL"), None)
        if declared is None:
            return None
        fields = []
        for macro, (name, *words) in calls(",".join(declared[1]), r"ASCENDC_TPL_\w+_DECL"):
            if "_UINT_" in macro:
                fields.append(Field(name, evaluate(words[0], text), _listed(words[1:], text)))
            else:
                fields.append(Field(name, 1 if "_BOOL_" in macro else 8, None))
        selections = [_selection(",".join(words), text) for _, words in calls(text, "ASCENDC_TPL_ARGS_SEL")]
        return TemplateKeys(tuple(fields), tuple(selections))

    def arguments(self, key: int) -> dict[str, int] | None:
        """None for a key that encodes none."""
        arguments = {}
        for field in self.fields:
            key, code = divmod(key, 1 << field.bits)
            if field.listed is not None and code >= len(field.listed):
                return None
            arguments[field.name] = code if field.listed is None else field.listed[code]
        return None if key else arguments

    def selection(self, arguments: dict[str, int]) -> Selection | None:
        for each in self.selections:
            if all(value in each.values.get(name, [value]) for name, value in arguments.items()):
                return each
        return None

    def keys(self) -> Iterator[int]:
        """Every key that has a kernel."""
        shifts = [0, *itertools.accumulate(field.bits for field in self.fields)]
        for each in self.selections:
            codes = [_codes(field, each.values.get(field.name, [])) for field in self.fields]
            for combination in itertools.product(*codes):
                yield sum(code << shift for code, shift in zip(combination, shifts, strict=False))


def _codes(field: Field, values: list[int]) -> list[int]:
    return values if field.listed is None else [field.listed.index(v) for v in values if v in field.listed]


def _selection(written: str, text: str) -> Selection:
    values, struct, kernel_type = {}, None, None
    for macro, (name, *words) in calls(written, r"ASCENDC_TPL_\w+_SEL"):
        if "_TILING_STRUCT_" in macro:
            struct = ", ".join([name, *words])
        elif "_KERNEL_TYPE_" in macro and not words:
            kernel_type = evaluate(name, text)
        elif "_UINT_" in macro:
            values[name] = _listed(words, text)
        elif plain := [evaluate(word, text) for word in words if not word.startswith("ASCENDC_TPL_")]:
            values[name] = plain
    return Selection(values, struct, kernel_type)


def _listed(words: Sequence[str], text: str) -> list[int]:
    """A mode; then for ranges their count and their ends; then single values."""
    mode, *numbers = (evaluate(word, text) for word in words)
    if mode == _LIST:
        return numbers
    ends = numbers[1 : 1 + 2 * numbers[0]]
    ranges = [range(first, last + 1)[:_MOST_VALUES] for first, last in zip(ends[::2], ends[1::2], strict=True)]
    return [*itertools.chain(*ranges), *numbers[1 + len(ends) :]]
