"""The decorators that make goldens and device executors from plain functions."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Collection, Iterable
from typing import Any, TypeVar

from harness.core.case import Case, Inputs
from harness.core.errors import CaseError, suggest
from harness.registry.backend import DeviceExecutor, DeviceRun, Golden, Job, Mode
from harness.registry.names import Kind, layer_for
from harness.registry.torch_names import TorchGolden

Function = TypeVar("Function", bound=Callable[..., Any])


def require_names(label: str, inputs: Inputs, known: Collection[str], required: Iterable[str]) -> None:
    for name in inputs:
        if name not in known:
            raise CaseError(f"{label} has no parameter '{name}'; {suggest(name, known)}")
    if missing := [name for name in required if name not in inputs]:
        raise CaseError(f"{label} needs {', '.join(missing)}, which the case does not give")


class _ByName:
    """Calls a function with the arguments that it names."""

    def __init__(self, function: Callable[..., Any], skip: int = 0) -> None:
        self._function = function
        parameters = list(inspect.signature(function).parameters.values())[skip:]
        named = [p for p in parameters if p.kind not in (p.VAR_POSITIONAL, p.VAR_KEYWORD)]
        self._takes_any = any(p.kind == p.VAR_KEYWORD for p in parameters)
        self.names = tuple(p.name for p in named)
        self._required = [p.name for p in named if p.default is p.empty]

    def asks_for(self, name: str) -> bool:
        return name in self.names

    def its_share(self, inputs: Inputs) -> Inputs:
        return {name: value for name, value in inputs.items() if self._takes_any or name in self.names}

    def __call__(self, inputs: Inputs, /, *leading: Any) -> Any:
        label = getattr(self._function, "__name__", "the function")
        require_names(label, inputs, inputs if self._takes_any else self.names, self._required)
        return self._function(*leading, **inputs)


class FunctionGolden(Golden):
    def __init__(self, function: Callable[..., Any], dtype_of: str | None = None, pure: bool = False) -> None:
        self._call = _ByName(function)
        self.parameters = self._call.names
        self.dtype_of = dtype_of
        self.pure = pure

    def __call__(self, case: Case, inputs: Inputs, mode: Mode) -> Any:
        if self._call.asks_for("output_dtypes"):
            declared = {output.name: output.dtype.for_plugins() for output in case.outputs if output.dtype}
            inputs = {"output_dtypes": declared} | inputs
        return self._call(inputs)


class FunctionDevice(DeviceExecutor):
    def __init__(self, function: Callable[..., Any]) -> None:
        self._call = _ByName(function, skip=1)

    def __call__(self, call: Any, job: Job) -> DeviceRun:
        return call.collect(self._call(job.inputs, call))


def _as_golden(function: Callable[..., Any], dtype_of: str | None = None, pure: bool = False) -> Golden:
    """torch's operators do not show their parameters, so they are called as if the case had named them."""
    is_opaque = inspect.isbuiltin(function) or inspect.ismethoddescriptor(function)
    if is_opaque or type(function).__module__.startswith("torch._ops"):
        return TorchGolden(function.__name__, function)
    try:
        return FunctionGolden(function, dtype_of, pure)
    except (TypeError, ValueError):
        example = "`lambda x: function(x)`, with the case's input names"
        raise CaseError(f"{function!r} does not show its parameters: wrap it, as in {example}") from None


def _register(kind: Kind, name: str, value: Any, function: Any, op: str | None) -> None:
    registry, file = layer_for(function)
    registry.add(kind, name, value, file, op)


def golden(
    name: str, *, op: str | None = None, dtype_of: str | None = None, pure: bool = False
) -> Callable[[Function], Function]:
    """Register a CPU reference, which takes the case's inputs and parameters by name.

    `op` makes it that operator's default. `dtype_of` names the input whose dtype every output has,
    and `pure` promises that the function modifies no input; both only save time.
    """

    def decorate(function: Function) -> Function:
        _register("golden", name, _as_golden(function, dtype_of, pure), function, op)
        return function

    return decorate


def device(name: str, *, op: str | None = None) -> Callable[[Function], Function]:
    """Register a device executor. It takes a Call, then the case's inputs and parameters by name,
    and returns the device tensors to compare.
    """

    def decorate(function: Function) -> Function:
        _register("device", name, FunctionDevice(function), function, op)
        return function

    return decorate


def prepare(name: str) -> Callable[[Function], Function]:
    """Register a function that makes or adjusts the inputs of cases with `prepare: NAME`.

    It takes by name those inputs and parameters that it needs, and may ask for `rng`, the case's seeded numpy
    Generator, and for `dims`. It returns a dict of those that it replaces, or changes tensors in place.
    """

    def decorate(function: Function) -> Function:
        call = _ByName(function)

        def adjust(case: Case, inputs: Inputs, rng: Any) -> Any:
            offered = {"rng": rng, "dims": {dim: int(value) for dim, value in case.dims}}
            return call({key: value for key, value in offered.items() if call.asks_for(key)} | call.its_share(inputs))

        _register("prepare", name, adjust, function, None)
        return function

    return decorate


def torch_executor(name: str, *, op: str) -> Callable[[Function], Function]:
    """Register what a `torch:DEVICE` backend runs for `op`, with the case's inputs on that device."""

    def decorate(function: Function) -> Function:
        _register("torch", name, _as_golden(function), function, op)
        return function

    return decorate
