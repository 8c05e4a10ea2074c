"""What a worker process offers the case that it is running."""

from __future__ import annotations

import fcntl
import mmap
import struct
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Literal, get_args

from harness.core.settings import Settings
from harness.registry.backend import Backend, Clock

# A crash or hang on the `device` fails the case, and one on the `host` is an error. The others stop the clock.
Stage = Literal["waiting", "building", "host", "device"]
_STAGES: tuple[Stage, ...] = get_args(Stage)


class Whereabouts:
    """A worker's stage and the start of its case, in memory that the parent can read even after a crash."""

    _LAYOUT = struct.Struct("dB")

    def __init__(self) -> None:
        self._memory = mmap.mmap(-1, self._LAYOUT.size)

    def set(self, stage: Stage, started: float) -> None:
        self._memory[:] = self._LAYOUT.pack(started, _STAGES.index(stage))

    def get(self) -> tuple[Stage, float]:
        started, stage = self._LAYOUT.unpack(self._memory[:])
        return _STAGES[stage], started


class Workbench(Clock):
    def __init__(
        self,
        settings: Settings,
        backend: Backend | None,
        card: int = 0,
        whereabouts: Whereabouts | None = None,
        card_lock: Path | None = None,
    ) -> None:
        self.settings = settings
        self.backend = backend  # None under --golden-only
        self.card = card
        self.retiring = False
        self._whereabouts = whereabouts or Whereabouts()
        self._card_lock = card_lock
        if backend and whereabouts:
            backend.clock = self

    def seconds_left(self) -> float | None:
        return self.settings.timeout - (time.monotonic() - self._whereabouts.get()[1])

    @contextmanager
    def paused(self, why: Stage = "building") -> Iterator[None]:
        stage, started = self._whereabouts.get()
        spent = time.monotonic() - started
        self.stage(why)
        try:
            yield
        finally:
            self._whereabouts.set(stage, time.monotonic() - spent)

    def retire(self) -> None:
        """End this process after the current case, without teardown. A new worker takes its place."""
        self.retiring = True

    def stage(self, stage: Stage) -> None:
        """Say who is to blame if the process dies or hangs from here on."""
        self._whereabouts.set(stage, self._whereabouts.get()[1])

    @contextmanager
    def on_card(self) -> Iterator[None]:
        """The device stage. Workers share a card freely, except that timed runs take turns."""
        try:
            if self._card_lock is None:
                self.stage("device")
                yield
                return
            with self._card_lock.open("w") as lock:
                with self.paused("waiting"):
                    fcntl.flock(lock, fcntl.LOCK_EX)
                self.stage("device")
                yield
        finally:
            self.stage("host")
