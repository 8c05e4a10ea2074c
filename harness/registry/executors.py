"""What a golden and a device executor are, and the decorators that make them from plain functions."""

from __future__ import annotations

import inspect
from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, TypeVar

from harness.core.case import Case, Inputs
from harness.core.errors import CaseError, suggest
from harness.registry.backend import DeviceRun, Job
from harness.registry.names import register_for_user

if TYPE_CHECKING:
    from harness.backends.aclnn.call import Call

Function = TypeVar("Function", bound=Callable[..., Any])


@dataclass(frozen=True)
class Mode:
    """Why a golden is being called."""

    raised: bool = False  # the inputs were widened, and the result is the reference
    shapes_only: bool = False  # a raised run follows, and this one fixes shapes and dtypes
    device: str = "cpu"  # a torch backend calls it with inputs on its own device, such as `npu:0`


class Golden(ABC):
    """Computes a case with torch. It returns a tensor, or tensors in tuples and lists."""

    # The input whose dtype all outputs have. Knowing it saves the run at the declared dtypes.
    dtype_of: str | None = None
    # A golden that leaves its inputs alone is given them uncopied.
    pure = False

    @abstractmethod
    def __call__(self, case: Case, inputs: Inputs, mode: Mode) -> Any: ...

    def device_inputs(self, job: Job) -> Inputs:
        """What the device side gets. A golden that rewrites its inputs first must rewrite these alike."""
        return job.inputs


class DeviceExecutor(ABC):
    """Turns a case into an aclnn call."""

    # Whether it sees to the golden's `device_inputs` itself.
    prepares_inputs = False

    @abstractmethod
    def __call__(self, call: Call, job: Job) -> DeviceRun: ...


class _ByName:
    """Calls a function with the arguments that it names."""

    def __init__(self, function: Callable[..., Any], skip: int = 0) -> None:
        self._function = function
        parameters = list(inspect.signature(function).parameters.values())[skip:]
        named = [p for p in parameters if p.kind not in (p.VAR_POSITIONAL, p.VAR_KEYWORD)]
        self._takes_any = any(p.kind == p.VAR_KEYWORD for p in parameters)
        self._names = [p.name for p in named]
        self._required = [p.name for p in named if p.default is p.empty]

    def __call__(self, inputs: Inputs, /, *leading: Any) -> Any:
        label = self._function.__name__
        for name in () if self._takes_any else inputs:
            if name not in self._names:
                raise CaseError(f"{label} has no parameter '{name}'; {suggest(name, self._names)}")
        if missing := [name for name in self._required if name not in inputs]:
            raise CaseError(f"{label} needs {', '.join(missing)}, which the case does not give")
        return self._function(*leading, **inputs)


class FunctionGolden(Golden):
    def __init__(self, function: Callable[..., Any], dtype_of: str | None = None, pure: bool = False) -> None:
        self._call = _ByName(function)
        self.dtype_of = dtype_of
        self.pure = pure

    def __call__(self, case: Case, inputs: Inputs, mode: Mode) -> Any:
        return self._call(inputs)


class FunctionDevice(DeviceExecutor):
    def __init__(self, function: Callable[..., Any]) -> None:
        self._call = _ByName(function, skip=1)

    def __call__(self, call: Call, job: Job) -> DeviceRun:
        return call.collect(self._call(job.inputs, call))


def golden(
    name: str, *, op: str | None = None, dtype_of: str | None = None, pure: bool = False
) -> Callable[[Function], Function]:
    """Register a CPU reference, which takes the case's inputs and parameters by name.

    `op` makes it that operator's default. `dtype_of` names the input whose dtype every output has,
    and `pure` promises that the function modifies no input; both only save time.
    """

    def decorate(function: Function) -> Function:
        register_for_user("golden", name, FunctionGolden(function, dtype_of, pure), function, op)
        return function

    return decorate


def device(name: str, *, op: str | None = None) -> Callable[[Function], Function]:
    """Register a device executor. It takes a Call, then the case's inputs and parameters by name,
    and returns the device tensors to compare.
    """

    def decorate(function: Function) -> Function:
        register_for_user("device", name, FunctionDevice(function), function, op)
        return function

    return decorate


def torch_executor(name: str, *, op: str) -> Callable[[Function], Function]:
    """Register what a `torch:DEVICE` backend runs for `op`, with the case's inputs on that device."""

    def decorate(function: Function) -> Function:
        register_for_user("torch", name, FunctionGolden(function), function, op)
        return function

    return decorate
