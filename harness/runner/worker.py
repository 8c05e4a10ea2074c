"""The life of a worker process."""

from __future__ import annotations

import ctypes
import faulthandler
import gc
import os
import signal
import sys
import time
import warnings
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cache
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any

from harness.core.case import Case
from harness.core.collector import collector_paused
from harness.core.errors import HarnessError
from harness.core.settings import Settings
from harness.registry import dependencies
from harness.registry.backend import Backend
from harness.registry.names import shared_registry
from harness.registry.workbench import Whereabouts, Workbench
from harness.runner import memory

Task = Callable[[Case, Workbench], Any]

_M_TRIM_THRESHOLD, _M_MMAP_MAX = -1, -4
_LIBC = ctypes.CDLL(None)
_KEPT_BYTES = 256 * 2**20  # of freed memory, by each worker
_KEPT_ELEMENTS = 2**24


@dataclass(frozen=True)
class Answer:
    value: Any
    retiring: bool


@cache
def import_torch() -> None:
    """Import everything heavy once, in the parent, so that forked workers start at once."""
    shared_registry()
    with collector_paused():
        import harness.backends.aclnn.binding
        import harness.trial.steps  # noqa: F401

        gc.freeze()  # modules never become garbage, and searching them takes longer than many a run


def serve(
    connection: Connection,
    task: Task,
    settings: Settings,
    backend: Backend | None,
    card: int,
    whereabouts: Whereabouts,
    log: Path,
    inherited: Mapping[int, Case],
) -> None:
    """Answer each case that arrives, as itself or as its key in `inherited`, until None does."""
    _detach(log)
    gc.freeze()  # or every collection would touch, and so copy, all that the parent had
    import torch

    torch.set_num_threads(1)
    has_cards = backend is not None and backend.has_cards
    if not has_cards:  # a driver maps far more than it uses
        memory.confine(memory.budget(settings))
    timed = settings.perf and has_cards
    workbench = Workbench(settings, backend, card, whereabouts, log.with_name(f"card{card}") if timed else None)
    try:
        if backend:
            backend.open(card)
        connection.send(None)
        while (order := connection.recv()) is not None:
            case = inherited[order] if isinstance(order, int) else order
            os.ftruncate(1, 0)
            _keep_freed_memory(case.elements <= _KEPT_ELEMENTS)
            if dependencies.runs_users_code(case):
                dependencies.watch()
            whereabouts.set("host", time.monotonic())
            value = task(case, workbench)
            whereabouts.set("waiting", 0)
            connection.send(Answer(value, workbench.retiring))
            if workbench.retiring:
                return
            # A plugin's leftovers must not reach the next case.
            torch.set_default_dtype(torch.float32)
            torch.set_grad_enabled(True)
        if settings.golden_cache:
            from harness.trial import golden_cache

            golden_cache.prune(settings.golden_cache, settings.golden_cache_mb)
        if backend:
            backend.close()
    except HarnessError as error:
        connection.send(error)


def _keep_freed_memory(keep: bool) -> None:
    """glibc unmaps a large block when it is freed, and faulting its pages in again costs more than using them.

    A huge case is better off that way, since holes in the heap would raise its peak.
    """
    if hasattr(_LIBC, "mallopt"):
        _LIBC.mallopt(_M_TRIM_THRESHOLD, _KEPT_BYTES)
        _LIBC.mallopt(_M_MMAP_MAX, 0 if keep else 65536)


def _detach(log: Path) -> None:
    """Leave the terminal to the parent."""
    output = os.open(log, os.O_WRONLY | os.O_CREAT | os.O_APPEND, 0o600)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(output, 1)
    os.dup2(output, 2)
    sys.stdout = sys.stderr = os.fdopen(output, "w", buffering=1, errors="backslashreplace")
    faulthandler.enable(sys.stderr, all_threads=False)
    faulthandler.register(signal.SIGUSR1, sys.stderr, all_threads=False, chain=True)
    warnings.simplefilter("ignore")
