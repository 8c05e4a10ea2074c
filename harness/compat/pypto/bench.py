"""What happens when a test calls a TestBuilder: the golden, the kernel, and the comparison."""

from __future__ import annotations

import inspect
from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from importlib import metadata
from typing import Any, NoReturn

import numpy as np
import torch

from harness.backends.aclnn.prefill import find_uncleared
from harness.backends.pypto.checks import Launch, run_checked, run_on
from harness.backends.pypto.targets import Board, Target
from harness.comparison import names as standards
from harness.comparison.judge import judge
from harness.comparison.standard import Pair
from harness.compat.pypto.builder import TestBuilder
from harness.core import dtypes
from harness.core.case import StandardSpec
from harness.core.errors import CaseError, DeviceFailure, Skipped, describe
from harness.core.results import Comparison, Finding
from harness.core.shortage import raise_if_out_of_memory
from harness.registry.backend import DeviceRun, Slot
from harness.registry.workbench import Workbench
from harness.tensors.nested import leaves


class Bench:
    """Collects the verdicts on every builder that one test calls."""

    def __init__(self, workbench: Workbench, target: Target) -> None:
        self.comparisons: list[Comparison] = []
        self.findings: list[Finding] = []
        self.golden_ran = False
        self.dtype = ""
        self.error: Exception | None = None  # kept, so that a test cannot swallow it and pass
        self._workbench = workbench
        self._target = target

    def __call__(self, builder: TestBuilder, on_board: bool, jit: bool) -> None:
        try:
            self._run(builder, on_board, jit)
        except Exception as error:
            self.error = self.error or error
            raise

    def _run(self, builder: TestBuilder, on_board: bool, jit: bool) -> None:
        target, settings = self._target, self._workbench.settings
        if isinstance(target, Board):
            builder.device_id = target.card
        elif jit and not settings.golden_only:
            raise Skipped("unsupported: a test with jit=True needs the board")
        builder.inputs = builder.get_input_from_param()
        # Copied before the golden runs, which may write to its arguments.
        inputs = [_as_tensor(item).clone() for item in builder.input_data_list]
        expected = builder.golden_output = _golden(builder)
        self.golden_ran = True
        self.dtype = self.dtype or dtypes.from_torch((inputs or expected)[0].dtype).name
        if settings.golden_only:
            return

        first = len(self.comparisons)
        slots = {
            f"out{first + position}": Slot(tuple(tensor.shape), dtypes.from_torch(tensor.dtype))
            for position, tensor in enumerate(expected)
        }
        trace = partial(self._trace, builder, len(inputs))
        launch: Launch = partial(target.run, trace)
        if isinstance(target, Board) and jit:
            axes = [
                *(builder.input_dyn_axes or [None] * len(inputs)),
                *(builder.output_dyn_axes or [None] * len(slots)),
            ]
            launch = partial(target.run_jit, lambda tensors: builder.kernel(*tensors, builder.params), axes=axes)
        with self._workbench.on_card():
            try:
                # The verifier needs no board, so it also judges a test that asks to stay off it.
                if isinstance(target, Board) and not (on_board or jit):
                    target.compile(trace, [*inputs, *expected])
                    return
                run = run_checked(launch, inputs, slots, settings)
            except Exception as error:
                self._blame_kernel(error, sum(tensor.nbytes for tensor in (*inputs, *expected)))
        builder.output_data_list = list(run.outputs)
        self._judge(builder, run, expected)
        wrong = {position: output.name for position, output in enumerate(self.comparisons[first:]) if not output.passed}
        if wrong and settings.memory_checks and all(finding.warning for finding in run.findings):
            with self._workbench.on_card(), suppress(Exception):  # the verdict stands, whatever a rerun meets
                self.findings += find_uncleared(
                    wrong, run.outputs, lambda fill: run_on(launch, inputs, slots, fill)[len(inputs) :]
                )

    def _trace(self, builder: TestBuilder, input_count: int, tensors: list[Any]) -> None:
        builder.input_pto_list, builder.output_pto_list = tensors[:input_count], tensors[input_count:]
        self._target.pypto.set_vec_tile_shapes(builder.tiling, builder.tiling)
        builder.kernel(builder.params, *tensors)

    def _judge(self, builder: TestBuilder, run: DeviceRun, expected: Sequence[torch.Tensor]) -> None:
        spec = StandardSpec("allclose", (("rtol", builder.rtol_value), ("atol", builder.atol_value)))
        try:
            standard = standards.resolve(spec, self._workbench.settings.standards)
        except ValueError as error:
            raise CaseError(f"set_tol: {error}") from None
        self.findings += run.findings
        for position, outputs in enumerate(zip(run.names, run.outputs, expected, strict=True)):
            self.comparisons.append(judge(standard, Pair(*outputs, position=position)))

    def _blame_kernel(self, error: Exception, case_bytes: int) -> NoReturn:
        if isinstance(error, DeviceFailure):
            raise error
        skip_if_unsupported(error, self._target.pypto)
        raise_if_out_of_memory(error, case_bytes)
        # pypto's messages end in a C++ stack trace.
        message = describe(error).partition(" libtile_fwk")[0]
        raise DeviceFailure(f"the kernel failed in {self._target.name}: {message}") from error


def skip_if_unsupported(error: BaseException, pypto: Any) -> None:
    """Tests are often newer than the installed pypto, and a missing operator says nothing about the kernel."""
    if isinstance(error, AttributeError) and error.name and (error.obj is pypto or isinstance(error.obj, pypto.Tensor)):
        raise Skipped(f"unsupported: pypto {metadata.version('pypto')} has no '{error.name}'") from error


def _golden(builder: TestBuilder) -> list[torch.Tensor]:
    """The golden declares the kernel's outputs as parameters too, and gets None for them."""
    try:
        spare = len(inspect.signature(builder.kernel_golden).parameters) - 1 - len(builder.inputs)
        result = builder.kernel_golden(builder.params, *builder.inputs, *[None] * spare)
        expected = [_as_tensor(item) for item in leaves(result)]
    except Exception as error:
        raise CaseError(f"the golden failed: {describe(error)}") from error
    if not expected:
        raise CaseError("the golden returned no tensor")
    return expected


def _as_tensor(value: Any) -> torch.Tensor:
    if isinstance(value, np.ndarray | np.generic):
        return torch.from_numpy(np.array(value, order="C"))
    return torch.as_tensor(value).detach().cpu().contiguous()
