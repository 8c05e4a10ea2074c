"""The checks that YAML cases get before any of them runs: do the names they use exist?"""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

from harness.comparison import names as standards
from harness.core.case import AttrSpec, Case, StandardSpec
from harness.core.errors import Problem, suggest
from harness.registry import catalog, torch_names
from harness.registry.names import Kind, program_registry

Complaint = tuple[str, str, str]  # key, message, suggestion


def problems_in(cases: Iterable[Case], plugins: tuple[Path, ...], aliases: Mapping[str, str]) -> list[Problem]:
    """For the cases of one file. Plugins are only searched for names here; they are imported in the workers."""
    checker = _Checker(plugins, aliases)
    problems: dict[tuple[object, ...], Problem] = {}
    for case in cases:
        if case.defect is None:
            for key, message, suggestion in checker.complaints(case):
                # A name given once for the whole file is reported once.
                place = (key, message) if key in ("op", "golden", "device", "standard") else (key, message, case.line)
                problems.setdefault(place, Problem(case.file, message, case.line, key, suggestion))
    return list(problems.values())


class _Checker:
    def __init__(self, plugins: tuple[Path, ...], aliases: Mapping[str, str]) -> None:
        self._aliases = aliases
        text = "\n".join(plugin.read_text(encoding="utf-8", errors="replace") for plugin in plugins)
        self._quoted = set(re.findall(r"""["']([\w.-]+)["']""", text))
        self._has_plugins = bool(plugins)
        self._seen: dict[object, list[Complaint]] = {}

    def complaints(self, case: Case) -> list[Complaint]:
        passed = tuple(a.name for a in case.arguments if not (isinstance(a.spec, AttrSpec) and a.spec.type == "hidden"))
        key = (case.op, case.golden, case.device, case.standard, case.outputs, passed)
        if key not in self._seen:
            specs = [case.standard, *(output.standard for output in case.outputs if output.standard)]
            self._seen[key] = [
                *(complaint for spec in specs for complaint in self._standard(spec)),
                *self._golden(case),
                *(self._name("device", case.device) if case.device else ()),
                *self._parameters(case, passed),
            ]
        return self._seen[key]

    def _is_custom(self, kind: Kind, name: str) -> bool:
        registry = program_registry()
        return name in self._quoted or bool(registry.find(kind, name) or registry.default(kind, name))

    def _standard(self, spec: StandardSpec) -> Iterator[Complaint]:
        if not self._is_custom("standard", spec.name):
            try:
                standards.resolve(spec, self._aliases)
            except ValueError as error:
                yield "standard", str(error), ""

    def _golden(self, case: Case) -> Iterator[Complaint]:
        if case.golden is None:
            has_default = "golden" in catalog.operators().get(case.op, {}) or self._is_custom("golden", case.op)
            if not (has_default or self._has_plugins or (case.expect and case.expect.required)):
                close = "" if case.op in catalog.operators() else suggest(case.op, catalog.operators())
                hint = "add `golden:` with a torch operator or a name from a plugin"
                yield "op", f"{case.op} has no default golden", f"{close} Otherwise {hint}" if close else hint
        elif "." in case.golden and not self._is_custom("golden", case.golden):
            if objection := torch_names.objection(case.golden):
                yield "golden", objection, "name one such as torch.add, or register the function in a plugin"
        else:
            yield from self._name("golden", case.golden)

    def _name(self, kind: Kind, name: str) -> Iterator[Complaint]:
        if name in catalog.names(kind) or self._is_custom(kind, name):
            return
        hint = suggest(name, [*catalog.names(kind), *self._quoted])
        # A plugin may compute its names, so only a near miss is sure to be a mistake.
        if not self._has_plugins or hint.startswith("did you mean"):
            yield kind, f"unknown {kind} '{name}'", hint or "register it in a plugin, and pass that with -p"

    def _parameters(self, case: Case, passed: tuple[str, ...]) -> Iterator[Complaint]:
        signature = catalog.signature(case.op)
        executor = catalog.operators().get(case.op, {}).get("device")
        customised = self._is_custom("kernel", case.op) or (executor and self._is_custom("device", executor))
        if not signature or customised or case.device not in (None, executor):
            return
        known = [parameter.name for parameter in signature.parameters]
        for name in (*passed, *(output.name for output in case.outputs)):
            if name not in known:
                yield name, f"{case.op} has no parameter '{name}'", suggest(name, known)
        missing = [p for p in signature.parameters if not (p.optional or p.is_pure_output or p.name in passed)]
        # A named executor may supply defaults, and a misspelt name has been reported already.
        if missing and not executor and set(passed) <= set(known):
            listed = ", ".join(parameter.name for parameter in missing)
            yield "params", f"{case.op} needs {listed}", f"its signature is ({signature})"
