"""TTK's aclnn CSV: a header, then one case a row. docs/ttk.md describes it. Importing this does not import torch."""

from __future__ import annotations

import re
from dataclasses import replace
from pathlib import Path
from typing import Any

from harness.cases.formats import Format, Suite
from harness.compat.ttk import literals, table
from harness.compat.ttk.binding import bind
from harness.compat.ttk.table import Cells
from harness.compat.ttk.tensors import as_tuple, is_flat, read_tensors
from harness.core.case import Argument, Case, StandardSpec
from harness.core.errors import CaseError, InvalidFiles, Problem, Skipped, Unverified
from harness.core.signature import Signature
from harness.core.text import read_text, skim
from harness.registry.workbench import Workbench

STANDARD = "ttk_default"
# Key of Case.extra: the cells, as one literal, of a row whose operator has no spec.
UNBOUND = "ttk_cells"

_SKIMMED_BYTES = 2**16


class TtkFormat(Format):
    def claims(self, path: Path) -> bool:
        text = skim(path, _SKIMMED_BYTES)
        found = table.header(text)
        if _other_mode(text) or not found:
            return False
        # An inventory of operators may have an `api_name` column too.
        return any(name.startswith("tensor_") for name in found[2])

    def read(self, path: Path, suite: Suite) -> list[Case]:
        text = read_text(path)
        if mode := _other_mode(text[:_SKIMMED_BYTES]):
            raise InvalidFiles([Problem(path, f"these are TTK's {mode} cases", 1, "", "only its aclnn cases are read")])
        problems: list[Problem] = []
        cases: dict[str, Case] = {}
        for number, (line, cells) in enumerate(table.rows(text, path, problems), 1):
            spec = suite.spec(cells.get("api_name", ""))
            spec = spec if spec.signature else suite.source_spec(spec.name, path) or spec
            op = spec.name
            name = cells.get("testcase_name", f"{op}_{number}")
            if name in cases:
                message = f"repeated case name '{name}', first on line {cases[name].line}"
                problems.append(Problem(path, message, line, "testcase_name", "rename one"))
            cases.setdefault(name, _case(Case(name, path, op, line=line), cells, spec.signature))
        if problems or not cases:
            raise InvalidFiles(problems or [Problem(path, "the file has no cases", 1)])
        return list(cases.values())

    @staticmethod
    def bind(case: Case, workbench: Workbench) -> Case:
        """A plugin may compute the signature, and CANN's headers may hold it."""
        cells = dict(case.extra).get(UNBOUND)
        if cells is None:
            return case
        signature = _signature_in_worker(case, workbench)
        if signature is None:
            raise Unverified(f"the signature of {case.op} is not known, and a TTK row does not name its tensors")
        bound = _case(replace(case, extra=()), literals.parse(cells), signature)
        if bound.skip or bound.defect:
            raise Skipped(bound.skip) if bound.skip else CaseError(bound.defect)
        return bound


def _other_mode(text: str) -> str | None:
    """TTK keeps its kernel and end-to-end cases in CSV files too."""
    _, _, names = table.header(text) or (0, "", [])
    if "op_name" in names and "api_name" not in names:
        return "kernel"
    if "api_name" in names and re.search(r"""[,;\t]["' ]*torch(?:_npu)?\.""", text) and not _names_aclnn(text):
        return "end-to-end"
    return None


def _names_aclnn(text: str) -> bool:
    return re.search(r"""(?:^|[,;\t])["' ]*aclnn[a-z0-9]+["' ]*(?:$|[,;\t\r])""", text, re.I | re.M) is not None


def _signature_in_worker(case: Case, workbench: Workbench) -> Signature | None:
    from harness.backends.aclnn.backend import AclnnBackend
    from harness.registry.plugins import load_registry

    registry = load_registry(case.plugins)
    if declared := registry.spec(case.op).signature:
        return declared
    backend = workbench.backend
    operator = backend.runtime.operator(case.op, registry) if isinstance(backend, AclnnBackend) else None
    return operator.signature if operator else None


def _case(case: Case, cells: Cells, signature: Signature | None) -> Case:
    """A row that cannot be run costs that case alone."""
    case = replace(case, standard=StandardSpec(STANDARD), tags=_tags(cells))
    try:
        _check_runnable(case.op, cells)
        case = replace(case, standard=_standard(cells))
        if signature:
            arguments, outputs = bind(cells, case.op, signature)
            return replace(case, arguments=arguments, outputs=outputs)
        unnamed = tuple(Argument(f"arg{at}", spec) for at, spec in enumerate(read_tensors(cells)))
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
        if cells.get(column, "") not in ("", "()", "[]", "None"):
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
    if not all(pair is None or (is_flat(pair) and len(pair) == 2) for pair in pairs):
        raise ValueError("precision_tolerances: needs a pair (rtol, ptol) for each output")
    options: dict[str, tuple[Any, ...]] = {
        "rtol": tuple(pair and pair[0] for pair in pairs),
        "ptol": tuple(pair and pair[1] for pair in pairs),
        "atol": as_tuple(cells.get("absolute_precision")),
    }
    if not all(isinstance(value, int | float | None) for values in options.values() for value in values):
        raise ValueError("precision_tolerances and absolute_precision must hold numbers")
    return StandardSpec(STANDARD, tuple((key, values) for key, values in options.items() if values))
