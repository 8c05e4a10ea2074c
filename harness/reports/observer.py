"""What follows a run as it goes."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence

from harness.core.results import Result


class Observer:
    """Told how a run is getting on, in this order."""

    def note(self, text: str) -> None: ...

    def started(self, total: int, kept: Mapping[str, int], retrying: Collection[str]) -> None:
        """Under --resume, `kept` counts the results that still hold, and `retrying` the failures that run first."""

    def waiting(self, building: Sequence[str]) -> None:
        """Several times a second, with the operators that workers are building."""

    def result(self, result: Result) -> None: ...

    def diagnosing(self, result: Result) -> None: ...
