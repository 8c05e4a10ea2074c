"""A precision test harness for Ascend NPU operators.

The names in `__all__` are the public API (docs/api.md). Every submodule is private.
"""

from __future__ import annotations

import importlib
from typing import Any

__version__ = "0.2.0"

# Imported on first use, so that `harness --help` does not wait for torch.
_PUBLIC = {
    "load": "harness.api",
    "run": "harness.api",
    "load_report": "harness.reports.report",
    "diff": "harness.reports.baseline",
    "merge": "harness.reports.merge",
    "compare": "harness.comparison.api",
    "assert_precision": "harness.comparison.api",
    "HarnessError": "harness.core.errors",
    "operator": "harness.registry.operators",
    "golden": "harness.registry.executors",
    "device": "harness.registry.executors",
    "prepare": "harness.registry.executors",
    "torch_executor": "harness.registry.executors",
    "kernel": "harness.backends.emulator.kernel",
    "refuse": "harness.backends.emulator.kernel",
}
__all__ = list(_PUBLIC)


def __getattr__(name: str) -> Any:
    if name not in _PUBLIC:
        raise AttributeError(f"module 'harness' has no attribute '{name}'")
    return getattr(importlib.import_module(_PUBLIC[name]), name)
