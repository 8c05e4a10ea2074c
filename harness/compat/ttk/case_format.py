"""TTK's CSV: a header, then one case a row. docs/ttk.md describes it. Importing this does not import torch."""

from __future__ import annotations

import re
from dataclasses import replace
from pathlib import Path
from typing import Any

from harness.cases.formats import Format, Suite
from harness.compat.ttk import literals, table
from harness.compat.ttk.binding import bind
from harness.compat.ttk.kernel_rows import INPUT_COUNT, as_aclnn_cells
from harness.compat.ttk.table import Cells
from harness.compat.ttk.tensors import as_tuple, is_flat, read_tensors
from harness.core.case import Argument, Case, StandardSpec
from harness.core.errors import CaseError, InvalidFiles, Problem, Skipped
from harness.core.signature import Signature
from harness.core.text import read_text, skim
from harness.registry import ttk_plugins
from harness.registry.plugins import plugin_scope
from harness.registry.workbench import Workbench

STANDARD = "ttk_default"
# Key of Case.extra: the cells, as one literal, of a row that a worker has to complete.
UNBOUND = "ttk_cells"

_SKIMMED_BYTES = 2**16


class TtkFormat(Format):
    def claims(self, path: Path) -> bool:
        text = skim(path, _SKIMMED_BYTES)
        found = table.header(text)
        if _is_end_to_end(text) or not found:
            return False
        if table.is_kernel_mode(found[2]):
            return set(table.KERNEL_REQUIRED) <= set(found[2]) and bool(self.plugins_of(path))
        # An inventory of operators may have an `api_name` column too.
        return any(name.startswith("tensor_") for name in found[2])

    def plugins_of(self, path: Path) -> tuple[Path, ...]:
        return ttk_plugins.serving(path)

    def read(self, path: Path, suite: Suite) -> list[Case]:
        text = read_text(path)
        if _is_end_to_end(text[:_SKIMMED_BYTES]):
            advice = "only its aclnn and kernel cases are read"
            raise InvalidFiles([Problem(path, "these are TTK's end-to-end cases", 1, "", advice)])
        problems: list[Problem] = []
        cases: dict[str, Case] = {}
        for number, (line, cells) in enumerate(table.rows(text, path, problems), 1):
            spec = suite.spec(
                ttk_plugins.operator_of(cells["op_name"]) if "op_name" in cells else cells.get("api_name", "")
            )
            golden = suite.declared.registry.find("golden", spec.name)
            is_known = not ("op_name" in cells or suite.settings.sources)
            spec = spec if spec.signature else suite.source_spec(spec.name, path) or spec
            op = spec.name
            name = cells.get("testcase_name", f"{op}_{number}")
            if name in cases:
                message = f"repeated case name '{name}', first on line {cases[name].line}"
                problems.append(Problem(path, message, line, "testcase_name", "rename one"))
            cases.setdefault(
                name, _case(Case(name, path, op, line=line), cells, spec.signature if is_known else None, bool(golden))
            )
        if problems or not cases:
            raise InvalidFiles(problems or [Problem(path, "the file has no cases", 1)])
        return list(cases.values())

    @staticmethod
    def bind(case: Case, workbench: Workbench) -> Case:
        """A plugin may compute the signature, and CANN's headers may hold it."""
        cells = dict(case.extra).get(UNBOUND)
        if cells is None:
            return case
        from harness.compat.ttk.completion import completed  # imports torch

        try:
            with plugin_scope():
                return completed(case, literals.parse(cells), workbench)
        except ValueError as error:
            raise CaseError(str(error)) from None


def _is_end_to_end(text: str) -> bool:
    _, _, names = table.header(text) or (0, "", [])
    names_torch = re.search(r"""[,;\t]["' ]*torch(?:_npu)?\.""", text) is not None
    return "api_name" in names and names_torch and not _names_aclnn(text)


def _names_aclnn(text: str) -> bool:
    return re.search(r"""(?:^|[,;\t])["' ]*aclnn[a-z0-9]+["' ]*(?:$|[,;\t\r])""", text, re.I | re.M) is not None


def _case(case: Case, cells: Cells, signature: Signature | None, has_ttk_golden: bool) -> Case:
    """A row that cannot be run costs that case alone."""
    case = replace(case, standard=StandardSpec(STANDARD), tags=_tags(cells))
    try:
        _check_runnable(case.op, cells)
        case = replace(case, standard=_standard(cells))
        if signature:
            arguments, outputs = bind(cells, case.op, signature)
            return replace(case, arguments=arguments, outputs=outputs, extra=((UNBOUND, repr(cells)),) * has_ttk_golden)
        cells = as_aclnn_cells(cells) if "op_name" in cells else cells
        specs = read_tensors(cells)[: cells.get(INPUT_COUNT)]
        unnamed = tuple(Argument(f"arg{at}", spec) for at, spec in enumerate(specs))
        return replace(case, arguments=unnamed, extra=((UNBOUND, repr(cells)),))
    except Skipped as reason:
        return replace(case, skip=str(reason))
    except ValueError as error:
        return replace(case, defect=str(error))


def _check_runnable(op: str, cells: Cells) -> None:
    if cells.get("is_enabled", True) not in (True, False):
        raise ValueError("is_enabled: must be True or False")
    if not cells.get("is_enabled", True):
        raise Skipped("is_enabled is False")
    if table.DEFECT in cells:
        raise ValueError(cells[table.DEFECT])
    if not re.fullmatch(r"\w+", op, re.ASCII):
        raise ValueError(f"api_name: {op!r:.60} is not the name of an aclnn operator")
    for column in table.UNSUPPORTED:
        if cells.get(column, "") not in ("", "()", "[]", "{}", "None"):
            raise Skipped(f"the column {column} is not supported")


def _tags(cells: Cells) -> tuple[str, ...]:
    tags = [cells["network_name"]] if "network_name" in cells else []
    tags += [f"priority:{cells['priority']}"] if "priority" in cells else []
    return (*tags, *(f"soc:{name}" for name in re.findall(r"-?\w+", cells.get("soc_series", ""))))


def _standard(cells: Cells) -> StandardSpec:
    """The tolerances go along, for a profile that maps the default method to one that reads them."""
    pairs = as_tuple(cells.get("precision_tolerances"))
    if is_flat(pairs) and any(item is not None for item in pairs):
        pairs = (pairs,)
    # A tensor list has a pair for each member.
    pairs = tuple(
        pair for entry in pairs for pair in (entry if isinstance(entry, tuple) and not is_flat(entry) else [entry])
    )
    if not all(pair is None or (is_flat(pair) and len(pair) == 2) for pair in pairs):
        raise ValueError("precision_tolerances: needs a pair (rtol, ptol) for each output")
    options: dict[str, tuple[Any, ...]] = {
        "rtol": tuple(pair and pair[0] for pair in pairs),
        "ptol": tuple(pair and pair[1] for pair in pairs),
        "atol": tuple(
            atol for entry in as_tuple(cells.get("absolute_precision")) for atol in as_tuple(entry) or [None]
        ),
    }
    if not all(isinstance(value, int | float | None) for values in options.values() for value in values):
        raise ValueError("precision_tolerances and absolute_precision must hold numbers")
    return StandardSpec(STANDARD, tuple((key, values) for key, values in options.items() if values))
