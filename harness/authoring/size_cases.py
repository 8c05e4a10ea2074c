"""The cases of a new suite that vary its sizes."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import cached_property, partial
from itertools import product

from harness.authoring.draft import Draft, Item
from harness.authoring.examiner import Examiner
from harness.authoring.first_call import TYPICAL
from harness.authoring.sizes import LARGE, MOST_ELEMENTS, Edge, Scan, around_blocks, assumed_edges
from harness.authoring.subject import Plan
from harness.cases.relations import Unmet, with_dims
from harness.core.case import Case, Shape

_MOST_LARGE_COLUMNS = 2
_MOST_COMPUTED = 2**14  # the golden is asked about smaller cases only


class SizeCases:
    def __init__(self, draft: Draft, examiner: Examiner) -> None:
        self._draft, self._examiner = draft, examiner
        self._typical = {column: draft.cases(replace(TYPICAL, columns=(column,)))[0] for column in draft.columns}
        self.refused: dict[str, tuple[int, dict[str, int], Plan]] = {}  # by tiling's words: a column and the dims
        self.keys: defaultdict[int, set[int]] = defaultdict(set)  # reached, by column

    def items(self) -> Iterator[Item]:
        *others, width = self._draft.dims
        yield from self._grouped(
            "blocks",
            width,
            {},
            {each: [around_blocks(self._draft.main_dtype(each).bits / 8)] for each in self._typical},
        )
        held = dict.fromkeys(others, 1) if self.is_flat else {}
        if self._draft.subject.tiling is None or not any(self.plan(column, {}) for column in self._typical):
            yield from self._grouped("tiles", width, held, dict.fromkeys(self._typical, assumed_edges(True)))
            yield from self._grouped(
                "cores", others[-1] if others else width, {}, dict.fromkeys(self._typical, assumed_edges(False))
            )
            return
        for name in [width] if self.is_flat else [width, *reversed(others)]:
            yield from self._scanned(f"tiling_{name}", name, held)
        if others and not self.is_flat:
            known = set[int]().union(*self.keys.values())
            rows = {others[-1]: 2 * self._draft.subject.tiling.cores + 1}
            items = list(self._scanned(f"tiling_{width}_many_rows", width, rows))
            first = self._draft.columns[0]
            is_alike = known == set[int]().union(*self.keys.values())  # then one dtype will do
            yield from (
                [replace(item, columns=(first,)) for item in items if first in (item.columns or ())]
                if is_alike
                else items
            )

    @cached_property
    def is_flat(self) -> bool:
        """Whether tiling sees only the number of elements, as an elementwise operator's does."""
        *others, width = self._draft.dims
        column = self._draft.columns[0]
        rows = math.prod(self._draft.dims[name] for name in others)
        pairs = [
            (self.plan(column, {width: size}), self.plan(column, dict.fromkeys(others, 1) | {width: rows * size}))
            for size in (64, 4096)
        ]
        return all(a and b and not a.refusal and (a.key, a.cores, a.data) == (b.key, b.cores, b.data) for a, b in pairs)

    def plan(self, column: int, dims: Mapping[str, int], typical: Case | None = None) -> Plan | None:
        tiling, case = self._draft.subject.tiling, self._case(column, dims, typical)
        return tiling.plan(case, column, None if typical else self._output_shapes(case)) if tiling and case else None

    def _plan_at(self, column: int, held: dict[str, int], name: str, size: int) -> Plan | None:
        return self.plan(column, held | {name: size})

    def _case(self, column: int, dims: Mapping[str, int], typical: Case | None = None) -> Case | None:
        try:
            return with_dims(typical or self._typical[column], dims)
        except Unmet:
            return None

    def _scanned(self, title: str, name: str, held: dict[str, int]) -> Iterator[Item]:
        tiling = self._draft.subject.tiling
        assert tiling is not None
        rest = math.prod(size for other, size in (dict(self._draft.dims) | held).items() if other != name)
        edges, alike = {}, dict[object, tuple[Scan, list[Edge]]]()
        for column in self._typical:
            # Columns that tiling treats alike at a small and a large size are scanned once.
            samples = (self.plan(column, held | {name: size}) for size in (65, MOST_ELEMENTS // rest // 3))
            key = tuple(each and (each.status, each.key, each.cores, each.data) for each in samples)
            if key not in alike:
                scan = Scan(partial(self._plan_at, column, held, name), MOST_ELEMENTS // rest, tiling.cores)
                alike[key] = scan, list(scan.edges())
            scan, edges[column] = alike[key]
            self.keys[column] |= {plan.key for plan in scan.plans.values() if not plan.refusal}
            for size, plan in scan.refused.items():
                self.refused.setdefault("".join(filter(str.isalpha, plan.refusal)), (column, held | {name: size}, plan))
        yield from self._grouped(title, name, held, edges)

    def _grouped(self, title: str, name: str, held: dict[str, int], edges: Mapping[int, list[Edge]]) -> Iterator[Item]:
        """One case for the columns that have the same sizes, with the large ones apart."""
        groups: defaultdict[tuple[Edge, ...], list[int]] = defaultdict(list)
        for column, its_edges in edges.items():
            groups[tuple(its_edges)].append(column)
        rest = math.prod(size for other, size in (dict(self._draft.dims) | held).items() if other != name)
        for (own, columns), is_large in product(groups.items(), (False, True)):
            parts = [
                Edge(tuple(size for size in edge.sizes if (size * rest > LARGE) == is_large), edge.reason)
                for edge in own
            ]
            usable = (self._usable(columns[0], held, name, size) for edge in parts for size in edge.sizes)
            if sizes := sorted({size for size in usable if size}):
                suffix = (f"_{self._draft.label(columns[0])}" if len(groups) > 1 else "") + "_large" * is_large
                reasons = "; ".join(edge.reason for edge in parts if edge.sizes)
                comment = f"{reasons[0].upper()}{reasons[1:]}."
                fields = {"dims": held | {name: sizes}} | ({"tags": "large"} if is_large else {})
                yield Item(title + suffix, comment, fields, self._few_of(columns) if is_large else tuple(columns))

    def _few_of(self, columns: list[int]) -> tuple[int, ...]:
        """Large cases are slow, and tiling treats these columns alike. Floats come first, each dtype once."""
        by_dtype = {self._draft.main_dtype(column): column for column in reversed(columns)}
        ordered = sorted(by_dtype, key=lambda dtype: (dtype.kind != "float", by_dtype[dtype]))
        return tuple(sorted(by_dtype[dtype] for dtype in ordered[:_MOST_LARGE_COLUMNS]))

    def _usable(self, column: int, held: dict[str, int], name: str, size: int) -> int | None:
        """That size, or the next where the golden wants an even one."""
        for nearby in (size, size + 1):
            case = self._case(column, held | {name: nearby})
            if case and case.elements > _MOST_COMPUTED:
                plan = self.plan(column, held | {name: nearby})
                twin = self._case(column, held | {name: 64 + nearby % 64})
                is_computable = not (self._examiner.has_golden and twin) or not (
                    twin and self._examiner.computed(twin).error
                )
                if is_computable and not (plan and plan.status):
                    return nearby
            elif case and self._examiner.about(self._draft, case, column).is_valid:
                return nearby
        return None

    def _output_shapes(self, case: Case) -> list[Shape] | None:
        dims = dict(case.dims)
        if self._formulas is None:
            return None
        return [
            tuple(factor * math.prod(dims[name] for name in names) for factor, names in shape)
            for shape in self._formulas
        ]

    @cached_property
    def _formulas(self) -> list[list[tuple[int, tuple[str, ...]]]] | None:
        """Each size of the golden's outputs as a multiple of a product of dims. None leaves them to shape inference."""
        column, dims = self._draft.columns[0], self._draft.dims
        if not self._examiner.has_golden:
            return None
        base = self._examiner.computed(self._typical[column]).shapes
        cases = {name: self._case(column, {name: 2 * size}) for name, size in dims.items()}
        doubled = {name: self._examiner.computed(case).shapes if case else () for name, case in cases.items()}
        if any(list(map(len, shapes)) != list(map(len, base)) for shapes in doubled.values()):
            return None
        formulas = []
        for position, shape in enumerate(base):
            formulas.append(list[tuple[int, tuple[str, ...]]]())
            for axis, size in enumerate(shape):
                names = tuple(name for name in dims if doubled[name][position][axis] != size)
                factor, rest = divmod(size, math.prod(dims[name] for name in names))
                if rest or any(doubled[name][position][axis] != 2 * size for name in names):
                    return None
                formulas[-1].append((factor, names))
        return formulas
