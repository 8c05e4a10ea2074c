"""The records that ATK hands to executors and comparators."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator
from contextvars import ContextVar
from dataclasses import dataclass, field
from enum import Enum
from functools import cached_property
from typing import TYPE_CHECKING, Any

from harness.core.case import Case
from harness.tensors.nested import leaves, map_leaves

if TYPE_CHECKING:
    from harness.compat.atk.case_config import CaseConfig


class TaskType(str, Enum):
    ACCURACY = "accuracy"
    ACCURACY_LOAD = "accuracy_load"
    ACCURACY_DC = "accuracy_dc"
    PERFORMANCE_E2E = "performance_e2e"
    PERFORMANCE_DEVICE = "performance_device"
    MEMORY_DEVICE = "memory_device"
    PERFORMANCE_DEVICE_PTA = "performance_device_pta"
    PERFORMANCE_CAMODEL = "performance_camodel"
    RUN = "run"


@dataclass(frozen=True)
class Request:
    """What ATK's command line asked for."""

    tasks: tuple[str, ...] = ("accuracy",)
    disable_id_seed: bool = False


requested = ContextVar("requested", default=Request())  # noqa: B039  (it is frozen)


class Keywords(dict[str, Any]):
    """Gives the `hidden` ones by name, and leaves them out of `**`."""

    hidden: dict[str, Any]

    def __missing__(self, name: str) -> Any:
        return self.hidden[name]

    def __contains__(self, name: object) -> bool:
        return super().__contains__(name) or name in self.hidden

    def get(self, name: str, default: Any = None) -> Any:
        return self[name] if name in self else default  # noqa: SIM401  (this is `get`)

    def pop(self, name: str, *default: Any) -> Any:
        return self.hidden.pop(name) if name in self.hidden else super().pop(name, *default)


@dataclass
class InputDataset:
    args: list[Any] = field(default_factory=list)
    kwargs: dict[str, Any] = field(default_factory=dict)
    method_args: list[Any] = field(default_factory=list)
    method_kwargs: dict[str, Any] = field(default_factory=dict)
    tensor_args: Any = None
    require_grad: bool = False
    slice_contiguous: bool = False

    def values(self) -> Iterator[Any]:
        """Every argument, with the items of lists in the lists' place."""
        return leaves([self.tensor_args, self.method_args, self.method_kwargs, self.args, self.kwargs])

    def hide(self, names: Collection[str]) -> None:
        keywords = Keywords({name: value for name, value in self.kwargs.items() if name not in names})
        keywords.hidden = {name: value for name, value in self.kwargs.items() if name in names}
        self.kwargs = keywords

    def convert(self, function: Callable[[Any], Any]) -> None:
        """Replace each of `values()` by what the function makes of it."""
        for name in ("tensor_args", "method_args", "method_kwargs", "args", "kwargs"):
            setattr(self, name, map_leaves(function, getattr(self, name)))


@dataclass
class OutputData:
    dtype: str = "torch.float32"
    shape: list[int] = field(default_factory=list)
    stride: list[int] | None = None


class AccuracyConfig:
    """A comparator's verdict on one output, with whatever figures it cares to add."""

    def __init__(self, result: Any = False, filename: Any = None, error_info: Any = None, **figures: Any) -> None:
        self.result = result
        self.filename = filename
        self.error_info = error_info
        self.figures = figures
        vars(self).update(figures)


@dataclass(frozen=True)
class Node:
    backend: str
    name: str = "0"

    def get_backend_name(self) -> str:
        return f"{self.backend}_{self.name}"


@dataclass(frozen=True)
class Nodes:
    nodes: list[Node]

    def get_main_node(self) -> Node:
        return self.nodes[0]


@dataclass
class TaskResult:
    """One case on one node."""

    case: Case
    backend: str
    device_id: int = 0
    name: str = "0"
    output_info_list: list[Any] = field(default_factory=list)
    is_get_output_task: bool = False
    is_benchmark_task: bool = False
    save_data: Any = None
    run_status: Any = None
    failed_message: Any = None
    task_type: list[TaskType] = field(default_factory=lambda: list(map(TaskType, requested.get().tasks)))
    disable_id_seed: bool = field(default_factory=lambda: requested.get().disable_id_seed)

    @cached_property
    def case_config(self) -> CaseConfig:
        from harness.compat.atk.case_config import case_config_of  # pydantic is slow to import

        return case_config_of(self.case)

    @property
    def nodes(self) -> Nodes:
        return Nodes([Node("pyaclnn" if self.backend == "cpu" else self.backend), Node("cpu")])

    def get_backend_name(self) -> str:
        return Node(self.backend, self.name).get_backend_name()
