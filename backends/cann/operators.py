"""Finding an operator among the libraries, and calling its two phases."""

from __future__ import annotations

import ctypes
from collections.abc import Sequence
from ctypes import POINTER, byref, c_int32, c_uint64, c_void_p
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from harness.backends.aclnn import abi
from harness.backends.aclnn.runtime import Operator, Plan
from harness.backends.cann.installation import Installation, OperatorLibrary
from harness.backends.cann.library import bind, defining_file, open_library
from harness.core.errors import CaseError, DeviceFailure, Refusal
from harness.core.headers import Prototype, find_prototype
from harness.core.signature import Signature

if TYPE_CHECKING:
    from harness.backends.cann.runtime import CannRuntime

_PLAN_RESULTS = (POINTER(c_uint64), POINTER(c_void_p))
_LAUNCH_TYPES = (c_int32, c_void_p, c_uint64, c_void_p, c_void_p)


@dataclass(frozen=True)
class Symbols:
    """Both phases of an operator, from one library."""

    name: str
    file: Path
    plan: Any  # its parameter types are set for each call
    launch: Any
    prototype: Prototype | None


class OperatorSearch:
    """Opens libraries one by one, and only until one has the operator."""

    def __init__(self, installation: Installation) -> None:
        self.libraries = installation.operator_libraries()
        self._built_in = {library.path.resolve() for library in self.libraries if not library.custom}
        self._opened: dict[Path, ctypes.CDLL] = {}
        self._found: dict[str, Symbols | None] = {}

    def find(self, name: str) -> Symbols | None:
        if name not in self._found:
            self._found[name] = self._search(name)
        return self._found[name]

    def open(self, library: OperatorLibrary) -> ctypes.CDLL:
        if library.path not in self._opened:
            try:
                self._opened[library.path] = open_library(library.path)
            except OSError as error:
                raise CaseError(f"cannot load {library.path}: {error}") from None
        return self._opened[library.path]

    def _search(self, name: str) -> Symbols | None:
        failures = []
        for library in self.libraries:
            try:
                opened = self.open(library)
            except CaseError as error:
                if library.custom:
                    raise  # going on could pass the built-in operator in place of the one under test
                failures.append(error)
                continue
            if symbols := self._symbols(name, library, opened):
                return symbols
        if failures:
            raise CaseError(f"{name} is in no library that loads; {'; '.join(map(str, failures))}")
        return None

    def _symbols(self, name: str, library: OperatorLibrary, opened: ctypes.CDLL) -> Symbols | None:
        plan = bind(opened, f"{name}GetWorkspaceSize", (c_int32,))
        if plan is None:
            return None
        file = defining_file(plan)
        if file is None or file.resolve() == library.path.resolve():
            file = library.path
        elif library.custom and file.resolve() in self._built_in:
            return None  # it only links to the built-in operator, which a later package may replace
        launch = bind(opened, name, _LAUNCH_TYPES)
        if launch is None:
            raise CaseError(f"{file} has {name}GetWorkspaceSize but no {name}")
        return Symbols(name, file, plan, launch, find_prototype(name, library.header_folders))


class CannOperator(Operator):
    def __init__(self, runtime: CannRuntime, symbols: Symbols, emulated: Signature | None) -> None:
        """`emulated` is the signature of the emulator's kernel of this name. Unlike a header, it has roles."""
        self.name = symbols.name
        self.file = str(symbols.file)
        self.signature = None
        self._runtime = runtime
        self._symbols = symbols
        if prototype := symbols.prototype:
            self.signature = prototype.signature
            self.likely_outputs = prototype.likely_outputs
            if emulated and (merged := _with_roles(prototype.signature, emulated)):
                self.signature = merged
                self.likely_outputs = frozenset()
                self.other_names = tuple(parameter.name for parameter in emulated.parameters)

    def plan(self, arguments: Sequence[Any]) -> Plan:
        acl = self._runtime.acl
        if (prototype := self._symbols.prototype) is not None:
            if problem := abi.mismatch(prototype.signature, arguments):
                raise CaseError(f"{self.name} was not called, because by {prototype.header} {problem}")
            arguments = abi.converted(prototype.signature, arguments)
        function = self._symbols.plan
        function.argtypes = (*map(type, arguments), *_PLAN_RESULTS)
        size, executor = c_uint64(), c_void_p()
        if status := function(*arguments, byref(size), byref(executor)):
            text = acl.explain(f"{self.name} refused the call", status)
            acl.raise_unless_local(status, text)
            raise Refusal(status, text)
        return Plan(size.value, executor.value or 0)

    def launch(self, plan: Plan, workspace: int | None) -> None:
        acl = self._runtime.acl
        status = self._symbols.launch(workspace, plan.workspace_size, plan.executor, self._runtime.stream)
        if not status:
            return
        text = acl.explain(f"{self.name} failed to launch", status)
        if status == abi.RUNTIME_ERROR:  # an operator that synchronises by itself reports a device fault so
            raise acl.fatal(text)
        if not abi.is_device_fault(status):
            self._runtime.synchronize()  # part of the work may be queued, on memory that is about to be freed
        acl.raise_unless_local(status, text)
        raise DeviceFailure(text)

    def discard(self, plan: Plan) -> None:
        self._runtime.acl.attempt("aclDestroyAclOpExecutor", plan.executor)


@cache
def _with_roles(declared: Signature, emulated: Signature) -> Signature | None:
    """None unless the parameters line up. Their names may differ between releases, but they may not be shuffled."""
    if len(declared.parameters) != len(emulated.parameters):
        return None
    names = {parameter.name for parameter in declared.parameters}
    merged = []
    for own, other in zip(declared.parameters, emulated.parameters, strict=True):
        if not abi.same_kind(own.type, other.type) or (other.name != own.name and other.name in names):
            return None
        merged.append(replace(own, role=other.role, optional=own.optional or other.optional))
    return Signature(tuple(merged))
