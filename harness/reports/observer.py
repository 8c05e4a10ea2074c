"""What follows a run as it goes."""

from __future__ import annotations

from harness.core.results import Result


class Observer:
    """Told how a run is getting on."""

    def note(self, text: str) -> None: ...

    def started(self, total: int) -> None: ...

    def result(self, result: Result) -> None: ...

    def stopped(self) -> None: ...
