"""ATK's comparator plugins as standards of the core."""

from __future__ import annotations

import math
import tempfile
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

import torch

from harness.comparison.rules import Tolerance
from harness.comparison.scan import scan
from harness.comparison.standard import Pair, Standard
from harness.compat.atk.environment import as_in_atk
from harness.compat.atk.task import AccuracyConfig, TaskResult
from harness.core.case import Case, StandardSpec
from harness.core.errors import CaseError
from harness.core.results import Comparison
from harness.registry import names

Class = TypeVar("Class", bound=type)


class RemoteManager:
    """Gives a comparator the two outputs as files, which are written only if it asks."""

    def __init__(self) -> None:
        self.outputs: dict[str, tuple[torch.Tensor, torch.Tensor]] = {}
        self._folder: tempfile.TemporaryDirectory[str] | None = None

    def get_local_and_remote_dir(self) -> tuple[str, str]:
        self._folder = self._folder or tempfile.TemporaryDirectory()
        local, remote = (Path(self._folder.name, side) for side in ("local", "remote"))
        for side, folder in enumerate((local, remote)):
            folder.mkdir(exist_ok=True)
            for file, tensors in self.outputs.items():
                torch.save(tensors[side], folder / file)
        return str(local), str(remote)

    def close(self) -> None:
        if self._folder:
            self._folder.cleanup()


class BaseAccuracyCompare:
    def __init__(self, case_config: Any, *args: Any, **kwargs: Any) -> None:
        self.case_config = case_config
        self.kwargs = kwargs
        self.remote_manager = RemoteManager()

    def compute_accuracy_result(self, local_output: Any, remote_output: Any, data_file: str) -> AccuracyConfig:
        raise CaseError(f"{type(self).__name__} defines no compute_accuracy_result")


class PluginStandard(Standard):
    """The plugin judges the finite values. NaN and infinity are matched by position, as under every standard."""

    precision = "declared"

    def __init__(self, comparator_class: Any, case: Case, spec: StandardSpec) -> None:
        self.name = f"{spec.name}(plugin)"
        options = dict(spec.options) or {"need_md5": False}
        self._create = partial(comparator_class, TaskResult(case, "pyaclnn").case_config, **options)

    def judge(self, pair: Pair) -> Comparison:
        measured = scan(pair, Tolerance(atol=math.inf), self.name)
        if not measured.passed or not pair.actual.numel():
            return measured
        verdict = self._ask_plugin(pair)
        passed = bool(verdict.result)
        figures = [f"{key} {value}" for key, value in verdict.figures.items()]
        details = " ".join(", ".join(map(str, filter(None, [verdict.error_info, *figures]))).split())
        reason = "" if passed else f"the plugin's comparator rejects it: {details}".removesuffix(": ")
        worst = scan(pair, Tolerance(atol=1.0), self.name).worst
        worst = worst and replace(worst, limit=None)
        return replace(measured, passed=passed, reason=reason, mismatches=None, limit_used=None, worst=worst)

    def _ask_plugin(self, pair: Pair) -> AccuracyConfig:
        actual, expected = (tensor.flatten().clone() for tensor in (pair.actual, pair.expected))
        if actual.is_floating_point() and actual.element_size() > 1:
            # One NaN makes `difference.max() > limit` false, and so would hide every other element.
            not_finite = ~actual.isfinite()
            actual[not_finite] = expected[not_finite] = 0
        file = f"output_{pair.position}.pt"
        files = RemoteManager()
        files.outputs[file] = (pair.actual, pair.expected)
        try:
            with as_in_atk():
                comparator = self._create()
                comparator.remote_manager = files
                verdict = comparator.compute_accuracy_result(actual, expected, file)
        finally:
            files.close()
        if not isinstance(verdict, AccuracyConfig) or isinstance(verdict.result, str):
            raise CaseError(f"the comparator {self.name} must return an AccuracyConfig whose result is true or false")
        return verdict


class _AccuracyRegistry:
    def register(self, name: str) -> Callable[[Class], Class]:
        def decorate(comparator_class: Class) -> Class:
            names.register("standard", name, partial(PluginStandard, comparator_class))
            return comparator_class

        return decorate


ACCURACY_REGISTRY = _AccuracyRegistry()
