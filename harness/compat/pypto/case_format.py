"""The `.py` format: each test function of a PyPTO TestBuilder file is one case."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path

from harness.cases.formats import Format, Suite
from harness.compat.pypto import listing
from harness.core.case import Case, StandardSpec
from harness.core.results import Observations
from harness.registry.workbench import Workbench


class PyptoFormat(Format):
    def claims(self, path: Path) -> bool:
        return listing.is_builder_test(path)

    def read(self, path: Path, suite: Suite) -> list[Case]:
        op = "pypto." + path.stem.removeprefix("test_")
        tests = listing.list_tests(path)
        return [Case(name, path, op, standard=StandardSpec("allclose"), line=line) for name, line in tests.items()]

    def prepare(self, notify: Callable[[str], None]) -> None:
        """Build the calculator here, where the wait is announced and counts against no case's timeout."""
        from harness.backends.pypto import availability, calculator

        on_board = availability.has_board()
        availability.require(on_board)
        if not on_board:
            calculator.ensure_built(notify)

    @staticmethod
    def run_program(case: Case, workbench: Workbench, seen: Observations) -> bool:
        from harness.compat.pypto.execution import execute

        execute(case, workbench, seen)
        return True
