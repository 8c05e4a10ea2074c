"""The inputs of every case of a design, before any hook has seen them."""

from __future__ import annotations

import random

from harness.compat.atk.case_config import Parameter
from harness.compat.atk.design.boundary import boundary_rows
from harness.compat.atk.design.choices import apportion
from harness.compat.atk.design.config import DesignConfig
from harness.compat.atk.design.drawing import Drawer, Window
from harness.compat.atk.design.registries import PARAMETER_REGISTRY


class Schedule:
    """`count` ordinary cases, whose inputs are planned apart and then zipped; then the boundary cases."""

    def __init__(self, config: DesignConfig, count: int) -> None:
        self.count = count
        self._rng = random.Random(config.seed)
        designs = dict(enumerate(config.parameters))
        self._custom = {
            position: PARAMETER_REGISTRY[design.type](design, config.dtype_numbers, count)
            for position, design in designs.items()
            if design.type in PARAMETER_REGISTRY
        }
        self.drawers = {
            position: Drawer(design, config, position)
            for position, design in designs.items()
            if position not in self._custom
        }
        self._plans = {position: drawer.plan(count) for position, drawer in self.drawers.items()}
        self._windows = self._plan_windows(config)
        self.boundary = boundary_rows(self.drawers, config.extra_numbers, self._rng)
        if config.extra_numbers and not self.boundary:
            config.notes.warn(config.node_of("extra_numbers"), "has no effect: no tensor input has boundary cases")

    def __len__(self) -> int:
        return self.count + len(self.boundary)

    def is_boundary(self, index: int) -> bool:
        return self.count <= index < len(self)

    def parameter(self, index: int, position: int) -> Parameter:
        """A plugin that discards cases may ask for more than were planned, and gets random ones."""
        if position in self._custom:
            return next(self._custom[position])
        drawer = self.drawers[position]
        if index < self.count:
            return drawer.parameter(self._plans[position][index], self._windows[index])
        pick = self.boundary[index - self.count].get(position) if self.is_boundary(index) else None
        return drawer.parameter(pick or drawer.any_pick(valid_only=True), Window())

    def _plan_windows(self, config: DesignConfig) -> list[Window]:
        quotas = config.size_distributions or config.shape_distributions
        if not quotas:
            return [Window()] * self.count
        in_bytes = bool(config.size_distributions)
        tensors = sum(drawer.design.kind == "tensor" for drawer in self.drawers.values())
        sharers = max(tensors, 1) if in_bytes else 1
        windows = []
        for quota, share in zip(quotas, apportion(self.count, [quota.ratio for quota in quotas]), strict=True):
            for least, most in self._rng.choices(quota.windows, k=share):
                windows.append(Window(least / sharers, most / sharers, in_bytes))
        self._rng.shuffle(windows)
        return windows
