"""The parent's handle on one worker process."""

from __future__ import annotations

import os
import select
import signal
import time
from collections.abc import Mapping
from contextlib import suppress
from functools import partial
from multiprocessing import connection
from pathlib import Path

from harness.core.case import Case
from harness.core.isolation import Child
from harness.core.settings import Settings
from harness.registry.backend import Backend
from harness.registry.workbench import Whereabouts
from harness.runner import worker

_START_TIMEOUT = 300.0  # opening a card can take minutes on a cold machine


class WorkerProcess:
    def __init__(
        self,
        task: worker.Task,
        settings: Settings,
        backend: Backend | None,
        card: int,
        log: Path,
        inherited: Mapping[int, Case],
    ) -> None:
        self.ready = False  # until it has opened the backend
        self.whereabouts = Whereabouts()
        self.pipe, their_end = connection.Pipe()
        self._born = time.monotonic()
        self._log = log
        self._timeout = settings.timeout
        serve = partial(worker.serve, their_end, task, settings, backend, card, self.whereabouts, log, inherited)
        self._child = Child(serve, their_end)
        self._poller = select.poll()
        self._poller.register(self.pipe, select.POLLIN)

    def has_message(self) -> bool:
        """Or an end of file. Many times quicker than the pipe's own `poll`."""
        return bool(self._poller.poll(0))

    @property
    def is_overdue(self) -> bool:
        if not self.ready:
            return time.monotonic() - self._born > _START_TIMEOUT
        stage, started = self.whereabouts.get()
        return stage in ("host", "device") and time.monotonic() - started > self._timeout

    def has_ended(self, within: float = 0.0) -> bool:
        return self._child.has_ended(within)

    def print_stack_and_stop(self) -> None:
        self._child.send_sigusr1()
        self.has_ended(within=0.5)

    def kill(self) -> str:
        """End the worker and whatever it started. Returns how it ended."""
        code = self._child.kill()
        self.pipe.close()
        if code is None:
            return "is stuck in the driver"
        return f"exited with status {code}" if code >= 0 else f"died of signal {-code} ({signal.strsignal(-code)})"

    def last_words(self) -> str:
        with suppress(OSError), self._log.open("rb") as log:
            log.seek(max(log.seek(0, os.SEEK_END) - 20_000, 0))
            text = log.read().decode(errors="replace")
            # The fault handler prints the innermost frames first, and only they are of interest.
            printed, marker, stack = text.partition("Stack (most recent call first):\n")
            return (printed[-1500:] + marker + "".join(stack.splitlines(keepends=True)[:5])).strip()
        return ""
