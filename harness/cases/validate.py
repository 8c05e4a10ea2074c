"""The checks that YAML cases get before any of them runs: do the names they use exist?"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from harness.cases.formats import Suite
from harness.comparison import names as standards
from harness.core import opspec
from harness.core.case import DEFAULT_STANDARD, AttrSpec, Case, StandardSpec
from harness.core.errors import Problem, suggest
from harness.core.opspec import OpSpec
from harness.core.results import BUILT_IN
from harness.registry import torch_names
from harness.registry.names import Kind, shared_registry


class _Complaint(NamedTuple):
    key: str
    message: str
    suggestion: str = ""
    # What only a plugin's code shows costs the case alone, since that code may change with the machine.
    by_plugin: bool = False


def check_names(cases: list[Case], suite: Suite) -> list[Problem]:
    """The problems of one file's cases. The list gets those cases as their operators' specs complete them."""
    checker = _Checker(suite)
    problems: dict[tuple[object, ...], Problem] = {}
    for index, case in enumerate(cases):
        case = cases[index] = checker.completed(case)
        for key, message, suggestion, by_plugin in checker.complaints(case) if case.defect is None else ():
            if by_plugin:
                cases[index] = replace(case, defect=f"{message}; {suggestion}" if suggestion else message)
                break
            # A name given once for the whole file is reported once.
            place = (key, message) if key in ("op", "golden", "device", "standard") else (key, message, case.line)
            problems.setdefault(place, Problem(case.file, message, case.line, key, suggestion))
    return list(problems.values())


class _Checker:
    def __init__(self, suite: Suite) -> None:
        self._suite = suite
        self._registry = suite.survey.registry
        self._specs: dict[str, OpSpec] = {}
        self._seen: dict[object, list[_Complaint]] = {}

    def completed(self, case: Case) -> Case:
        if case.op not in self._specs:
            self._specs[case.op] = self._suite.spec(case.op, case.file)
        spec = self._specs[case.op]
        if spec.standard and case.standard is DEFAULT_STANDARD:  # and not just equal, as where a case says `strict`
            case = replace(case, standard=spec.standard)
        self._specs.setdefault(spec.name, spec)
        return case if spec.name == case.op else replace(case, op=spec.name)

    def complaints(self, case: Case) -> list[_Complaint]:
        if self._suite.survey.problem:
            return []  # any name may be the broken plugin's, and running the case says what broke
        passed = tuple(a.name for a in case.arguments if not (isinstance(a.spec, AttrSpec) and a.spec.type == "hidden"))
        is_refused = bool(case.expect and case.expect.required)
        key = (case.op, case.golden, case.device, case.standard, case.outputs, passed, is_refused)
        if key not in self._seen:
            spec, declared = self._specs[case.op], self._registry.spec(case.op)
            misfits = list(self._parameters(case, spec, passed))
            if declared.signature and not any(self._parameters(case, declared, passed)):
                misfits = []  # it is for the declared operator, whatever a source of that name takes
            rules = [case.standard, *(output.standard for output in case.outputs if output.standard)]
            complaints = [
                *(complaint for rule in rules for complaint in self._standard(rule)),
                *(() if is_refused and case.golden is None else self._golden(case, spec)),
                *(self._name("device", case.device) if case.device else ()),
                *misfits,
            ]
            self._seen[key] = sorted(complaints, key=lambda complaint: complaint.by_plugin)
        return self._seen[key]

    def _standard(self, rule: StandardSpec) -> Iterator[_Complaint]:
        if not self._registry.find("standard", rule.name):
            try:
                standards.resolve(rule, self._suite.settings.standards)
            except ValueError as error:
                yield _Complaint("standard", str(error))

    def _golden(self, case: Case, spec: OpSpec) -> Iterator[_Complaint]:
        if case.golden is None:
            if spec.golden is None:
                operators = self._registry.operators()
                close = "" if case.op in operators else suggest(case.op, operators)
                hint = "add `golden:` with a torch operator or a name from a plugin"
                hint = f"{close} Otherwise {hint}" if close else hint
                yield _Complaint("op", f"{case.op} has no default golden", hint, bool(self._suite.plugins))
        elif "." in case.golden and not self._registry.find("golden", case.golden):
            if objection := torch_names.objection(case.golden):
                yield _Complaint(
                    "golden", objection, "name one such as torch.add, or register the function in a plugin"
                )
        else:
            yield from self._name("golden", case.golden)

    def _name(self, kind: Kind, name: str) -> Iterator[_Complaint]:
        if self._registry.find(kind, name) or any(getattr(spec, kind) == name for spec in opspec.built_in().values()):
            return
        shared_registry()  # the few built-in names that are no operator's default are worth torch's import only now
        if not self._registry.find(kind, name):
            hint = suggest(name, self._registry.names(kind))
            is_misspelt = hint.startswith("did you mean")
            hint = hint or "register it in a plugin, and pass that with -p"
            yield _Complaint(kind, f"unknown {kind} '{name}'", hint, bool(self._suite.plugins) and not is_misspelt)

    def _parameters(self, case: Case, spec: OpSpec, passed: tuple[str, ...]) -> Iterator[_Complaint]:
        executor = case.device or spec.device
        entry = self._registry.find("device", executor) if executor else None
        # Any executor but the operator's built-in one may take other names than the operator does.
        if not spec.signature or executor != spec.device or (entry and entry.source.is_supplied):
            return
        by_plugin = spec.file != BUILT_IN
        signature = spec.signature.spelt_as({*passed, *(output.name for output in case.outputs)})
        known = signature.names
        for name in (*passed, *(output.name for output in case.outputs)):
            if name not in known:
                yield _Complaint(name, f"{case.op} has no parameter '{name}'", suggest(name, known), by_plugin)
        given = {*passed, *spec.likely_outputs, *(output.name for output in case.outputs if spec.likely_outputs)}
        missing = [p.name for p in signature.inputs if not (p.optional or p.name in given)]
        # A named executor may supply defaults, and a misspelt name has been reported already.
        if missing and not executor and set(passed) <= set(known):
            message = f"{case.op} needs {', '.join(missing)}"
            yield _Complaint("params", message, f"its signature is ({spec.signature})", by_plugin)
