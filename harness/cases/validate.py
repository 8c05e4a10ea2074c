"""The checks that YAML cases get before any of them runs: do the names they use exist?"""

from __future__ import annotations

from collections.abc import Iterator

from harness.cases.formats import Suite
from harness.comparison import names as standards
from harness.core import opspec
from harness.core.case import AttrSpec, Case, StandardSpec
from harness.core.errors import Problem, suggest
from harness.core.opspec import OpSpec
from harness.core.results import BUILT_IN
from harness.registry import torch_names
from harness.registry.names import Kind, shared_registry

Complaint = tuple[str, str, str]  # key, message, suggestion


def check_names(cases: list[Case], suite: Suite) -> list[Problem]:
    """The problems of one file's cases. The list gets those cases as their operators' specs complete them."""
    checker = _Checker(suite)
    problems: dict[tuple[object, ...], Problem] = {}
    for index, case in enumerate(cases):
        case = cases[index] = suite.declared.registry.completed(case)
        for key, message, suggestion in checker.complaints(case) if case.defect is None else ():
            # A name given once for the whole file is reported once.
            place = (
                (key, message)
                if key in ("op", "golden", "device", "standard", "prepare")
                else (key, message, case.line)
            )
            problems.setdefault(place, Problem(case.file, message, case.line, key, suggestion))
    return list(problems.values())


class _Checker:
    def __init__(self, suite: Suite) -> None:
        self._suite = suite
        self._declared = suite.declared
        self._registry = suite.declared.registry
        self._seen: dict[object, list[Complaint]] = {}

    def complaints(self, case: Case) -> list[Complaint]:
        passed = tuple(a.name for a in case.arguments if not (isinstance(a.spec, AttrSpec) and a.spec.type == "hidden"))
        is_refused = bool(case.expect and case.expect.required)
        key = (
            case.op,
            case.golden,
            case.device,
            case.standard,
            case.outputs,
            passed,
            is_refused,
            case.skip,
            case.prepare,
        )
        if key not in self._seen:
            spec = self._registry.spec(case.op)
            needs_no_golden = is_refused or any(output.file for output in case.outputs)
            rules = [case.standard, *(output.standard for output in case.outputs if output.standard)]
            self._seen[key] = [
                *(complaint for rule in rules for complaint in self._standard(rule)),
                *(self._name("prepare", case.prepare) if case.prepare else ()),
                *(() if needs_no_golden and case.golden is None else self._golden(case, spec)),
                *(self._name("device", case.device) if case.device else ()),
                *self._misfits(case, spec, passed),
            ]
        return self._seen[key]

    def _misfits(self, case: Case, declared: OpSpec, passed: tuple[str, ...]) -> list[Complaint]:
        """A case that fits the declared operator is sound, whatever a source of the same name takes."""
        misfits = list(self._parameters(case, declared, passed))
        built = self._suite.source_spec(case.op, case.file) if misfits or not declared.signature else None
        return list(self._parameters(case, built, passed)) if built else misfits

    def _standard(self, rule: StandardSpec) -> Iterator[Complaint]:
        if not (self._registry.find("standard", rule.name) or self._declared.has_unknown_names):
            try:
                standards.resolve(rule, self._suite.settings.standards)
            except ValueError as error:
                yield "standard", str(error), ""

    def _golden(self, case: Case, spec: OpSpec) -> Iterator[Complaint]:
        if case.golden is None:
            if spec.golden is None and not self._suite.plugins:
                operators = self._registry.operators()
                close = "" if case.op in operators else suggest(case.op, operators)
                hint = "add `golden:` with a torch operator or a name from a plugin"
                hint = f"{close} Otherwise {hint}" if close else hint
                yield "op", f"{case.op} has no default golden", hint
        elif "." in case.golden and not (
            self._registry.find("golden", case.golden) or self._declared.has_unknown_names
        ):
            if objection := torch_names.objection(case.golden):
                yield ("golden", objection, "name one such as torch.add, or register the function in a plugin")
        else:
            yield from self._name("golden", case.golden)

    def _name(self, kind: Kind, name: str) -> Iterator[Complaint]:
        if self._registry.find(kind, name) or any(
            getattr(spec, kind, None) == name for spec in opspec.built_in().values()
        ):
            return
        shared_registry()  # the few built-in names that are no operator's default are worth torch's import only now
        hint = suggest(name, self._registry.names(kind))
        # A library that a plugin imports may register names too, so only a near miss is sure to be a mistake.
        is_sure = not self._suite.plugins or (hint.startswith("did you mean") and not self._declared.has_unknown_names)
        if is_sure and not self._registry.find(kind, name):
            yield kind, f"unknown {kind} '{name}'", hint or "register it in a plugin, and pass that with -p"

    def _parameters(self, case: Case, spec: OpSpec, passed: tuple[str, ...]) -> Iterator[Complaint]:
        executor = case.device or spec.device
        entry = self._registry.find("device", executor) if executor else None
        # Any executor but the operator's built-in one may take other names than the operator does.
        if not spec.signature or executor != spec.device or (entry and entry.source.is_supplied):
            return
        is_checked = spec.file == BUILT_IN or (self._suite.thorough and case.skip is None)
        if not is_checked or self._declared.has_unknown_operators:
            return
        signature = spec.signature.spelt_as({*passed, *(output.name for output in case.outputs)})
        known = signature.names
        for name in (*passed, *(output.name for output in case.outputs)):
            if name not in known:
                yield name, f"{case.op} has no parameter '{name}'", suggest(name, known)
        given = {*passed, *spec.likely_outputs, *(output.name for output in case.outputs if spec.likely_outputs)}
        missing = [p.name for p in signature.inputs if not (p.optional or p.name in given)]
        # A named executor may supply defaults, and a misspelt name has been reported already.
        if missing and not executor and set(passed) <= set(known):
            message = f"{case.op} needs {', '.join(missing)}"
            yield "params", message, f"its signature is ({spec.signature})"
