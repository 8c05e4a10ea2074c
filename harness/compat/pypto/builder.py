"""`st.pypto_test.TestBuilder`, the base class of PyPTO's operator tests.

It keeps the interface that those tests are written against, and leaves running and judging to the harness.
"""

from __future__ import annotations

import sys
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from types import ModuleType
from typing import Any, ClassVar

# Called with a builder, `on_board` and `jit`.
Runner = Callable[["TestBuilder", bool, bool], None]


class TestBuilder(ABC):
    __test__ = False  # despite its name, not something for pytest to collect
    _runners: ClassVar[list[Runner]] = []

    def __init__(self, params: Any, kernel: Callable[..., Any], kernel_golden: Callable[..., Any], tiling: int) -> None:
        self.params = params
        self.kernel = kernel
        self.kernel_golden = kernel_golden
        self.tiling = tiling
        self.device_id = 0
        self.rtol_value = self.atol_value = 1e-3
        self.input_dyn_axes: Sequence[Any] = []
        self.output_dyn_axes: Sequence[Any] = []
        self.input_data_list: list[Any] = []
        # A run fills these in.
        self.inputs: Sequence[Any] = ()
        self.golden_output: Sequence[Any] = ()
        self.output_data_list: list[Any] = []
        self.input_pto_list: list[Any] = []
        self.output_pto_list: list[Any] = []

    @abstractmethod
    def get_input_from_param(self) -> Sequence[Any]:
        """Hand the kernel's inputs to `setup_inputs`, and return the golden's."""

    def __call__(self, on_board: bool = True, jit: bool = False) -> None:
        self.run(on_board, jit)

    def run(self, on_board: bool = True, jit: bool = False) -> None:
        if self.golden_output:  # run before, and about to set its inputs up again
            self.input_data_list = []
        TestBuilder._runners[-1](self, on_board, jit)

    def set_tol(self, rtol: float = 1e-3, atol: float = 1e-3) -> None:
        self.rtol_value, self.atol_value = rtol, atol

    def set_dyn_axes(self, input_dyn_axes: Sequence[Any], output_dyn_axes: Sequence[Any]) -> None:
        self.input_dyn_axes, self.output_dyn_axes = input_dyn_axes, output_dyn_axes

    def setup_inputs(self, *inputs: Any) -> None:
        self.input_data_list += inputs

    def setup_inputs_jit(self, *inputs: Any) -> None:
        for item in inputs:
            self.input_data_list += item if isinstance(item, tuple) else [item]

    def get_input_list(self) -> list[Any]:
        return self.input_pto_list

    def get_output_list(self) -> list[Any]:
        return self.output_pto_list

    def get_input_data_list(self) -> list[Any]:
        return self.input_data_list

    def get_output_data_list(self) -> list[Any]:
        return self.output_data_list


@contextmanager
def st_importable(runner: Runner, test_file: Path) -> Iterator[None]:
    """Supply `st.pypto_test` for this block only, in front of any real one, with builders that call `runner`."""
    package, module = ModuleType("st"), ModuleType("st.pypto_test")
    # A test that lies in a real st/ still finds the other modules there.
    folders = [str(folder) for folder in test_file.resolve().parents if folder.name == "st"]
    vars(package).update(__path__=folders, pypto_test=module)
    vars(module).update(TestBuilder=TestBuilder)
    # Tests that lie in st/ itself import the module by its bare name.
    supplied = {"st": package, "st.pypto_test": module, "pypto_test": module}
    hidden = {name: sys.modules[name] for name in supplied if name in sys.modules}
    sys.modules.update(supplied)
    TestBuilder._runners.append(runner)
    try:
        yield
    finally:
        TestBuilder._runners.pop()
        for name in supplied:
            sys.modules.pop(name, None)
        sys.modules.update(hidden)
