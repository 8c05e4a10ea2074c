"""A CI system cancels a job with SIGTERM, and a lost terminal sends SIGHUP. Both end a run as Ctrl-C does."""

from __future__ import annotations

import math
import signal
import time
from collections.abc import Iterator
from contextlib import contextmanager

# A closing terminal and its shell each send a SIGHUP, and the second must not cut the reports short.
_REPEATS_IGNORED_SECONDS = 60


@contextmanager
def as_interrupts() -> Iterator[None]:
    last = -math.inf

    def interrupt(*_: object) -> None:
        nonlocal last
        if time.monotonic() - last > _REPEATS_IGNORED_SECONDS:
            last = time.monotonic()
            raise KeyboardInterrupt

    under_nohup = signal.getsignal(signal.SIGHUP) == signal.SIG_IGN
    numbers = [signal.SIGTERM] if under_nohup else [signal.SIGTERM, signal.SIGHUP]
    earlier = {number: signal.signal(number, interrupt) for number in numbers}
    try:
        yield
    finally:
        for number, handler in earlier.items():
            signal.signal(number, handler)
