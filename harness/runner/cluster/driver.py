"""The side of a Ray run that stays with the user: it sends batches of cases and takes in their results."""

from __future__ import annotations

import logging
import os
import uuid
from collections import defaultdict, deque
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from harness import __version__
from harness.core.case import Case, result_for
from harness.core.errors import HarnessError
from harness.core.results import Result
from harness.core.settings import Settings
from harness.registry.backend import Backend, asked_for, create_backend, require_backend
from harness.runner.cluster import bundle, node
from harness.runner.pool import Order

_BATCH_CASES = 32
_BATCH_MEMORY = 256 * 2**20
_RETRIES = 5


class Cluster:
    def __init__(self, settings: Settings) -> None:
        try:
            import ray
        except ImportError:
            raise HarnessError("--ray needs Ray: in the harness checkout, run pip install '.[ray]'") from None
        self._ray: Any = ray
        self._is_ours = not ray.is_initialized()
        os.environ.setdefault("RAY_USAGE_STATS_ENABLED", "0")
        if self._is_ours:
            try:
                ray.init(address=settings.ray, logging_level=logging.ERROR, log_to_driver=False)
            except (ConnectionError, ValueError, RuntimeError, TimeoutError) as error:
                raise HarnessError(f"cannot reach a Ray cluster at {settings.ray}: {error}") from None
        try:
            self.backend = self._choose_backend(settings)
        except HarnessError:
            self.close()
            raise
        self._settings = replace(settings, backend=self.backend.name) if self.backend else settings
        self._saved_bytes = 0

    def close(self) -> None:
        if self._is_ours:
            self._ray.shutdown()

    @property
    def largest_memory(self) -> int:
        return int(max(n["Resources"].get("memory", 0) for n in self._ray.nodes() if n["Alive"]))

    def _choose_backend(self, settings: Settings) -> Backend | None:
        """By the cluster's cards, not this machine's. Each node then checks its own install."""
        resources = self._ray.cluster_resources()
        name = asked_for(settings)
        backend = None
        if not settings.golden_only:
            backend = create_backend(("cann" if resources.get("NPU") else "emu") if name == "auto" else name, settings)
        require_backend(settings, backend)
        self._card = ("GPU" if "cuda" in name else "NPU") if backend and backend.has_cards else None
        if missing := [resource for resource in ("CPU", self._card) if resource and not resources.get(resource)]:
            raise HarnessError(f"the Ray cluster at {settings.ray} has no {missing[0]} resource")
        return backend

    def run(self, orders: list[Order]) -> Iterator[tuple[Case, Result]]:
        ray = self._ray
        settings = replace(self._settings, sources=tuple(folder.resolve() for folder in self._settings.sources))
        assignment = ray.put(node.Assignment(uuid.uuid4().hex, __version__, settings, Path.cwd(), self._card))
        by_file: defaultdict[Path, list[Order]] = defaultdict(list)
        for order in orders:
            by_file[order.case.file].append(order)
        sources = self.backend.needs([order.case for order in orders]) if self.backend else ()
        files = {
            file: ray.put(bundle.pack([order.case for order in group], self._settings.timeout, sources))
            for file, group in by_file.items()
        }
        batches = [batch for group in by_file.values() for batch in _batches(group)]
        waiting = deque(sorted(batches, key=lambda batch: -_peak(batch)))
        task = ray.remote(num_cpus=1, max_retries=_RETRIES, max_calls=0, scheduling_strategy="SPREAD")(node.run_batch)
        # Enough to keep every slot busy, and few enough that results stream in.
        window = self._settings.jobs or 2 * int(ray.cluster_resources()["CPU"])
        running: dict[Any, list[Case]] = {}
        try:
            while waiting or running:
                while waiting and len(running) < window:
                    batch = waiting.popleft()
                    cases = [order.case for order in batch]
                    call = task.options(**self._resources(batch)).remote(assignment, files[cases[0].file], cases)
                    running[call] = cases
                for call in ray.wait(list(running), timeout=1)[0]:
                    yield from self._results(call, running.pop(call))
        finally:
            for call in running:
                ray.cancel(call, force=True)

    def _resources(self, batch: list[Order]) -> dict[str, Any]:
        wanted: dict[str, Any] = {"memory": max(_peak(batch), _BATCH_MEMORY)}
        if self._card == "GPU":
            wanted["num_gpus"] = 1
        elif self._card:
            wanted["resources"] = {self._card: 1}
        return wanted

    def _results(self, call: Any, cases: list[Case]) -> Iterator[tuple[Case, Result]]:
        try:
            answers = self._ray.get(call)
        except self._ray.exceptions.RayError as error:
            reason = f"Ray could not run it: {str(error).strip().splitlines()[-1][:300]}"
            yield from ((case, result_for(case, "error", reason)) for case in cases)
            return
        if isinstance(answers, HarnessError):
            raise answers
        for case, answer in zip(cases, answers, strict=True):
            yield case, replace(answer.result, saved=self._keep(answer.saved))

    def _keep(self, saved: dict[str, bytes]) -> str | None:
        size = sum(map(len, saved.values()))
        if not saved or self._saved_bytes + size > self._settings.save_failures_mb * 2**20:
            return None
        self._saved_bytes += size
        with suppress(OSError):
            for name, content in saved.items():
                file = self._settings.out / name
                file.parent.mkdir(parents=True, exist_ok=True)
                file.write_bytes(content)
            return str(file.parent)
        return None


def _batches(orders: list[Order]) -> Iterator[list[Order]]:
    batch: list[Order] = []
    for order in orders:
        batch.append(order)
        if len(batch) == _BATCH_CASES or sum(order.memory for order in batch) > _BATCH_MEMORY:
            yield batch
            batch = []
    if batch:
        yield batch


def _peak(batch: list[Order]) -> int:
    return max(order.memory for order in batch)
