"""Finding an operator among the libraries, and calling its two phases."""

from __future__ import annotations

import ctypes
from collections.abc import Callable, Sequence
from ctypes import POINTER, byref, c_int32, c_uint64, c_void_p
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from harness.backends.aclnn import abi
from harness.backends.aclnn.runtime import Operator, Plan
from harness.backends.cann.acl import Acl
from harness.backends.cann.installation import Installation, OperatorLibrary
from harness.backends.cann.library import bind, defining_file, open_library
from harness.core import statuses
from harness.core.errors import CaseError, DeviceFailure, Refusal
from harness.core.headers import LaunchOrder, find_launch_order, find_prototype
from harness.core.opspec import OpSpec
from harness.core.signature import Signature

_PLAN_RESULTS = (POINTER(c_uint64), POINTER(c_void_p))


@dataclass(frozen=True)
class Symbols:
    """Both phases of an operator, from one library."""

    name: str
    file: Path
    plan: Any  # the parameter types of both are set for each call
    launch: Any
    prototype: OpSpec | None
    launch_order: LaunchOrder


class OperatorSearch:
    """Opens libraries one by one, and only until one has the operator."""

    def __init__(self, installation: Installation) -> None:
        self.libraries = installation.operator_libraries()
        self._choosers = installation.choosers()
        self._built_in = {library.path.resolve() for library in self.libraries if not library.custom}
        self._opened: dict[Path, ctypes.CDLL] = {}
        self._found: dict[str, Symbols | None] = {}

    def find(self, name: str) -> Symbols | None:
        if name not in self._found:
            self._found[name] = self._search(name)
        return self._found[name]

    def loaded(self, name: str) -> list[str]:
        """The library that held an operator, the packages that could replace it, and what chooses among them."""
        symbols = self._found.get(name)
        packages = [library.package or library.path for library in self.libraries if library.custom]
        files = [*packages, *([symbols.file] if symbols else [library.path for library in self.libraries])]
        return [*map(str, dict.fromkeys(files)), *self._choosers]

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
            if not library.trusted:
                _refuse_if_it_has(name, library)
                continue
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
        launch = bind(opened, name, (c_int32,))
        if launch is None:
            raise CaseError(f"{file} has {name}GetWorkspaceSize but no {name}")
        folders = library.header_folders
        return Symbols(name, file, plan, launch, find_prototype(name, folders), find_launch_order(name, folders))


def _refuse_if_it_has(name: str, untrusted: OperatorLibrary) -> None:
    if untrusted.may_define(f"{name}GetWorkspaceSize"):
        raise CaseError(
            f"{untrusted.path} belongs to another user, so it is not loaded, and another {name} would be tested in "
            "its place; give it to yourself or root, or remove it"
        )


class CannOperator(Operator):
    def __init__(
        self, symbols: Symbols, declared: Signature, acl: Acl, stream: c_void_p, synchronize: Callable[[], None]
    ) -> None:
        """`declared` is the signature in the operator's spec. Unlike a header, it has roles."""
        self.name = symbols.name
        self.file = str(symbols.file)
        self.signature = None
        self._acl, self._stream, self._synchronize = acl, stream, synchronize
        self._symbols = symbols
        self._arguments: Sequence[Any] = ()  # of the latest plan
        if prototype := symbols.prototype:
            self.follow(prototype, declared)

    def plan(self, arguments: Sequence[Any]) -> Plan:
        acl = self._acl
        if (prototype := self._symbols.prototype) is not None:
            if problem := abi.mismatch(prototype.signature, arguments):
                raise CaseError(f"{self.name} was not called, because by {prototype.file} {problem}")
            arguments = abi.converted(prototype.signature, arguments)
        function = self._symbols.plan
        function.argtypes = (*map(type, arguments), *_PLAN_RESULTS)
        size, executor = c_uint64(), c_void_p()
        if status := function(*arguments, byref(size), byref(executor)):
            text = acl.explain(f"{self.name} refused the call", status)
            acl.raise_unless_local(status, text)
            raise Refusal(status, text)
        self._arguments = arguments
        return Plan(size.value, executor.value or 0)

    def launch(self, plan: Plan, workspace: int | None) -> None:
        acl = self._acl
        values = dict[str | int, Any](enumerate(self._arguments))
        values.update(workspace=c_void_p(workspace), size=c_uint64(plan.workspace_size))
        values.update(executor=c_void_p(plan.executor), stream=self._stream)
        if missing := [item for item in self._symbols.launch_order if item not in values]:
            self.discard(plan)
            raise CaseError(f"the second phase of {self.name} takes argument {missing[0]}, which the call lacks")
        arguments = [values[item] for item in self._symbols.launch_order]
        function = self._symbols.launch
        function.argtypes = tuple(map(type, arguments))
        status = function(*arguments)
        if not status:
            return
        text = acl.explain(f"{self.name} failed to launch", status)
        if status == statuses.RUNTIME_ERROR:  # an operator that synchronises by itself reports a device fault so
            raise acl.fatal(text)
        if not statuses.is_device_fault(status):
            self._synchronize()  # part of the work may be queued, on memory that is about to be freed
        acl.raise_unless_local(status, text)
        raise DeviceFailure(text)

    def discard(self, plan: Plan) -> None:
        self._acl.attempt("aclDestroyAclOpExecutor", plan.executor)
